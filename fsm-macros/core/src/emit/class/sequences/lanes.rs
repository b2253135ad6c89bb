//! The lanes of a wait's arms, by which the engine finds them.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::spelling::{number, trait_impl};
use crate::lower::class::Class;
use crate::model::{Arm, Sequence, SequenceId, called_field};

/// The pattern for the lanes of an arm.
pub fn lanes(arm: &Arm) -> TokenStream {
    let first = number(arm.lanes.start);
    let last = number(arm.lanes.end - 1);
    if arm.lanes.len() == 1 { quote!(#first) } else { quote!(#first..=#last) }
}

/// `lane`, as the sequence of an arm counts it.
pub fn inner_lane(arm: &Arm, lane: &TokenStream) -> TokenStream {
    let first = (arm.lanes.start > 0).then(|| number(arm.lanes.start)).into_iter();
    quote!(#lane #(- #first)*)
}

/// The `impl` that leads to what each lane of a frame waits for.
pub fn lanes_impl(class: &Class, sequence: &Sequence) -> TokenStream {
    let time = &class.names.time_type;
    let count = number(sequence.lanes);
    let shared = find_lane(class, sequence, &quote!(lane), &quote!(&));
    let exclusive = find_lane(class, sequence, &quote!(lane_mut), &quote!(&mut));
    let items = quote!(const LANES: __fsm::usize = #count; #shared #exclusive);
    trait_impl(class.names, &quote!(__fsm::Lanes<#time>), &class.names.applied(&sequence.frame), &items)
}

fn find_lane(class: &Class, sequence: &Sequence, method: &TokenStream, borrow: &TokenStream) -> TokenStream {
    let has_arms = |callee: SequenceId| class.model.sequences[callee].has_arms;
    let stops = sequence.stops().filter_map(|stop| {
        let variant = &stop.variant;
        if stop.called.is_some_and(has_arms) {
            let field = called_field();
            return Some(quote!(Self::#variant { #field: __fsm::Some(__called), .. } => __fsm::Lanes::#method(__called, __lane),));
        }
        let arms = class.model.held_arms(sequence, &stop);
        let fields = arms.iter().map(|arm| &arm.field);
        let choices = arms.iter().map(|arm @ Arm { field, .. }| {
            let lanes = lanes(arm);
            let inner = inner_lane(arm, &quote!(__lane));
            match arm.wait.callee {
                Some(callee) if has_arms(callee) => quote!(#lanes => #field.#method(#inner),),
                Some(_) => quote!(#lanes => __fsm::Some(#borrow #field.awaited),),
                None => quote!(#lanes => __fsm::Some(#field),),
            }
        });
        (!arms.is_empty())
            .then(|| quote!(Self::#variant { #(#fields,)* .. } => match __lane { #(#choices)* _ => __fsm::None },))
    });
    let time = &class.names.time_type;
    quote! {
        #[inline]
        fn #method(#borrow self, __lane: __fsm::usize) -> __fsm::Option<#borrow __fsm::Awaited<#time>> {
            match self { #(#stops)* _ => __fsm::None }
        }
    }
}
