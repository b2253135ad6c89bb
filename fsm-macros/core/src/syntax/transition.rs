//! `on`, `when`, `after`, `every` and `done`, as items and in `#[on(..)]`.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

use super::cursor::Cursor;
use super::expressions::is_complete;
use super::fields::Separator;
use super::items::Head;
use super::outline::Part;
use super::{History, Parser, Target, Transition, Trigger};
use crate::attributes::MetaExt;
use crate::mistakes::nearest;
use crate::tokens::{group_in, is_punct, is_word, starts_with_pair, stream};

impl Parser {
    pub(super) fn transition_item(&mut self, cursor: &mut Cursor, head: &Head) -> Option<Transition> {
        let word = head.keyword.to_string();
        let is_timer = matches!(word.as_str(), "after" | "every");
        let unread: Vec<_> = head.attrs.iter().filter(|attr| !(is_timer && attr.is("serde"))).cloned().collect();
        self.refuse_attributes(&unread, &word);
        let Some(transition) = self.transition(cursor, &word, head.keyword.span(), Separator::Semicolon) else {
            cursor.skip_item();
            return None;
        };
        if transition.action.is_some() {
            self.end_block(cursor)
        } else {
            self.end_item(cursor)
        }
        Some(Transition { attrs: head.attrs.clone(), label: head.label.clone(), ..transition })
    }

    /// The content of `#[on(..)]`.
    pub(super) fn transition_list(&mut self, list: TokenStream, span: Span) -> Vec<Transition> {
        self.comma_list(list, span, "between transitions", |parser, cursor, _| {
            parser.transition(cursor, "on", cursor.last_span(), Separator::Comma)
        })
    }

    fn transition(&mut self, cursor: &mut Cursor, word: &str, span: Span, separator: Separator) -> Option<Transition> {
        let before_arrow = self.up_to_arrow(cursor, separator)?;
        let is_timer = matches!(word, "after" | "every");
        self.note(Part::Arrow { is_timer }, cursor.since(cursor.position - 2));
        let mut head = Cursor::new(before_arrow, span);
        let first = head.take(length_before_guard(word, before_arrow));
        if word != "on" {
            self.note(Part::Expression, first);
        }
        let mut guard = None;
        let trigger = match word {
            "on" => self.pattern(first, span).map(Trigger::On),
            "when" => {
                guard = Some(self.expression(first, &head, "expected a condition after this"));
                Some(Trigger::When(span))
            }
            "after" => Some(Trigger::After(span, self.expression(first, &head, "expected a delay after this"))),
            "every" => Some(Trigger::Every(span, self.expression(first, &head, "expected a period after this"))),
            _ => {
                if !first.is_empty() {
                    self.mistakes.error_on(stream(first), "remove this: `done` takes only a guard, after `if`");
                }
                Some(Trigger::Done(span))
            }
        };
        if head.eat_word("if").is_some() {
            self.note(Part::Guard, head.rest());
            guard = Some(self.expression(head.rest(), &head, "expected a guard after this"));
        }
        let is_action = group_in(cursor.peek(0), Delimiter::Brace).is_some();
        let target = if is_action { None } else { Some(self.target(cursor)?) };
        let output = cursor.eat_punct('/').then(|| self.value(cursor, separator));
        let action = cursor.clone().eat_group(Delimiter::Brace).map(|action| self.without_bare_moves(action));
        let trigger = trigger?;
        self.note(Part::Action, cursor.take(usize::from(action.is_some())));
        Some(Transition {
            attrs: Vec::new(),
            label: None,
            trigger,
            guard,
            target,
            output,
            action,
            order: self.items_seen,
        })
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
        self.mistakes.error_on(stream(cursor.take(2)), "write `=>`, not `->`");
        Some(tokens)
    }

    fn target(&mut self, cursor: &mut Cursor) -> Option<Target> {
        if self.refuses_code_as_target(cursor) {
            return None;
        }
        let mut modifier =
            |word| cursor.peek_name(1).filter(|_| !cursor.starts_item(1)).and_then(|_| cursor.eat_word(word));
        let push = modifier("push");
        let reenter = modifier("reenter");
        let deep = modifier("deep");
        let shallow = modifier("history");
        let late_reenter = modifier("reenter");
        if let (Some(span), Some(_)) = (reenter.or(late_reenter), push) {
            self.mistakes.error(span, "remove `reenter`: `push` always enters its target afresh");
        } else if let Some(span) = late_reenter {
            self.mistakes.error(span, "`reenter` comes first, as in `reenter history Alive`");
        }
        if let (Some(span), None) = (deep, shallow) {
            self.mistakes.error(span, "write `deep history`");
        }
        let history = deep.map(|span| (span, History::Deep)).or(shallow.map(|span| (span, History::Shallow)));
        if let (Some(word), Some(_), false) = (cursor.peek_name(0), cursor.peek_name(1), cursor.starts_item(1))
            && let Some(near) = nearest(&word.to_string(), ["reenter", "deep", "history", "push"])
        {
            self.mistakes.error(word.span(), format!("`{word}` is no keyword: did you mean `{near}`?"));
            cursor.take(1);
            return self.target(cursor);
        }
        let mut path = Vec::new();
        while is_punct(cursor.peek(1), ':') && is_punct(cursor.peek(2), ':') {
            path.extend_from_slice(cursor.take(3));
        }
        let start = cursor.position;
        let Some(name) = cursor.eat_name() else {
            self.mistakes.error(cursor.span(), "expected a state's name, or an action in braces");
            return None;
        };
        if !path.is_empty() {
            self.mistakes.error_on(stream(&path), format!("a target is a bare name: write `{name}`"));
        }
        let arguments = cursor.eat_group(Delimiter::Parenthesis).cloned();
        self.note(Part::Expression, cursor.since(start));
        Some(Target { push, name, arguments, reenter: reenter.or(late_reenter), history })
    }
}

/// The position of the `if` that starts a guard, or else the end. An expression may have `if`s of its own.
fn length_before_guard(word: &str, tokens: &[TokenTree]) -> usize {
    let mut ifs = (0..tokens.len()).filter(|&at| is_word(tokens.get(at), "if"));
    match (word, ifs.clone().next()) {
        ("when", _) | (_, None) => tokens.len(),
        ("after" | "every", Some(first)) => {
            let after_expression = ifs.find(|&at| is_complete(&tokens[..at]));
            after_expression.unwrap_or(if is_complete(tokens) { tokens.len() } else { first })
        }
        (_, Some(first)) => first,
    }
}

/// The commonest case, which large tables repeat many thousand times.
fn is_one_word_then_arrow(tokens: &[TokenTree]) -> bool {
    matches!(tokens.first(), Some(TokenTree::Ident(_))) && starts_with_pair(&tokens[1..], '=', '>')
}
