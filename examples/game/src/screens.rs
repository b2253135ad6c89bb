//! The screens. The scene is a field of `Attempt`, so it exists exactly as long as there is something to play.

use fsm_runtime::stateful;
use serde::{Deserialize, Serialize};

use crate::input::{Input, Key};
use crate::scene::Scene;
use crate::swarm::Swarm;

stateful! {
    #[derive(Serialize, Deserialize)]
    pub struct Game {
        seed: u64,
        pub swarm: Swarm = Swarm::new(self.seed),
    }

    events Key;
    clock u32;

    state Title {
        on Start => Attempt;

        pub fn update(&mut self, _input: &Input) { self.swarm.update(None); }
    }

    state Attempt {
        pub field scene: Scene = Scene::new(self.seed);
        pub field frames: u32 = 0;

        state Playing {
            on Pause => Paused;
            when self.scene.is_lost() => Lost;
            when self.scene.is_won() => Won;

            fn update(&mut self, input: &Input) {
                self.frames = self.frames.saturating_add(1);
                self.scene.update(input, &mut self.swarm);
            }
        }

        state Paused {
            on Pause | Start => Playing;
            on GiveUp => Title;
        }

        state GameOver {
            on Start => Attempt;
            on GiveUp | Pause => Title;

            // The wood lives on behind the last words, deaf to the keys.
            fn update(&mut self, _input: &Input) { self.scene.update(&Input::default(), &mut self.swarm); }

            state Lost;
            state Won { after 80 => Won { self.swarm.flare(); } }
        }
    }
}
