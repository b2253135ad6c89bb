//! Items that several machines share.

/// Names a list of items, for machines to include with `mixin path(arguments);`.
///
/// The items mean what they would if they were written where the mixin is included. They use that machine's fields,
/// events and context by name, and their paths resolve there.
///
/// ```
/// use fsm_runtime::{mixin, stateful};
///
/// mixin! {
///     /// Takes damage, and then goes back to `Home`.
///     pub(crate) Mortal(Home, stun) {
///         on Hit(damage) if damage >= self.hp => Dead;
///         on Hit(damage) => Hurt { self.hp -= damage; }
///
///         state Hurt { after stun => Home; }
///         state Dead { on _ => {} }
///     }
/// }
///
/// stateful! {
///     struct Bat { hp: i32 = 3 }
///     events { Hit(i32) }
///
///     mixin Mortal(Roosting, 0.5);
///     state Roosting;
/// }
///
/// let mut bat = Bat::new();
/// bat.send(BatEvent::Hit(1));
/// assert_eq!((bat.state(), bat.hp), (BatState::Hurt, 2));
/// bat.tick(0.5);
/// assert_eq!(bat.state(), BatState::Roosting);
/// ```
///
/// - Each parameter is a name, which is replaced throughout by its argument: another name, or an expression. Without
///   parameters the parentheses may be left out.
/// - A mixin's first state is the initial one only in a body that has no states of its own.
/// - A mixin is found by its path and can be imported with `use`. `#[macro_export]` offers it to other crates under
///   that same path, and `$crate` in its items is the crate that defines it.
pub use fsm_macros::mixin;
