//! A sequence as a graph of what happens to its variables.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span};
use syn::{Attribute, Type};

use crate::passes::rust::scopes::Variables;
pub use crate::passes::rust::scopes::{Scope, VariableId};
use crate::tokens::name_of;

pub type NodeId = usize;
pub type TargetId = usize;
pub type DeferId = usize;

#[derive(Default)]
pub struct Flow {
    /// In the order of the walk.
    pub nodes: Vec<Node>,
    pub variables: Variables<Variable>,
    /// For each place that code can jump to, its node. The end of the sequence has none.
    pub targets: Vec<Option<NodeId>>,
    /// Each jump, with the node that it comes from.
    pub jumps: Vec<(NodeId, TargetId)>,
    /// For each piece that follows a wait, the node of that wait. The piece inherits all that the wait stores.
    pub resumptions: Vec<(NodeId, NodeId)>,
    /// The pieces that run the `defer`s of a sequence that is dropped.
    pub cleanups: BTreeSet<NodeId>,
    /// The variables that a `defer` uses where others have taken their names.
    pub covered: BTreeSet<VariableId>,
}

pub struct Node {
    pub event: Event,
    pub predecessors: Vec<NodeId>,
    /// The first node of the piece of code that it lies in. A wait counts as a piece.
    pub piece: NodeId,
    pub scope: Scope,
    pub is_reachable: bool,
}

#[derive(Clone, Copy)]
pub enum Event {
    Nothing,
    /// The variable's value is needed.
    Use(VariableId, Span),
    /// The variable is declared or assigned, so no earlier value is needed.
    Overwrite(VariableId),
    /// A guard is handed to other code.
    Move(VariableId),
}

#[derive(Clone)]
pub struct Variable {
    pub name: Ident,
    pub kind: Kind,
    /// The attributes that belong on its stored value.
    pub attrs: Vec<Attribute>,
    /// The word `mut`, if it is there.
    pub mutability: Option<Span>,
    /// Whether it is declared without a value, so that it can be assigned even without `mut`.
    pub starts_unset: bool,
    /// Whether it is there for its drop, and so lasts to the end of its scope.
    pub is_guard: bool,
    pub is_used: bool,
    /// Whether some use of it looks as if it needed the `mut`.
    pub may_change: bool,
    pub declared: NodeId,
    /// The latest `defer` that is open where it is declared.
    pub defer: Option<DeferId>,
    pub twin: Option<Twin>,
}

/// A macro that is given a variable's name may declare it anew. So after the call, the name means a twin of it.
#[derive(Clone, Copy)]
pub struct Twin {
    pub of: VariableId,
    /// Whether the two are taken for one after all, since both would have to be stored.
    pub is_merged: bool,
}

#[derive(Clone)]
pub enum Kind {
    /// Its type is written, or evident.
    Typed(Box<Type>),
    Untyped,
    /// Bound by the pattern of a `match`, an `if let` or the like.
    Matched,
    /// Bound by an arm of a `wait all`, which may be over long before the others.
    Joined,
    /// The variable of a `for` that holds a wait, with the variable for the rest of its range.
    Counter(VariableId),
    /// How far such a `for` has come.
    Loop(Progress),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Rounds,
    Strides,
    /// The position in a list.
    Position,
}

impl Flow {
    pub fn starts_piece(&self, node: NodeId) -> bool {
        self.nodes[node].piece == node
    }

    /// The variable that `name` means in `scope`.
    pub fn resolve(&self, name: &str, scope: Scope) -> Option<VariableId> {
        self.variables.resolve(name, scope).map(|variable| self.unmerged(variable))
    }

    /// The variable that a merged twin is taken for. Any other is itself.
    pub fn unmerged(&self, variable: VariableId) -> VariableId {
        match self.variables[variable].twin {
            Some(Twin { of, is_merged: true }) => self.unmerged(of),
            _ => variable,
        }
    }

    /// Where a variable stands in saves and among drops. Most macros declare nothing, so a twin stands by its original.
    pub fn rank(&self, variable: VariableId) -> (VariableId, VariableId) {
        let original = |variable: &VariableId| self.variables[*variable].twin.map(|twin| twin.of);
        (std::iter::successors(Some(variable), original).last().unwrap_or(variable), variable)
    }

    /// Whether a later variable in `scope`, or a twin, has the name of `variable`.
    pub fn is_shadowed(&self, variable: VariableId, scope: Scope) -> bool {
        self.variables.resolve(&name_of(&self.variables[variable].name), scope).is_some_and(|other| other > variable)
    }

    /// The variables in scope at `node`, innermost first.
    pub fn in_scope_at(&self, node: NodeId) -> impl Iterator<Item = VariableId> {
        self.variables.in_scope(self.nodes[node].scope)
    }
}
