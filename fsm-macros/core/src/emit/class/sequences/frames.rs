//! The enum with a variant for a sequence's start and for each wait.

use proc_macro2::TokenStream;
use quote::quote;

use crate::attributes::MetaExt;
use crate::emit::Output;
use crate::emit::class::{derives, storage};
use crate::emit::spelling::{lint_levels, trait_impl};
use crate::lower::class::Class;
use crate::model::{Sequence, SequenceId, Stop, Stored, StoredType, called_field};
use crate::tokens::name_of;

pub fn emit(class: &Class, id: SequenceId, output: &mut Output) {
    let (names, sequence) = (class.names, &class.model.sequences[id]);
    let ty = names.applied(&sequence.frame);
    output.late_types.push(definition(class, sequence));
    output.impls.extend(trait_impl(names, &quote!(__fsm::Frame), &ty, &description(class, sequence)));
    if sequence.name.is_none() {
        let start = quote! { #[inline] fn default() -> Self { Self::Start {} } };
        output.impls.extend(trait_impl(names, &quote!(__fsm::Default), &ty, &start));
    }
}

pub fn stored_type(class: &Class, stored: &Stored) -> TokenStream {
    let private = &class.names.private;
    match &stored.ty {
        StoredType::Written(ty) => class.names.without_self(ty),
        StoredType::Counter => quote!(::core::primitive::i64),
        StoredType::Rounds => quote!(#private::Rounds),
    }
}

/// The last arm of a `match` that has one for the start and for every wait.
pub fn vacancy(class: &Class) -> Option<TokenStream> {
    class.names.phantom.as_ref().map(|_| quote!(_ => __fsm::not_active(),))
}

/// The variant of `stop`, as a pattern that binds what it stores or as an expression that stores that again.
pub fn with_bindings(sequence: &Sequence, stop: &Stop, called: &TokenStream) -> TokenStream {
    let (frame, variant, field) = (&sequence.frame, &stop.variant, called_field());
    let (fields, bindings) =
        (stop.stored.iter().map(|stored| &stored.field), stop.stored.iter().map(|stored| &stored.binding));
    let called = stop.called.map(|_| quote!(#field: #called));
    quote!(#frame::#variant { #(#fields: #bindings,)* #called })
}

fn definition(class: &Class, sequence: &Sequence) -> TokenStream {
    let Class { model, names, .. } = class;
    let (private, declaration, name) = (&names.private, &names.declaration, &sequence.frame);
    let variants = sequence.stops().map(|stop| {
        // Fields are dropped in this order, and locals must go last first.
        let fields = stop.stored.iter().rev().map(|stored @ Stored { field, attrs, .. }| {
            let attrs = attrs.iter().filter(|attr| attr.is("reflect") && model.derive("Reflect").is_some());
            let ty = stored_type(class, stored);
            quote!(#(#attrs)* #field: #ty,)
        });
        let called = stop.called.map(|callee| {
            let (field, frame) = (called_field(), names.applied(&model.sequences[callee].frame));
            quote!(#field: #private::Option<#frame>,)
        });
        let variant = &stop.variant;
        quote!(#variant { #called #(#fields)* })
    });
    let (derives, unreflected) = (derives::except(class, &derives::BY_HAND), derives::unreflected(class));
    let vacant = names.phantom.as_ref().map(|marker| quote!(__Vacant(#unreflected #marker)));
    let (around, own) = (storage::lints_in(class, sequence.state), lint_levels(&sequence.attrs));
    quote!(#around #own #derives enum #name #declaration { #(#variants,)* #vacant })
}

fn description(class: &Class, sequence: &Sequence) -> TokenStream {
    let (field, vacancy) = (called_field(), vacancy(class));
    let texts = sequence.stops().map(|stop| {
        let (variant, text) = (
            stop.variant,
            stop.wait.map(|(position, wait)| match &wait.label {
                Some(label) => format!("'{}: {}", name_of(label), wait.text),
                None => format!("#{} {}", position + 1, wait.text),
            }),
        );
        let text = text.unwrap_or_else(|| "start".to_owned());
        quote!(Self::#variant { .. } => #text,)
    });
    let calls: Vec<_> = sequence.stops().filter(|stop| stop.called.is_some()).map(|stop| stop.variant).collect();
    let called = (!calls.is_empty()).then(|| {
        quote!(fn called(&self) -> __fsm::Option<&dyn __fsm::Frame> {
            match self { #(Self::#calls { #field: __fsm::Some(called), .. } => __fsm::Some(called),)* _ => __fsm::None }
        })
    });
    quote!(fn wait(&self) -> &'static __fsm::str { match self { #(#texts)* #vacancy } } #called)
}
