//! One attempt at the level, and the order of things in a frame.

use fsm_runtime::Outcome;
use serde::{Deserialize, Serialize};

use crate::effects::{Effects, Stuff};
use crate::enemies::Enemies;
use crate::input::Input;
use crate::lantern::{Lantern, LanternEvent, LanternState};
use crate::player::{Player, PlayerState};
use crate::swarm::Swarm;
use crate::toad::Toad;
use crate::{combat, level};

#[derive(Serialize, Deserialize)]
pub struct Scene {
    pub player: Player,
    pub enemies: Enemies,
    pub toad: Toad,
    pub lanterns: Vec<Lantern>,
    pub effects: Effects,
    /// The x that the view is centred on. It trails the player.
    pub focus: f32,
}

impl Scene {
    pub fn new(seed: u64) -> Self {
        let start = level::places(level::PLAYER).next().expect("the map has a start");
        Self {
            player: Player::new(start),
            enemies: Enemies::from_level(),
            toad: Toad::new(level::places(level::TOAD).next().expect("the map has a toad")),
            lanterns: level::places(level::LANTERN).map(Lantern::new).collect(),
            effects: Effects::new(seed),
            focus: start.x,
        }
    }

    pub fn update(&mut self, input: &Input, swarm: &mut Swarm) {
        self.effects.update();
        self.player.update(input, &mut self.effects);
        combat::fight(&mut self.enemies.world, &mut self.player, input, &mut self.effects);
        self.enemies.update(&self.player.body, &mut self.effects);
        combat::duel(&mut self.toad, &mut self.player, input, &mut self.effects);
        self.toad.update(&self.player.body, &mut self.effects);
        self.light_lanterns(swarm);
        swarm.update(Some(self.player.body.centre()));
        self.focus += (self.player.body.feet.x + self.player.body.facing * 16.0 - self.focus) * 0.08;
    }

    pub fn lanterns_lit(&self) -> usize {
        self.lanterns.iter().filter(|lantern| lantern.is(LanternState::Lit)).count()
    }

    pub fn is_won(&self) -> bool {
        self.toad.is_done() && self.lanterns.iter().all(|lantern| lantern.is(LanternState::Burning))
    }

    pub fn is_lost(&self) -> bool {
        self.player.is(PlayerState::Dead)
    }

    fn light_lanterns(&mut self, swarm: &mut Swarm) {
        for lantern in &mut self.lanterns {
            lantern.tick(1);
            let is_touched =
                self.player.is(PlayerState::Alive) && self.player.body.touches(lantern.flame(), Lantern::SIZE);
            if is_touched && lantern.send(LanternEvent::Touch) == Outcome::Transitioned {
                self.player.rest_at(lantern.foot);
                self.effects.burst(Stuff::Ember, lantern.flame(), 36);
                swarm.flare();
            }
        }
    }
}
