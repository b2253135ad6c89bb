//! Which variables pass from one piece of a sequence to another.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use proc_macro2::Span;

use super::flow::{Event, Flow, NodeId, Twin, VariableId};
use crate::tokens::name_of;

/// Whether a variable has a value at some node.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Presence {
    Always,
    Never,
    Sometimes,
}

#[derive(Default)]
pub struct Liveness {
    /// For the start of each piece, the variables whose values it needs, each with its next use.
    needed: BTreeMap<NodeId, BTreeMap<VariableId, Span>>,
    /// For each piece, the variables from other pieces that it names or needs.
    inherited: BTreeMap<NodeId, BTreeSet<VariableId>>,
    /// For the start of each piece, the guards that it has only to keep.
    held: BTreeMap<NodeId, BTreeSet<VariableId>>,
    /// For guards and variables that start unset, the nodes before which they may have a value, and may have none.
    presence: BTreeMap<VariableId, [HashSet<NodeId>; 2]>,
    /// The guards that some piece must keep, although they may have been moved.
    pub uncertain: BTreeSet<VariableId>,
    /// The variables that are needed where another has taken their name.
    pub hidden: BTreeSet<VariableId>,
    /// Those that any piece inherits.
    pub lasting: BTreeSet<VariableId>,
}

impl Liveness {
    pub fn new(flow: &Flow) -> Self {
        let mut liveness = Self::default();
        liveness.find_presence(flow);
        liveness.find_needed(flow);
        liveness.find_held(flow);
        for &(piece, wait) in &flow.resumptions {
            let stored = liveness.needed.get(&wait).cloned().unwrap_or_default();
            liveness.inherited.entry(piece).or_default().extend(stored.keys());
            liveness.needed.insert(piece, stored);
            liveness.held.insert(piece, liveness.held_at(wait).collect());
        }
        liveness.lasting = liveness.inherited.values().chain(liveness.held.values()).flatten().copied().collect();
        liveness.find_hidden(flow);
        liveness
    }

    pub fn needed_at(&self, start: NodeId) -> impl Iterator<Item = (VariableId, Span)> {
        self.needed.get(&start).into_iter().flatten().map(|(variable, span)| (*variable, *span))
    }

    pub fn is_needed_at(&self, start: NodeId, variable: VariableId) -> bool {
        self.needed.get(&start).is_some_and(|needed| needed.contains_key(&variable))
    }

    pub fn held_at(&self, start: NodeId) -> impl Iterator<Item = VariableId> {
        self.held.get(&start).into_iter().flatten().copied()
    }

    pub fn is_held_at(&self, start: NodeId, guard: VariableId) -> bool {
        self.held.get(&start).is_some_and(|held| held.contains(&guard))
    }

    pub fn inherited_by(&self, piece: NodeId) -> impl Iterator<Item = VariableId> {
        self.inherited.get(&piece).into_iter().flatten().copied()
    }

    /// The variables whose values any piece needs.
    pub fn carried(&self) -> BTreeSet<VariableId> {
        self.needed.values().flat_map(BTreeMap::keys).copied().collect()
    }

    /// The guards that any piece has only to keep.
    pub fn held(&self) -> BTreeSet<VariableId> {
        self.held.values().flatten().copied().collect()
    }

    /// Moves are followed only for guards. For the rest they are the compiler's business.
    pub fn presence(&self, variable: VariableId, node: NodeId) -> Presence {
        match self.presence.get(&variable).map(|nodes| nodes.each_ref().map(|nodes| nodes.contains(&node))) {
            None | Some([true, false]) => Presence::Always,
            Some([true, true]) => Presence::Sometimes,
            Some([false, _]) => Presence::Never,
        }
    }

    /// The twins that some piece inherits together with their original, which may well be the same variable.
    pub fn entangled_twins(&self, flow: &Flow) -> BTreeSet<VariableId> {
        let original = |variable: &VariableId| flow.variables[*variable].twin.map(|Twin { of, .. }| of);
        let mut entangled = BTreeSet::new();
        for inherited in self.inherited.values() {
            let has_original = |twin: &&VariableId| {
                std::iter::successors(original(twin), original).any(|earlier| inherited.contains(&earlier))
            };
            entangled.extend(inherited.iter().filter(has_original));
        }
        entangled
    }

    fn find_presence(&mut self, flow: &Flow) {
        let mut successors = vec![Vec::new(); flow.nodes.len()];
        for (id, node) in flow.nodes.iter().enumerate() {
            node.predecessors.iter().for_each(|earlier| successors[*earlier].push(id));
        }
        let followed = flow.variables.iter().enumerate().filter(|(_, it)| it.is_guard || it.starts_unset);
        for (id, variable) in followed {
            let has_value_after = |node: NodeId| match flow.nodes[node].event {
                Event::Overwrite(other) if other == id => Some(node != variable.declared || !variable.starts_unset),
                Event::Move(other) if other == id => Some(false),
                _ => None,
            };
            let reached = [true, false].map(|has_value| {
                let mut seen = HashSet::new();
                let mut open: Vec<_> =
                    (0..flow.nodes.len()).filter(|at| has_value_after(*at) == Some(has_value)).collect();
                while let Some(node) = open.pop() {
                    let later = successors[node].iter().filter(|later| seen.insert(**later));
                    open.extend(later.filter(|later| has_value_after(**later).is_none()));
                }
                seen
            });
            self.presence.insert(id, reached);
        }
    }

    /// Goes back from each use until the variable is overwritten.
    fn find_needed(&mut self, flow: &Flow) {
        let mut seen = HashSet::new();
        for (id, node) in flow.nodes.iter().enumerate() {
            let (Event::Use(variable, _) | Event::Overwrite(variable)) = node.event else { continue };
            let facts = &flow.variables[variable];
            if flow.nodes[facts.declared].piece != node.piece {
                self.inherited.entry(node.piece).or_default().insert(variable);
            }
            let (span, mut unseen) = match node.event {
                Event::Use(_, span) => (span, vec![id]),
                // The guard that it had is dropped only now.
                _ if facts.is_guard && id != facts.declared && self.presence(variable, id) == Presence::Always => {
                    (facts.name.span(), node.predecessors.clone())
                }
                _ => continue,
            };
            while let Some(earlier) = unseen.pop() {
                let is_overwritten = matches!(flow.nodes[earlier].event, Event::Overwrite(other) if other == variable);
                let is_unset = facts.starts_unset && self.presence(variable, earlier) == Presence::Never;
                if is_overwritten || is_unset || !seen.insert((variable, earlier)) {
                    continue;
                }
                if flow.starts_piece(earlier) {
                    self.needed.entry(earlier).or_default().insert(variable, span);
                    self.inherited.entry(earlier).or_default().insert(variable);
                }
                unseen.extend(&flow.nodes[earlier].predecessors);
            }
        }
    }

    fn find_held(&mut self, flow: &Flow) {
        let follows_wait: HashSet<_> = flow.resumptions.iter().map(|(piece, _)| *piece).collect();
        let decides =
            |node: &NodeId| flow.starts_piece(*node) && !flow.cleanups.contains(node) && !follows_wait.contains(node);
        for start in (0..flow.nodes.len()).filter(decides) {
            for guard in flow.in_scope_at(start).filter(|variable| flow.variables[*variable].is_guard) {
                match self.presence(guard, start) {
                    _ if self.is_needed_at(start, guard) => {}
                    Presence::Always => _ = self.held.entry(start).or_default().insert(guard),
                    Presence::Sometimes => _ = self.uncertain.insert(guard),
                    Presence::Never => {}
                }
            }
        }
    }

    fn find_hidden(&mut self, flow: &Flow) {
        let names: Vec<_> = flow.variables.iter().map(|variable| name_of(&variable.name)).collect();
        let mut hidden = flow.covered.clone();
        for (from, start) in flow.jumps.iter().filter_map(|(from, target)| Some((*from, flow.targets[*target]?))) {
            let mut taken = HashSet::new();
            let shadowed = flow.in_scope_at(from).filter(|variable| !taken.insert(&names[*variable]));
            hidden.extend(shadowed.filter(|it| self.is_needed_at(start, *it) || self.is_held_at(start, *it)));
        }
        self.hidden = hidden;
    }
}
