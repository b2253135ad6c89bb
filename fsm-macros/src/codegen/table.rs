//! The derive on an enum.

use super::{Generator, Output};

pub(super) fn generate(_: &Generator, _: &mut Output) {}
