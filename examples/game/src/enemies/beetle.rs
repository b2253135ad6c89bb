//! A beetle charges at the player, and lies on its back if it misses.

use fsm_runtime::stateful;
use serde::{Deserialize, Serialize};

use super::components::{Harmful, Look, Stimulus, Vulnerable, Walks, Watches};
use super::mixins::{Fair, Mortal};
use crate::geometry::Vec2;

stateful! {
    #[derive(Debug, Clone, Serialize, Deserialize)]
    pub struct Beetle { health: u8 = 3 }

    events Stimulus;
    clock u32;

    mixin Mortal;
    on Struck(power) => Flipped { self.health -= power; }

    state Alive {
        component body: Vulnerable = Vulnerable;

        state Upright {
            component horn: Harmful = Harmful;

            state Patrolling {
                component stroll: Walks = Walks(0.35);
                component eyes: Watches = Watches(Vec2::new(130.0, 16.0));
                component calm: Look = Look::Beetle;
                on Sees => Hunting;
            }

            state Hunting {
                component anger: Look = Look::AngryBeetle;

                mixin Fair(32, Charging);

                state Charging {
                    component sprint: Walks = Walks(2.1);
                    on Stopped => Flipped;
                }
            }
        }

        state Flipped {
            component belly: Look = Look::FlippedBeetle;
            after 100 => Patrolling;
        }
    }
}
