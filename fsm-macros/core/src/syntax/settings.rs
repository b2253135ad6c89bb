//! The items that concern the whole machine: `priority`, `queue`, `clock`, `context` and the like.

use proc_macro2::{Delimiter, Ident, TokenStream};
use syn::punctuated::Punctuated;
use syn::{Error, Path, Token, Visibility};

use super::cursor::{Cursor, parse_all};
use super::fields::Separator;
use super::items::{Head, Scope};
use super::outline::Part;
use super::{Field, FieldKind, Output, Parser, Queue};
use crate::tokens::{is_punct, stream, trees, words};

const LONGEST_QUEUE: usize = 4096;

impl Parser {
    pub(super) fn setting(&mut self, cursor: &mut Cursor, head: Head, scope: &mut Scope) {
        let Head { attrs, keyword, .. } = head;
        let word = keyword.to_string();
        if scope.depth > 0 {
            self.mistakes
                .error(keyword.span(), format!("`{word}` concerns the whole machine: move it out of the state"));
        }
        if word != "events" {
            self.refuse_attributes(&attrs, &word);
        }
        if word == "priority" {
            scope.body.priority_order = Some(self.items_seen);
        }
        let settings = &mut *scope.settings;
        let is_repeat = match &*word {
            "events" => set(&mut settings.events, self.events(cursor, attrs, keyword.clone())),
            "priority" => set(&mut settings.priority, Some(self.names(cursor, '>', "an event's name"))),
            "queue" => set(&mut settings.queue, self.queue(cursor)),
            "journal" => set(&mut settings.journal, Some(keyword.span())),
            "clock" => set(&mut settings.clock, Some(self.ty(cursor))),
            "context" => set(&mut settings.context, Some(self.context(cursor))),
            "output" => set(&mut settings.output, Some(self.output(cursor, &keyword))),
            "crate" => set(&mut settings.runtime, self.runtime(cursor)),
            _ => {
                let word = cursor.position - 1;
                settings.derives.extend(self.derives(cursor));
                self.note(Part::Expression, cursor.since(word));
                false
            }
        };
        if !matches!(&*word, "events" | "priority") {
            self.end_item(cursor);
        }
        if is_repeat {
            self.mistakes.error(keyword.span(), format!("`{word}` is given twice: write it once"));
        }
    }

    fn queue(&mut self, cursor: &mut Cursor) -> Option<Queue> {
        if let Some(span) = cursor.eat_word("unbounded") {
            return Some(Queue::Unbounded(span));
        }
        let tokens = cursor.until(|_| false);
        // In a mixin it may be a parameter.
        if self.is_outlining() && tokens.len() == 1 {
            return None;
        }
        let length =
            syn::parse2::<syn::LitInt>(stream(tokens)).ok().and_then(|number| number.base10_digits().parse().ok());
        let length = length.filter(|length| (1..=LONGEST_QUEUE).contains(length));
        if length.is_none() {
            let message =
                format!("the queue's length is a number from 1 to {LONGEST_QUEUE}, as in `queue 16;`, or `unbounded`");
            self.mistakes.error(tokens.first().map_or(cursor.last_span(), |token| token.span()), message);
        }
        length.map(Queue::Length)
    }

    fn context(&mut self, cursor: &mut Cursor) -> Vec<Field> {
        let mut parts: Vec<Field> = Vec::new();
        loop {
            let part = self.field(cursor, Vec::new(), Visibility::Inherited, FieldKind::Plain, Separator::Comma);
            let Some(mut part) = part else {
                cursor.until(|_| false);
                return parts;
            };
            if let Some(value) = part.value.take().filter(|value| !value.is_empty()) {
                self.mistakes.error_on(&value, "remove this value: the context is passed with each call");
            }
            if words(&part.ty).contains("impl") {
                let message =
                    "the context cannot be `impl Trait`: write `&mut dyn Trait`, or a parameter of the struct";
                part.ty = self.mistakes.placeholder_type(Error::new_spanned(&part.ty, message));
            }
            if parts.iter().any(|earlier| earlier.name == part.name) {
                self.mistakes.error(part.name.span(), format!("the context already has `{}`: rename one", part.name));
            } else {
                parts.push(part);
            }
            if !is_punct(cursor.peek(0), ',') || cursor.starts_item(1) {
                return parts;
            }
            cursor.take(1);
            if is_punct(cursor.peek(0), ';') {
                return parts;
            }
        }
    }

    fn output(&mut self, cursor: &mut Cursor, keyword: &Ident) -> Output {
        let ty = self.ty(cursor);
        if cursor.eat_punct('=') {
            return Output { ty, default: self.value(cursor, Separator::Semicolon) };
        }
        let message = "`output` needs the value for transitions that give none, as in `output i32 = 0;`";
        Output { ty, default: self.mistakes.placeholder_at(keyword.span(), message) }
    }

    fn runtime(&mut self, cursor: &mut Cursor) -> Option<TokenStream> {
        let has_equals = cursor.eat_punct('=');
        let tokens = cursor.until(|_| false);
        let is_path = has_equals && parse_all(tokens, Path::parse_mod_style).is_ok();
        if !is_path {
            self.mistakes.error(cursor.last_span(), "expected the path of `fsm-runtime`, as in `crate = my_fsm;`");
        }
        self.note(Part::Type, tokens);
        is_path.then(|| stream(tokens))
    }

    fn derives(&mut self, cursor: &mut Cursor) -> Vec<Path> {
        let Some(list) = cursor.eat_group(Delimiter::Parenthesis) else {
            self.mistakes.error(cursor.span(), "expected a list, as in `derive(Debug, Clone);`");
            cursor.until(|_| false);
            return Vec::new();
        };
        let paths = parse_all(&trees(list.stream()), Punctuated::<Path, Token![,]>::parse_terminated);
        let paths = paths.map_err(|error| Error::new(error.span(), "expected the name of a derive"));
        self.mistakes.ok(paths).into_iter().flatten().collect()
    }
}

/// Keeps the first value of a setting, and says whether this one is a repeat.
fn set<T>(setting: &mut Option<T>, value: Option<T>) -> bool {
    let is_repeat = setting.is_some();
    if !is_repeat {
        *setting = value;
    }
    is_repeat
}
