//! The explorer, as a game's tests use it. `tests/random_charts` in the repository compares it with brute force.

mod clocks;
mod failures;
mod limits;
#[cfg(feature = "page")]
mod page;
mod reports;
mod saves;
mod worlds;

use fsm_test::Explorer;

fsm_runtime::stateful! {
    #[derive(Debug, Clone)]
    struct Lift { is_jammed: bool = false }
    events { Call, Jam, Ring }
    clock u32;

    state Down { on Call if !self.is_jammed => Rising; }
    state Rising {
        on Jam => { self.is_jammed = true; }
        after 3 => Up;
    }
    state Up {
        on Call => Down;
        on Ring if false => Roof;
    }
    state Roof;
}

fn lift() -> Explorer<Lift> {
    Explorer::new(Lift::new()).events(LiftEvent::ALL).ticks([1])
}

#[track_caller]
fn assert_says(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    for part in parts {
        assert!(message.contains(part), "{part:?} is missing from:\n{message}");
    }
}
