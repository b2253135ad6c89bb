//! Clocks and delays, which must come back with the same bits.

use core::fmt::{self, Display, Formatter};
use core::marker::PhantomData;
use core::time::Duration;

use serde::de::{Error, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
    /// It as the clock of `owner`, which a body may have set back below zero.
    pub fn as_clock(self, owner: &str) -> Result<T, impl Display> {
        let Self(time) = self;
        let fault = fmt::from_fn(move |f| write!(f, "the clock of `{owner}` is {time:?}, which is no time"));
        if time.partial_cmp(&T::zero()).is_some() { Ok(time) } else { Err(fault) }
    }

    /// It as the delay of a timer of `owner`.
    pub fn as_delay(self, owner: &str) -> Result<T, impl Display> {
        let Self(time) = self;
        let fault = fmt::from_fn(move |f| write!(f, "a delay of `{owner}` is {time:?}, but cannot be negative or NaN"));
        if time >= T::zero() { Ok(time) } else { Err(fault) }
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

macro_rules! whole_time {
    ($($time:ident),*) => {$(
        impl SavedTime for $time {
            fn save<W: Serializer>(self, to: W) -> Result<W::Ok, W::Error> {
                self.serialize(to)
            }

            fn load<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let is_text = from.is_human_readable();
                // RON refuses a negative number itself, without saying that it is a clock.
                Self::deserialize(from).map_err(|cause| match is_text {
                    true => Error::custom(format_args!("a clock or delay must be a `{}`: {cause}", stringify!($time))),
                    false => cause,
                })
            }
        }
    )*};
}

whole_time!(u32, u64);

// JSON has no infinity, and a quick parser such as serde_json's is exact only for up to 15 digits that a power of ten
// up to 22 scales. So text formats get any other float as a string, which `core` parses exactly.

fn is_safe_f32(time: f32) -> bool {
    time == 0.0 || (1e-12..1e12).contains(&time.abs())
}

fn is_safe_f64(time: f64) -> bool {
    let time = time.abs();
    time < 1e6 && ((time * 1e9 + 0.5) as u64) as f64 / 1e9 == time
}

struct Number<T>(PhantomData<T>);

/// With its feature `arbitrary_precision`, serde_json gives a float as a map from this key to the digits.
#[derive(Deserialize)]
#[serde(field_identifier)]
enum Digits {
    #[serde(rename = "$serde_json::private::Number")]
    Key,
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

        impl<'de> Visitor<'de> for Number<$time> {
            type Value = $time;

            fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
                f.write_str("a clock or delay: a number")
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

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<$time, A::Error> {
                match map.next_key() {
                    Ok(Some(Digits::Key)) => map.next_value().map(|Time(time)| time),
                    _ => Err(Error::invalid_type(Unexpected::Map, &self)),
                }
            }
        }
    )*};
}

float_time! {
    f32: deserialize_f32, is_safe_f32;
    f64: deserialize_f64, is_safe_f64;
}
