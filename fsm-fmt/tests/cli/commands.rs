//! The command line: which files are formatted, and what happens when that cannot be done.

use std::fs;

use crate::{Project, Run, assert_same};

const MESSY: &str = "stateful!{struct A;state B;}\n";
const TIDY: &str = "stateful! {\n    struct A;\n    state B;\n}\n";

/// Those of `files` that have been formatted.
fn tidied<'a>(project: &Project, files: &[&'a str]) -> Vec<&'a str> {
    files.iter().copied().filter(|file| project.read(file).ends_with(TIDY)).collect()
}

#[test]
fn without_arguments_it_takes_the_files_that_cargo_fmt_takes() {
    let project = Project::new("");
    let root = "[workspace]\nmembers = [\"a\", \"b\"]\nresolver = \"3\"\npackage.edition = \"2024\"\n";
    project.write("Cargo.toml", root);
    for member in ["a", "b"] {
        project.write(
            &format!("{member}/Cargo.toml"),
            &format!("[package]\nname = \"{member}\"\nedition.workspace = true"),
        );
    }
    let files =
        ["a/src/lib.rs", "a/src/used.rs", "a/tests/test.rs", "b/src/main.rs", "a/src/skipped.rs", "a/src/unused.rs"];
    let run = |folder, arguments| {
        files.iter().for_each(|file| project.write(file, MESSY));
        project.write(files[0], &format!("mod used;\n#[rustfmt::skip]\nmod skipped;\n{MESSY}"));
        Run::of(project.command(arguments).current_dir(project.0.path().join(folder))).assert_silent();
        tidied(&project, &files)
    };
    assert_eq!(run("", &[]), files[..4]);
    assert_eq!(run("a/src", &[]), files[..3]);
    assert_eq!(run("a", &["--all"]), files[..4]);
    assert_eq!(run("", &["--manifest-path", "b/Cargo.toml"]), ["b/src/main.rs"]);
}

#[test]
fn a_folder_means_its_rust_files_without_hidden_and_built_ones() {
    let project = Project::new("");
    let files = ["src/a.rs", "src/deep/b.rs", "src/notes.txt", ".git/c.rs", "target/d.rs"];
    files.iter().for_each(|file| project.write(file, MESSY));
    project.write("target/CACHEDIR.TAG", "");
    project.run(&["."]).assert_silent();
    assert_eq!(tidied(&project, &files), files[..2]);
}

#[test]
fn check_prints_a_diff_and_changes_nothing() {
    let project = Project::new("");
    project.write("a.rs", MESSY);
    let run = project.run(&["--check", "a.rs"]);
    let diff = "--- a.rs\n+++ a.rs\n@@ -1 +1,4 @@\n-stateful!{struct A;state B;}\n+stateful! {\n+    struct A;\n+    state B;\n+}\n";
    assert_eq!((run.succeeded, &*run.output, &*project.read("a.rs")), (false, diff, MESSY));
}

#[test]
fn standard_input_has_the_settings_and_the_edition_of_its_folder() {
    let project = Project::new("");
    project.write("old/Cargo.toml", "[package]\nname = \"old\"\n");
    project.write("old/rustfmt.toml", "tab_spaces = 2");
    let run = project.pipe(&["--stdin"], &format!("async  fn f() {{}}\n{MESSY}"));
    assert_eq!((run.succeeded, run.output), (true, format!("async fn f() {{}}\n{TIDY}")));
    assert_same(&project.pipe(&["--stdin", "old/src/new.rs"], MESSY).output, &TIDY.replace("    ", "  "));
    assert!(!project.pipe(&["--stdin", "old/src/new.rs"], "async fn f() {}").succeeded);
    assert!(project.pipe(&["--stdin", "--edition", "2021", "old/src/new.rs"], "async fn f() {}").succeeded);
}

#[test]
fn a_machine_that_does_not_parse_is_left_as_it_is() {
    for (item, message) in [
        ("on Go -> B;", "write `=>`, not `->`"),
        ("fn f(&self) { let x = ; }", "expected expression, found `;`"),
        ("when a + * => B;", "expected expression"),
    ] {
        let broken = format!("stateful!{{ struct  A;  \n\tstate B {{\n  {item} }} }}\n");
        let project = Project::new("");
        project.write("a.rs", &format!("{MESSY}{broken}{MESSY}"));
        let run = project.run(&["a.rs"]);
        assert_same(&project.read("a.rs"), &format!("{TIDY}{broken}{TIDY}"));
        assert!(!run.succeeded && run.errors.starts_with(&format!("error: a.rs:4: {message}")), "{}", run.errors);
        assert_eq!(run.errors.lines().count(), 1);
    }
}

#[test]
fn a_file_that_is_not_rust_is_left_as_it_is_and_the_others_are_formatted() {
    let project = Project::new("");
    let files = [("a.rs", "fn f() { let }"), ("b.rs", "fn f() {"), ("c.rs", "")];
    files.iter().for_each(|(file, rest)| project.write(file, &format!("{MESSY}{rest}")));
    fs::write(project.0.path().join("d.rs"), b"// caf\xe9").unwrap();
    let run = project.run(&["."]);
    for expected in ["--> a.rs:2:", "--> b.rs:2:", "d.rs: stream did not contain valid UTF-8"] {
        assert!(!run.succeeded && run.errors.contains(expected), "{}", run.errors);
    }
    assert_eq!(files.map(|(file, _)| project.read(file).starts_with(MESSY)), [true, true, false]);
}

#[test]
fn a_missing_rustfmt_is_one_plain_message() {
    let project = Project::new("");
    ["a.rs", "b.rs"].iter().for_each(|file| project.write(file, MESSY));
    let run = Run::of(project.command(&["."]).env_remove("RUSTFMT").env("PATH", project.0.path()));
    let message = "error: cannot find `rustfmt`: install it with `rustup component add rustfmt`\n";
    assert_eq!((run.succeeded, &*run.errors, &*project.read("a.rs")), (false, message, MESSY));
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_permissions_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::new("");
    let path = |name| project.0.path().join(name);
    for (file, mode) in [("a.rs", 0o754), ("locked.rs", 0o444)] {
        project.write(file, MESSY);
        fs::set_permissions(path(file), fs::Permissions::from_mode(mode)).unwrap();
    }
    symlink("a.rs", path("link.rs")).unwrap();
    let run = project.run(&["link.rs", "locked.rs"]);
    assert_eq!(run.errors, "error: locked.rs: cannot replace the file: it is read-only\n");
    assert_eq!(tidied(&project, &["a.rs", "locked.rs"]), ["a.rs"]);
    assert_eq!(fs::metadata(path("a.rs")).unwrap().permissions().mode() & 0o777, 0o754);
    assert!(path("link.rs").is_symlink());
}
