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
    let shared = visitor(class, sequence, &quote!(visit_lanes), None);
    let exclusive = visitor(class, sequence, &quote!(visit_lanes_mut), Some(quote!(mut)));
    let items = quote!(const LANES: __fsm::usize = #count; #shared #exclusive);
    trait_impl(class.names, &quote!(__fsm::Lanes<#time>), &class.names.applied(&sequence.frame), &items)
}

fn visitor(class: &Class, sequence: &Sequence, method: &TokenStream, mutability: Option<TokenStream>) -> TokenStream {
    let has_arms = |callee: SequenceId| class.model.sequences[callee].has_arms;
    let stops = sequence.stops().filter_map(|stop| {
        let variant = &stop.variant;
        if stop.called.is_some_and(has_arms) {
            let field = called_field();
            let visit = quote!(__fsm::Lanes::#method(__called, __first, __visit));
            return Some(quote!(Self::#variant { #field: __fsm::Some(__called), .. } => #visit,));
        }
        let arms = class.model.held_arms(sequence, &stop);
        let fields = arms.iter().map(|arm| &arm.field);
        let visits = arms.iter().map(|arm @ Arm { field, .. }| {
            let offset = (arm.lanes.start > 0).then(|| number(arm.lanes.start)).into_iter();
            let lane = quote!(__first #(+ #offset)*);
            match arm.wait.callee {
                Some(callee) if has_arms(callee) => quote!(__fsm::Lanes::#method(#field, #lane, __visit);),
                Some(_) => quote!(__visit(#lane, &#mutability #field.awaited);),
                None => quote!(__visit(#lane, #field);),
            }
        });
        (!arms.is_empty()).then(|| quote!(Self::#variant { #(#fields,)* .. } => { #(#visits)* }))
    });
    let time = &class.names.time_type;
    let visit = quote!(impl __fsm::FnMut(__fsm::usize, &'__f #mutability __fsm::Awaited<#time>));
    quote! {
        #[inline]
        fn #method<'__f>(&'__f #mutability self, __first: __fsm::usize, __visit: &mut #visit) {
            match self { #(#stops)* _ => {} }
        }
    }
}
