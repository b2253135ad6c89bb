//! The command line. Without paths, `cargo fmt` picks the crates, and calls this program again as its rustfmt.

mod crates;
mod options;
mod output;
mod paths;
mod roots;

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use clap::Parser;

use crate::rustfmt::{REAL_RUSTFMT, program};
use options::Options;

/// `cargo fmt` that also formats the inside of `stateful!`, `mixin!`, `#[machine(..)]` and `#[on(..)]`.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Only these files and folders, in place of a package
    #[arg(conflicts_with = "for_cargo")]
    paths: Vec<PathBuf>,
    /// Format standard input to standard output. A path says which file it is, for the settings and the edition
    #[arg(long, conflicts_with = "for_cargo")]
    stdin: bool,
    /// Change nothing: print a diff, and fail if there is one
    #[arg(long)]
    check: bool,
    /// The edition of Rust, in place of the package's
    #[arg(long, value_name = "YEAR")]
    edition: Option<String>,
    #[command(flatten)]
    for_cargo: ForCargo,
    /// Options for rustfmt
    #[arg(last = true)]
    rustfmt_options: Vec<OsString>,
}

/// The flags that only `cargo fmt` reads.
#[derive(clap::Args)]
#[group(id = "for_cargo")]
struct ForCargo {
    /// Format these packages
    #[arg(short, long, num_args = 1..)]
    package: Vec<OsString>,
    /// Format all packages, and their dependencies that have a path
    #[arg(long)]
    all: bool,
    /// The Cargo.toml of the package or workspace
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<OsString>,
    /// short, json or human
    #[arg(long, value_name = "FORMAT")]
    message_format: Option<OsString>,
    /// Print nothing but errors
    #[arg(short, long)]
    quiet: bool,
    /// Print the targets
    #[arg(short, long)]
    verbose: bool,
}

/// Does what the command line says, and tells whether all went well.
pub fn run() -> Result<bool> {
    if env::var_os(REAL_RUSTFMT).is_some() {
        return crates::format(env::args_os().skip(1).collect());
    }
    let arguments = Arguments::parse();
    if arguments.paths.is_empty() && !arguments.stdin {
        return arguments.run_cargo_fmt();
    }
    let mut options = Options::read(&arguments.for_rustfmt())?;
    options.check |= arguments.check;
    let paths = [arguments.paths, std::mem::take(&mut options.files)].concat();
    if arguments.stdin { paths::format_input(&paths, &options) } else { paths::format_files(&paths, &options) }
}

impl Arguments {
    fn for_rustfmt(&self) -> Vec<OsString> {
        let edition = self.edition.iter().flat_map(|edition| ["--edition".into(), edition.into()]);
        edition.chain(self.rustfmt_options.iter().cloned()).collect()
    }

    fn run_cargo_fmt(&self) -> Result<bool> {
        let ForCargo { package, all, manifest_path, message_format, quiet, verbose } = &self.for_cargo;
        let mut command = cargo();
        command.arg("fmt");
        for (flag, is_set) in [("--all", all), ("--quiet", quiet), ("--verbose", verbose), ("--check", &self.check)] {
            command.args(is_set.then_some(flag));
        }
        let values = [
            ("--package", &package[..]),
            ("--manifest-path", manifest_path.as_slice()),
            ("--message-format", message_format.as_slice()),
        ];
        for (flag, values) in values {
            command.args(values.iter().flat_map(|value| [flag.as_ref(), value.as_os_str()]));
        }
        command.arg("--").args(self.for_rustfmt());
        command.env(REAL_RUSTFMT, program()).env("RUSTFMT", env::current_exe()?);
        Ok(command.status().context("cannot run cargo")?.success())
    }
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}
