//! The user's values as text.

use core::any::type_name;
use core::fmt::{self, Debug, Formatter};
use core::ops::Deref;

/// Receives the name and the value of a field.
pub type ShowField<'a> = &'a mut dyn FnMut(&'static str, &dyn Debug);

/// Lists what a [`Value`](super::Value) refers to.
///
/// The machine's own `Debug` needs that of the values. Tools need nothing, and may get a type's name instead.
pub trait Show<const NEEDS_DEBUG: bool> {
    /// Gives each field of a struct, or else the value itself without a name.
    fn show(&self, field: ShowField<'_>);
}

/// A value whose method `shown` gives the value if it has `Debug`, and otherwise the name of its type.
pub struct Lenient<'a, T> {
    value: &'a T,
    name: TypeName,
}

impl<'a, T> Lenient<'a, T> {
    /// Wraps `value`.
    pub fn new(value: &'a T) -> Self {
        Self { value, name: TypeName(type_name::<T>()) }
    }
}

impl<T: Debug> Lenient<'_, T> {
    /// The value.
    pub fn shown(&self) -> &dyn Debug {
        self.value
    }
}

/// A call of `shown` comes here if the bound above does not hold.
impl<T> Deref for Lenient<'_, T> {
    type Target = TypeName;

    fn deref(&self) -> &TypeName {
        &self.name
    }
}

pub struct TypeName(&'static str);

impl TypeName {
    pub fn shown(&self) -> &dyn Debug {
        self
    }
}

impl Debug for TypeName {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.0)
    }
}
