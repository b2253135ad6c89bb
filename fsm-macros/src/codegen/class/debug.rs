//! `Debug`, which shows the active states with their fields, as `Alive { hp: 3 } > [Legs > Standing, Arms > Firing]`.

use proc_macro2::TokenStream;

use super::Class;
use super::layout::{SlotId, TOP};
use crate::codegen::{Output, ours};
use crate::lists::{Append, Gather};
use crate::model::{ROOT, StateId};
use crate::rust::Kind;
use crate::tokens::name_of;

impl Class<'_> {
    /// An `impl` of a trait that, as with a derive, every type parameter must have too.
    pub(super) fn implement_like_derive(&self, of: &TokenStream, ty: &TokenStream, items: &TokenStream) -> TokenStream {
        let generics = &self.model.owner.generics;
        let parameters = generics.for_impl();
        let types = generics.of_kind(&[Kind::Type]);
        let bounds = &generics.predicates;
        let bounds = self.without_self(code!(#(#bounds,)* #(#types: #of,)*));
        let keyword = (!bounds.is_empty()).then(|| code!(where));
        code!(impl #parameters #of for #ty #keyword #bounds { #items })
    }

    pub(super) fn debug(&self, output: &mut Output) {
        if self.model.derive("Debug").is_none() {
            return;
        }
        let implement = |ty: TokenStream, body: TokenStream| {
            let method = code!(fn fmt(&self, f: &mut __fsm::fmt::Formatter<'_>) -> __fsm::fmt::Result { #body });
            self.implement_like_derive(&code!(__fsm::fmt::Debug), &ty, &method)
        };
        output
            .impls
            .add(implement(self.applied(&self.type_name("Machine")), code!(__fsm::fmt::Debug::fmt(&self.active, f))));
        for slot in self.slot_ids() {
            let arms = self.layout.slots[slot].states.iter().mapped(|state| self.debug_arm(slot, *state));
            let vacant = self.vacant_arm(slot);
            output.impls.add(implement(self.applied(&self.slot_type(slot)), code!(match self { #(#arms)* #vacant })));
        }
    }

    fn debug_arm(&self, slot: SlotId, id: StateId) -> TokenStream {
        let state = &self.model.states[id];
        let variant = self.variant(id);
        let name = if id == ROOT && slot == TOP { String::new() } else { name_of(&state.name) };
        let inner = self.layout.inner[id].iter().mapped(|inner| self.slot_field(*inner));
        let fields = if self.has_fields(id) { &state.fields[..] } else { &[] };
        let labels = fields.iter().mapped(|field| name_of(&field.name));
        let members = fields.iter().mapped(|field| ours(&field.name));
        let bound = self.has_fields(id).then(|| code!(fields,));
        let has_regions = state.has_regions();
        code! {
            #variant { #bound #(#inner,)* .. } => {
                __fsm::debug_state(f, #name, &[#((#labels, &fields.#members)),*], #has_regions, &[#(#inner),*])
            }
        }
    }
}
