//! The items of a machine or a state.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::{Attribute, Visibility};

use super::cursor::{CONTEXTUAL_WORDS, Cursor, ITEM_WORDS, visible_tokens};
use super::fields::Separator;
use super::functions::function_keyword;
use super::outline::Part;
use super::{Body, Field, FieldKind, Function, Parser, Sequence, Settings};
use crate::mistakes::{list, nearest};
use crate::tokens::{group_in, is_punct};

/// Where the items being parsed go.
pub struct Scope<'a> {
    pub body: &'a mut Body,
    pub settings: &'a mut Settings,
    /// How many states lie around them.
    pub depth: usize,
}

/// What comes before an item's own tokens.
pub struct Head {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    /// Only a timer has one.
    pub label: Option<Ident>,
    pub keyword: Ident,
}

impl Parser {
    pub(super) fn items(&mut self, cursor: &mut Cursor, scope: &mut Scope) {
        while !cursor.is_empty() {
            let start = cursor.position;
            self.items_seen += 1;
            match self.attributes(cursor) {
                Some(_) if self.is_outlining() => _ = self.item_by_itself(cursor, scope.depth),
                Some(attrs) => self.item(cursor, attrs, scope),
                None => self.switched_off_item(cursor, scope.depth),
            }
            if cursor.position == start {
                cursor.take(1);
            }
            self.note(Part::Item, cursor.since(start));
        }
    }

    /// Takes an item, and drops it with its mistakes and its questions.
    fn switched_off_item(&mut self, cursor: &mut Cursor, depth: usize) {
        let settings = Self::default().item_by_itself(cursor, depth);
        self.skipped_runtime = self.skipped_runtime.take().or(settings.runtime);
    }

    /// Takes an item as if it were the only one, so that it cannot clash with its twin under another `cfg`.
    fn item_by_itself(&mut self, cursor: &mut Cursor, depth: usize) -> Settings {
        let (mut body, mut settings) = Default::default();
        self.item(cursor, Vec::new(), &mut Scope { body: &mut body, settings: &mut settings, depth });
        settings
    }

    fn item(&mut self, cursor: &mut Cursor, attrs: Vec<Attribute>, scope: &mut Scope) {
        let start = cursor.position;
        let vis = self.visibility(cursor);
        if let Some(keyword) = function_keyword(cursor) {
            let function = self.function(cursor, keyword, attrs, vis);
            let mend = |function: Function| Function { body: self.without_bare_moves(&function.body), ..function };
            scope.body.functions.extend(function.map(mend));
            self.note(Part::Function, cursor.since(start));
            return self.end_block(cursor);
        }
        let mut label = cursor.eat_label();
        let Some(keyword) = self.keyword(cursor) else { return cursor.skip_item() };
        let word = keyword.to_string();
        if !matches!(vis, Visibility::Inherited) && !matches!(&*word, "field" | "keep") {
            self.mistakes.error_on(&vis, "remove this: states, events and the like are as visible as their machine");
        }
        if let Some(label) = label.take_if(|_| !matches!(&*word, "after" | "every")) {
            self.mistakes.error(label.span(), "remove this label: only `after`, `every` and `wait` take one");
        }
        let head = Head { attrs, vis, label, keyword };
        scope.settings.needs_tick |= matches!(&*word, "when" | "after" | "every" | "done" | "sequence");
        match &*word {
            "state" | "region" | "initial" | "final" => self.state(cursor, head, scope),
            "field" | "component" => self.field_item(cursor, head, FieldKind::Plain, scope),
            "keep" => self.kept_item(cursor, head, scope),
            "with" => {
                self.refuse_attributes(&head.attrs, "with");
                scope.body.with.extend(self.names(cursor, ',', "a component's name"));
            }
            "sequence" => {
                let sequence = self.sequence(cursor, head);
                let mend = |sequence: Sequence| Sequence { body: self.without_bare_moves(&sequence.body), ..sequence };
                scope.body.sequences.extend(sequence.map(mend));
            }
            "buffer" => self.buffer(cursor, &head, scope),
            "stack" => self.stack(cursor, &head, scope.body),
            "mixin" => self.mixin(cursor, &head, scope),
            "on" | "when" | "after" | "every" | "done" => {
                scope.body.transitions.extend(self.transition_item(cursor, &head))
            }
            _ => self.setting(cursor, head, scope),
        }
    }

    /// Takes the word that starts an item. After a mistake, returns the word that was probably meant.
    fn keyword(&mut self, cursor: &mut Cursor) -> Option<Ident> {
        let span = cursor.span();
        let word = match cursor.peek(0) {
            Some(TokenTree::Ident(ident)) => ident.to_string(),
            _ => String::new(),
        };
        if cursor.peek_name(0).is_some() && is_punct(cursor.peek(1), ':') && !is_punct(cursor.peek(2), ':') {
            self.mistakes.error(span, format!("a state's field starts with `field`: write `field {word}: ..`"));
            return Some(Ident::new("field", span));
        }
        // A function has been taken by now, so its `fn` is no candidate.
        let words = || ITEM_WORDS.into_iter().chain(CONTEXTUAL_WORDS).filter(|word| *word != "fn");
        let meant = match &*word {
            "crate" => "crate",
            "let" => {
                self.mistakes.error(span, "write `field`, not `let`");
                cursor.take(1);
                cursor.eat_word("mut");
                return Some(Ident::new("field", span));
            }
            "eager" => {
                self.mistakes.error(span, "delete this line: every step tries the `when`s at its start");
                cursor.take(1);
                cursor.until(|_| false);
                return None;
            }
            "use" | "include" if word == "include" || ends_in_arguments(cursor) => {
                self.mistakes.error(span, format!("write `mixin`, not `{word}`, to include a mixin's items"));
                "mixin"
            }
            "goto" | "push" | "pop" => {
                let message =
                    format!("`{word}` needs something to set it off: write a transition, as in `on Event => State;`");
                self.mistakes.error(span, message);
                return None;
            }
            "wait" | "defer" => {
                self.mistakes.error(span, format!("`{word}` is code, and no item: put it into `sequence {{ .. }}`"));
                return None;
            }
            "impl" | "const" | "static" | "type" | "use" | "struct" | "enum" | "trait" | "mod" => {
                self.mistakes.error(span, format!("move this `{word}` out of the machine: it is ordinary Rust"));
                return None;
            }
            _ if words().any(|known| known == word) => &*word,
            _ => {
                let Some(near) = nearest(&word, words()) else {
                    let expected = "`state`, `region`, `field`, `fn`, `on`, `when`, `after`, `component` or `with`";
                    self.mistakes.error(span, format!("expected an item, which starts with a word such as {expected}"));
                    return None;
                };
                self.mistakes.error(span, format!("`{word}` starts no item: did you mean `{near}`?"));
                near
            }
        };
        cursor.take(1);
        Some(Ident::new(meant, span))
    }

    /// Takes the second word of an item, which must be one of `choices`, and returns the one that was meant.
    pub(super) fn second_word(&mut self, cursor: &mut Cursor, first: &Ident, choices: &[&'static str]) -> Ident {
        let written = cursor.peek_name(0).map(Ident::to_string).unwrap_or_default();
        let is_extra_word = cursor.peek_name(1).is_some();
        let meant = nearest(&written, choices.iter().copied()).filter(|_| is_extra_word);
        let span = if is_extra_word { cursor.take(1)[0].span() } else { first.span() };
        if meant != Some(&*written) {
            let spellings = choices.iter().map(|choice| format!("{first} {choice}"));
            self.mistakes.error(span, format!("write {}", list(spellings, "or")));
        }
        Ident::new(meant.unwrap_or(choices[0]), span)
    }

    fn stack(&mut self, cursor: &mut Cursor, head: &Head, body: &mut Body) {
        self.refuse_attributes(&head.attrs, "stack");
        if body.stack.replace(head.keyword.span()).is_some() {
            self.mistakes.error(head.keyword.span(), "`stack` is given twice: write it once");
        }
        let is_length = |token: &TokenTree| matches!(token, TokenTree::Literal(_) | TokenTree::Group(_));
        if let Some(extra) = cursor.peek(0).filter(|token| is_length(token)) {
            self.mistakes.error(extra.span(), "write just `stack;`: it has room for each state that stands beside it");
            return cursor.skip_item();
        }
        self.end_item(cursor);
    }

    fn kept_item(&mut self, cursor: &mut Cursor, head: Head, scope: &mut Scope) {
        let keyword = self.second_word(cursor, &head.keyword, &["field", "component"]);
        self.field_item(cursor, Head { keyword, ..head }, FieldKind::Keep, scope);
    }

    fn field_item(&mut self, cursor: &mut Cursor, head: Head, kind: FieldKind, scope: &mut Scope) {
        let Head { attrs, vis, keyword, .. } = head;
        let Some(mut field) = self.field(cursor, attrs, vis, kind, Separator::Semicolon) else {
            return cursor.skip_item();
        };
        if field.value.is_none() {
            let Field { name, ty, .. } = &field;
            let or_argument = if keyword == "field" { ", or make it an argument of the state" } else { "" };
            let message = format!("`{name}` needs a value: write `{keyword} {name}: Type = value;`{or_argument}");
            // A bare name has been reported for its type, with the whole spelling.
            let is_reported = self.mistakes.is_placeholder(ty);
            field.value = Some(if is_reported {
                quote!(#ty::UNKNOWN)
            } else {
                self.mistakes.placeholder_at(name.span(), message)
            });
        }
        self.end_item(cursor);
        if keyword == "component" {
            return scope.body.components.push((self.items_seen, field));
        }
        // An outline may be of a mixin, which can be included in a state.
        if scope.depth == 0 && !self.is_outlining() {
            self.mistakes.error(keyword.span(), "`field` belongs in a state: move it there, or into the struct");
            field.kind = FieldKind::Plain;
        }
        scope.body.fields.push(field);
    }

    /// Parses a list whose entries may have attributes. `entry` reports its own mistakes, and gives `None` to have the
    /// rest of the entry skipped. `place` says where commas belong, for the message about a `;`.
    pub(super) fn comma_list<T>(
        &mut self,
        list: TokenStream,
        span: Span,
        place: &str,
        mut entry: impl FnMut(&mut Self, &mut Cursor, Vec<Attribute>) -> Option<T>,
    ) -> Vec<T> {
        let tokens = visible_tokens(list);
        let mut cursor = Cursor::new(&tokens, span);
        let mut entries = Vec::new();
        self.note_span(Part::List, span);
        while !cursor.is_empty() {
            let start = cursor.position;
            let attrs = self.attributes(&mut cursor);
            let is_on = attrs.is_some();
            match entry(self, &mut cursor, attrs.unwrap_or_default()) {
                Some(entry) => entries.extend(is_on.then_some(entry)),
                None => _ = cursor.listed_expression(),
            }
            self.note(Part::Item, cursor.since(start));
            if is_punct(cursor.peek(0), ';') {
                self.mistakes.error(cursor.take(1)[0].span(), format!("write `,` {place}, not `;`"));
            } else if !cursor.eat_punct(',') && !cursor.is_empty() {
                self.mistakes.error(cursor.last_span(), "a `,` is missing after this");
            }
        }
        entries
    }

    /// Takes names up to the end of the item.
    pub(super) fn names(&mut self, cursor: &mut Cursor, separator: char, expected: &str) -> Vec<Ident> {
        let mut names = Vec::new();
        loop {
            let Some(name) = cursor.eat_name() else {
                self.mistakes.error(cursor.span(), format!("expected {expected}"));
                cursor.skip_item();
                return names;
            };
            names.push(name);
            if !is_punct(cursor.peek(0), separator) || cursor.starts_item(1) {
                break;
            }
            cursor.take(1);
            if is_punct(cursor.peek(0), ';') {
                break;
            }
        }
        if matches!(cursor.peek(0), Some(TokenTree::Punct(_)))
            && cursor.peek_name(1).is_some()
            && !cursor.starts_item(1)
            && !is_punct(cursor.peek(0), ';')
        {
            self.mistakes.error(cursor.span(), format!("write `{separator}` between the names"));
            cursor.skip_item();
        } else {
            self.end_item(cursor);
        }
        names
    }

    pub(super) fn end_item(&mut self, cursor: &mut Cursor) {
        if cursor.eat_punct(';') {
            return;
        }
        if is_punct(cursor.peek(0), ',') {
            self.mistakes.error(cursor.take(1)[0].span(), "write `;` here, not `,`");
        } else if cursor.is_empty() || cursor.starts_item(0) {
            self.mistakes.error(cursor.last_span(), "a `;` is missing after this");
        } else {
            self.mistakes.error(cursor.span(), "expected `;` here");
            cursor.skip_item();
        }
    }

    /// After an item that ends in braces.
    pub(super) fn end_block(&mut self, cursor: &mut Cursor) {
        if !cursor.eat_punct(';') && is_punct(cursor.peek(0), ',') {
            self.mistakes.error(cursor.take(1)[0].span(), "remove this `,`: nothing stands between items");
        }
    }
}

/// Whether the item ends in parentheses, as no `use` of Rust's does.
fn ends_in_arguments(cursor: &Cursor) -> bool {
    let item = cursor.rest().split(|token| is_punct(Some(token), ';')).next().unwrap_or_default();
    group_in(item.last(), Delimiter::Parenthesis).is_some()
}
