//! What stands between two of a machine's tokens. Every comment stays in its gap, and on a line of its own if it had
//! one.

use super::Layout;
use crate::source::{Atom, trim_line_ends};

/// The whitespace that a gap has when it holds no comment.
#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    Tight,
    /// A space after a comment, and else nothing.
    Padding,
    Space,
    /// A new line within an item.
    Continuation,
    /// A new line between items, after a blank one if there was any.
    Line,
}

impl Layout<'_, '_> {
    /// The gap before the token `at`. New lines start at `level`, or one further out for a closing bracket.
    pub(super) fn gap(&self, at: usize, gap: Gap, level: usize) -> String {
        let mut atoms: Vec<_> = self.source.atoms_up_to(at).collect();
        let Some(token) = atoms.pop() else { return String::new() };
        let follows_opening = matches!(self.source.token(at - 1), "{" | "(" | "[");
        let is_closing = matches!(token.text, "}" | ")" | "]");
        let mut text = String::new();
        let new_line = |text: &str, atom: &Atom, level| {
            let keeps_blank = gap == Gap::Line && !(follows_opening && text.is_empty());
            let ends = if keeps_blank && atom.space.matches('\n').count() > 1 { "\n\n" } else { "\n" };
            ends.to_owned() + &self.style.indent(level)
        };
        let mut starts_line = false;
        for comment in &atoms {
            match comment.space.rsplit_once('\n') {
                Some((_, margin)) => {
                    text += &new_line(&text, comment, level);
                    text += &self.shifted(comment.text, margin, level);
                    starts_line = true;
                }
                None => text += &format!(" {}", trim_line_ends(comment.text)),
            }
        }
        let breaks = match atoms.last() {
            Some(comment) if comment.text.starts_with("//") => true,
            Some(_) if starts_line => token.space.contains('\n') || is_closing,
            _ => matches!(gap, Gap::Continuation | Gap::Line),
        };
        let is_word = token.text.starts_with(char::is_alphanumeric);
        if breaks && is_closing {
            text + "\n" + &self.style.indent(level - 1)
        } else if breaks {
            let end = new_line(&text, &token, level);
            text + &end
        } else if (gap == Gap::Tight && (atoms.is_empty() || !is_word)) || (gap == Gap::Padding && atoms.is_empty()) {
            text
        } else {
            text + " "
        }
    }

    /// A comment that had `margin` before it, with its later lines moved as far as its first.
    fn shifted(&self, comment: &str, margin: &str, level: usize) -> String {
        let mut lines = comment.lines();
        let first = lines.next().unwrap_or_default().to_owned();
        let shift = |line: &str| {
            let inset = self.style.margin_width(line).saturating_sub(self.style.width(margin));
            format!("\n{}{}", self.style.margin(level * self.style.tab_spaces + inset), line.trim_start())
        };
        trim_line_ends(&(first + &lines.map(shift).collect::<String>()))
    }
}
