//! Which definitions a call of a method runs, in which states.

use super::Regions;
use crate::model::{Method, Model, ROOT, StateId};

pub struct Dispatch {
    pub call: Call,
    /// Whether one call can run more than one definition, each of which then needs its own copy of the arguments.
    pub reaches_several: bool,
}

/// A tree of decisions. Definitions are given by their position in the method's.
pub enum Call {
    /// Runs a definition, or nothing.
    Definition(Option<usize>),
    /// Goes by which of some sibling states is active.
    Match { arms: Vec<(StateId, Call)>, otherwise: Box<Call> },
    /// Goes into each of several regions, and then runs `fallback` unless one of the states in `unless` is active.
    Regions { each: Vec<Call>, fallback: Option<usize>, unless: Vec<StateId> },
    /// Runs a definition, and goes on inwards unless that has queued a `goto`.
    Cascade { outer: usize, inner: Box<Call> },
    /// Makes one call in each suspended child of a state, from the bottom, and then another.
    Stack { owner: StateId, suspended: Box<Call>, active: Box<Call> },
}

impl Dispatch {
    /// `None` for a method that no state defines.
    pub fn new(model: &Model, regions: &Regions, method: &Method) -> Option<Self> {
        if !method.is_dispatched() {
            return None;
        }
        let mut definitions = vec![None; model.states.len()];
        let mut marked = vec![None; model.states.len()];
        for (position, function) in method.definitions.iter().enumerate() {
            definitions[function.state] = Some(position);
            marked[function.state] = function.runs_while_suspended.then_some(position);
        }
        let planner =
            Planner { model, has_result: method.result().is_some(), definitions: &definitions, marked: &marked };
        let cascades = method.cascades && !planner.has_result;
        let call = if cascades { planner.cascade(ROOT) } else { planner.innermost(ROOT, None) };
        let reaches_several = marked.iter().any(Option::is_some)
            || ((cascades || regions.width(ROOT) > 1) && planner.most_at_once(ROOT, cascades) > 1);
        Some(Self { call, reaches_several })
    }
}

#[derive(Clone, Copy)]
struct Planner<'m> {
    model: &'m Model,
    has_result: bool,
    /// For each state, its own definition.
    definitions: &'m [Option<usize>],
    /// Those of them that say `#[while_suspended]`.
    marked: &'m [Option<usize>],
}

impl Planner<'_> {
    /// The children of `state` that have a definition in or inside them.
    fn defining_children(&self, state: StateId) -> Vec<StateId> {
        let defines = |child: &StateId| self.definitions[self.model.subtree(*child)].iter().any(Option::is_some);
        self.model.states[state].children.iter().copied().filter(defines).collect()
    }

    /// Goes by the active child of `state`.
    fn by_child(&self, state: StateId, otherwise: Option<usize>, plan: impl Fn(&Self, StateId) -> Call) -> Call {
        let arms = self.defining_children(state).into_iter().map(|child| (child, plan(self, child)));
        Call::Match { arms: arms.collect(), otherwise: Box::new(Call::Definition(otherwise)) }
    }

    /// `active`, after the calls in the suspended children of `state`, where only the marked definitions count.
    fn after_suspended(&self, state: StateId, active: Call, plan: impl Fn(&Self, StateId) -> Call) -> Call {
        let planner = Self { definitions: self.marked, ..*self };
        if !self.model.states[state].has_stack || planner.defining_children(state).is_empty() {
            return active;
        }
        Call::Stack { owner: state, suspended: Box::new(planner.by_child(state, None, plan)), active: Box::new(active) }
    }

    /// The most definitions in `state` that one call can run.
    fn most_at_once(&self, state: StateId, cascades: bool) -> usize {
        let inner = self.model.states[state].children.iter().map(|child| self.most_at_once(*child, cascades));
        let inner = if self.model.states[state].has_regions() { inner.sum() } else { inner.max().unwrap_or(0) };
        let own = usize::from(self.definitions[state].is_some());
        if cascades { own + inner } else { own.max(inner) }
    }

    /// Runs the innermost active definition in `state`, one for each region, or else `outer`.
    fn innermost(&self, state: StateId, outer: Option<usize>) -> Call {
        let own = self.definitions[state].or(outer);
        match (&self.defining_children(state)[..], self.model.states[state].has_regions()) {
            ([], _) => Call::Definition(own),
            (_, false) => {
                let active = self.by_child(state, own, |planner, child| planner.innermost(child, own));
                self.after_suspended(state, active, |planner, child| planner.innermost(child, None))
            }
            ([region, others @ ..], true) if others.is_empty() || self.has_result => self.innermost(*region, own),
            (regions, true) => Call::Regions {
                each: regions.iter().map(|region| self.innermost(*region, None)).collect(),
                fallback: own,
                unless: self.model.subtree(state).skip(1).filter(|inner| self.definitions[*inner].is_some()).collect(),
            },
        }
    }

    /// Runs every active definition in `state`, outermost first.
    fn cascade(&self, state: StateId) -> Call {
        let children = self.defining_children(state);
        if children.is_empty() {
            return Call::Definition(self.definitions[state]);
        }
        let inner = if self.model.states[state].has_regions() {
            Call::Regions {
                each: children.iter().map(|child| self.cascade(*child)).collect(),
                fallback: None,
                unless: Vec::new(),
            }
        } else {
            self.after_suspended(state, self.by_child(state, None, Self::cascade), Self::cascade)
        };
        match self.definitions[state] {
            Some(outer) => Call::Cascade { outer, inner: Box::new(inner) },
            None => inner,
        }
    }
}
