//! `state` and `region`, with the words `initial` and `final` before them.

use proc_macro2::{Delimiter, Ident};

use super::cursor::{Cursor, visible_tokens};
use super::items::{Head, Scope};
use super::outline::Part;
use super::{FieldKind, MAX_DEPTH, Parser, State};
use crate::tokens::is_word;

impl Parser {
    pub(super) fn state(&mut self, cursor: &mut Cursor, head: Head, scope: &mut Scope) {
        let Head { attrs, mut keyword, .. } = head;
        let mut initial = None;
        let mut final_word = None;
        while keyword == "initial" || keyword == "final" {
            let mark = if keyword == "initial" { &mut initial } else { &mut final_word };
            if mark.replace(keyword.span()).is_some() {
                self.mistakes.error(keyword.span(), format!("`{keyword}` is given twice: write it once"));
            }
            keyword = self.word_after_mark(cursor, &keyword);
        }
        let is_region = keyword == "region";
        if let Some(span) = initial.take_if(|_| is_region) {
            self.mistakes.error(span, "remove `initial`: all regions are active at once");
        }
        if let Some(span) = final_word.take_if(|_| is_region) {
            self.mistakes.error(span, "remove `final`: a region finishes when a final state inside it is active");
        }
        let Some(name) = cursor.eat_name() else {
            self.mistakes.error(cursor.span(), format!("expected a name, as in `{keyword} Idle {{ .. }}`"));
            return cursor.skip_item();
        };
        let mixin_depth = self.open_mixins.len();
        let mut state = State { attrs, is_region, initial, final_word, mixin_depth, ..State::named(name) };
        if self.state_content(cursor, &mut state, scope).is_some() {
            scope.body.states.push(state);
        }
    }

    /// Takes the word after `initial` or `final`. After a mistake, returns the word that was probably meant.
    fn word_after_mark(&mut self, cursor: &mut Cursor, mark: &Ident) -> Ident {
        let is_mark = |word| is_word(cursor.peek(0), word) && cursor.peek(1).is_some();
        match ["region", "initial", "final"].into_iter().find(|word| is_mark(word)) {
            Some(word) => Ident::new(word, cursor.take(1)[0].span()),
            None => self.second_word(cursor, mark, &["state"]),
        }
    }

    /// Takes the arguments and the items. `None` if the state lies too deep.
    fn state_content(&mut self, cursor: &mut Cursor, state: &mut State, scope: &mut Scope) -> Option<()> {
        if let Some(arguments) = cursor.eat_group(Delimiter::Parenthesis) {
            state.body.fields = self.field_list(arguments, FieldKind::Argument);
        }
        let block = cursor.eat_group(Delimiter::Brace);
        match block {
            Some(_) => self.end_block(cursor),
            None => self.end_item(cursor),
        }
        if scope.depth == MAX_DEPTH {
            let name = &state.name;
            let message = format!("states nest at most {MAX_DEPTH} levels deep, and `{name}` is one level deeper");
            self.mistakes.give_up(name.span(), message);
            return None;
        }
        if let Some(block) = block {
            self.note_span(Part::Items, block.span());
            let mut inner = Scope { body: &mut state.body, settings: scope.settings, depth: scope.depth + 1 };
            self.items(&mut Cursor::new(&visible_tokens(block.stream()), block.span()), &mut inner);
        }
        Some(())
    }
}
