//! Finds the `keep component` that a saved key stands for, in a machine that may have changed since.

use core::fmt::{self, Formatter};

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, Unexpected, Visitor};

use super::Component;
use crate::serde::excerpt::Excerpt;

pub enum Key {
    /// The key that the derive reads it by, and whether `null` stands for a value.
    Known { key: &'static str, is_full: bool },
    /// It could be any of the components with this name.
    Ambiguous(&'static str),
    /// Its component has been removed or renamed. It has the key if that says that there is a value.
    Unknown(Option<Excerpt>),
}

#[derive(Clone, Copy)]
pub struct Keys {
    pub components: &'static [Component],
    /// The keys that the derive reads, aliases included.
    pub derived: &'static [&'static str],
}

impl Keys {
    fn find(self, saved: &str) -> Key {
        if let Some(key) = self.derived.iter().find(|key| **key == saved) {
            return Key::Known { key, is_full: false };
        }
        let (key, is_full) = saved.split_once('.').map_or((saved, false), |(_, key)| (key, true));
        let known = |found: &Component| Key::Known { key: found.loaded_key, is_full: is_full && !found.has_own_reader };
        if let Some(component) = self.in_its_state(saved) {
            return known(component);
        }
        // The save names no state, or the component has moved. A namesake's key still says which state it is in.
        let mut candidates = self.components.iter().filter(|component| component.former_keys.contains(&key));
        let present = candidates.clone().find(|component| component.loaded_key == key);
        match (present, candidates.next(), candidates.next()) {
            (Some(component), ..) | (_, Some(component), None) => known(component),
            (_, Some(component), Some(_)) => Key::Ambiguous(component.name),
            (_, None, _) => Key::Unknown(is_full.then(|| Excerpt::of(saved))),
        }
    }

    /// The component that a full key names in the state that it names.
    fn in_its_state(self, saved: &str) -> Option<&'static Component> {
        let mut candidates = self.components.iter().filter_map(|component| {
            let key = component.owners.iter().find_map(|owner| saved.strip_prefix(owner)?.strip_prefix('.'))?;
            Some((component, key))
        });
        let exact = candidates.clone().find(|(component, key)| component.former_keys.contains(key));
        // A namesake's key has its state's name in Rust, which may have changed behind a `rename`.
        let is_namesake = |(component, key): &(&Component, &str)| {
            key.strip_prefix(component.name).is_some_and(|rest| rest.starts_with("_in_"))
        };
        exact.or_else(|| candidates.find(is_namesake)).map(|(component, _)| component)
    }
}

impl<'de> DeserializeSeed<'de> for Keys {
    type Value = Key;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Key, D::Error> {
        from.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Keys {
    type Value = Key;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a `keep component`")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<Key, E> {
        Ok(self.find(key))
    }

    fn visit_bytes<E: Error>(self, key: &[u8]) -> Result<Key, E> {
        core::str::from_utf8(key).map(|key| self.find(key)).map_err(|_| E::invalid_value(Unexpected::Bytes(key), &self))
    }

    fn visit_u64<E: Error>(self, position: u64) -> Result<Key, E> {
        let read = self.components.iter().filter(|component| self.derived.contains(&component.loaded_key));
        let found = read.zip(0..).find(|(_, number)| *number == position);
        Ok(found.map_or(Key::Unknown(None), |(component, _)| Key::Known { key: component.loaded_key, is_full: false }))
    }
}
