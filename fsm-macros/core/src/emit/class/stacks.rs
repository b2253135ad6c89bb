//! Moves states on and off their stacks.

use proc_macro2::TokenStream;
use quote::quote;

use super::{build, components, context, finding, patterns, public, targets};
use crate::lower::class::{Class, Part, SlotId, TOP};

/// The engine's methods that work on stacks.
pub fn engine_methods(class: &Class) -> Option<TokenStream> {
    let Class { model, names, layout, .. } = class;
    if !model.has_stack {
        return None;
    }
    let state = &names.state_type;
    let machine = names.machine();
    let mutable = quote!(mut);
    let for_each_stack = |body: &dyn Fn(SlotId) -> TokenStream| {
        let stacks = (0..layout.slots.len()).filter(|slot| layout.slots[*slot].has_stack);
        patterns::match_slot(class, stacks.map(|slot| (slot, body(slot))).collect())
    };
    let stacked = for_each_stack(&|slot| {
        let bind = finding::bind(class, slot, None, &quote!(return __fsm::None));
        quote!(#bind __found = __stack.get(__height).map(|content| content.state());)
    });
    let swap = for_each_stack(&|slot| {
        let bind = finding::bind(class, slot, Some(&mutable), &quote!(return));
        quote!(#bind __stack.swap(__height, __old);)
    });
    let pop = for_each_stack(&|id| {
        let slot = &layout.slots[id];
        let bind = finding::bind(class, id, Some(&mutable), &quote!(return));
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
    let parameters = context::parameters(class);
    let context = context::from_variables(&context::variables(class));
    let target = public::parameter("target");
    let target_type = targets::parameter_type(class);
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
    Some(methods.iter().filter_map(|(name, doc, rest)| public::method(class, name, doc, rest)).collect())
}

/// The signature and the body of `is_suspended`.
pub fn is_suspended(class: &Class) -> TokenStream {
    let ty = &class.names.state_type;
    let machine = class.names.machine();
    let is_held = holds(class, TOP, &quote!(&#machine.active), &quote!(#machine.suspended));
    quote!((&self, state: #ty) -> __fsm::bool { !__fsm::is(self, state) && #is_held })
}

/// Whether `state` can be suspended, and is in the `active` content of a slot or on its `stack`.
fn holds(class: &Class, slot: SlotId, active: &TokenStream, stack: &TokenStream) -> Option<TokenStream> {
    let Class { model, names, layout, .. } = class;
    let slot = &layout.slots[slot];
    let mut arms = Vec::new();
    for &state in &slot.states {
        let mut parts = TokenStream::new();
        let mut tests = Vec::new();
        if model.can_be_suspended(state) {
            let name = names.state(state);
            tests.push(quote!(state == #name));
        }
        for part in &class.parts.of_state[state] {
            let Part::Inner(inner) = *part else { continue };
            let field = &layout.slots[inner].field;
            let Some(test) = holds(class, inner, &quote!(#field), &quote!(suspended)) else { continue };
            let stack = layout.slots[inner].has_stack.then(|| quote!(suspended,));
            parts.extend(quote!(#field, #stack));
            tests.push(test);
        }
        if !tests.is_empty() {
            let variant = patterns::variant(class, state);
            arms.push(quote!(#variant { #parts .. } => #(#tests)||*,));
        }
    }
    let rest = patterns::other_variants(slot, arms.len(), &quote!(false));
    let content = if slot.has_stack {
        quote!(#stack.find(#active, |it| __fsm::contains(it.state(), state)))
    } else {
        active.clone()
    };
    (!arms.is_empty()).then(|| quote!((match #content { #(#arms)* #rest })))
}
