//! Checks patterns. The compiler would too, but after a slip in one it gives up on the whole machine.

use proc_macro2::{Delimiter, Group, Span, TokenTree};

use super::expression::is_segment;
use super::leading_attributes;
use super::types::angle_length;
use crate::mistakes::{Mistake, Result};
use crate::syntax::{Cursor, visible_tokens};
use crate::tokens::{as_name, is_punct, is_word, starts_with_pair, stream};

/// Checks a parameter's pattern.
pub fn check_pattern(tokens: &[TokenTree], surroundings: Span) -> Result<()> {
    let tokens = visible_tokens(stream(tokens));
    let mut cursor = Cursor::new(&tokens, surroundings);
    single(&mut cursor)?;
    require(cursor.is_empty(), &cursor, "`:` and a type")
}

/// Checks the patterns in parentheses, brackets or braces.
pub fn check_patterns(list: &Group) -> Result<()> {
    let tokens = visible_tokens(list.stream());
    let mut cursor = Cursor::new(&tokens, list.span());
    while !cursor.is_empty() {
        if list.delimiter() == Delimiter::Brace {
            field(&mut cursor)?
        } else {
            alternatives(&mut cursor)?
        }
        if is_punct(cursor.peek(0), ':') {
            return Err(Mistake::new(cursor.span(), "remove this type: a pattern has none"));
        }
        require(cursor.eat_punct(',') || cursor.is_empty(), &cursor, "`,`: to test a value, write a guard after `if`")?;
    }
    Ok(())
}

fn require(holds: bool, cursor: &Cursor, what: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Mistake::new(cursor.span(), format!("expected {what}"))) }
}

fn field(cursor: &mut Cursor) -> Result<()> {
    cursor.take(2 * leading_attributes(cursor.rest()).len());
    if cursor.eat_pair('.', '.') {
        return require(cursor.is_empty(), cursor, "nothing after `..`");
    }
    let is_member = as_name(cursor.peek(0)).is_some() || matches!(cursor.peek(0), Some(TokenTree::Literal(_)));
    if is_member && is_punct(cursor.peek(1), ':') && !starts_with_pair(&cursor.rest()[1..], ':', ':') {
        cursor.take(2);
        return alternatives(cursor);
    }
    variable(cursor)
}

fn variable(cursor: &mut Cursor) -> Result<()> {
    cursor.eat_word("ref");
    cursor.eat_word("mut");
    require(as_name(cursor.peek(0)).is_some(), cursor, "a name")?;
    cursor.take(1);
    Ok(())
}

fn alternatives(cursor: &mut Cursor) -> Result<()> {
    cursor.eat_punct('|');
    single(cursor)?;
    while cursor.eat_punct('|') {
        single(cursor)?;
    }
    Ok(())
}

fn single(cursor: &mut Cursor) -> Result<()> {
    while cursor.eat_punct('&') {
        cursor.eat_word("mut");
    }
    if cursor.eat_word("_").is_some() {
        return Ok(());
    }
    if let Some(list) = cursor.eat_group(Delimiter::Parenthesis).or_else(|| cursor.eat_group(Delimiter::Bracket)) {
        return check_patterns(list);
    }
    if is_word(cursor.peek(0), "ref") || is_word(cursor.peek(0), "mut") || is_punct(cursor.peek(1), '@') {
        variable(cursor)?;
        return if cursor.eat_punct('@') { single(cursor) } else { Ok(()) };
    }
    if !starts_with_pair(cursor.rest(), '.', '.') {
        value(cursor)?;
    }
    if let Some(list) = cursor.eat_group(Delimiter::Parenthesis).or_else(|| cursor.eat_group(Delimiter::Brace)) {
        return check_patterns(list);
    }
    if !cursor.eat_pair('.', '.') {
        return Ok(());
    }
    // `...` is how old editions write `..=`.
    let needs_end = cursor.eat_punct('=') || cursor.eat_punct('.');
    let ends_here = cursor.is_empty() || is_punct(cursor.peek(0), ',') || is_punct(cursor.peek(0), '|');
    if needs_end || !ends_here { value(cursor) } else { Ok(()) }
}

/// A literal, a path, a macro's call, or a fragment from `macro_rules!`.
fn value(cursor: &mut Cursor) -> Result<()> {
    let sign = usize::from(is_punct(cursor.peek(0), '-'));
    if matches!(cursor.peek(sign), Some(TokenTree::Literal(_))) {
        cursor.take(sign + 1);
        return Ok(());
    }
    cursor.eat_pair(':', ':');
    loop {
        let length = match cursor.peek(0) {
            Some(TokenTree::Ident(word)) => usize::from(is_segment(&word.to_string())),
            Some(TokenTree::Group(fragment)) if fragment.delimiter() == Delimiter::None => {
                if !is_punct(cursor.peek(1), ':') {
                    check_patterns(fragment)?;
                }
                1
            }
            _ => angle_length(cursor.rest()),
        };
        require(length > 0, cursor, "a pattern")?;
        cursor.take(length);
        if !cursor.eat_pair(':', ':') {
            break;
        }
    }
    if is_punct(cursor.peek(0), '!') && matches!(cursor.peek(1), Some(TokenTree::Group(_))) {
        cursor.take(2);
    }
    Ok(())
}
