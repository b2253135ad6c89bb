//! `Serialize` and `Deserialize`.
//!
//! The user's own derives handle the state enum and each struct of fields, so serde's attributes work there.

mod attributes;
mod format;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

pub use attributes::is_serde;

use super::Class;
use crate::emit::Output;
use crate::model::ROOT;
use crate::tokens::span_of;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Save,
    Load,
}

impl Direction {
    const BOTH: [Self; 2] = [Self::Save, Self::Load];

    fn derive(self) -> &'static str {
        if self == Self::Save { "Serialize" } else { "Deserialize" }
    }
}

impl Class<'_> {
    pub(super) fn saves(&self, output: &mut Output) {
        let Some(derive) = Direction::BOTH.iter().find_map(|direction| self.model.derive(direction.derive())) else {
            return;
        };
        let format = self.model.options.serde.then(|| self.format());
        let message = "saving a machine needs the feature `serde` of `fsm-runtime`: turn it on in Cargo.toml";
        let error = quote_spanned!(span_of(derive)=> __fsm::missing_feature!(#message););
        output.impls.extend(self.initial_values());
        if !self.model.options.serde {
            let nothing = quote!(
                fn __unsaved<__Part>() -> __Part {
                    __fsm::not_active()
                }
            );
            output.impls.extend(self.implement(None, &self.owner_type(), &nothing));
        }
        output.impls.extend(quote!(__fsm::with_serde! { { #format } else { #error } }));
    }

    /// Without the feature, attributes for the machine and for each of its parts that derive empty `impl`s. Then the
    /// error that names the feature is the only one.
    pub(super) fn serde_placeholder(&self) -> Option<(TokenStream, TokenStream)> {
        (!self.model.options.serde && self.uses_serde_in(ROOT)).then(|| {
            let derives = Direction::BOTH.iter().filter_map(|direction| self.model.derive(direction.derive()));
            let owner = self.turbofish(&self.model.owner.name);
            let options = self.shared_serde_options(&[]);
            let nothing = quote!(#owner::__unsaved).to_string();
            (quote!(#[derive(#(#derives),*)] #options), quote!(#[serde(skip, default = #nothing)]))
        })
    }
}
