//! A user's crate in the benchmark's target folder, and what cargo takes to build it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fsm_benches::report::{self, Figure};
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

fn benches() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The projects take turns at some work, and each one's least time counts.
pub fn race<const N: usize>(
    rounds: usize,
    mut projects: [Project; N],
    work: fn(&mut Project) -> Figure,
) -> [Figure; N] {
    let times: Vec<[Figure; N]> = (0..rounds).map(|_| projects.each_mut().map(work)).collect();
    std::array::from_fn(|project| report::fastest(&times.iter().map(|round| round[project]).collect::<Vec<_>>()))
}

/// The dependency on the library in a `checkout` of this repository.
fn our_dependency(checkout: &Path, features: &str) -> String {
    format!("{OURS} = {{ path = '{}', features = [{features}] }}", checkout.join(OURS).display())
}

impl Project {
    /// A library whose one dependency is `name`.
    pub fn library(name: &'static str, source: String) -> Self {
        let dependency = if name == OURS { our_dependency(&benches().join(".."), "") } else { format!("{name} = '*'") };
        Self::new(name, name, &dependency, "lib.rs", source)
    }

    pub fn program_with_serde(name: &'static str, source: String) -> Self {
        Self::program_against(&benches().join(".."), name, source)
    }

    /// The same with the library from any `checkout`.
    pub fn program_against(checkout: &Path, name: &'static str, source: String) -> Self {
        let serde = "serde = { version = '*', features = ['derive'] }\nserde_json = '*'";
        let group = if checkout.starts_with(benches()) { "serde" } else { "other-checkout" };
        Self::new(name, group, &format!("{}\n{serde}", our_dependency(checkout, "'serde'")), "main.rs", source)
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
        let source = format!(
            "#[allow(dead_code)] pub fn edits() -> usize {{ {} }}{}{}",
            self.edits,
            "\n".repeat(self.edits),
            self.source
        );
        fs::write(&self.file, source).expect("the target folder is writable");
    }

    pub fn check_after_an_edit(&mut self) -> Figure {
        self.edit();
        self.cargo(&["check"])
    }

    pub fn build_after_an_edit(&mut self) -> Figure {
        self.edit();
        self.cargo(&["build"])
    }

    /// A check that can reuse the dependencies, and nothing of an earlier run.
    pub fn first_check(&mut self) -> Figure {
        self.cargo(&["clean", "--package", &self.package]);
        self.cargo(&["check"])
    }

    pub fn cold_build(&mut self) -> Figure {
        self.cargo(&["clean"]);
        self.cargo(&["build"])
    }

    pub fn release_build(&mut self) -> Figure {
        self.cargo(&["build", "--release"])
    }

    pub fn release_size(&self) -> Figure {
        let binary =
            self.folder.join("../target/release").join(&self.package).with_extension(std::env::consts::EXE_EXTENSION);
        let bytes = binary.metadata().expect("the program has been built").len();
        Figure { name: self.name, value: bytes as f64 / 1e6, unit: "MB" }
    }

    /// Gives the processor time, which other programs disturb less than the time on the wall.
    fn cargo(&self, arguments: &[&str]) -> Figure {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments).args(["--quiet", "--offline", "--target-dir", "../target"]).current_dir(&self.folder);
        // A compiler cache would hide the work, and without incremental data an edit is another task.
        cargo.env("RUSTC_WRAPPER", "").env_remove("CARGO_INCREMENTAL");
        let run = cargo.spawn().and_then(Wait4::wait4).expect("cargo runs");
        assert!(run.status.success(), "`cargo {}` failed in {}", arguments.join(" "), self.folder.display());
        let seconds = (run.rusage.utime + run.rusage.stime).as_secs_f64();
        Figure { name: self.name, value: seconds, unit: "s" }
    }
}
