//! `Reflect`. The user's derive does the work, on types whose parts from the runtime have it with the feature `bevy`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::Class;
use crate::emit::Output;
use crate::tokens::span_of;

impl Class<'_> {
    pub(super) fn reflect(&self, output: &mut Output) {
        let Some(derive) = self.model.derive("Reflect") else { return };
        let message = "reflecting a machine needs the feature `bevy` of `fsm-runtime`: turn it on in Cargo.toml";
        let error = quote_spanned!(span_of(derive)=> __fsm::missing_feature!(#message););
        output.impls.extend(quote!(__fsm::with_bevy! { {} else { #error } }));
    }

    /// The attribute for a marker, which cannot be reflected.
    pub(super) fn unreflected(&self) -> Option<TokenStream> {
        self.model.derive("Reflect").map(|_| quote!(#[reflect(ignore, clone)]))
    }
}
