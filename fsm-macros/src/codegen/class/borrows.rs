//! Chooses between a binding and indexing (see `places`) in a `&mut self` body that also uses `self` as a whole.
//!
//! Indexing is right unless two uses of states' fields overlap and one of them writes. So a run of statements gets a
//! binding of its own only where its tokens suggest that. A wrong guess is a borrow error, never wrong behaviour.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::quote;

use super::Class;
use super::body::Mode;
use crate::model::{Code, Piece, ROOT};
use crate::tokens::{group_in, is_punct, is_word, regroup, words};

/// What a use of a state's field seems to do.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Use {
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

impl Class<'_> {
    /// The statements of a block. `is_lent` says that a shared borrow of a state's field may be live around it.
    pub(super) fn share_self(&self, code: &Code, pieces: &[Piece], is_lent: bool) -> TokenStream {
        let statements = split_statements(pieces);
        let needs_self: Vec<bool> = statements.iter().map(|statement| self.needs_self(code, statement)).collect();
        let mentions: Vec<BTreeSet<String>> =
            statements.iter().map(|statement| self.words_in(code, statement)).collect();
        let (mut tokens, mut loans) = (TokenStream::new(), BTreeSet::new());
        let mut first = 0;
        while first < statements.len() {
            let is_lent = is_lent || mentions[first..].iter().any(|words| !words.is_disjoint(&loans));
            // A run reaches as far as the variables that may borrow from its earlier statements.
            let limit = (first..statements.len()).find(|at| needs_self[*at]).unwrap_or(statements.len());
            let (mut end, mut at, mut borrowers) = (first + 1, first, BTreeSet::new());
            while at < end {
                let (declared, uses) = (self.declared_by(code, statements[at]), uses(statements[at]));
                if uses.iter().any(|kind| *kind > Use::Read) || !mentions[at].is_disjoint(&borrowers) {
                    let last = (at..limit).rfind(|later| !mentions[*later].is_disjoint(&declared));
                    end = end.max(last.map_or(0, |last| last + 1));
                    loans.extend(declared.iter().filter(|_| uses.contains(&Use::Lend)).cloned());
                    borrowers.extend(declared);
                }
                at += 1;
            }
            tokens.extend(if needs_self[first] {
                self.statement_with_self(code, statements[first], is_lent)
            } else {
                self.run(code, &statements[first..end], is_lent)
            });
            first = end;
        }
        tokens
    }

    fn words_in(&self, code: &Code, pieces: &[Piece]) -> BTreeSet<String> {
        words(self.render(code, pieces, Mode::Bound))
    }

    fn needs_self(&self, code: &Code, pieces: &[Piece]) -> bool {
        let mut prints_self = false;
        Piece::walk(pieces, &mut |piece| {
            prints_self |= piece.token().is_some() && self.words_in(code, std::slice::from_ref(piece)).contains("self");
        });
        prints_self || Piece::use_whole_self(pieces)
    }

    /// The variables that a `let` declares.
    fn declared_by(&self, code: &Code, statement: &[Piece]) -> BTreeSet<String> {
        if !is_word(statement[0].token(), "let") {
            return BTreeSet::new();
        }
        let length = statement.iter().position(|piece| is_punct(piece.token(), '=') || is_punct(piece.token(), ':'));
        let mut names = self.words_in(code, &statement[..length.unwrap_or(0)]);
        names.retain(|name| !crate::tokens::is_keyword(name) && !name.starts_with(char::is_uppercase));
        names
    }

    /// Statements that do not need `self` as a whole.
    fn run(&self, code: &Code, statements: &[&[Piece]], is_lent: bool) -> TokenStream {
        let uses: Vec<Use> = statements.iter().flat_map(|statement| uses(statement)).collect();
        let may_write = uses.iter().any(|kind| *kind >= if is_lent { Use::Write } else { Use::Unknown });
        let places = statements.iter().flat_map(|statement| Piece::places(statement)).collect();
        let binding = self.binding(&self.receiver_of(code), &places, true).filter(|_| may_write && uses.len() > 1);
        let mode = if binding.is_some() { Mode::Bound } else { Mode::Indexed };
        let statements = statements.iter().map(|statement| self.render(code, statement, mode));
        quote!(#binding #(#statements)*)
    }

    fn statement_with_self(&self, code: &Code, statement: &[Piece], is_lent: bool) -> TokenStream {
        if let Some(reordered) = self.value_first(code, statement) {
            return reordered;
        }
        let is_block = |piece: &Piece| matches!(piece, Piece::Group(Delimiter::Brace, ..));
        let is_lent = is_lent || statement.split(is_block).any(|header| uses(header).contains(&Use::Lend));
        let one = |(at, piece): (usize, &Piece)| {
            let Piece::Group(delimiter, span, inner) = piece else {
                return self.render(code, std::slice::from_ref(piece), Mode::Indexed);
            };
            let is_macro = at > 0 && is_punct(statement[at - 1].token(), '!');
            let content = match delimiter {
                Delimiter::Brace if is_macro => self.render(code, inner, Mode::Indexed),
                Delimiter::Brace if arrow(inner).is_some() => self.arms(code, inner, is_lent),
                Delimiter::Brace if !is_struct_literal(inner) => self.share_self(code, inner, is_lent),
                _ => self.statement_with_self(code, inner, is_lent),
            };
            regroup(*delimiter, *span, content).into()
        };
        statement.iter().enumerate().map(one).collect()
    }

    /// `self.field += value` and `self.field.method(value)`, where the value needs `self`. Plain Rust allows these by
    /// borrowing the field late, which indexing cannot do, so the value is computed first.
    fn value_first(&self, code: &Code, statement: &[Piece]) -> Option<TokenStream> {
        let end = statement.last().filter(|last| is_punct(last.token(), ';')).and_then(Piece::token);
        let expression = &statement[..statement.len() - usize::from(end.is_some())];
        let path = expression.first().filter(|first| is_state_field(first)).map(|_| path_length(expression))?;
        let render = |pieces: &[Piece]| self.render(code, pieces, Mode::Indexed);
        let (value, then) = match &expression[path..] {
            [_, _, Piece::Group(Delimiter::Parenthesis, _, value)] if is_punct(expression[path].token(), '.') => {
                let is_one_call = matches!(value.first(), Some(Piece::Whole(_) | Piece::Super { .. }))
                    && !value.iter().any(|piece| is_punct(piece.token(), ','));
                let method = is_one_call.then(|| render(&expression[..path + 2]))?;
                (&value[..], quote!(#method(__value)))
            }
            rest => {
                let operator = assignment_length(rest).filter(|length| *length > 1)?;
                let target = render(&expression[..path + operator]);
                (&rest[operator..], quote!(#target __value))
            }
        };
        let is_list = value.iter().any(|piece| is_punct(piece.token(), ','));
        let value = (!is_list && !value.is_empty()).then(|| render(value))?;
        Some(quote!(match (#value) { __value => #then } #end))
    }

    /// The arms of a `match`. One without braces gets them, so that it can have a binding.
    fn arms(&self, code: &Code, mut pieces: &[Piece], is_lent: bool) -> TokenStream {
        let mut tokens = TokenStream::new();
        while let Some(arrow) = arrow(pieces) {
            let (head, rest) = pieces.split_at(arrow + 2);
            let comma = rest.iter().position(|piece| is_punct(piece.token(), ',')).unwrap_or(rest.len());
            let is_simple =
                !rest[..comma].iter().any(|piece| is_punct(piece.token(), '|') || is_punct(piece.token(), '<'));
            let starts_with_field = rest.first().is_some_and(is_state_field);
            let (value, rest) = rest.split_at(if starts_with_field && is_simple { comma } else { 0 });
            tokens.extend(self.statement_with_self(code, head, is_lent));
            if !value.is_empty() {
                let value = self.share_self(code, value, is_lent);
                tokens.extend(quote!({ #value }));
            }
            pieces = rest;
        }
        tokens.extend(self.statement_with_self(code, pieces, is_lent));
        tokens
    }
}

fn is_state_field(piece: &Piece) -> bool {
    matches!(piece, Piece::Field { place, .. } if place.state != ROOT)
}

fn is_group(piece: Option<&Piece>, wanted: Delimiter) -> bool {
    match piece {
        Some(Piece::Group(delimiter, ..)) => *delimiter == wanted,
        other => group_in(other.and_then(Piece::token), wanted).is_some(),
    }
}

fn token_at(pieces: &[Piece], at: usize) -> Option<&TokenTree> {
    pieces.get(at).and_then(Piece::token)
}

fn arrow(pieces: &[Piece]) -> Option<usize> {
    (0..pieces.len()).find(|at| is_joint(token_at(pieces, *at), "=") && is_punct(token_at(pieces, at + 1), '>'))
}

fn is_joint(token: Option<&TokenTree>, one_of: &str) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.spacing() == Spacing::Joint && one_of.contains(punct.as_char()))
}

fn is_struct_literal(pieces: &[Piece]) -> bool {
    let names_field = matches!(token_at(pieces, 0), Some(TokenTree::Ident(_)))
        && (is_punct(token_at(pieces, 1), ',')
            || (is_punct(token_at(pieces, 1), ':') && !is_punct(token_at(pieces, 2), ':')));
    names_field || is_joint(token_at(pieces, 0), ".")
}

/// Splits after each `;`, and after each block that surely ends a statement.
fn split_statements(pieces: &[Piece]) -> Vec<&[Piece]> {
    let (mut statements, mut start) = (Vec::new(), 0);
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
fn path_length(pieces: &[Piece]) -> usize {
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
fn assignment_length(pieces: &[Piece]) -> Option<usize> {
    let token = |at| token_at(pieces, at);
    let length = match () {
        () if is_joint(token(0), "+-*/%^&|") => 2,
        () if is_joint(token(0), "<>") && is_joint(token(1), "<>") => 3,
        () if is_joint(token(0), "=") && (is_punct(token(1), '=') || is_punct(token(1), '>')) => return None,
        () => 1,
    };
    is_punct(token(length - 1), '=').then_some(length)
}

fn uses(pieces: &[Piece]) -> Vec<Use> {
    let mut found = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        let is_assigned = |length: usize| assignment_length(&pieces[at + length..]).is_some();
        if !is_state_field(piece) {
            let inner = piece.children().iter().flat_map(|inner| uses(inner));
            found.extend(inner.map(|kind| {
                if is_assigned(1) && !is_group(Some(piece), Delimiter::Bracket) { Use::Write } else { kind }
            }));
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
