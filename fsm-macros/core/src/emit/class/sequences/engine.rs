//! How the engine finds the sequences that can go on, and runs them.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::finding::{ask_or, for_each, has_lanes};
use super::{calls, conditions};
use crate::emit::class::{context, patterns};
use crate::emit::spelling::{number, reads};
use crate::lower::class::{Class, Part, Payload, RuleId};
use crate::model::{ROOT, SequenceId, StateId, WaitKind};
use crate::tokens::generated;

fn sequence_of(class: &Class, state: StateId) -> SequenceId {
    class.model.states[state].sequence.unwrap_or_default()
}

/// An `Option` of the first lane of the `sequence` of `state` that can go on, given `__event` or else a condition.
///
/// Lanes before `from` are passed over.
fn ready_lane(class: &Class, state: StateId, has_event: bool, from: &TokenStream) -> TokenStream {
    let event = if has_event { quote!(__fsm::Some(__event)) } else { quote!(__fsm::None) };
    let this = class.names.receiver();
    let test = conditions::call(class, sequence_of(class, state), &this, &quote!(__frame, #event), &quote!(__lane));
    match (has_lanes(class, state), has_event) {
        (true, true) => quote!(sequence.lane_for_event(|__frame, __lane| #test)),
        (true, false) => quote!(sequence.lane_with_condition(#from, |__frame, __lane| #test)),
        (false, true) => quote!(sequence.takes_event(|__frame| #test)),
        (false, false) => quote!(sequence.has_condition(|__frame| #test)),
    }
}

/// The statement that returns a rule of the sequence of `state` if it `is_ready`: a lane, or else a `bool`.
fn return_rule(class: &Class, state: StateId, is_ready: &TokenStream) -> TokenStream {
    let rule = number(class.rules.of_sequence[&state]);
    if has_lanes(class, state) {
        quote!(if let __fsm::Some(__lane) = (#is_ready) { return __fsm::Some(#rule + __lane); })
    } else {
        quote!(if (#is_ready) { return __fsm::Some(#rule); })
    }
}

/// [`ready_lane`], if the state is active.
fn ready_if_active(class: &Class, state: StateId, has_event: bool, from: &TokenStream) -> TokenStream {
    let machine = class.names.machine_of(&class.names.receiver());
    let otherwise = if has_lanes(class, state) { quote!(__fsm::None) } else { quote!(false) };
    ask_or(class, &machine, state, &ready_lane(class, state, has_event, from), &otherwise)
}

/// The statement that returns the rule of the sequence of `state` if that waits for `__event`.
pub fn try_event(class: &Class, state: StateId) -> Option<TokenStream> {
    class.model.arms_of(state).find(|arm| arm.wait.kind == WaitKind::On)?;
    Some(return_rule(class, state, &ready_if_active(class, state, true, &quote!(0))))
}

/// The engine's items for the sequences that go on without an event or a timer.
pub fn engine_methods(class: &Class) -> Option<TokenStream> {
    let Class { model, names, rules, .. } = class;
    rules.of_sequence.first_key_value()?;
    let turns = for_each(class, rules.of_sequence.keys().copied(), (&names.machine(), &quote!(&)), &|state| {
        let method = if has_lanes(class, state) { quote!(lane_with_turn) } else { quote!(has_turn) };
        return_rule(class, state, &quote!(sequence.#method()))
    });
    let mut arms = rules.of_sequence.keys().flat_map(|state| model.arms_of(*state));
    let awaits_ticks = arms.any(|arm| arm.wait.kind == WaitKind::Tick);
    let awaits_ticks = awaits_ticks.then(|| quote! { const AWAITS_TICKS: __fsm::bool = true; });
    let untils = choose_until(class);
    let attempts = class.sequences.must_try_conditions.then(|| try_until(class));
    let stretches = rules.of_sequence.iter().map(|(state, rule)| stretch_arm(class, *state, *rule));
    let this = names.receiver();
    let event = &names.event_type;
    let context = context::wrapper_type(class);
    Some(quote! {
        #awaits_ticks
        #[inline(always)]
        fn fsm_run_stretch(&mut #this, __rule: __fsm::usize, __passed: Self::Time, __event: &mut __fsm::Option<#event>, __cx: &mut #context) {
            match __rule { #(#stretches)* _ => {} }
        }
        #[inline]
        fn fsm_choose_turn(&self) -> __fsm::Option<__fsm::usize> { #turns __fsm::None }
        #untils
        #attempts
    })
}

fn choose_until(class: &Class) -> Option<TokenStream> {
    let Class { names, conditions, .. } = class;
    let most = *conditions.untils.values().max()?;
    let this = names.receiver();
    let context = context::wrapper_type(class);
    let tries = for_each(class, conditions.untils.keys().copied(), (&names.machine_of(&this), &quote!(&)), &|state| {
        let choose = return_rule(class, state, &ready_lane(class, state, false, &quote!(0)));
        if conditions.untils[&state] < most { quote!(if !__only_clocks { #choose }) } else { choose }
    });
    let reads = reads(&quote!(UNTIL_READS), most);
    Some(quote! {
        #reads
        #[inline]
        fn fsm_choose_until(&#this, __only_clocks: __fsm::bool, __cx: &mut #context) -> __fsm::Option<__fsm::usize> {
            #tries
            __fsm::None
        }
    })
}

/// The engine's `fsm_try_until`, which goes through the sequences in the order of [`choose_until`].
fn try_until(class: &Class) -> TokenStream {
    let mut states: Vec<_> = class.conditions.untils.keys().copied().collect();
    states.sort_by_key(|state| class.model.outwards(*state).len());
    let tries = states.into_iter().map(|state| {
        let is_ready = ready_if_active(class, state, false, &quote!(__from));
        let run = run(class, state, &quote!(__lane));
        if !has_lanes(class, state) {
            return quote!(if (#is_ready) && (#run) { return true; });
        }
        quote! {
            let mut __from = 0;
            while let __fsm::Some(__lane) = (#is_ready) {
                if (#run) { return true; }
                __from = __lane + 1;
            }
        }
    });
    let this = class.names.receiver();
    let context = context::wrapper_type(class);
    quote! {
        const TRIES_CONDITIONS: __fsm::bool = true;
        fn fsm_try_until(&mut #this, __cx: &mut #context) -> __fsm::bool {
            let __event: &mut __fsm::Option<Self::Event> = &mut __fsm::None;
            let __passed = <Self::Time as __fsm::Time>::zero();
            #(#tries)*
            false
        }
    }
}

/// Statements that visit the clocks of the sequences that may have arms.
pub fn visit_lanes(class: &Class) -> TokenStream {
    let states = class.rules.of_sequence.keys().copied().filter(|state| has_lanes(class, *state));
    for_each(class, states, (&class.names.machine(), &quote!(&mut)), &|state| {
        let before = class.parts.timed(state).take_while(|part| *part != Part::Sequence).count();
        let lane = number(class.regions.clocks.first[state] + before);
        let rule = number(class.rules.of_sequence[&state]);
        quote!(sequence.visit_clocks(#lane, #rule, &mut visit);)
    })
}

/// The arm of `fsm_run_stretch` for all the rules of the sequence of `state`.
fn stretch_arm(class: &Class, state: StateId, rule: RuleId) -> TokenStream {
    let lanes = class.model.sequences[sequence_of(class, state)].lanes;
    let first = number(rule);
    let last = (lanes > 1).then(|| number(rule + lanes - 1)).into_iter();
    let run = run(class, state, &quote!(__rule - #first));
    quote!(#first #(..=#last)* => { _ = #run; })
}

/// A closure that leads from the machine to the sequence of `state`.
fn find(class: &Class, state: StateId, this: &Ident) -> TokenStream {
    let machine = class.names.machine_of(this);
    if state == ROOT {
        return quote!(|#this| __fsm::Some(&mut #machine.sequence));
    }
    let pattern = patterns::part(class, state, &quote!(sequence));
    quote!(|#this| if let #pattern = &mut #machine.active { __fsm::Some(sequence) } else { __fsm::None })
}

/// An expression that runs the next stretch in a `lane` of the sequence of `state`, and says whether that went on.
fn run(class: &Class, state: StateId, lane: &TokenStream) -> TokenStream {
    let id = sequence_of(class, state);
    let this = class.names.receiver();
    let inner = format_ident!("__this");
    let owner = (state != ROOT).then(|| class.names.state(state));
    let owner = owner.map_or_else(|| quote!(__fsm::None), |owner| quote!(__fsm::Some(#owner)));
    let find = find(class, state, &inner);
    let span = generated(class.model.sequences[id].keyword);
    let event = match class.rules.list[class.rules.of_sequence[&state]].payload {
        Payload::Unused | Payload::Moved => quote!(__event),
        Payload::Cloned => quote_spanned!(span=> &mut __event.as_ref().map(|event| __fsm::copy_of(event))),
    };
    let call = calls::call(class, id, &inner, &quote!(__sequence.progress(), __dt, #event));
    if has_lanes(class, state) {
        let test = conditions::call(class, id, &inner, &quote!(__frame, __event), &quote!(__lane));
        return quote! {
            __fsm::run_lane(
                #this,
                #owner,
                __passed,
                #find,
                (#lane, &mut *__event, &mut *__cx),
                |#inner, __frame, __event, __cx, __lane| #test,
                |#inner, __sequence, __dt, __event, __cx, __cue| { #call },
            )
        };
    }
    let run = quote!(__fsm::run_stretch(#this, #owner, __passed, #find, |#inner, __sequence, __dt| { #call }););
    if !class.sequences.takes_cue[id] {
        return quote!({ #run true });
    }
    quote!({
        let __cue = &mut <__fsm::Cue as __fsm::Default>::default();
        #run
        !__cue.is_declined
    })
}

/// Statements that drop the sequence of `state`, which is being left, after its open `defer`s.
pub fn cancel(class: &Class, state: StateId) -> Option<TokenStream> {
    let find = find(class, state, &format_ident!("__this"));
    let drop = calls::drop_frame(class, class.model.states[state].sequence?, &format_ident!("self"), &quote!(__frame));
    Some(quote!(let __frame = __fsm::take_to_cancel(self, &*__cx, #find); #drop))
}
