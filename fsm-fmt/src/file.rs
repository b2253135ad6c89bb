//! Formats the text of one file, so that formatting it again changes nothing.

use std::collections::BTreeSet;
use std::thread;

use anyhow::Result;

use crate::find::may_have_machines;
use crate::machines::{Formatted, format_once};
use crate::rustfmt::Rustfmt;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// How many passes a fragment gets to come to rest.
const PASSES: usize = 4;

pub fn format(original: &str, rustfmt: &Rustfmt) -> Result<Formatted> {
    let unmarked = original.strip_prefix(BYTE_ORDER_MARK).unwrap_or(original);
    let mut formatted = if may_have_machines(unmarked) || unmarked.contains('\r') {
        in_style(unmarked, rustfmt)?
    } else {
        Formatted::plain(rustfmt.format(unmarked)??)
    };
    // rustfmt drops the mark from a file that it changes, but changes no file for it.
    if formatted.text == unmarked {
        formatted.text = original.to_owned();
    }
    Ok(formatted)
}

/// For a text that needs to know rustfmt's settings.
fn in_style(text: &str, rustfmt: &Rustfmt) -> Result<Formatted> {
    // A script's `#!` line is not made of tokens, so it passes as a comment.
    let disguise = if text.starts_with("#!/") { "// " } else { "" };
    let formatted = thread::scope(|scope| {
        scope.spawn(|| rustfmt.style().is_ok());
        at_rest(&(disguise.to_owned() + &text.replace("\r\n", "\n")), rustfmt)
    });
    let style = rustfmt.style()?;
    if style.is_disabled {
        return Ok(Formatted::plain(text.to_owned()));
    }
    let has_crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    let line_end = if style.crlf.unwrap_or(has_crlf) { "\r\n" } else { "\n" };
    formatted
        .map(|it| Formatted { text: it.text[disguise.len()..].replace("\r\n", "\n").replace('\n', line_end), ..it })
}

/// Around a comment in an unusual place rustfmt may need several passes, or move lines further at each. The fragments
/// where it never comes to rest are kept as they are written.
fn at_rest(text: &str, rustfmt: &Rustfmt) -> Result<Formatted> {
    let mut restless = BTreeSet::new();
    loop {
        let mut formatted = format_once(text, &restless, rustfmt)?;
        if !formatted.unusual.is_present || formatted.text == text {
            return Ok(formatted);
        }
        for _ in 1..PASSES {
            let again = format_once(&formatted.text, &restless, rustfmt)?;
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
