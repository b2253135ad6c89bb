//! Small functions that keep generated code short, and its error messages plain.

use crate::engine::faults::not_active;

/// Indexes a machine's states to reach the fields of this one.
pub struct FieldsOf<const STATE: usize>;

/// Indexes a machine's states to reach the clock of this one.
pub struct ClockOf<const STATE: usize>;

/// `Clone`, with an error that says why it is needed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` must be `Clone`, because the machine passes it to more than one place",
    label = "each region, cascading definition or hook gets its own copy of this",
    note = "derive `Clone`, or pass a reference"
)]
pub trait Shared: Clone {}

#[diagnostic::do_not_recommend]
impl<T: Clone> Shared for T {}

/// A clone for one of several receivers.
#[inline]
pub fn copy_of<T: Shared>(value: &T) -> T {
    value.clone()
}

/// `Into`, for the `goto` of a machine in which a state's name is not always enough, with an error that says so.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no target for `goto`",
    label = "some states need arguments, so give a `{Goto}`, or call `try_goto` with a state's name"
)]
pub trait IntoTarget<Goto>: Into<Goto> {}

#[diagnostic::do_not_recommend]
impl<T: Into<Goto>, Goto> IntoTarget<Goto> for T {}

/// The value whose name is `wanted`.
pub fn find_name<T: Copy>(all: &[T], name: fn(T) -> &'static str, wanted: &str) -> Option<T> {
    all.iter().copied().find(|value| name(*value) == wanted)
}

/// `Display` and `Debug` for an enum with a method `name`. A derived `Debug` has a `match` that takes long to check.
#[doc(hidden)]
#[macro_export]
macro_rules! __fsm_display_by_name {
    ($names:ty) => {
        #[automatically_derived]
        impl ::core::fmt::Display for $names {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.name())
            }
        }

        #[automatically_derived]
        impl ::core::fmt::Debug for $names {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

/// `Into::into`, with the result named first.
#[inline]
pub fn into<T>(value: impl Into<T>) -> T {
    value.into()
}

/// The value of a `keep field` that is being entered.
#[inline]
pub fn kept_or_fresh<'a, T>(kept: Option<&'a T>, fresh: &'a Option<T>) -> &'a T {
    kept.or(fresh.as_ref()).unwrap_or_else(|| not_active())
}

/// Takes out a value that generated code has put there.
#[inline(always)]
pub fn take<T>(holder: &mut Option<T>) -> T {
    if let Some(value) = holder.take() { value } else { not_active() }
}

/// `slice::get`, in a `const fn`.
#[inline]
pub const fn nth<T: Copy>(all: &[T], index: usize) -> Option<T> {
    if index < all.len() { Some(all[index]) } else { None }
}
