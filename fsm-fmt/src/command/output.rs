//! Writes, lists or compares a formatted file, as rustfmt's flags ask.

use std::fs::{self, OpenOptions};
use std::io::{self, IsTerminal, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result};
use clap::ColorChoice;
use similar::{ChangeTag, TextDiff};

use super::options::Options;
use crate::machines::Formatted;

pub struct Change {
    pub original: String,
    pub formatted: Formatted,
}

/// Tells whether all went well.
pub fn finish_file(path: &Path, change: Result<Change>, options: &Options) -> bool {
    let outcome = change.and_then(|change| {
        change.emit(path, options)?;
        Ok(change.report(path, options))
    });
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {}: {error:#}", path.display());
        false
    })
}

impl Change {
    fn is_empty(&self) -> bool {
        self.formatted.text == self.original
    }

    fn emit(&self, path: &Path, options: &Options) -> Result<()> {
        let mut out = io::stdout();
        if options.verbose {
            writeln!(out, "Formatting {}", path.display())?;
        }
        if options.emit.as_deref() == Some("stdout") {
            let heading = if options.quiet { String::new() } else { format!("{}:\n\n", path.display()) };
            return Ok(write!(out, "{heading}{}", self.formatted.text)?);
        }
        if options.check {
            return Ok(self.print_difference(path, options)?);
        }
        if self.is_empty() {
            return Ok(());
        }
        if options.backup {
            fs::write(path.with_extension("bk"), &self.original).context("cannot write the backup")?;
        }
        self.write(path).context("cannot write the file")?;
        if options.files_with_diff {
            writeln!(out, "{}", path.display())?;
        }
        Ok(())
    }

    /// Writes into the file itself, so that it keeps its owner, its permissions and its links.
    fn write(&self, path: &Path) -> io::Result<()> {
        let mut file = OpenOptions::new().write(true).open(path)?;
        let mut overwrite = |text: &str| {
            file.rewind()?;
            file.write_all(text.as_bytes())?;
            file.set_len(text.len() as u64)
        };
        // The file is not emptied first, so on a full disk there is still room for what it held.
        overwrite(&self.formatted.text).inspect_err(|_| _ = overwrite(&self.original))
    }

    pub fn print_difference(&self, path: &Path, options: &Options) -> io::Result<()> {
        let mut out = io::stdout();
        if self.is_empty() {
            return Ok(());
        }
        if options.files_with_diff {
            return writeln!(out, "{}", path.display());
        }
        let old = lines(&self.original);
        let new = lines(&self.formatted.text);
        if old == new {
            return writeln!(out, "Incorrect newline style in {}", path.display());
        }
        let has_colors =
            options.color == ColorChoice::Always || (options.color == ColorChoice::Auto && out.is_terminal());
        let diff = TextDiff::from_slices(&old, &new);
        for hunk in diff.grouped_ops(3) {
            writeln!(out, "Diff in {}:{}:", path.display(), hunk[0].old_range().start + 1)?;
            for line in hunk.iter().flat_map(|change| diff.iter_changes(change)) {
                let (start, end) = match line.tag() {
                    ChangeTag::Delete if has_colors => ("\x1b[31m", "\x1b[m"),
                    ChangeTag::Insert if has_colors => ("\x1b[32m", "\x1b[m"),
                    _ => ("", ""),
                };
                writeln!(out, "{start}{}{}{end}", line.tag(), line.value())?;
            }
        }
        Ok(())
    }

    /// Prints the file's errors and warnings, and tells whether it passes.
    pub fn report(&self, path: &Path, options: &Options) -> bool {
        let Formatted { mistakes, fragile_strings, .. } = &self.formatted;
        for (line, message) in mistakes {
            eprintln!("error: {}:{line}: {message} (the machine is left as it is)", path.display());
        }
        for line in fragile_strings {
            eprintln!(
                "warning: {}:{line}: `cargo fmt` would change the text of this string: \
                 write its line breaks as `\\n`, or move it to a `const` outside the machine",
                path.display()
            );
        }
        mistakes.is_empty() && (!options.check || (self.is_empty() && fragile_strings.is_empty()))
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_start_matches('\u{feff}').split('\n').map(|line| line.trim_end_matches('\r')).collect()
}
