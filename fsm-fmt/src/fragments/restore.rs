//! Turns what rustfmt made of a stand-in back into the fragment.

use std::borrow::Cow;
use std::ops::Range;

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use super::stand_in::{Piece, Role, StandIn};
use super::{align, spaced};
use crate::freedom::Freedom;
use crate::source::{Atom, is_comment};

/// `None` if rustfmt lost or moved a comment, or made a change that must not be made and cannot be taken back.
pub fn restore(stand_in: &StandIn, output: &[Atom]) -> Option<String> {
    let pieces = &stand_in.pieces;
    let before: Vec<_> = pieces.iter().map(|piece| identity(&piece.text)).collect();
    let after: Vec<_> = output.iter().map(|atom| identity(atom.text)).collect();
    let before: Vec<_> = before.iter().map(|it| &**it).collect();
    let after: Vec<_> = after.iter().map(|it| &**it).collect();
    if !keeps_comments(&before, &after) {
        return None;
    }
    let changes: Vec<_> = align::changes(&before, &after).iter().map(DiffOp::as_tag_tuple).collect();
    let differences = || changes.iter().filter(|(tag, ..)| *tag != DiffTag::Equal);
    let is_word = |token: &&str| !",;|(){}".contains(token);
    let loses_words = differences().any(|(_, old, _)| before[old.clone()].iter().any(is_word));
    let gains_words = differences().any(|(_, _, new)| after[new.clone()].iter().any(is_word));
    // Beside such a comment, that is more likely a fault of rustfmt's than its style.
    if (loses_words || gains_words) && stand_in.has_unusual_comment {
        return None;
    }

    let mut writer = Writer::default();
    for (tag, old, new) in changes {
        if tag == DiffTag::Equal {
            pieces[old].iter().zip(&output[new]).try_for_each(|(piece, atom)| writer.keep(piece, atom))?;
            continue;
        }
        let freedom = freedom_of(pieces, &old);
        // Where words move, as in a sorted `use`, the signs among them cannot move alone.
        let freedom = if gains_words && freedom != Freedom::Anything { Freedom::Whitespace } else { freedom };
        let next = before[old.end..].iter().find(|token| !is_comment(token)).unwrap_or(&"");
        let is_allowed = before[old.clone()].iter().chain(&after[new.clone()]).all(|token| freedom.allows(token, next));
        pieces[old].iter().try_for_each(|piece| writer.remove(piece, is_allowed))?;
        if is_allowed {
            output[new].iter().try_for_each(|atom| writer.write(atom.space, atom.text))?;
        }
    }
    if !is_within(stand_in.freedom, &stand_in.written, &writer.text) {
        return None;
    }
    Some(if stand_in.is_value { writer.text } else { writer.text.trim_start().to_owned() })
}

/// That of the pieces that are `replaced`, or if there are none, of the gap where they would be.
fn freedom_of(pieces: &[Piece], replaced: &Range<usize>) -> Freedom {
    let neighbours = &pieces[replaced.start.saturating_sub(1)..pieces.len().min(replaced.end + 1)];
    let of_gap = neighbours.iter().map(|piece| piece.freedom).max();
    pieces[replaced.clone()].iter().map(|piece| piece.freedom).min().or(of_gap).unwrap_or(Freedom::Whitespace)
}

fn is_within(freedom: Freedom, old: &str, new: &str) -> bool {
    match freedom {
        Freedom::Anything => true,
        // Even whitespace can change how the macro prints tokens, as in `a & &b`.
        Freedom::Whitespace => spaced(old) == spaced(new),
        _ => freedom.lasting_tokens(old) == freedom.lasting_tokens(new),
    }
}

/// What makes two atoms the same. rustfmt indents the lines of a comment afresh.
fn identity(atom: &str) -> Cow<'_, str> {
    if is_comment(atom) { atom.split_whitespace().collect::<Vec<_>>().join(" ").into() } else { atom.into() }
}

/// Whether each comment is still there, between the same tokens. One that has passed a token costs a match.
fn keeps_comments(before: &[&str], after: &[&str]) -> bool {
    let matches = |old: &[&str], new: &[&str]| -> usize {
        let changes = capture_diff_slices(Algorithm::Myers, old, new);
        changes.iter().filter(|change| change.tag() == DiffTag::Equal).map(|change| change.old_range().len()).sum()
    };
    let (old_comments, old_tokens): (Vec<&str>, Vec<_>) = before.iter().partition(|atom| is_comment(atom));
    let (new_comments, new_tokens): (Vec<&str>, Vec<_>) = after.iter().partition(|atom| is_comment(atom));
    let are_in_place = || matches(before, after) == matches(&old_tokens, &new_tokens) + new_comments.len();
    old_comments == new_comments && (old_comments.is_empty() || are_in_place())
}

#[derive(Default)]
struct Writer {
    text: String,
    /// Signs that are put back after the next space, since they go before a token.
    prefix: String,
    after_keyword: bool,
    after_line_comment: bool,
}

impl Writer {
    fn write(&mut self, space: &str, text: &str) -> Option<()> {
        // The filler after an arm has no comma of its own.
        if text == "," && !self.after_line_comment && self.text.ends_with(',') {
            return Some(());
        }
        if self.after_line_comment && !space.contains('\n') {
            return None;
        }
        self.text += if space.is_empty() && self.after_keyword { " " } else { space };
        self.text += &std::mem::take(&mut self.prefix);
        self.text += text;
        (self.after_keyword, self.after_line_comment) = (false, text.starts_with("//"));
        Some(())
    }

    /// For a piece that rustfmt has kept as `atom`.
    fn keep(&mut self, piece: &Piece, atom: &Atom) -> Option<()> {
        match &piece.role {
            Role::Own => self.write(atom.space, atom.text),
            Role::Filler => Some(()),
            Role::EndOfList if atom.space.contains('\n') => self.write("", ",").and(self.write(atom.space, atom.text)),
            Role::EndOfList => self.write(atom.space, atom.text),
            Role::Replacing(text) => self.write(atom.space, text),
            Role::Keyword(word) => self.write(atom.space, word).map(|()| self.after_keyword = true),
        }
    }

    /// For a piece that rustfmt has dropped.
    fn remove(&mut self, piece: &Piece, is_allowed: bool) -> Option<()> {
        let is_tight = piece.space.is_empty() || matches!(&*piece.text, "," | ";");
        match piece.role {
            Role::Own if !is_allowed && matches!(&*piece.text, "(" | "|") => {
                self.prefix += if piece.text == "(" { "(" } else { "| " };
                Some(())
            }
            Role::Own if !is_allowed => self.write(if is_tight { "" } else { " " }, &piece.text),
            Role::Own => Some(()),
            _ => None,
        }
    }
}
