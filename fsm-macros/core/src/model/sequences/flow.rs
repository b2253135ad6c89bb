//! A sequence as a graph of what happens to its variables, and which of them are still needed where.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use proc_macro2::{Ident, Span, TokenStream};
use syn::{Attribute, Type};

use crate::tokens::name_of;

pub type NodeId = usize;
pub type VariableId = usize;
pub type TargetId = usize;

/// The innermost variable in scope. Each leads on to the one declared before it.
pub type Scope = Option<VariableId>;

#[derive(Default)]
pub struct Flow {
    /// In source order.
    pub nodes: Vec<Node>,
    pub variables: Vec<Variable>,
    /// For each place that code can jump to, its node. The end of the sequence has none.
    pub targets: Vec<Option<NodeId>>,
    /// Each jump, with the node that it comes from.
    pub jumps: Vec<(NodeId, TargetId)>,
}

pub struct Node {
    pub event: Event,
    pub predecessors: Vec<NodeId>,
    /// The first node of the piece of code that it lies in.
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
}

pub struct Variable {
    pub name: Ident,
    pub kind: Kind,
    /// The attributes that belong on its stored value.
    pub attrs: Vec<Attribute>,
    /// The word `mut`, if it is there.
    pub mutability: Option<Span>,
    /// Whether it is declared without a value, so that it can be assigned even without `mut`.
    pub is_deferred: bool,
    /// Whether some use of it looks as if it needed the `mut`.
    pub may_change: bool,
    pub outer: Scope,
    pub declared: NodeId,
}

#[derive(Clone)]
pub enum Kind {
    Typed(Box<Type>),
    Untyped,
    /// Bound by the pattern of a `match`, an `if let` or the like.
    Matched,
    /// The variable of a `for` that holds a wait, with the variable for the rest of its range.
    Counter(VariableId),
    /// The rest of such a range, with statements that give the counter's type to the compiler anywhere.
    Rounds(TokenStream),
}

impl Flow {
    /// The variables in `scope`, innermost first.
    pub fn in_scope(&self, scope: Scope) -> impl Iterator<Item = VariableId> {
        std::iter::successors(scope, |inner| self.variables[*inner].outer)
    }

    pub fn resolve(&self, name: &str, scope: Scope) -> Option<VariableId> {
        let raw = format!("r#{name}");
        self.in_scope(scope).find(|id| self.variables[*id].name == name || self.variables[*id].name == raw)
    }

    pub fn starts_piece(&self, node: NodeId) -> bool {
        self.nodes[node].piece == node
    }
}

/// Which variables pass from one piece of code to another.
pub struct Liveness {
    /// For the start of each piece, the variables whose values it needs, each with its next use.
    needed: BTreeMap<NodeId, BTreeMap<VariableId, Span>>,
    /// For each piece, the variables from other pieces that it names or needs.
    inherited: BTreeMap<NodeId, BTreeSet<VariableId>>,
    /// All of those.
    pub lasting: BTreeSet<VariableId>,
    /// Those whose values pass.
    pub carried: BTreeSet<VariableId>,
    /// Those that are needed where another variable has taken their name.
    pub hidden: BTreeSet<VariableId>,
}

impl Liveness {
    pub fn new(flow: &Flow) -> Self {
        let mut needed = BTreeMap::<_, BTreeMap<_, _>>::new();
        let mut inherited = BTreeMap::<_, BTreeSet<_>>::new();
        let mut seen = HashSet::new();
        for (id, node) in flow.nodes.iter().enumerate() {
            let (Event::Use(variable, _) | Event::Overwrite(variable)) = node.event else { continue };
            if flow.nodes[flow.variables[variable].declared].piece != node.piece {
                inherited.entry(node.piece).or_default().insert(variable);
            }
            let Event::Use(_, span) = node.event else { continue };
            let mut unseen = vec![id];
            while let Some(earlier) = unseen.pop() {
                let is_overwritten = matches!(flow.nodes[earlier].event, Event::Overwrite(other) if other == variable);
                if is_overwritten || !seen.insert((variable, earlier)) {
                    continue;
                }
                if flow.starts_piece(earlier) {
                    needed.entry(earlier).or_default().insert(variable, span);
                    inherited.entry(earlier).or_default().insert(variable);
                }
                unseen.extend(&flow.nodes[earlier].predecessors);
            }
        }
        let lasting = inherited.values().flatten().copied().collect();
        let carried = needed.values().flat_map(BTreeMap::keys).copied().collect();
        let mut liveness = Self { needed, inherited, lasting, carried, hidden: BTreeSet::new() };
        liveness.hidden = liveness.find_hidden(flow);
        liveness
    }

    pub fn needed_at(&self, start: NodeId) -> impl Iterator<Item = (VariableId, Span)> {
        self.needed.get(&start).into_iter().flatten().map(|(variable, span)| (*variable, *span))
    }

    pub fn is_needed_at(&self, start: NodeId, variable: VariableId) -> bool {
        self.needed.get(&start).is_some_and(|needed| needed.contains_key(&variable))
    }

    pub fn inherited_by(&self, piece: NodeId) -> impl Iterator<Item = VariableId> {
        self.inherited.get(&piece).into_iter().flatten().copied()
    }

    fn find_hidden(&self, flow: &Flow) -> BTreeSet<VariableId> {
        let names: Vec<_> = flow.variables.iter().map(|variable| name_of(&variable.name)).collect();
        let jumps = flow.jumps.iter().filter_map(|(from, target)| Some((*from, flow.targets[*target]?)));
        let mut hidden = BTreeSet::new();
        for (from, start) in jumps.chain(self.needed.keys().map(|start| (*start, *start))) {
            let mut taken = HashSet::new();
            let shadowed = flow.in_scope(flow.nodes[from].scope).filter(|variable| !taken.insert(&names[*variable]));
            hidden.extend(shadowed.filter(|variable| self.is_needed_at(start, *variable)));
        }
        hidden
    }
}
