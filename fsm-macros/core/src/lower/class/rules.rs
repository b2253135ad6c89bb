//! The engine's table of rules. Transitions without code that only differ in their event share a rule.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::sequences::{listeners_together, share_an_event};
use super::{Layout, Part, Regions, SlotId, TOP};
use crate::model::{History, Model, ROOT, StackMove, StateId, Target, Transition, Trigger};

/// A position in [`Rules::list`].
pub type RuleId = usize;

/// What sets a rule off.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cause {
    Event,
    When,
    Timer,
    GuardedTimer,
    Every,
    Done,
    /// Whatever the sequence of its source waits for.
    Sequence,
    /// An event, which it keeps for later.
    Buffer,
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
    pub stack: Option<StackMove>,
    /// The transition whose action and arguments it runs, or whose `for` it evaluates.
    pub code: Option<usize>,
    pub gives_arguments: bool,
    pub payload: Payload,
    /// A timer's place in source order among those of its state, if that has more than its own clock.
    pub rank: usize,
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
    /// For each state, the rules of its `every`s.
    pub everys: Vec<Range<RuleId>>,
    /// The states that have a sequence, each with the rule of its first lane. Those of the others follow.
    pub of_sequence: BTreeMap<StateId, RuleId>,
}

impl Rules {
    pub fn new(model: &Model, layout: &Layout, regions: &Regions) -> Self {
        let mut rules = Self {
            list: Vec::new(),
            of_transition: vec![0; model.transitions.len()],
            timers: Vec::new(),
            everys: Vec::new(),
            of_sequence: BTreeMap::new(),
        };
        let has_regions = regions.width(ROOT) > 1;
        let takers = payload_takers(model);
        let is_shared = |taker: Taker| has_regions && takers.iter().any(|other| may_run_together(model, taker, *other));
        let rule = |position: usize, transition: &Transition| {
            let target = transition.target.as_ref();
            let source = transition.source;
            let cause = cause(transition);
            let is_timer = matches!(cause, Cause::Timer | Cause::GuardedTimer | Cause::Every);
            Rule {
                cause,
                source: (source != ROOT && (has_regions || is_timer || cause == Cause::Buffer || transition.pops()))
                    .then_some(source),
                target: target.map(|target| target.state),
                slot: target.and_then(|target| known_slot(model, layout, source, target)),
                history: target.and_then(|target| target.history),
                stack: transition.stack,
                code: (has_code(model, transition) || matches!(transition.trigger, Trigger::Buffer(_, Some(_))))
                    .then_some(position),
                gives_arguments: target.is_some_and(|target| !target.arguments.is_empty()),
                payload: match takes_payload(model, transition) {
                    false => Payload::Unused,
                    true if is_shared((source, transition)) => Payload::Cloned,
                    true => Payload::Moved,
                },
                rank: if is_timer { rank(model, source, transition.order) } else { 0 },
            }
        };
        for state in 0..model.states.len() {
            let first = rules.list.len();
            for (position, timer) in model.timers_of(state) {
                rules.of_transition[position] = rules.add(rule(position, timer));
            }
            rules.timers.push(first..rules.list.len());
            let first = rules.list.len();
            for (position, every) in model.everys_of(state) {
                rules.of_transition[position] = rules.add(rule(position, every));
            }
            rules.everys.push(first..rules.list.len());
            if let Some(id) = model.states[state].sequence {
                let has_two_takers = listeners_together(model, state).iter().any(|[(_, a), (_, b)]| *a && *b);
                let is_cloned = has_two_takers || awaited_payloads(model, state).any(is_shared);
                let payload = if is_cloned { Payload::Cloned } else { Payload::Moved };
                let rule = Rule::sequence(state, payload, rank(model, state, model.sequences[id].order));
                rules.of_sequence.insert(state, rules.list.len());
                rules.list.extend(std::iter::repeat_n(rule, model.sequences[id].lanes));
            }
        }
        let mut known = HashMap::new();
        for (position, transition) in model.transitions.iter().enumerate() {
            if !matches!(transition.trigger, Trigger::After(_) | Trigger::Every(_)) {
                let rule = rule(position, transition);
                // The probe tells transitions apart by their rules.
                let identity = model.options.inspect.then_some(position);
                rules.of_transition[position] = *known.entry((rule, identity)).or_insert_with(|| rules.add(rule));
            }
        }
        rules
    }

    /// The timers of `state` that are set when it is entered.
    pub fn set_on_entry(&self, state: StateId) -> Range<RuleId> {
        self.timers[state].start..self.everys[state].end
    }

    /// The rule of the first timer of the clock in `part`.
    pub fn first_timer(&self, state: StateId, part: Part) -> RuleId {
        match part {
            Part::Every(position) => self.everys[state].start + position,
            Part::Sequence => self.of_sequence[&state],
            _ => self.timers[state].start,
        }
    }

    fn add(&mut self, rule: Rule) -> RuleId {
        self.list.push(rule);
        self.list.len() - 1
    }
}

impl Rule {
    fn sequence(state: StateId, payload: Payload, rank: usize) -> Self {
        let cause = Cause::Sequence;
        let source = (state != ROOT).then_some(state);
        Self {
            cause,
            source,
            target: None,
            slot: None,
            history: None,
            stack: None,
            code: None,
            gives_arguments: false,
            payload,
            rank,
        }
    }
}

/// How many of the timers of `state` are written before `order`. Zero if they all belong to its own clock.
fn rank(model: &Model, state: StateId, order: usize) -> usize {
    let sequence = model.states[state].sequence.map(|id| model.sequences[id].order);
    let others: Vec<_> = model.everys_of(state).map(|(_, every)| every.order).chain(sequence).collect();
    let afters = model.timers_of(state).map(|(_, after)| after.order).take_while(|_| !others.is_empty());
    afters.chain(others.iter().copied()).filter(|other| *other < order).count()
}

fn cause(transition: &Transition) -> Cause {
    match transition.trigger {
        Trigger::On(_) => Cause::Event,
        Trigger::Buffer(..) => Cause::Buffer,
        Trigger::When => Cause::When,
        Trigger::After(_) if transition.is_conditional() => Cause::GuardedTimer,
        Trigger::After(_) => Cause::Timer,
        Trigger::Every(_) => Cause::Every,
        Trigger::Done(_) => Cause::Done,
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

/// An `on` or a `wait on` that takes the event's payload, with the state that it runs in.
type Taker<'m> = (StateId, &'m Transition);

fn payload_takers(model: &Model) -> Vec<Taker<'_>> {
    let written = model.transitions.iter().filter(|written| takes_payload(model, written));
    let awaited = (ROOT..model.states.len()).flat_map(|state| awaited_payloads(model, state));
    written.map(|written| (written.source, written)).chain(awaited).collect()
}

/// An arm that comes after another is asked only as its sequence runs, so it needs the event as much as one that binds.
fn awaited_payloads(model: &Model, state: StateId) -> impl Iterator<Item = Taker<'_>> {
    let binding = model.arms_of(state).filter(|arm| arm.resumption.uses_payload).filter_map(|arm| arm.event);
    let later = listeners_together(model, state).into_iter().map(|[_, (later, _)]| later);
    binding.chain(later).map(move |event| (state, event))
}

/// Whether one event can set off both, in different regions.
fn may_run_together(model: &Model, (in_a, a): Taker, (in_b, b): Taker) -> bool {
    let has_regions_between = |outer: StateId, inner: StateId| {
        let mut between = model.outwards(inner).skip(1).take_while(|state| model.contains(outer, *state));
        model.contains(outer, inner)
            && between.any(|state| model.states[state].has_regions() && model.states[state].children.len() > 1)
    };
    share_an_event(a, b)
        && (model.in_sibling_regions(in_a, in_b) || has_regions_between(in_a, in_b) || has_regions_between(in_b, in_a))
}
