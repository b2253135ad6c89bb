//! Reads the struct of a state or a machine, from a format with or without names.

use core::fmt::{self, Formatter};

use serde::Deserializer;
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::members::{Members, Names, One};
use super::{Draft, Loader};
use crate::serde::kept::Moves;
use crate::serde::mode::{FORMAT, Mode};
use crate::serde::older;
use crate::serde::shape::{Owner, Saved, SavedPart};

impl<'de, L: Draft<'de>, M: Moves<'de>> Loader<'_, 'de, L, M> {
    pub(super) fn read_machine<D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        self.loaded.record(Owner::MACHINE).is_present = true;
        self.read_parts(Owner::MACHINE, from)
    }

    pub(super) fn read_parts<D: Deserializer<'de>>(&mut self, owner: Owner<L::State>, from: D) -> Result<(), D::Error> {
        let is_described = self.mode == Mode::Described;
        let parts = Parts { loader: self, owner, may_be_blank: false, active_entries: None };
        // serde's buffer refuses to give RON's `()` as a struct.
        if is_described {
            from.deserialize_any(parts)
        } else {
            from.deserialize_struct(owner.struct_name(), possible_names(owner), parts)
        }
    }
}

/// The members that a save may have for `owner`, whichever it has now.
fn possible_names<S: Saved>(owner: Owner<S>) -> &'static [&'static str] {
    if owner.0.is_some() { &SavedPart::NAMES[..=SavedPart::Active as usize] } else { SavedPart::OF_A_MACHINE }
}

pub(super) struct Parts<'l, 'a, 'de, L: Draft<'de>, M> {
    pub loader: &'l mut Loader<'a, 'de, L, M>,
    pub owner: Owner<L::State>,
    /// Whether these may be the blanks that a binary save starts with.
    pub may_be_blank: bool,
    /// The number of entries of `active`, once that has been read.
    pub active_entries: Option<usize>,
}

impl<'de, L: Draft<'de>, M: Moves<'de>> Parts<'_, '_, 'de, L, M> {
    fn read_next<A: SeqAccess<'de>>(&mut self, part: SavedPart, parts: &mut A) -> Result<(), A::Error> {
        let is_optional = part >= SavedPart::Started && self.loader.mode == Mode::Described;
        match parts.next_element_seed(One(&mut *self, part))? {
            None if !is_optional => Err(Error::missing_field(part.name())),
            _ => Ok(()),
        }
    }

    /// Reads the rest of a machine in format 3 that has no names.
    fn read_bare<A: SeqAccess<'de>>(mut self, mut parts: A) -> Result<(), A::Error> {
        let name = self.owner.name();
        if parts.next_element()? != Some(FORMAT) {
            return Err(Error::custom(format_args!("the save has no active state in `{name}`, or an unknown format")));
        }
        if parts.next_element()? != Some(L::State::LAYOUT) {
            return Err(Error::custom(format_args!(
                "the save is of another layout of `{name}`, whose states or fields have changed: \
                 save in a format that stores names to outlive such changes"
            )));
        }
        self.loader.mode = Mode::Bare;
        for part in self.owner.parts(false) {
            self.read_next(part, &mut parts)?;
        }
        Ok(())
    }
}

impl<'de, L: Draft<'de>, M: Moves<'de>> Visitor<'de> for Parts<'_, '_, 'de, L, M> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "the saved parts of `{}`", self.owner.name())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        let is_machine = self.owner == Owner::MACHINE;
        if is_machine && self.loader.mode == Mode::Older {
            self.loader.mode = Mode::Described;
        }
        self.loader.mode.notice(map.size_hint());
        let possible = possible_names(self.owner);
        let mut names = Names::new(possible);
        while let Some(position) = names.next(&mut map)? {
            match (SavedPart::named(possible[position]), possible[position]) {
                (Some(part), _) => map.next_value_seed(One(&mut self, part))?,
                (None, "format") if map.next_value::<u32>()? == FORMAT => self.loader.mode = Mode::Described,
                (None, "format") => return Err(Error::custom("the save is in an unknown format")),
                // With names, neither the blanks nor the layout matter.
                (None, _) => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        if is_machine && self.active_entries.is_none() { Err(Error::missing_field("active")) } else { Ok(()) }
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut parts: A) -> Result<(), A::Error> {
        self.loader.mode.notice(parts.size_hint());
        let mode = self.loader.mode;
        self.may_be_blank = self.owner == Owner::MACHINE;
        let own = self.owner.parts(mode == Mode::Described);
        for part in if mode == Mode::Older { older::parts(own, L::State::COMPONENTS) } else { own } {
            self.read_next(part, &mut parts)?;
            if self.may_be_blank && part == SavedPart::Active {
                self.may_be_blank = false;
                if self.active_entries == Some(0) {
                    return self.read_bare(parts);
                }
            }
        }
        Ok(())
    }

    /// RON spells a struct without fields like a unit, and cannot tell them apart when serde buffers it.
    fn visit_unit<E: Error>(self) -> Result<(), E> {
        if self.owner == Owner::MACHINE { Err(E::missing_field("active")) } else { Ok(()) }
    }
}

impl<'de, L: Draft<'de>, M: Moves<'de>> Members<'de> for Parts<'_, '_, 'de, L, M> {
    type Member = SavedPart;

    fn read<D: Deserializer<'de>>(&mut self, part: SavedPart, from: D) -> Result<(), D::Error> {
        self.read_part(part, from)
    }
}
