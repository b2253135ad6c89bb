//! The three forms, with no prelude and with Rust's own names taken.
#![no_implicit_prelude]

/// Names that generated code must not rely on.
#[allow(dead_code, non_camel_case_types, unused_macros)]
mod impostors {
    pub(super) struct Option;
    pub(super) struct Some;
    pub(super) struct None;
    pub(super) struct Result;
    pub(super) struct Ok;
    pub(super) struct Default;
    pub(super) struct Into;
    pub(super) struct Outcome;
    pub(super) mod core {}
    pub(super) mod fsm_runtime {}
}
#[allow(unused_imports, clippy::wildcard_imports)]
use impostors::*;

/// Serde's own derives cannot cope with these, so the test build has serde and the other build has them.
#[cfg(not(test))]
#[allow(dead_code, non_camel_case_types)]
mod false_primitives {
    pub(super) struct usize;
    pub(super) struct bool;
    pub(super) struct str;
    pub(super) struct u8;
    pub(super) struct u16;
    pub(super) struct u64;
    pub(super) struct f32;
}
#[cfg(not(test))]
#[allow(unused_imports, clippy::wildcard_imports)]
use false_primitives::*;

#[derive(
    ::core::fmt::Debug,
    ::core::clone::Clone,
    ::core::marker::Copy,
    ::core::cmp::PartialEq,
    ::core::cmp::Eq,
    ::core::hash::Hash,
    ::serde::Serialize,
    ::serde::Deserialize,
)]
struct Secret(i32);

/// Added to a [`Frenzy`]'s count.
pub const STEP: i32 = 1;

::machines::mixin! {
    /// A state that other crates can include.
    #[macro_export]
    pub Frenzy(Name, Home) {
        /// Counts, and then calms down.
        state Name {
            mixin $crate::everything::Counted;
            after 2 => Home { *log += i64::from(self.count); }
        }
    }
}

::machines::mixin! {
    /// The field of a [`Frenzy`].
    #[macro_export]
    pub Counted { field count: i32 = $crate::everything::STEP; }
}

::machines::mixin! { Spill { on Tip => Empty; } }

::machines::stateful! {
    /// A class with every kind of item.
    #[derive(::core::fmt::Debug, ::core::clone::Clone, ::core::marker::Copy, ::core::cmp::PartialEq)]
    #[derive(::core::cmp::Eq, ::core::hash::Hash)]
    #[cfg_attr(test, derive(::serde::Serialize, ::serde::Deserialize))]
    pub struct Knight {
        /// Its health.
        pub hp: i32,
        r#type: i32 = self.hp + 1,
    }

    #[derive(::core::clone::Clone, ::core::marker::Copy)]
    events { Jump, Hit(i32), r#loop }
    priority Hit > Jump;
    context log: &mut i64, day: i16;
    clock u32;
    queue 8;

    keep component shield: Secret = Secret(self.hp);
    component pace: i64 = 1;
    #[on_remove(pace)]
    fn remember(&mut self, old: i64) { self.r#type += i32::from(old > 0); }

    fn init(&mut self, log: &mut i64) { *log += 1; }
    fn on_transition(&mut self, from: KnightState, to: KnightState) { self.r#type += i32::from(from == to); }
    /// How fast it is.
    #[must_use]
    pub fn speed(&self) -> i32 { self.r#type }

    state Alive(lives: i32 = 2) {
        keep field best: Secret = Secret(self.hp);
        when self.hp <= 0 => Error(self.lives);
        on Hit(damage) if damage > self.best.0 => { self.hp -= damage; }
        on r#loop => None;
        on Hit(0) => Raging;

        /// Runs one frame.
        #[cascade]
        pub fn update(&mut self, log: &mut i64, day: i16) {
            *log += i64::from(day);
            self.best.0 += self.speed();
            self.lives = self.lives.wrapping_add(self.speed()).wrapping_sub(self.speed());
            if self.best.0 > 100 { self.goto(Error(0)) }
        }

        region Legs {
            with pace, shield;
            state Standing { on Jump => reenter Airborne; fn speed(&self) -> i32 { super.speed() + 1 } }
            state Airborne {
                field r#move: i16 = day;
                component fall: i64 = i64::from(self.r#move);
                after 5 if self.is(Alive) => Standing { let _ = self.send(Hit(1)); }
                fn update(&mut self, _log: &mut i64, _day: i16) { self.state_time += 1; }
            }
        }
        region Arms {
            on Hit(damage) => { self.r#type = damage; }
            fn on_exit(&mut self, to: KnightState) { self.r#type += i32::from(to == KnightState::None); }
        }
    }
    mixin self::Frenzy(Raging, Alive);
    state None { on _ => deep history Alive; }
    state Error(
        /// What was left.
        pub lives: i32
    );
}

::machines::stateful! {
    /// A class that waits, repeats and is interrupted.
    #[derive(::core::fmt::Debug, ::core::clone::Clone, ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
    #[cfg_attr(test, derive(::serde::Serialize, ::serde::Deserialize))]
    pub struct Ogre { rage: i32 = 0 }

    events { Parry(i32), Pause }
    context log: &mut i64;
    clock u32;
    queue unbounded;
    journal;
    stack;

    /// Draws it.
    pub fn draw(&self, _canvas: &mut i32) {}

    sequence stomp(mut left: u32) {
        while left > 0 {
            let dt = wait tick;
            left = left.saturating_sub(dt);
        }
    }

    sequence size_up(_guard: Secret) -> i32 {
        defer { *log += 0; }
        let shadowed = self.rage;
        for (near, _far) in [(1, 2)] {
            let shadowed: i32 = near;
            wait first { stomp(1) => self.rage += shadowed - 1, dt = tick => _ = dt, on Pause => return 0 }
        }
        for step in 0u8.. {
            wait first { until let 0 | 1 = step => break, until let found @ 1.. = self.rage.abs() => return found }
        }
        shadowed
    }

    state Fighting {
        field blows: i32 = 0;
        on Pause => push Paused;
        buffer Parry(power) if power > 9 for power.unsigned_abs();
        'fury: every 3 if self.rage < 9 => { self.rage += 1; }
        when *log > 100 => Beaten;
        done => Beaten;

        sequence {
            let secret: Secret = Secret(self.rage);
            for round in 0..3 {
                self.blows += round + secret.0;
                wait stomp(2);
            }
            'open: wait on Parry(power) if power > secret.0;
            *log += i64::from(power);
            wait until self.rage > 1;
            wait 1;
            wait all { size = size_up(Secret(0)), stomp(1), 1 }
            *log += i64::from(size);
        }

        fn on_suspend(&mut self, log: &mut i64) { *log -= 1; }
        fn on_resume(&mut self) { self.blows = 0; }
        #[while_suspended]
        fn draw(&self, canvas: &mut i32) { *canvas += self.blows; }
    }
    state Paused { on Pause => pop; after 9 => { if self.is(Paused | Beaten) { self.pop() } } }
    final state Beaten;
}

::machines::stateful! {
    /// A class with stacks among regions, history, kept fields and components.
    #[derive(::core::fmt::Debug, ::core::clone::Clone, ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
    #[cfg_attr(test, derive(::serde::Serialize, ::serde::Deserialize))]
    pub struct Menu { opened: i32 = 0 }

    events { Open, Close, Hide }
    clock u32;

    state Shown {
        on Hide => Hidden;
        region Pages {
            stack;
            state Map {
                keep field zoom: Secret = Secret(1);
                keep component cursor: Secret = Secret(2);
                on Open => push Legend(self.zoom.0);
                state Near { sequence { wait 2; } done => Far; }
                state Far;
            }
            state Legend(rows: i32 = 0) {
                component height: i64 = i64::from(self.rows);
                on Close => pop { self.opened += 1; }
            }
        }
        region Music { state Loud; }
    }
    state Hidden { on Open => deep history Shown; }
}

use ::core::convert::From;

/// A struct with states, of which only one uses the parameter.
#[derive(::machines::StateMachine)]
#[machine(
    crate = ::machines;
    events Signal;
    state Empty { fn fill(&mut self, item: T) { self.goto(Full(item)) } }
    state Full(#[doc = "What it holds."] pub item: T) { #[cfg(not(any()))] mixin Spill; after 1.5 => Empty; }
)]
pub struct Bucket<T> {
    #[state]
    states: BucketMachine<T>,
}

impl<T> Bucket<T> {
    /// A bucket that holds `item`.
    pub fn of(item: T) -> Self {
        let mut bucket = Self { states: <BucketMachine<T> as ::core::default::Default>::default() };
        bucket.fill(item);
        bucket
    }
}

/// The events of a [`Bucket`].
pub enum Signal {
    /// Empties it.
    Tip,
}

/// A table.
#[derive(::core::clone::Clone, ::core::marker::Copy, ::machines::StateMachine)]
#[machine(crate = ::machines; events { None, Some, Error } priority Error > Some; output i8 = -1; on Error => Error;)]
pub enum Light {
    /// The first.
    #[on(Some => Output / 1)]
    None,
    /// The second.
    #[on(None => None)]
    Output,
    /// The last.
    Error,
}
