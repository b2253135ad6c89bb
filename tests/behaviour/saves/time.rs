//! Clocks and delays come back with the same bits.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{json, to_value};

use super::formats::through_all;

macro_rules! stopwatch {
    ($name:ident, $time:ty) => {
        fsm_runtime::stateful! {
            #[derive(Debug, PartialEq, Serialize, Deserialize)]
            struct $name { #[serde(skip)] plan: ($time, $time) }
            clock $time;
            state Running {
                fn on_enter(&mut self) { self.state_time = std::mem::take(&mut self.plan.0); }
                after std::mem::take(&mut self.plan.1) => {}
            }
        }
    };
}

stopwatch!(Single, f32);
stopwatch!(Double, f64);
stopwatch!(Frames, u64);
stopwatch!(Wall, Duration);

fn assert_exact<T: Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>(machine: T) {
    for loaded in through_all::<T>(&machine) {
        assert!(loaded == machine, "{}", serde_json::to_string(&machine).unwrap());
    }
}

#[test]
fn any_float_comes_back_with_its_bits() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        assert_exact(Single::new((f32::from_bits(random.u32(..=f32::INFINITY.to_bits())), random.f32())));
        assert_exact(Double::new((f64::from_bits(random.u64(..=f64::INFINITY.to_bits())), random.f64())));
        let decimal = random.u64(..10_u64.pow(15)) as f64 / 1e9;
        assert_exact(Double::new((decimal, decimal.next_up())));
    }
}

#[test]
fn the_ends_of_each_range_come_back() {
    // The last is the one `f32` whose shortest digits, read as an `f64` first, round to its neighbour.
    for time in [0.0, -0.0, f32::from_bits(1), f32::MAX, f32::INFINITY, 7.038531e-26] {
        assert_exact(Single::new((time, time)));
    }
    for time in [0.0, -0.0, f64::from_bits(1), f64::MAX, f64::INFINITY] {
        assert_exact(Double::new((time, time)));
    }
    assert_exact(Frames::new((u64::MAX, u64::MAX - 1)));
    assert_exact(Wall::new((Duration::MAX, Duration::from_nanos(1))));
}

#[test]
fn a_float_is_a_number_unless_a_parser_could_spoil_it() {
    let saved = |time| to_value(Double::new((time, 1.0))).unwrap()["state"]["active"]["Running"]["state_time"].take();
    assert_eq!([0.3, 0.1 + 0.2, f64::INFINITY].map(saved), [json!(0.3), json!("0.30000000000000004"), json!("inf")]);
}

#[test]
fn a_clock_that_could_not_be_loaded_is_not_saved() {
    let error = serde_json::to_string(&Single::new((f32::NAN, 1.0))).unwrap_err().to_string();
    assert!(error.contains("`Running` is NaN"), "{error}");
}

#[test]
fn a_clock_below_zero_comes_back_like_any_other() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        assert_exact(Single::new((-f32::from_bits(random.u32(..=f32::INFINITY.to_bits())), 1.0)));
        assert_exact(Double::new((-f64::from_bits(random.u64(..=f64::INFINITY.to_bits())), 1.0)));
        assert_exact(Double::new((-(random.u64(..10_u64.pow(15)) as f64) / 1e9, 1.0)));
    }
    assert_exact(Single::new((f32::NEG_INFINITY, 1.0)));
    assert_eq!(to_value(Double::new((-0.3, 1.0))).unwrap()["state"]["active"]["Running"]["state_time"], json!(-0.3));
}
