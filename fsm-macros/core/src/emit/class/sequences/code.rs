//! The method that runs a sequence's next stretch.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use super::calls::{call, cancel_method, drop_frame, is_running, parameters, returned, stretch_method, take_result};
use super::frames::{restores, vacancy, with_bindings};
use super::{arms, conditions};
use crate::emit::class::{body, context, event_patterns, types};
use crate::emit::spelling::{inherent_impl, lint_levels, number};
use crate::lower::class::Class;
use crate::model::{Sequence, SequenceId, Stop, called_field};
use crate::passes::sequences::Piece;
use crate::passes::sequences::names::bind_event;
use crate::tokens::{generated, regroup, respan};

/// A sequence's methods, in a block of their own with the items that are written in it.
pub fn methods(class: &Class, id: SequenceId) -> TokenStream {
    let Class { model, names, .. } = class;
    let sequence = &model.sequences[id];
    let statements = statements(class, id);
    let stretch = stretch(class, id, &statements);
    let test = conditions::method(class, id, &statements);
    let cancel = sequence.has_defers.then(|| cancel(class, id));
    let methods = inherent_impl(names, &names.owner_type(), &quote!(#stretch #test #cancel));
    let around = types::lints_in(class, sequence.state);
    let own = lint_levels(&sequence.attrs);
    let items = &sequence.cut.items;
    // Storing a guard such as `_lock` is a use of it that its writer did not make.
    quote!(#around #own #[allow(clippy::used_underscore_binding)] const _: () = { #items #methods };)
}

fn stretch(class: &Class, id: SequenceId, statements: &TokenStream) -> TokenStream {
    let sequence = &class.model.sequences[id];
    let this = class.names.receiver();
    let name = stretch_method(id);
    let parameters = parameters(class, id);
    let returned = returned(sequence).map(|ty| respan(ty, generated(sequence.keyword))).into_iter();
    let markers = &sequence.cut.type_markers;
    quote! {
        #[inline]
        #[allow(unused_labels, clippy::never_loop)]
        fn #name(&mut #this, #parameters) #(-> #returned)* { #markers #statements }
    }
}

fn cancel(class: &Class, id: SequenceId) -> TokenStream {
    let this = class.names.receiver();
    let name = cancel_method(id);
    let frame = class.names.applied(&class.model.sequences[id].frame);
    let context = context::wrapper_type(class);
    let call = call(class, id, &this, &quote!(__next, __dt, &mut __fsm::None));
    quote! {
        fn #name(&mut #this, __frame: __fsm::Option<#frame>, __cx: &mut #context) {
            __fsm::cancel(__frame, |__next, __dt, __cue| { #call });
        }
    }
}

/// The body of the method.
fn statements(class: &Class, id: SequenceId) -> TokenStream {
    let sequence = &class.model.sequences[id];
    let returned = returned(sequence);
    if sequence.cut.pieces.is_empty() {
        return quote!(__next.begin(); #returned);
    }
    let holders = &sequence.cut.holders;
    let vacancy = vacancy(class);
    let entries = sequence.stops().enumerate().map(|(position, stop)| entry(class, sequence, position, &stop));
    let pay = arms::pay_losers(class, id);
    let inner = run_inner(class, sequence);
    let mut first = quote!(match __frame { #(#entries)* #vacancy });
    if sequence.has_defers {
        let entries = sequence.stops().filter_map(|stop| cancelled_entry(class, sequence, &stop));
        first = quote!(if __cue.is_cancelled { match __frame { #(#entries)* _ => return #returned } } else { #first });
    }
    let pieces = sequence.cut.pieces.iter().map(|written| {
        let number = number(written.number);
        let piece = piece(class, sequence, written);
        quote!(#number => { #piece })
    });
    // The labelled block makes an error of a `break` that a macro hides, where it would otherwise end this loop.
    // The last arm is never taken. It has a value so that no warning comes of all others returning.
    quote! {
        #pay
        #inner
        #holders
        let __fsm::Some(__frame) = __next.begin() else { return #returned };
        let mut __piece: __fsm::usize = #first;
        loop {
            __piece = '__piece: { match __piece { #(#pieces)* _ => __piece } };
        }
    }
}

/// The statement that leaves the stretch to a named sequence or to an arm, unless the wait is over.
fn run_inner(class: &Class, sequence: &Sequence) -> Option<TokenStream> {
    let frame = &sequence.frame;
    let returned = returned(sequence);
    let stops = sequence.stops().filter_map(|stop| {
        let (position, wait) = stop.wait?;
        if wait.has_arms() {
            return arms::go_on(class, sequence, position);
        }
        let variant = &stop.variant;
        let field = called_field();
        let is_running = is_running(class, stop.called?, &quote!(__called));
        let arguments = quote!(__fsm::Progress(__called, __next.1), __dt, __event);
        let call = call(class, stop.called?, &class.names.receiver(), &arguments);
        Some(quote!(__fsm::Some(#frame::#variant { #field: __called, .. }) if #is_running => { #call return #returned; }))
    });
    let stops: Vec<_> = stops.collect();
    let cancelled = sequence.has_defers.then(|| quote!(_ if __cue.is_cancelled => {}));
    (!stops.is_empty()).then(|| quote!(match __next.0 { #cancelled #(#stops)* _ => {} }))
}

/// The arm that takes the frame apart at the stop with this `position`, and gives the piece to go on with.
fn entry(class: &Class, sequence: &Sequence, position: usize, stop: &Stop) -> TokenStream {
    let frame = &sequence.frame;
    let resumption = match stop.wait {
        Some((wait, written)) if written.has_arms() => return arms::entry(class, sequence, wait, stop),
        Some((wait, _)) => Some(&sequence.cut.pauses[wait].arms[0]),
        None if position == 0 => None,
        // The caller takes the result.
        None => return quote!(#frame::End { .. } => __fsm::not_active(),),
    };
    let piece = number(resumption.map_or(0, |resumption| resumption.piece));
    let restores = restores(stop);
    let pattern = with_bindings(sequence, stop, &quote!(__called));
    let holder = resumption.and_then(|resumption| resumption.result.as_ref());
    let result = stop.called.zip(holder).map(|(callee, holder)| take_result(class, callee, &quote!(__called), holder));
    quote!(#pattern => { #restores #result #piece })
}

/// The arm for a sequence that is dropped at `stop`, if a `defer` may be open there.
fn cancelled_entry(class: &Class, sequence: &Sequence, stop: &Stop) -> Option<TokenStream> {
    let (position, wait) = stop.wait?;
    let cleanup = sequence.cut.pauses[position].cleanup;
    let mut callees = wait.arms().iter().filter_map(|arm| arm.callee);
    if cleanup.is_none() && !callees.any(|callee| class.model.sequences[callee].has_defers) {
        return None;
    }
    let pattern = with_bindings(sequence, stop, &quote!(__called));
    let called = stop.called.map(|callee| drop_frame(class, callee, &class.names.receiver(), &quote!(__called)));
    let arms = arms::drop_all(class, &class.model.held_arms(sequence, stop));
    let returned = returned(sequence);
    let restores = restores(stop);
    let rest = cleanup.map(number).map_or_else(|| quote!(return #returned), |piece| quote!(#restores #piece));
    Some(quote!(#pattern => { #called #arms #rest }))
}

/// A piece, with the context in scope.
fn piece(class: &Class, sequence: &Sequence, piece: &Piece) -> TokenStream {
    let statements = body::statements(class, piece.code);
    let context = context::bindings(class, &statements);
    let losers = piece.winner.map(|(wait, _)| arms::drop_held(class, sequence, wait));
    let event = piece.event.and_then(|(wait, arm)| class.model.arms(sequence, wait)[arm].event);
    let bind = event.map(|event| {
        let pattern = event_patterns::for_action(class, event, &statements);
        (bind_event(), quote!(let __fsm::Some(#pattern) = __event.take() else { __fsm::not_active() }))
    });
    let inserts: Vec<_> = sequence.cut.inserts.iter().chain(&bind).collect();
    let statements = if inserts.is_empty() { statements } else { insert(statements, &inserts) };
    quote!(#losers #context #statements)
}

/// `code`, with what belongs in the place of each of some names.
fn insert(code: TokenStream, inserts: &[&(Ident, TokenStream)]) -> TokenStream {
    let replace = |token: TokenTree| match &token {
        TokenTree::Group(group) => regroup(group.delimiter(), group.span(), insert(group.stream(), inserts)).into(),
        TokenTree::Ident(word) if let Some((_, code)) = inserts.iter().find(|(name, _)| name == word) => code.clone(),
        _ => token.into(),
    };
    code.into_iter().map(replace).collect()
}
