//! A user's crate in the benchmark's target folder, and what cargo takes to build it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fsm_benches::report::Figure;
use wait4::Wait4;

pub const OURS: &str = "fsm-runtime";

pub struct Project {
    name: &'static str,
    package: String,
    folder: PathBuf,
    /// `src/lib.rs` or `src/main.rs`.
    file: PathBuf,
    source: String,
    edits: usize,
}

pub struct Usage {
    /// Processor time, which other programs disturb less than the time on the wall.
    pub time: Figure,
    /// The most that one process held.
    pub memory: Figure,
}

fn benches() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn our_dependency(features: &str) -> String {
    format!("{OURS} = {{ path = '{}', features = [{features}] }}", benches().join("../fsm-runtime").display())
}

impl Project {
    /// A library whose one dependency is `name`.
    pub fn library(name: &'static str, source: String) -> Self {
        let dependency = if name == OURS { our_dependency("") } else { format!("{name} = '*'") };
        Self::new(name, name, &dependency, "lib.rs", source)
    }

    pub fn program_with_serde(name: &'static str, source: String) -> Self {
        let serde = "serde = { version = '*', features = ['derive'] }\nserde_json = '*'";
        Self::new(name, "serde", &format!("{}\n{serde}", our_dependency("'serde'")), "main.rs", source)
    }

    /// Projects of one `group` share their built dependencies.
    fn new(name: &'static str, group: &str, dependencies: &str, file: &str, source: String) -> Self {
        let package = format!("user-{group}-{}", source.len());
        let folder = benches().join("target/projects").join(group).join(&package);
        // Cargo builds a dependency from a registry without incremental data, and this does the same for one at a path.
        let manifest = format!(
            "package = {{ name = '{package}', edition = '2024' }}
            profile.dev.package.'*'.incremental = false
            [workspace]
            [dependencies]
            {dependencies}"
        );
        fs::create_dir_all(folder.join("src")).expect("the target folder is writable");
        fs::write(folder.join("Cargo.toml"), manifest).expect("the target folder is writable");
        // This pins the versions that the rest of the benchmark uses.
        fs::copy(benches().join("Cargo.lock"), folder.join("Cargo.lock")).expect("the lock file is there");
        let mut project = Self { name, package, file: folder.join("src").join(file), folder, source, edits: 0 };
        project.edit();
        project
    }

    /// Adds a line above the machine. That moves all of it, so the compiler can reuse less than after an edit below.
    fn edit(&mut self) {
        self.edits += 1;
        let source = format!("pub fn edits() -> usize {{ {} }}{}{}", self.edits, "\n".repeat(self.edits), self.source);
        fs::write(&self.file, source).expect("the target folder is writable");
    }

    pub fn check_after_an_edit(&mut self) -> Usage {
        self.edit();
        self.cargo(&["check"])
    }

    /// A check that can reuse the dependencies, and nothing of an earlier run.
    pub fn first_check(&mut self) -> Usage {
        self.cargo(&["clean", "--package", &self.package]);
        self.cargo(&["check"])
    }

    pub fn cold_build(&mut self) -> Usage {
        self.cargo(&["clean"]);
        self.cargo(&["build"])
    }

    pub fn release_build(&mut self) -> Usage {
        self.cargo(&["build", "--release"])
    }

    pub fn release_size(&self) -> Figure {
        let binary =
            self.folder.join("../target/release").join(&self.package).with_extension(std::env::consts::EXE_EXTENSION);
        self.megabytes(binary.metadata().expect("the program has been built").len())
    }

    fn megabytes(&self, bytes: u64) -> Figure {
        Figure { name: self.name, value: bytes as f64 / 1e6, unit: "MB" }
    }

    fn cargo(&self, arguments: &[&str]) -> Usage {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments).args(["--quiet", "--offline", "--target-dir", "../target"]).current_dir(&self.folder);
        // A compiler cache would hide the work, and without incremental data an edit is another task.
        cargo.env("RUSTC_WRAPPER", "").env_remove("CARGO_INCREMENTAL");
        let run = cargo.spawn().and_then(Wait4::wait4).expect("cargo runs");
        assert!(run.status.success(), "`cargo {}` failed in {}", arguments.join(" "), self.folder.display());
        let seconds = (run.rusage.utime + run.rusage.stime).as_secs_f64();
        Usage { time: Figure { name: self.name, value: seconds, unit: "s" }, memory: self.megabytes(run.rusage.maxrss) }
    }
}
