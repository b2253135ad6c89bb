//! Writes a sequence.

use serde::ser::{SerializeMap, SerializeStruct};
use serde::{Serialize, Serializer};

use super::{Member, SavedSequence, Stop, StopKind, WAIT};
use crate::engine::faults::not_active;
use crate::engine::sequence::Awaited;
use crate::serde::save::{Save, map_of_one};
use crate::serde::shape::Saved;
use crate::serde::time::{Elapsed, SavedTime, Time};
use crate::view::{Node, Part, Value, View, count, first};

/// A sequence's optional frame, and what its innermost frame waits for.
pub struct FrameOf<'v, V: Value> {
    /// Its position in [`Saved::SEQUENCES`].
    pub sequence: usize,
    pub frame: &'v dyn View<'v, V>,
    pub awaited: &'v Awaited<V::Time>,
}

impl<'v, V: Save> Serialize for FrameOf<'v, V> {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        let sequence = &V::State::SEQUENCES[self.sequence];
        let write = |node: Node<'_, 'v, V>| -> Result<W::Ok, W::Error> {
            let key = sequence.key(node.number);
            let number = node.number as u32;
            let members = Members { sequence, node, awaited: self.awaited };
            if to.is_human_readable() {
                map_of_one(key, &members, to)
            } else {
                to.serialize_newtype_variant("Wait", number, key, &members)
            }
        };
        if count(self.frame) == 0 {
            return write(Node { number: sequence.stops.len(), parts: &[] });
        }
        first(self.frame, write).unwrap_or_else(|| not_active())
    }
}

struct Members<'a, 'v, V: Value> {
    sequence: &'static SavedSequence,
    node: Node<'a, 'v, V>,
    awaited: &'v Awaited<V::Time>,
}

impl<V: Save> Serialize for Members<'_, '_, V> {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        let stop = self.sequence.stop(self.node.number);
        let length = stop.members().count();
        if to.is_human_readable() {
            let mut map = to.serialize_map(Some(length))?;
            for member in stop.members() {
                map.serialize_entry(member.name(stop, V::State::SEQUENCES), &MemberOf(self, stop, member))?;
            }
            return map.end();
        }
        let mut fields = to.serialize_struct("Wait", length + 1)?;
        fields.serialize_field(WAIT, &self.sequence.binary_key(self.node.number))?;
        for member in stop.members() {
            fields.serialize_field(member.name(stop, V::State::SEQUENCES), &MemberOf(self, stop, member))?;
        }
        fields.end()
    }
}

#[derive(Serialize)]
#[serde(bound = "")]
struct Delay<T: SavedTime> {
    length: Time<T>,
    elapsed: Elapsed<T>,
}

struct MemberOf<'a, 'v, V: Value>(&'a Members<'a, 'v, V>, &'static Stop, Member);

impl<V: Save> Serialize for MemberOf<'_, '_, V> {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        let Self(Members { node, awaited, .. }, stop, member) = *self;
        let arm = |position: usize| match &node.parts[node.parts.len() - stop.arms.len() + position] {
            Part::Arm(_, frame, awaited) => (*frame, *awaited),
            _ => not_active(),
        };
        match (member, node.parts) {
            (Member::Local(local), [_, stored @ ..]) => match &stored[stop.locals[local].position] {
                Part::Local(_, value) => value.serialize(to),
                _ => not_active(),
            },
            (Member::Called(sequence), [.., Part::Called(frame)]) => {
                FrameOf { sequence, frame: *frame, awaited }.serialize(to)
            }
            (Member::Delay | Member::Owed, _) => write_time(stop.kind, awaited, to),
            (Member::Arm(position), _) => match (stop.arms[position].called, arm(position)) {
                (Some(sequence), (Some(frame), awaited)) => FrameOf { sequence, frame, awaited }.serialize(to),
                (_, (_, awaited)) => write_time(stop.arms[position].kind, awaited, to),
            },
            (Member::IsOver(position), _) => {
                to.serialize_bool(matches!(arm(position).1, Awaited::Turn | Awaited::Nothing))
            }
            (Member::Loops, _) => to.serialize_u32(stop.loops),
            (Member::Local(_) | Member::Called(_), _) => not_active(),
        }
    }
}

/// Writes a delay, or what a `wait tick` is owed. An arm that is over has zeros, since binary has a place for them.
fn write_time<T: SavedTime, W: Serializer>(kind: StopKind, awaited: &Awaited<T>, to: W) -> Result<W::Ok, W::Error> {
    let (length, elapsed) = match awaited {
        Awaited::Delay(clock) | Awaited::Tick(clock) => (clock.timers[0].delay, clock.elapsed()),
        _ => (T::zero(), T::zero().widen()),
    };
    match kind {
        StopKind::Delay => Delay { length: Time(length), elapsed: Elapsed(elapsed) }.serialize(to),
        _ => Elapsed::<T>(elapsed).serialize(to),
    }
}
