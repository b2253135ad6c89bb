//! `Debug`, which shows the active states with their fields, as `Alive { hp: 3 } > [Legs > Standing, Arms > Firing]`.

use proc_macro2::TokenStream;
use quote::quote;

use super::Class;
use super::layout::{SlotId, TOP};
use crate::emit::{Output, as_generated};
use crate::model::{ROOT, StateId};
use crate::signatures::GenericsExt;
use crate::signatures::ParameterKind as Kind;
use crate::tokens::name_of;

impl Class<'_> {
    /// An `impl` of a trait that, as with a derive, every type parameter must have too.
    pub(super) fn implement_like_derive(&self, of: &TokenStream, ty: &TokenStream, items: &TokenStream) -> TokenStream {
        let generics = &self.model.owner.generics;
        let parameters = generics.split_for_impl().0;
        let types = generics.of_kind(&[Kind::Type]);
        let bounds = generics.predicates();
        let bounds = self.without_self(quote!(#(#bounds,)* #(#types: #of,)*));
        let keyword = (!bounds.is_empty()).then(|| quote!(where));
        quote!(impl #parameters #of for #ty #keyword #bounds { #items })
    }

    pub(super) fn debug(&self, output: &mut Output) {
        if self.model.derive("Debug").is_none() {
            return;
        }
        let implement = |ty: TokenStream, body: TokenStream| {
            let method = quote!(fn fmt(&self, f: &mut __fsm::fmt::Formatter<'_>) -> __fsm::fmt::Result { #body });
            self.implement_like_derive(&quote!(__fsm::fmt::Debug), &ty, &method)
        };
        output.impls.extend(implement(
            self.applied(&self.type_name("Machine")),
            quote!(__fsm::fmt::Debug::fmt(&self.active, f)),
        ));
        for slot in self.slot_ids() {
            let arms =
                self.layout.slots[slot].states.iter().map(|state| self.debug_arm(slot, *state)).collect::<Vec<_>>();
            let vacant = self.vacant_arm(slot);
            output
                .impls
                .extend(implement(self.applied(&self.slot_type(slot)), quote!(match self { #(#arms)* #vacant })));
        }
    }

    fn debug_arm(&self, slot: SlotId, id: StateId) -> TokenStream {
        let state = &self.model.states[id];
        let variant = self.variant(id);
        let name = if id == ROOT && slot == TOP { String::new() } else { name_of(&state.name) };
        let inner = self.layout.inner[id].iter().map(|inner| self.slot_field(*inner)).collect::<Vec<_>>();
        let fields = if self.has_fields(id) { &state.fields[..] } else { &[] };
        let labels = fields.iter().map(|field| name_of(&field.name)).collect::<Vec<_>>();
        let members = fields.iter().map(|field| as_generated(&field.name)).collect::<Vec<_>>();
        let bound = self.has_fields(id).then(|| quote!(fields,));
        let has_regions = state.has_regions();
        quote! {
            #variant { #bound #(#inner,)* .. } => {
                __fsm::debug_state(f, #name, &[#((#labels, &fields.#members)),*], #has_regions, &[#(#inner),*])
            }
        }
    }
}
