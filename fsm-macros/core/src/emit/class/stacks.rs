//! Reaches suspended states, and moves them on and off their stacks.
//!
//! A suspended state is a whole value of its slot's enum, in the part `suspended` beside that slot.

use proc_macro2::TokenStream;
use quote::quote;

use super::{api, build, components, context, patterns, targets};
use crate::lower::class::{Class, SlotId, TOP};
use crate::model::StateId;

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
    if !class.model.can_be_suspended(state) {
        let pattern =
            patterns::binding(class, state, |at| if at == state { parts.clone() } else { TokenStream::new() });
        return quote!(match &#mutability #machine.active { #pattern => #value, _ => #otherwise });
    }
    let (variant, content) = (patterns::variant(class, state), content_for(class, (machine, mutability), state));
    quote!(match #content { __fsm::Some(#variant { #parts .. }) => #value, _ => #otherwise })
}

/// An `Option` of a reference to a content of the slot of `state`, which is `state` if that is active or suspended.
pub fn content_for(
    class: &Class,
    (machine, mutability): (&TokenStream, Option<&TokenStream>),
    state: StateId,
) -> TokenStream {
    let (slot, variant) = (class.layout.slot_of(state), patterns::variant(class, state));
    let method = if mutability.is_some() { quote!(find_mut) } else { quote!(find) };
    let search =
        |stack, active| quote!(__fsm::Some(#stack.#method(#active, |it| ::core::matches!(it, #variant { .. }))));
    let (field, none) = (&slot.field, quote!(__fsm::None));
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

/// The engine's methods that work on stacks.
pub fn engine_methods(class: &Class) -> Option<TokenStream> {
    let Class { model, names, layout, .. } = class;
    if !model.has_stack {
        return None;
    }
    let (state, machine, mutable) = (&names.state_type, names.machine(), quote!(mut));
    let for_each_stack = |body: &dyn Fn(SlotId) -> TokenStream| {
        let stacks = (0..layout.slots.len()).filter(|slot| layout.slots[*slot].has_stack);
        patterns::match_slot(class, stacks.map(|slot| (slot, body(slot))).collect())
    };
    let stacked = for_each_stack(&|slot| {
        let bind = bind(class, slot, None, &quote!(return __fsm::None));
        quote!(#bind __found = __stack.get(__height).map(|content| content.state());)
    });
    let swap = for_each_stack(&|slot| {
        let bind = bind(class, slot, Some(&mutable), &quote!(return));
        quote!(#bind __stack.swap(__height, __old);)
    });
    let pop = for_each_stack(&|id| {
        let (slot, bind) = (&layout.slots[id], bind(class, id, Some(&mutable), &quote!(return)));
        let records = build::records(class, slot);
        let stash = slot.keeps.then(|| quote!(.stash(&mut #machine.kept)));
        let swap = quote! {
            #bind
            let __fsm::Some(__beneath) = __stack.pop() else { return };
            let __left = __fsm::mem::replace(__old, __beneath) #stash;
        };
        let swap = components::around_pop(class, slot, &swap);
        quote!(#records #swap)
    });
    let has_own_stack = layout.slots[TOP].has_stack;
    Some(quote! {
        const HAS_OWN_STACK: __fsm::bool = #has_own_stack;
        #[inline]
        fn fsm_stacked(&self, __slot: __fsm::Slot, __height: __fsm::usize) -> __fsm::Option<#state> {
            let mut __found = __fsm::None;
            #stacked
            __found
        }
        fn fsm_swap(&mut self, __slot: __fsm::Slot, __height: __fsm::usize) { #swap }
        fn fsm_pop(&mut self, __slot: __fsm::Slot) { #pop }
    })
}

/// `push`, `pop` and `is_suspended`.
pub fn public_methods(class: &Class) -> Option<TokenStream> {
    if !class.model.has_stack {
        return None;
    }
    let (parameters, context) = (context::parameters(class), context::from_variables(&context::variables(class)));
    let (target, target_type) = (api::parameter("target"), targets::parameter_type(class));
    let push = quote!((&mut self, #target: #target_type #parameters) {
        __fsm::push(__fsm::Into::into(#target).0, self, #context);
    });
    let pop = quote!((&mut self #parameters) { __fsm::pop(self, #context); });
    let methods = [
        (
            "push",
            "Suspends the active sibling of `target`, and enters it. Without a stack there, this is `goto`.",
            push,
        ),
        ("pop", "Resumes the nearest suspended state around `state()`, if there is one.", pop),
        ("is_suspended", "Whether a `push` has suspended `state`, or a state around it.", is_suspended(class)),
    ];
    Some(methods.iter().filter_map(|(name, doc, rest)| api::public(class, name, doc, rest)).collect())
}

/// Whether `state`, which can be suspended, is.
pub fn suspension_test(class: &Class, state: StateId) -> TokenStream {
    let name = class.names.state(state);
    let results = (&quote!(!__fsm::is(self, #name)), &quote!(false));
    find(class, (&class.names.machine(), None), state, &TokenStream::new(), results)
}

/// The signature and the body of `is_suspended`.
pub fn is_suspended(class: &Class) -> TokenStream {
    let (model, names, ty) = (class.model, class.names, &class.names.state_type);
    let arms = model.state_ids().filter(|state| model.can_be_suspended(*state)).map(|state| {
        let name = names.state(state);
        let test = suspension_test(class, state);
        quote!(#name => #test,)
    });
    quote!((&self, state: #ty) -> __fsm::bool { match state { #(#arms)* _ => false } })
}
