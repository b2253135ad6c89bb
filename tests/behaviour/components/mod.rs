//! States as sets of components.

#[cfg(feature = "bevy")]
mod bevy;
mod copies;
mod fixtures;
mod forms;
#[cfg(feature = "hecs")]
mod hecs;
mod panics;
mod pauses;
mod providers;
mod random;
#[cfg(all(feature = "serde", any(feature = "bevy", feature = "hecs")))]
mod replacements;
