//! Small functions that keep generated code short, and its error messages plain.

use core::fmt::{self, Debug, Formatter};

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

/// `slice::get`, in a `const fn`.
#[inline]
pub const fn nth<T: Copy>(all: &[T], index: usize) -> Option<T> {
    if index < all.len() { Some(all[index]) } else { None }
}

/// Writes a state with its fields, and then its child or its regions. The machine itself has no name.
pub fn debug_state(
    f: &mut Formatter<'_>,
    name: &str,
    fields: &[(&str, &dyn Debug)],
    has_regions: bool,
    inner: &[&dyn Debug],
) -> fmt::Result {
    let mut state = f.debug_struct(name);
    for (name, value) in fields {
        state.field(name, value);
    }
    state.finish()?;
    let Some(first) = inner.first() else { return Ok(()) };
    if !name.is_empty() {
        f.write_str(" > ")?;
    }
    if has_regions { f.debug_list().entries(inner).finish() } else { first.fmt(f) }
}
