//! A game's screens on a stack: `cargo run --example screens`.

use fsm_runtime::stateful;

stateful! {
    #[derive(Debug, Clone)]
    struct Game { is_muted: bool = false }

    events { Start, Escape, Menu, Mute, Quit }
    clock u32;
    stack;

    state Title {
        on Start => Playing;
        on Menu => push Options;

        fn draw(&self) {
            print!("[COIN CAVE]");
        }
    }

    // Under a menu it keeps its coins, and its timer stands still.
    state Playing {
        field coins: u32 = 0;

        on Escape => push Paused;
        every 2 => { self.coins += 1; }

        #[while_suspended]
        fn draw(&self) {
            print!("[cave, coins: {}]", self.coins);
        }
    }

    state Paused {
        on Escape => pop;
        on Menu => push Options;
        // A plain transition leaves the whole stack.
        on Quit => Title;

        fn draw(&self) {
            print!("[paused]");
        }
    }

    // `pop` leads back to whichever screen opened it.
    state Options {
        on Mute => { self.is_muted = !self.is_muted; }
        on Escape => pop;

        fn draw(&self) {
            print!("[options, sound: {}]", if self.is_muted { "off" } else { "on" });
        }
    }
}

fn main() {
    use GameEvent::{Escape, Menu, Mute, Quit, Start};

    let mut game = Game::new();
    for key in [Menu, Escape, Start, Escape, Menu, Mute, Escape, Escape, Escape, Quit] {
        print!("{:8}", format!("{key:?}"));
        game.send(key);
        game.tick(3);
        game.draw();
        println!();
    }
}

#[cfg(feature = "explore")]
#[test]
fn no_screen_is_a_trap() {
    let report = fsm_test::Explorer::new(Game::new())
        .events(GameEvent::ALL)
        .ticks([1])
        .after_each_move(|game| game.as_playing_mut().into_iter().for_each(|playing| playing.coins = 0))
        .always("the title ends the game", |game| !(game.is(GameState::Title) && game.is_suspended(GameState::Playing)))
        .can_always_reach(GameState::Title)
        .can_always_reach(GameState::Playing)
        .run()
        .unwrap();
    assert!(report.is_exhaustive() && report.never_taken().is_empty(), "{report}");
}
