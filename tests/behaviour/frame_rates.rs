//! Play on a float clock does not depend on the frame rate.

use fastrand::Rng;
use fsm_runtime::stateful;

const RATES: [u32; 8] = [24, 30, 50, 60, 90, 144, 240, 1000];

macro_rules! whole_frames {
    ($($test:ident: $clock:ty;)*) => {$(
        #[test]
        fn $test() {
            stateful! {
                struct Relay { delays: Vec<$clock>, leg: usize = 0 }
                clock $clock;
                state Running { after self.delays[self.leg % self.delays.len()] => Running { self.leg += 1; } }
            }
            let mut rng = Rng::with_seed(1);
            for rate in RATES {
                let frames: Vec<u32> = (0..60).map(|leg| rng.u32(1..if leg % 20 == 0 { 20_000 } else { 200 })).collect();
                let mut relay = Relay::new(frames.iter().map(|count| *count as $clock / rate as $clock).collect());
                for (leg, count) in frames.into_iter().enumerate() {
                    (1..count).for_each(|_| relay.tick(1.0 / rate as $clock));
                    assert_eq!(relay.leg, leg, "early at {rate} Hz");
                    relay.tick(1.0 / rate as $clock);
                    assert_eq!(relay.leg, leg + 1, "late at {rate} Hz");
                }
            }
        }
    )*};
}

whole_frames! {
    each_delay_of_a_chain_ends_on_its_frame_with_f32: f32;
    each_delay_of_a_chain_ends_on_its_frame_with_f64: f64;
}

#[test]
fn a_clock_keeps_time_after_a_year_and_can_still_be_written() {
    stateful! {
        struct Server { beeps: u32 = 0 }
        state Up {
            after 1.0 => { self.beeps += 1; }
            fn set(&mut self, time: f32) { self.state_time = time; }
            fn uptime(&self) -> f32 { self.state_time }
        }
    }
    let mut server = Server::new();
    server.set(31_536_000.0);
    (0..144 * 1001).for_each(|_| server.tick(1.0 / 144.0));
    assert!((server.uptime() - 31_537_001.0).abs() <= 1.0, "{}", server.uptime());
    server.set(0.0);
    let beeps = [143, 1].map(|frames| {
        (0..frames).for_each(|_| server.tick(1.0 / 144.0));
        server.beeps
    });
    assert_eq!(beeps, [1, 2]);
}

#[test]
fn a_long_tick_has_every_round() {
    stateful! {
        struct Farm { crops: u32 = 0 }
        state Growing { every 0.1 => { self.crops += 1; } }
    }
    for seconds in [1, 60, 600, 3600] {
        let mut farm = Farm::new();
        farm.tick(seconds as f32);
        assert_eq!(farm.crops, seconds * 10);
    }
}

stateful! {
    struct Duel { tenths: [u32; 6], log: Vec<&'static str> = Vec::new(), slid: f64 = 0.0 }

    fn delay(&self, position: usize) -> f32 { self.tenths[position] as f32 / 10.0 }

    region Hero {
        state Poisoned {
            every self.delay(0) => { self.log.push("poison"); }
            after self.delay(1) * 3.0 => Sliding { self.log.push("cured"); }
        }
        state Sliding {
            sequence { loop { let dt = wait tick; self.slid += f64::from(dt); } }
            after self.delay(2) => Poisoned { self.log.push("stopped"); }
        }
    }
    region Foe {
        state Firing {
            sequence { for _ in 0..3 { wait self.delay(3); self.log.push("shot"); } }
            done => Resting;
        }
        state Resting { after self.delay(4) => Firing { self.log.push("rested"); } }
    }
    every self.delay(5) => { self.log.push("thunder"); }
}

#[test]
fn the_same_play_takes_the_same_transitions_at_any_frame_rate() {
    const SECONDS: u32 = 30;
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let tenths = [(); 6].map(|()| rng.u32(1..12));
        let mut at_once = Duel::new(tenths);
        at_once.tick(SECONDS as f32);
        for rate in [RATES[rng.usize(..RATES.len() - 1)], rng.u32(1..200)] {
            let mut duel = Duel::new(tenths);
            (0..SECONDS * rate).for_each(|_| duel.tick(1.0 / rate as f32));
            assert_eq!(duel.log, at_once.log, "seed {seed} at {rate} Hz");
            if duel.is(DuelState::Poisoned) {
                let slides = duel.log.iter().filter(|line| **line == "stopped").count() as f64;
                let distance = slides * f64::from(duel.delay(2));
                assert!((duel.slid - distance).abs() < 1e-3 && (at_once.slid - distance).abs() < 1e-3, "seed {seed}");
            }
        }
    }
}

#[test]
fn the_time_that_is_owed_comes_only_before_a_timer_that_ends_the_wait() {
    stateful! {
        struct Skater { limit: u32, log: Vec<u32> = Vec::new() }
        clock u32;
        stack;
        state Gliding {
            sequence { loop { let dt = wait tick; self.log.push(dt); if dt == self.limit { self.goto(Fallen); } } }
            after 1 => {}
            after 2 if false => Resting;
            after 3 => push Spinning;
            every 5 => Resting;
        }
        state Spinning { after 1 => pop; }
        state Resting;
        state Fallen;
    }
    let ends = [0, 2].map(|limit| {
        let mut skater = Skater::new(limit);
        skater.tick(50);
        (skater.state(), skater.log)
    });
    assert_eq!(ends, [(SkaterState::Resting, vec![3, 2]), (SkaterState::Fallen, vec![3, 2])]);
}
