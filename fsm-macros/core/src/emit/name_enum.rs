//! What every fieldless enum of names gets: `ALL`, `COUNT`, `index`, `name` and `from_name`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Generator, as_generated, number};
use crate::tokens::name_of;

/// What a generated fieldless enum has without being asked.
pub const DERIVES: [&str; 8] = ["Debug", "Clone", "Copy", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];

pub fn derives() -> TokenStream {
    quote! {
        #[derive(
            ::core::clone::Clone,
            ::core::marker::Copy,
            ::core::cmp::PartialEq,
            ::core::cmp::Eq,
            ::core::cmp::PartialOrd,
            ::core::cmp::Ord,
            ::core::hash::Hash,
        )]
    }
}

impl Generator<'_> {
    /// The items for an `impl` of `ty`. `index` computes the position of `self`, and `noun` is for the docs.
    pub(super) fn name_items(&self, ty: &Ident, variants: &[&Ident], noun: &str, index: &TokenStream) -> TokenStream {
        let vis = &self.vis;
        let count = number(variants.len());
        let names = variants.iter().map(|variant| name_of(variant)).collect::<Vec<_>>();
        let variants = variants.iter().map(|variant| as_generated(variant)).collect::<Vec<_>>();
        let all_doc = format!("Every {noun}, in source order.");
        let count_doc = format!("The number of {noun}s.");
        quote! {
            #[doc = #all_doc]
            #vis const ALL: [Self; #count] = [#(#ty::#variants),*];
            #[doc = #count_doc]
            #vis const COUNT: __fsm::usize = #count;
            /// The position in `ALL`.
            #[inline]
            #vis const fn index(self) -> __fsm::usize {
                #index
            }
            /// The name as written.
            #[inline]
            #vis const fn name(self) -> &'static __fsm::str {
                const NAMES: &[&__fsm::str] = &[#(#names),*];
                NAMES[self.index()]
            }
            /// The value with exactly this name.
            #[inline]
            #vis fn from_name(name: &__fsm::str) -> __fsm::Option<Self> {
                __fsm::find_name(&Self::ALL, Self::name, name)
            }
        }
    }

    /// `Display`, and what a derived `Debug` would print, without its `match` for the compiler to check.
    pub(super) fn display_by_name(ty: &Ident) -> TokenStream {
        quote! {
            impl __fsm::fmt::Display for #ty {
                #[inline]
                fn fmt(&self, f: &mut __fsm::fmt::Formatter<'_>) -> __fsm::fmt::Result {
                    f.pad(self.name())
                }
            }
            impl __fsm::fmt::Debug for #ty {
                #[inline]
                fn fmt(&self, f: &mut __fsm::fmt::Formatter<'_>) -> __fsm::fmt::Result {
                    f.write_str(self.name())
                }
            }
        }
    }
}
