//! A bat swoops at where it saw the player, then flies home.

use fsm_runtime::stateful;
use serde::{Deserialize, Serialize};

use super::components::{Flies, Harmful, Look, Stimulus, Vulnerable, Watches};
use super::mixins::{Fair, Mortal};
use crate::geometry::Vec2;

stateful! {
    #[derive(Debug, Clone, Serialize, Deserialize)]
    pub struct Bat {
        home: Vec2,
        health: u8 = 1,
    }

    events Stimulus;
    clock u32;

    mixin Mortal;

    state Alive {
        component body: Vulnerable = Vulnerable;
        component calm: Look = Look::Bat;

        state Hovering {
            component ears: Watches = Watches(Vec2::new(170.0, 200.0));
            on Sees(player) => Hunting(player);
        }

        state Hunting(prey: Vec2) {
            component anger: Look = Look::AngryBat;

            mixin Fair(36, Swooping);

            state Swooping {
                component dive: Flies = Flies { to: self.prey, speed: 2.3 };
                component fangs: Harmful = Harmful;
                on Stopped => Returning;
            }
        }

        state Returning {
            component climb: Flies = Flies { to: self.home, speed: 0.8 };
            on Stopped => Hovering;
        }
    }
}
