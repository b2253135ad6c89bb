//! A beetle charges at the player, and lies on its back if it misses.

use fsm_runtime::stateful;
use serde::{Deserialize, Serialize};

use super::components::{Alarmed, Harmful, Look, Slain, Stimulus, Vulnerable, Walks, Watches};
use crate::geometry::Vec2;

stateful! {
    #[derive(Clone, Serialize, Deserialize)]
    pub struct Beetle { shell: u8 = 3 }

    events Stimulus;
    clock u32;

    state Alive {
        component body: Vulnerable = Vulnerable;

        on Struck(power) if power >= self.shell => Squashed;
        on Struck(power) => Flipped { self.shell -= power; }

        state Upright {
            component horn: Harmful = Harmful;
            component anger: Look = Look::AngryBeetle;

            state Patrolling {
                component stroll: Walks = Walks(0.35);
                component eyes: Watches = Watches(Vec2::new(130.0, 16.0));
                component calm: Look = Look::Beetle;
                on Sees => Bristling;
            }
            state Bristling {
                component warning: Alarmed = Alarmed;
                after 32 => Charging;
            }
            state Charging {
                component sprint: Walks = Walks(2.1);
                on Stopped => Flipped;
            }
        }

        state Flipped {
            component belly: Look = Look::FlippedBeetle;
            after 100 => Patrolling;
        }
    }

    state Squashed { component end: Slain = Slain; }
}
