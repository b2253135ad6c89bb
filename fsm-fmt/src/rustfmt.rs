//! Runs the user's rustfmt.

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::OnceLock;

use anyhow::{Result, anyhow, bail};

use crate::style::Style;

/// rustfmt as it would run on one file.
pub struct Rustfmt<'a> {
    file: &'a Path,
    edition: Option<&'a str>,
    style: OnceLock<Result<Style>>,
}

/// What rustfmt said when it failed.
#[derive(Debug)]
pub struct Refusal(String);

impl<'a> Rustfmt<'a> {
    /// `file` is an absolute path. Its folder decides the `rustfmt.toml` and the toolchain.
    pub fn new(file: &'a Path, edition: Option<&'a str>) -> Self {
        Self { file, edition, style: OnceLock::new() }
    }

    fn spawn(&self, configure: impl FnOnce(&mut Command) -> &mut Command) -> Result<Child> {
        let program = std::env::var_os("RUSTFMT").unwrap_or_else(|| "rustfmt".into());
        let mut command = Command::new(&program);
        command.current_dir(self.file.ancestors().find(|path| path.is_dir()).unwrap_or(self.file));
        command.args(self.edition.iter().flat_map(|edition| ["--edition", edition])).args(["--color", "never"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        configure(&mut command).spawn().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                anyhow!("cannot find `{}`: install it with `rustup component add rustfmt`", program.display())
            }
            _ => anyhow!("cannot run `{}`: {error}", program.display()),
        })
    }

    pub fn format(&self, text: &str) -> Result<Result<String, Refusal>> {
        let mut child = self.spawn(|command| command)?;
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
            let output =
                self.spawn(|command| command.args(["--print-config", "current", "any.rs"]))?.wait_with_output()?;
            if !output.status.success() {
                bail!(Refusal::of(&output));
            }
            Style::parse(str::from_utf8(&output.stdout)?)
        };
        self.style.get_or_init(ask).as_ref().map_err(|error| anyhow!("{error:#}"))
    }

    /// The file and those of the modules that it declares, apart from the skipped ones.
    pub fn modules(&self) -> Result<Vec<PathBuf>> {
        let child = self.spawn(|command| command.args(["--check", "--verbose", "--files-with-diff"]).arg(self.file))?;
        let output = child.wait_with_output()?;
        let listing = str::from_utf8(&output.stdout)?.lines();
        let files: Vec<_> = listing.filter_map(|line| line.strip_prefix("Formatting ")).map(Into::into).collect();
        if files.is_empty() && !output.status.success() {
            bail!(Refusal::of(&output));
        }
        Ok(files)
    }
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
