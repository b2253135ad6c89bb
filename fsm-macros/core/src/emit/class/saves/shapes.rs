//! The tables that tell the runtime what a machine saves.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::lower::class::{Class, HeldKeys, Label, Shape};
use crate::model::StateId;

pub fn saved_impl(class: &Class) -> TokenStream {
    let Class { model, names, layout, saves, .. } = class;
    let list = |states: &[StateId]| {
        let states = states.iter().map(|state| names.state(*state));
        quote!(&[#(#states),*])
    };
    let (remembered, unsaved, unloaded) =
        (list(&layout.remembered), list(&saves.saved.skipped), list(&saves.loaded.skipped));
    // A machine without `tick` has no clock to save, so any type will do.
    let time = if model.time.is_some() { names.time_type.clone() } else { quote!(::core::primitive::u32) };
    let (ty, shapes) = (&names.state_type, saves.shapes.iter().map(shape));
    let has_every = saves.shapes.iter().any(|shape| !shape.everys.is_empty());
    let has_every = has_every.then(|| quote! { const HAS_EVERY: __fsm::bool = true; });
    let components = saves.held.iter().map(component);
    quote! {
        #[automatically_derived]
        impl __saves::Saved for #ty {
            type Time = #time;
            const SHAPES: &'static [__saves::Shape] = &[#(#shapes),*];
            const REMEMBERED: &'static [Self] = #remembered;
            const UNSAVED: &'static [Self] = #unsaved;
            const UNLOADED: &'static [Self] = #unloaded;
            #has_every
            const COMPONENTS: &'static [__saves::Component] = &[#(#components),*];
        }
    }
}

fn shape(Shape { keys, timers, everys }: &Shape) -> TokenStream {
    let parts = keys.iter().map(|key| format_ident!("{}", key.constant()));
    let label = |Label { text, action, target_aliases }: &Label| quote!(__saves::Label { text: #text, action: #action, target_aliases: &[#(#target_aliases),*] });
    let (timers, everys) = (timers.iter().map(label), everys.iter().map(label));
    quote!(__saves::Shape { parts: &[#(__saves::part::#parts),*], timers: &[#(#timers),*], everys: &[#(#everys),*] })
}

fn component(keys: &HeldKeys) -> TokenStream {
    let HeldKeys { name, saved_key, loaded_key, empty_key, full_key, former_keys, owners, has_own_reader } = keys;
    quote!(__saves::Component {
        name: #name,
        saved_key: #saved_key,
        loaded_key: #loaded_key,
        empty_key: #empty_key,
        full_key: #full_key,
        former_keys: &[#(#former_keys),*],
        owners: &[#(#owners),*],
        has_own_reader: #has_own_reader,
    })
}
