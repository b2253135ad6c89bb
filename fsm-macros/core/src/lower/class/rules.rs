//! The engine's table of rules. Transitions without code that only differ in their event share a rule.

use std::collections::HashMap;
use std::ops::Range;

use super::{Layout, Regions, SlotId, TOP};
use crate::model::{History, Model, ROOT, StateId, Target, Transition, Trigger};

/// A position in [`Rules::list`].
pub type RuleId = usize;

/// What sets a rule off.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cause {
    Event,
    When,
    Timer,
    GuardedTimer,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    pub cause: Cause,
    /// Left out where the engine does not need it, so that more rules are shared.
    pub source: Option<StateId>,
    pub target: Option<StateId>,
    /// The slot whose states it leaves and enters, unless that depends on which are active.
    pub slot: Option<SlotId>,
    pub history: Option<History>,
    /// The transition whose action and arguments it runs.
    pub code: Option<usize>,
    pub gives_arguments: bool,
    pub payload: Payload,
}

/// What a rule's code does with the event.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Payload {
    Unused,
    Moved,
    /// Another region may want it too.
    Cloned,
}

pub struct Rules {
    pub list: Vec<Rule>,
    /// For each transition, its rule.
    pub of_transition: Vec<RuleId>,
    /// For each state, the rules of its timers.
    pub timers: Vec<Range<RuleId>>,
}

impl Rules {
    pub fn new(model: &Model, layout: &Layout, regions: &Regions) -> Self {
        let mut rules = Self { list: Vec::new(), of_transition: vec![0; model.transitions.len()], timers: Vec::new() };
        let has_regions = regions.width(ROOT) > 1;
        let takers: Vec<_> = model.transitions.iter().filter(|written| takes_payload(model, written)).collect();
        let rule = |position: usize, transition: &Transition| {
            let (target, source) = (transition.target.as_ref(), transition.source);
            let cause = cause(transition);
            let is_timer = matches!(cause, Cause::Timer | Cause::GuardedTimer);
            let is_shared = || has_regions && takers.iter().any(|other| may_run_together(model, transition, other));
            Rule {
                cause,
                source: (source != ROOT && (has_regions || is_timer)).then_some(source),
                target: target.map(|target| target.state),
                slot: target.and_then(|target| known_slot(model, layout, source, target)),
                history: target.and_then(|target| target.history),
                code: has_code(model, transition).then_some(position),
                gives_arguments: target.is_some_and(|target| !target.arguments.is_empty()),
                payload: match takes_payload(model, transition) {
                    false => Payload::Unused,
                    true if is_shared() => Payload::Cloned,
                    true => Payload::Moved,
                },
            }
        };
        for state in 0..model.states.len() {
            let first = rules.list.len();
            for (position, timer) in model.timers_of(state) {
                rules.of_transition[position] = rules.add(rule(position, timer));
            }
            rules.timers.push(first..rules.list.len());
        }
        let mut known = HashMap::new();
        for (position, transition) in model.transitions.iter().enumerate() {
            if !matches!(transition.trigger, Trigger::After(_)) {
                let rule = rule(position, transition);
                rules.of_transition[position] = *known.entry(rule).or_insert_with(|| rules.add(rule));
            }
        }
        rules
    }

    fn add(&mut self, rule: Rule) -> RuleId {
        self.list.push(rule);
        self.list.len() - 1
    }
}

fn cause(transition: &Transition) -> Cause {
    match transition.trigger {
        Trigger::On(_) => Cause::Event,
        Trigger::When => Cause::When,
        Trigger::After(_) if transition.guard.is_some() => Cause::GuardedTimer,
        Trigger::After(_) => Cause::Timer,
    }
}

/// The slot that a transition replaces, if that is the same whichever states are active.
fn known_slot(model: &Model, layout: &Layout, source: StateId, target: &Target) -> Option<SlotId> {
    if target.reenter {
        let domain = model.reenter_domain(source, target.state);
        return Some(if domain == ROOT { TOP } else { layout.inner[domain][0] });
    }
    let around = model.common_ancestor(source, target.state);
    let way = model.outwards(target.state).take_while(|state| *state != around);
    let is_inactive = around != source && !model.states[around].has_regions();
    match way.filter(|state| !model.states[*state].is_region).last() {
        Some(outermost) if is_inactive || outermost == target.state => Some(layout.home[outermost]),
        Some(_) => None,
        None => Some(layout.home[target.state]),
    }
}

fn has_code(model: &Model, transition: &Transition) -> bool {
    transition.action.is_some_and(|action| !model.code[action].written.is_empty())
        || transition.target.as_ref().is_some_and(|target| !target.arguments.is_empty())
}

fn takes_payload(model: &Model, transition: &Transition) -> bool {
    has_code(model, transition) && transition.binds_variables()
}

/// Whether one event can set off both, in different regions.
fn may_run_together(model: &Model, a: &Transition, b: &Transition) -> bool {
    let has_regions_between = |outer: StateId, inner: StateId| {
        let mut between = model.outwards(inner).skip(1).take_while(|state| model.contains(outer, *state));
        model.contains(outer, inner)
            && between.any(|state| model.states[state].has_regions() && model.states[state].children.len() > 1)
    };
    let share_an_event = a.alternatives().iter().any(|(ours, _)| {
        b.alternatives().iter().any(|(theirs, _)| ours.is_none() || theirs.is_none() || ours == theirs)
    });
    share_an_event
        && (model.in_sibling_regions(a.source, b.source)
            || has_regions_between(a.source, b.source)
            || has_regions_between(b.source, a.source))
}
