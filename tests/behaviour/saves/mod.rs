//! Copies, saves and reflection.

mod copies;
mod debug;
mod knight;

#[cfg(feature = "serde")]
mod bard;
#[cfg(feature = "serde")]
mod fixtures;
#[cfg(feature = "serde")]
mod formats;
#[cfg(feature = "serde")]
mod forms;
#[cfg(feature = "serde")]
mod held;
#[cfg(feature = "serde")]
mod migration;
#[cfg(feature = "serde")]
mod misfits;
#[cfg(feature = "serde")]
mod patches;
#[cfg(feature = "bevy")]
mod reflection;
#[cfg(feature = "serde")]
mod time;
#[cfg(feature = "serde")]
mod timers;
