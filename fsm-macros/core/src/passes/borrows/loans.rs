//! Which fields each value may borrow, and for how long.
//!
//! A value *meets* a use of the whole `self`, or a write, if it is made before that and used after it.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;

use super::flow::{Flow, ITEMS, Kind, NodeId, Usage, Value, ValueId};
use super::rewrite::{HoleId, Question};
use crate::tokens::words;

pub struct Loan {
    /// The nodes from which a use of the value can follow.
    pub live: BTreeSet<NodeId>,
    /// The nodes from which its destructor can follow.
    pub undropped: BTreeSet<NodeId>,
    /// The fields that it may borrow through a binding.
    pub fields: BTreeSet<HoleId>,
    /// If it may be a borrow of the whole `self`, or one that is held across a use of that: the fields behind it.
    pub shared: Option<BTreeSet<HoleId>>,
    /// The fields behind it, if it lasts across both a write and the whole `self`, as no borrow can.
    pub refused: BTreeSet<HoleId>,
}

/// Whether some values are shared borrows.
pub enum Answer {
    No,
    Yes,
    /// Only their types tell.
    Ask(Question),
}

impl Answer {
    pub fn any(all: impl Iterator<Item = Self>) -> Self {
        all.fold(Self::No, |left, right| match (left, right) {
            (Self::Yes, _) | (_, Self::Yes) => Self::Yes,
            (Self::No, other) | (other, Self::No) => other,
            (Self::Ask(left), Self::Ask(right)) => Self::Ask(Question::Either(Box::new(left), Box::new(right))),
        })
    }

    fn and(self, question: Question) -> Self {
        match self {
            Self::No => Self::No,
            Self::Yes => Self::Ask(question),
            Self::Ask(own) => Self::Ask(Question::Both(Box::new(question), Box::new(own))),
        }
    }
}

/// What was seen on the way from the value that is asked about back to one of its sources.
#[derive(Clone, Copy, Default)]
struct Trail {
    meets_whole: bool,
    /// Whether the type of some value on the way can be asked.
    has_witness: bool,
}

pub struct Loans<'a> {
    flow: &'a Flow,
    /// One for each value.
    pub all: Vec<Loan>,
}

impl<'a> Loans<'a> {
    pub fn new(flow: &'a Flow) -> Self {
        let mut loans = Self { flow, all: flow.values.iter().map(|value| extent(flow, value)).collect() };
        // An assignment can make a variable from a later value, so one pass is not always enough.
        while (0..flow.values.len()).filter(|id| loans.inherit(*id)).count() > 0 {}
        loans
    }

    /// Gives a value what its sources borrow, and tells whether that changed anything.
    fn inherit(&mut self, id: ValueId) -> bool {
        let value = &self.flow.values[id];
        let loan = &self.all[id];
        let sources = || value.sources.iter().map(|source| &self.all[*source]);
        let own = value.fields.iter();
        let fields: BTreeSet<_> = own.chain(sources().flat_map(|source| &source.fields)).copied().collect();
        let meets_whole = self.flow.has_whole(&loan.live);
        let meets_write = self.flow.has_write(&loan.live);
        // What is made from a `&mut` is no shared borrow of that field.
        let lendable = || fields.iter().filter(|field| self.flow.usage[field] != Usage::Write);
        let is_shared = value.borrows_self
            || (meets_whole && lendable().next().is_some())
            || sources().any(|source| source.shared.is_some());
        let behind = sources().flat_map(|source| source.shared.iter().flatten());
        let shared =
            (is_shared && !meets_write && !value.is_external).then(|| lendable().chain(behind).copied().collect());
        let refused = if meets_whole && meets_write { fields.clone() } else { BTreeSet::new() };
        let fields = if meets_whole { BTreeSet::new() } else { fields };
        let loan = &mut self.all[id];
        let has_changed = loan.fields != fields || loan.shared != shared;
        loan.fields = fields;
        loan.shared = shared;
        loan.refused = refused;
        has_changed
    }

    /// Whether a value borrows the machine directly.
    fn is_origin(&self, id: ValueId) -> bool {
        let value = &self.flow.values[id];
        value.borrows_self || !value.fields.is_empty()
    }

    /// Whether a value is a shared borrow that meets the whole `self`, as far as that can be asked at `gap`. Without
    /// a gap: whether it is one whatever the types are.
    pub fn ask(&self, id: ValueId, gap: Option<NodeId>) -> Answer {
        self.ask_along(id, gap, Trail::default(), &mut BTreeSet::new())
    }

    /// A value is such a borrow if its type says so, and one of its sources is one too.
    fn ask_along(&self, id: ValueId, gap: Option<NodeId>, mut trail: Trail, seen: &mut BTreeSet<ValueId>) -> Answer {
        let value = &self.flow.values[id];
        let loan = &self.all[id];
        trail.meets_whole |= self.flow.has_whole(&loan.live);
        if !seen.insert(id) || (loan.shared.is_none() && (loan.fields.is_empty() || !trail.meets_whole)) {
            return Answer::No;
        }
        if value.borrows_self || (trail.meets_whole && !value.fields.is_empty()) {
            let is_borrow = trail.has_witness || !matches!(value.kind, Kind::Untyped);
            return if is_borrow { Answer::Yes } else { Answer::No };
        }
        let is_exact = matches!(value.kind, Kind::Borrow | Kind::Receiver | Kind::Variable { is_alias: true, .. });
        let witness = gap.and_then(|gap| self.witness(id, gap));
        // Where no type can be asked, a call's result is taken to be owned.
        let is_unchecked_result = matches!(value.kind, Kind::Result(_)) && !trail.has_witness;
        if witness.is_none() && !is_exact && (gap.is_none() || is_unchecked_result) {
            return Answer::No;
        }
        trail.has_witness |= witness.is_some();
        let sources = Answer::any(value.sources.iter().map(|source| self.ask_along(*source, gap, trail, seen)));
        // The receiver is the last source of a call.
        let counts_iterators = !value.sources.last().is_some_and(|receiver| self.is_origin(*receiver));
        match witness {
            Some(witness) => sources.and(Question::ByType { witness, counts_iterators }),
            None => sources,
        }
    }

    /// An expression with the type of a value, if there is one whose names mean the same at `gap`.
    fn witness(&self, id: ValueId, gap: NodeId) -> Option<TokenStream> {
        let flow = self.flow;
        let value = &flow.values[id];
        let there = flow.nodes[value.declared].scope;
        let here = flow.nodes[gap].scope;
        match &value.kind {
            Kind::Variable { name, .. } => {
                let variable = flow.variables.resolve(words(name).first()?, here)?;
                (flow.variables[variable].value == Some(id) && *value.filled.first()? < gap).then(|| name.clone())
            }
            Kind::Result(Some(expression)) => {
                let mut names = words(expression);
                let jumps = ["break", "continue"].iter().any(|jump| names.contains(*jump));
                names.insert(ITEMS.to_owned());
                let is_valid =
                    names.iter().all(|name| flow.variables.resolve(name, there) == flow.variables.resolve(name, here));
                (is_valid && !jumps).then(|| expression.clone())
            }
            _ => None,
        }
    }
}

/// The loan of a value, as yet without what it borrows.
fn extent(flow: &Flow, value: &Value) -> Loan {
    let after = |last: NodeId| {
        let is_in_scope = move |node: &NodeId| (value.declared + 1..=last).contains(node);
        Flow::reach(&value.filled, |node| flow.nodes[node].successors.iter().copied().filter(is_in_scope))
    };
    let before_a_use = Flow::reach(&value.used, |node| {
        let is_start = node <= value.declared || value.overwritten.contains(&node);
        if is_start { &[][..] } else { &flow.nodes[node].predecessors }.iter().copied()
    });
    Loan {
        live: &after(NodeId::MAX) & &before_a_use,
        undropped: after(value.dropped.unwrap_or(NodeId::MAX)),
        fields: BTreeSet::new(),
        shared: None,
        refused: BTreeSet::new(),
    }
}
