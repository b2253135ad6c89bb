//! `Serialize` and `Deserialize`.
//!
//! The user's own derives handle the state enum and each struct of fields, so serde's attributes work there. The
//! format is the runtime's business: the code generated here only leads it to those values.

mod attributes;
mod load;
mod save;
mod sequences;
mod shapes;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

pub use attributes::{derives_in, field_attributes, name_options, shared_options, struct_options, uses_serde_in};

use super::{kept, start_in, storage};
use crate::emit::Output;
use crate::emit::spelling::inherent_impl;
use crate::lower::class::{Class, Direction, Part};
use crate::model::{ROOT, StateId};
use crate::signatures::GenericsExt;
use crate::tokens::span_of;

pub fn emit(class: &Class, output: &mut Output) {
    let Class { model, names, saves, .. } = class;
    let Some(derive) = Direction::BOTH.iter().find_map(|direction| model.derive(direction.derive())) else { return };
    output.impls.extend(attributes::initial_values(class));
    let impls = if model.options.serde {
        let (shapes, frames) = (shapes::saved_impl(class), sequences::impls(class));
        let save = saves.saved.covers(ROOT).then(|| save::impls(class));
        let load = saves.loaded.covers(ROOT).then(|| load::impls(class));
        Some(quote!(use __fsm::saves as __saves; #shapes #frames #save #load))
    } else {
        let unsaved = quote! { fn __unsaved<__Part>() -> __Part { __fsm::not_active() } };
        output.impls.extend(inherent_impl(names, &names.owner_type(), &unsaved));
        None
    };
    let message = "saving a machine needs the feature `serde` of `fsm-runtime`: turn it on in Cargo.toml";
    let error = quote_spanned!(span_of(derive)=> __fsm::missing_feature!(#message););
    output.impls.extend(quote!(__fsm::with_serde! { { #impls } else { #error } }));
}

/// Without the feature, attributes for the machine and for each of its parts that derive empty `impl`s. Then the
/// error that names the feature is the only one.
pub fn placeholder(class: &Class) -> Option<(TokenStream, TokenStream)> {
    (!class.model.options.serde && uses_serde_in(class, ROOT)).then(|| {
        let derives = Direction::BOTH.iter().filter_map(|direction| class.model.derive(direction.derive()));
        let owner = class.names.turbofish(&class.model.owner.name);
        let options = shared_options(class, &[]);
        let nothing = quote!(#owner::__unsaved).to_string();
        (quote!(#[derive(#(#derives),*)] #options), quote!(#[serde(skip, default = #nothing)]))
    })
}

/// The states that have `part`, and that a derive reaches.
fn states_with<'c>(class: &'c Class, direction: Direction, part: Part) -> impl Iterator<Item = StateId> + 'c {
    let has_part = move |state: StateId| match part {
        Part::Kept => class.layout.keeps(state),
        Part::StartIn => class.parts.machine_has(part) && class.targets.with_arguments.contains(&state),
        _ => class.parts.state_has(state, part),
    };
    class.model.state_ids().filter(move |state| class.saves.coverage(direction).covers(*state) && has_part(*state))
}

/// The same for a part that the machine, as the root, can have too.
fn owners_with<'c>(class: &'c Class, direction: Direction, part: Part) -> impl Iterator<Item = StateId> + 'c {
    class.parts.machine_has(part).then_some(ROOT).into_iter().chain(states_with(class, direction, part))
}

/// The `impl` of one of serde's or the runtime's traits, which holds where the user's derives do.
fn serde_impl(
    class: &Class,
    direction: Direction,
    of: &TokenStream,
    ty: &TokenStream,
    items: &TokenStream,
) -> TokenStream {
    let (names, generics) = (class.names, &class.model.owner.generics);
    let (lifetime, bound) = match direction {
        Direction::Save => (None, quote!(Serialize)),
        Direction::Load => (Some(quote!('__de,)), quote!(Deserialize<'__de>)),
    };
    let bounds = (!generics.params.is_empty()).then(|| {
        let structs = (states_with(class, direction, Part::Fields).map(|state| names.fields_type(state)))
            .chain(states_with(class, direction, Part::Kept).map(|state| kept::struct_name(class, state)))
            .chain(states_with(class, direction, Part::StartIn).map(|state| start_in::struct_name(class, state)));
        let held = class.parts.machine_has(Part::Held).then(|| storage::part_type(class, ROOT, Part::Held));
        let structs =
            structs.map(|name| names.applied(&name)).chain(held).chain(sequences::local_types(class, direction));
        let own = generics.predicates().map(|bound| names.without_self(bound));
        quote!(where #(#own,)* #(#structs: __saves::#bound,)*)
    });
    let parameters = generics.listed_for_impl();
    quote!(#[automatically_derived] impl<#lifetime #parameters> __saves::#of for #ty #bounds { #items })
}
