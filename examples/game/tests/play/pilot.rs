//! Watches the game and works the keys, as a player would.

use std::fs;
use std::path::{Path, PathBuf};

use lanternwood::app::App;
use lanternwood::input::{Input, Key};
use lanternwood::level::TILE;
use lanternwood::player::{Player, PlayerState};
use lanternwood::scene::Scene;
use lanternwood::toad::Toad;

const PATIENCE: u32 = 1200;

type Watcher<'a> = Box<dyn FnMut(&App, &Input) + 'a>;

pub struct Pilot<'a> {
    pub app: App,
    pub save_file: PathBuf,
    held: Vec<Key>,
    after_each_frame: Watcher<'a>,
}

/// A save file in an empty folder of its own.
pub fn fresh_save_file(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder.join("save.json")
}

impl<'a> Pilot<'a> {
    pub fn new(name: &str) -> Self {
        Self::watched(name, |_, _| {})
    }

    pub fn watched(name: &str, after_each_frame: impl FnMut(&App, &Input) + 'a) -> Self {
        let save_file = fresh_save_file(name);
        let app = App::new(7, save_file.clone());
        Self { app, save_file, held: Vec::new(), after_each_frame: Box::new(after_each_frame) }
    }

    pub fn scene(&self) -> &Scene {
        &self.app.game.as_attempt().expect("a game is on").scene
    }

    pub fn player(&self) -> &Player {
        &self.scene().player
    }

    pub fn toad(&self) -> &Toad {
        &self.scene().toad
    }

    /// From the title or the end, past the opening scene.
    pub fn start(&mut self) {
        self.tap(Key::Start);
        self.tap(Key::Start);
    }

    pub fn notice(&self) -> &str {
        self.app.notice.as_shown().map_or("", |shown| shown.text)
    }

    /// Where the player is, in tiles from the left.
    pub fn column(&self) -> f32 {
        self.player().body.feet.x / TILE as f32
    }

    /// Whether the view is centred on the player.
    pub fn is_in_view(&self) -> bool {
        (self.scene().focus - self.player().body.feet.x).abs() < 16.0
    }

    pub fn hold(&mut self, keys: &[Key], frames: u32) {
        for _ in 0..frames {
            let pressed = keys.iter().copied().filter(|key| !self.held.contains(key)).collect();
            self.held = keys.to_vec();
            let input = Input { held: keys.to_vec(), pressed };
            self.app.update(&input);
            (self.after_each_frame)(&self.app, &input);
        }
    }

    pub fn tap(&mut self, key: Key) {
        self.held.clear();
        self.hold(&[key], 1);
    }

    #[track_caller]
    pub fn hold_until(&mut self, keys: &[Key], is_done: impl Fn(&Self) -> bool) {
        for _ in 0..PATIENCE {
            self.hold(keys, 1);
            if is_done(self) {
                return;
            }
        }
        panic!("stuck on {} at column {}: {:?}", self.app.game.state(), self.column(), self.app.log);
    }

    #[track_caller]
    pub fn hold_until_in(&mut self, keys: &[Key], state: PlayerState) {
        self.hold_until(keys, |pilot| pilot.player().is(state));
    }

    #[track_caller]
    pub fn run_to(&mut self, column: f32) {
        self.hold_until(&[Key::Right], |pilot| pilot.column() >= column);
    }

    /// Jumps to the right, and drops once it is over `column`.
    #[track_caller]
    pub fn jump_to(&mut self, column: f32) {
        self.held.clear();
        self.hold_until(&[Key::Right, Key::Jump], |pilot| pilot.column() >= column);
        self.hold_until_in(&[Key::Jump], PlayerState::Grounded);
    }
}
