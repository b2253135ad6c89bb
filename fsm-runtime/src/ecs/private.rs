//! What generated code needs of components.

#[cfg(feature = "bevy")]
pub use super::bevy::glue::entities::{EntityMapper, Held, HeldComponent, MapEntities};
pub use super::components::edits::{Pass, Providers};
pub use super::components::record::{NoProviders, Set, Synced};
pub use super::components::{Holds, Provide};
#[cfg(feature = "bevy")]
pub use super::hosting::{Delta, DeltaTime, Drive, EventOf, Hosted, Letter, StateOf, Step};
