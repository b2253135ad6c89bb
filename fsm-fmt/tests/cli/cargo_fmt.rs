//! Outside machines, `fsm-fmt` does what the real `cargo fmt` does.

use crate::{MESSY, Project, Run, TIDY, assert_same};

const CODE: &str = "fn  f( ){ grid!(1,   2); }\n";

/// Stands in a file for a messy machine.
const MACHINE: &str = "MACHINE";

/// Runs `fsm-fmt` in `folder` on `files`, and `cargo fmt` on the same with their machines tidy. Both must print and
/// write the same, apart from the machines in files that `cargo fmt` does not reach. Gives the files that changed.
#[track_caller]
fn compare<'a>(files: &[(&'a str, &str)], folder: &str, arguments: &[&str]) -> Vec<&'a str> {
    let project = Project::new("");
    let write = |machine| files.iter().for_each(|(path, text)| project.write(path, &text.replace(MACHINE, machine)));
    let read = || files.iter().map(|(path, _)| project.read(path)).collect::<Vec<_>>();
    let folder = project.0.path().join(folder);

    write(TIDY);
    let before = read();
    let expected = Run::of(project.cargo_fmt(arguments).current_dir(&folder));
    let after = read();
    write(TIDY);
    assert_eq!(Run::of(project.command(arguments).current_dir(&folder)), expected);
    assert_eq!(read(), after);

    if before != after {
        write(MESSY);
        let messy = read();
        assert_eq!(Run::of(project.command(arguments).current_dir(&folder)), expected);
        for (at, text) in read().iter().enumerate() {
            assert_same(text, if before[at] == after[at] { &messy[at] } else { &after[at] });
        }
    }
    (0..files.len()).filter(|&at| before[at] != after[at]).map(|at| files[at].0).collect()
}

/// Each of `files` by itself must come out as it does under `cargo fmt`, from a path and from standard input.
#[track_caller]
fn compare_singly(files: &[(&str, &str)]) {
    let project = Project::new("");
    files.iter().for_each(|(path, text)| project.write(path, &text.replace(MACHINE, TIDY)));
    Run::of(&mut project.cargo_fmt(&[])).assert_silent();
    for (path, text) in files.iter().filter(|(path, _)| path.ends_with(".rs")) {
        let expected = project.read(path);
        let messy = text.replace(MACHINE, MESSY);
        assert_same(&project.pipe(&["--stdin", path], &messy).output, &expected);
        project.write(path, &messy);
        project.run(&[path]).assert_silent();
        assert_same(&project.read(path), &expected);
    }
}

#[test]
fn it_takes_the_same_packages_and_files() {
    let file = &*format!("{CODE}{MACHINE}");
    let files = [
        ("Cargo.toml", "[workspace]\nmembers = [\"a\", \"b\"]\nexclude = [\"dep\"]\nresolver = \"3\"\n"),
        ("a/Cargo.toml", "[package]\nname = \"a\"\nedition = \"2024\"\n[dependencies]\ndep.path = \"../dep\""),
        ("b/Cargo.toml", "[package]\nname = \"b\"\nedition = \"2021\""),
        ("dep/Cargo.toml", "[package]\nname = \"dep\"\nedition = \"2024\""),
        ("a/src/lib.rs", "mod  used;\n#[rustfmt::skip]\nmod skipped;\n"),
        ("a/src/used.rs", file),
        ("a/tests/test.rs", file),
        ("a/src/skipped.rs", file),
        ("a/src/unused.rs", file),
        ("b/src/main.rs", file),
        ("dep/src/lib.rs", file),
    ];
    let all = ["a/src/lib.rs", "a/src/used.rs", "a/tests/test.rs", "b/src/main.rs", "dep/src/lib.rs"];
    assert_eq!(compare(&files, "", &[]), all[..4]);
    assert_eq!(compare(&files, "a", &[]), all[..3]);
    assert_eq!(compare(&files, "a", &["--all"]), all);
    assert_eq!(compare(&files, "", &["-p", "b"]), ["b/src/main.rs"]);
    assert_eq!(compare(&files, "", &["-p", "a", "b"]), all[..4]);
    assert_eq!(compare(&files, "", &["--manifest-path", "dep/Cargo.toml"]), ["dep/src/lib.rs"]);
    assert_eq!(compare(&files, "b", &["--", "../a/src/unused.rs"]), ["a/src/unused.rs", "b/src/main.rs"]);
    assert!(compare(&files, "", &["-p", "nobody"]).is_empty());
}

#[test]
fn it_takes_the_same_flags() {
    let files = [
        ("src/lib.rs", &*format!("mod bat;\nmod tidy;\n\n{MACHINE}\n\n\nfn f() {{}}\n")),
        ("src/bat.rs", &format!("{MACHINE}fn  long() {{ call(an_argument, another_argument) }}\n")),
        ("src/tidy.rs", "fn f() {}\n"),
        ("other/rustfmt.toml", "fn_call_width = 10"),
    ];
    for (arguments, changed) in [
        ("--check -- --color never", 0),
        ("-- --check --color=never", 0),
        ("--check --quiet", 0),
        ("--check --message-format short", 0),
        ("--message-format json", 0),
        ("-- --emit stdout", 0),
        ("-- --emit=stdout -q", 0),
        ("-- --version", 0),
        ("-- --print-config default", 0),
        ("-v", 2),
        ("-- -l", 2),
        ("-- --config max_width=30", 2),
        ("-- --config-path other/rustfmt.toml", 2),
        ("-- --config newline_style=Windows", 3),
    ] {
        assert_eq!(compare(&files, "", &arguments.split(' ').collect::<Vec<_>>()).len(), changed, "{arguments}");
    }
}

#[test]
fn the_flags_reach_the_machines() {
    let project = Project::new("");
    project.write("src/lib.rs", MESSY);
    let run = project.run(&["--", "--check", "-l"]);
    assert!(!run.succeeded && run.output.ends_with("lib.rs\n") && run.output.lines().count() == 1, "{run:?}");
    project.run(&["--", "--backup", "--config", "tab_spaces=2"]).assert_silent();
    assert_same(&project.read("src/lib.rs"), &TIDY.replace("    ", "  "));
    assert_same(&project.read("src/lib.bk"), MESSY);
}

#[test]
fn only_the_roots_attributes_hold_in_modules() {
    let files = [
        ("src/lib.rs", "//! A game.\n#![rustfmt::skip::macros(grid)]\nmod  a;\nmod b;\n"),
        ("src/a.rs", &*format!("//! Levels.\n\n{CODE}{MACHINE}")),
        ("src/b.rs", &format!("#![rustfmt::skip::macros(row)]\nfn  g() {{ row!(1,   2); }}\n{CODE}{MACHINE}")),
    ];
    assert_eq!(compare(&files, "", &[]).len(), 3);
    compare_singly(&files);
}

#[test]
fn an_editor_that_names_no_file_gets_the_roots_attributes() {
    let project = Project::new("");
    project.write("src/lib.rs", "#![rustfmt::skip::macros(grid)]\n");
    project.write("input", CODE);
    let input = std::fs::File::open(project.0.path().join("input")).unwrap();
    let run = Run::of(project.command(&["--stdin"]).current_dir(project.0.path().join("src")).stdin(input));
    assert_same(&run.output, "fn f() {\n    grid!(1,   2);\n}\n");
}

#[test]
fn the_roots_attributes_hold_in_machines() {
    let project = Project::new("");
    let machine = "stateful! {\n    struct A;\n    state B { on Go => { grid!(1,   2); } }\n}\n";
    project.write("src/bat.rs", machine);
    project.write("src/lib.rs", "#![rustfmt::skip::macros(grid)]\nmod bat;\n");
    project.run(&["--check"]).assert_silent();
    project.write("src/lib.rs", "#![rustfmt::skip::macros(stateful)]\nmod bat;\n");
    project.run(&["--check"]).assert_silent();
    project.write("src/lib.rs", "mod bat;\n");
    project.run(&[]).assert_silent();
    assert_same(&project.read("src/bat.rs"), &machine.replace("   2", " 2"));
}

#[test]
fn a_module_has_the_settings_of_its_root() {
    let files = [
        ("src/lib.rs", "mod foes;\n"),
        ("src/foes/mod.rs", &*format!("{CODE}{MACHINE}")),
        ("src/foes/rustfmt.toml", "tab_spaces = 2"),
    ];
    assert_eq!(compare(&files, "", &[]), ["src/foes/mod.rs"]);
    compare_singly(&files);
}

#[test]
fn namesakes_in_other_crates_are_left_to_rustfmt() {
    for code in [
        "mixin!(Walker,   Swimmer);",
        "mixin! { Walker { speed:  1 } }",
        "other::mixin! { Walker { fn  f(&self) {} } }",
        "use other::mixin;\nmixin! { state  x = 1; }",
        "macro_rules! stateful { ($($t:tt)*) => {}; }\nstateful! { state  x = 1; }",
        "#[derive(other::StateMachine)]\n#[machine(name=\"a\")]\nstruct A;",
    ] {
        let file = format!("{CODE}{code}\nfsm_runtime::{MACHINE}");
        assert_eq!(compare(&[("src/lib.rs", &file)], "", &[]), ["src/lib.rs"]);
    }
}

#[test]
fn a_file_of_2015_may_speak_of_machines() {
    let files = [
        ("Cargo.toml", "[package]\nname = \"old\"\nedition = \"2015\""),
        ("src/lib.rs", "// A stateful mixin.\ntrait  T { fn async(u8); }\nmixin!(a,   b);\n"),
    ];
    assert_eq!(compare(&files, "", &[]), ["src/lib.rs"]);
    compare_singly(&files);
}

#[test]
fn files_without_machines_have_the_same_line_ends_and_marks() {
    let files = [
        ("src/lib.rs", &*format!("mod a;\nmod b;\n{CODE}{MACHINE}")),
        ("src/a.rs", "\u{feff}fn f() {}\r\n"),
        ("src/b.rs", "\u{feff}fn  f() {}\r\n"),
    ];
    assert_eq!(compare(&files, "", &[]), ["src/lib.rs", "src/b.rs"]);
    compare_singly(&files);
}

#[test]
fn a_crate_that_does_not_parse_fails_alike() {
    let files = [("src/lib.rs", "mod missing;\n"), ("src/main.rs", &*format!("{CODE}{MACHINE}"))];
    assert_eq!(compare(&files, "", &[]), ["src/main.rs"]);
}
