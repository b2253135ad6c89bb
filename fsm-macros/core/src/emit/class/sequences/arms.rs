//! What a `wait first` or a `wait all` does when one of its arms can go on.

use proc_macro2::TokenStream;
use quote::quote;

use super::calls::{self, call, drop_frame, returned};
use super::frames::{restores, with_bindings};
use super::lanes::lanes;
use crate::emit::spelling::number;
use crate::lower::class::Class;
use crate::model::{Arm, Sequence, SequenceId, Stop, WaitKind};
use crate::passes::sequences::names::{arms_holder, wait_variant};

/// Whether the named sequence of an arm has more to do.
fn is_running(class: &Class, Arm { field, .. }: &Arm, callee: SequenceId) -> TokenStream {
    calls::is_running(class, callee, &quote!(#field.frame))
}

/// The arm of a `match` on the frame that lets an arm of the wait at `position` go on. It returns unless that is over.
pub fn go_on(class: &Class, sequence: &Sequence, position: usize) -> Option<TokenStream> {
    let arms = class.model.arms(sequence, position);
    let is_join = sequence.waits[position].kind == WaitKind::All;
    let steps: Vec<_> = arms.iter().filter_map(|arm| step(class, arm)).collect();
    let awaited = match is_join {
        true => join(class, &arms),
        false if steps.is_empty() => return None,
        false => quote!(__has_stepped.then_some(__fsm::Awaited::Arms)),
    };
    let frame = &sequence.frame;
    let variant = wait_variant(position);
    let fields = arms.iter().filter(|arm| is_join || arm.wait.callee.is_some()).map(|arm| &arm.field);
    let returned = returned(sequence);
    Some(quote! {
        __fsm::Some(#frame::#variant { #(#fields,)* .. }) => {
            let __lane = __cue.lane;
            let __has_stepped = match __lane { #(#steps)* _ => false };
            if let __fsm::Some(__awaited) = #awaited {
                *__next.1 = __awaited;
                return #returned;
            }
        }
    })
}

/// The arm that takes the frame apart once the wait at `position` is over, and gives the piece to go on with.
pub fn entry(class: &Class, sequence: &Sequence, position: usize, stop: &Stop) -> TokenStream {
    let arms = class.model.arms(sequence, position);
    let frame = with_bindings(sequence, stop, &TokenStream::new());
    let fields: Vec<_> = arms.iter().map(|arm| &arm.field).collect();
    let piece = match sequence.waits[position].kind {
        WaitKind::All => after_all(class, &arms),
        _ => after_first(class, &arms, position),
    };
    let restores = restores(stop);
    quote! {
        #frame => {
            #[allow(unused_mut)]
            let (#(mut #fields,)*) = (#(#fields,)*);
            #restores
            #piece
        }
    }
}

/// The arm of a `match` on the lane that runs a stretch of an arm's named sequence.
fn step(class: &Class, arm: &Arm) -> Option<TokenStream> {
    let callee = arm.wait.callee?;
    let field = &arm.field;
    let lanes = lanes(arm);
    let is_running = is_running(class, arm, callee);
    let first = number(arm.lanes.start);
    let call = call(class, callee, &class.names.receiver(), &quote!(#field.progress(), __dt, __event));
    Some(quote!(#lanes if #is_running => { __cue.lane -= #first; #call true }))
}

/// Marks the arms that are over, and gives what a `wait all` still waits for.
fn join(class: &Class, arms: &[Arm]) -> TokenStream {
    let arms = arms.iter().map(|arm @ Arm { field, .. }| {
        let lane = number(arm.lanes.start);
        match arm.wait.callee.map(|callee| is_running(class, arm, callee)) {
            Some(is_running) => quote!((!#is_running, &mut #field.awaited)),
            None => quote!((__lane == #lane, #field)),
        }
    });
    quote!(__fsm::join([#(#arms),*], __has_stepped))
}

/// The statement that takes the result of an arm, if it is wanted.
fn take_result(class: &Class, arm: &Arm) -> Option<TokenStream> {
    let holder = arm.resumption.result.as_ref()?;
    let field = &arm.field;
    Some(calls::take_result(class, arm.wait.callee?, &quote!(#field.frame.take()), holder))
}

fn after_all(class: &Class, arms: &[Arm]) -> TokenStream {
    let results = arms.iter().filter_map(|arm| take_result(class, arm));
    let piece = number(arms[0].resumption.piece);
    quote!(#(#results)* #piece)
}

fn after_first(class: &Class, arms: &[Arm], position: usize) -> TokenStream {
    let choices = arms.iter().map(|arm| {
        let lanes = lanes(arm);
        let result = take_result(class, arm);
        let piece = number(arm.resumption.piece);
        quote!(#lanes => { #result #piece })
    });
    let drop_all = drop_all(class, arms);
    let binding: Vec<_> = arms.iter().filter(|arm| arm.resumption.binds_condition).map(lanes).collect();
    let fields = arms.iter().map(|arm| &arm.field);
    let holder = arms_holder(position);
    let losers = match &binding[..] {
        [] => drop_all,
        _ => {
            quote!(if ::core::matches!(__lane, #(#binding)|*) { #holder = __fsm::Some((#(#fields,)*)); } else { #drop_all })
        }
    };
    quote! {
        let __lane = __cue.lane;
        let __won = match __lane { #(#choices)* _ => __fsm::not_active() };
        #losers
        __won
    }
}

/// Statements that drop the named sequences of `arms`, last first.
pub fn drop_all(class: &Class, arms: &[Arm]) -> TokenStream {
    let this = class.names.receiver();
    let drop = |Arm { wait, field, .. }: &Arm| Some(drop_frame(class, wait.callee?, &this, &quote!(#field.frame)));
    arms.iter().rev().filter_map(drop).collect()
}

/// The same for the wait at `position`, whose arms were held while a condition bound its variables.
pub fn drop_held(class: &Class, sequence: &Sequence, position: usize) -> TokenStream {
    let arms = class.model.arms(sequence, position);
    let fields = arms.iter().map(|arm| &arm.field);
    let holder = arms_holder(position);
    let drop_all = drop_all(class, &arms);
    quote!({ let (#(#fields,)*) = __fsm::take(&mut #holder); #drop_all })
}

/// Statements that give the stretch to a loser that is owed time, if the arm at hand has won.
pub fn pay_losers(class: &Class, id: SequenceId) -> Option<TokenStream> {
    let sequence = &class.model.sequences[id];
    let races = class.sequences.races_with_ticks[id].iter().map(|&position| {
        let arms = class.model.arms(sequence, position);
        let called: Vec<_> = arms.iter().filter_map(|arm| Some((arm, arm.wait.callee?))).collect();
        let undecided = called.iter().map(|(arm, callee)| (lanes(arm), is_running(class, arm, *callee)));
        let tried = arms.iter().filter(|arm| arm.must_be_tried()).map(|arm| (lanes(arm), quote!(true)));
        let (patterns, is_undecided): (Vec<_>, Vec<_>) = undecided.chain(tried).unzip();
        let fields = called.iter().map(|(arm, _)| &arm.field);
        let losers = called.iter().flat_map(|(arm, _)| arm.lanes.clone()).map(number);
        let frame = &sequence.frame;
        let variant = wait_variant(position);
        quote! {
            #frame::#variant { #(#fields,)* .. } => {
                match __cue.lane { #(#patterns if #is_undecided => &[],)* _ => &[#(#losers),*] }
            }
        }
    });
    let races: Vec<_> = races.collect();
    (!races.is_empty()).then(|| {
        let is_live = sequence.has_defers.then(|| quote!(if !__cue.is_cancelled));
        quote! {
            let __dt = match __next.0 {
                __fsm::Some(__frame) #is_live => {
                    let __losers: &[__fsm::usize] = match &*__frame { #(#races)* _ => &[] };
                    __cue.pay(__frame, __dt, __losers)
                }
                _ => __dt,
            };
        }
    })
}
