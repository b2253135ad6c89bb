//! Bindings and indexing: the two ways to a state's field, between which `passes::borrows` chooses.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use crate::emit::class::{finding, patterns, types};
use crate::emit::spelling::number;
use crate::lower::class::{Class, Part};
use crate::model::{Member, Place, ROOT, StateId};
use crate::tokens::snake_case;

/// The variable of a binding. Its name shows in the compiler's messages.
pub fn variable(class: &Class, this: &Ident, place: Place) -> Ident {
    let what = if place.member == Member::Clock { "clock" } else { "self" };
    format_ident!("{what}_in_{}", snake_case(&class.model.states[place.state].name), span = this.span())
}

/// The statement that binds the holders of `places`, which lie on one line outwards.
pub fn binding(class: &Class, this: &Ident, places: &BTreeSet<Place>, is_mutable: bool) -> Option<TokenStream> {
    places.last().filter(|innermost| innermost.state != ROOT)?;
    let pattern = binding_pattern(class, this, places);
    let machine = class.names.machine_of(this);
    let mutability = is_mutable.then(|| quote!(mut));
    Some(quote!(let #pattern = &#mutability #machine.active else { __fsm::not_active() };))
}

/// A pattern that binds the holders of `places`.
pub fn binding_pattern(class: &Class, this: &Ident, places: &BTreeSet<Place>) -> TokenStream {
    patterns::binding(class, places.last().map_or(ROOT, |innermost| innermost.state), |state| {
        bound_parts(class, this, places, state)
    })
}

/// The statements of a shared binding that also finds suspended states.
pub fn binding_or_suspended(class: &Class, this: &Ident, places: &BTreeSet<Place>) -> TokenStream {
    let states: BTreeSet<_> = places.iter().map(|place| place.state).filter(|state| *state != ROOT).collect();
    let bindings = states.into_iter().map(|state| {
        let variant = patterns::variant(class, state);
        let parts = bound_parts(class, this, places, state);
        let content = finding::content_for(class, (&class.names.machine_of(this), None), state);
        quote!(let __fsm::Some(#variant { #parts .. }) = (#content) else { __fsm::not_active() };)
    });
    bindings.collect()
}

/// The parts of the variant of `state` that hold any of `places`, with their variables.
fn bound_parts(class: &Class, this: &Ident, places: &BTreeSet<Place>, state: StateId) -> TokenStream {
    let mut parts = TokenStream::new();
    for is_clock in [false, true] {
        let is_here = |p: &&Place| p.state == state && state != ROOT && (p.member == Member::Clock) == is_clock;
        if let Some(variable) = places.iter().find(is_here).map(|place| variable(class, this, *place)) {
            parts.extend(if is_clock { quote!(clock: #variable,) } else { quote!(fields: #variable,) });
        }
    }
    parts
}

/// What holds `place`, after a binding.
pub fn bound(class: &Class, this: &Ident, place: Place) -> TokenStream {
    let machine = class.names.machine_of(this);
    match place {
        Place { state: ROOT, member: Member::Clock } => quote_spanned!(this.span()=> #machine.clock),
        Place { state: ROOT, .. } => quote!(#this),
        _ => quote::ToTokens::into_token_stream(variable(class, this, place)),
    }
}

/// What holds `place`, by indexing.
pub fn indexed(class: &Class, this: &Ident, place: Place) -> TokenStream {
    let marker = match place {
        Place { state: ROOT, .. } => return bound(class, this, place),
        Place { member: Member::Clock, .. } => quote!(ClockOf),
        _ => quote!(FieldsOf),
    };
    let machine = class.names.machine_of(this);
    let state = number(place.state);
    let marker = quote!(__fsm::#marker::<#state>);
    quote_spanned!(this.span()=> #machine.active[#marker])
}

/// The type of what holds `place`.
pub fn holder_type(class: &Class, place: Place) -> TokenStream {
    match place.member {
        Member::Clock => types::part_type(class, place.state, Part::Clock),
        Member::Field(_) => class.names.applied(&class.names.fields_type(place.state)),
    }
}
