//! `Debug`, which shows the active states with their fields, as `Alive { hp: 3 } > [Legs > Standing, Arms > Firing]`.

use proc_macro2::TokenStream;
use quote::quote;

use super::patterns;
use crate::emit::Output;
use crate::emit::spelling::derived_impl;
use crate::lower::class::{Class, Part};
use crate::model::{ROOT, StateId};
use crate::tokens::{as_generated, name_of};

pub fn emit(class: &Class, output: &mut Output) {
    let Class { model, names, .. } = class;
    if model.derive("Debug").is_none() {
        return;
    }
    let implement = |ty: TokenStream, body: TokenStream| {
        let method = quote!(fn fmt(&self, f: &mut __fsm::fmt::Formatter<'_>) -> __fsm::fmt::Result { #body });
        derived_impl(names, &quote!(__fsm::fmt::Debug), &ty, &method)
    };
    let active =
        if model.states[ROOT].has_stack { quote!(self.suspended.debug(&self.active)) } else { quote!(self.active) };
    let whole = if class.parts.machine_has(Part::Sequence) {
        let name = name_of(&model.owner.name);
        quote!(__fsm::debug_state(f, #name, &[("sequence", &self.sequence)], false, &[&#active]))
    } else {
        quote!(__fsm::fmt::Debug::fmt(&#active, f))
    };
    output.impls.extend(implement(names.machine_type(), whole));
    for slot in &class.layout.slots {
        let (arms, vacancy) = (slot.states.iter().map(|state| arm(class, *state)), patterns::vacancy(slot));
        output.impls.extend(implement(names.applied(&slot.ty), quote!(match self { #(#arms)* #vacancy })));
    }
}

fn arm(class: &Class, id: StateId) -> TokenStream {
    let (state, variant) = (&class.model.states[id], patterns::variant(class, id));
    let name = if id == ROOT { String::new() } else { name_of(&state.name) };
    let inner: Vec<_> = class.layout.slots_in(id).map(|slot| &slot.field).collect();
    let has_fields = class.parts.state_has(id, Part::Fields);
    let fields = state.fields.iter().filter(|_| has_fields);
    let labels = fields.clone().map(|field| name_of(&field.name));
    let members = fields.map(|field| as_generated(&field.name));
    let (bound, has_regions) = (has_fields.then(|| quote!(fields,)), state.has_regions());
    let (stack, children) = match state.has_stack {
        true => (Some(quote!(suspended,)), quote!(&suspended.debug(inner))),
        false => (None, quote!(#(#inner),*)),
    };
    let has_sequence = class.parts.state_has(id, Part::Sequence);
    let (sequence, shown) = has_sequence.then(|| (quote!(sequence,), quote!(("sequence", sequence)))).unzip();
    let shown = labels.zip(members).map(|(label, member)| quote!((#label, &fields.#member))).chain(shown);
    quote! {
        #variant { #bound #sequence #(#inner,)* #stack .. } => {
            __fsm::debug_state(f, #name, &[#(#shown),*], #has_regions, &[#children])
        }
    }
}
