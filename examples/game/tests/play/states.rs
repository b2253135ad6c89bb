//! The script reaches every state of every machine.

use std::collections::BTreeSet;

use fsm_runtime::StateMachine;
use lanternwood::app::{App, Notice};
use lanternwood::enemies::bat::Bat;
use lanternwood::enemies::beetle::Beetle;
use lanternwood::lantern::Lantern;
use lanternwood::player::Player;
use lanternwood::screens::Game;
use lanternwood::swarm::Firefly;
use lanternwood::toad::Toad;

use crate::pilot::Pilot;
use crate::script;

/// Pairs of a machine's name and a state's.
struct Unreached(BTreeSet<(&'static str, &'static str)>);

impl Unreached {
    fn strike_off<'a, M: StateMachine + 'a>(&mut self, machines: impl IntoIterator<Item = &'a M>) {
        for machine in machines {
            for state in machine.active() {
                self.0.remove(&(M::CHART.name, M::describe(state).name));
            }
        }
    }

    fn watch(&mut self, app: &App) {
        self.strike_off([&app.notice]);
        self.strike_off([&app.game]);
        self.strike_off(app.game.swarm.fireflies.iter().step_by(120));
        if let Some(attempt) = app.game.as_attempt() {
            self.strike_off([&attempt.scene.player]);
            self.strike_off([&attempt.scene.toad]);
            self.strike_off(&attempt.scene.lanterns);
            self.strike_off(&mut attempt.scene.enemies.world.query::<&Beetle>());
            self.strike_off(&mut attempt.scene.enemies.world.query::<&Bat>());
        }
    }
}

#[test]
fn the_script_reaches_every_state_of_every_machine() {
    let charts = [
        Notice::CHART,
        Game::CHART,
        Firefly::CHART,
        Player::CHART,
        Lantern::CHART,
        Beetle::CHART,
        Bat::CHART,
        Toad::CHART,
    ];
    let states = charts.iter().flat_map(|chart| chart.states.iter().map(|state| (chart.name, state.name)));
    let mut unreached = Unreached(states.collect());

    script::play_everything(&mut Pilot::watched("every-state", |app, _| unreached.watch(app)));

    assert_eq!(unreached.0, BTreeSet::new());
}
