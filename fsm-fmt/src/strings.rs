//! Strings of several lines in machines. Inside a macro, rustfmt trims and indents some of their lines.

use std::ops::Range;

use syn::Lit;

use crate::find::opens_machine;
use crate::source::{Source, splice, without_shebang};

pub struct LongString<'a> {
    bytes: Range<usize>,
    line: usize,
    literal: &'a str,
}

/// Those of `text`. This goes by tokens, so that it also sees a machine inside another macro.
pub fn long_strings(text: &str) -> Vec<LongString<'_>> {
    let readable = without_shebang(text);
    let Ok(source) = Source::new(&readable) else { return Vec::new() };
    let mut strings = Vec::new();
    // The brackets that are open, from a machine's inwards.
    let mut depth = 0;
    for at in source.all() {
        match source.token(at) {
            "{" | "(" | "[" if depth > 0 || opens_machine(&source, at) => depth += 1,
            "}" | ")" | "]" if depth > 0 => depth -= 1,
            token if depth > 0 && token.contains('\n') => {
                let bytes = source.bytes(&(at..at + 1));
                strings.push(LongString { line: source.line(at), literal: &text[bytes.clone()], bytes });
            }
            _ => {}
        }
    }
    strings
}

/// `formatted` with each of the `originals` put back whose value it has changed, and the lines that those had.
pub fn restore(originals: &[LongString], formatted: &str) -> (String, Vec<usize>) {
    let strings = long_strings(formatted);
    let mut rest = &strings[..];
    let mut replacements = Vec::new();
    let mut lines = Vec::new();
    for original in originals {
        let Some(at) = rest.iter().position(|it| it.words().eq(original.words())) else { continue };
        if rest[at].value() != original.value() {
            replacements.push((rest[at].bytes.clone(), original.literal.to_owned()));
            lines.push(original.line);
        }
        rest = &rest[at + 1..];
    }
    (splice(formatted, replacements), lines)
}

impl LongString<'_> {
    fn words(&self) -> impl Iterator<Item = &str> {
        self.literal.split_whitespace()
    }

    /// The indentation after a `\` is no part of it.
    fn value(&self) -> Vec<u8> {
        match syn::parse_str(self.literal) {
            Ok(Lit::Str(text)) => text.value().into_bytes(),
            Ok(Lit::ByteStr(bytes)) => bytes.value(),
            Ok(Lit::CStr(text)) => text.value().into_bytes(),
            _ => self.literal.into(),
        }
    }
}
