//! A game's screens as one struct: `cargo run --example screens`.

use fsm_runtime::stateful;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Nothing,
    Start,
    Coin,
    Spikes,
}

stateful! {
    struct Game { best: u32 = 0 }

    fn on_transition(&mut self, from: GameState, to: GameState) { println!("-- {from} to {to}"); }

    state Title {
        fn update(&mut self, key: Key) {
            if key == Key::Start { self.goto(Loading(1, 0)) }
        }
        fn draw(&self) -> String { format!("COIN CAVE (best: {})", self.best) }
    }

    state Loading(level: u32, score: u32) {
        field percent: u32 = 0;

        fn update(&mut self, _key: Key) {
            self.percent += 50;
            if self.percent == 100 { self.goto(Play(self.level, self.score)) }
        }
        fn draw(&self) -> String { format!("loading level {}: {}%", self.level, self.percent) }
    }

    state Play(level: u32, score: u32) {
        field coins_left: u32 = self.level + 1;

        fn update(&mut self, key: Key) {
            match key {
                Key::Coin => {
                    self.score += 10 * self.level;
                    self.coins_left -= 1;
                    if self.coins_left == 0 { self.goto(Loading(self.level + 1, self.score)) }
                }
                Key::Spikes => self.goto(GameOver(self.score)),
                Key::Nothing | Key::Start => {}
            }
        }
        fn draw(&self) -> String {
            format!("level {}, score {}, {} to collect", self.level, self.score, self.coins_left)
        }
    }

    state GameOver(score: u32) {
        fn on_enter(&mut self) { self.best = self.best.max(self.score); }
        fn update(&mut self, key: Key) {
            if key == Key::Start { self.goto(Title) }
        }
        fn draw(&self) -> String { format!("game over with {} points", self.score) }
    }
}

fn main() {
    use Key::{Coin, Nothing, Spikes, Start};

    let mut game = Game::new();
    for key in [Nothing, Start, Nothing, Nothing, Coin, Coin, Nothing, Nothing, Coin, Spikes, Start] {
        game.update(key);
        println!("{}", game.draw());
    }
}
