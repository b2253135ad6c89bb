//! The screens, on a stack. The scene is a field of `Attempt`, so it exists exactly as long as there is something to
//! play, and stands still while a menu is pushed over it.

use fsm_runtime::stateful;
use serde::{Deserialize, Serialize};

use crate::input::{Input, Key};
use crate::scene::Scene;
use crate::settings::{Setting, Settings};
use crate::swarm::Swarm;

/// One part of the picture. The screens say which there are, from back to front.
pub enum Layer<'a> {
    Wood(Option<&'a Scene>),
    Title,
    Caption(&'a str),
    Counters(&'a Scene),
    Ending { scene: &'a Scene, frames: u32, is_won: bool },
    Paused,
    Options(Setting),
}

stateful! {
    #[derive(Serialize, Deserialize)]
    pub struct Game {
        seed: u64,
        pub swarm: Swarm = Swarm::new(self.seed),
    }

    events Key;
    context settings: &mut Settings;
    clock u32;
    stack;
    journal;

    state Title {
        on Start => Attempt;
        on Menu => push Options;

        pub fn update(&mut self, _input: &Input) {
            self.swarm.update(None);
        }

        #[while_suspended]
        pub fn draw(&self, paint: &mut dyn FnMut(Layer)) {
            paint(Layer::Wood(None));
            paint(Layer::Title);
        }
    }

    state Attempt {
        pub field scene: Scene = Scene::new(self.seed);
        field frames: u32 = 0;

        on Pause => push Paused;

        state Opening {
            field caption: String = String::new();

            // A save from another version of the scene starts it over.
            #[serde(default)]
            sequence {
                self.scene.focus = self.scene.toad.body.feet.x;
                // The view goes back to the player, also if the scene is skipped.
                defer { self.scene.focus = self.scene.player.body.feet.x; }
                'toad: wait say("Old Snuffer has put out every lantern in the wood.".into());
                'wood: wait all { pan_to_the_player(), say("Without them, the fireflies will not wake.".into()) }
                self.swarm.flare();
                'task: wait say("Light all five, and drive the toad away.".into());
            }

            sequence pan_to_the_player() {
                while self.scene.focus > self.scene.player.body.feet.x {
                    self.scene.focus -= 9.0;
                    'pan: wait tick;
                }
            }

            sequence say(line: String) {
                self.caption.clear();
                for letter in line.chars() {
                    self.caption.push(letter);
                    'letter: wait 2;
                }
                'read: wait 60;
            }

            done => Playing;
            on Start => Playing;

            fn update(&mut self, _input: &Input) {
                self.swarm.update(None);
            }

            #[while_suspended]
            fn draw(&self, paint: &mut dyn FnMut(Layer)) {
                paint(Layer::Wood(Some(&self.scene)));
                paint(Layer::Caption(&self.caption));
            }
        }

        state Playing {
            when self.scene.is_lost() => Lost;
            when self.scene.is_won() => Won;

            fn update(&mut self, input: &Input) {
                self.frames = self.frames.saturating_add(1);
                self.scene.update(input, &mut self.swarm);
            }

            #[while_suspended]
            fn draw(&self, paint: &mut dyn FnMut(Layer)) {
                paint(Layer::Wood(Some(&self.scene)));
                paint(Layer::Counters(&self.scene));
            }
        }

        state GameOver {
            on Start => Attempt;
            on GiveUp | Pause => Title;

            // The wood lives on behind the last words, deaf to the keys.
            fn update(&mut self, _input: &Input) {
                self.scene.update(&Input::default(), &mut self.swarm);
            }

            fn draw(&self, paint: &mut dyn FnMut(Layer)) {
                paint(Layer::Wood(Some(&self.scene)));
                paint(Layer::Ending { scene: &self.scene, frames: self.frames, is_won: self.is(Won) });
            }

            state Lost;
            state Won { every 80 => { self.swarm.flare(); } }
        }
    }

    state Paused {
        on Pause | Start => pop;
        on Menu => push Options;
        on GiveUp => Title;

        #[while_suspended]
        fn draw(&self, paint: &mut dyn FnMut(Layer)) {
            paint(Layer::Paused);
        }
    }

    state Options {
        field chosen: Setting = Setting::ALL[0];

        on Up => { self.chosen = self.chosen.step(-1); }
        on Down => { self.chosen = self.chosen.step(1); }
        on Start | Left | Right => { settings.toggle(self.chosen); }
        on Pause | Menu => pop;

        fn draw(&self, paint: &mut dyn FnMut(Layer)) {
            paint(Layer::Options(self.chosen));
        }
    }
}
