//! The enum with a variant for a sequence's start and for each wait.

use proc_macro2::TokenStream;
use quote::quote;

use super::lanes::lanes_impl;
use crate::attributes::MetaExt;
use crate::emit::Output;
use crate::emit::class::{derives, types};
use crate::emit::spelling::{lint_levels, trait_impl};
use crate::lower::class::Class;
use crate::model::{Arm, Sequence, SequenceId, Stop, Stored, Wait, called_field};
use crate::passes::sequences::names::arm_field;
use crate::tokens::name_of;

pub fn emit(class: &Class, id: SequenceId, output: &mut Output) {
    let names = class.names;
    let sequence = &class.model.sequences[id];
    let ty = names.applied(&sequence.frame);
    output.late_types.push(definition(class, sequence));
    output.impls.extend(trait_impl(names, &quote!(__fsm::Frame), &ty, &description(class, sequence)));
    output.impls.extend(sequence.has_arms.then(|| lanes_impl(class, sequence)));
    if sequence.name.is_none() {
        let start = quote! { #[inline] fn default() -> Self { Self::Start {} } };
        output.impls.extend(trait_impl(names, &quote!(__fsm::Default), &ty, &start));
    }
}

fn arm_type(class: &Class, arm: &Arm) -> TokenStream {
    let private = &class.names.private;
    let time = &class.names.time_type;
    match arm.wait.callee.map(|callee| class.names.applied(&class.model.sequences[callee].frame)) {
        Some(frame) => quote!(#private::Sequence<#frame, #time>),
        None => quote!(#private::Awaited<#time>),
    }
}

/// The last arm of a `match` that has one for the start and for every wait.
pub fn vacancy(class: &Class) -> Option<TokenStream> {
    class.names.phantom.as_ref().map(|_| quote!(_ => __fsm::not_active(),))
}

/// The variant of `stop`, as a pattern that binds what it stores or as an expression that stores that again.
pub fn with_bindings(sequence: &Sequence, stop: &Stop, called: &TokenStream) -> TokenStream {
    let frame = &sequence.frame;
    let variant = &stop.variant;
    let field = called_field();
    let fields = stop.stored.iter().map(|stored| &stored.field);
    let bindings = stop.stored.iter().map(|stored| &stored.binding);
    let called = stop.called.map(|_| quote!(#field: #called));
    let arms = (0..stop.wait.map_or(0, |(_, wait)| wait.arms.len())).map(arm_field);
    quote!(#frame::#variant { #(#fields: #bindings,)* #(#arms,)* #called })
}

fn definition(class: &Class, sequence: &Sequence) -> TokenStream {
    let Class { model, names, .. } = class;
    let private = &names.private;
    let declaration = &names.declaration;
    let name = &sequence.frame;
    let variants = sequence.stops().map(|stop| {
        // Fields are dropped in this order, and locals must go last first.
        let fields = stop.stored.iter().rev().map(|stored @ Stored { field, attrs, .. }| {
            let attrs = attrs.iter().filter(|attr| attr.is("reflect") && model.derive("Reflect").is_some());
            let ty = types::stored_type(class, stored);
            quote!(#(#attrs)* #field: #ty,)
        });
        let called = stop.called.map(|callee| {
            let field = called_field();
            let frame = names.applied(&model.sequences[callee].frame);
            quote!(#field: #private::Option<#frame>,)
        });
        let arms = model.held_arms(sequence, &stop).into_iter().rev().map(|arm| {
            let ty = arm_type(class, &arm);
            let field = arm.field;
            quote!(#field: #ty,)
        });
        let variant = &stop.variant;
        quote!(#variant { #called #(#arms)* #(#fields)* })
    });
    let derives = derives::except(class, &derives::BY_HAND);
    let unreflected = derives::unreflected(class);
    let vacant = names.phantom.as_ref().map(|marker| quote!(__Vacant(#unreflected #marker)));
    let around = types::lints_in(class, sequence.state);
    let own = lint_levels(&sequence.attrs);
    quote!(#around #own #derives enum #name #declaration { #(#variants,)* #vacant })
}

fn description(class: &Class, sequence: &Sequence) -> TokenStream {
    let vacancy = vacancy(class);
    let texts = sequence.stops().enumerate().map(|(position, Stop { variant, wait, .. })| {
        let text = match wait {
            Some((_, Wait { label: Some(label), text, .. })) => format!("'{}: {text}", name_of(label)),
            Some((_, Wait { text, .. })) => format!("#{position} {text}"),
            None if position == 0 => "start".to_owned(),
            None => "end".to_owned(),
        };
        quote!(Self::#variant { .. } => #text,)
    });
    let inner = class.model.options.reports().then(|| visit_inner(class, sequence));
    quote!(fn wait(&self) -> &'static __fsm::str { match self { #(#texts)* #vacancy } } #inner)
}

/// The method that leads to the named sequences in a frame, if it can hold any.
fn visit_inner(class: &Class, sequence: &Sequence) -> Option<TokenStream> {
    sequence.callees().next()?;
    let stops = sequence.stops().filter_map(|stop| {
        let arms = class.model.held_arms(sequence, &stop).into_iter().filter(|arm| arm.wait.callee.is_some());
        let arms = arms.map(|Arm { field, .. }| (quote!(#field), quote!(&#field.frame)));
        let called = stop.called.map(|_| called_field()).map(|field| (quote!(#field), quote!(#field)));
        let (fields, frames): (Vec<_>, Vec<_>) = arms.chain(called).unzip();
        let variant = &stop.variant;
        let visits = quote!(#(if let __fsm::Some(__frame) = #frames { __visit(__frame); })*);
        (!fields.is_empty()).then(|| quote!(Self::#variant { #(#fields,)* .. } => { #visits }))
    });
    Some(quote! {
        fn visit_inner(&self, __visit: &mut dyn __fsm::FnMut(&dyn __fsm::Frame)) { match self { #(#stops)* _ => {} } }
    })
}

/// Statements that pass on what [`with_bindings`] has bound.
pub fn restores(stop: &Stop) -> TokenStream {
    stop.stored.iter().map(|stored| stored.restore.clone()).collect()
}
