//! Asks the compiler about the type of a component. An inherent constant goes before a trait's, where its bounds hold.

use core::marker::PhantomData;

/// The type in question.
pub struct Probe<C>(PhantomData<C>);

/// The answers for a type that lacks the traits.
pub trait Otherwise<C> {
    /// Makes the default.
    const MAKE_DEFAULT: Option<fn() -> C> = None;
    /// Whether a value is the default.
    const IS_DEFAULT: Option<fn(&C) -> bool> = None;
    /// Whether it is a bundle to hecs, which would store it whole, where no query for its parts finds it.
    const IS_HECS_BUNDLE: No = No;
    /// Whether it is a bundle to Bevy, as each of its components is too.
    const IS_BEVY_BUNDLE: No = No;
    /// Whether it is a component to Bevy.
    const IS_BEVY_COMPONENT: No = No;
}

impl<C> Otherwise<C> for Probe<C> {}

impl<C: Default> Probe<C> {
    /// Makes the default.
    pub const MAKE_DEFAULT: Option<fn() -> C> = Some(C::default);
}

impl<C: Default + PartialEq> Probe<C> {
    /// Whether a value is the default.
    pub const IS_DEFAULT: Option<fn(&C) -> bool> = Some(|value| *value == C::default());
}

/// What a type has of `Default`, which stands in for the constructor that Bevy has for a required component.
pub struct Defaults<C> {
    /// See [`Otherwise::MAKE_DEFAULT`].
    pub make: Option<fn() -> C>,
    /// See [`Otherwise::IS_DEFAULT`].
    pub is: Option<fn(&C) -> bool>,
}

impl<C> Defaults<C> {
    /// For an ECS without required components.
    pub const NONE: Self = Self { make: None, is: None };
}

/// An answer, as a type.
pub struct Yes;

/// The other answer.
pub struct No;

/// The answers that a provider's type may have, in the order of [`Otherwise`].
#[diagnostic::on_unimplemented(
    message = "this is a bundle, but a provider gives one component",
    label = "write a `component` item for each of its parts"
)]
pub trait OneComponent {}

#[diagnostic::do_not_recommend]
impl OneComponent for (No, No, No) {}

#[diagnostic::do_not_recommend]
impl<Hecs, Bevy> OneComponent for (Hecs, Bevy, Yes) {}

/// Fails to compile for a bundle.
#[inline(always)]
pub fn one_component(_answers: impl OneComponent) {}
