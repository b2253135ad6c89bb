//! Writes a machine.

use serde::ser::{Error, SerializeMap, SerializeStruct};
use serde::{Serialize, Serializer};

use super::Kept;
use super::history::Records;
use super::parts::{ACTIVE, FIELDS, HELD, HISTORY, KEPT, Owner, START_IN, STARTED, STATE_TIME, Saved, TIMERS};
use super::time::{SavedTime, Time};
use super::timers::SavingTimers;
use crate::engine::clock::AnyClock;
use crate::engine::target::Target;

/// Something that writes entries of a map whose keys are states. Pairs join any number of them.
pub trait Save {
    /// The number of entries, which some formats need first.
    fn count(&self) -> usize {
        1
    }

    /// Writes the entries.
    fn save<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error>;
}

impl Save for () {
    fn count(&self) -> usize {
        0
    }

    fn save<M: SerializeMap>(&self, _: &mut M) -> Result<(), M::Error> {
        Ok(())
    }
}

impl<A: Save, B: Save> Save for (A, B) {
    fn count(&self) -> usize {
        self.0.count() + self.1.count()
    }

    fn save<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        self.0.save(map)?;
        self.1.save(map)
    }
}

impl<T: Save> Save for &T {
    fn count(&self) -> usize {
        T::count(self)
    }

    fn save<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        T::save(self, map)
    }
}

impl<S: Serialize, K: Serialize> Save for Kept<S, &Option<K>> {
    fn count(&self) -> usize {
        self.1.iter().count()
    }

    fn save<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        self.1.iter().try_for_each(|kept| map.serialize_entry(&self.0, kept))
    }
}

struct AsMap<T>(T);

impl<T: Save> Serialize for AsMap<T> {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        let mut map = to.serialize_map(Some(self.0.count()))?;
        self.0.save(&mut map)?;
        map.end()
    }
}

/// The parts that states and machines share.
struct Common<'a, F, T, I> {
    owner: Owner,
    fields: &'a F,
    clock: &'a AnyClock<T>,
    inner: I,
}

impl<F: Serialize, T: SavedTime, I: Save> Common<'_, F, T, I> {
    fn write<W: SerializeStruct>(&self, part: &'static str, to: &mut W) -> Result<(), W::Error> {
        match part {
            FIELDS => to.serialize_field(part, self.fields),
            // A body can write anything to its clock. Failing now is kinder than a save that will not load.
            STATE_TIME => to.serialize_field(part, &Time(self.clock.state_time).checked(self.owner, Error::custom)?),
            TIMERS => to.serialize_field(part, &SavingTimers(self.owner, self.clock)),
            _ => to.serialize_field(ACTIVE, &AsMap(&self.inner)),
        }
    }
}

impl<F: Serialize, T: SavedTime, I: Save> Serialize for Common<'_, F, T, I> {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        let parts = self.owner.shape.parts;
        let mut state = to.serialize_struct(self.owner.struct_name(), parts.len())?;
        parts.iter().try_for_each(|part| self.write(part, &mut state))?;
        state.end()
    }
}

/// Writes the entry of an active state. Its shape says which of the parts count.
pub fn save_state<M: SerializeMap, S: Saved + Serialize, T: SavedTime>(
    map: &mut M,
    state: S,
    fields: &impl Serialize,
    clock: &AnyClock<T>,
    inner: impl Save,
) -> Result<(), M::Error> {
    map.serialize_entry(&state, &Common { owner: Owner::state(state), fields, clock, inner })
}

/// The error for a state that is marked `skip`.
pub fn unsaved<S: Saved, E: Error>(state: S) -> E {
    let (machine, state) = (S::MACHINE, state.node().name);
    E::custom(format_args!("`{machine}` cannot be saved in `{state}`, which serde is told to skip"))
}

/// A machine's parts. Its shape says which of them count.
#[allow(missing_docs, reason = "each is a part of the same name")]
pub struct Saving<'a, S, T, I, K, H, A> {
    pub clock: &'a AnyClock<T>,
    pub active: I,
    pub history: &'a [Option<S>],
    pub kept: K,
    pub held: &'a H,
    pub started: bool,
    pub start_in: Option<&'a Target<S, A>>,
}

/// Writes a whole machine.
pub fn save_machine<W: Serializer, S: Saved + Serialize, T: SavedTime>(
    to: W,
    machine: Saving<'_, S, T, impl Save, impl Save, impl Serialize, impl Save>,
) -> Result<W::Ok, W::Error> {
    let Saving { clock, active, history, kept, held, started, start_in } = machine;
    let owner = Owner::machine::<S>();
    let common = Common { owner, fields: &(), clock, inner: active };
    // These two come last, so leaving them out shifts nothing. A binary format could not tell that they are missing.
    let is_for_people = to.is_human_readable();
    let is_written = |part: &&&str| match **part {
        STARTED => !is_for_people || !started,
        START_IN => !is_for_people || start_in.is_some(),
        _ => true,
    };
    let parts = owner.shape.parts.iter().filter(is_written);
    let mut machine = to.serialize_struct(owner.struct_name(), parts.clone().count())?;
    for &part in parts {
        match part {
            HISTORY => machine.serialize_field(part, &AsMap(Records(history))),
            KEPT => machine.serialize_field(part, &AsMap(&kept)),
            HELD => machine.serialize_field(part, held),
            STARTED => machine.serialize_field(part, &started),
            START_IN => machine.serialize_field(part, &AsMap(start_in)),
            _ => common.write(part, &mut machine),
        }?;
    }
    machine.end()
}
