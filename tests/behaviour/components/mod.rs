//! States as sets of components.

#[cfg(feature = "bevy")]
mod bevy;
mod copies;
mod fixtures;
mod forms;
#[cfg(feature = "hecs")]
mod hecs;
mod panics;
mod providers;
mod random;
