//! Runs `fsm-fmt` as a user does, on files in a temporary folder.

mod cargo_fmt;
mod commands;
mod layout;
mod saves;
mod scrambled;
mod strings;

use std::fs::{self, File};
use std::process::Command;

use tempfile::TempDir;

const MESSY: &str = "stateful!{struct A;state B;}\n";
const TIDY: &str = "stateful! {\n    struct A;\n    state B;\n}\n";

struct Project(TempDir);

/// What a command did.
#[derive(Debug, PartialEq)]
struct Run {
    succeeded: bool,
    output: String,
    errors: String,
}

impl Project {
    /// A package of the edition 2024, with these settings for rustfmt.
    fn new(settings: &str) -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("Cargo.toml", "[package]\nname = \"game\"\nedition = \"2024\"\n");
        project.write("src/lib.rs", "\n");
        project.write("rustfmt.toml", settings);
        project
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fsm-fmt"));
        command.current_dir(&self.0).args(arguments);
        command
    }

    fn cargo_fmt(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command.current_dir(&self.0).arg("fmt").args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    fn pipe(&self, arguments: &[&str], input: &str) -> Run {
        self.write("input", input);
        Run::of(self.command(arguments).stdin(File::open(self.0.path().join("input")).unwrap()))
    }

    /// Formats `text`, and checks that neither a second run nor `cargo fmt` finds more to do.
    #[track_caller]
    fn format(&self, text: &str) -> String {
        self.write("src/lib.rs", text);
        self.run(&[]).assert_silent();
        self.run(&["--check", "src/lib.rs"]).assert_silent();
        Run::of(&mut self.cargo_fmt(&["--check"])).assert_silent();
        self.read("src/lib.rs")
    }
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { succeeded: output.status.success(), output: text(output.stdout), errors: text(output.stderr) }
    }

    #[track_caller]
    fn assert_silent(&self) {
        assert!(self.succeeded && self.output.is_empty() && self.errors.is_empty(), "{}{}", self.output, self.errors);
    }
}

#[track_caller]
fn assert_same(actual: &str, expected: &str) {
    assert!(actual == expected, "{}", similar::TextDiff::from_lines(expected, actual).unified_diff());
}
