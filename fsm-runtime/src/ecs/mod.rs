//! States that give components to an entity, and the glue for particular ECSs.
//!
//! The files in `glue/` name no version. A module here is one version of an ECS: it imports that version's crates
//! under the names that the glue uses, and mounts the glue.

#[cfg(feature = "bevy")]
pub mod bevy;
pub(crate) mod components;
#[cfg(feature = "hecs")]
pub mod hecs;
#[cfg(feature = "bevy")]
pub(crate) mod hosting;
pub(crate) mod private;
#[cfg(feature = "bevy")]
pub(crate) mod step;
pub(crate) mod synced;
#[cfg(feature = "bevy")]
pub(crate) mod trail;
