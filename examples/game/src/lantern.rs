//! A lantern: an ordinary struct, with a machine added by the derive.

use fsm_runtime::StateMachine;
use serde::{Deserialize, Serialize};

use crate::geometry::Vec2;

#[derive(Debug, Clone, StateMachine, Serialize, Deserialize)]
#[machine(
    derive(Debug, Clone, Serialize, Deserialize);
    events { Touch }
    clock u32;

    state Unlit { on Touch => Lit; }
    state Lit {
        state Flaring { after 40 => Burning; }
        state Burning;
    }
)]
pub struct Lantern {
    #[state]
    state: LanternMachine,
    pub foot: Vec2,
}

impl Lantern {
    pub const SIZE: Vec2 = Vec2::new(14.0, 40.0);

    pub fn new(foot: Vec2) -> Self {
        Self { state: LanternMachine::default(), foot }
    }

    pub fn flame(&self) -> Vec2 {
        self.foot - Vec2::new(0.0, 19.0)
    }
}
