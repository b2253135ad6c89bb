//! Clocks and delays, which must come back with the same bits.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;
use core::time::Duration;

use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::parts::Owner;
use crate::engine::time;

/// A clock's type, as saves hold it.
pub trait SavedTime: time::Time {
    /// Writes it exactly.
    fn save<W: Serializer>(self, to: W) -> Result<W::Ok, W::Error>;
    /// Reads what `save` wrote, or a person.
    fn load<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error>;
}

#[derive(Clone, Copy)]
pub(super) struct Time<T>(pub T);

impl<T: SavedTime> Time<T> {
    pub fn checked<E>(self, owner: Owner, error: fn(Fault<T>) -> E) -> Result<Self, E> {
        if self.0 >= T::zero() { Ok(self) } else { Err(error(Fault(owner.name, self.0))) }
    }
}

/// A time that is negative or NaN, with the name of its state.
pub(super) struct Fault<T>(&'static str, T);

impl<T: SavedTime> fmt::Display for Fault<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a clock or delay of `{}` is {:?}, but cannot be negative or NaN", self.0, self.1)
    }
}

impl<T: SavedTime> Serialize for Time<T> {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        self.0.save(to)
    }
}

impl<'de, T: SavedTime> Deserialize<'de> for Time<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        T::load(from).map(Time)
    }
}

impl SavedTime for Duration {
    fn save<W: Serializer>(self, to: W) -> Result<W::Ok, W::Error> {
        self.serialize(to)
    }

    fn load<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::deserialize(from)
    }
}

struct Number<T>(PhantomData<T>);

macro_rules! whole_time {
    ($($time:ident: $read:ident;)*) => {$(
        impl SavedTime for $time {
            fn save<W: Serializer>(self, to: W) -> Result<W::Ok, W::Error> {
                self.serialize(to)
            }

            fn load<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                // RON would refuse a negative number itself, without saying that it is a clock.
                let number = Number::<Self>(PhantomData);
                if from.is_human_readable() { from.deserialize_any(number) } else { from.$read(number) }
            }
        }

        impl Visitor<'_> for Number<$time> {
            type Value = $time;

            fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
                write!(f, "a clock or delay: a whole number that is not negative, up to {}", $time::MAX)
            }

            fn visit_u64<E: Error>(self, time: u64) -> Result<$time, E> {
                $time::try_from(time).map_err(|_| E::invalid_value(Unexpected::Unsigned(time), &self))
            }

            fn visit_i64<E: Error>(self, time: i64) -> Result<$time, E> {
                $time::try_from(time).map_err(|_| E::invalid_value(Unexpected::Signed(time), &self))
            }
        }
    )*};
}

whole_time! {
    u32: deserialize_u32;
    u64: deserialize_u64;
}

// JSON has no infinity, and a quick parser such as serde_json's is exact only for up to 15 digits that a power of ten
// up to 22 scales. So text formats get any other float as a string, which `core` parses exactly.

fn is_safe_f32(time: f32) -> bool {
    time == 0.0 || (1e-12..1e12).contains(&time)
}

fn is_safe_f64(time: f64) -> bool {
    time < 1e6 && ((time * 1e9 + 0.5) as u64) as f64 / 1e9 == time
}

macro_rules! float_time {
    ($($time:ident: $read:ident, $is_safe:ident;)*) => {$(
        impl SavedTime for $time {
            fn save<W: Serializer>(self, to: W) -> Result<W::Ok, W::Error> {
                if to.is_human_readable() && !$is_safe(self) {
                    to.collect_str(&format_args!("{self:?}"))
                } else {
                    self.serialize(to)
                }
            }

            fn load<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let number = Number::<Self>(PhantomData);
                if from.is_human_readable() { from.deserialize_any(number) } else { from.$read(number) }
            }
        }

        impl Visitor<'_> for Number<$time> {
            type Value = $time;

            fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
                f.write_str("a clock or delay: a number that is not negative or NaN")
            }

            fn visit_f64<E: Error>(self, time: f64) -> Result<$time, E> {
                Ok(time as $time)
            }

            fn visit_u64<E: Error>(self, time: u64) -> Result<$time, E> {
                Ok(time as $time)
            }

            fn visit_i64<E: Error>(self, time: i64) -> Result<$time, E> {
                Ok(time as $time)
            }

            fn visit_str<E: Error>(self, time: &str) -> Result<$time, E> {
                time.parse().map_err(|_| E::invalid_value(Unexpected::Str(time), &self))
            }
        }
    )*};
}

float_time! {
    f32: deserialize_f32, is_safe_f32;
    f64: deserialize_f64, is_safe_f64;
}
