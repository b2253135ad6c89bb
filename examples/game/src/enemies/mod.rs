//! Enemies in a hecs world. Their machines choose components, and systems act on those.

pub mod bat;
pub mod beetle;
pub mod components;
mod mixins;
mod systems;

use hecs::{Component, World};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::bat::Bat;
use self::beetle::Beetle;
use self::components::{Inbox, Serial};
use crate::body::Body;
use crate::effects::Effects;
use crate::geometry::Vec2;
use crate::level;

const SIZE: Vec2 = Vec2::new(12.0, 10.0);

pub struct Enemies {
    pub world: World,
}

impl Enemies {
    pub fn from_level() -> Self {
        let mut roster = Roster { beetles: Vec::new(), bats: Vec::new() };
        for (index, feet) in level::places(level::BEETLE).enumerate() {
            roster.beetles.push((Serial(index), Body::new(feet, SIZE, -1.0), Beetle::new()));
        }
        for (index, feet) in level::places(level::BAT).enumerate() {
            let body = Body::new(feet, SIZE, -1.0);
            roster.bats.push((Serial(roster.beetles.len() + index), body, Bat::new(body.centre())));
        }
        roster.into()
    }

    pub fn update(&mut self, player: &Body, effects: &mut Effects) {
        let world = &mut self.world;
        // Burying comes first, so that the last state lasts for a frame.
        systems::bury(world, effects);
        systems::walk(world);
        systems::fly(world);
        systems::watch(world, player);
        systems::think::<Beetle>(world);
        systems::think::<Bat>(world);
    }

    fn list<M: Component + Clone>(&self) -> Vec<(Serial, Body, M)> {
        let mut query = self.world.query::<(&Serial, &Body, &M)>();
        let mut list: Vec<_> = query.iter().map(|(serial, body, machine)| (*serial, *body, machine.clone())).collect();
        list.sort_by_key(|&(serial, ..)| serial);
        list
    }
}

/// What a save holds. The machines put back every other component.
#[derive(Serialize, Deserialize)]
struct Roster {
    beetles: Vec<(Serial, Body, Beetle)>,
    bats: Vec<(Serial, Body, Bat)>,
}

impl From<Roster> for Enemies {
    fn from(roster: Roster) -> Self {
        let mut world = World::new();
        for (serial, body, beetle) in roster.beetles {
            world.spawn((serial, body, beetle, Inbox::default()));
        }
        for (serial, body, bat) in roster.bats {
            world.spawn((serial, body, bat, Inbox::default()));
        }
        fsm_runtime::hecs::sync::<Beetle>(&mut world);
        fsm_runtime::hecs::sync::<Bat>(&mut world);
        Self { world }
    }
}

impl Serialize for Enemies {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Roster { beetles: self.list(), bats: self.list() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Enemies {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Roster::deserialize(deserializer).map(Self::from)
    }
}
