//! Runs the user's rustfmt.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{self, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::OnceLock;
use std::{env, fmt};

use anyhow::{Result, anyhow, bail};

use crate::style::Style;

/// The variable that names rustfmt while `RUSTFMT` names this program.
pub const REAL_RUSTFMT: &str = "FSM_FMT_REAL_RUSTFMT";

/// rustfmt as it runs on one crate.
pub struct Rustfmt {
    /// An absolute path, whose folder decides the `rustfmt.toml`.
    pub root: PathBuf,
    settings: Vec<OsString>,
    style: OnceLock<Result<Style>>,
}

/// What rustfmt makes of a crate.
pub struct Modules {
    /// The text of each file that it does not skip.
    pub files: Vec<(PathBuf, String)>,
    pub messages: String,
    pub succeeded: bool,
}

/// What rustfmt said when it failed.
#[derive(Debug)]
pub struct Refusal(String);

pub fn program() -> PathBuf {
    let name = env::var_os(REAL_RUSTFMT).or_else(|| env::var_os("RUSTFMT"));
    let name = PathBuf::from(name.unwrap_or_else(|| "rustfmt".into()));
    // It also runs in other folders.
    if name.components().count() > 1 { path::absolute(&name).unwrap_or(name) } else { name }
}

/// Leaves the whole job to rustfmt, and tells whether it succeeded.
pub fn hand_over(arguments: &[OsString]) -> Result<bool> {
    Ok(spawn(Command::new(program()).args(arguments))?.wait()?.success())
}

fn spawn(command: &mut Command) -> Result<Child> {
    command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            anyhow!("cannot find `{}`: install it with `rustup component add rustfmt`", program().display())
        }
        _ => anyhow!("cannot run `{}`: {error}", program().display()),
    })
}

impl Rustfmt {
    pub fn new(root: PathBuf, settings: Vec<OsString>) -> Self {
        Self { root, settings, style: OnceLock::new() }
    }

    fn command(&self) -> Command {
        let mut command = Command::new(program());
        command.current_dir(self.root.ancestors().find(|path| path.is_dir()).unwrap_or(".".as_ref()));
        command.args(&self.settings).args(["--color", "never"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Formats `text` as if it were the root, and follows no `mod`.
    pub fn format(&self, text: &str) -> Result<Result<String, Refusal>> {
        let mut child = spawn(&mut self.command())?;
        // If it has stopped reading, its message says why.
        let written = child.stdin.take().map_or(Ok(()), |mut input| input.write_all(text.as_bytes()));
        let output = child.wait_with_output()?;
        // It also fails when it has formatted all but a line with spaces at its end.
        let has_formatted = output.status.success() || (output.status.code() == Some(1) && !output.stdout.is_empty());
        if !has_formatted {
            return Ok(Err(Refusal::of(&output)));
        }
        written?;
        Ok(Ok(String::from_utf8(output.stdout)?))
    }

    /// Asks for the settings, once.
    pub fn style(&self) -> Result<&Style> {
        let ask = || {
            let output = spawn(self.command().args(["--print-config", "current", "any.rs"]))?.wait_with_output()?;
            if !output.status.success() {
                bail!(Refusal::of(&output));
            }
            Style::parse(str::from_utf8(&output.stdout)?)
        };
        self.style.get_or_init(ask).as_ref().map_err(|error| anyhow!("{error:#}"))
    }

    /// Formats the root and its modules, and writes none of them.
    pub fn modules(&self) -> Result<Modules> {
        let output =
            spawn(self.command().args(["--emit", "stdout", "--verbose"]).arg(&self.root))?.wait_with_output()?;
        Ok(Modules {
            files: files_in(str::from_utf8(&output.stdout)?),
            messages: String::from_utf8_lossy(&output.stderr).into_owned(),
            succeeded: output.status.success(),
        })
    }
}

/// In a verbose listing each file follows the lines `Formatting PATH`, `PATH:` and an empty one. The time comes last.
fn files_in(listing: &str) -> Vec<(PathBuf, String)> {
    let mut lines: Vec<_> = listing.split_inclusive('\n').collect();
    lines.pop_if(|line| line.starts_with("Spent "));
    let heading = |at: usize| {
        let path = lines[at].strip_prefix("Formatting ")?.strip_suffix('\n')?;
        (lines.get(at + 1..at + 3)? == [&format!("{path}:\n"), "\n"]).then_some((at, path))
    };
    let headings: Vec<_> = (0..lines.len()).filter_map(heading).collect();
    let ends = headings.iter().skip(1).map(|(at, _)| *at).chain([lines.len()]);
    headings.iter().zip(ends).map(|((at, path), end)| (path.into(), lines[at + 3..end].concat())).collect()
}

impl Refusal {
    fn of(output: &Output) -> Self {
        Self(format!("rustfmt failed ({})\n{}", output.status, String::from_utf8_lossy(&output.stderr).trim_end()))
    }

    /// The first error in the text, with its line.
    pub fn first_error(&self) -> Option<(usize, &str)> {
        let (before, after) = self.0.split_once("--> <stdin>:")?;
        let message = before.trim_end().lines().last()?.split_once(": ")?.1;
        Some((after.split(':').next()?.parse().ok()?, message))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}
