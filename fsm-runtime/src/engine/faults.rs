//! The engine's panics, kept out of line.

use core::fmt;

/// A state's field was used while the state was not active.
#[cold]
#[track_caller]
pub fn not_active() -> ! {
    panic!("a state's code is running, but the state is no longer active: was the machine replaced in mid-step?")
}

/// Gives a half-typed `self.name` a type to be looked up in. A program in which the lookup succeeds is refused.
pub fn unfinished<'a, View>() -> &'a mut View {
    const {
        assert!(
            size_of::<View>() == usize::MAX,
            "a field reached through `Deref` is named much like a state's field: write `(**self).name` for it",
        );
    }
    not_active()
}

/// `length` is `None` for a queue that grows.
///
/// `may_be_stuck` says that a call from outside the macro found a step running, as it always does in a stuck machine.
#[cold]
pub(crate) fn queue_full(machine: &str, length: Option<usize>, may_be_stuck: bool) -> ! {
    const STUCK: &str = ". If no step is running, the machine was moved or copied out of one, \
                         as by `mem::swap`, `mem::take` or `*self`: use `clone` there";
    let stuck = if may_be_stuck { STUCK } else { "" };
    let Some(length) = length else {
        panic!("`{machine}` is in an endless loop: a million requests wait in its queue{stuck}")
    };
    let more = length * 2;
    panic!(
        "the queue of `{machine}` is full: a step made more requests than `queue {length};` allows. \
         Write `queue {more};` or more{stuck}"
    )
}

#[cold]
pub(crate) fn buffer_full(machine: &str, length: usize) -> ! {
    let more = length * 2;
    panic!(
        "the buffer of `{machine}` is full: it has room for {length} events, as the queue has. \
         Write `queue {more};` or more, or give the `buffer` a shorter `for`"
    )
}

/// Why `machine` cannot be copied or saved just now, and what to do instead.
pub(crate) fn torn(machine: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        write!(
            f,
            "`{machine}` was copied within a step, with work under way that no copy can carry: a sequence's code, \
             a timer's transition, an exit after its `defer`, an entry before its last `on_enter`, \
             or a `goto` that waits. Write `self.send(Save)` there, after any `goto`, and make the copy in a targetless `on Save`"
        )
    })
}

#[cold]
pub(crate) fn torn_copy(machine: &str) -> ! {
    panic!("{}", torn(machine))
}

#[cold]
pub(crate) fn missing_arguments(machine: &str, target: &str) -> ! {
    panic!("`{machine}` cannot enter `{target}`: a `?` or `return` in its arguments left them without a value")
}

#[cold]
pub(crate) fn endless(machine: &str, limit: u32, what: &str, states: &dyn fmt::Display) -> ! {
    panic!("`{machine}` is in an endless loop: {limit} {what}, through {states}")
}

#[cold]
#[track_caller]
pub(crate) fn bad_dt(machine: &str, dt: &dyn fmt::Debug) -> ! {
    panic!("`{machine}` cannot tick by {dt:?}: `dt` must not be negative, NaN or infinite")
}

#[cold]
pub(crate) fn bad_delay(machine: &str, keyword: &str, state: &str) -> ! {
    let article = if keyword.starts_with(['a', 'e']) { "an" } else { "a" };
    panic!("the delay of {article} `{keyword}` in `{state}` is NaN, in the machine `{machine}`")
}
