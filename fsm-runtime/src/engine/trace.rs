//! Reports what machines do to `tracing`, at the level `DEBUG` and with the target `fsm_runtime`.

use super::machine::Machine;
use super::picks::{Pick, Replacement};
use super::rule::Cause;
use super::states::States;
use super::target::Origin;
use super::target::Stacking;

/// Reports a change of state.
pub(crate) fn transition(machine: &str, from: &str, to: &str, cause: core::fmt::Arguments<'_>) {
    tracing::debug!(target: "fsm_runtime", machine, from, to, cause, "transition");
}

/// Reports a transition without a target.
pub(crate) fn handled(machine: &str, state: &str, cause: core::fmt::Arguments<'_>) {
    tracing::debug!(target: "fsm_runtime", machine, state, cause, "handled");
}

/// Reports the wait at which a stretch has ended, with those of the named sequences inside it.
pub(crate) fn stretch<S: States>(owner: Option<S>, waits: Option<&dyn core::fmt::Display>) {
    let machine = S::MACHINE;
    let state = owner.map_or(machine, |state| state.node().name);
    let Some(waits) = waits else { return tracing::debug!(target: "fsm_runtime", machine, state, "sequence ended") };
    tracing::debug!(target: "fsm_runtime", machine, state, wait = format_args!("{waits}"), "sequence waits");
}

/// Reports an event that no transition took.
pub(crate) fn ignored(machine: &str, state: &str, event: &str) {
    tracing::debug!(target: "fsm_runtime", machine, state, event, "ignored");
}

/// The same for a class.
pub(crate) fn ignored_event<M: Machine<Cx>, Cx>(machine: &M, event: &M::Event) {
    ignored(M::State::MACHINE, machine.fsm_leaf().node().name, M::fsm_event_name(event));
}

/// Reports an event that the `buffer` with this rule has kept.
pub(crate) fn buffered<M: Machine<Cx>, Cx>(machine: &M, rule: usize, event: &M::Event) {
    let state = M::RULES[rule].source.unwrap_or_else(|| machine.fsm_leaf()).node().name;
    let machine = M::State::MACHINE;
    let event = M::fsm_event_name(event);
    tracing::debug!(target: "fsm_runtime", machine, state, event, "buffered");
}

fn replacement<S: States>(Replacement { from, to, stacking, .. }: &Replacement<S>, cause: core::fmt::Arguments<'_>) {
    let machine = S::MACHINE;
    let from = from.map_or("", |from| from.node().name);
    let to = to.node().name;
    match stacking {
        Stacking::Keep(_) => transition(machine, from, to, cause),
        Stacking::Push => tracing::debug!(target: "fsm_runtime", machine, from, to, cause, "push"),
        Stacking::Pop => tracing::debug!(target: "fsm_runtime", machine, from, to, cause, "pop"),
    }
}

/// Reports a rule that is about to run. A `goto` has been reported with its origin.
pub(crate) fn rule<M: Machine<Cx>, Cx>(machine: &M, pick: &Pick<M::State, M::Arguments>, event: Option<&M::Event>) {
    let Some(rule) = pick.rule.map(|position| M::RULES[position]) else { return };
    let kind = match rule.cause {
        // A stretch is reported when it has run.
        Cause::Sequence if event.is_none() => return,
        Cause::Event | Cause::Sequence | Cause::Buffer => "event ",
        Cause::Every => "every",
        Cause::Done => "done",
        Cause::When => "when",
        Cause::Timer | Cause::GuardedTimer => "timer",
    };
    let name = event.map_or("", M::fsm_event_name);
    let cause = format_args!("{kind}{name}");
    match &pick.replacement {
        Some(change) => replacement(change, cause),
        None => handled(M::State::MACHINE, rule.source.unwrap_or_else(|| machine.fsm_leaf()).node().name, cause),
    }
}

pub(crate) fn goto<S: States>(change: &Replacement<S>, origin: Origin) {
    let (link, method) = origin.method.map_or(("", ""), |method| (" in ", *method));
    replacement(change, format_args!("goto{link}{method}"));
}
