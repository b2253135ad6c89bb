//! The event enum, and `highest`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Attribute, Generics};

use super::{Generator, Output, as_generated, docs_or, is_doc, name_enum, number};
use crate::attributes::{MetaExt, last_name};
use crate::model::{EventSource, Events, Variant};
use crate::signatures::GenericsExt;
use crate::tokens::{name_of, replace_word, words};

impl Generator<'_> {
    /// The events' type, with its generic arguments.
    pub(super) fn event_type(&self) -> TokenStream {
        let private = &self.private;
        match self.model.events.as_ref().map(|events| &events.source) {
            None => quote!(#private::Never),
            Some(EventSource::Existing(path)) => path.to_token_stream(),
            Some(EventSource::Generated { variants, .. }) => {
                let name = self.type_name("Event");
                let generics = self.event_generics(variants);
                let arguments = generics.split_for_impl().1;
                quote!(#name #arguments)
            }
        }
    }

    /// The path of an event's variant.
    pub(super) fn event(&self, name: &Ident) -> TokenStream {
        let Some(EventSource::Existing(path)) = self.model.events.as_ref().map(|events| &events.source) else {
            let mut ty = self.type_name("Event");
            ty.set_span(name.span());
            return quote_spanned!(name.span()=> #ty::#name);
        };
        let mut path = path.clone();
        for segment in &mut path.segments {
            segment.arguments = syn::PathArguments::None;
        }
        quote!(#path::#name)
    }

    /// Those of the machine's parameters that payloads use, with the bounds that mention no others.
    fn event_generics(&self, variants: &[Variant]) -> Generics {
        let generics = &self.model.owner.generics;
        if generics.params.is_empty() {
            return generics.clone();
        }
        let payloads = variants.iter().map(|variant| self.without_self(variant.payload.to_token_stream()));
        generics.narrowed_to(&words(payloads.collect::<TokenStream>()))
    }

    /// A type written in the machine, for use outside its `impl`, where `Self` is something else.
    pub(super) fn without_self(&self, ty: impl ToTokens) -> TokenStream {
        replace_word(ty.into_token_stream(), "Self", &|_| self.turbofish(&self.model.owner.name))
    }

    /// A type with the struct's generic arguments, for use in an expression.
    pub(super) fn turbofish(&self, name: &Ident) -> TokenStream {
        let arguments = self.model.owner.generics.split_for_impl().1;
        if self.model.owner.generics.params.is_empty() { quote!(#name) } else { quote!(#name::#arguments) }
    }

    pub(super) fn event_enum(&self, output: &mut Output) {
        let Some(events) = &self.model.events else { return };
        let EventSource::Generated { attrs, keyword, variants } = &events.source else { return };
        let vis = &self.vis;
        let generics = self.event_generics(variants);
        let mut name = self.type_name("Event");
        name.set_span(crate::tokens::generated(keyword.span()));
        let docs = docs_or(attrs, || format!("The events of [`{}`].", name_of(&self.model.owner.name)));
        let attrs =
            attrs.iter().filter(|attr| !is_doc(attr)).map(|attr| without_own_derives(attr, events)).collect::<Vec<_>>();
        let derives = events.are_fieldless().then(name_enum::derives);
        let variants = variants
            .iter()
            .map(|Variant { attrs, ident, payload }| {
                let docs = docs_or(attrs, || format!("The event `{}`.", name_of(ident)));
                let attrs = attrs.iter().filter(|attr| !is_doc(attr));
                let fields = self.without_self(payload.to_token_stream());
                let ident = as_generated(ident);
                quote!(#docs #(#attrs)* #ident #fields)
            })
            .collect::<Vec<_>>();
        let (generics, bounds) = (&generics, &generics.where_clause);
        output.types.push(quote!(#docs #derives #(#attrs)* #vis enum #name #generics #bounds { #(#variants),* }));
        if events.are_fieldless() {
            let index = if events.names.is_empty() { quote!(match self {}) } else { quote!(self as __fsm::usize) };
            let items = self.name_items(&name, &events.names.iter().collect::<Vec<_>>(), "event", &index);
            let display = Self::display_by_name(&name);
            output.impls.extend(quote! {
                impl #name {
                    #items
                    /// The event at this position in `ALL`.
                    #[inline]
                    #vis const fn from_index(index: __fsm::usize) -> __fsm::Option<Self> {
                        __fsm::nth(&Self::ALL, index)
                    }
                }
                #display
            });
        }
    }

    /// The inherent `highest`, if the machine has events.
    pub(super) fn highest(&self) -> TokenStream {
        let Some(events) = &self.model.events else { return TokenStream::new() };
        let vis = &self.vis;
        let ty = self.event_type();
        let rank =
            |event: usize| events.priority.iter().rev().position(|listed| *listed == event).map_or(0, |at| at + 1);
        let body = if events.are_fieldless() && !events.names.is_empty() {
            let ranks = (0..events.names.len()).map(|event| number(rank(event))).collect::<Vec<_>>();
            quote!(__fsm::highest_copied(events, |event| const { &[#(#ranks),*] }[event.index()]))
        } else {
            let arm = |event: &usize| {
                let (event, rank) = (self.event(&events.names[*event]), number(rank(*event)));
                quote!(#event { .. } => #rank,)
            };
            let arms = events.priority.iter().map(arm).collect::<Vec<_>>();
            quote!(__fsm::highest(events, |event| match *event { #(#arms)* _ => 0 }))
        };
        let highest = quote! {
            /// The event of highest priority, or `None` if there are none. The first wins a tie.
            #[inline]
            #vis fn highest(events: impl __fsm::IntoIterator<Item = #ty>) -> __fsm::Option<#ty> {
                #body
            }
        };
        self.unless_replaced("highest", highest)
    }
}

/// `attr`, less the derives that a fieldless enum has anyway.
fn without_own_derives(attr: &Attribute, events: &Events) -> TokenStream {
    let Some(paths) = attr.paths_in("derive").filter(|_| events.are_fieldless()) else {
        return attr.to_token_stream();
    };
    let is_own =
        |path: &syn::Path| last_name(path) == "Display" || name_enum::DERIVES.iter().any(|own| last_name(path) == own);
    let others = paths.iter().filter(|path| !is_own(path));
    quote!(#[derive(#(#others),*)])
}
