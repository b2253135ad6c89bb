//! The derive on an enum. The runtime does the work, from data on a private type named `__Table`.

mod api;
mod cells;
mod data;
mod packed;

pub use cells::targets;

use super::{Output, hosting};
use crate::lower::table::Table;

pub fn emit(table: &Table, output: &mut Output) {
    if !table.gets_impls {
        return;
    }
    output.impls.extend([api::inherent_items(table), api::public_traits(table), data::definition(table)]);
    output.impls.extend(data::positions(table));
    output.impls.extend(hosting::table(table));
}
