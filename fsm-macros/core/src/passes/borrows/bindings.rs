//! Chooses which uses of fields share a binding, and where each binding is made.
//!
//! A use is *lent* if a shared borrow that outlasts a use of the whole `self` may come from it, or be held during it.

use std::collections::{BTreeMap, BTreeSet};

use super::flow::{Event, Flow, Kind, NodeId, Usage, ValueId};
use super::loans::{Answer, Loans};
use super::rewrite::{Binding, HoleId};

/// Uses of fields that must be reached in the same way.
struct Group {
    fields: BTreeSet<HoleId>,
    /// Whether two of them may overlap while one writes.
    needs_binding: bool,
    /// The nodes at which one of them may be borrowed, so that the binding cannot be made again.
    held: BTreeSet<NodeId>,
}

pub struct Planner<'a> {
    flow: &'a Flow,
    loans: Loans<'a>,
    /// For each lent use, the values that may be those shared borrows.
    lenders: BTreeMap<HoleId, BTreeSet<ValueId>>,
}

impl<'a> Planner<'a> {
    pub fn new(flow: &'a Flow) -> Self {
        let loans = Loans::new(flow);
        let mut lenders = BTreeMap::<_, BTreeSet<_>>::new();
        for (value, loan) in loans.all.iter().enumerate() {
            let Some(behind) = &loan.shared else { continue };
            for field in flow.fields_at(&loan.live).chain(behind.iter().copied()) {
                lenders.entry(field).or_default().insert(value);
            }
        }
        Self { flow, loans, lenders }
    }

    pub fn bindings(&self) -> Vec<Binding> {
        let groups = merged(self.groups());
        groups.iter().filter(|group| group.needs_binding).filter_map(|group| self.bind(group)).collect()
    }

    pub fn is_lent(&self, field: HoleId) -> bool {
        self.lenders.contains_key(&field)
    }

    /// One group for each reason to reach some uses alike.
    fn groups(&self) -> Vec<Group> {
        let mut groups: Vec<_> = (0..self.flow.values.len()).flat_map(|value| self.overlaps(value)).collect();
        let group = |fields: &[HoleId], needs_binding| Group {
            fields: fields.iter().copied().collect(),
            needs_binding,
            held: BTreeSet::new(),
        };
        groups.extend(self.flow.captured.iter().map(|fields| group(fields, false)));
        groups.extend(self.flow.bound.iter().map(|field| group(&[*field], true)));
        // A macro that takes `self.name` apart needs a binding even for one field.
        let is_needed = |fields: &[HoleId]| fields.len() > 1 || !fields.iter().any(|field| self.is_lent(*field));
        groups.extend(self.flow.opaque.iter().map(|fields| group(fields, is_needed(fields))));
        // Only a binding has a tripwire, which gives a borrow that cannot compile a clear error.
        let refused = self.loans.all.iter().flat_map(|loan| &loan.refused);
        groups.extend(refused.filter(|field| !self.is_lent(**field)).map(|field| group(&[*field], true)));
        groups
    }

    /// The fields that a value may borrow, together with those that are used meanwhile.
    fn overlaps(&self, id: ValueId) -> Option<Group> {
        let flow = self.flow;
        let value = &flow.values[id];
        let loan = &self.loans.all[id];
        let is_lent = loan.fields.iter().any(|field| self.is_lent(*field));
        let mut held = loan.live.clone();
        let mut others: BTreeSet<_> = flow.fields_at(&loan.live).collect();
        // A write can never share a binding with a shared borrow. A value that would join the two, and that is only
        // passed on, is most likely a number.
        let is_opaque = matches!(value.kind, Kind::Result(_) | Kind::Variable { .. }) && !value.is_inspected;
        if is_opaque && flow.has_write(&loan.live) {
            others.retain(|field| !is_lent && !self.is_lent(*field));
        }
        // A guard, such as a `Ref`, borrows until it is dropped.
        if !is_lent && !flow.has_whole(&loan.undropped) {
            others.extend(flow.fields_at(&loan.undropped).filter(|field| !self.is_lent(*field)));
            held.extend(&loan.undropped);
        }
        let conflict = |a: &HoleId, b: &HoleId| a != b && (flow.usage[a] > Usage::Read || flow.usage[b] > Usage::Read);
        let can_wait = is_lent && matches!(value.kind, Kind::Receiver);
        let needs_binding = !can_wait && loan.fields.iter().any(|a| others.iter().any(|b| conflict(a, b)));
        (!loan.fields.is_empty()).then(|| Group { fields: &loan.fields | &others, needs_binding, held })
    }

    /// `None` if the group has to be indexed after all.
    fn bind(&self, group: &Group) -> Option<Binding> {
        let lenders: BTreeSet<_> = group.fields.iter().filter_map(|field| self.lenders.get(field)).flatten().collect();
        if lenders.iter().any(|lender| matches!(self.loans.ask(**lender, None), Answer::Yes)) {
            return None;
        }
        let mut gaps = BTreeSet::new();
        for node in (0..self.flow.nodes.len()).filter(|node| self.is_use_in(group, *node)) {
            // If no gap is free of borrows, one that only seems to be held will have to do.
            let free = self.gaps_before(node, group, &group.held);
            gaps.extend(free.or_else(|| self.gaps_before(node, group, &BTreeSet::new()))?);
        }
        let first = *gaps.first()?;
        let writes = group.fields.iter().any(|field| self.flow.usage[field] == Usage::Write);
        let may_lend = |id: &ValueId| {
            let loan = &self.loans.all[*id];
            let origins = loan.shared.as_ref().map(|behind| behind - &loan.fields);
            !writes && origins.is_some_and(|origins| !self.flow.seems_external(&origins, &group.fields))
        };
        let answers = lenders.into_iter().copied().filter(may_lend).map(|id| self.loans.ask(id, Some(first)));
        let is_shared = match Answer::any(answers) {
            Answer::Yes => return None,
            Answer::No => None,
            Answer::Ask(question) => Some(question),
        };
        Some(Binding { fields: group.fields.clone(), gaps, is_shared, tripwire: self.tripwire(group, first) })
    }

    fn is_use_in(&self, group: &Group, node: NodeId) -> bool {
        matches!(self.flow.nodes[node].event, Event::Field(field) if group.fields.contains(&field))
    }

    /// The last gap on each path to `node`, but for those in `held`. `None` if something ends the binding on the way.
    fn gaps_before(&self, node: NodeId, group: &Group, held: &BTreeSet<NodeId>) -> Option<Vec<NodeId>> {
        let nodes = &self.flow.nodes;
        let is_free_gap = |node: &NodeId| nodes[*node].event == Event::Gap && !held.contains(node);
        let ends_binding = |node: &NodeId| match nodes[*node].event {
            Event::Whole => true,
            Event::Field(_) => !self.is_use_in(group, *node),
            Event::Nothing | Event::Gap => false,
        };
        let way = Flow::reach(&[node], |node| {
            if is_free_gap(&node) || ends_binding(&node) { &[][..] } else { &nodes[node].predecessors }.iter().copied()
        });
        (!way.iter().any(ends_binding)).then(|| way.into_iter().filter(is_free_gap).collect())
    }

    /// A gap just before a use of the whole `self`, which a value made from the group outlasts along with a write.
    fn tripwire(&self, group: &Group, first: NodeId) -> Option<(NodeId, HoleId)> {
        let nodes = &self.flow.nodes;
        let precedes_whole = |node: &&NodeId| {
            let gap = &nodes[**node];
            gap.event == Event::Gap
                && gap.closure == nodes[first].closure
                && matches!(gap.successors[..], [only] if nodes[only].event == Event::Whole)
        };
        self.loans.all.iter().find_map(|loan| {
            let field = loan.refused.intersection(&group.fields).next()?;
            Some((*loan.live.iter().find(precedes_whole)?, *field))
        })
    }
}

/// Joins the groups that have a use in common. The result is in source order.
fn merged(groups: Vec<Group>) -> Vec<Group> {
    let mut merged: Vec<Group> = Vec::new();
    for mut group in groups {
        let touching: Vec<_> = merged.extract_if(.., |other| !other.fields.is_disjoint(&group.fields)).collect();
        for other in touching {
            group.fields.extend(other.fields);
            group.held.extend(other.held);
            group.needs_binding |= other.needs_binding;
        }
        merged.push(group);
    }
    merged.sort_by_key(|group| group.fields.first().copied());
    merged
}
