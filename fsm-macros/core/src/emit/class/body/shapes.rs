//! What can be told about the user's code from its tokens alone: where statements end, and how fields are used.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use crate::model::{Piece, ROOT};
use crate::tokens::{group_in, is_punct, is_word};

/// What a use of a state's field seems to do.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Use {
    Read,
    /// It gives a shared borrow, which may outlive the statement.
    Lend,
    /// It calls a method that is not known here.
    Unknown,
    Write,
}

const READING: &str = "len is_empty is_some is_none clone contains min max abs clamp to_string to_owned";
const LENDING: &str = "iter get first last as_ref as_deref as_str as_slice keys values chars lines trim borrow";
const WRITING: &str = "push pop insert remove clear retain extend take replace drain truncate swap entry";

pub fn is_state_field(piece: &Piece) -> bool {
    matches!(piece, Piece::Field { place, .. } if place.state != ROOT)
}

fn is_group(piece: Option<&Piece>, wanted: Delimiter) -> bool {
    match piece {
        Some(Piece::Group(delimiter, ..)) => *delimiter == wanted,
        other => group_in(other.and_then(Piece::token), wanted).is_some(),
    }
}

pub fn token_at(pieces: &[Piece], at: usize) -> Option<&TokenTree> {
    pieces.get(at).and_then(Piece::token)
}

pub fn arrow(pieces: &[Piece]) -> Option<usize> {
    (0..pieces.len()).find(|at| is_joint(token_at(pieces, *at), "=") && is_punct(token_at(pieces, at + 1), '>'))
}

fn is_joint(token: Option<&TokenTree>, one_of: &str) -> bool {
    let Some(TokenTree::Punct(punct)) = token else { return false };
    punct.spacing() == Spacing::Joint && one_of.contains(punct.as_char())
}

pub fn is_struct_literal(pieces: &[Piece]) -> bool {
    let names_field = matches!(token_at(pieces, 0), Some(TokenTree::Ident(_)))
        && (is_punct(token_at(pieces, 1), ',')
            || (is_punct(token_at(pieces, 1), ':') && !is_punct(token_at(pieces, 2), ':')));
    names_field || is_joint(token_at(pieces, 0), ".")
}

/// Splits after each `;`, and after each block that surely ends a statement.
pub fn split_statements(pieces: &[Piece]) -> Vec<&[Piece]> {
    let mut statements = Vec::new();
    let mut start = 0;
    for at in 0..pieces.len() {
        let next_starts = match pieces.get(at + 1).map(Piece::token) {
            Some(Some(TokenTree::Ident(word))) => word != "else" && word != "in" && word != "as",
            Some(Some(_)) | None => false,
            Some(None) => !matches!(pieces[at + 1], Piece::Group(..)),
        };
        if is_punct(pieces[at].token(), ';')
            || (is_group(pieces.get(at), Delimiter::Brace) && next_starts)
            || at + 1 == pieces.len()
        {
            statements.push(&pieces[start..=at]);
            start = at + 1;
        }
    }
    statements
}

/// The length of a field with the members and indices that follow it.
pub fn path_length(pieces: &[Piece]) -> usize {
    let mut length = 1;
    loop {
        let is_call =
            is_group(pieces.get(length + 2), Delimiter::Parenthesis) || is_punct(token_at(pieces, length + 2), ':');
        let is_member = matches!(token_at(pieces, length + 1), Some(TokenTree::Ident(_) | TokenTree::Literal(_)));
        if is_group(pieces.get(length), Delimiter::Bracket) {
            length += 1;
        } else if is_punct(token_at(pieces, length), '.') && is_member && !is_call {
            length += 2;
        } else {
            return length;
        }
    }
}

/// The length of the `=`, `+=` or the like that `pieces` start with.
pub fn assignment_length(pieces: &[Piece]) -> Option<usize> {
    let token = |at| token_at(pieces, at);
    let length = match () {
        () if is_joint(token(0), "+-*/%^&|") => 2,
        () if is_joint(token(0), "<>") && is_joint(token(1), "<>") => 3,
        () if is_joint(token(0), "=") && (is_punct(token(1), '=') || is_punct(token(1), '>')) => return None,
        () => 1,
    };
    is_punct(token(length - 1), '=').then_some(length)
}

pub fn uses(pieces: &[Piece]) -> Vec<Use> {
    let mut found = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        let is_assigned = |length: usize| assignment_length(&pieces[at + length..]).is_some();
        if !is_state_field(piece) {
            let is_written = is_assigned(1) && !is_group(Some(piece), Delimiter::Bracket);
            for inner in piece.children() {
                found.extend(
                    uses(inner).iter().map(|kind| if is_written { Use::Write } else { *kind }).collect::<Vec<_>>(),
                );
            }
            continue;
        }
        let length = path_length(&pieces[at..]);
        let before = at.checked_sub(1).and_then(|before| pieces[before].token());
        let method = token_at(pieces, at + length + 1).filter(|_| is_punct(token_at(pieces, at + length), '.'));
        let method = method.filter(|name| matches!(name, TokenTree::Ident(_))).map(TokenTree::to_string);
        let is_in = |list: &str| list.split(' ').any(|known| Some(known) == method.as_deref());
        found.push(match &method {
            _ if is_assigned(length) || is_word(before, "mut") || is_in(WRITING) => Use::Write,
            Some(name) if name.ends_with("_mut") => Use::Write,
            _ if is_in(READING) => Use::Read,
            _ if is_in(LENDING) => Use::Lend,
            Some(_) => Use::Unknown,
            None if is_punct(before, '&') => Use::Lend,
            None => Use::Read,
        });
    }
    found
}

/// Whether there are parentheses in `tokens`, at any depth.
pub fn has_call(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| {
        let TokenTree::Group(group) = token else { return false };
        group.delimiter() == Delimiter::Parenthesis || has_call(group.stream())
    })
}

/// The values of a list. `None` if one may be a closure, whose type depends on where it stands, or hold a comma.
pub fn split_values(list: &[Piece]) -> Option<Vec<&[Piece]>> {
    let values = list.split(|piece| is_punct(piece.token(), ',')).filter(|value| !value.is_empty()).collect::<Vec<_>>();
    let is_closure = |value: &&[Piece]| is_punct(token_at(value, 0), '|') || is_word(token_at(value, 0), "move");
    let has_angle = list.iter().any(|piece| is_punct(piece.token(), '<'));
    let is_clear = !values.iter().any(is_closure) && (values.len() == 1 || (values.len() > 1 && !has_angle));
    is_clear.then_some(values)
}
