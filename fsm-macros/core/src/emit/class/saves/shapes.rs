//! The tables that tell the runtime what a machine saves.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::emit::spelling::number;
use crate::lower::class::Class;
use crate::lower::class::saves::{HeldKeys, KeptField, LocalOptions, SavedSequence, SavedStop, SavedTimer, Shape};
use crate::model::{HookKind, SequenceId, StateId, Stop};
use crate::tokens::name_of;

pub fn saved_impl(class: &Class) -> TokenStream {
    let Class { model, names, layout, saves, .. } = class;
    let states = |name, states: &[StateId]| table(name, "Self", states.iter().map(|state| names.state(*state)));
    let is_entered = |state: &StateId| model.states[*state].hook(HookKind::Enter).is_some();
    let with_on_enter: Vec<_> =
        model.state_ids().filter(|it| model.is_entered_by_default(*it) && is_entered(it)).collect();
    let tables = [
        table("SHAPES", "Shape", saves.shapes.iter().map(shape)),
        states("REMEMBERED", &layout.remembered),
        states("UNSAVED", &saves.saved.skipped),
        states("UNLOADED", &saves.loaded.skipped),
        states("WITH_ON_ENTER", &with_on_enter),
        table("TIMERS", "SavedTimer", saves.timers.iter().map(timer)),
        table("KEPT", "KeptField", saves.kept.iter().map(kept_field)),
        table("COMPONENTS", "Component", saves.held.iter().map(component)),
        table("SEQUENCES", "SavedSequence", (0..saves.sequences.len()).map(|id| sequence(class, id))),
    ];
    let time = &names.time_type;
    let ty = &names.state_type;
    let hash = saves.layout;
    quote! {
        #[automatically_derived]
        impl __saves::Saved for #ty {
            type Time = #time;
            const LAYOUT: ::core::primitive::u32 = #hash;
            #(#tables)*
        }
    }
}

/// A constant list, unless it is empty.
fn table(name: &str, row_type: &str, rows: impl ExactSizeIterator<Item = TokenStream>) -> Option<TokenStream> {
    let name = format_ident!("{name}");
    let row_type = format_ident!("{row_type}");
    let is_empty = rows.len() == 0;
    let rows = quote!([#(#rows),*]);
    (!is_empty).then(|| match row_type == "Self" {
        true => quote!(const #name: &'static [Self] = &#rows;),
        false => quote! {
            const #name: &'static [__saves::#row_type] = &{
                use __saves::{SavedPart::*, StopKind::*, *};
                #rows
            };
        },
    })
}

fn shape(Shape { name, parts }: &Shape) -> TokenStream {
    let parts = parts.iter().map(|part| format_ident!("{part}"));
    quote!(Shape(#name, &[#(#parts),*]))
}

fn timer(SavedTimer { owner, is_every, text, action, aliases, target_aliases }: &SavedTimer) -> TokenStream {
    let kind = if *is_every { quote!(every) } else { quote!(after) };
    let has_aliases = !aliases.is_empty() || !target_aliases.is_empty();
    let aliases = has_aliases.then(|| quote!(.known_as(&[#(#aliases),*], &[#(#target_aliases),*])));
    quote!(SavedTimer::#kind(#owner, #text, #action) #aliases)
}

fn kept_field(KeptField { state, key, names, is_new, can_move, .. }: &KeptField) -> TokenStream {
    quote!(KeptField { owner: #state, key: #key, names: &[#(#names),*], is_new: #is_new, can_move: #can_move })
}

fn component(keys: &HeldKeys) -> TokenStream {
    let HeldKeys { name, saved_key, loaded_key, empty_key, full_key, former_keys, owners, .. } = keys;
    let HeldKeys { has_own_reader, is_kept, is_new, .. } = keys;
    quote!(Component {
        name: #name,
        saved_key: #saved_key,
        loaded_key: #loaded_key,
        empty_key: #empty_key,
        full_key: #full_key,
        former_keys: &[#(#former_keys),*],
        owners: &[#(#owners),*],
        has_own_reader: #has_own_reader,
        is_kept: #is_kept,
        is_new: #is_new,
    })
}

fn sequence(class: &Class, id: SequenceId) -> TokenStream {
    let sequence = &class.model.sequences[id];
    let SavedSequence { name, aliases, may_start_afresh, waits, code, stops } = &class.saves.sequences[id];
    let state = sequence.state;
    let owner = if sequence.name.is_some() { quote!(__fsm::None) } else { quote!(__fsm::Some(#state)) };
    let stops = sequence.stops().zip(stops).map(|(it, saved)| stop(class, id, &it, saved));
    quote!(SavedSequence {
        owner: #owner,
        name: #name,
        aliases: &[#(#aliases),*],
        may_start_afresh: #may_start_afresh,
        waits: #waits,
        code: #code,
        stops: &[#(#stops),*],
    })
}

fn stop(class: &Class, id: SequenceId, stop: &Stop, saved: &SavedStop) -> TokenStream {
    let SavedStop { key, aliases, kind, layout, arms, older_likeness, older_members } = saved;
    let kind = format_ident!("{kind}");
    let locals = stop.stored.iter().enumerate().filter_map(|(position, local)| {
        let LocalOptions { is_skipped, with, aliases, .. } = LocalOptions::of(local);
        let name = name_of(&local.field);
        let number = class.values.local_number(id, class.values.position_of(id, local));
        let aliases = known_as(&aliases);
        let own_reader = with.map(|_| quote!(.with_own_reader()));
        let guard = local.is_held.then(|| quote!(.guard()));
        (!is_skipped).then(|| quote!(Local::new(#name, #number, #position) #aliases #own_reader #guard))
    });
    let locals = (!stop.stored.is_empty()).then(|| quote!(.storing(&[#(#locals),*])));
    let loops = (stop.loops > 0).then(|| number(stop.loops)).map(|loops| quote!(.looping(#loops)));
    let called = stop.called.map(|callee| quote!(.calling(#callee)));
    let arms = arms.iter().enumerate().map(|(position, arm)| {
        let name = &arm.name;
        let over = format!("{name} is over");
        let kind = format_ident!("{}", arm.kind);
        let number = class.values.arm_number(id, stop, position);
        let called = arm.called.map(|callee| quote!(.calling(#callee)));
        quote!(Arm::new(#name, #over, #kind, #number) #called)
    });
    let arms = (arms.len() > 0).then(|| quote!(.with_arms(&[#(#arms),*])));
    let aliases = known_as(aliases);
    quote! {
        Stop::new(#key, #kind, #layout, #older_likeness, #older_members)
            #aliases #loops #locals #called #arms
    }
}

fn known_as(aliases: &[String]) -> Option<TokenStream> {
    (!aliases.is_empty()).then(|| quote!(.known_as(&[#(#aliases),*])))
}
