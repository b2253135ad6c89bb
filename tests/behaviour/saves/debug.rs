//! `Debug` shows all that `==` compares, and no more.

use std::collections::HashMap;

use fsm_runtime::stateful;

use super::knight::{Game, Knight};

#[test]
fn knights_print_the_same_exactly_if_they_are_equal() {
    let mut knights = vec![Knight::builder().start_in(Knight::Dead(0.3)).build()];
    for seed in 0..12 {
        let mut game = Game::default();
        for frame in 0..40 {
            knights.push(game.knight);
            game.play(seed * 100 + frame);
        }
    }
    let texts: Vec<_> = knights.iter().map(|knight| format!("{knight:?}")).collect();
    let by_text: HashMap<_, _> = texts.iter().zip(&knights).collect();
    assert!((100..knights.len()).contains(&by_text.len()), "{} different texts", by_text.len());
    for (knight, text) in knights.iter().zip(&texts) {
        assert!(by_text.iter().all(|(other_text, other)| (*other_text == text) == (*other == knight)), "{text}");
    }
}

stateful! {
    #[derive(Debug)]
    struct Mill;
    events { Stop, Start }
    clock u32;

    state Turning {
        keep field sacks: u8 = 0;
        on Stop => Still;
        state Grinding {
            after 1 => { self.sacks += 1; }
            after 9 => Still;
            every 2 => {}
            sequence { for _ in 0..3 { wait 5; } }
        }
    }
    state Still { on Start => history Turning; }
}

#[test]
fn clocks_timers_and_loops_stand_among_a_states_fields() {
    let mut mill = Mill::new();
    mill.tick(3);
    let expected = "Turning { sacks: 1 } > Grinding { \
        state_time: 3, after: [1 (fired), 9 (6 left)], every: [1 of 2 (1 left)], \
        sequence: #1 wait 5 { range: Rounds { next: 1, left: 2 } } at 3 of 5 (2 left) }";
    assert_eq!(format!("{:?}", mill.state), expected);
}

#[test]
fn history_and_kept_fields_follow_the_active_states() {
    let mut mill = Mill::new();
    mill.send(MillEvent::Stop);
    assert_eq!(format!("{:?}", mill.state), "Still (history: {Turning: Grinding}) (kept: Turning { sacks: 0 })");
}

#[test]
fn a_machine_that_waits_for_its_context_says_so() {
    let text = format!("{:?}", Knight::builder().start_in(Knight::Dead(0.5)).build());
    assert!(text.ends_with("(starts in: Dead { mourning: 0.5 }) (not started) }"), "{text}");
}
