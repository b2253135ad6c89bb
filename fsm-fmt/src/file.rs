//! Formats the text of one file, so that formatting it again changes nothing.
//!
//! A file's frame is what rustfmt alone makes of it. All but the machines is taken from there.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::find::may_have_machines;
use crate::machines::{Formatted, format_once};
use crate::rustfmt::Rustfmt;
use crate::skip::Skip;
use crate::strings;

/// How many passes a fragment gets to come to rest.
const PASSES: usize = 4;

/// The line between the root's attributes and a module.
const DIVIDER: &str = "// __fsm_fmt_divider";

/// The name of standard input that has no path. It may be a crate's root or a module.
pub const UNNAMED: &str = "<stdin>";

pub struct File<'a> {
    rustfmt: &'a Rustfmt,
    /// What the crate's root has rustfmt skip.
    inherited: Vec<Skip>,
    is_module: bool,
}

impl<'a> File<'a> {
    pub fn new(path: &Path, rustfmt: &'a Rustfmt) -> Self {
        let is_root = path == rustfmt.root;
        let root = if is_root { String::new() } else { fs::read_to_string(&rustfmt.root).unwrap_or_default() };
        let inherited = if root.contains("rustfmt") { Skip::in_root(&normalized(&root)) } else { Vec::new() };
        Self { rustfmt, inherited, is_module: !is_root && !path.ends_with(UNNAMED) }
    }

    /// The frame that `cargo fmt` would give `text` in the place of this file.
    pub fn frame(&self, text: &str) -> Result<String> {
        // In a crate only the root's inner attributes count, but rustfmt takes its input for a root.
        const OBEYED: &str = "\n#![rustfmt::skip::";
        const IGNORED: &str = "\n#![fsm_fmt::skip::";
        let has_own = self.is_module && text.contains(&OBEYED[1..]);
        if self.inherited.is_empty() && !has_own {
            return Ok(self.rustfmt.format(text)??);
        }
        let attributes: String = self.inherited.iter().map(|skip| format!("#![{skip}]\n")).collect();
        let module = format!("\n\n{}", normalized(text)).replace(OBEYED, if has_own { IGNORED } else { OBEYED });
        match self.rustfmt.format(&(attributes + DIVIDER + &module))? {
            Ok(frame) => {
                let module = frame.split_once(DIVIDER).map_or(&*frame, |(_, module)| module);
                Ok(module.replace(IGNORED, OBEYED).trim_start().to_owned())
            }
            // Asking again without the attributes gets a message that has the right lines.
            Err(refusal) => Err(self.rustfmt.format(text)?.err().unwrap_or(refusal).into()),
        }
    }

    pub fn format(&self, original: &str, frame: &str) -> Result<Formatted> {
        let style = self.rustfmt.style()?;
        if style.is_disabled {
            return Ok(Formatted::plain(original));
        }
        let text = normalized(original);
        let frame = normalized(frame);
        let mut formatted =
            if may_have_machines(&text) { self.settled(&text, &frame)? } else { Formatted::plain(&frame) };
        // Unless it is told which line ends to write, rustfmt changes no file for those or for a byte-order mark.
        if formatted.text == text && style.crlf.is_none() {
            formatted.text = original.to_owned();
        } else if style.crlf.unwrap_or(formatted.has_machines && starts_with_crlf(original)) {
            formatted.text = formatted.text.replace('\n', "\r\n");
        }
        Ok(formatted)
    }

    /// `text` as a later `cargo fmt` will leave it, apart from the strings that it would spoil.
    fn settled(&self, text: &str, frame: &str) -> Result<Formatted> {
        let mut formatted = self.at_rest(text, frame)?;
        // rustfmt gives up on the code around a line that is too long, and may do better now.
        if formatted.text != frame {
            let frame = normalized(&self.frame(&formatted.text)?);
            if frame != formatted.text {
                formatted.text = self.at_rest(&formatted.text, &frame)?.text;
            }
        }
        let strings = strings::long_strings(text);
        if !strings.is_empty() {
            let frame = normalized(&self.frame(&formatted.text)?);
            (formatted.text, formatted.fragile_strings) = strings::restore(&strings, &frame);
        }
        Ok(formatted)
    }

    /// Around a comment in an unusual place rustfmt may need several passes, or move lines further at each. The
    /// fragments where it never comes to rest are kept as they are written.
    fn at_rest(&self, text: &str, frame: &str) -> Result<Formatted> {
        let skips = &self.inherited;
        let mut restless = BTreeSet::new();
        loop {
            let mut formatted = format_once(text, frame, skips, &restless, self.rustfmt)?;
            if !formatted.unusual.is_present || formatted.text == text {
                return Ok(formatted);
            }
            for _ in 1..PASSES {
                let again = format_once(&formatted.text, &formatted.text, skips, &restless, self.rustfmt)?;
                if again.text == formatted.text {
                    return Ok(formatted);
                }
                // The lines of the mistakes are those of the file as the user has it.
                formatted = Formatted { mistakes: formatted.mistakes, ..again };
            }
            if formatted.unusual.changed.is_subset(&restless) {
                return Ok(formatted);
            }
            restless.append(&mut formatted.unusual.changed);
        }
    }
}

/// `text` as the compiler reads it: without a byte-order mark, and with `\n` for line ends.
fn normalized(text: &str) -> String {
    text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n")
}

fn starts_with_crlf(text: &str) -> bool {
    text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'))
}
