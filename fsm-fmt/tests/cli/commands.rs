//! The command line: which files are formatted, and what happens when that cannot be done.

use std::fs;

use crate::{MESSY, Project, Run, TIDY, assert_same};

/// Those of `files` that have been formatted.
fn tidied<'a>(project: &Project, files: &[&'a str]) -> Vec<&'a str> {
    files.iter().copied().filter(|file| project.read(file).ends_with(TIDY)).collect()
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
    let diff = "Diff in a.rs:1:\n-stateful!{struct A;state B;}\n+stateful! {\n+    struct A;\n+    state B;\n+}\n \n";
    assert_eq!((run.succeeded, &*run.output, &*project.read("a.rs")), (false, diff, MESSY));
}

#[test]
fn standard_input_has_the_settings_and_the_edition_of_its_folder() {
    let project = Project::new("");
    project.write("old/Cargo.toml", "[package]\nname = \"old\"\n");
    project.write("old/src/lib.rs", "mod new;");
    project.write("old/rustfmt.toml", "tab_spaces = 2");
    let run = project.pipe(&["--stdin"], &format!("async  fn f() {{}}\n{MESSY}"));
    assert_eq!((run.succeeded, run.output), (true, format!("async fn f() {{}}\n{TIDY}")));
    assert_same(&project.pipe(&["--stdin", "old/src/new.rs"], MESSY).output, &TIDY.replace("    ", "  "));
    assert!(!project.pipe(&["--stdin", "old/src/new.rs"], "async fn f() {}").succeeded);
    assert!(project.pipe(&["--stdin", "--edition", "2021", "old/src/new.rs"], "async fn f() {}").succeeded);
}

#[test]
fn an_edition_replaces_the_packages() {
    let project = Project::new("");
    project.write("Cargo.toml", "[package]\nname = \"old\"\nedition = \"2015\"");
    project.write("src/lib.rs", "async  fn f() {}");
    assert!(!project.run(&[]).succeeded);
    project.run(&["--edition", "2021"]).assert_silent();
    assert_same(&project.read("src/lib.rs"), "async fn f() {}\n");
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
    let run = Run::of(project.command(&["."]).env("RUSTFMT", "no-rustfmt"));
    let message = "error: cannot find `no-rustfmt`: install it with `rustup component add rustfmt`\n";
    assert_eq!((run.succeeded, &*run.errors, &*project.read("a.rs")), (false, message, MESSY));
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_owner_its_permissions_and_its_links() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    for arguments in [&[][..], &["src/lib.rs"]] {
        let project = Project::new("");
        let path = |name| project.0.path().join(name);
        project.write("a.rs", MESSY);
        fs::set_permissions(path("a.rs"), fs::Permissions::from_mode(0o754)).unwrap();
        // Only root can give a file away. For others, the inode shows that it is the same file.
        _ = chown(path("a.rs"), Some(1234), Some(1234));
        fs::hard_link(path("a.rs"), path("hard.rs")).unwrap();
        fs::remove_file(path("src/lib.rs")).unwrap();
        symlink("../a.rs", path("src/lib.rs")).unwrap();

        let identity = || fs::metadata(path("a.rs")).map(|it| (it.ino(), it.uid(), it.gid(), it.mode())).unwrap();
        let before = identity();
        project.run(arguments).assert_silent();
        assert_eq!(identity(), before);
        assert_same(&project.read("hard.rs"), TIDY);
        assert!(path("src/lib.rs").is_symlink());
    }
}
