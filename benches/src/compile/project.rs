//! A user's crate in the benchmark's target folder, and the time that cargo takes over it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Project {
    pub name: &'static str,
    folder: PathBuf,
    source: String,
    edits: usize,
}

impl Project {
    /// Projects with the same `library` share their built dependencies.
    pub fn new(name: &'static str, library: &str, source: String) -> Self {
        let benches = Path::new(env!("CARGO_MANIFEST_DIR"));
        let package = format!("user-{library}-{}", source.len());
        let folder = benches.join("target/projects").join(library).join(&package);
        let dependency = match library {
            "fsm-runtime" => format!("{{ path = '{}' }}", benches.join("../fsm-runtime").display()),
            _ => "'*'".to_owned(),
        };
        // Cargo builds a dependency from a registry without incremental data, and this does the same for one at a path.
        let manifest = format!(
            "package = {{ name = '{package}', edition = '2024' }}
            dependencies.{library} = {dependency}
            profile.dev.package.'*'.incremental = false
            [workspace]"
        );
        fs::create_dir_all(folder.join("src")).expect("the target folder is writable");
        fs::write(folder.join("Cargo.toml"), manifest).expect("the target folder is writable");
        // This pins the versions that the rest of the benchmark uses.
        fs::copy(benches.join("Cargo.lock"), folder.join("Cargo.lock")).expect("the lock file is there");
        let mut project = Self { name, folder, source, edits: 0 };
        project.edit();
        project
    }

    /// Adds a line above the machine. That moves all of it, so the compiler can reuse less than after an edit below.
    fn edit(&mut self) {
        self.edits += 1;
        let source = format!("pub fn edits() -> usize {{ {} }}{}{}", self.edits, "\n".repeat(self.edits), self.source);
        fs::write(self.folder.join("src/lib.rs"), source).expect("the target folder is writable");
    }

    pub fn check_after_an_edit(&mut self) -> f64 {
        self.edit();
        self.cargo("check")
    }

    pub fn cold_build(&mut self) -> f64 {
        self.cargo("clean");
        self.cargo("build")
    }

    fn cargo(&self, verb: &str) -> f64 {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([verb, "--quiet", "--offline", "--target-dir", "../target"]).current_dir(&self.folder);
        // A compiler cache would hide the work, and without incremental data an edit is another task.
        cargo.env("RUSTC_WRAPPER", "").env_remove("CARGO_INCREMENTAL");
        let start = seconds_of_children();
        assert!(cargo.status().expect("cargo starts").success(), "`cargo {verb}` failed in {}", self.folder.display());
        seconds_of_children() - start
    }
}

/// Processor time, which other programs disturb less than the time on the wall.
#[cfg(unix)]
fn seconds_of_children() -> f64 {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("the system reports usage");
    (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
}

#[cfg(not(unix))]
fn seconds_of_children() -> f64 {
    std::time::UNIX_EPOCH.elapsed().expect("the clock is set").as_secs_f64()
}
