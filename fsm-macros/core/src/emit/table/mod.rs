//! The derive on an enum. The runtime does the work, from data on a private type named `__Table`.

mod api;
mod data;
mod rules;

use proc_macro2::TokenStream;
use quote::quote;

use super::{Generator, Output};
use rules::Rules;

struct Table<'g> {
    generator: &'g Generator<'g>,
    rules: Rules,
    /// The type of a step's result.
    output_type: TokenStream,
}

impl<'g> std::ops::Deref for Table<'g> {
    type Target = Generator<'g>;

    fn deref(&self) -> &Self::Target {
        self.generator
    }
}

pub(super) fn generate(generator: &Generator, output: &mut Output) {
    let model = generator.model;
    // The checks refuse a generic enum, and an `impl` without its parameters would only add errors.
    if !model.owner.generics.params.is_empty() {
        return;
    }
    let output_type = model.output.as_ref().map_or(quote!(()), |output| generator.without_self(output.ty.clone()));
    let table = Table { generator, rules: Rules::of(model), output_type };
    output.impls.extend(vec![table.inherent_items(), table.public_traits(), table.table_impl()]);
    output.impls.extend(table.positions());
}
