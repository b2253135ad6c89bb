//! The `impl`s through which the runtime writes and reads a sequence's frame.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::serde_impl;
use crate::emit::class::sequences::{stored_type, vacancy, with_bindings};
use crate::emit::spelling::{number, trait_impl};
use crate::lower::class::{Class, Direction, LocalOptions, SavedStop};
use crate::model::{Sequence, SequenceId, Stop, Stored, WaitKind};
use crate::tokens::name_of;

pub fn impls(class: &Class) -> TokenStream {
    let (saved, loaded) = (&class.saves.saved.sequences, &class.saves.loaded.sequences);
    let stops = saved.union(loaded).map(|id| stops(class, *id));
    let (save, load) = (saved.iter().map(|id| save(class, *id)), loaded.iter().map(|id| load(class, *id)));
    quote!(#(#stops)* #(#save)* #(#load)*)
}

/// The types of the locals that serde's own traits handle.
pub fn local_types(class: &Class, direction: Direction) -> impl Iterator<Item = TokenStream> {
    let sequences = class.saves.coverage(direction).sequences.iter().map(|id| &class.model.sequences[*id]);
    let is_plain =
        |local: &&Stored| matches!(LocalOptions::of(local), LocalOptions { is_skipped: false, with: None, .. });
    sequences
        .flat_map(|sequence| locals(sequence).into_values())
        .filter(is_plain)
        .map(|local| stored_type(class, local))
}

/// Each local that any stop stores, once.
fn locals(sequence: &Sequence) -> BTreeMap<&Ident, &Stored> {
    sequence.stops().flat_map(|stop| stop.stored).map(|local| (&local.binding, local)).collect()
}

fn saved_locals<'m>(stop: &Stop<'m>) -> impl Iterator<Item = (&'m Stored, LocalOptions)> + use<'m> {
    stop.stored.iter().map(|local| (local, LocalOptions::of(local))).filter(|(_, options)| !options.is_skipped)
}

fn stops(class: &Class, id: SequenceId) -> TokenStream {
    let (names, sequence) = (class.names, &class.model.sequences[id]);
    let rows =
        sequence.stops().zip(&class.saves.sequences[id].stops).map(|(stop, SavedStop { name, number, members })| {
            let kind = match stop.wait.map(|(_, wait)| &wait.kind) {
                None | Some(WaitKind::Call(..)) => quote!(Turn),
                Some(WaitKind::Delay) => quote!(Delay),
                Some(WaitKind::Until(_)) => quote!(Condition),
                Some(WaitKind::On { .. }) => quote!(Event),
                Some(WaitKind::Tick) => quote!(Tick),
            };
            let key = quote!(__saves::Key { name: #name, number: #number });
            quote!(__saves::Stop { key: #key, members: &[#(#members),*], kind: __saves::StopKind::#kind })
        });
    let items = quote!(const STOPS: &'static [__saves::Stop] = &[#(#rows),*];);
    trait_impl(names, &quote!(__saves::SavedFrame), &names.applied(&sequence.frame), &items)
}

fn save(class: &Class, id: SequenceId) -> TokenStream {
    let (names, sequence) = (class.names, &class.model.sequences[id]);
    let (variants, positions): (Vec<_>, Vec<_>) =
        sequence.stops().map(|stop| stop.variant).zip((0..).map(number)).unzip();
    let arms = sequence.stops().map(|stop| {
        let locals = saved_locals(&stop).map(|(Stored { binding, .. }, options)| match options.with {
            Some(module) => quote!(#module::serialize(#binding, __to)),
            None => quote!(__saves::Serialize::serialize(#binding, __to)),
        });
        let called = stop.called.map(|_| quote!(__saves::save_sequence(__called, __awaited, __to)));
        let (writes, positions): (Vec<_>, Vec<_>) = locals.chain(called).zip((0..).map(number)).unzip();
        let pattern = with_bindings(sequence, &stop, &quote!(__called));
        (!writes.is_empty())
            .then(|| quote!(#pattern => match __position { #(#positions => #writes,)* _ => __fsm::not_active() },))
    });
    let (time, vacancy) = (&names.time_type, vacancy(class));
    let items = quote! {
        fn stop(&self) -> __fsm::usize { match self { #(Self::#variants { .. } => #positions,)* #vacancy } }
        fn member<__W: __saves::Serializer>(
            &self,
            __position: __fsm::usize,
            __awaited: &__fsm::Awaited<#time>,
            __to: __W,
        ) -> __fsm::Result<__W::Ok, __W::Error> {
            match self { #(#arms)* _ => __fsm::not_active() }
        }
    };
    serde_impl(class, Direction::Save, &quote!(SaveFrame<#time>), &names.applied(&sequence.frame), &items)
}

fn called_member(callee: SequenceId) -> Ident {
    format_ident!("__called_{callee}")
}

/// The name and type of all that may wait in a frame's draft.
fn draft_members(class: &Class, sequence: &Sequence) -> BTreeMap<Ident, TokenStream> {
    let called = sequence.stops().filter_map(|stop| stop.called).map(|callee| {
        let (frame, time) = (class.names.applied(&class.model.sequences[callee].frame), &class.names.time_type);
        (called_member(callee), quote!(__fsm::Result<__fsm::Sequence<#frame, #time>, __saves::Misfit>))
    });
    locals(sequence).into_iter().map(|(name, local)| (name.clone(), stored_type(class, local))).chain(called).collect()
}

fn load(class: &Class, id: SequenceId) -> TokenStream {
    let (names, sequence) = (class.names, &class.model.sequences[id]);
    let (time, declaration, draft) = (&names.time_type, &names.declaration, format_ident!("{}Draft", sequence.frame));
    let (frame, applied) = (names.applied(&sequence.frame), names.applied(&draft));
    let (members, types): (Vec<_>, Vec<_>) = draft_members(class, sequence).into_iter().unzip();
    let reads = sequence.stops().enumerate().map(|(position, stop)| read(position, &stop));
    let stops = sequence.stops().zip(&class.saves.sequences[id].stops);
    let (finishes, positions): (Vec<_>, Vec<_>) =
        stops.map(|(stop, saved)| finish(sequence, &stop, saved)).zip((0..).map(number)).unzip();
    let start_over = class.saves.sequences[id]
        .starts_over
        .then(|| quote! { fn start_over() -> __fsm::Option<Self> { __fsm::Some(Self::Start {}) } });
    let items = quote! {
        type Draft = #applied;
        fn draft() -> #applied { #draft { #(#members: __fsm::None,)* __frame: __fsm::PhantomData } }
        fn read<__D: __saves::Deserializer<'__de>>(
            __draft: &mut #applied,
            __place: (__fsm::usize, __fsm::usize),
            __from: __D,
        ) -> __fsm::Result<(), __D::Error> {
            match __place { #(#reads)* _ => __saves::ignore(__from) }
        }
        fn finish(
            __draft: #applied,
            __stop: __fsm::usize,
            __awaited: __fsm::Awaited<#time>,
        ) -> __fsm::Result<__fsm::Sequence<Self, #time>, __saves::Misfit> {
            __saves::Ok(match __stop { #(#positions => { #finishes })* _ => __fsm::not_active() })
        }
        #start_over
    };
    let load = serde_impl(class, Direction::Load, &quote!(LoadFrame<'__de, #time>), &frame, &items);
    quote!(struct #draft #declaration { #(#members: __fsm::Option<#types>,)* __frame: __fsm::PhantomData<#frame> } #load)
}

/// The arms that read the members of the stop at `position`.
fn read(position: usize, stop: &Stop) -> TokenStream {
    let locals = saved_locals(stop).map(|(local, options)| {
        let reader = options
            .with
            .map_or_else(|| quote!(__saves::Deserialize::deserialize), |module| quote!(#module::deserialize));
        (local.binding.clone(), reader)
    });
    let called = stop.called.map(|callee| (called_member(callee), quote!(__saves::load_called)));
    let arms = locals.chain(called).enumerate().map(|(member, (name, reader))| {
        let (position, member) = (number(position), number(member));
        quote!((#position, #member) => { __draft.#name = __fsm::Some(#reader(__from)?); __saves::Ok(()) })
    });
    arms.collect()
}

/// Statements that end in the sequence at `stop`.
fn finish(sequence: &Sequence, stop: &Stop, saved: &SavedStop) -> TokenStream {
    let locals = stop.stored.iter().map(|local @ Stored { binding, field, .. }| {
        let (name, read) = (name_of(field), quote!(__draft.#binding));
        let value = match LocalOptions::of(local) {
            LocalOptions { default: Some(Some(function)), .. } => quote!(#read.unwrap_or_else(#function)),
            LocalOptions { default: Some(None), .. } => quote!(#read.unwrap_or_default()),
            LocalOptions { with: Some(_), .. } => quote!(#read.ok_or(__saves::Misfit::Lacks(#name))?),
            _ => quote!(__saves::local_or_absent(#read, #name)?),
        };
        quote!(let #binding = #value;)
    });
    let frame = with_bindings(sequence, stop, &quote!(__called));
    let whole = match stop.called.map(called_member).zip(saved.members.last()) {
        Some((member, name)) => {
            quote!(__draft.#member.ok_or(__saves::Misfit::Lacks(#name))??.within(|__called| #frame))
        }
        None => quote!(__fsm::Sequence { frame: __fsm::Some(#frame), awaited: __awaited }),
    };
    quote!(#(#locals)* #whole)
}
