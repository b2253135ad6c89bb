//! What every fieldless enum of names gets: `ALL`, `COUNT`, `index`, `name` and `from_name`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::spelling::number;
use crate::lower::Names;
use crate::tokens::{as_generated, name_of};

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

/// The body of `name`, for an enum whose names stand nowhere else.
pub fn listed_name(variants: &[&Ident]) -> TokenStream {
    let names = variants.iter().map(|variant| name_of(variant));
    quote! {
        const NAMES: &[&__fsm::str] = &[#(#names),*];
        NAMES[self.index()]
    }
}

/// The items of the enum's `impl`. `index` and `name` are the bodies of those methods, and `noun` is for the docs.
pub fn items(names: &Names, variants: &[&Ident], noun: &str, index: &TokenStream, name: &TokenStream) -> TokenStream {
    let vis = &names.vis;
    let count = number(variants.len());
    let variants = variants.iter().map(|variant| as_generated(variant));
    let all_doc = format!("Every {noun}, in source order.");
    let count_doc = format!("The number of {noun}s.");
    quote! {
        #[doc = #all_doc]
        #vis const ALL: [Self; #count] = [#(Self::#variants),*];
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
            #name
        }
        /// The value with exactly this name.
        #[inline]
        #vis fn from_name(name: &__fsm::str) -> __fsm::Option<Self> {
            __fsm::find_name(&Self::ALL, Self::name, name)
        }
    }
}
