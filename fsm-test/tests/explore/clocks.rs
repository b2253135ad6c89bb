//! Time must neither keep a search from ending, nor be forgotten while it matters.

use std::time::Duration;

use fsm_runtime::stateful;
use fsm_test::Explorer;

use crate::assert_says;

#[test]
fn a_clock_that_has_passed_its_timers_makes_no_situation_new() {
    stateful! {
        #[derive(Debug, Clone)]
        struct Oven { is_shut: bool = false }
        clock Duration;
        after Duration::from_secs(1) => {}
        state Heating {
            after Duration::from_secs(2) => {}
            after Duration::from_secs(3) if self.is_shut => Hot;
        }
        state Hot;
    }
    let explorer = Explorer::new(Oven::new()).ticks([Duration::from_secs(1)]);
    // The seconds 0 to 3, and overdue.
    assert_eq!(explorer.run().unwrap().situations(), 5);
    let report = explorer.with_move("shut", |oven| oven.is_shut = true).can_always_reach(OvenState::Hot).run().unwrap();
    assert!(report.is_exhaustive() && report.never_taken().is_empty());
}

#[test]
fn a_clock_that_code_reads_is_never_forgotten() {
    stateful! {
        #[derive(Debug, Clone)]
        struct Egg;
        events { Tap }
        clock u32;
        state Whole {
            after 1 => {}
            on Tap if self.state_time == 40 => Hatched;
        }
        state Hatched;
    }
    let explorer = Explorer::new(Egg::new()).events(EggEvent::ALL).ticks([1]).limit(100).random_moves(0);
    let report = explorer.run().unwrap();
    assert!(report.never_entered().is_empty() && !report.is_exhaustive());
    assert_says(report, &["state_time: 99"]);
}

#[test]
fn a_clock_that_code_only_sets_is_not_read() {
    stateful! {
        #[derive(Debug, Clone)]
        struct Screen { is_dim: bool = false }
        events { Touch }
        state On {
            on Touch => { self.is_dim = false; self.state_time = 0.0; }
            after 1.0 => { self.is_dim = true; }
        }
    }
    let report = Explorer::new(Screen::new()).events(ScreenEvent::ALL).ticks([0.5]).run().unwrap();
    assert!(report.is_exhaustive(), "{report}");
}

#[test]
fn the_rounding_of_float_clocks_makes_no_situation_new() {
    stateful! {
        #[derive(Debug, Clone)]
        struct Beacon;
        every 0.7 => {}
        state Dark { after 0.3 => Lit; }
        state Lit { sequence { wait 0.45; } done => Dark; }
    }
    let report = Explorer::new(Beacon::new()).ticks([1.0 / 60.0, 0.1, 0.25]).run().unwrap();
    // All times are whole frames, and the two cycles of 42 and 45 meet after 630.
    assert!(report.is_exhaustive() && (630..=700).contains(&report.situations()), "{report}");
}

#[test]
fn rounding_does_not_hide_a_tiny_tick() {
    stateful! {
        #[derive(Debug, Clone)]
        struct Glacier;
        state Still { after 0.25 => Moved; }
        state Moved;
    }
    let mut glacier = Glacier::new();
    glacier.tick(0.2499);
    let explorer = Explorer::new(glacier).with_move("wait", |it| it.tick(1e-6)).can_always_reach(GlacierState::Moved);
    let report = explorer.run().unwrap();
    assert!(report.is_exhaustive() && report.never_entered().is_empty());
}

#[test]
fn floats_in_fields_count_as_they_print() {
    stateful! {
        #[derive(Debug, Clone)]
        struct Dial { angle: f64 = 0.0 }
        state Turning;
    }
    let explorer = Explorer::new(Dial::new())
        .with_move("turn", |dial| dial.angle = (dial.angle + 0.25) % 1.0)
        .with_move("break", |dial| dial.angle = f64::NAN);
    assert_eq!(explorer.run().unwrap().situations(), 5);
}

#[test]
fn which_of_two_timers_has_been_overdue_for_longer_is_not_forgotten() {
    stateful! {
        #[derive(Debug, Clone)]
        struct Race { is_on: bool = false, has_lost: bool = false }
        events { Restart }
        clock u32;
        state Waiting {
            after 5 if self.is_on => Outer;
            state Lane {
                on Restart => reenter Lane;
                after 1 if self.is_on => Inner;
            }
        }
        state Outer;
        state Inner;
    }
    let mut race = Race::new();
    race.tick(100);
    // Both are overdue now and after a restart, but only then does the outer one go first.
    let explorer = Explorer::new(race)
        .with_move("restart", |it| (it.send(RaceEvent::Restart), it.tick(10)))
        .with_move("go", |it| (it.is_on = true, it.tick(1), it.is_on = false));
    let report = explorer.run().unwrap();
    assert!(report.is_exhaustive() && report.never_entered().is_empty(), "{report}");
}

#[test]
fn where_that_order_can_shift_the_search_claims_nothing() {
    stateful! {
        #[derive(Debug, Clone)]
        struct Heist { is_seen: bool = false }
        events { Hide }
        clock u32;
        stack;
        after 2 if self.is_seen => {}
        state Sneaking { on Hide => push Hiding; after 1 if self.is_seen => {} }
        state Hiding { on Hide => pop; }
    }
    let report = Explorer::new(Heist::new()).events(HeistEvent::ALL).ticks([1]).random_moves(100).run().unwrap();
    assert!(!report.is_exhaustive());
    assert_says(report, &["overdue"]);
}

#[test]
fn the_locals_and_arms_of_a_sequence_and_buffered_events_tell_situations_apart() {
    stateful! {
        #[derive(Debug, Clone)]
        struct Duel;
        events { Parry }
        clock u32;
        state Circling {
            sequence { for _ in 0..3 { wait 2; } }
            done => Lunging;
        }
        state Lunging { buffer Parry for 1; after 3 => Open; }
        state Open {
            sequence {
                wait first {
                    on Parry => self.goto(Won),
                    2 => self.goto(Lost),
                }
            }
        }
        state Won;
        state Lost;
    }
    let explorer = Explorer::new(Duel::new()).ticks([1]);
    assert_eq!(explorer.run().unwrap().situations(), 6 + 3 + 2 + 1);

    let parry_early = |duel: &mut Duel| duel.is(DuelState::Lunging).then(|| duel.send(DuelEvent::Parry));
    let failure = explorer.with_move("Parry", parry_early).always("no win", |duel| !duel.is(DuelState::Won)).run();
    assert_eq!(failure.unwrap_err().moves()[7..], ["tick 1", "Parry", "tick 1"]);
}
