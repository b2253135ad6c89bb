//! What generated code needs of components.

#[cfg(feature = "bevy")]
pub use super::bevy::glue::entities::{EntityMapper, Held, HeldComponent, MapEntities};
pub use super::components::changes::{drop_unneeded, is_paused, note_change};
pub use super::components::host::{Pass, Providers};
pub use super::components::probe::{Defaults, Otherwise, Probe, one_component};
pub use super::components::record::Record;
pub use super::components::set::{NoProviders, Set};
pub use super::components::{Holds, Provide};
#[cfg(feature = "bevy")]
pub use super::hosting::{Drive, EventOf, Hosted, StateOf};
#[cfg(feature = "bevy")]
pub use super::step::{Delta, DeltaTime, Letter, Step};
pub use super::synced::Synced;
#[cfg(feature = "bevy")]
pub use super::trail::Trail;
