//! Turns what rustfmt made of a stand-in back into the fragment.

use std::borrow::Cow;

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use super::spaced;
use super::stand_in::{Piece, Role, StandIn};
use crate::source::{Atom, is_comment};

/// `None` if rustfmt lost or moved a comment, or made a change that must not be made and cannot be taken back.
pub fn restore(stand_in: &StandIn, output: &[Atom]) -> Option<String> {
    let pieces = &stand_in.pieces;
    let before: Vec<_> = pieces.iter().map(|piece| identity(&piece.text)).collect();
    let after: Vec<_> = output.iter().map(|atom| identity(atom.text)).collect();
    let changes = capture_diff_slices(Algorithm::Myers, &before, &after);
    if !keeps_comments(&before, &after, &changes) {
        return None;
    }
    let mut writer = Writer::default();
    for (tag, old, new) in changes.iter().map(DiffOp::as_tag_tuple) {
        if tag == DiffTag::Equal {
            pieces[old].iter().zip(&output[new]).try_for_each(|(piece, atom)| writer.keep(piece, atom))?;
            continue;
        }
        // Beside such a comment, any other change is more likely a fault of rustfmt's than its style.
        let mut changed = before[old.clone()].iter().chain(&after[new.clone()]);
        if stand_in.has_unusual_comment && !changed.all(|token| ",;|(){}".contains(&**token)) {
            return None;
        }
        pieces[old.clone()].iter().try_for_each(|piece| writer.remove(piece))?;
        let neighbours = &pieces[old.start.saturating_sub(1)..pieces.len().min(old.end + 1)];
        if !neighbours.iter().all(|piece| piece.is_fixed) {
            output[new].iter().try_for_each(|atom| writer.write(atom.space, atom.text))?;
        }
    }
    // Even whitespace can change how the macro prints tokens, as in `a & &b`.
    if stand_in.keeps_tokens && spaced(&writer.text)? != spaced(&stand_in.written)? {
        return None;
    }
    Some(if stand_in.is_value { writer.text } else { writer.text.trim_start().to_owned() })
}

/// What makes two atoms the same. rustfmt indents the lines of a comment afresh.
fn identity(atom: &str) -> Cow<'_, str> {
    if is_comment(atom) { atom.split_whitespace().collect::<Vec<_>>().join(" ").into() } else { atom.into() }
}

/// Whether each comment is still there, between the same tokens. One that has passed a token costs a match.
fn keeps_comments(before: &[Cow<str>], after: &[Cow<str>], changes: &[DiffOp]) -> bool {
    let matches = |changes: &[DiffOp]| -> usize {
        changes.iter().filter(|change| change.tag() == DiffTag::Equal).map(|change| change.old_range().len()).sum()
    };
    let (old_comments, old_tokens): (Vec<_>, Vec<_>) = before.iter().partition(|atom| is_comment(atom));
    let (new_comments, new_tokens): (Vec<_>, Vec<_>) = after.iter().partition(|atom| is_comment(atom));
    let token_matches = || matches(&capture_diff_slices(Algorithm::Myers, &old_tokens, &new_tokens));
    old_comments == new_comments
        && (old_comments.is_empty() || matches(changes) == token_matches() + old_comments.len())
}

#[derive(Default)]
struct Writer {
    text: String,
    after_keyword: bool,
    after_line_comment: bool,
}

impl Writer {
    fn write(&mut self, space: &str, text: &str) -> Option<()> {
        if self.after_line_comment && !space.contains('\n') {
            return None;
        }
        self.text += if space.is_empty() && self.after_keyword { " " } else { space };
        self.text += text;
        (self.after_keyword, self.after_line_comment) = (false, text.starts_with("//"));
        Some(())
    }

    /// For a piece that rustfmt has kept as `atom`.
    fn keep(&mut self, piece: &Piece, atom: &Atom) -> Option<()> {
        match &piece.role {
            Role::Own => self.write(atom.space, atom.text),
            Role::Filler => Some(()),
            Role::Replacing(text) => self.write(atom.space, text),
            Role::Keyword(word) => self.write(atom.space, word).map(|()| self.after_keyword = true),
        }
    }

    /// For a piece that rustfmt has dropped.
    fn remove(&mut self, piece: &Piece) -> Option<()> {
        let is_tight = piece.space.is_empty() || matches!(&*piece.text, "," | ";");
        match piece.role {
            Role::Own if piece.is_fixed => self.write(if is_tight { "" } else { " " }, &piece.text),
            Role::Own => Some(()),
            _ => None,
        }
    }
}
