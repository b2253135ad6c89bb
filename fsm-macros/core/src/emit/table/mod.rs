//! The derive on an enum. The runtime does the work, from data on a private type named `__Table`.

mod api;
mod data;
mod rules;

use proc_macro2::TokenStream;
use quote::quote;

use super::Output;
use crate::lower::Names;
use rules::Rules;

struct Table<'g> {
    names: &'g Names<'g>,
    rules: Rules,
    /// The type of a step's result.
    output_type: TokenStream,
}

impl<'g> std::ops::Deref for Table<'g> {
    type Target = Names<'g>;

    fn deref(&self) -> &Self::Target {
        self.names
    }
}

pub fn emit(names: &Names, output: &mut Output) {
    let model = names.model;
    // The checks refuse a generic enum, and an `impl` without its parameters would only add errors.
    if !model.owner.generics.params.is_empty() {
        return;
    }
    let output_type = model.output.as_ref().map_or(quote!(()), |output| names.without_self(output.ty.clone()));
    let table = Table { names, rules: Rules::of(model), output_type };
    output.impls.extend(vec![table.inherent_items(), table.public_traits(), table.table_impl()]);
    output.impls.extend(table.positions());
}
