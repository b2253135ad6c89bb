//! `fsm-fmt` formats Rust files as rustfmt does, and the state machines in them too.
//!
//! `inputs` picks the files, and `file` and `machines` format each. `find` locates its machines, `outline` has the macro's
//! parser read them, `layout` places their own words, and `fragments` has `rustfmt` format the Rust among those.

mod file;
mod find;
mod fragments;
mod inputs;
mod layout;
mod machines;
mod outline;
mod rustfmt;
mod source;
mod style;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Parser;
use rayon::prelude::*;
use similar::TextDiff;
use tempfile::NamedTempFile;

use crate::machines::Formatted;
use crate::rustfmt::Rustfmt;

/// Formats Rust with your rustfmt, inside `stateful!`, `mixin!`, `#[machine(..)]` and `#[on(..)]` too.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Files and folders. Without any, the package or workspace, as with `cargo fmt`
    paths: Vec<PathBuf>,
    /// Change nothing: print a diff, and fail if there is one
    #[arg(long)]
    check: bool,
    /// Format standard input to standard output. A path says which file it is, for the settings and the edition
    #[arg(long)]
    stdin: bool,
    /// Format every member of the workspace
    #[arg(long, conflicts_with_all = ["paths", "stdin"])]
    all: bool,
    /// The Cargo.toml of the package or workspace
    #[arg(long, value_name = "PATH", conflicts_with_all = ["paths", "stdin"])]
    manifest_path: Option<PathBuf>,
    /// The edition of Rust, in place of the package's
    #[arg(long, value_name = "YEAR")]
    edition: Option<String>,
}

/// What there is to say about one file.
#[derive(Default)]
struct Report {
    output: String,
    errors: Vec<String>,
    has_diff: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let reports = if arguments.stdin { arguments.format_input().map(|it| vec![it]) } else { arguments.format_files() };
    let mut succeeded = true;
    for report in reports.unwrap_or_else(|error| vec![Report::failure(&error)]) {
        succeeded &= io::stdout().write_all(report.output.as_bytes()).is_ok();
        succeeded &= report.errors.is_empty() && !report.has_diff;
        report.errors.iter().for_each(|error| eprintln!("error: {error}"));
    }
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

impl Arguments {
    fn format_input(&self) -> Result<Report> {
        ensure!(self.paths.len() <= 1, "`--stdin` takes at most one path");
        let name = self.paths.first().map_or(Path::new("<stdin>"), PathBuf::as_path);
        let file = std::path::absolute(name)?;
        let original = io::read_to_string(io::stdin()).context("cannot read standard input")?;
        let (text, report) = self.format(&original, name, &file, inputs::edition_of(&file)?.as_deref())?;
        Ok(if self.check { report } else { Report { output: text, ..report } })
    }

    fn format_files(&self) -> Result<Vec<Report>> {
        let files = match &self.paths[..] {
            [] => inputs::in_package(self.manifest_path.as_deref(), self.all)?,
            paths => inputs::at_paths(paths)?,
        };
        let here = env::current_dir()?.canonicalize()?;
        // So that a missing rustfmt is one message, not one for each file.
        if files.len() > 1 {
            Rustfmt::new(&here, None).style()?;
        }
        let report = |(file, edition): (&PathBuf, &Option<String>)| {
            let name = file.strip_prefix(&here).unwrap_or(file);
            let result = self.format_file(name, file, edition.as_deref()).with_context(|| name.display().to_string());
            result.unwrap_or_else(|error| Report::failure(&error))
        };
        Ok(files.par_iter().map(report).collect())
    }

    fn format_file(&self, name: &Path, file: &Path, edition: Option<&str>) -> Result<Report> {
        let original = fs::read_to_string(file)?;
        let (text, report) = self.format(&original, name, file, edition)?;
        if !self.check && text != original {
            replace(file, &text).context("cannot replace the file")?;
        }
        Ok(report)
    }

    fn format(&self, original: &str, name: &Path, file: &Path, edition: Option<&str>) -> Result<(String, Report)> {
        let rustfmt = Rustfmt::new(file, self.edition.as_deref().or(edition));
        let name = name.to_string_lossy();
        // rustfmt gets every file as its standard input.
        let named = |error| anyhow!(format!("{error:#}").replace("<stdin>", &name));
        let Formatted { text, mistakes, .. } = file::format(original, &rustfmt).map_err(named)?;
        let error = |(line, message)| format!("{name}:{line}: {message} (the machine is left as it is)");
        let mut report = Report { errors: mistakes.into_iter().map(error).collect(), ..Report::default() };
        if self.check && text != original {
            report.has_diff = true;
            report.output = TextDiff::from_lines(original, &text).unified_diff().header(&name, &name).to_string();
        }
        Ok((text, report))
    }
}

impl Report {
    fn failure(error: &anyhow::Error) -> Self {
        Self { errors: vec![format!("{error:#}")], ..Self::default() }
    }
}

/// Writes `text` beside `file` and renames it, so that the file is never half written.
fn replace(file: &Path, text: &str) -> Result<()> {
    let permissions = fs::metadata(file)?.permissions();
    ensure!(!permissions.readonly(), "it is read-only");
    let mut new = NamedTempFile::new_in(file.parent().unwrap_or(file))?;
    new.write_all(text.as_bytes())?;
    new.as_file().set_permissions(permissions)?;
    new.as_file().sync_all()?;
    new.persist(file)?;
    Ok(())
}
