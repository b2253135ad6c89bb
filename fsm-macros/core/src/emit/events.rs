//! The event enum, and `highest`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Path};

use super::spelling::{docs_or, is_doc, number, unless_replaced};
use super::{Output, name_enum};
use crate::attributes::{MetaExt, last_name};
use crate::lower::Names;
use crate::model::{EventSource, Events, Variant};
use crate::tokens::{as_generated, generated, name_of};

pub fn event_enum(names: &Names, output: &mut Output) {
    let Some(events) = &names.model.events else { return };
    let EventSource::Generated { attrs, keyword, variants } = &events.source else { return };
    let vis = &names.vis;
    let generics = &names.event_generics;
    let bounds = &names.event_generics.where_clause;
    let mut name = names.public_type("Event");
    name.set_span(generated(keyword.span()));
    let docs = docs_or(attrs, || format!("The events of [`{}`].", name_of(&names.model.owner.name)));
    let attrs = attrs.iter().filter(|attr| !is_doc(attr)).map(|attr| without_own_derives(attr, events));
    let derives = events.are_fieldless().then(name_enum::derives);
    let passed_on = names.model.has_buffer().then(|| machine_derives(names, events));
    let variants = variants.iter().map(|Variant { attrs, ident, payload }| {
        let docs = docs_or(attrs, || format!("The event `{}`.", name_of(ident)));
        let attrs = attrs.iter().filter(|attr| !is_doc(attr));
        let ident = as_generated(ident);
        let fields = names.without_self(payload);
        quote!(#docs #(#attrs)* #ident #fields)
    });
    output
        .types
        .push(quote!(#docs #derives #passed_on #(#attrs)* #vis enum #name #generics #bounds { #(#variants),* }));
    if events.are_fieldless() {
        let index = if events.names.is_empty() { quote!(match self {}) } else { quote!(self as __fsm::usize) };
        let variants: Vec<_> = events.names.iter().collect();
        let items = name_enum::items(names, &variants, "event", &index, &name_enum::listed_name(&variants));
        output.impls.extend(quote! {
            impl #name {
                #items
                /// The event at this position in `ALL`.
                #[inline]
                #vis const fn from_index(index: __fsm::usize) -> __fsm::Option<Self> {
                    __fsm::nth(&Self::ALL, index)
                }
            }
            __fsm::display_by_name!(#name);
        });
    }
}

/// Buffered events are part of the machine, so they get those of its derives that they lack.
fn machine_derives(names: &Names, events: &Events) -> Option<TokenStream> {
    let EventSource::Generated { attrs, .. } = &events.source else { return None };
    let written: Vec<_> = attrs.iter().filter_map(|attr| attr.paths_in("derive")).flatten().collect();
    let is_lacking = |path: &&Path| {
        let name = last_name(path);
        let is_own = events.are_fieldless() && name_enum::DERIVES.iter().any(|own| name == own);
        !is_own && !written.iter().any(|other| last_name(other) == name)
    };
    let lacking: Vec<_> = names.model.derives.iter().filter(is_lacking).collect();
    let uses_serde = lacking.iter().any(|path| ["Serialize", "Deserialize"].iter().any(|name| last_name(path) == name));
    let options = names.model.owner.attrs.iter().filter(|attr| uses_serde && attr.is("serde"));
    let serde_crate = options.filter_map(|attr| attr.entries()).flatten().find(|option| option.is("crate"));
    let serde_crate = serde_crate.map(|option| quote!(#[serde(#option)]));
    (!lacking.is_empty()).then(|| quote!(#[derive(#(#lacking),*)] #serde_crate))
}

/// The inherent `highest`, if the machine has events.
pub fn highest(names: &Names) -> Option<TokenStream> {
    let events = names.model.events.as_ref()?;
    let vis = &names.vis;
    let ty = &names.event_type;
    let rank = |event| number(events.priority.iter().rev().position(|listed| *listed == event).map_or(0, |at| at + 1));
    let body = if events.are_fieldless() && !events.names.is_empty() {
        let ranks = (0..events.names.len()).map(rank);
        quote!(__fsm::highest_copied(events, |event| const { &[#(#ranks),*] }[event.index()]))
    } else {
        let listed = events.priority.iter().map(|event| names.event(&events.names[*event]));
        let ranks = events.priority.iter().copied().map(rank);
        quote!(__fsm::highest(events, |event| match *event { #(#listed { .. } => #ranks,)* _ => 0 }))
    };
    let highest = quote! {
        /// The event of highest priority, or `None` if there are none. The first wins a tie.
        #[inline]
        #vis fn highest(events: impl __fsm::IntoIterator<Item = #ty>) -> __fsm::Option<#ty> {
            #body
        }
    };
    unless_replaced(names, "highest", highest)
}

/// `attr`, less the derives that a fieldless enum has anyway.
fn without_own_derives(attr: &Attribute, events: &Events) -> TokenStream {
    let Some(paths) = attr.paths_in("derive").filter(|_| events.are_fieldless()) else {
        return attr.to_token_stream();
    };
    let is_own = |path: &Path| name_enum::DERIVES.iter().chain(&["Display"]).any(|own| last_name(path) == own);
    let others = paths.iter().filter(|path| !is_own(path));
    quote!(#[derive(#(#others),*)])
}
