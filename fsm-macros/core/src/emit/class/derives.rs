//! Passes the struct's derives on to the types that hold the states.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::attributes::{MetaExt, last_name};
use crate::emit::Output;
use crate::emit::spelling::trait_impl;
use crate::lower::class::{Class, Direction, Slot, serde_options};
use crate::model::Form;
use crate::tokens::span_of;

/// The derives that the machine and its slots implement by hand, or not at all.
pub const BY_HAND: [&str; 3] = ["Debug", "Serialize", "Deserialize"];

pub fn emit(class: &Class, output: &mut Output) {
    let Class { model, names, .. } = class;
    if let Some(derive) = model.derive("Reflect") {
        let message = "reflecting a machine needs the feature `bevy` of `fsm-runtime`: turn it on in Cargo.toml";
        let error = quote_spanned!(span_of(derive)=> __fsm::missing_feature!(#message););
        output.impls.extend(quote!(__fsm::with_bevy! { {} else { #error } }));
    }
    if let Some(copy) = model.derive("Copy").filter(|_| class.implements_copy_by_hand) {
        let owner = (model.owner.form == Form::Class && model.owner.derives("Copy")).then(|| names.owner_type());
        let types = owner.into_iter().chain([names.machine_type()]);
        output.impls.extend(types.map(|ty| trait_impl(names, &quote!(#copy), &ty, &TokenStream::new())));
    }
}

/// The attribute with all of the derives but some.
pub fn except(class: &Class, left_out: &[&str]) -> TokenStream {
    with_extra(class, left_out, None)
}

fn with_extra(class: &Class, left_out: &[&str], extra: Option<TokenStream>) -> TokenStream {
    let is_wanted = |path: &&syn::Path| !left_out.iter().any(|name| last_name(path) == name);
    let paths: Vec<_> = class.model.derives.iter().filter(is_wanted).collect();
    let serde = shared_options(class, left_out);
    if paths.is_empty() { TokenStream::new() } else { quote!(#[derive(#(#paths,)* #extra)] #serde) }
}

pub fn for_machine(class: &Class) -> TokenStream {
    let copy = class.implements_copy_by_hand.then_some("Copy");
    let left_out: Vec<_> = BY_HAND.into_iter().chain(copy).collect();
    with_extra(class, &left_out, copy_for_speed(class, class.is_plain_data))
}

pub fn for_slot(class: &Class, slot: &Slot) -> TokenStream {
    with_extra(class, &BY_HAND, copy_for_speed(class, slot.is_plain_data))
}

/// A derived `Clone` is a plain copy where `Copy` is derived with it.
fn copy_for_speed(class: &Class, is_plain_data: bool) -> Option<TokenStream> {
    let lacks_copy = class.model.derive("Clone").is_some() && class.model.derive("Copy").is_none();
    (lacks_copy && is_plain_data).then(|| quote!(::core::marker::Copy))
}

/// The attribute for a field that cannot be reflected.
pub fn unreflected(class: &Class) -> Option<TokenStream> {
    class.model.derive("Reflect").map(|_| quote!(#[reflect(ignore, clone)]))
}

/// The struct's options that every type with serde's derives needs too.
pub fn shared_options(class: &Class, except: &[&str]) -> Option<TokenStream> {
    let is_derived = |name: &str| class.model.derive(name).is_some() && !except.contains(&name);
    let path = serde_options(&class.model.owner.attrs).find(|option| option.is("crate"))?;
    Direction::BOTH.iter().any(|direction| is_derived(direction.derive())).then(|| quote!(#[serde(#path)]))
}
