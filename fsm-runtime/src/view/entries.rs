//! All that a machine stores as a flat list, in types that are the same for every machine. Tools read this.

use core::convert::Infallible;
use core::fmt::Debug;

use super::{Node, Part, Show, Value, View, each};
use crate::engine::clock::Timer;
use crate::engine::sequence::Awaited;
use crate::engine::states::States;
use crate::engine::time::Time;

/// Any struct with states. It needs no derive: a value without `Debug` is shown as `<its type>`.
pub trait Viewed {
    /// Gives the struct's own fields, and then all that its states store. A state comes before those inside it.
    fn view(&self, visit: &mut dyn FnMut(Entry<'_>));
}

/// One thing that a machine stores.
pub struct Entry<'a> {
    /// The position in the chart of the state that it belongs to, or `None` if it is the machine's own.
    pub state: Option<usize>,
    /// What it is.
    pub item: Item<'a>,
}

impl<'a> Entry<'a> {
    /// A field of the struct itself.
    pub fn field(name: &'static str, value: &'a dyn Debug) -> Self {
        Self { state: None, item: Item::Field { name, value } }
    }
}

/// What an [`Entry`] shows.
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Item<'a> {
    /// The state is active.
    Active,
    /// The state is suspended. `height` counts from the bottom of its own stack, or of that of a state around it.
    Suspended { height: usize },
    /// An argument or a field.
    Field { name: &'static str, value: &'a dyn Debug },
    /// The clock.
    StateTime(&'a dyn Debug),
    /// The `after` at `position` among the state's. It has no `progress` until its delay has been evaluated.
    After { position: usize, progress: Option<Progress<'a>>, has_fired: bool },
    /// The same for an `every`.
    Every { position: usize, progress: Option<Progress<'a>> },
    /// Where a sequence is. Sequences count from 0 and a sequence's waits from 1, both in source order. Its start is
    /// the wait 0. The locals follow, and then the named sequence that it waits for, at a `depth` of one more.
    Wait { depth: usize, sequence: usize, wait: usize, text: &'static str },
    /// A local of the last wait, or the rest of a loop's range.
    Local { name: &'static str, value: &'a dyn Debug },
    /// The next arm of the last wait at `depth`. Its named sequence follows, at a `depth` of one more, or its delay.
    Arm { depth: usize, text: &'static str, is_over: bool },
    /// The delay of the last wait or arm.
    Delay(Progress<'a>),
    /// The sequence at `depth` has ended.
    Ended { depth: usize },
    /// The position of the child that the state was last left in.
    History { child: usize },
    /// A kept field of a state that is neither active nor suspended.
    Kept { name: &'static str, value: &'a dyn Debug },
    /// The value of a component that is off its entity.
    Held { name: &'static str, value: &'a dyn Debug },
    /// An event that a `buffer` has kept, with the time that it has left. They come oldest first.
    Buffered { event: &'a dyn Debug, time_left: Option<&'a dyn Debug> },
    /// `init` has yet to run.
    NotStarted,
    /// The machine will start in the state. The arguments follow as fields.
    StartIn,
}

/// How far a timer has come.
pub struct Progress<'a> {
    /// The whole delay.
    pub delay: &'a dyn Debug,
    /// What is left of it.
    pub left: &'a dyn Debug,
}

/// Gives the entries of a machine's states.
pub fn list<'v, V: Value + Show<NEEDS_DEBUG>, const NEEDS_DEBUG: bool>(
    machine: &'v dyn View<'v, V>,
    visit: &mut dyn FnMut(Entry<'_>),
) {
    let mut lister = Lister::<NEEDS_DEBUG> { visit, state: None };
    let Ok(()) = each(machine, &mut |node| lister.state(&node, None));
}

struct Lister<'a, const NEEDS_DEBUG: bool> {
    visit: &'a mut dyn FnMut(Entry<'_>),
    /// The state that the next entries belong to.
    state: Option<usize>,
}

type Listed = Result<(), Infallible>;

impl<const NEEDS_DEBUG: bool> Lister<'_, NEEDS_DEBUG> {
    fn give(&mut self, item: Item<'_>) {
        (self.visit)(Entry { state: self.state, item });
    }

    fn state<V: Value + Show<NEEDS_DEBUG>>(&mut self, node: &Node<'_, '_, V>, height: Option<usize>) -> Listed {
        self.state = node.number.checked_sub(1);
        if self.state.is_some() {
            self.give(height.map_or(Item::Active, |height| Item::Suspended { height }));
        }
        let mut everys = 0;
        for part in node.parts {
            self.state = node.number.checked_sub(1);
            self.part(part, &mut everys)?;
        }
        node.children(&mut |child| self.state(&child, height))
    }

    /// `everys` counts those of the state that have been given.
    fn part<V: Value + Show<NEEDS_DEBUG>>(&mut self, part: &Part<'_, V>, everys: &mut usize) -> Listed {
        match part {
            Part::Fields(fields) => fields.show(&mut |name, value| self.give(Item::Field { name, value })),
            Part::Local(name, local) => local.show(&mut |_, value| self.give(Item::Local { name, value })),
            Part::Held(held) => held.show(&mut |name, value| self.give(Item::Held { name, value })),
            Part::Clock(clock) => {
                self.give(Item::StateTime(&clock.state_time));
                for (position, timer) in clock.timers.iter().enumerate() {
                    let left = timer.delay.minus(clock.state_time);
                    let has_fired = timer.has_fired();
                    self.give(Item::After { position, progress: progress(timer, &left), has_fired });
                }
            }
            Part::Every(clock) => {
                let left = clock.timers[0].delay.minus(clock.state_time);
                self.give(Item::Every { position: *everys, progress: progress(&clock.timers[0], &left) });
                *everys += 1;
            }
            Part::Sequence(frame, awaited) => {
                self.frame(*frame, 0)?;
                self.delay(awaited);
            }
            Part::Stack(stack) => {
                let mut heights = 0..;
                each(*stack, &mut |content| self.state(&content, heights.next()))?;
            }
            Part::History(children) => {
                for (parent, child) in V::REMEMBERED.iter().zip(*children) {
                    self.state = Some(parent.position());
                    child.iter().for_each(|child| self.give(Item::History { child: child.position() }));
                }
            }
            Part::Kept(state, Some(fields)) => {
                self.state = Some(state.position());
                fields.show(&mut |name, value| self.give(Item::Kept { name, value }));
            }
            Part::Buffered(buffer) => {
                each(*buffer, &mut |event| event.parts.iter().try_for_each(|part| self.part(part, everys)))?;
            }
            Part::Event(event, left) => {
                let time_left = left.as_ref().map(|left| -> &dyn Debug { left });
                event.show(&mut |_, event| self.give(Item::Buffered { event, time_left }));
            }
            Part::Started(false) => self.give(Item::NotStarted),
            Part::StartIn(Some((state, arguments))) => {
                self.state = Some(state.position());
                self.give(Item::StartIn);
                if let Some(arguments) = arguments {
                    arguments.show(&mut |name, value| self.give(Item::Field { name, value }));
                }
            }
            Part::Kept(_, None) | Part::Started(true) | Part::StartIn(None) => {}
            // `state` and `frame` follow these.
            Part::Inner(_) | Part::Wait(..) | Part::Called(_) | Part::Arm(..) => {}
        }
        Ok(())
    }

    fn delay<T: Time>(&mut self, awaited: &Awaited<T>) {
        if let Awaited::Delay(clock) = awaited {
            let delay = &clock.timers[0].delay;
            self.give(Item::Delay(Progress { delay, left: &delay.minus(clock.state_time) }));
        }
    }

    fn frame<'v, V: Value + Show<NEEDS_DEBUG>>(&mut self, frame: &'v dyn View<'v, V>, depth: usize) -> Listed {
        if super::count(frame) == 0 {
            self.give(Item::Ended { depth });
        }
        each(frame, &mut |node| {
            node.parts.iter().try_for_each(|part| match part {
                Part::Wait(sequence, frame) => {
                    self.give(Item::Wait { depth, sequence: *sequence, wait: node.number, text: frame.wait() });
                    Ok(())
                }
                Part::Called(called) => self.frame(*called, depth + 1),
                Part::Arm(text, called, awaited) => {
                    let is_over = matches!((called, awaited), (_, Awaited::Nothing) | (None, Awaited::Turn));
                    self.give(Item::Arm { depth, text, is_over });
                    called.map_or(Ok(()), |called| self.frame(called, depth + 1))?;
                    self.delay(awaited);
                    Ok(())
                }
                _ => self.part(part, &mut 0),
            })
        })
    }
}

fn progress<'a, T: Time>(timer: &'a Timer<T>, left: &'a T) -> Option<Progress<'a>> {
    timer.delay().map(|_| Progress { delay: &timer.delay, left })
}
