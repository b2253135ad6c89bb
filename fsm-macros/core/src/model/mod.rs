//! The machine with every name resolved: a tree of states, and flat lists that refer to it by position.
//!
//! What cannot be resolved is reported and left out, so that code can be generated from any model.

mod code;
mod components;
mod context_names;
mod events;
mod hooks;
mod lints;
mod methods;
mod queries;
mod requests;
mod resolve;
mod scan;
mod sequences;
mod settings;
mod stacks;
mod tables;
mod targets;
mod transitions;
mod tree;

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, Span, TokenStream};
use syn::{Attribute, Path, Signature, Type, Visibility};

use crate::Options;
use lints::LintScope;

pub use code::{Access, Code, CodeId, Member, Move, Place, RequestMode, Site, Term};
pub use components::Provider;
pub use hooks::{Hook, HookKind, HookParameter};
pub use lints::Lint;
pub use methods::Method;
pub use resolve::resolve;
pub use sequences::{Arm, Sequence, SequenceId, Stop, Stored, StoredType, Wait, WaitKind, called_field};
pub use stacks::StackMove;
pub use transitions::{Target, Transition, Trigger};

pub use crate::syntax::{Alternative, FieldKind, Form, History, Output, Owner, Queue, Variant};

/// A position in [`Model::states`]. States are in source order, so a state's descendants follow it.
pub type StateId = usize;

/// The machine itself, as the state around all others. Its fields are the struct's.
pub const ROOT: StateId = 0;

pub struct Model {
    pub owner: Owner,
    /// The path of `fsm-runtime`.
    pub runtime: TokenStream,
    pub options: Options,
    pub states: Vec<State>,
    pub events: Option<Events>,
    /// Ordered by the state that they are written in, and then as written.
    pub transitions: Vec<Transition>,
    pub methods: Vec<Method>,
    pub providers: Vec<Provider>,
    pub sequences: Vec<Sequence>,
    /// All of the user's code: each body, guard, action and so on.
    pub code: Vec<Code>,
    pub context: Vec<ContextPart>,
    pub queue: Queue,
    /// Whether any body says `stack;`.
    pub has_stack: bool,
    /// The word `journal`, if the machine keeps one.
    pub journal: Option<Span>,
    /// The clock's type, if the machine has a `tick`.
    pub time: Option<Type>,
    pub output: Option<Output>,
    /// The derives for the types that hold the states.
    pub derives: Vec<Path>,
    /// The `self` that guards, actions and other code outside a `fn` are compiled against.
    pub receiver: Span,
    /// Bare names whose tokens would otherwise be missing from the expansion.
    pub mentions: Vec<Mention>,
    state_names: HashMap<String, StateId>,
    /// The position of each method in `methods`.
    method_names: HashMap<String, usize>,
    allowed_lints: HashSet<(LintScope, Lint)>,
}

pub enum Mention {
    State(Ident),
    Event(Ident),
}

pub struct State {
    pub attrs: Vec<Attribute>,
    pub name: Ident,
    pub parent: StateId,
    /// One past its last descendant.
    pub end: StateId,
    pub is_region: bool,
    /// The word `final`, if it is there.
    pub final_word: Option<Span>,
    pub children: Vec<StateId>,
    /// `None` if it has no children, or regions.
    pub initial: Option<StateId>,
    /// Arguments first.
    pub fields: Vec<Field>,
    pub hooks: Vec<Hook>,
    pub transitions: std::ops::Range<usize>,
    /// The providers that it names or declares.
    pub with: Vec<(usize, Span)>,
    pub has_clock: bool,
    /// The sequence that starts with it.
    pub sequence: Option<SequenceId>,
    /// Whether its children can be suspended.
    pub has_stack: bool,
}

pub struct Field {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub kind: FieldKind,
    pub name: Ident,
    pub ty: Type,
    pub value: Option<CodeId>,
}

pub struct ContextPart {
    pub name: Ident,
    pub ty: Type,
}

pub struct Events {
    pub source: EventSource,
    pub names: Vec<Ident>,
    /// Positions in `names`, highest first.
    pub priority: Vec<usize>,
    positions: HashMap<String, usize>,
}

pub enum EventSource {
    Generated { attrs: Vec<Attribute>, keyword: Ident, variants: Vec<Variant> },
    Existing(Path),
}

/// A `fn` written in the machine.
pub struct Function {
    pub state: StateId,
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub sig: Signature,
    pub braces: Span,
    pub body: CodeId,
    pub runs_while_suspended: bool,
}
