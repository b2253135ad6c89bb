//! `sync`, `resync` and `detach`: what the runtime needs to know of the providers, and where held values wait.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Type;

use super::{attributes, body, derives, finding, patterns, public, storage, types};
use crate::emit::Output;
use crate::emit::spelling::{is_lint_level, lint_levels, number, trait_impl};
use crate::lower::class::entities::is_mark;
use crate::lower::class::{Class, ComponentType, Part, Slot};
use crate::model::{Provider, ROOT, StateId};
use crate::signatures::GenericsExt;
use crate::tokens::{generated, name_of, span_of};

const METHODS: [(&str, &str); 3] = [
    ("sync", "Makes `entity` match the active states, by applying what has changed since the last `sync`."),
    ("resync", "Makes `entity` match the active states, whatever the last `sync` did. Keeps what is there and wanted."),
    ("detach", "Removes all that the machine added to `entity`."),
];

pub fn emit(class: &Class, output: &mut Output, items: &mut TokenStream) {
    if class.model.providers.is_empty() {
        return;
    }
    if class.parts.machine_has(Part::Held) {
        held_struct(class, output);
    }
    items.extend(class.model.providers.iter().map(|provider| value_method(class, provider)));
    for (name, doc) in METHODS {
        let method = format_ident!("{name}");
        // The bound names no component, so their types may be more private than the machine.
        let rest = quote! {
            <__Entity: ?__fsm::Sized>(&mut self, entity: &mut __Entity) where Self: __fsm::Provide<__Entity> {
                __fsm::Provide::#method(self, entity);
            }
        };
        items.extend(public::method(class, name, doc, &rest));
    }
    output.impls.extend([providers_impl(class), provide_impl(class)]);
}

/// The items by which the engine hands the record to a machine that a step has restarted.
pub fn engine_items(class: &Class) -> TokenStream {
    if class.model.providers.is_empty() {
        return quote!(
            type Record = ();
            #[inline(always)]
            fn fsm_record(&self) {}
        );
    }
    let machine = class.names.machine();
    let set = types::provider_set(class);
    quote! {
        type Record = __fsm::Record<#set>;
        #[inline(always)]
        fn fsm_record(&self) -> Self::Record {
            #machine.synced.record
        }
        #[inline(always)]
        fn fsm_inherit(&mut self, earlier: Self::Record) {
            #machine.synced.record.inherit(earlier);
        }
    }
}

/// `swap`, which puts new states in `slot`, with what that means for the providers.
///
/// Those declared in a state that is entered count as others from now on. A suspended state's stay as they are.
pub fn around_replacement(class: &Class, slot: &Slot, swap: &TokenStream) -> TokenStream {
    let Class { model, names, components, .. } = class;
    let declared_in = |states| {
        let bytes = components.declared_in(model, &states).into_iter().map(Literal::u8_unsuffixed);
        quote!([#(#bytes),*])
    };
    let mut renewed = declared_in(slot.range.clone());
    if slot.has_stack && !model.providers.is_empty() {
        let arms = slot.states.iter().map(|&state| {
            let inside = model.subtree(state).map(|inner| names.state(inner));
            let declared = declared_in(state..model.states[state].end);
            quote!(#(#inside)|* => #declared,)
        });
        renewed = quote!(match __route.target { #(#arms)* #[allow(unreachable_patterns)] _ => #renewed });
    }
    around_change(class, slot, swap, &renewed, &quote!(__fsm::Providers::fsm_paused(self)))
}

/// The same for a `pop`, which enters nothing.
pub fn around_pop(class: &Class, slot: &Slot, swap: &TokenStream) -> TokenStream {
    let nothing = quote!(__fsm::Set::EMPTY);
    around_change(class, slot, swap, &nothing, &nothing)
}

fn around_change(
    class: &Class,
    slot: &Slot,
    swap: &TokenStream,
    renewed: &TokenStream,
    ended: &TokenStream,
) -> TokenStream {
    if !class.components.paused_by.is_empty() {
        return quote! {
            let __renewed = #renewed;
            let __ended = #ended;
            __fsm::note_change(self, __renewed);
            #swap
            __fsm::drop_unneeded(self, __renewed, __ended);
        };
    }
    let has_providers = slot.range.clone().any(|state| !class.model.states[state].with.is_empty());
    let note = has_providers.then(|| quote!(__fsm::note_change(self, #renewed);));
    quote!(#note #swap)
}

fn held_struct(class: &Class, output: &mut Output) {
    let Class { model, names, components, .. } = class;
    let private = &names.private;
    let declaration = &names.declaration;
    let name = names.hidden_type(ROOT, "Held");
    let fields = components.held.iter().map(|(provider, field)| {
        let Provider { attrs, ty, .. } = &model.providers[*provider];
        let passed_on = attrs.iter().filter(|attr| !is_lint_level(attr) && !is_mark(attr));
        let lints = lint_levels(attrs);
        let ty = names.without_self(ty);
        quote!(#lints #(#passed_on)* #field: #private::Option<#ty>,)
    });
    let derives = derives::except(class, &["Debug"]);
    let marker = storage::marker_field(class, ROOT, []);
    let serde = attributes::uses_serde_in(class, ROOT).then(|| quote!(#[serde(rename = "Held")]));
    output.types.push(quote!(#derives #serde struct #name #declaration { #(#fields)* #marker }));

    let fields = components.held.iter().map(|(_, field)| field);
    let marker = types::marker_value(class, []);
    let default = quote!(#[inline] fn default() -> Self { Self { #(#fields: __fsm::None,)* #marker } });
    output.impls.extend(trait_impl(names, &quote!(__fsm::Default), &names.applied(&name), &default));
}

fn value_name(class: &Class, provider: &Provider) -> Ident {
    class.names.hidden_method(&format!("provide_{}", name_of(&provider.name)), provider.state)
}

/// The private method that evaluates a provider's expression.
fn value_method(class: &Class, provider: &Provider) -> TokenStream {
    let name = value_name(class, provider);
    let ty = &provider.ty;
    let this = class.names.receiver();
    let outer_lints = types::lints_in(class, provider.state);
    let lints = lint_levels(&provider.attrs);
    let value = body::statements(class, provider.value);
    quote!(#outer_lints #lints #[inline] fn #name(&#this) -> #ty { #value })
}

fn providers_impl(class: &Class) -> TokenStream {
    let machine = class.names.machine();
    let set = types::provider_set(class);
    let choices = class.components.types.iter().map(|ty| wanted_provider(class, ty));
    let receiving = class.components.receiving(class.model).into_iter().map(Literal::u8_unsuffixed);
    let pauses = pause_methods(class);
    let items = quote! {
        type Set = #set;
        const RECEIVING: #set = [#(#receiving),*];
        #[inline]
        fn fsm_wanted(&self) -> #set {
            let mut __wanted = <#set as __fsm::Set>::EMPTY;
            #(#choices)*
            __wanted
        }
        #[inline]
        fn fsm_synced(&self) -> &__fsm::Record<#set> {
            &#machine.synced.record
        }
        #[inline]
        fn fsm_synced_mut(&mut self) -> &mut __fsm::Record<#set> {
            &mut #machine.synced.record
        }
        #pauses
    };
    trait_impl(class.names, &quote!(__fsm::Providers), &class.names.owner_type(), &items)
}

/// The methods for the values that a `push` takes off.
fn pause_methods(class: &Class) -> Option<TokenStream> {
    let components = &class.components;
    let machine = class.names.machine();
    let set = types::provider_set(class);
    let tests = components.paused_by.iter().map(|(provider, states)| {
        let bit = number(components.number_of(*provider));
        let tests = states.iter().map(|state| finding::suspension_test(class, *state));
        quote!(__fsm::Set::put(&mut __paused, #bit, #(#tests)||*);)
    });
    let drops = components.paused_by.iter().map(|(provider, _)| {
        let bit = number(components.number_of(*provider));
        let field = components.held_field(*provider);
        quote!(if !__fsm::Set::has(&__needed, #bit) { #machine.held.#field = __fsm::None; })
    });
    (!components.paused_by.is_empty()).then(|| {
        quote! {
            #[inline]
            fn fsm_paused(&self) -> #set {
                let mut __paused = <#set as __fsm::Set>::EMPTY;
                #(#tests)*
                __paused
            }
            #[inline]
            fn fsm_hold_only(&mut self, __needed: #set) {
                #(#drops)*
            }
        }
    })
}

/// Adds the provider of this type that the innermost active state names, if any does.
///
/// That state is the last in source order, since sibling regions cannot name different ones.
fn wanted_provider(class: &Class, ty: &ComponentType) -> TokenStream {
    let want = |state: StateId| {
        let with = &class.model.states[state].with;
        let (bit, _) = ty.numbered().find(|(_, provider)| with.iter().any(|(named, _)| named == provider))?;
        let bit = number(bit);
        Some(quote!(__fsm::Set::put(&mut __wanted, #bit, true)))
    };
    let arms = class.model.state_ids().rev().filter_map(|state| {
        let want = want(state)?;
        let pattern = patterns::active(class, state);
        Some(quote!(#pattern => #want,))
    });
    let machine = class.names.machine();
    let otherwise = want(ROOT).unwrap_or_else(|| quote!({}));
    quote!(match #machine.active { #(#arms)* _ => #otherwise })
}

fn provide_impl(class: &Class) -> TokenStream {
    let Class { model, names, components, .. } = class;
    let written = |ty: &ComponentType| names.without_self(&model.providers[ty.providers[0]].ty);
    let visits = components.types.iter().map(|ty| {
        let (first, end) = (number(ty.first), number(ty.first + ty.providers.len()));
        let written = written(ty);
        let make = make(class, ty);
        let receive = receive(class, ty);
        let probe = quote!(__fsm::Probe::<#written>);
        let defaults = match model.options.bevy {
            true => quote!(__fsm::Defaults { make: #probe::MAKE_DEFAULT, is: #probe::IS_DEFAULT }),
            false => quote!(__fsm::Defaults::NONE),
        };
        // A tuple has been reported already.
        let ty = &model.providers[ty.providers[0]].ty;
        let kind = quote_spanned! {generated(span_of(ty))=>
            (#probe::IS_HECS_BUNDLE, #probe::IS_BEVY_BUNDLE, #probe::IS_BEVY_COMPONENT)
        };
        let check = (!matches!(ty, Type::Tuple(_))).then(|| quote!(__fsm::one_component(#kind);));
        quote!(#check __fsm::Pass::visit::<#written>(__pass, #first..#end, #defaults, #make, #receive);)
    });
    let types = components.types.iter().map(written);
    let generics = &model.owner.generics;
    let owner = names.owner_type();
    let parameters = generics.listed_for_impl();
    let bounds = generics.predicates();
    quote! {
        #[automatically_derived]
        impl<#parameters __Entity> __fsm::Provide<__Entity> for #owner
        where __Entity: ?__fsm::Sized #(+ __fsm::Holds<#types>)*, #(#bounds,)* {
            #[inline]
            fn fsm_types(__pass: &mut impl __fsm::Pass<Self, __Entity>) {
                #[allow(unused_imports)]
                use __fsm::Otherwise as _;
                #(#visits)*
            }
        }
    }
}

/// A closure that gives the value of a provider of this type.
fn make(class: &Class, ty: &ComponentType) -> TokenStream {
    let machine = class.names.machine_of(&format_ident!("__this"));
    let arms = ty.numbered().map(|(bit, provider)| {
        let bit = number(bit);
        let method = value_name(class, &class.model.providers[provider]);
        match class.components.held_field(provider) {
            Some(field) => quote!(#bit => #machine.held.#field.take().unwrap_or_else(|| Self::#method(__this)),),
            None => quote!(#bit => Self::#method(__this),),
        }
    });
    quote!(|__this: &mut Self, __provider| match __provider { #(#arms)* _ => __fsm::not_active() })
}

/// A closure that hands a provider of this type its removed value.
fn receive(class: &Class, ty: &ComponentType) -> TokenStream {
    let model = class.model;
    let machine = class.names.machine_of(&format_ident!("__this"));
    let arms = ty.numbered().filter_map(|(bit, provider)| {
        let bit = number(bit);
        if let Some(field) = class.components.held_field(provider) {
            let guard = (!model.providers[provider].is_kept).then(|| quote!(if __fsm::is_paused(__this, #bit)));
            return Some(quote!((#bit, __old) #guard => #machine.held.#field = __old,));
        }
        let method = model.providers[provider].on_remove.as_ref();
        let method = method.filter(|name| model.method_named(&name_of(name)).is_some())?;
        // The argument points at the method, which is where a wrong type must be mended.
        let old = quote_spanned!(generated(method.span())=> __old);
        Some(quote!((#bit, __fsm::Some(__old)) => { Self::#method(__this, #old); }))
    });
    quote!(|__this: &mut Self, __provider, __old| match (__provider, __old) { #(#arms)* _ => {} })
}
