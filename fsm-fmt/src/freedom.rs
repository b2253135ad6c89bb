//! Which of rustfmt's changes a piece of code can take. Saves know timers and waits by hashes of their text, and those
//! must come out the same.

use fsm_macros_core::syntax::outline::Part;

use crate::outline::Node;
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

/// Narrows the freedom of each part inside `node`.
pub fn restrict(node: &mut Node, is_saved: bool) {
    let timers_arrow = node.children.iter().position(|child| child.part == Part::Arrow { is_timer: true });
    for (at, child) in node.children.iter_mut().enumerate() {
        let own = match (child.part, timers_arrow) {
            // The macro compares types as they are written, and a mixin's argument may end up in a timer.
            (Part::Type | Part::Inclusion, _) => Freedom::Whitespace,
            _ if !is_saved => Freedom::Anything,
            (Part::Attribute, _) => Freedom::Anything,
            (_, Some(arrow)) if at < arrow => Freedom::Whitespace,
            (_, Some(_)) => Freedom::Trailing,
            (Part::Sequence, _) => Freedom::Punctuation,
            // The parts of a sequence are its waits.
            _ if node.part == Part::Sequence => Freedom::Trailing,
            _ => Freedom::Anything,
        };
        child.freedom = own.min(node.freedom);
        restrict(child, is_saved);
    }
}
