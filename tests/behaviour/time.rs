//! `tick`, `after`, `state_time` and the five clocks.

use core::time::Duration;

use fsm_runtime::stateful;

use crate::panic_message;

macro_rules! clocks {
    ($($test:ident: $clock:ty, $unit:expr;)*) => {$(
        #[test]
        fn $test() {
            stateful! {
                struct Lamp { flips: u32 = 0 }
                clock $clock;
                state Off { after $unit + $unit => On { self.flips += 1; } }
                state On { after $unit + $unit => Off; }
                fn age(&self) -> $clock { self.state_time }
            }
            let (mut lamp, unit): (_, $clock) = (Lamp::new(), $unit);
            let long = unit + unit + unit + unit + unit;
            lamp.tick(long);
            assert_eq!((lamp.state(), lamp.flips, lamp.age()), (LampState::Off, 1, long));
            lamp.tick(unit);
            assert_eq!((lamp.state(), lamp.flips), (LampState::On, 2));
        }
    )*};
}

clocks! {
    left_over_time_carries_with_f32: f32, 0.25;
    left_over_time_carries_with_f64: f64, 0.25;
    left_over_time_carries_with_u32: u32, 3;
    left_over_time_carries_with_u64: u64, 1 << 40;
    left_over_time_carries_with_duration: Duration, Duration::from_millis(7);
}

stateful! {
    #[derive(Debug, Clone, PartialEq)]
    struct Fuse { delay: f32, asked: u32 = 0, beeps: u32 = 0 }

    state Lit {
        field bonus: f32 = 0.0;
        fn on_enter(&mut self) { self.bonus = 1.0; }
        after { self.asked += 1; self.delay + self.bonus } => Spent;
        after 0.25 => { self.beeps += 1; self.state_time -= 0.125 * (self.beeps < 3) as u8 as f32; }
        fn age(&self) -> f32 { self.state_time }
    }
    state Spent { fn age(&self) -> f32 { self.state_time } }
}

#[test]
fn a_delay_is_evaluated_once_after_on_enter() {
    let mut fuse = Fuse::new(1.0);
    fuse.delay = 0.0;
    fuse.tick(1.5);
    assert_eq!((fuse.state(), fuse.asked), (FuseState::Lit, 1));
}

#[test]
fn a_timer_fires_again_only_if_the_clock_is_set_back() {
    let mut fuse = Fuse::new(9.0);
    fuse.tick(2.0);
    assert_eq!((fuse.beeps, fuse.age()), (3, 1.75));
}

#[test]
fn a_negative_delay_is_zero_but_still_waits_for_a_tick() {
    let mut fuse = Fuse::new(-5.0);
    assert_eq!(fuse.state(), FuseState::Lit);
    fuse.tick(0.0);
    assert_eq!(fuse.state(), FuseState::Spent);
}

#[test]
fn an_infinite_delay_never_fires_and_clocks_saturate() {
    let mut fuse = Fuse::new(f32::INFINITY);
    (0..3).for_each(|_| fuse.tick(f32::MAX));
    assert_eq!((fuse.state(), fuse.age()), (FuseState::Lit, f32::MAX));
}

#[test]
fn a_nan_delay_panics_and_names_the_state() {
    assert_eq!(panic_message(|| Fuse::new(f32::NAN)), "the delay of an `after` in `Lit` is NaN, in the machine `Fuse`");
}

#[test]
fn a_bad_dt_changes_nothing() {
    let mut fuse = Fuse::new(1.0);
    let before = fuse.clone();
    for dt in [-0.5, f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert!(panic_message(|| fuse.tick(dt)).starts_with("`Fuse` cannot tick by"));
        assert_eq!(fuse, before);
    }
}

#[test]
fn float_rounding_never_makes_a_timer_fire_twice_or_late() {
    stateful! {
        struct Egg { delay: f32, rings: u32 = 0 }
        state Boiling {
            after self.delay => { self.rings += 1; }
            fn is_done(&self) -> bool { self.state_time >= self.delay }
        }
    }
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..2000 {
        let mut egg = Egg::new(rng.f32() * 3.0);
        for _ in 0..12 {
            egg.tick(rng.f32() * 0.7);
            assert_eq!(egg.rings, u32::from(egg.is_done()));
        }
    }
}

stateful! {
    struct Clockwork { log: Vec<&'static str> = Vec::new() }
    events { Knock, Chime }
    clock u32;

    on Knock => { self.log.push("knock"); }
    on Chime => { self.log.push("chime"); }

    state Wound {
        after 2 => { self.log.push("timer"); self.send(Chime); }
        fn skip(&mut self) { self.tick(5); self.send(Knock); self.log.push("method"); }
    }
    #[allow(unreachable_state)]
    state Stuck { after 0 => Stuck; }
    #[allow(unreachable_state)]
    state Spinning { after 1 => Spinning { self.tick(1); } }
}

#[test]
fn a_tick_within_a_step_runs_in_full_before_the_next_request() {
    let mut clockwork = Clockwork::new();
    clockwork.skip();
    assert_eq!(clockwork.log, ["method", "timer", "chime", "knock"]);
}

#[test]
fn timers_that_never_use_up_the_tick_are_an_endless_loop() {
    for state in [ClockworkState::Stuck, ClockworkState::Spinning] {
        let message = panic_message(|| Clockwork::builder().start_in(state).build().tick(1));
        assert!(message.contains("endless") && message.contains(state.name()), "{message}");
    }
}

#[test]
fn endless_ticks_fit_the_stack_of_a_main_thread_on_windows() {
    let spin = || panic_message(|| Clockwork::builder().start_in(ClockworkState::Spinning).build().tick(1));
    let message = std::thread::Builder::new().stack_size(1 << 20).spawn(spin).unwrap().join().unwrap();
    assert!(message.contains("endless"), "{message}");
}

#[test]
fn when_is_tried_as_the_machine_is_built() {
    stateful! {
        struct Ghost { hp: i32 }
        state Alive { when self.hp <= 0 => Dead; }
        state Dead;
    }
    assert_eq!([1, 0].map(|hp| Ghost::new(hp).state()), [GhostState::Alive, GhostState::Dead]);
}
