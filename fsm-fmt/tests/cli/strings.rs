//! A string in a machine survives `fsm-fmt`. It survives a later `cargo fmt` too, or there is a warning.

use crate::{Project, Run, assert_same};

/// Each with its string on line 3.
const PLACES: [&str; 5] = [
    "stateful! {\nstruct A;\nstate B { on Go => { say(STRING); } } }",
    "mod a { stateful! {\nstruct A;\nstate B { sequence { wait say(STRING); } } } }",
    "mod a { mixin! {\nTalks {\nfield line: &str = STRING; } } }",
    "mod a { #[derive(StateMachine)] #[machine(\nstate B {\non Go => { say(STRING); } })] struct A; }",
    "mod a { wrapper! {\nstateful! { struct A;\nstate B { on Go => { say(STRING); } } }\n} }",
];

#[test]
fn the_warning_comes_exactly_when_cargo_fmt_would_change_the_string() {
    let project = Project::new("");
    let mut warnings = 0;
    for place in PLACES {
        for string in ["\"one  \ntwo\"", "\"one\n\ttwo\"", "r#\"one\n  two\"#", "\"one\n two  \n three\""] {
            project.write("src/lib.rs", &format!("{}\nfn  f() {{}}", place.replace("STRING", string)));
            let run = project.run(&[]);
            let formatted = project.read("src/lib.rs");
            assert!(run.succeeded && formatted.contains(string) && formatted.contains("fn f"), "{run:?}{formatted}");
            let check = project.run(&["--check"]);
            assert_same(&check.output, "");

            Run::of(&mut project.cargo_fmt(&[]));
            let is_spoilt = !project.read("src/lib.rs").contains(string);
            assert_eq!(run.errors.contains("lib.rs:3: `cargo fmt` would change"), is_spoilt, "{formatted}");
            assert_eq!(check.succeeded, !is_spoilt);
            warnings += usize::from(is_spoilt);
        }
    }
    assert!(warnings > 0, "rustfmt no longer spoils strings, so the warning can go");
}

#[test]
fn the_indentation_after_a_backslash_is_no_part_of_a_string() {
    let formatted = Project::new("").format(&PLACES[1].replace("STRING", "\"one\\n\\\ntwo\""));
    assert!(formatted.contains("\"one\\n\\\n    two\""), "{formatted}");
}
