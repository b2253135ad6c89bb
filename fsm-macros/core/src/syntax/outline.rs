//! Where each part of a machine is written, for the formatter.
//!
//! An outline is of the text, not of what it means: every `cfg` counts as true, and no mixin is included.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Result, Signature};

use super::Parser;
use super::cursor::Cursor;
use super::items::Scope;
use super::waits::{self, Wait, WaitKind, Within};
use crate::mixins::Definition;
use crate::signatures::{GenericsExt, SignatureExt};
use crate::tokens::{group_in, is_word, trees};

/// A place that holds the items of a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    /// `stateful!`
    Stateful,
    /// `mixin!`
    Mixin,
    /// `#[machine(..)]`
    Machine,
    /// `#[on(..)]`
    On,
}

/// What a run of tokens is. Keywords, names and punctuation between the parts are not noted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The brackets of a macro or of a mixin, which hold items.
    Body,
    /// Those of a state or of `#[machine(..)]`.
    Items,
    /// Brackets that hold items with commas between them.
    List,
    /// An item of any of those, with its attributes and its `;`.
    Item,
    Attribute,
    /// The struct, from its visibility up to its fields.
    Header,
    /// A function, without its attributes.
    Function,
    /// An event with its payload.
    Variant,
    /// A type, or a generic parameter or a bound of a function. The macro compares these as they are written, and
    /// saves know the locals of a sequence by them.
    Type,
    /// What follows `=` or `/`.
    Value,
    /// A condition, a delay, or a name with its arguments.
    Expression,
    /// A mixin's path and arguments.
    Inclusion,
    /// One side of a `|`.
    Pattern,
    /// What follows `if`.
    Guard,
    /// `=>`. Saves know a timer by its tokens.
    Arrow {
        is_timer: bool,
    },
    /// A transition's braces.
    Action,
    /// A sequence's braces.
    Sequence,
    /// A wait's keywords, after the name of its label if it has one.
    Wait,
    /// The pattern after `wait on`.
    Awaited,
    /// The label and keywords of a `wait first` or a `wait all`.
    Race,
    /// One of their arms, up to its `=>`.
    Arm,
    /// The word `defer`.
    Defer,
}

/// A part, with its first and last token trees.
pub struct Extent {
    pub part: Part,
    pub first: Span,
    pub last: Span,
}

/// The parts of `group`, which is the brackets of `host`, or its first mistake. Of two parts with the same tokens, the
/// outer comes later.
pub fn outline(host: Host, group: &Group) -> Result<Vec<Extent>> {
    let mut parser = Parser { outline: Some(Vec::new()), ..Parser::default() };
    match host {
        Host::Stateful => _ = parser.class(group.stream()),
        Host::Mixin => parser.mixin_definition(group)?,
        Host::Machine => parser.items_in(group, Part::Items),
        Host::On => _ = parser.transition_list(group.stream(), group.span()),
    }
    if matches!(host, Host::Stateful | Host::Mixin) {
        parser.note_span(Part::Body, group.span());
    }
    parser.mistakes.into_first_error().map_or(Ok(parser.outline.unwrap_or_default()), Err)
}

impl Parser {
    pub(super) fn is_outlining(&self) -> bool {
        self.outline.is_some()
    }

    pub(super) fn note(&mut self, part: Part, tokens: &[TokenTree]) {
        if let Some(outline) = &mut self.outline
            && let (Some(first), Some(last)) = (tokens.first(), tokens.last())
        {
            outline.push(Extent { part, first: first.span(), last: last.span() });
        }
    }

    pub(super) fn note_span(&mut self, part: Part, span: Span) {
        self.note_between(part, span, span);
    }

    fn note_between(&mut self, part: Part, first: Span, last: Span) {
        if let Some(outline) = &mut self.outline {
            outline.push(Extent { part, first, last });
        }
    }

    fn items_in(&mut self, group: &Group, part: Part) {
        let (mut body, mut settings) = Default::default();
        let scope = &mut Scope { body: &mut body, settings: &mut settings, depth: 0 };
        self.items(&mut Cursor::new(&trees(group.stream()), group.span()), scope);
        self.note_span(part, group.span());
    }

    fn mixin_definition(&mut self, group: &Group) -> Result<()> {
        syn::parse2::<Definition>(group.stream())?;
        let tokens = trees(group.stream());
        self.attributes(&mut Cursor::new(&tokens, group.span()));
        if let Some(items) = group_in(tokens.last(), Delimiter::Brace) {
            self.items_in(items, Part::Body);
        }
        self.note(Part::Item, &tokens);
        Ok(())
    }

    pub(super) fn note_types(&mut self, sig: &Signature) {
        if self.is_outlining() {
            let types = sig.typed_inputs().map(|input| &*input.ty).chain(sig.result());
            let generics = sig.generics.params.iter().map(ToTokens::to_token_stream);
            let bounds = sig.generics.predicates().map(ToTokens::to_token_stream);
            for tokens in types.map(ToTokens::to_token_stream).chain(generics).chain(bounds) {
                self.note(Part::Type, &trees(tokens));
            }
        }
    }

    pub(super) fn note_sequence(&mut self, body: &Group) {
        if self.is_outlining() {
            let found = waits::find(body.stream(), Within::Sequence, &mut |_, wait| {
                self.note_wait(wait);
                TokenStream::new()
            });
            found.defers.into_iter().for_each(|word| self.note_span(Part::Defer, word));
            self.note_types_of_locals(body);
            self.note_span(Part::Sequence, body.span());
        }
    }

    fn note_types_of_locals(&mut self, code: &Group) {
        let tokens = trees(code.stream());
        let mut cursor = Cursor::new(&tokens, code.span());
        while let [token] = cursor.take(1) {
            if let TokenTree::Group(inner) = token {
                self.note_types_of_locals(inner);
            } else if is_word(Some(token), "let") {
                cursor.eat_word("mut");
                if cursor.eat_name().is_some() && !cursor.eat_pair(':', ':') && cursor.eat_punct(':') {
                    self.note(Part::Type, cursor.type_tokens());
                }
            }
        }
    }

    fn note_wait(&mut self, wait: &Wait) {
        let first = wait.label.as_ref().map_or(wait.keyword, Ident::span);
        let last = wait.kind_word.filter(|_| wait.kind != WaitKind::Tick).unwrap_or(wait.keyword);
        self.note_between(if wait.has_arms() { Part::Race } else { Part::Wait }, first, last);
        self.note_operand(wait);
        for arm in &wait.arms {
            self.note_operand(arm);
            let last = arm.guard.iter().flatten().last().or(arm.operand.last()).map(TokenTree::span);
            self.note_between(Part::Arm, arm.keyword, last.or(arm.kind_word).unwrap_or(arm.keyword));
        }
        for error in wait.arms.iter().chain([wait]).filter_map(|it| it.mistake.as_ref()) {
            self.mistakes.error(error.span(), error.to_string());
        }
    }

    fn note_operand(&mut self, wait: &Wait) {
        self.note(if wait.kind == WaitKind::On { Part::Awaited } else { Part::Expression }, &wait.operand);
        self.note(Part::Guard, wait.guard.as_deref().unwrap_or_default());
    }
}
