//! Writes each part of a state or of the machine.

use core::convert::Infallible;

use serde::ser::{Error, SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

use super::maps::{Entry, StateMap, Variant};
use super::{Parts, Save, has_started, refuse_unsaved};
use crate::engine::clock::AnyClock;
use crate::engine::faults::not_active;
use crate::engine::states::States;
use crate::serde::buffered::save_buffered;
use crate::serde::held::HeldSerializer;
use crate::serde::kept::{ALL_KEPT, AllKept};
use crate::serde::sequences::FrameOf;
use crate::serde::shape::{Owner, Saved, SavedPart, machine_has};
use crate::serde::time::{Elapsed, SavedTime, Time};
use crate::serde::timers::{save_afters, save_everys};
use crate::view::{Node, Part, Value, View, count, each};

/// What a pattern binds in each of the parts of a node that it matches.
macro_rules! all {
    ($node:expr, $pattern:pat => $value:expr) => {
        $node.parts.iter().filter_map(|part| if let $pattern = part { Some($value) } else { None })
    };
}

/// The same for a part that the node's shape says that it has.
macro_rules! the {
    ($node:expr, $pattern:pat => $value:expr) => {
        'found: {
            for part in $node.parts {
                if let $pattern = part {
                    break 'found $value;
                }
            }
            not_active()
        }
    };
}

pub struct PartOf<'a, 'v, V: Value>(pub &'a Node<'a, 'v, V>, pub SavedPart);

impl<V: Save> Serialize for PartOf<'_, '_, V> {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        let Self(node, part) = *self;
        let owner = Owner(node.state());
        match part {
            SavedPart::Fields => the!(node, Part::Fields(fields) => fields).serialize(to),
            SavedPart::StateTime => state_time(owner.name(), the!(node, Part::Clock(clock) => *clock), to),
            SavedPart::Timers => save_afters(owner, &the!(node, Part::Clock(clock) => *clock).timers, to),
            SavedPart::Every => save_everys(owner, all!(node, Part::Every(clock) => *clock), to),
            SavedPart::Sequence => {
                let sequence = owner.sequence().unwrap_or_else(|| not_active());
                the!(node, Part::Sequence(frame, awaited) => FrameOf { sequence, frame: *frame, awaited }).serialize(to)
            }
            SavedPart::Suspended => suspended(the!(node, Part::Stack(stack) => *stack), to),
            SavedPart::Active => active(node, to),
            SavedPart::History if const { machine_has::<V::State>(SavedPart::History) } => {
                history::<V, W>(the!(node, Part::History(children) => children), to)
            }
            SavedPart::Kept if const { machine_has::<V::State>(SavedPart::Kept) } => kept(node, to),
            SavedPart::Held if const { machine_has::<V::State>(SavedPart::Held) } => {
                let held = the!(node, Part::Held(held) => held);
                held.serialize(HeldSerializer { to, rekey: |key| held_key(held, key) })
            }
            SavedPart::Buffered if const { machine_has::<V::State>(SavedPart::Buffered) } => {
                save_buffered(the!(node, Part::Buffered(buffer) => *buffer), to)
            }
            SavedPart::Started => to.serialize_bool(has_started(node)),
            SavedPart::StartIn => waiting_target(start_in(node), to),
            SavedPart::StartAt => start_in(node).map_or_else(|| not_active(), |(state, _)| state.serialize(to)),
            SavedPart::History | SavedPart::Kept | SavedPart::Held | SavedPart::Buffered => not_active(),
        }
    }
}

/// The builder's waiting target, with its arguments.
pub fn start_in<'a, V: Value>(machine: &Node<'a, '_, V>) -> Option<&'a (V::State, Option<V>)> {
    all!(machine, Part::StartIn(Some(target)) => target).next()
}

/// A body can write anything to its clock. Failing now is kinder than a save that will not load.
fn state_time<T: SavedTime, W: Serializer>(owner: &str, clock: &AnyClock<T>, to: W) -> Result<W::Ok, W::Error> {
    Time(clock.state_time).as_clock(owner).map_err(Error::custom)?;
    Elapsed::<T>(clock.elapsed()).serialize(to)
}

fn key_of<V: Save>(child: &Node<'_, '_, V>) -> Variant {
    Variant::of(child.state().unwrap_or_else(|| not_active()))
}

/// A list, since not every format keeps the order of a map.
fn suspended<'v, V: Save, W: Serializer>(stack: &'v dyn View<'v, V>, to: W) -> Result<W::Ok, W::Error> {
    let mut list = to.serialize_seq(Some(count(stack)))?;
    each(stack, &mut |child| list.serialize_element(&Entry(key_of(&child), Parts(child))))?;
    list.end()
}

fn active<V: Save, W: Serializer>(node: &Node<'_, '_, V>, to: W) -> Result<W::Ok, W::Error> {
    let owner = Owner(node.state());
    let regions = owner.children().filter(|region| Owner(Some(*region)).is_saved());
    let mut map = StateMap::new(to, if owner.needs_a_child() { 1 } else { regions.count() })?;
    node.children(&mut |child| {
        let is_left_out = !owner.needs_a_child() && !Owner(child.state()).is_saved();
        if is_left_out { Ok(()) } else { map.add(key_of(&child), &Parts(child)) }
    })?;
    map.end()
}

fn history<V: Save, W: Serializer>(children: &[Option<V::State>], to: W) -> Result<W::Ok, W::Error> {
    let records = V::State::REMEMBERED.iter().zip(children);
    let mut saved = records.filter(|(_, child)| child.is_some() && Owner(**child).is_saved());
    let mut map = to.serialize_map(Some(saved.clone().count()))?;
    saved.try_for_each(|(parent, child)| child.iter().try_for_each(|child| map.serialize_entry(parent, child)))?;
    map.end()
}

fn kept<V: Save, W: Serializer>(machine: &Node<'_, '_, V>, to: W) -> Result<W::Ok, W::Error> {
    let put_away = all!(machine, Part::Kept(state, Some(fields)) => (*state, fields));
    let saved = put_away.filter(|(state, _)| Owner(Some(*state)).is_saved());
    let has_names = !V::State::KEPT.is_empty();
    let mut map = StateMap::new(to, saved.clone().count() + usize::from(has_names))?;
    saved.clone().try_for_each(|(state, fields)| map.add(Variant::of(state), fields))?;
    if has_names {
        let has_value = |owner: usize| {
            saved.clone().any(|(state, _)| Owner(Some(state)).number() == owner) || is_in(machine, owner)
        };
        map.add(Variant(V::State::VALUES.len(), ALL_KEPT), &AllKept(V::State::KEPT, has_value))?;
    }
    map.end()
}

/// Whether the state with this number is `node`, or is active or suspended inside it.
fn is_in<V: Value>(node: &Node<'_, '_, V>, number: usize) -> bool {
    let mut is_found = node.number == number;
    for inside in all!(node, Part::Inner(inside) | Part::Stack(inside) => *inside) {
        let Ok(()) = each::<V, Infallible>(inside, &mut |child| {
            is_found = is_found || is_in(&child, number);
            Ok(())
        });
    }
    is_found
}

/// The key in a save of the component that the derive calls `key`.
fn held_key<V: Save>(held: &V, key: &'static str) -> &'static str {
    match V::State::COMPONENTS.iter().enumerate().find(|(_, component)| component.saved_key == key) {
        Some((position, component)) if held.holds(position) => component.full_key,
        Some((_, component)) => component.empty_key,
        None => key,
    }
}

fn waiting_target<V: Save, W: Serializer>(target: Option<&(V::State, Option<V>)>, to: W) -> Result<W::Ok, W::Error> {
    let mut map = StateMap::new(to, usize::from(target.is_some()))?;
    if let Some((state, arguments)) = target {
        if arguments.is_some() {
            refuse_unsaved(Owner(Some(*state)))?;
        }
        map.add(Variant::of(*state), arguments)?;
    }
    map.end()
}
