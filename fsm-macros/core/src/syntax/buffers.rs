//! `buffer Pattern if guard for time;`.

use proc_macro2::{TokenStream, TokenTree};

use super::cursor::Cursor;
use super::expressions::is_complete;
use super::items::{Head, Scope};
use super::outline::Part;
use super::{Parser, Transition, Trigger};
use crate::tokens::{is_word, starts_with_pair, stream};

impl Parser {
    pub(super) fn buffer(&mut self, cursor: &mut Cursor, head: &Head, scope: &mut Scope) {
        self.refuse_attributes(&head.attrs, "buffer");
        let span = head.keyword.span();
        let tokens = cursor.until(|rest| starts_with_pair(rest, '=', '>'));
        if starts_with_pair(cursor.rest(), '=', '>') {
            let message = "a `buffer` only keeps its event: write an `on` for it in the state that takes it";
            self.mistakes.error_on(stream(cursor.take(2)), message);
            return cursor.skip_item();
        }
        self.end_item(cursor);

        let mut clauses = Cursor::new(tokens, span);
        let length = tokens.iter().position(starts_clause).unwrap_or(tokens.len());
        let pattern = self.pattern(clauses.take(length), span);
        let mut guard = self.clause(&mut clauses, "if");
        let time = self.clause(&mut clauses, "for");
        // The guard may also come last, as it does after a delay.
        guard = guard.or_else(|| self.clause(&mut clauses, "if"));
        if !clauses.is_empty() {
            self.mistakes.error(clauses.span(), "a `buffer` has at most one `if` and one `for`: remove this");
        }
        scope.settings.needs_tick |= time.is_some();
        scope.body.transitions.extend(pattern.map(|pattern| Transition {
            attrs: head.attrs.clone(),
            label: None,
            trigger: Trigger::Buffer(span, pattern, time),
            guard,
            target: None,
            output: None,
            action: None,
            order: self.items_seen,
        }));
    }

    /// The expression after `word`, if that comes next.
    fn clause(&mut self, cursor: &mut Cursor, word: &str) -> Option<TokenStream> {
        cursor.eat_word(word)?;
        let rest = cursor.rest();
        let end = (1..rest.len()).find(|&at| starts_clause(&rest[at]) && is_complete(&rest[..at]));
        let tokens = cursor.take(end.unwrap_or(rest.len()));
        let (part, missing) = match word {
            "if" => (Part::Guard, "expected a guard after this"),
            _ => (Part::Expression, "expected a time after this"),
        };
        self.note(part, tokens);
        Some(self.expression(tokens, cursor, missing))
    }
}

fn starts_clause(token: &TokenTree) -> bool {
    is_word(Some(token), "if") || is_word(Some(token), "for")
}
