//! `on`, `when` and `after`, as items and in `#[on(..)]`.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

use super::cursor::{Cursor, visible_tokens};
use super::fields::Separator;
use super::items::Head;
use super::{History, Parser, Target, Transition, Trigger};
use crate::tokens::{is_punct, is_word, starts_with_pair};

impl Parser {
    pub(super) fn transition_item(&mut self, cursor: &mut Cursor, head: &Head) -> Option<Transition> {
        let word = head.keyword.to_string();
        self.refuse_attributes(&head.attrs, &word);
        let Some(transition) = self.transition(cursor, &word, head.keyword.span(), Separator::Semicolon) else {
            cursor.skip_item();
            return None;
        };
        if transition.action.is_some() {
            self.end_block(cursor)
        } else {
            self.end_item(cursor)
        }
        Some(Transition { docs: head.attrs.clone(), ..transition })
    }

    /// The content of `#[on(..)]`.
    pub(super) fn transition_list(&mut self, list: TokenStream, span: Span) -> Vec<Transition> {
        let tokens = visible_tokens(list);
        let mut cursor = Cursor::new(&tokens, span);
        let mut transitions = Vec::new();
        while !cursor.is_empty() {
            let is_on = self.attributes(&mut cursor).is_some();
            let before = cursor.last_span();
            match self.transition(&mut cursor, "on", before, Separator::Comma) {
                Some(transition) => transitions.extend(is_on.then_some(transition)),
                None => drop(cursor.listed_expression()),
            }
            if is_punct(cursor.peek(0), ';') {
                self.mistakes.error(cursor.take(1)[0].span(), "write `,` between transitions, not `;`");
            } else if !cursor.eat_punct(',') && !cursor.is_empty() {
                self.mistakes.error(cursor.last_span(), "a `,` is missing after this");
            }
        }
        transitions
    }

    fn transition(&mut self, cursor: &mut Cursor, word: &str, span: Span, separator: Separator) -> Option<Transition> {
        let before_arrow = self.up_to_arrow(cursor, separator)?;
        let mut head = Cursor::new(before_arrow, span);
        let guard_at = before_arrow.iter().position(|token| is_word(Some(token), "if")).filter(|_| word != "when");
        let first = head.take(guard_at.unwrap_or(before_arrow.len()));
        let (trigger, mut guard) = match word {
            "on" => (self.pattern(first, span).map(Trigger::On), None),
            "when" => {
                (Some(Trigger::When(span)), Some(self.expression(first, &head, "expected a condition after this")))
            }
            _ => {
                let delay = self.expression(first, &head, "expected a delay after this; put an `if` in parentheses");
                (Some(Trigger::After(span, delay)), None)
            }
        };
        if head.eat_word("if").is_some() {
            guard = Some(self.expression(head.rest(), &head, "expected a guard after this"));
        }
        let is_action = crate::tokens::group_in(cursor.peek(0), Delimiter::Brace).is_some();
        let target = if is_action { None } else { Some(self.target(cursor)?) };
        let output = cursor.eat_punct('/').then(|| self.value(cursor, separator));
        let action = cursor.clone().eat_group(Delimiter::Brace).cloned();
        let trigger = trigger?;
        cursor.take(usize::from(action.is_some()));
        Some(Transition { docs: Vec::new(), trigger, guard, target, output, action, order: self.items_seen })
    }

    /// Takes the trigger, the guard and the arrow, and returns the first two.
    fn up_to_arrow<'a>(&mut self, cursor: &mut Cursor<'a>, separator: Separator) -> Option<&'a [TokenTree]> {
        let is_comma = |rest: &[TokenTree]| separator == Separator::Comma && is_punct(rest.first(), ',');
        let start = cursor.clone();
        if is_one_word_then_arrow(cursor.rest()) {
            return Some(&cursor.take(3)[..1]);
        }
        let tokens = cursor.until(|rest| starts_with_pair(rest, '=', '>') || is_comma(rest));
        if cursor.eat_pair('=', '>') {
            return Some(tokens);
        }
        let Some(thin_arrow) = (0..tokens.len()).rfind(|at| starts_with_pair(&tokens[*at..], '-', '>')) else {
            let message = "expected `=>` and then a target, an action in braces, or both";
            self.mistakes.error(tokens.last().map_or(start.last_span(), TokenTree::span), message);
            return None;
        };
        *cursor = start;
        let tokens = cursor.take(thin_arrow);
        self.mistakes.error_on(&crate::tokens::stream(cursor.take(2)), "write `=>`, not `->`");
        Some(tokens)
    }

    fn target(&mut self, cursor: &mut Cursor) -> Option<Target> {
        let mut modifier =
            |word| cursor.peek_name(1).filter(|_| !cursor.starts_item(1)).and_then(|_| cursor.eat_word(word));
        let reenter = modifier("reenter");
        let deep = modifier("deep");
        let shallow = modifier("history");
        let late_reenter = modifier("reenter");
        if let Some(span) = late_reenter {
            self.mistakes.error(span, "`reenter` comes first, as in `reenter history Alive`");
        }
        if let (Some(span), None) = (deep, shallow) {
            self.mistakes.error(span, "write `deep history`");
        }
        let history = deep.map(|span| (span, History::Deep)).or(shallow.map(|span| (span, History::Shallow)));
        if let (Some(word), Some(_), false) = (cursor.peek_name(0), cursor.peek_name(1), cursor.starts_item(1))
            && let Some(near) = crate::mistakes::nearest(&word.to_string(), &["reenter", "deep", "history"])
        {
            self.mistakes.error(word.span(), format!("`{word}` is no keyword: did you mean `{near}`?"));
            cursor.take(1);
            return self.target(cursor);
        }
        let mut path = Vec::new();
        while is_punct(cursor.peek(1), ':') && is_punct(cursor.peek(2), ':') {
            path.extend_from_slice(cursor.take(3));
        }
        let Some(name) = cursor.eat_name() else {
            self.mistakes.error(cursor.span(), "expected a state's name, or an action in braces");
            return None;
        };
        if !path.is_empty() {
            self.mistakes.error_on(&crate::tokens::stream(&path), format!("a target is a bare name: write `{name}`"));
        }
        let arguments = cursor.eat_group(Delimiter::Parenthesis).cloned();
        Some(Target { name, arguments, reenter: reenter.or(late_reenter), history })
    }
}

/// The commonest case, which large tables repeat many thousand times.
fn is_one_word_then_arrow(tokens: &[TokenTree]) -> bool {
    matches!(tokens.first(), Some(TokenTree::Ident(_))) && starts_with_pair(&tokens[1..], '=', '>')
}
