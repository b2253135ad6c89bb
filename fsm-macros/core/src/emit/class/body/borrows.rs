//! Chooses between a binding and indexing (see `places`) in a `&mut self` body that also uses `self` as a whole.
//!
//! Indexing is right unless two uses of states' fields overlap and one of them writes. So a run of statements gets a
//! binding of its own only where its tokens suggest that. A wrong guess is a borrow error, never wrong behaviour.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::shapes::{Use, arrow, assignment_length, has_call, is_state_field, is_struct_literal, path_length};
use super::shapes::{split_statements, split_values, token_at, uses};
use super::{Mode, binding, receiver_of, render};
use crate::lower::class::Class;
use crate::model::{Code, Piece};
use crate::tokens::{is_keyword, is_punct, is_word, regroup, words};

/// The statements of a block. `is_lent` says that a shared borrow of a state's field may be live around it.
pub fn share_self(class: &Class, code: &Code, pieces: &[Piece], is_lent: bool) -> TokenStream {
    let statements = split_statements(pieces);
    let need_self = statements.iter().map(|statement| needs_self(class, code, statement)).collect::<Vec<_>>();
    let mentions = statements.iter().map(|statement| words_in(class, code, statement)).collect::<Vec<_>>();
    let mut tokens = TokenStream::new();
    let mut loans = BTreeSet::new();
    let mut first = 0;
    while first < statements.len() {
        let is_lent = is_lent || mentions[first..].iter().any(|words| !words.is_disjoint(&loans));
        // A run reaches as far as the variables that may borrow from its earlier statements.
        let limit = (first..statements.len()).find(|at| need_self[*at]).unwrap_or(statements.len());
        let mut end = first + 1;
        let mut at = first;
        let mut borrowers = BTreeSet::new();
        while at < end {
            let declared = declared_by(class, code, statements[at]);
            let uses = uses(statements[at]);
            if uses.iter().any(|kind| *kind > Use::Read) || !mentions[at].is_disjoint(&borrowers) {
                let last = (at..limit).rfind(|later| !mentions[*later].is_disjoint(&declared));
                end = end.max(last.map_or(0, |last| last + 1));
                if uses.contains(&Use::Lend) {
                    loans.extend(declared.iter().cloned());
                }
                borrowers.extend(declared.iter().cloned());
            }
            at += 1;
        }
        tokens.extend(if need_self[first] {
            statement_with_self(class, code, statements[first], is_lent)
        } else {
            run(class, code, &statements[first..end], is_lent)
        });
        first = end;
    }
    tokens
}

fn words_in(class: &Class, code: &Code, pieces: &[Piece]) -> BTreeSet<String> {
    words(render(class, code, pieces, Mode::Bound))
}

fn needs_self(class: &Class, code: &Code, pieces: &[Piece]) -> bool {
    let mut prints_self = false;
    Piece::walk(pieces, &mut |piece| {
        prints_self |= piece.token().is_some() && words_in(class, code, std::slice::from_ref(piece)).contains("self");
    });
    prints_self || Piece::use_whole_self(pieces)
}

/// The variables that a `let` declares.
fn declared_by(class: &Class, code: &Code, statement: &[Piece]) -> BTreeSet<String> {
    if !is_word(statement[0].token(), "let") {
        return BTreeSet::new();
    }
    let length = statement.iter().position(|piece| is_punct(piece.token(), '=') || is_punct(piece.token(), ':'));
    let names = words_in(class, code, &statement[..length.unwrap_or(0)]);
    names.iter().filter(|name| !is_keyword(name) && !name.starts_with(char::is_uppercase)).cloned().collect()
}

/// Statements that do not need `self` as a whole.
fn run(class: &Class, code: &Code, statements: &[&[Piece]], is_lent: bool) -> TokenStream {
    let uses = statements.iter().map(|statement| uses(statement)).collect::<Vec<_>>().concat();
    let may_write = uses.iter().any(|kind| *kind >= if is_lent { Use::Write } else { Use::Unknown });
    let mut places = BTreeSet::new();
    for statement in statements {
        places.extend(Piece::places(statement));
    }
    let binding = binding(class, &receiver_of(class, code), &places, true).filter(|_| may_write && uses.len() > 1);
    let mode = if binding.is_some() { Mode::Bound } else { Mode::Indexed };
    let statements = statements.iter().map(|statement| render(class, code, statement, mode)).collect::<Vec<_>>();
    quote!(#binding #(#statements)*)
}

fn statement_with_self(class: &Class, code: &Code, statement: &[Piece], is_lent: bool) -> TokenStream {
    if let Some(reordered) = values_first(class, code, statement) {
        return reordered;
    }
    let is_block = |piece: &Piece| matches!(piece, Piece::Group(Delimiter::Brace, ..));
    let is_lent = is_lent || statement.split(is_block).any(|header| uses(header).contains(&Use::Lend));
    let one = |(at, piece): (usize, &Piece)| {
        let Piece::Group(delimiter, span, inner) = piece else {
            return render(class, code, std::slice::from_ref(piece), Mode::Indexed);
        };
        let is_macro = at > 0 && is_punct(statement[at - 1].token(), '!');
        let content = match delimiter {
            Delimiter::Brace if is_macro => render(class, code, inner, Mode::Indexed),
            Delimiter::Brace if arrow(inner).is_some() => arms(class, code, inner, is_lent),
            Delimiter::Brace if !is_struct_literal(inner) => share_self(class, code, inner, is_lent),
            _ => statement_with_self(class, code, inner, is_lent),
        };
        regroup(*delimiter, *span, content).into()
    };
    statement.iter().enumerate().map(one).collect()
}

/// `self.field += value` and `self.field.method(values)`, where a value needs `self`. Plain Rust allows these by
/// borrowing the field late, which indexing cannot do, so the values are computed first.
fn values_first(class: &Class, code: &Code, statement: &[Piece]) -> Option<TokenStream> {
    let end = statement.last().filter(|last| is_punct(last.token(), ';')).and_then(Piece::token);
    let expression = &statement[..statement.len() - usize::from(end.is_some())];
    let path = expression.first().filter(|first| is_state_field(first)).map(|_| path_length(expression))?;
    let indexed = |pieces: &[Piece]| render(class, code, pieces, Mode::Indexed);
    if has_call(indexed(&expression[..path])) {
        return None;
    }
    let (target, rest) =
        expression.split_at(path + assignment_length(&expression[path..]).unwrap_or(2).min(expression.len() - path));
    let is_call = is_punct(token_at(expression, path), '.');
    let values = match rest {
        [Piece::Group(Delimiter::Parenthesis, _, arguments)] if is_call => split_values(arguments)?,
        _ if target.len() > path + 1 && assignment_length(&expression[path..]).is_some() => {
            split_values(rest).filter(|_| !rest.iter().any(|piece| is_punct(piece.token(), ',')))?
        }
        _ => return None,
    };
    let mut computed = Vec::new();
    let mut names = Vec::new();
    let mut passed = Vec::new();
    for value in values {
        // A lone variable stays where it is, since moving it early would stop it from being reborrowed.
        if let [Piece::Token(TokenTree::Ident(variable))] = value {
            passed.push(variable.clone());
        } else {
            names.push(format_ident!("__value{}", names.len()));
            passed.extend(names.last().cloned());
            computed.push(indexed(value));
        }
    }
    let target = indexed(target);
    let passed = if is_call { quote!((#(#passed),*)) } else { quote!(#(#passed)*) };
    Some(quote!(match (#(#computed,)*) { (#(#names,)*) => #target #passed } #end))
}

/// The arms of a `match`. One without braces gets them, so that it can have a binding.
fn arms(class: &Class, code: &Code, mut pieces: &[Piece], is_lent: bool) -> TokenStream {
    let mut tokens = TokenStream::new();
    while let Some(arrow) = arrow(pieces) {
        let (head, rest) = pieces.split_at(arrow + 2);
        let comma = rest.iter().position(|piece| is_punct(piece.token(), ',')).unwrap_or(rest.len());
        let is_simple = !rest[..comma].iter().any(|piece| is_punct(piece.token(), '|') || is_punct(piece.token(), '<'));
        let starts_with_field = rest.first().is_some_and(is_state_field);
        let (value, rest) = rest.split_at(if starts_with_field && is_simple { comma } else { 0 });
        tokens.extend(statement_with_self(class, code, head, is_lent));
        if !value.is_empty() {
            let value = share_self(class, code, value, is_lent);
            tokens.extend(quote!({ #value }));
        }
        pieces = rest;
    }
    tokens.extend(statement_with_self(class, code, pieces, is_lent));
    tokens
}
