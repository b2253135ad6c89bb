//! Clocks and delays, which must come back with the same bits.

use core::fmt::{self, Display, Formatter};
use core::marker::PhantomData;
use core::time::Duration;

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::mode::Mode;
use crate::engine::time;

/// A clock's type, as saves hold it.
pub trait SavedTime: time::Time {
    /// Writes it exactly.
    fn save<W: Serializer>(self, to: W) -> Result<W::Ok, W::Error>;
    /// Reads what `save` wrote, or a person.
    fn load<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error>;

    /// The `state_time` of a clock that has counted so far.
    fn shown(elapsed: Self::Exact) -> Self {
        Self::split(elapsed).0
    }

    /// Writes all that a clock has counted.
    fn save_elapsed<W: Serializer>(elapsed: Self::Exact, to: W) -> Result<W::Ok, W::Error> {
        Self::shown(elapsed).save(to)
    }

    /// Reads that.
    fn load_elapsed<'de, D: Deserializer<'de>>(from: D, _: Mode) -> Result<Self::Exact, D::Error> {
        Self::load(from).map(Self::widen)
    }
}

/// Writes all that a clock has counted.
pub(super) struct Elapsed<T: SavedTime>(pub T::Exact);

impl<T: SavedTime> Serialize for Elapsed<T> {
    fn serialize<W: Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
        T::save_elapsed(self.0, to)
    }
}

/// Reads the time that a round or a wait has lasted, in the owner of this name.
pub(super) struct Lasted<T>(pub Mode, pub &'static str, pub PhantomData<T>);

impl<'de, T: SavedTime> DeserializeSeed<'de> for Lasted<T> {
    type Value = T::Exact;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<T::Exact, D::Error> {
        let elapsed = T::load_elapsed(from, self.0)?;
        Time(T::shown(elapsed)).as_delay(self.1).map_err(Error::custom)?;
        Ok(elapsed)
    }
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

impl SavedTime for time::NoTime {
    fn save<W: Serializer>(self, _: W) -> Result<W::Ok, W::Error> {
        match self {}
    }

    fn load<'de, D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(Error::custom("the save has a time, but the machine has no clock: give it a `clock`"))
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
    ($($time:ident: $read:ident, $is_safe:ident, { $($more:tt)* })*) => {$(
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

            $($more)*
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
    f64: deserialize_f64, is_safe_f64, {}
    f32: deserialize_f32, is_safe_f32, {
        /// A running clock stops short of infinity, but a body may write that.
        fn shown(elapsed: f64) -> Self {
            elapsed as f32
        }

        fn save_elapsed<W: Serializer>(elapsed: f64, to: W) -> Result<W::Ok, W::Error> {
            let shown = elapsed as f32;
            if !to.is_human_readable() {
                (elapsed,).serialize(to)
            } else if f64::from(shown) == elapsed || !shown.is_finite() {
                shown.save(to)
            } else {
                to.collect_str(&format_args!("{shown:?} + {:?}", elapsed - f64::from(shown)))
            }
        }

        fn load_elapsed<'de, D: Deserializer<'de>>(from: D, mode: Mode) -> Result<f64, D::Error> {
            match mode {
                Mode::Text | Mode::Described => from.deserialize_any(Finer),
                Mode::Bare => from.deserialize_tuple(1, Finer),
                Mode::Older => Self::load(from).map(f64::from),
            }
        }
    }
}

/// Reads an `f32` clock, which counts in `f64`.
///
/// A plain number is an `f32`. The finer count is that number plus a remainder in text, and a tuple of one in binary.
struct Finer;

impl Finer {
    const PLAIN: Number<f32> = Number(PhantomData);
}

impl<'de> Visitor<'de> for Finer {
    type Value = f64;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Self::PLAIN.expecting(f)
    }

    fn visit_f64<E: Error>(self, time: f64) -> Result<f64, E> {
        Self::PLAIN.visit_f64(time).map(f64::from)
    }

    fn visit_u64<E: Error>(self, time: u64) -> Result<f64, E> {
        Self::PLAIN.visit_u64(time).map(f64::from)
    }

    fn visit_i64<E: Error>(self, time: i64) -> Result<f64, E> {
        Self::PLAIN.visit_i64(time).map(f64::from)
    }

    fn visit_map<A: MapAccess<'de>>(self, digits: A) -> Result<f64, A::Error> {
        Self::PLAIN.visit_map(digits).map(f64::from)
    }

    fn visit_str<E: Error>(self, time: &str) -> Result<f64, E> {
        let Some((shown, remainder)) = time.split_once(" + ") else {
            return Self::PLAIN.visit_str(time).map(f64::from);
        };
        Ok(f64::from(Self::PLAIN.visit_str::<E>(shown)?) + Number::<f64>(PhantomData).visit_str::<E>(remainder)?)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut tuple: A) -> Result<f64, A::Error> {
        tuple.next_element()?.ok_or_else(|| Error::invalid_length(0, &self))
    }
}
