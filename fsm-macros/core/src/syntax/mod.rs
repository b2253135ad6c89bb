//! Tokens to a syntax tree. The three forms share one tree, and users' code stays as tokens.
//!
//! Parsing never stops at a mistake: it reports it, keeps what it can of the item, and goes on with the next.

mod attributes;
mod buffers;
mod class;
mod cursor;
mod derived;
mod events;
mod expressions;
mod fields;
mod functions;
mod guesses;
mod items;
mod mixins;
pub mod outline;
mod pattern;
mod sequences;
mod settings;
mod states;
mod transition;
pub(crate) mod waits;

use proc_macro2::{Group, Ident, Span, TokenStream};
use syn::{Attribute, Fields, Generics, Member, Path, Signature, Type, Visibility};

pub use cursor::{Cursor, visible_tokens};
pub use expressions::{needs_parentheses, split_expressions};
pub use pattern::{Alternative, Pattern};

use crate::mistakes::Mistakes;
use crate::questions::Questions;

pub const MAX_DEPTH: usize = 32;

/// Parses one machine, with [`Parser::class`] or [`Parser::derived`].
#[derive(Default)]
pub struct Parser {
    pub mistakes: Mistakes,
    pub questions: Questions,
    /// The path in a `crate = ..` under a `cfg`. A derive may have no other way to reach the runtime and ask about it.
    pub skipped_runtime: Option<TokenStream>,
    is_table: bool,
    items_seen: usize,
    /// How many types were written without a name.
    nameless_fields: usize,
    /// The paths of the mixins that the item at hand is part of, outermost first.
    open_mixins: Vec<String>,
    /// The states that each mixin has brought so far.
    included_states: Included,
    /// Where each part is written. Only the formatter asks for that.
    outline: Option<Vec<outline::Extent>>,
}

impl Parser {
    pub fn new(questions: Questions) -> Self {
        Self { questions, ..Self::default() }
    }
}

pub struct Machine {
    pub owner: Owner,
    pub settings: Settings,
    /// The items beside the struct. Its fields are the struct's.
    pub body: Body,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// `stateful!`
    Class,
    /// The derive on a struct.
    Derived,
    /// The derive on an enum.
    Table,
}

/// The user's struct or enum.
pub struct Owner {
    pub form: Form,
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub name: Ident,
    pub generics: Generics,
    /// The field that holds the states. `None` if the user failed to mark one.
    pub state_field: Option<Member>,
    /// The `#[state]` of a derived struct, if that field does not say `#[entities]` too.
    pub unmapped_state: Option<Span>,
    /// Whether it is an enum with discriminants of its own.
    pub has_discriminants: bool,
}

/// The items that concern the whole machine.
#[derive(Default)]
pub struct Settings {
    pub events: Option<Events>,
    pub priority: Option<Vec<Ident>>,
    pub queue: Option<Queue>,
    pub journal: Option<Span>,
    pub clock: Option<Type>,
    /// Whether there is an item that gives the machine a `tick`, even if it has a mistake.
    pub needs_tick: bool,
    pub context: Option<Vec<Field>>,
    pub output: Option<Output>,
    pub derives: Vec<Path>,
    pub runtime: Option<TokenStream>,
}

/// How many requests can wait at once.
#[derive(Clone, Copy, Default)]
pub enum Queue {
    /// There is no `queue` item.
    #[default]
    Default,
    Length(usize),
    /// With the span of the word `unbounded`.
    Unbounded(Span),
}

pub enum Events {
    Generated { attrs: Vec<Attribute>, keyword: Ident, variants: Vec<Variant> },
    Existing(Path),
}

/// An event in `events { .. }`.
pub struct Variant {
    pub attrs: Vec<Attribute>,
    pub ident: Ident,
    pub payload: Fields,
}

#[derive(Clone)]
pub struct Output {
    pub ty: Type,
    pub default: TokenStream,
}

#[derive(Default)]
pub struct Body {
    pub fields: Vec<Field>,
    pub functions: Vec<Function>,
    pub transitions: Vec<Transition>,
    pub sequences: Vec<Sequence>,
    /// The word `stack`, if the item is there.
    pub stack: Option<Span>,
    /// Each with its place among all the items of the machine.
    pub components: Vec<(usize, Field)>,
    pub with: Vec<Ident>,
    pub states: Vec<State>,
    /// The place of `priority` among the machine's items, if it is written here.
    pub priority_order: Option<usize>,
    /// The other named items that each mixin has brought here.
    included: Included,
}

pub struct State {
    pub attrs: Vec<Attribute>,
    pub name: Ident,
    pub is_region: bool,
    /// The word `initial`, if it is there.
    pub initial: Option<Span>,
    /// The word `final`, if it is there.
    pub final_word: Option<Span>,
    /// How many mixins it has come through.
    pub mixin_depth: usize,
    pub body: Body,
}

impl State {
    /// A plain state with nothing in it.
    pub fn named(name: Ident) -> Self {
        let body = Body::default();
        Self { attrs: Vec::new(), name, is_region: false, initial: None, final_word: None, mixin_depth: 0, body }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FieldKind {
    Argument,
    Plain,
    Keep,
}

/// Anything written as `name: Type = value`: a field, an argument, a component or a part of the context.
pub struct Field {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub kind: FieldKind,
    pub name: Ident,
    pub ty: Type,
    pub value: Option<TokenStream>,
}

pub struct Function {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub sig: Signature,
    pub body: Group,
    /// Its place among the machine's items.
    pub order: usize,
}

pub struct Sequence {
    pub attrs: Vec<Attribute>,
    pub keyword: Span,
    /// `None` for the sequence that starts with its state.
    pub name: Option<Ident>,
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
    pub body: Group,
    pub is_from_mixin: bool,
    /// Its place among the machine's items.
    pub order: usize,
}

/// A parameter of a named sequence.
pub struct Parameter {
    pub attrs: Vec<Attribute>,
    /// The word `mut`, if it is there.
    pub mutability: Option<Span>,
    pub name: Ident,
    pub ty: Type,
}

pub struct Transition {
    pub attrs: Vec<Attribute>,
    pub label: Option<Ident>,
    pub trigger: Trigger,
    /// A `when`'s condition is its guard.
    pub guard: Option<TokenStream>,
    pub target: Option<Target>,
    pub output: Option<TokenStream>,
    pub action: Option<Group>,
    /// Its place among the machine's items.
    pub order: usize,
}

/// What sets a transition off. Each span is the keyword's.
pub enum Trigger {
    On(Pattern),
    /// With the time after `for`.
    Buffer(Span, Pattern, Option<TokenStream>),
    When(Span),
    After(Span, TokenStream),
    Every(Span, TokenStream),
    Done(Span),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum History {
    Shallow,
    Deep,
}

/// What follows `=>`. `pop` is a name like any other here, since a state may have it.
pub struct Target {
    /// The word `push`, if it is there.
    pub push: Option<Span>,
    pub name: Ident,
    pub arguments: Option<Group>,
    pub reenter: Option<Span>,
    pub history: Option<(Span, History)>,
}

/// Items by the path of their mixin, each as its keyword and its name.
type Included = std::collections::HashMap<String, std::collections::HashSet<String>>;
