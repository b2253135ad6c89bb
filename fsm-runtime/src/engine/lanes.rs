//! The arms of `wait first` and `wait all`.
//!
//! Each arm that can wait at the same time as others has a *lane*, with a rule and a clock of its own. So to the rest
//! of the engine, arms are like the sequences of regions.

use super::clock::{AnyClock, ClockId};
use super::sequence::{Awaited, Sequence};
use super::time::Time;

/// A frame that may hold arms, itself or in a sequence that it waits for.
pub trait Lanes<T: Time> {
    /// The most arms that can wait at once.
    const LANES: usize;

    /// Visits what each arm waits for, in order, with its lane counted from `first`.
    fn visit_lanes<'f>(&'f self, first: usize, visit: &mut impl FnMut(usize, &'f Awaited<T>));

    /// The same, to change.
    fn visit_lanes_mut<'f>(&'f mut self, first: usize, visit: &mut impl FnMut(usize, &'f mut Awaited<T>));

    /// What the arm in `lane` waits for.
    #[inline]
    fn lane(&self, lane: usize) -> Option<&Awaited<T>> {
        let mut found = None;
        self.visit_lanes(0, &mut |other, awaited| {
            if other == lane {
                found = Some(awaited);
            }
        });
        found
    }

    /// The same, to change.
    #[inline]
    fn lane_mut(&mut self, lane: usize) -> Option<&mut Awaited<T>> {
        let mut found = None;
        self.visit_lanes_mut(0, &mut |other, awaited| {
            if other == lane {
                found = Some(awaited);
            }
        });
        found
    }
}

/// Without arms, the sequence itself is in the first lane.
impl<F: Lanes<T>, T: Time> Lanes<T> for Sequence<F, T> {
    const LANES: usize = F::LANES;

    #[inline(always)]
    fn visit_lanes<'f>(&'f self, first: usize, visit: &mut impl FnMut(usize, &'f Awaited<T>)) {
        match self {
            Self { awaited: Awaited::Arms, frame: Some(frame) } => frame.visit_lanes(first, visit),
            Self { awaited, .. } => visit(first, awaited),
        }
    }

    #[inline(always)]
    fn visit_lanes_mut<'f>(&'f mut self, first: usize, visit: &mut impl FnMut(usize, &'f mut Awaited<T>)) {
        match self {
            Self { awaited: Awaited::Arms, frame: Some(frame) } => frame.visit_lanes_mut(first, visit),
            Self { awaited, .. } => visit(first, awaited),
        }
    }
}

/// What a stretch is told beyond its frame, and what it tells in return.
#[derive(Default)]
pub struct Cue {
    /// The lane that can go on, as the sequence at hand counts them.
    pub lane: usize,
    /// Whether the sequence is being dropped, and has only its `defer`s to run.
    pub is_cancelled: bool,
    /// Whether a condition turned out to be false, so that nothing has changed.
    pub is_declined: bool,
    /// Whether a loser has had the stretch instead.
    pub(crate) has_paid: bool,
}

impl Cue {
    /// Gives the stretch to the first of the `losers` that is owed time, if any is. Returns the stretch's `dt`.
    ///
    /// A timer fires only once, so a delay that has won waits for its turn from then on.
    #[inline]
    pub fn pay<T: Time, F: Lanes<T>>(&mut self, frame: &mut F, dt: T, losers: &[usize]) -> T {
        let owed = |lane: &usize| Some((*lane, frame.lane(*lane)?.owed())).filter(|(_, owed)| *owed > T::zero());
        let Some((loser, owed)) = losers.iter().find_map(owed) else { return dt };
        if let Some(winner @ Awaited::Delay(_)) = frame.lane_mut(self.lane) {
            *winner = Awaited::Turn;
        }
        self.lane = loser;
        self.has_paid = true;
        owed
    }
}

/// Marks the arms of a `wait all` that are over, and gives what it waits for then. `None` if it can go on at once.
///
/// If an arm `has_stepped` to its end, the machine first settles, as it does when any named sequence ends.
#[inline]
pub fn join<T: Time, const N: usize>(arms: [(bool, &mut Awaited<T>); N], has_stepped: bool) -> Option<Awaited<T>> {
    let mut is_over = true;
    for (has_ended, awaited) in arms {
        if has_ended {
            *awaited = Awaited::Nothing;
        }
        is_over &= matches!(awaited, Awaited::Nothing);
    }
    if is_over { has_stepped.then_some(Awaited::Turn) } else { Some(Awaited::Arms) }
}

impl<T: Time> Awaited<T> {
    /// The time that a `wait tick` is owed.
    #[inline(always)]
    pub(crate) fn owed(&self) -> T {
        if let Self::Tick(clock) = self { clock.state_time } else { T::zero() }
    }
}

/// A named sequence as an arm.
impl<F, T: Time> Sequence<F, T> {
    /// One that has yet to start.
    #[inline]
    pub fn starting(frame: F) -> Self {
        Self { frame: Some(frame), awaited: Awaited::Turn }
    }
}

impl<F: Lanes<T>, T: Time> Sequence<F, T> {
    #[inline]
    pub(crate) fn first_lane(&self, mut is_wanted: impl FnMut(usize, &Awaited<T>) -> bool) -> Option<usize> {
        let mut found = None;
        self.visit_lanes(0, &mut |lane, awaited| {
            if found.is_none() && is_wanted(lane, awaited) {
                found = Some(lane);
            }
        });
        found
    }

    /// The first lane that has only to start, to call a named sequence or to come back from one.
    #[inline]
    pub fn lane_with_turn(&self) -> Option<usize> {
        self.first_lane(|_, awaited| matches!(awaited, Awaited::Turn))
    }

    /// The first lane, not before `from`, at a `wait until` whose condition `holds`.
    #[inline]
    pub fn lane_with_condition(&self, from: usize, mut holds: impl FnMut(&F, usize) -> bool) -> Option<usize> {
        let frame = self.frame.as_ref()?;
        self.first_lane(|lane, awaited| lane >= from && matches!(awaited, Awaited::Condition) && holds(frame, lane))
    }

    /// The first lane at a `wait on` that `matches` the event at hand.
    #[inline]
    pub fn lane_for_event(&self, mut matches: impl FnMut(&F, usize) -> bool) -> Option<usize> {
        let frame = self.frame.as_ref()?;
        self.first_lane(|lane, awaited| matches!(awaited, Awaited::Event) && matches(frame, lane))
    }

    /// Visits the clock of each lane that has one. The first lane's has the `lane` and the `rule` that are given.
    #[inline(always)]
    pub fn visit_clocks(&mut self, lane: usize, rule: usize, visit: &mut impl FnMut(ClockId, &mut AnyClock<T>)) {
        // Only a closure that is an argument can have an attribute.
        let mut visit_lane = core::convert::identity(
            #[inline(always)]
            |own: usize, awaited: &mut Awaited<T>| {
                let (is_tick, clock) = match awaited {
                    Awaited::Delay(clock) => (false, clock),
                    Awaited::Tick(clock) => (true, clock),
                    _ => return,
                };
                visit(ClockId { lane: lane + own, first_rule: rule + own, is_tick }, clock);
            },
        );
        self.visit_lanes_mut(0, &mut visit_lane);
    }

    /// Makes each lane forget that the tick that is running has begun.
    pub fn leave_tick_in_lanes(&mut self) {
        self.visit_lanes_mut(0, &mut |_, awaited| {
            if let Awaited::Tick(clock) = awaited {
                clock.leave_tick();
            }
        });
    }
}
