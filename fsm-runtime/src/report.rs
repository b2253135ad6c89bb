//! The points at which machines report what they do, to `tracing` and to the probe.

/// Calls the function of this module with that name. Without a feature that wants reports, it is no code at all.
///
/// The test comes first, so that a machine that nobody watches does not even put the arguments together.
macro_rules! report {
    (step($machine:expr)) => {
        #[cfg(feature = "inspect")]
        $crate::probe::class::step($machine);
    };
    ($point:ident($machine:expr $(, $argument:expr)*)) => {
        #[cfg(feature = "__reports")]
        if $crate::report::points::is_wanted($machine) {
            $crate::report::points::$point($machine $(, $argument)*);
        }
    };
}
pub(crate) use report;

#[cfg(feature = "__reports")]
#[allow(unused_variables, clippy::extra_unused_type_parameters, reason = "each feature uses only some of it")]
pub(crate) mod points {
    use core::fmt::{self, Display};

    use crate::engine::machine::Machine;
    use crate::engine::picks::{Pick, Replacement};
    use crate::engine::sequence::Frame;
    use crate::engine::states::Slot;
    use crate::engine::target::{Origin, Stacking};
    #[cfg(feature = "tracing")]
    use crate::engine::trace;
    #[cfg(feature = "inspect")]
    use crate::probe::class as probe;

    /// Whether anybody wants the reports of the step that is running.
    #[inline(always)]
    pub fn is_wanted<M: Machine<Cx>, Cx>(machine: &M) -> bool {
        #[cfg(feature = "inspect")]
        if probe::is_heard(machine) {
            return true;
        }
        cfg!(feature = "tracing")
    }

    /// The states have been offered `event`, and take it or keep it, or else do not.
    #[inline(always)]
    pub fn offered<M: Machine<Cx>, Cx>(machine: &M, event: &M::Event, is_wanted: bool) {
        #[cfg(feature = "inspect")]
        probe::offered(machine, event, is_wanted);
    }

    /// Guards have run for a question whose answer changes nothing.
    #[inline(always)]
    pub fn asked<M: Machine<Cx>, Cx>(machine: &M) {
        #[cfg(feature = "inspect")]
        probe::asked(machine);
    }

    /// `event` is about to be taken, or else dropped.
    #[inline(always)]
    pub fn dispatched<M: Machine<Cx>, Cx>(machine: &M, event: &M::Event, is_taken: bool) {
        #[cfg(feature = "tracing")]
        if !is_taken {
            trace::ignored_event(machine, event);
        }
    }

    /// The `buffer` that is `rule` keeps `event`.
    #[inline(always)]
    pub fn buffered<M: Machine<Cx>, Cx>(machine: &M, rule: usize, event: &M::Event) {
        #[cfg(feature = "tracing")]
        trace::buffered(machine, rule, event);
        #[cfg(feature = "inspect")]
        probe::rule(machine, rule, Some(event));
    }

    /// The timer that is `rule` has come due, and its guard has run if it has one.
    #[inline(always)]
    pub fn timer_due<M: Machine<Cx>, Cx>(machine: &M, rule: usize, is_granted: bool) {
        #[cfg(feature = "inspect")]
        probe::timer_due(machine, rule, is_granted);
    }

    /// A `goto`, `push` or `pop` is about to run, as a pick without a rule.
    #[inline(always)]
    pub fn goto<M: Machine<Cx>, Cx>(machine: &M, replacement: &Replacement<M::State>, origin: Origin) {
        #[cfg(feature = "tracing")]
        trace::goto(replacement, origin);
        #[cfg(feature = "inspect")]
        probe::goto(machine, *replacement, origin);
    }

    /// `picks` are about to run together.
    #[inline(always)]
    pub fn picked<M: Machine<Cx>, Cx>(machine: &M, picks: &[Pick<M::State, M::Arguments>], event: Option<&M::Event>) {
        for pick in picks {
            #[cfg(feature = "tracing")]
            trace::rule(machine, pick, event);
            #[cfg(feature = "inspect")]
            if let Some(rule) = pick.rule {
                probe::rule(machine, rule, event);
            }
        }
    }

    /// The states in `slot` are about to be left or suspended.
    #[inline(always)]
    pub fn leaving<M: Machine<Cx>, Cx>(machine: &M, slot: Slot, stacking: Stacking) {
        #[cfg(feature = "inspect")]
        probe::leaving(machine, slot, stacking);
    }

    /// The states in `slot` have been put there, and their hooks are about to run.
    #[inline(always)]
    pub fn arrived<M: Machine<Cx>, Cx>(machine: &M, slot: Slot, stacking: Stacking) {
        #[cfg(feature = "inspect")]
        probe::arrived(machine, slot, stacking);
    }

    /// The sequence of `owner` has run up to the wait of `frame`, or else to its end.
    #[inline(always)]
    pub fn stretch<M: Machine<Cx>, Cx>(machine: &M, owner: Option<M::State>, frame: Option<&dyn Frame>) {
        let waits = frame.map(|frame| fmt::from_fn(move |f| write_waits(frame, f)));
        let waits = waits.as_ref().map(|waits| waits as &dyn Display);
        #[cfg(feature = "tracing")]
        trace::stretch(owner, waits);
        #[cfg(feature = "inspect")]
        probe::stretch(machine, owner, waits);
    }

    /// Writes a wait, and then that of the named sequence within it, or a list of those of several.
    fn write_waits(frame: &dyn Frame, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut count = 0;
        frame.visit_inner(&mut |_| count += 1);
        let mut result = f.write_str(frame.wait());
        let mut before = if count > 1 { " > [" } else { " > " };
        frame.visit_inner(&mut |inner| {
            result = result.and_then(|()| f.write_str(before)).and_then(|()| write_waits(inner, f));
            before = ", ";
        });
        result.and_then(|()| f.write_str(if count > 1 { "]" } else { "" }))
    }
}
