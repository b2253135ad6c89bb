//! Which of rustfmt's changes a piece of code can take. Saves know timers and waits by hashes of their text, and those
//! must come out the same.

use crate::source::Source;

/// What may be added and removed, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Freedom {
    Whitespace,
    /// A `,` or `;` before a closing bracket.
    Trailing,
    /// Any `,`, `;` or brace.
    Punctuation,
    Anything,
}

impl Freedom {
    /// Whether `token`, which stands before `next`, may come or go.
    pub fn allows(self, token: &str, next: &str) -> bool {
        match self {
            Self::Whitespace => false,
            Self::Trailing => matches!((token, next), ("," | ";", ")" | "]" | "}")),
            Self::Punctuation => matches!(token, "," | ";" | "{" | "}"),
            Self::Anything => true,
        }
    }

    /// The tokens of `code` that must stay. `None` if its brackets do not match.
    pub fn lasting_tokens(self, code: &str) -> Option<Vec<&str>> {
        let source = Source::new(code).ok()?;
        let lasting = source.all().filter(|&at| !self.allows(source.token(at), source.token(at + 1)));
        Some(lasting.map(|at| source.token(at)).collect())
    }
}
