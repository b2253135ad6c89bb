//! Follows the view of one machine, and notes in a situation what matters of it.

use alloc::vec::Vec;
use core::cell::RefCell;
use core::cmp::Ordering;
use core::fmt::{self, Formatter};

use super::{Bytes, Found, Situation};
use crate::chart::Trigger;
use crate::engine::clock::AnyClock;
use crate::engine::sequence::Awaited;
use crate::engine::states::{States, contains};
use crate::engine::time::{Exact, Time};
use crate::probe::ClockUse;
use crate::view::{Node, Part, Show, Value, View, count, each};

/// Writes the user's values to `f`, and the rest to `situation`.
pub fn follow<'v, V: Value + Show<true>>(
    machine: &'v dyn View<'v, V>,
    situation: &RefCell<Situation>,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    let mut reader = Reader::<V> { situation, f, found: None, stack: None, overdue: Vec::new() };
    reader.begin();
    each(machine, &mut |node| reader.state(&node))?;
    reader.rank_overdue();
    reader.f.write_str("#")
}

/// A timer that has come due, and whose guard has kept it from firing.
struct Overdue<T> {
    /// The number of the node that has its clock.
    node: usize,
    by: T,
    is_written: bool,
}

/// Follows one machine. A user's value may hold another, so the situation is borrowed only briefly.
struct Reader<'a, 'f, V: Value> {
    situation: &'a RefCell<Situation>,
    f: &'a mut Formatter<'f>,
    /// The machine's position among those that are listed.
    found: Option<usize>,
    /// The number of the node whose stack is being followed.
    stack: Option<usize>,
    overdue: Vec<Overdue<Exact<V::Time>>>,
}

/// Ends a list in a place. No node has this number.
const END: usize = u16::MAX as usize;

impl<V: Value + Show<true>> Reader<'_, '_, V> {
    fn begin(&mut self) {
        let mut situation = self.situation.borrow_mut();
        let source = V::State::source();
        situation.place.extend_from_slice(&core::ptr::from_ref(source).addr().to_ne_bytes());
        if situation.options.lists_machines {
            self.found = Some(situation.machines.len());
            situation.machines.push(Found { source, active: Vec::new(), suspended: Vec::new() });
        }
    }

    fn mark(&mut self, number: usize) {
        self.situation.borrow_mut().place.extend_from_slice(&(number as u16).to_ne_bytes());
    }

    fn state(&mut self, node: &Node<'_, '_, V>) -> fmt::Result {
        if let (Some(found), Some(position)) = (self.found, node.number.checked_sub(1)) {
            let found = &mut self.situation.borrow_mut().machines[found];
            if self.stack.is_some() { found.suspended.push(position) } else { found.active.push(position) }
        }
        self.node(node)
    }

    /// A state or a frame. Its number says which parts follow.
    fn node(&mut self, node: &Node<'_, '_, V>) -> fmt::Result {
        self.mark(node.number);
        self.parts(node)
    }

    fn parts(&mut self, node: &Node<'_, '_, V>) -> fmt::Result {
        for part in node.parts {
            match part {
                Part::Fields(values) | Part::Local(_, values) | Part::Held(values) => self.values(values)?,
                Part::Clock(clock) => self.state_clock(node.number, clock),
                Part::Every(clock) => self.own_clock(*clock),
                Part::Sequence(frame, awaited) => {
                    self.frame(*frame)?;
                    self.awaited(awaited);
                }
                Part::Called(frame) => self.frame(*frame)?,
                Part::Arm(_, frame, awaited) => {
                    frame.map_or(Ok(()), |frame| self.frame(frame))?;
                    self.awaited(awaited);
                }
                Part::Wait(..) => {}
                Part::Buffered(events) => {
                    // How many there are is no part of the place, or there would be places without end.
                    self.mark((count(*events) > 0).into());
                    each(*events, &mut |event| self.parts(&event))?;
                }
                Part::Event(event, time_left) => {
                    self.values(event)?;
                    let mut situation = self.situation.borrow_mut();
                    situation.times.push(time_left.is_some().into());
                    time_left.iter().for_each(|left| situation.add_rounded(*left, None));
                }
                Part::Inner(slot) => each(*slot, &mut |child| self.state(&child))?,
                Part::Stack(stack) => {
                    let outer = self.stack.replace(node.number);
                    each(*stack, &mut |content| self.state(&content))?;
                    self.stack = outer;
                    self.mark(END);
                }
                Part::History(children) => {
                    children.iter().for_each(|child| self.mark(child.map_or(END, States::position)));
                }
                Part::Kept(_, values) => {
                    self.mark(values.is_some().into());
                    values.iter().try_for_each(|values| self.values(values))?;
                }
                Part::Started(has_started) => self.mark((*has_started).into()),
                Part::StartIn(target) => {
                    self.mark(target.as_ref().map_or(END, |(state, _)| state.position()));
                    if let Some((_, Some(arguments))) = target {
                        self.values(arguments)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn values(&mut self, values: &V) -> fmt::Result {
        let mut result = Ok(());
        values.show(&mut |name, value| {
            result = result.and_then(|()| {
                self.f.write_str(name)?;
                self.f.write_str("\0")?;
                value.fmt(self.f)?;
                self.f.write_str("\0")
            });
        });
        result
    }

    fn frame<'v>(&mut self, frame: &'v dyn View<'v, V>) -> fmt::Result {
        each(frame, &mut |node| self.node(&node))?;
        self.mark(END);
        Ok(())
    }

    fn awaited(&mut self, awaited: &Awaited<V::Time>) {
        core::hash::Hash::hash(&core::mem::discriminant(awaited), &mut Bytes(&mut self.situation.borrow_mut().place));
        if let Awaited::Delay(clock) | Awaited::Tick(clock) = awaited {
            self.own_clock(clock);
        }
    }

    /// The clock of an `every` or a wait. No code can reach it, and it does not run on.
    fn own_clock(&mut self, clock: &AnyClock<V::Time>) {
        let mut situation = self.situation.borrow_mut();
        let delay = clock.timers[0].delay();
        situation.times.push(delay.is_some().into());
        delay.into_iter().for_each(|delay| situation.add_exact(delay));
        situation.add_rounded(clock.elapsed(), delay.and_then(Time::as_float));
    }

    fn state_clock(&mut self, node: usize, clock: &AnyClock<V::Time>) {
        let mut situation = self.situation.borrow_mut();
        let usage = V::State::source().clocks.iter().find(|(number, _)| *number == node).map(|(_, usage)| *usage);
        let now = clock.elapsed();
        let mut has_passed_all = true;
        let mut shortest = f64::MAX;
        for timer in &clock.timers {
            let Some(delay) = timer.delay() else {
                has_passed_all = false;
                situation.place.push(b'?');
                continue;
            };
            situation.add_exact(delay);
            let phase = if timer.has_fired() && clock.state_time >= delay {
                b'f'
            } else if !timer.has_fired() && situation.compare(now, delay.widen()) == Some(Ordering::Greater) {
                self.overdue.push(Overdue { node, by: now.minus(delay.widen()), is_written: usage.is_some() });
                situation.is_ambiguous |= self.stack.is_some_and(has_guarded_timer_outside::<V::State>);
                b'o'
            } else {
                has_passed_all = false;
                shortest = delay.as_float().filter(|delay| *delay > 0.0).map_or(shortest, |delay| delay.min(shortest));
                b'w'
            };
            situation.place.push(phase);
        }
        match usage {
            Some(ClockUse::Read) => situation.add_exact(now),
            _ if has_passed_all => {}
            _ => situation.add_rounded(now, Some(shortest)),
        }
    }

    /// The timer that is most overdue goes first, so their order counts. It holds while no clock is stopped or set.
    fn rank_overdue(&mut self) {
        let mut rest = self.overdue.as_slice();
        while let [timer, others @ ..] = rest {
            let mut situation = self.situation.borrow_mut();
            for other in others.iter().filter(|other| other.node != timer.node) {
                let order = situation.compare(timer.by, other.by);
                situation.times.push(order.map_or(2, |order| order as u8));
                situation.is_ambiguous |= timer.is_written || other.is_written;
            }
            rest = others;
        }
    }
}

/// Whether a timer can become overdue while those on the stack of the node `owner` stand still, and outlast the `pop`.
fn has_guarded_timer_outside<S: States>(owner: usize) -> bool {
    let is_inside = |state: usize| match owner.checked_sub(1) {
        Some(owner) => state != owner && contains(S::VALUES[owner], S::VALUES[state]),
        None => true,
    };
    let mut rows = (S::source().chart)().transitions.iter();
    rows.any(|row| {
        matches!(row.trigger, Trigger::After(_)) && row.guard.is_some() && !row.source.is_some_and(is_inside)
    })
}
