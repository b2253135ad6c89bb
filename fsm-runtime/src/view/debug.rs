//! `Debug`, as in `Alive { hp: 3 } > [Legs > Standing, Arms > Firing]`.
//!
//! It shows all that `==` compares and nothing else, so two machines print the same exactly if they are equal.

use core::fmt::{self, Debug, DebugStruct, Formatter, from_fn};

use super::{Node, Part, Show, Value, View, count, each};
use crate::engine::clock::{AnyClock, ClockWith, Timer};
use crate::engine::sequence::Awaited;
use crate::engine::states::States;
use crate::engine::time::Time;

/// Writes a machine.
pub fn debug<'v, V: Value + Show<true>>(machine: &'v dyn View<'v, V>, f: &mut Formatter<'_>) -> fmt::Result {
    #[cfg(feature = "inspect")]
    if crate::probe::situation::is_reading() {
        return crate::probe::situation::write(machine, f);
    }
    each(machine, &mut |node| state(&node, f))
}

/// Writes a state or the machine: what it has itself, then what is inside it, then its notes.
fn state<V: Value + Show<true>>(node: &Node<'_, '_, V>, f: &mut Formatter<'_>) -> fmt::Result {
    let is_running = |part: &Part<'_, V>| matches!(part, Part::Clock(_) | Part::Every(_) | Part::Sequence(..));
    let own_name = node.parts.iter().any(is_running).then_some(V::State::MACHINE);
    let name = node.state().map(|state| state.node().name).or(own_name);
    if let Some(name) = name {
        let mut members = f.debug_struct(name);
        add_members(node.parts, &mut members);
        members.finish()?;
    }
    if node.parts.iter().any(|part| matches!(part, Part::Inner(_))) {
        f.write_str(if name.is_some() { " > " } else { "" })?;
        children(node, f)?;
    }
    notes(node.parts, f)
}

fn children<V: Value + Show<true>>(node: &Node<'_, '_, V>, f: &mut Formatter<'_>) -> fmt::Result {
    // A state's number is the position of its first child.
    if !V::State::NODES.get(node.number).is_some_and(|first| first.is_region) {
        return node.children(&mut |child| state(&child, f));
    }
    let mut regions = f.debug_list();
    node.children(&mut |region| {
        regions.entry(&from_fn(|f| state(&region, f)));
        Ok(())
    })?;
    regions.finish()
}

/// Adds what stands in the braces of a state or a wait.
fn add_members<V: Value + Show<true>>(parts: &[Part<'_, V>], members: &mut DebugStruct<'_, '_>) {
    let everys = parts.iter().filter_map(|part| if let Part::Every(clock) = part { Some(*clock) } else { None });
    let mut has_shown_everys = false;
    for part in parts {
        match part {
            Part::Fields(fields) => add_fields(fields, members),
            Part::Local(name, local) => local.show(&mut |_, value| _ = members.field(name, value)),
            Part::Clock(clock) => {
                members.field("state_time", &elapsed(clock));
                if !clock.timers.is_empty() {
                    let timers = || clock.timers.iter().map(|timer| after(timer, clock.state_time));
                    members.field("after", &from_fn(|f| f.debug_list().entries(timers()).finish()));
                }
            }
            Part::Every(_) if has_shown_everys => {}
            Part::Every(_) => {
                has_shown_everys = true;
                members.field("every", &from_fn(|f| f.debug_list().entries(everys.clone().map(round)).finish()));
            }
            Part::Sequence(frame, awaited) => _ = members.field("sequence", &from_fn(|f| sequence(*frame, awaited, f))),
            Part::Inner(_) | Part::Wait(..) | Part::Called(_) | Part::Arm(..) => {}
            Part::Stack(_) | Part::History(_) | Part::Kept(..) | Part::Held(_) => {}
            Part::Buffered(_) | Part::Event(..) | Part::Started(_) | Part::StartIn(_) => {}
        }
    }
}

fn add_fields(fields: &impl Show<true>, members: &mut DebugStruct<'_, '_>) {
    fields.show(&mut |name, value| _ = members.field(name, value));
}

fn notes<V: Value + Show<true>>(parts: &[Part<'_, V>], f: &mut Formatter<'_>) -> fmt::Result {
    parts.iter().try_for_each(|part| note(part, f))
}

/// Writes what follows the active states in parentheses, where there is something to say.
fn note<V: Value + Show<true>>(part: &Part<'_, V>, f: &mut Formatter<'_>) -> fmt::Result {
    match part {
        Part::Stack(stack) if count(*stack) > 0 => {
            f.write_str(" (suspended: ")?;
            let mut list = f.debug_list();
            each(*stack, &mut |content| {
                list.entry(&from_fn(|f| state(&content, f)));
                Ok(())
            })?;
            list.finish()?;
        }
        Part::History(children) if const { !V::REMEMBERED.is_empty() } && children.iter().any(Option::is_some) => {
            f.write_str(" (history: ")?;
            let name = |state: V::State| from_fn(move |f| f.write_str(state.node().name));
            let records = V::REMEMBERED.iter().zip(*children);
            f.debug_map().entries(records.filter_map(|(of, child)| Some((name(*of), name((*child)?))))).finish()?;
        }
        Part::Kept(state, Some(fields)) => {
            f.write_str(" (kept: ")?;
            named(state.node().name, Some(fields), f)?;
        }
        Part::Held(held) => {
            let mut result = Ok(());
            held.show(&mut |name, value| {
                result = result.and_then(|()| {
                    write!(f, " (held {name}: ")?;
                    value.fmt(f)?;
                    f.write_str(")")
                });
            });
            return result;
        }
        Part::Buffered(buffer) => return each(*buffer, &mut |event| notes(event.parts, f)),
        Part::Event(event, time_left) => {
            f.write_str(" (buffered: ")?;
            let mut result = Ok(());
            event.show(&mut |_, event| result = event.fmt(f));
            result?;
            if let Some(left) = time_left {
                write!(f, " for {left:?}")?;
            }
        }
        Part::StartIn(Some((state, arguments))) => {
            f.write_str(" (starts in: ")?;
            named(state.node().name, arguments.as_ref(), f)?;
        }
        Part::Started(false) => f.write_str(" (not started")?,
        _ => return Ok(()),
    }
    f.write_str(")")
}

fn named(name: &str, fields: Option<&impl Show<true>>, f: &mut Formatter<'_>) -> fmt::Result {
    let mut members = f.debug_struct(name);
    if let Some(fields) = fields {
        add_fields(fields, &mut members);
    }
    members.finish()
}

/// Writes a wait with its locals, and then the named sequence that it waits for, or how far its delay has come.
fn sequence<'v, V: Value + Show<true>>(
    frame: &'v dyn View<'v, V>,
    awaited: &Awaited<V::Time>,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    if count(frame) == 0 {
        return f.write_str("ended");
    }
    each(frame, &mut |node| {
        let [Part::Wait(_, wait), ..] = node.parts else { return Ok(()) };
        let mut members = f.debug_struct(wait.wait());
        add_members(node.parts, &mut members);
        members.finish()?;
        match node.parts.last() {
            Some(Part::Called(called)) => {
                f.write_str(" > ")?;
                sequence(*called, awaited, f)
            }
            Some(Part::Arm(..)) => {
                f.write_str(" > ")?;
                arms(node.parts, f)
            }
            _ => progress(awaited, f),
        }
    })
}

/// Writes a list with how far each arm has come.
fn arms<V: Value + Show<true>>(parts: &[Part<'_, V>], f: &mut Formatter<'_>) -> fmt::Result {
    let mut list = f.debug_list();
    for part in parts {
        let Part::Arm(text, frame, awaited) = part else { continue };
        list.entry(&from_fn(|f| match (frame, awaited) {
            (Some(frame), _) => sequence(*frame, awaited, f),
            (None, Awaited::Turn | Awaited::Nothing) => f.write_str("over"),
            (None, _) => f.write_str(text).and_then(|()| progress(awaited, f)),
        }));
    }
    list.finish()
}

/// Writes how far a delay has come, or what a `wait tick` is owed.
fn progress<T: Time>(awaited: &Awaited<T>, f: &mut Formatter<'_>) -> fmt::Result {
    match awaited {
        Awaited::Delay(clock) => write!(f, " at {:?}", round(clock)),
        Awaited::Tick(clock) if !clock.elapsed().is_identical(Time::zero()) => {
            write!(f, " ({:?} owed)", elapsed(clock))
        }
        _ => Ok(()),
    }
}

/// The time on a clock, with only as many digits as `state_time` has if those are all.
fn elapsed<T: Time>(clock: &AnyClock<T>) -> impl Debug {
    let is_short = clock.state_time.widen().is_identical(clock.elapsed());
    from_fn(move |f| if is_short { clock.state_time.fmt(f) } else { clock.elapsed().fmt(f) })
}

/// A timer whose state's clock shows `now`.
fn after<T: Time>(timer: &Timer<T>, now: T) -> impl Debug {
    from_fn(move |f| match timer.delay() {
        Some(delay) if timer.has_fired() => write!(f, "{delay:?} (fired)"),
        Some(delay) => write!(f, "{delay:?} ({:?} left)", delay.minus(now)),
        None => f.write_str("unset"),
    })
}

/// A clock with one timer: an `every`'s, or a delay's.
fn round<T: Time>(clock: &ClockWith<T, 1>) -> impl Debug {
    from_fn(move |f| write!(f, "{:?} of {:?}", elapsed(clock), after(&clock.timers[0], clock.state_time)))
}
