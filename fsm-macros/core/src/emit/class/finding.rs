//! Reaches the parts of a state that is active or suspended.
//!
//! A suspended state is a whole value of its slot's enum, in the part `suspended` beside that slot.

use proc_macro2::TokenStream;
use quote::quote;

use super::patterns;
use crate::lower::class::{Class, SlotId, TOP};
use crate::model::{ROOT, StateId};

/// `value`, with the `parts` of `state` bound, whether it is active or suspended. `otherwise` if it is neither.
///
/// Each of the parts is followed by a comma. They are references, which `mutability` can make `mut`.
pub fn find(
    class: &Class,
    (machine, mutability): (&TokenStream, Option<&TokenStream>),
    state: StateId,
    parts: &TokenStream,
    (value, otherwise): (&TokenStream, &TokenStream),
) -> TokenStream {
    let bind = |at| if at == state { parts.clone() } else { TokenStream::new() };
    let Some(stacked) = class.model.outwards(state).find(|it| *it != ROOT && class.layout.slot_of(*it).has_stack)
    else {
        let pattern = patterns::binding(class, state, bind);
        return quote!(match &#mutability #machine.active { #pattern => #value, _ => #otherwise });
    };
    let content = content_for(class, (machine, mutability), stacked);
    let pattern = patterns::binding_in(class, class.layout.home[stacked], state, bind);
    quote!(match #content { __fsm::Some(#pattern) => #value, _ => #otherwise })
}

/// An `Option` of a reference to a content of the slot of `state`, which is `state` if that is active or suspended.
pub fn content_for(
    class: &Class,
    (machine, mutability): (&TokenStream, Option<&TokenStream>),
    state: StateId,
) -> TokenStream {
    let slot = class.layout.slot_of(state);
    let name = class.names.state(state);
    let method = if mutability.is_some() { quote!(find_mut) } else { quote!(find) };
    let search = |stack, active| quote!(__fsm::Some(#stack.#method(#active, |it| it.state() == #name)));
    let field = &slot.field;
    let none = quote!(__fsm::None);
    let (parts, content) = match (class.layout.home[state], slot.has_stack) {
        (TOP, false) => return quote!(__fsm::Some(&#mutability #machine.active)),
        (TOP, true) => return search(quote!(#machine.suspended), quote!(&#mutability #machine.active)),
        (_, false) => (quote!(#field: __active,), quote!(__fsm::Some(__active))),
        (_, true) => (quote!(#field: __active, suspended: __stack,), search(quote!(__stack), quote!(__active))),
    };
    find(class, (machine, mutability), slot.owner, &parts, (&content, &none))
}

/// A statement that binds `__old` and `__stack` to the content and the stack of a slot, or else runs `otherwise`.
pub fn bind(class: &Class, slot: SlotId, mutability: Option<&TokenStream>, otherwise: &TokenStream) -> TokenStream {
    let machine = class.names.machine();
    if slot == TOP {
        return quote!(let (__old, __stack) = (&#mutability #machine.active, &#mutability #machine.suspended););
    }
    let pattern = patterns::part(class, class.layout.slots[slot].owner, &quote!(inner: __old, suspended: __stack));
    quote!(let #pattern = &#mutability #machine.active else { #otherwise };)
}

/// Whether `state`, which can be suspended, is.
pub fn suspension_test(class: &Class, state: StateId) -> TokenStream {
    let name = class.names.state(state);
    let results = (&quote!(!__fsm::is(self, #name)), &quote!(false));
    find(class, (&class.names.machine(), None), state, &TokenStream::new(), results)
}
