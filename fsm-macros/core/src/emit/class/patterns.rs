//! Patterns and `match`es that find states in the nested enums.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::spelling::number;
use crate::lower::class::{Class, Slot, SlotId, TOP};
use crate::model::StateId;

/// The path of the variant that holds `state`.
pub fn variant(class: &Class, state: StateId) -> TokenStream {
    let ty = &class.layout.slot_of(state).ty;
    let name = class.names.variant(state);
    quote!(#ty::#name)
}

/// A pattern for the machine's `active` that matches while `state` is active.
///
/// `bind` gives the parts to bind in that state and those around it, each followed by a comma.
pub fn binding(class: &Class, state: StateId, bind: impl Fn(StateId) -> TokenStream) -> TokenStream {
    binding_in(class, TOP, state, bind)
}

/// The same for a content of `slot`, which `state` lies in.
pub fn binding_in(class: &Class, slot: SlotId, state: StateId, bind: impl Fn(StateId) -> TokenStream) -> TokenStream {
    let mut inner = TokenStream::new();
    for state in class.model.outwards(state) {
        let variant = variant(class, state);
        let bound = bind(state);
        let pattern = quote!(#variant { #bound #inner .. });
        if class.layout.home[state] == slot {
            return pattern;
        }
        let field = &class.layout.slot_of(state).field;
        inner = quote!(#field: #pattern,);
    }
    inner
}

/// The same without bindings.
pub fn active(class: &Class, state: StateId) -> TokenStream {
    binding(class, state, |_| TokenStream::new())
}

/// The same with one part of `state` bound.
pub fn part(class: &Class, state: StateId, part: &TokenStream) -> TokenStream {
    binding(class, state, |at| if at == state { quote!(#part,) } else { TokenStream::new() })
}

/// The last arm of a `match` on the enum of `slot` itself, unless `arms` others cover it.
pub fn other_variants(slot: &Slot, arms: usize, otherwise: &TokenStream) -> Option<TokenStream> {
    (arms < slot.states.len() || slot.has_vacancy).then(|| quote!(_ => #otherwise,))
}

/// The last arm of a `match` that has one for every state of `slot`.
pub fn vacancy(slot: &Slot) -> Option<TokenStream> {
    other_variants(slot, slot.states.len(), &quote!(__fsm::not_active()))
}

/// A `match` that runs the arm of whichever of some sibling states is active, or else `otherwise`.
pub fn match_active(
    class: &Class,
    machine: &TokenStream,
    arms: &[(StateId, TokenStream)],
    otherwise: &TokenStream,
) -> TokenStream {
    match_content(class, (TOP, &quote!(#machine.active)), arms, otherwise)
}

/// The same as a statement that may do nothing. The way to the siblings is spelled once, and not in every arm.
pub fn on_active(class: &Class, machine: &TokenStream, arms: &[(StateId, TokenStream)]) -> Option<TokenStream> {
    let slot = class.layout.home[arms.first()?.0];
    if slot == TOP || arms.len() == 1 {
        return Some(match_active(class, machine, arms, &quote!({})));
    }
    let Slot { owner, field, .. } = &class.layout.slots[slot];
    let pattern = part(class, *owner, &quote!(#field: __siblings));
    let inner = match_content(class, (slot, &quote!(__siblings)), arms, &quote!({}));
    Some(quote!(if let #pattern = &#machine.active { #inner }))
}

/// The same as [`match_active`] for any content of a slot.
pub fn match_content(
    class: &Class,
    (slot, content): (SlotId, &TokenStream),
    arms: &[(StateId, TokenStream)],
    otherwise: &TokenStream,
) -> TokenStream {
    let patterns = arms.iter().map(|(state, _)| binding_in(class, slot, *state, |_| TokenStream::new()));
    let bodies = arms.iter().map(|(_, body)| body);
    let is_outermost = arms.first().is_some_and(|(state, _)| class.layout.home[*state] == slot);
    let rest = other_variants(&class.layout.slots[slot], if is_outermost { arms.len() } else { 0 }, otherwise);
    quote!(match #content { #(#patterns => #bodies,)* #rest })
}

/// The numbers by which the runtime knows a slot other than the outermost.
pub fn slot_bounds(slot: &Slot) -> TokenStream {
    let (first, end) = (number(slot.range.start), number(slot.range.end));
    quote!(#first, #end)
}

/// Code that runs the body given for the slot in `__slot`, if any. The outermost slot's comes first.
pub fn match_slot(class: &Class, bodies: Vec<(SlotId, TokenStream)>) -> TokenStream {
    let slots = &class.layout.slots;
    if slots.len() == 1 {
        return bodies.into_iter().map(|(_, body)| body).collect();
    }
    let is_complete = bodies.len() == slots.len();
    let arms = bodies.into_iter().rev().map(|(slot, body)| {
        let first = number(if slot == TOP { 0 } else { slots[slot].range.start });
        if slot == TOP && is_complete { quote!(_ => { #body }) } else { quote!(#first => { #body }) }
    });
    let rest = (!is_complete).then(|| quote!(_ => {}));
    quote!(match __slot.first { #(#arms)* #rest })
}
