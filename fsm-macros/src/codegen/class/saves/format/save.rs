//! `Serialize` for the machine.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::Direction::Save;
use super::{Class, SlotId, pairs};
use crate::codegen::ours;
use crate::lists::{Convert, Gather};
use crate::model::{ROOT, StateId};

impl Class<'_> {
    pub(super) fn save(&self) -> TokenStream {
        let slots = self.saved_slots().filtered(|slot| self.has_entry(*slot, Save)).mapped(|slot| self.save_slot(slot));
        let waiting = self.save_waiting();
        let machine = self.save_machine();
        code!(#(#slots)* #waiting #machine)
    }

    fn implement_save(&self, ty: &TokenStream, arms: &TokenStream) -> TokenStream {
        let method = code! {
            fn save<__M: __saves::SerializeMap>(&self, __map: &mut __M) -> __fsm::Result<(), __M::Error> {
                match self { #arms }
            }
        };
        self.implement_serde(Save, &code!(Save), ty, &method)
    }

    /// The variables for the slots in `state` that are saved.
    fn saved_inner(&self, state: StateId) -> Vec<TokenStream> {
        let slots = self.layout.inner[state].iter().filtered(|slot| self.has_entry(**slot, Save));
        slots.mapped(|slot| self.slot_field(*slot).into_token_stream())
    }

    fn save_slot(&self, slot: SlotId) -> TokenStream {
        let arms = self.layout.slots[slot].states.iter().map(|&state| {
            let variant = self.variant(state);
            let name = self.state(state);
            if !self.is_covered(state, Save) {
                return code!(#variant { .. } => __saves::Err(__saves::unsaved(#name)),);
            }
            let fields = self.has_fields(state).then(|| code!(fields));
            let clock = self.has_clock(state).then(|| code!(clock));
            let inner = self.saved_inner(state);
            let bound = fields.iter().chain(&clock).chain(&inner);
            let pattern = code!(#variant { #(#bound,)* .. });
            let fields = fields.unwrap_or(code!(&()));
            let clock = clock.unwrap_or(code!(__saves::NO_CLOCK));
            let inner = pairs(&inner);
            code!(#pattern => __saves::save_state(__map, #name, #fields, #clock, #inner),)
        });
        self.implement_save(&self.applied(&self.slot_type(slot)), &arms.chain(self.vacant_arm(slot)).list().gather())
    }

    fn save_waiting(&self) -> Option<TokenStream> {
        let ty = self.waiting_enum()?;
        let arms = self.states_with_arguments().map(|state| {
            let variant = ours(&self.model.states[state].name);
            let name = self.state(state);
            if self.is_covered(state, Save) {
                code! {
                    #ty::#variant(given) => __saves::SerializeMap::serialize_entry(__map, &#name, &__fsm::Some(given)),
                }
            } else {
                code!(#ty::#variant(_) => __saves::Err(__saves::unsaved(#name)),)
            }
        });
        Some(self.implement_save(&self.applied(&ty), &arms.list().gather()))
    }

    fn save_machine(&self) -> TokenStream {
        let (root, state) = (&self.model.states[ROOT], &self.state_type);
        let (regions, active) = if root.has_regions() {
            let variant = self.variant(ROOT);
            let regions = self.saved_inner(ROOT);
            let otherwise = self.has_vacancy(self.layout.home[ROOT]).then(|| code!(else { __fsm::not_active() }));
            (Some(code!(let #variant { #(#regions,)* .. } = &self.active #otherwise;)), pairs(&regions))
        } else {
            (None, code!(&self.active))
        };
        let kept = self.keepers().filtered(|keeper| self.is_covered(*keeper, Save)).map(|keeper| {
            let name = self.state(keeper);
            let field = self.kept_field(keeper);
            code!(__saves::Kept(#name, &self.kept.#field))
        });
        let kept = pairs(&kept.list());
        let clock = if root.has_clock { code!(&self.clock) } else { code!(__saves::NO_CLOCK) };
        let history = if self.has_history() { code!(&self.history) } else { code!(&[]) };
        let held = if self.held_type().is_some() { code!(&self.held) } else { code!(&()) };
        let start_in = if self.defers_start_in() {
            code!(self.start_in.as_ref())
        } else {
            code!(__fsm::None::<&__fsm::Target<#state, __fsm::NoArguments>>)
        };
        let method = code! {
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
        self.implement_serde(Save, &code!(Serialize), &self.applied(&self.type_name("Machine")), &method)
    }
}
