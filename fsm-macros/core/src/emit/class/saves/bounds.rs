//! Which of the user's values serde handles, and what a generic machine's `impl`s therefore ask of them.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::class::view::values::type_of;
use crate::lower::class::saves::LocalOptions;
use crate::lower::class::{Class, Direction, Value};
use crate::model::ROOT;
use crate::signatures::GenericsExt;

/// The values that a derive reaches, each with its position among all, and the options of a local.
pub fn covered<'c>(
    class: &'c Class,
    direction: Direction,
) -> impl Iterator<Item = (usize, Value, Option<LocalOptions>)> + 'c {
    let coverage = class.saves.coverage(direction);
    class.values.all.iter().enumerate().filter_map(|(position, &value)| match value {
        Value::Fields(state) | Value::Kept(state) | Value::Arguments(state) => {
            coverage.covers(state).then_some((position, value, None))
        }
        Value::Held | Value::Event => coverage.covers(ROOT).then_some((position, value, None)),
        Value::Local(sequence, local) => {
            let options = LocalOptions::of(class.values.locals[sequence][local]);
            (coverage.sequences.contains(&sequence) && !options.is_skipped).then_some((position, value, Some(options)))
        }
    })
}

/// The bounds under which the user's derives hold, each followed by a comma. There are none without generics.
pub fn bounds(class: &Class, direction: Direction) -> TokenStream {
    let Class { model, names, saves, .. } = class;
    if model.owner.generics.params.is_empty() {
        return TokenStream::new();
    }
    let plain = covered(class, direction).filter(|(.., options)| options.as_ref().is_none_or(|it| it.with.is_none()));
    let types = plain.map(|(_, value, _)| type_of(class, value));
    if direction == Direction::Save {
        return quote!(#(#types: __saves::Serialize,)*);
    }
    let movable = saves.kept.iter().filter(|field| field.can_move);
    let types = types.chain(movable.map(|it| names.without_self(&model.states[it.state].fields[it.position].ty)));
    quote!(#(#types: __saves::Deserialize<'__de>,)*)
}

/// The `impl` of one of serde's or the runtime's traits, which holds where the user's derives do.
pub fn serde_impl(
    class: &Class,
    direction: Direction,
    of: &TokenStream,
    ty: &TokenStream,
    items: &TokenStream,
) -> TokenStream {
    let generics = &class.model.owner.generics;
    let lifetime = (direction == Direction::Load).then(|| quote!('__de,));
    let own = generics.predicates().map(|bound| class.names.without_self(bound));
    let bounds = bounds(class, direction);
    let clause = (!generics.params.is_empty()).then(|| quote!(where #(#own,)* #bounds));
    let parameters = generics.listed_for_impl();
    quote!(#[automatically_derived] impl<#lifetime #parameters> __saves::#of for #ty #clause { #items })
}
