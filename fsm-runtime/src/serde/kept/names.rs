//! The names of all kept fields, each with whether the save has a value for it.

use core::fmt::{self, Formatter};

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserializer, Serialize, Serializer};

use super::{KeptField, number_of};
use crate::serde::excerpt::Excerpt;
use crate::serde::load::{Draft, Loader};
use crate::serde::mode::{Key, KeySeed, Mode};
use crate::serde::shape::Saved;

/// The fields, and a test of whether the state with some number has values for its own.
pub struct AllKept<F>(pub &'static [KeptField], pub F);

impl<F: Fn(usize) -> bool> Serialize for AllKept<F> {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        let mut entries = self.0.iter().map(|field| (field.key, self.1(field.owner)));
        if to.is_human_readable() {
            return to.collect_map(entries);
        }
        // As a struct, the names take no room where a format has none.
        let mut members = to.serialize_struct("Kept", self.0.len())?;
        entries.try_for_each(|(key, has_value)| members.serialize_field(key, &has_value))?;
        members.end()
    }
}

impl<'de, L: Draft<'de>, M> Loader<'_, 'de, L, M> {
    pub(in crate::serde) fn read_all_kept<D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        self.kept.has_names = true;
        match self.mode {
            Mode::Bare => from.deserialize_tuple(L::State::KEPT.len(), Names(self)),
            mode => mode.map(from, Names(self)),
        }
    }
}

struct Names<'l, 'a, 'de, L: Draft<'de>, M>(&'l mut Loader<'a, 'de, L, M>);

impl<'de, L: Draft<'de>, M> Names<'_, '_, 'de, L, M> {
    /// Notes the field that `key` names, or else gives the key.
    fn note(&mut self, key: Key<'_>) -> Option<Excerpt> {
        let Key::Name(key) = key else { return None };
        let (state, name) = key.rsplit_once('.').unwrap_or_default();
        let owner = number_of::<L::State>(state);
        let fields = L::State::KEPT;
        let notes = &mut *self.0.loaded.kept_notes;
        let is_it = |field: &KeptField| field.key == key || (Some(field.owner) == owner && field.names.contains(&name));
        if let Some(field) = fields.iter().position(is_it) {
            notes[field].is_listed = true;
        } else if let Some(field) = fields.iter().position(|field| field.has_come_from::<L::State>(owner, name)) {
            notes[field].is_listed_elsewhere = true;
        } else {
            return Some(Excerpt::of(key));
        }
        None
    }
}

impl<'de, L: Draft<'de>, M> Visitor<'de> for Names<'_, '_, 'de, L, M> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a map from the name of each kept field to whether it has a value")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some(unknown) = map.next_key_seed(KeySeed::string(self.0.mode, |key| self.note(key)))? {
            if map.next_value()? {
                self.0.kept.left_over = self.0.kept.left_over.or(unknown);
            }
        }
        Ok(())
    }

    /// Without names, the layout has shown that the fields are the same.
    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        for position in 0..L::State::KEPT.len() {
            list.next_element::<bool>()?.ok_or_else(|| Error::invalid_length(position, &self))?;
        }
        Ok(())
    }
}
