//! `Serialize` and `Deserialize`.
//!
//! The user's own derives handle the state enum and each struct of fields, so serde's attributes work there. The
//! format is the runtime's business: the code generated here only leads it to those values.

mod bounds;
mod build;
mod draft;
mod load;
mod save;
mod shapes;

use quote::{quote, quote_spanned};

use crate::emit::Output;
use crate::emit::class::attributes;
use crate::emit::spelling::inherent_impl;
use crate::lower::class::{Class, Direction};
use crate::model::ROOT;
use crate::tokens::span_of;

pub fn emit(class: &Class, output: &mut Output) {
    let Class { model, names, saves, .. } = class;
    let Some(derive) = Direction::BOTH.iter().find_map(|direction| model.derive(direction.derive())) else { return };
    output.impls.extend(attributes::initial_values(class));
    let impls = if model.options.serde {
        let shapes = shapes::saved_impl(class);
        let save = saves.saved.covers(ROOT).then(|| save::impls(class));
        let load = saves.loaded.covers(ROOT).then(|| load::impls(class));
        Some(quote!(use __fsm::saves as __saves; #shapes #save #load))
    } else {
        let unsaved = quote! { fn __unsaved<__Part>() -> __Part { __fsm::not_active() } };
        output.impls.extend(inherent_impl(names, &names.owner_type(), &unsaved));
        None
    };
    let message = "saving a machine needs the feature `serde` of `fsm-runtime`: turn it on in Cargo.toml";
    let error = quote_spanned!(span_of(derive)=> __fsm::missing_feature!(#message););
    output.impls.extend(quote!(__fsm::with_serde! { { #impls } else { #error } }));
}
