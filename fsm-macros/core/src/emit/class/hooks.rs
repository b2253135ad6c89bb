//! Calls the hooks, in order.

use proc_macro2::{Delimiter, TokenStream};
use quote::{quote, quote_spanned};

use super::body::Mode;
use super::layout::{SlotId, TOP};
use super::rules::may_return;
use super::{Class, this};
use crate::emit::{is_doc, number};
use crate::model::{Function, Hook, HookKind, HookParameter, ROOT, StateId};
use crate::signatures::SignatureExt;
use crate::tokens::{generated, regroup, span_of};

/// Leaving or entering the content of a slot.
#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    Exit,
    Enter,
}

impl Pass {
    fn hook(self) -> HookKind {
        if self == Self::Exit { HookKind::Exit } else { HookKind::Enter }
    }
}

/// The most states in a slot for which each hook is a function of its own.
const LARGE_SLOT: usize = 32;

impl Class<'_> {
    pub(super) fn call_hook(&self, state: StateId, kind: HookKind) -> Option<TokenStream> {
        let hook = self.model.states[state].hook(kind)?;
        let inputs = hook.function.sig.typed_inputs();
        // Each argument points at its parameter, which is where a wrong type must be mended.
        let arguments = hook
            .parameters
            .as_ref()?
            .iter()
            .zip(inputs)
            .map(|(parameter, input)| match parameter {
                HookParameter::From => quote_spanned!(generated(span_of(&input.pat))=> __from),
                HookParameter::To => quote_spanned!(generated(span_of(&input.pat))=> __to),
                HookParameter::Context(part) => {
                    crate::tokens::respan(self.context_part(*part), generated(span_of(&input.pat)))
                }
            })
            .collect::<Vec<_>>();
        let name = self.definition_name(&hook.function);
        Some(quote!(self.#name(#(#arguments),*);))
    }

    /// Whether a hook's body is written into the arm that would call it.
    ///
    /// Each function that reaches a state's fields costs the compiler time for every state of the slot. In a large slot
    /// the hooks therefore share one, if that cannot change their meaning.
    pub(super) fn is_merged(&self, hook: &Hook) -> bool {
        let Function { state, attrs, sig, body, .. } = &hook.function;
        let code = &self.model.code[*body];
        let is_in_large_slot = *state != ROOT && self.layout.slots[self.layout.home[*state]].states.len() > LARGE_SLOT;
        is_in_large_slot
            && self.model.states[*state].children.is_empty()
            && hook.parameters.as_ref().is_some_and(Vec::is_empty)
            && sig.generics.params.is_empty()
            && attrs.iter().all(is_doc)
            && !code.may_request()
            && !may_return(code.written.clone())
    }

    /// The pattern and the body of the arm for a merged hook.
    fn merged_arm(&self, state: StateId, pass: Pass) -> Option<TokenStream> {
        let hook = self.model.states[state].hook(pass.hook()).filter(|hook| self.is_merged(hook))?;
        let code = &self.model.code[hook.function.body];
        let pattern = self.binding_pattern(&this(), state, &code.places, &quote!(ref mut));
        let lints = self.lints_in(state);
        let timers = self.arm_timers(state, pass);
        let body = self.render(code, &code.pieces, Mode::Merged);
        let body = regroup(Delimiter::Brace, generated(hook.function.braces), body);
        Some(quote!(#lints #pattern => { #body #timers }))
    }

    fn arm_timers(&self, state: StateId, pass: Pass) -> TokenStream {
        if pass == Pass::Exit || !self.model.states[state].has_clock {
            return TokenStream::new();
        }
        let timers =
            self.model.timers_of(state).map(|(timer, _)| number(self.rules.of_transition[timer])).collect::<Vec<_>>();
        quote!(#(__fsm::arm(self, #timers, __cx);)*)
    }

    /// What `state` itself does in a pass.
    fn own_part(&self, state: StateId, pass: Pass) -> TokenStream {
        let mut part = self.call_hook(state, pass.hook()).unwrap_or_default();
        part.extend(self.arm_timers(state, pass));
        part
    }

    fn has_work(&self, slot: SlotId, pass: Pass) -> bool {
        self.any_in(slot, |state| !self.own_part(state, pass).is_empty())
    }

    fn call_pass(&self, slot: SlotId, pass: Pass) -> TokenStream {
        let (name, other_end) = match pass {
            Pass::Exit => (self.slot_method(slot, "exit"), quote!(__to)),
            Pass::Enter => (self.slot_method(slot, "enter"), quote!(__from)),
        };
        quote!(self.#name(#other_end, __cx);)
    }

    fn pass_body(&self, slot: SlotId, pass: Pass) -> TokenStream {
        let arms = self.layout.slots[slot].states.iter().filter_map(|&state| {
            if let Some(arm) = self.merged_arm(state, pass) {
                return Some(arm);
            }
            let own = if state == ROOT { TokenStream::new() } else { self.own_part(state, pass) };
            let inner = self.layout.inner[state].iter().filter(|inner| self.has_work(**inner, pass));
            let mut calls = std::iter::once(own)
                .chain(inner.map(|inner| self.call_pass(*inner, pass)).collect::<Vec<_>>())
                .collect::<Vec<_>>();
            if pass == Pass::Exit {
                calls.reverse();
            }
            let pattern = self.active_pattern(state);
            calls.iter().any(|call| !call.is_empty()).then(|| quote!(#pattern => { #(#calls)* }))
        });
        let machine = self.machine_of(&this());
        quote!(match #machine.active { #(#arms)* _ => {} })
    }

    /// The engine's method for a pass, if any state takes part in it. Each inner slot gets a method in `items`.
    pub(super) fn pass(&self, pass: Pass, items: &mut TokenStream) -> Option<TokenStream> {
        let state = &self.state_type;
        let context = self.context_type();
        let (name, verb, other_end) = match pass {
            Pass::Exit => (quote!(fsm_exit), "exit", quote!(__to: #state)),
            Pass::Enter => (quote!(fsm_enter), "enter", quote!(__from: __fsm::Option<#state>)),
        };
        let mut bodies = Vec::new();
        for slot in self.slot_ids().filter(|slot| self.has_work(*slot, pass)) {
            let method = self.slot_method(slot, verb);
            let body = self.pass_body(slot, pass);
            if slot == TOP {
                bodies.push((slot, body));
            } else {
                items.extend(quote!(#[inline] fn #method(&mut self, #other_end, __cx: &mut #context) { #body }));
                bodies.push((slot, self.call_pass(slot, pass)));
            }
        }
        let body = (!bodies.is_empty()).then(|| self.match_slot(bodies))?;
        Some(quote!(#[inline] fn #name(&mut self, __slot: __fsm::Slot, #other_end, __cx: &mut #context) { #body }))
    }

    /// The engine's `fsm_init` and `fsm_on_transition`, where the machine needs them.
    pub(super) fn machine_hooks(&self) -> TokenStream {
        let state = &self.state_type;
        let context = self.context_type();
        let machine = self.machine_of(&this());
        let target = self.convert_start_in(&quote!(#machine.start_in.take()));
        let start_in = self.defers_start_in().then(|| quote!(__fsm::start_in(#target, self, __cx);));
        let init = self.call_hook(ROOT, HookKind::Init);
        let timers = self.own_part(ROOT, Pass::Enter);
        let init = quote!(#start_in #init #timers);
        let init = (!init.is_empty()).then(|| quote!(fn fsm_init(&mut self, __cx: &mut #context) { #init }));
        let on_transition = self.call_hook(ROOT, HookKind::Transition).map(|call| {
            quote! {
                #[inline]
                fn fsm_on_transition(&mut self, __from: #state, __to: #state, __cx: &mut #context) { #call }
            }
        });
        quote!(#init #on_transition)
    }
}
