//! The methods that run a sequence's next stretch, and that test its conditions.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::frames::{vacancy, with_bindings};
use crate::emit::class::{body, context, event_patterns, storage};
use crate::emit::spelling::{inherent_impl, lint_levels, number};
use crate::lower::class::Class;
use crate::model::{CodeId, Sequence, SequenceId, Stop, Transition, WaitKind};
use crate::tokens::{as_generated, name_of, words};

pub fn stretch_method(id: SequenceId) -> Ident {
    format_ident!("__run_sequence_{id}")
}

pub fn test_method(id: SequenceId) -> Ident {
    format_ident!("__test_sequence_{id}")
}

/// Both methods, in a block of their own with the items that are written in the sequence.
pub fn methods(class: &Class, id: SequenceId) -> TokenStream {
    let (names, sequence) = (class.names, &class.model.sequences[id]);
    let (stretch, test, items) = (stretch(class, id), test(class, id), &sequence.items);
    let methods = inherent_impl(names, &names.owner_type(), &quote!(#stretch #test));
    let (around, own) = (storage::lints_in(class, sequence.state), lint_levels(&sequence.attrs));
    quote!(#around #own const _: () = { #items #methods };)
}

fn stretch(class: &Class, id: SequenceId) -> TokenStream {
    let (names, sequence) = (class.names, &class.model.sequences[id]);
    let (this, name, frame) = (names.receiver(), stretch_method(id), names.applied(&sequence.frame));
    let (time, event, context) = (&names.time_type, &names.event_type, context::wrapper_type(class));
    let (declarations, vacancy) = (&sequence.declarations, vacancy(class));
    let entries = sequence.stops().map(|stop| entry(class, sequence, &stop));
    let pieces = sequence.pieces.iter().map(|&(start, code)| {
        let (piece, start) = (piece(class, sequence, start, code), number(start));
        quote!(#start => { #piece })
    });
    // The labelled block makes an error of a `break` that a macro hides, where it would otherwise end this loop.
    // The last arm is never taken. It has a value so that no warning comes of all others returning.
    let body = (!sequence.pieces.is_empty()).then(|| {
        quote! {
            #declarations
            let mut __piece: __fsm::usize = match __frame { #(#entries)* #vacancy };
            loop {
                __piece = '__piece: { match __piece { #(#pieces)* _ => __piece } };
            }
        }
    });
    quote! {
        #[inline]
        #[allow(unused_labels, clippy::never_loop)]
        fn #name(
            &mut #this,
            __frame: #frame,
            __next: &mut __fsm::Sequence<#frame, #time>,
            __dt: #time,
            __event: &mut __fsm::Option<#event>,
            __cx: &mut #context,
        ) {
            #body
        }
    }
}

/// The arms that take the frame apart at `stop`, and give the piece to go on with.
fn entry(class: &Class, sequence: &Sequence, stop: &Stop) -> TokenStream {
    let call = stop.called.map(|callee| {
        let (this, method) = (class.names.receiver(), stretch_method(callee));
        let pattern = with_bindings(sequence, stop, &quote!(__fsm::Some(__called)));
        let again = with_bindings(sequence, stop, &quote!(__called));
        quote!(#pattern => {
            let mut __inner = __fsm::Sequence::ENDED;
            #this.#method(__called, &mut __inner, __dt, __event, __cx);
            *__next = __inner.within(|__called| #again);
            return;
        })
    });
    let (pattern, restores) =
        (with_bindings(sequence, stop, &quote!(__fsm::None)), stop.stored.iter().map(|stored| &stored.restore));
    let piece = number(stop.wait.map_or(0, |(_, wait)| wait.piece));
    quote!(#call #pattern => { #(#restores)* #piece })
}

/// A piece, with the context and the payload of the event before it in scope.
fn piece(class: &Class, sequence: &Sequence, start: usize, code: CodeId) -> TokenStream {
    let statements = body::statements(class, code);
    let context = context::bindings(class, &statements);
    let wait =
        sequence.waits.binary_search_by_key(&start, |wait| wait.piece).map(|position| &sequence.waits[position].kind);
    let Ok(WaitKind::On { transition, uses_payload: true }) = wait else { return quote!(#context #statements) };
    let pattern = event_patterns::for_action(class, transition, &statements);
    quote!(#context match __event.take() { __fsm::Some(#pattern) => { #statements } _ => __fsm::not_active() })
}

/// The method that says whether the condition of a `wait until` holds, or whether a `wait on` takes an event.
fn test(class: &Class, id: SequenceId) -> TokenStream {
    let (names, sequence) = (class.names, &class.model.sequences[id]);
    let (this, name, frame) = (names.receiver(), test_method(id), names.applied(&sequence.frame));
    let (event, context) = (&names.event_type, context::wrapper_type(class));
    let arms = sequence.stops().filter_map(|stop| {
        let test = match &stop.wait?.1.kind {
            WaitKind::Until(condition) => body::statements(class, *condition),
            WaitKind::On { transition, uses_payload } => test_event(class, transition, *uses_payload),
            WaitKind::Call(callee, _) => {
                let method = test_method(*callee);
                quote!(#this.#method(__called, __event, __cx))
            }
            WaitKind::Delay | WaitKind::Tick => return None,
        };
        let (pattern, context) =
            (with_bindings(sequence, &stop, &quote!(__fsm::Some(__called))), context::bindings(class, &test));
        Some(quote!(#pattern => { #context #test }))
    });
    quote! {
        #[inline]
        #[allow(unreachable_code, clippy::diverging_sub_expression)]
        fn #name(&#this, __frame: &#frame, __event: __fsm::Option<&#event>, __cx: &mut #context) -> __fsm::bool {
            match __frame { #(#arms)* _ => false }
        }
    }
}

/// Returning from inside the guard means that the payload is never moved.
fn test_event(class: &Class, transition: &Transition, uses_payload: bool) -> TokenStream {
    let pattern = event_patterns::for_guard(class, transition, uses_payload);
    let guard = transition.guard.map_or_else(|| quote!(true), |guard| body::statements(class, guard));
    quote!(if let __fsm::Some(__event) = __event { match *__event { #pattern if { #guard } && (return true) => {} _ => {} } } false)
}

/// Each sequence as one plain method, which only rust-analyzer sees. It has the same shape however the code is typed.
pub fn outlines(class: &Class) -> TokenStream {
    let Class { model, names, .. } = class;
    let (this, time, event, context) =
        (names.receiver(), &names.time_type, &names.event_type, context::wrapper_type(class));
    let methods = model.sequences.iter().enumerate().filter_map(|(id, sequence)| {
        let (name, statements) = (format_ident!("__outline_{id}"), body::statements(class, sequence.outline?));
        let (mentioned, variables) = (words(&statements), model.context.iter().map(|part| &part.name));
        let events = model.event_names().iter().filter(|event| mentioned.contains(&name_of(event)));
        let events = events.map(|event| names.event(&as_generated(event)));
        let parts = (0..model.context.len()).map(|part| context::part(class, part));
        Some(quote! {
            #[allow(warnings)]
            fn #name(&mut #this, __dt: #time, __event: #event, __cx: &mut #context) {
                #(let #variables = #parts;)*
                #statements
                ; #(use #events;)*
            }
        })
    });
    let methods: TokenStream = methods.collect();
    if methods.is_empty() {
        return methods;
    }
    let methods = inherent_impl(names, &names.owner_type(), &methods);
    // The compiler would parse the code even though it is switched off, and repeat the errors in it.
    quote! {
        #[allow(unexpected_cfgs)]
        const _: () = {
            #[cfg(rust_analyzer)]
            __fsm::unparsed! { #methods }
        };
    }
}
