//! The game, and around it all that a save leaves out.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use fsm_runtime::stateful;

use crate::input::{Input, Key};
use crate::log::Log;
use crate::player::Player;
use crate::saves;
use crate::screens::{Game, GameState};
use crate::settings::{Setting, Settings};
use crate::toad::Toad;

stateful! {
    /// A line of text that goes away by itself.
    pub struct Notice;

    events { Say(&'static str) }
    clock u32;

    on Say(text) => Shown(text);

    state Hidden;
    state Shown(pub text: &'static str) { after 150 => Hidden; }
}

pub struct App {
    pub game: Game,
    pub notice: Notice,
    pub settings: Settings,
    pub log: Log,
    save_file: PathBuf,
}

impl App {
    pub fn new(seed: u64, save_file: PathBuf) -> Self {
        Self {
            game: Game::new(seed),
            notice: Notice::new(),
            settings: Settings::default(),
            log: Log::default(),
            save_file,
        }
    }

    /// Runs one frame.
    pub fn update(&mut self, input: &Input) {
        for &key in &input.pressed {
            match key {
                Key::Save => self.quick_save(),
                Key::Load => self.quick_load(),
                Key::Overlay => self.settings.toggle(Setting::Overlay),
                _ => _ = self.game.send(key, &mut self.settings),
            }
        }
        self.game.update(input);
        self.game.tick(1, &mut self.settings);
        self.notice.tick(1);
        self.read_journals();
    }

    fn read_journals(&mut self) {
        self.log.record::<Game>(self.game.journal());
        if let Some(attempt) = self.game.as_attempt_mut() {
            self.log.record::<Player>(attempt.scene.player.journal());
            self.log.record::<Toad>(attempt.scene.toad.journal());
        }
    }

    fn quick_save(&mut self) {
        // A slip of the finger on the title or after the end must not cost a good save.
        let text = if self.game.as_attempt().is_some() && !self.game.is(GameState::GameOver) {
            match saves::save(&self.game, &self.save_file) {
                Ok(()) => "Saved",
                Err(error) => self.report(&error, "Not saved: the file cannot be written"),
            }
        } else {
            "Nothing to save"
        };
        self.notice.send(NoticeEvent::Say(text));
    }

    fn quick_load(&mut self) {
        let text = match saves::load(&self.save_file) {
            Ok(game) => {
                self.game = game;
                self.log = Log::default();
                "Loaded"
            }
            Err(error) if error.kind() == ErrorKind::NotFound => "No quick save yet",
            Err(error) if matches!(error.kind(), ErrorKind::InvalidData | ErrorKind::UnexpectedEof) => {
                self.report(&error, "Not loaded: the save is damaged, or from another version")
            }
            Err(error) => self.report(&error, "Not loaded: the file cannot be read"),
        };
        self.notice.send(NoticeEvent::Say(text));
    }

    /// Prints the cause, which is for the game's maker, and gives back what the player is told.
    fn report(&self, cause: &io::Error, notice: &'static str) -> &'static str {
        eprintln!("{}: {cause}", self.save_file.display());
        notice
    }
}
