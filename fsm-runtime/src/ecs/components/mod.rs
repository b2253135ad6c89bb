//! States as sets of components.

pub(crate) mod arrival;
pub(crate) mod changes;
pub(crate) mod edits;
pub(crate) mod host;
pub(crate) mod probe;
pub(crate) mod record;
pub(crate) mod resync;
pub(crate) mod set;

use host::{Apart, Pass, Providers};
use probe::Defaults;

use crate::StateMachine;

/// An entity that can hold one component of type `C`. Implement it to use machines with any ECS, or with none.
///
/// ```
/// use fsm_runtime::{Holds, stateful};
///
/// struct Glow(u8);
///
/// #[derive(Default)]
/// struct Sprite {
///     glow: Option<Glow>,
/// }
///
/// impl Holds<Glow> for Sprite {
///     fn insert(&mut self, glow: Glow) {
///         self.glow = Some(glow);
///     }
///     fn remove(&mut self) -> Option<Glow> {
///         self.glow.take()
///     }
///     fn contains(&self) -> bool {
///         self.glow.is_some()
///     }
/// }
///
/// stateful! {
///     struct Lamp;
///     state On { component glow: Glow = Glow(200); }
///     state Off;
/// }
///
/// let (mut lamp, mut sprite) = (Lamp::new(), Sprite::default());
/// lamp.sync(&mut sprite);
/// assert!(matches!(sprite.glow, Some(Glow(200))));
/// lamp.goto(Lamp::Off);
/// lamp.sync(&mut sprite);
/// assert!(sprite.glow.is_none());
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot hold the component `{C}`",
    note = "a machine's entity implements `Holds` for the type of each of its components",
    note = "a provider gives one component: for a bundle, write a `component` item for each of its parts"
)]
pub trait Holds<C> {
    /// Adds `component`, in place of any that is there.
    fn insert(&mut self, component: C);

    /// Takes the component out, if it is there.
    fn remove(&mut self) -> Option<C>;

    /// Whether the component is there.
    fn contains(&self) -> bool;

    /// Takes out the component that the machine gave, and puts back what that stood in for.
    #[doc(hidden)]
    #[inline]
    fn fsm_take_back(&mut self, _defaults: Defaults<C>) -> Option<C> {
        self.remove()
    }

    /// Lets an arriving machine take the component as its own, if that came with it. Says whether it did.
    ///
    /// `is_provided` is whether the machine before it had given one of this type.
    #[doc(hidden)]
    fn fsm_adopt(&mut self, is_provided: bool, _defaults: &Defaults<C>) -> bool {
        !is_provided && self.contains()
    }

    /// Whether the component has to stay for the sake of something other than this machine.
    #[doc(hidden)]
    fn fsm_is_needed(&mut self) -> bool {
        false
    }
}

/// Gives an entity of type `E` the components of the active states.
///
/// A machine with components implements it for every `E` that [`Holds`] all their types.
///
/// If a provider's expression or an `#[on_remove]` method panics, the edits made so far stand, and the next call makes
/// the rest.
pub trait Provide<E: ?Sized>: StateMachine + Providers {
    /// Makes `entity` match the active states, by applying what has changed since the last `sync`.
    ///
    /// All removals come before all insertions, each in the order that the types are first declared.
    #[inline]
    fn sync(&mut self, entity: &mut E) {
        edits::sync(&mut Apart { machine: self, entity });
    }

    /// Makes `entity` match the active states, whatever the last `sync` did.
    ///
    /// Keeps the wanted types that are there, adds those that are missing, and removes the machine's other types. It is
    /// for a machine that was put on another entity or rolled back, where the ECS is neither hecs nor Bevy.
    fn resync(&mut self, entity: &mut E) {
        resync::resync(&mut Apart { machine: self, entity });
    }

    /// Removes all that the machine added to `entity`. The next `sync` starts afresh, on this entity or another.
    fn detach(&mut self, entity: &mut E) {
        edits::detach(&mut Apart { machine: self, entity });
    }

    /// Shows `pass` each type of component, in the order that they are first declared.
    #[doc(hidden)]
    fn fsm_types(pass: &mut impl Pass<Self, E>);
}
