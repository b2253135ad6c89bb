//! Reports what machines do to `tracing`, at the level `DEBUG` and with the target `fsm_runtime`.

use super::machine::Machine;
use super::route::Origin;
use super::states::{Slot, States};
use super::transition::{aim, leaf_in};

/// Reports a change of state.
pub(crate) fn transition(machine: &str, from: &str, to: &str, cause: core::fmt::Arguments<'_>) {
    tracing::debug!(target: "fsm_runtime", machine, from, to, cause, "transition");
}

/// Reports a transition without a target.
pub(crate) fn handled(machine: &str, state: &str, cause: core::fmt::Arguments<'_>) {
    tracing::debug!(target: "fsm_runtime", machine, state, cause, "handled");
}

/// Reports an event that no transition took.
pub(crate) fn ignored(machine: &str, state: &str, event: &str) {
    tracing::debug!(target: "fsm_runtime", machine, state, event, "ignored");
}

pub(crate) fn rule<M: Machine<Cx>, Cx>(machine: &M, position: usize, event: Option<&M::Event>) {
    let (kind, name) = match event {
        Some(event) => ("event ", M::fsm_event_name(event)),
        None if position < M::TIMERS => ("timer", ""),
        None => ("when", ""),
    };
    let (rule, cause) = (M::RULES[position], format_args!("{kind}{name}"));
    match aim(machine, rule) {
        Some((to, slot)) => transition(M::State::MACHINE, leaf_in(machine, slot).node().name, to.node().name, cause),
        None => handled(M::State::MACHINE, rule.source.unwrap_or_else(|| machine.fsm_leaf()).node().name, cause),
    }
}

pub(crate) fn goto<M: Machine<Cx>, Cx>(machine: &M, slot: Slot, to: M::State, origin: Origin) {
    let (link, method) = origin.method.map_or(("", ""), |method| (" in ", method));
    transition(
        M::State::MACHINE,
        leaf_in(machine, slot).node().name,
        to.node().name,
        format_args!("goto{link}{method}"),
    );
}

/// Reports `event` as ignored unless it `is_taken`.
pub(crate) fn offered<M: Machine<Cx>, Cx>(machine: &M, event: &M::Event, is_taken: bool) {
    if !is_taken {
        ignored(M::State::MACHINE, machine.fsm_leaf().node().name, M::fsm_event_name(event));
    }
}

/// Runs `code`, so that a `goto` in a helper outside the macro is put down to `method`.
pub fn run_in<M: Machine<Cx>, Cx, R>(machine: &mut M, method: &'static str, code: impl FnOnce(&mut M) -> R) -> R {
    let caller = machine.fsm_queue().origin.method.replace(method);
    let result = code(machine);
    machine.fsm_queue().origin.method = caller;
    result
}
