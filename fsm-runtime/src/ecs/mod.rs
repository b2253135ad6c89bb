//! States that give components to an entity, and the glue for particular ECSs.

#[cfg(feature = "bevy")]
pub mod bevy;
pub(crate) mod components;
#[cfg(feature = "hecs")]
pub mod hecs;
#[cfg(feature = "bevy")]
mod reflect;
