//! `Serialize` for the machine.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::Direction::Save;
use super::{Class, SlotId, pairs};
use crate::emit::as_generated;
use crate::model::{ROOT, StateId};

impl Class<'_> {
    pub(super) fn save(&self) -> TokenStream {
        let slots = self
            .saved_slots()
            .filter(|slot| self.has_entry(*slot, Save))
            .map(|slot| self.save_slot(slot))
            .collect::<Vec<_>>();
        let waiting = self.save_waiting();
        let machine = self.save_machine();
        quote!(#(#slots)* #waiting #machine)
    }

    fn implement_save(&self, ty: &TokenStream, arms: &TokenStream) -> TokenStream {
        let method = quote! {
            fn save<__M: __saves::SerializeMap>(&self, __map: &mut __M) -> __fsm::Result<(), __M::Error> {
                match self { #arms }
            }
        };
        self.implement_serde(Save, &quote!(Save), ty, &method)
    }

    /// The variables for the slots in `state` that are saved.
    fn saved_inner(&self, state: StateId) -> Vec<TokenStream> {
        let slots = self.layout.inner[state].iter().filter(|slot| self.has_entry(**slot, Save));
        slots.map(|slot| self.slot_field(*slot).into_token_stream()).collect::<Vec<_>>()
    }

    fn save_slot(&self, slot: SlotId) -> TokenStream {
        let arms = self.layout.slots[slot].states.iter().map(|&state| {
            let variant = self.variant(state);
            let name = self.state(state);
            if !self.is_covered(state, Save) {
                return quote!(#variant { .. } => __saves::Err(__saves::unsaved(#name)),);
            }
            let fields = self.has_fields(state).then(|| quote!(fields));
            let clock = self.has_clock(state).then(|| quote!(clock));
            let inner = self.saved_inner(state);
            let bound = fields.iter().chain(&clock).chain(&inner);
            let pattern = quote!(#variant { #(#bound,)* .. });
            let fields = fields.unwrap_or(quote!(&()));
            let clock = clock.unwrap_or(quote!(__saves::NO_CLOCK));
            let inner = pairs(&inner);
            quote!(#pattern => __saves::save_state(__map, #name, #fields, #clock, #inner),)
        });
        self.implement_save(&self.applied(&self.slot_type(slot)), &arms.chain(self.vacant_arm(slot)).collect())
    }

    fn save_waiting(&self) -> Option<TokenStream> {
        let ty = self.waiting_enum()?;
        let arms = self.states_with_arguments().map(|state| {
            let variant = as_generated(&self.model.states[state].name);
            let name = self.state(state);
            if self.is_covered(state, Save) {
                quote! {
                    #ty::#variant(given) => __saves::SerializeMap::serialize_entry(__map, &#name, &__fsm::Some(given)),
                }
            } else {
                quote!(#ty::#variant(_) => __saves::Err(__saves::unsaved(#name)),)
            }
        });
        Some(self.implement_save(&self.applied(&ty), &arms.collect()))
    }

    fn save_machine(&self) -> TokenStream {
        let (root, state) = (&self.model.states[ROOT], &self.state_type);
        let (regions, active) = if root.has_regions() {
            let variant = self.variant(ROOT);
            let regions = self.saved_inner(ROOT);
            let otherwise = self.has_vacancy(self.layout.home[ROOT]).then(|| quote!(else { __fsm::not_active() }));
            (Some(quote!(let #variant { #(#regions,)* .. } = &self.active #otherwise;)), pairs(&regions))
        } else {
            (None, quote!(&self.active))
        };
        let kept = self.keepers().filter(|keeper| self.is_covered(*keeper, Save)).map(|keeper| {
            let name = self.state(keeper);
            let field = self.kept_field(keeper);
            quote!(__saves::Kept(#name, &self.kept.#field))
        });
        let kept = pairs(&kept.collect::<Vec<_>>());
        let clock = if root.has_clock { quote!(&self.clock) } else { quote!(__saves::NO_CLOCK) };
        let history = if self.has_history() { quote!(&self.history) } else { quote!(&[]) };
        let held = if self.held_type().is_some() { quote!(&self.held) } else { quote!(&()) };
        let start_in = if self.defers_start_in() {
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
        self.implement_serde(Save, &quote!(Serialize), &self.applied(&self.type_name("Machine")), &method)
    }
}
