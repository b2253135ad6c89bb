//! Writes a sequence.

use serde::ser::{SerializeMap, SerializeStruct};
use serde::{Serialize, Serializer};

use super::{Member, SavedSequence, Stop, WAIT};
use crate::engine::faults::not_active;
use crate::engine::sequence::Awaited;
use crate::serde::save::Save;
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
                to.collect_map([(key, members)])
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
        let stop = self.sequence.stops.get(self.node.number);
        let members = stop.into_iter().flat_map(|stop| {
            let name = move |member: Member| member.name(stop, V::State::SEQUENCES);
            stop.members().map(move |member| (name(member), MemberOf(self, stop, member)))
        });
        let length = members.clone().count();
        if to.is_human_readable() {
            let mut map = to.serialize_map(Some(length))?;
            members.clone().try_for_each(|(name, member)| map.serialize_entry(name, &member))?;
            return map.end();
        }
        let mut fields = to.serialize_struct("Wait", length + 1)?;
        fields.serialize_field(WAIT, &self.sequence.binary_key(self.node.number))?;
        members.clone().try_for_each(|(name, member)| fields.serialize_field(name, &member))?;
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
        match (member, node.parts, awaited) {
            (Member::Local(local), [_, stored @ ..], _) => match &stored[stop.locals[local].position] {
                Part::Local(_, value) => value.serialize(to),
                _ => not_active(),
            },
            (Member::Called(sequence), [.., Part::Called(frame)], _) => {
                FrameOf { sequence, frame: *frame, awaited }.serialize(to)
            }
            (Member::Delay, _, Awaited::Delay(clock)) => {
                Delay { length: Time(clock.timers[0].delay), elapsed: Elapsed(clock.elapsed()) }.serialize(to)
            }
            (Member::Owed, _, Awaited::Tick(clock)) => Elapsed::<V::Time>(clock.elapsed()).serialize(to),
            (Member::Loops, ..) => to.serialize_u32(stop.loops),
            (Member::Local(_) | Member::Called(_) | Member::Delay | Member::Owed, ..) => not_active(),
        }
    }
}
