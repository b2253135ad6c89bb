//! Constructors for the rows of a chart, which generated code cannot write as literals.
//!
//! States and events come as positions. Generated code imports all that is here, so it exports no type, whose name
//! could hide a machine's.

use super::{Buffering, Chart, History, StackMove, State, Transition, Trigger};

/// As a source, every state. As an event, any event.
pub const ANY: usize = usize::MAX;
/// As a target, none.
pub const STAY: usize = usize::MAX;
/// As a parent, the machine itself.
pub const TOP: usize = usize::MAX;

/// The flags of a [`state`] that has none.
pub const PLAIN: u8 = 0;
/// A flag of [`state`]: its parent starts in it.
pub const INITIAL: u8 = 1;
/// A flag of [`state`]: it is a region.
pub const REGION: u8 = 2;
/// A flag of [`state`]: it has an argument without a default.
pub const NEEDS_ARGUMENTS: u8 = 4;
/// A flag of [`state`]: there are states inside it.
pub const HAS_CHILDREN: u8 = 8;
/// A flag of [`state`]: it is marked `final`.
pub const FINAL: u8 = 16;
/// A flag of [`state`]: its body says `stack;`.
pub const HAS_STACK: u8 = 32;

const fn position(index: usize) -> Option<usize> {
    if index == usize::MAX { None } else { Some(index) }
}

/// A whole chart.
pub const fn chart(
    name: &'static str,
    states: &'static [State],
    events: &'static [&'static str],
    transitions: &'static [Transition],
) -> Chart {
    Chart { name, states, events, transitions, has_stack: false }
}

/// Adds `stack;` to the outermost body.
pub const fn with_stack(chart: Chart) -> Chart {
    Chart { has_stack: true, ..chart }
}

/// A state whose descendants end before the position `end`.
pub const fn state(name: &'static str, parent: usize, end: usize, flags: u8) -> State {
    State {
        name,
        parent: position(parent),
        is_region: flags & REGION != 0,
        is_initial: flags & INITIAL != 0,
        has_children: flags & HAS_CHILDREN != 0,
        is_final: flags & FINAL != 0,
        has_stack: flags & HAS_STACK != 0,
        end,
        needs_arguments: flags & NEEDS_ARGUMENTS != 0,
    }
}

/// `on event => target`.
pub const fn on(source: usize, event: usize, target: usize) -> Transition {
    transition(source, if event == ANY { Trigger::AnyEvent } else { Trigger::Event(event) }, target)
}

/// `when condition => target`.
pub const fn when(source: usize, condition: &'static str, target: usize) -> Transition {
    guarded(condition, transition(source, Trigger::When, target))
}

/// `after delay => target`.
pub const fn after(source: usize, delay: &'static str, target: usize) -> Transition {
    transition(source, Trigger::After(delay), target)
}

/// `every period => target`.
pub const fn every(source: usize, period: &'static str, target: usize) -> Transition {
    transition(source, Trigger::Every(period), target)
}

/// `done => target`.
pub const fn done(source: usize, target: usize) -> Transition {
    transition(source, Trigger::Done, target)
}

/// `goto(target)` in `method`.
pub const fn goto_in(source: usize, method: &'static str, target: usize) -> Transition {
    transition(source, Trigger::Goto(method), target)
}

const fn transition(source: usize, trigger: Trigger, target: usize) -> Transition {
    let source = position(source);
    let target = position(target);
    Transition {
        source,
        trigger,
        target,
        guard: None,
        output: None,
        reenter: false,
        history: None,
        stack: None,
        buffer: None,
    }
}

/// Adds a guard's text.
pub const fn guarded(guard: &'static str, row: Transition) -> Transition {
    Transition { guard: Some(guard), ..row }
}

/// Adds an output's text.
pub const fn giving(output: &'static str, row: Transition) -> Transition {
    Transition { output: Some(output), ..row }
}

/// Adds `push` or `pop`.
pub const fn moving(stack: StackMove, row: Transition) -> Transition {
    Transition { stack: Some(stack), ..row }
}

/// Makes it a `buffer`, with the text of its `for` unless that is empty.
pub const fn buffering(time: &'static str, row: Transition) -> Transition {
    Transition { buffer: Some(if time.is_empty() { Buffering::Open } else { Buffering::For(time) }), ..row }
}

/// Adds `reenter`.
pub const fn reentering(row: Transition) -> Transition {
    Transition { reenter: true, ..row }
}

/// Adds `history` or `deep history`.
pub const fn restoring(history: History, row: Transition) -> Transition {
    Transition { history: Some(history), ..row }
}
