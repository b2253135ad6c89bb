//! `Serialize` for the machine.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::super::Direction::Save;
use super::{has_entry, implement_serde, is_covered, pairs, saved_slots};
use crate::emit::class::{kept, patterns, start_in};
use crate::lower::class::{Class, Part, SlotId};
use crate::model::{ROOT, StateId};
use crate::tokens::as_generated;

pub fn save(class: &Class) -> TokenStream {
    let slots = saved_slots(class)
        .filter(|slot| has_entry(class, *slot, Save))
        .map(|slot| save_slot(class, slot))
        .collect::<Vec<_>>();
    let waiting = save_waiting(class);
    let machine = save_machine(class);
    quote!(#(#slots)* #waiting #machine)
}

fn implement_save(class: &Class, ty: &TokenStream, arms: &TokenStream) -> TokenStream {
    let method = quote! {
        fn save<__M: __saves::SerializeMap>(&self, __map: &mut __M) -> __fsm::Result<(), __M::Error> {
            match self { #arms }
        }
    };
    implement_serde(class, Save, &quote!(Save), ty, &method)
}

/// The variables for the slots in `state` that are saved.
fn saved_inner(class: &Class, state: StateId) -> Vec<TokenStream> {
    let slots = class.layout.inner[state].iter().filter(|slot| has_entry(class, **slot, Save));
    slots.map(|slot| class.layout.slots[*slot].field.clone().into_token_stream()).collect::<Vec<_>>()
}

fn save_slot(class: &Class, slot: SlotId) -> TokenStream {
    let arms = class.layout.slots[slot].states.iter().map(|&state| {
        let variant = patterns::variant(class, state);
        let name = class.names.state(state);
        if !is_covered(class, state, Save) {
            return quote!(#variant { .. } => __saves::Err(__saves::unsaved(#name)),);
        }
        let fields = class.parts.state_has(state, Part::Fields).then(|| quote!(fields));
        let clock = class.parts.state_has(state, Part::Clock).then(|| quote!(clock));
        let inner = saved_inner(class, state);
        let bound = fields.iter().chain(&clock).chain(&inner);
        let pattern = quote!(#variant { #(#bound,)* .. });
        let fields = fields.unwrap_or(quote!(&()));
        let clock = clock.unwrap_or(quote!(__saves::NO_CLOCK));
        let inner = pairs(&inner);
        quote!(#pattern => __saves::save_state(__map, #name, #fields, #clock, #inner),)
    });
    implement_save(
        class,
        &class.names.applied(&class.layout.slots[slot].ty),
        &arms.chain(patterns::vacancy(&class.layout.slots[slot])).collect(),
    )
}

fn save_waiting(class: &Class) -> Option<TokenStream> {
    let ty = start_in::enum_name(class)?;
    let arms = class.targets.with_arguments.iter().copied().map(|state| {
        let variant = as_generated(&class.model.states[state].name);
        let name = class.names.state(state);
        if is_covered(class, state, Save) {
            quote! {
                #ty::#variant(given) => __saves::SerializeMap::serialize_entry(__map, &#name, &__fsm::Some(given)),
            }
        } else {
            quote!(#ty::#variant(_) => __saves::Err(__saves::unsaved(#name)),)
        }
    });
    Some(implement_save(class, &class.names.applied(&ty), &arms.collect()))
}

fn save_machine(class: &Class) -> TokenStream {
    let (root, state) = (&class.model.states[ROOT], &class.names.state_type);
    let (regions, active) = if root.has_regions() {
        let variant = patterns::variant(class, ROOT);
        let regions = saved_inner(class, ROOT);
        let otherwise = class.layout.slot_of(ROOT).has_vacancy.then(|| quote!(else { __fsm::not_active() }));
        (Some(quote!(let #variant { #(#regions,)* .. } = &self.active #otherwise;)), pairs(&regions))
    } else {
        (None, quote!(&self.active))
    };
    let kept = class.layout.keepers.iter().copied().filter(|keeper| is_covered(class, *keeper, Save)).map(|keeper| {
        let name = class.names.state(keeper);
        let field = kept::field(class, keeper);
        quote!(__saves::Kept(#name, &self.kept.#field))
    });
    let kept = pairs(&kept.collect::<Vec<_>>());
    let clock = if root.has_clock { quote!(&self.clock) } else { quote!(__saves::NO_CLOCK) };
    let history = if class.parts.machine_has(Part::History) { quote!(&self.history) } else { quote!(&[]) };
    let held = if class.parts.machine_has(Part::Held) { quote!(&self.held) } else { quote!(&()) };
    let start_in = if class.parts.machine_has(Part::StartIn) {
        quote!(self.start_in.as_ref())
    } else {
        quote!(__fsm::None::<&__fsm::Target<#state, __fsm::NoArguments>>)
    };
    let method = quote! {
        fn serialize<__W: __saves::Serializer>(&self, __to: __W) -> __fsm::Result<__W::Ok, __W::Error> {
            #regions
            __saves::save_machine(__to, __saves::Saving {
                clock: #clock,
                active: #active,
                history: #history,
                kept: #kept,
                held: #held,
                started: self.queue.started(),
                start_in: #start_in,
            })
        }
    };
    implement_serde(class, Save, &quote!(Serialize), &class.names.applied(&class.names.public_type("Machine")), &method)
}
