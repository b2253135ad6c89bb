//! What a body does with `self`, as a control-flow graph, and the values that may hold borrows along it.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;

use super::hints::Hints;
use super::rewrite::HoleId;
use crate::passes::rust::scopes::{Scope, Variables};

/// Nodes are numbered in the order of evaluation, so only a loop leads to an earlier one.
pub type NodeId = usize;
pub type ValueId = usize;

/// The name of a variable that stands for the items of a block, which may change what any other name means.
pub const ITEMS: &str = "";

#[derive(Default)]
pub struct Flow {
    pub nodes: Vec<Node>,
    pub values: Vec<Value>,
    pub variables: Variables<Variable>,
    /// What each use of a field does to it.
    pub usage: BTreeMap<HoleId, Usage>,
    /// Uses that must be reached in the same way, since one closure captures them.
    pub captured: Vec<Vec<HoleId>>,
    /// Uses in one macro's arguments, which may overlap in any way.
    pub opaque: Vec<Vec<HoleId>>,
    /// Uses that only a binding can serve.
    pub bound: Vec<HoleId>,
    /// Calls whose arguments go first only if the plan needs that, each with the field of its receiver.
    pub undecided_calls: Vec<(HoleId, HoleId)>,
    pub hints: Hints,
}

pub struct Node {
    pub event: Event,
    pub predecessors: Vec<NodeId>,
    pub successors: Vec<NodeId>,
    pub scope: Scope,
    /// The first node of the innermost closure around it, or else 0.
    pub closure: NodeId,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    Nothing,
    /// A place in the code where a binding can be made.
    Gap,
    /// A use of a state's field.
    Field(HoleId),
    /// A use of the whole `self`, which ends every binding.
    Whole,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Usage {
    Read,
    /// A method or a macro decides.
    Unknown,
    Write,
}

/// A temporary or a variable that may hold a borrow.
pub struct Value {
    pub kind: Kind,
    /// The fields that it borrows by itself.
    pub fields: Vec<HoleId>,
    pub borrows_self: bool,
    /// Whether its type, as written, shows that its references lead out of the machine.
    pub is_external: bool,
    /// The values that it is made from.
    pub sources: Vec<ValueId>,
    pub declared: NodeId,
    /// Where it gets a borrow.
    pub filled: Vec<NodeId>,
    /// Where it loses what it had.
    pub overwritten: Vec<NodeId>,
    pub used: Vec<NodeId>,
    /// The last node before its destructor runs.
    pub dropped: Option<NodeId>,
    /// Whether its destructor is known to use its borrow.
    pub is_guard: bool,
    /// Whether the code looks into it or gets it from a lending method, rather than only passing it on.
    pub is_inspected: bool,
}

pub enum Kind {
    /// It surely holds all that it is made from.
    Borrow,
    /// The borrow of a method's receiver, which can wait for the arguments.
    Receiver,
    /// It is a borrow only if its type says so. With an expression of that type, if one can be copied.
    Result(Option<TokenStream>),
    /// It is an alias if its pattern does not take the value apart.
    Variable { name: TokenStream, is_alias: bool },
    /// It may hold what it is made from, and nothing tells.
    Untyped,
}

pub struct Variable {
    pub value: Option<ValueId>,
    pub is_mutable: bool,
}

impl Flow {
    pub fn connect(&mut self, from: &[NodeId], to: NodeId) {
        for &node in from {
            self.nodes[node].successors.push(to);
            self.nodes[to].predecessors.push(node);
        }
    }

    /// `starts`, and all nodes that `next` leads to from them.
    pub fn reach<I: IntoIterator<Item = NodeId>>(starts: &[NodeId], next: impl Fn(NodeId) -> I) -> BTreeSet<NodeId> {
        let mut found = BTreeSet::new();
        let mut waiting = starts.to_vec();
        while let Some(node) = waiting.pop() {
            if found.insert(node) {
                waiting.extend(next(node));
            }
        }
        found
    }

    pub fn fields_at<'a>(&'a self, nodes: &'a BTreeSet<NodeId>) -> impl Iterator<Item = HoleId> + 'a {
        nodes.iter().filter_map(|node| match self.nodes[*node].event {
            Event::Field(field) => Some(field),
            _ => None,
        })
    }

    pub fn has_whole(&self, nodes: &BTreeSet<NodeId>) -> bool {
        nodes.iter().any(|node| self.nodes[*node].event == Event::Whole)
    }

    /// See [`Hints::seems_external`].
    pub fn seems_external(&self, origins: &BTreeSet<HoleId>, group: &BTreeSet<HoleId>) -> bool {
        let is_borrowed = origins.iter().any(|origin| self.usage[origin] != Usage::Unknown);
        self.hints.seems_external(origins, is_borrowed, group)
    }

    pub fn has_write(&self, nodes: &BTreeSet<NodeId>) -> bool {
        self.fields_at(nodes).any(|field| self.usage[&field] == Usage::Write)
    }
}
