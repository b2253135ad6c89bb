//! The `impl` through which the runtime drives a machine, and the walks over the slots that it needs.

use proc_macro2::TokenStream;
use quote::quote;

use super::hooks::Pass;
use super::layout::{SlotId, TOP};
use super::{Class, this};
use crate::emit::{Output, number};
use crate::model::{HookKind, ROOT, StateId, Transition, Trigger};

impl Class<'_> {
    /// The `impl` itself. What it calls goes into `output` and `items`.
    pub(super) fn engine(&self, output: &mut Output, items: &mut TokenStream) -> TokenStream {
        for state in &self.model.states {
            for hook in state.hooks.iter().filter(|hook| !self.is_merged(hook)) {
                items.extend(self.definition(&hook.function, true));
            }
        }
        for slot in self.slot_ids() {
            items.extend(self.build_function(slot));
            let leaf = self.leaf(slot);
            let child = self.child(slot);
            let leaves = self.leaves(slot);
            let timers = self.timers(slot);
            let walks = quote!(#leaf #child #leaves #timers);
            output.impls.extend(self.implement(None, &self.applied(&self.slot_type(slot)), &walks));
        }
        let state = &self.state_type;
        let arguments = self.arguments_type();
        let event = self.event_type();
        let time = self.time_type();
        let machine = self.machine_of(&this());
        let context = self.context_type();
        let width = self.model.width(ROOT);
        let leaves = (width > 1).then(|| {
            quote! {
                #[inline]
                fn fsm_leaves(&self, visit: &mut impl __fsm::FnMut(#state)) { #machine.active.leaves(visit); }
            }
        });
        let optional = [
            self.rule_table(),
            leaves,
            self.pick(),
            self.pick_when(),
            self.pass(Pass::Exit, items),
            self.actions(),
            self.pass(Pass::Enter, items),
            self.all_timers(),
            self.causes(),
        ];
        let hooks = self.machine_hooks();
        let timer_code = self.timer_code();
        let width = number(width);
        let replace = self.match_slot(self.slot_ids().map(|slot| (slot, self.replace(slot))).collect::<Vec<_>>());
        // An editor's marker can change this, and must not move the user's code. So it comes after all of that.
        let transitions_ask = self.transitions_ask();
        let methods = quote! {
            type State = #state;
            type Arguments = #arguments;
            type Event = #event;
            type Time = #time;
            type Picks = [__fsm::Option<__fsm::Pick<#state, #arguments>>; #width];
            #[inline]
            fn fsm_queue(&mut self) -> &mut __fsm::Requests<#state, __fsm::Request<#state, #arguments, #event, #time>> {
                &mut #machine.queue
            }
            #[inline]
            fn fsm_leaf(&self) -> #state {
                #machine.active.leaf()
            }
            #(#optional)*
            #hooks
            #timer_code
            #[inline]
            fn fsm_replace(
                &mut self,
                __slot: __fsm::Slot,
                mut __route: __fsm::Route<#state, #arguments>,
                __cx: &mut #context,
            ) {
                #replace
            }
            const TRANSITIONS_ASK: __fsm::bool = #transitions_ask;
        };
        output.impls.extend(quote!(
            struct __Context<Parts>(Parts);
        ));
        self.implement(Some(quote!(__fsm::Machine<#context>)), &self.owner_type(), &methods)
    }

    /// Whether any code that a transition runs may make a request.
    fn transitions_ask(&self) -> bool {
        let mut code = Vec::new();
        for state in &self.model.states {
            code.extend(
                state
                    .hooks
                    .iter()
                    .filter(|hook| hook.kind != HookKind::Init)
                    .map(|hook| hook.function.body)
                    .collect::<Vec<_>>(),
            );
        }
        for Transition { trigger, target, action, .. } in &self.model.transitions {
            code.extend(*action);
            code.extend_from_slice(target.as_ref().map_or(&[], |target| &target.arguments));
            code.extend(if let Trigger::After(delay) = trigger { Some(*delay) } else { None });
        }
        code.iter().any(|code| self.model.code[*code].may_request())
    }

    /// A `match` on a slot's own enum. `arm` gives the parts of a state to bind, and the value.
    fn walk(&self, slot: SlotId, arm: impl Fn(StateId) -> (TokenStream, TokenStream)) -> TokenStream {
        let arms = self.layout.slots[slot]
            .states
            .iter()
            .map(|state| {
                let (variant, (bound, value)) = (self.variant(*state), arm(*state));
                quote!(#variant { #bound .. } => #value,)
            })
            .collect::<Vec<_>>();
        let vacant = self.vacant_arm(slot);
        quote!(match self { #(#arms)* #vacant })
    }

    fn leaf(&self, slot: SlotId) -> TokenStream {
        let body =
            self.walk(slot, |state| match self.layout.inner[state].first().map(|inner| self.slot_field(*inner)) {
                Some(inner) => (quote!(#inner,), quote!(#inner.leaf())),
                None => (TokenStream::new(), self.state(state)),
            });
        let state = &self.state_type;
        quote!(#[inline] fn leaf(&self) -> #state { #body })
    }

    /// Which child is active, for history.
    fn child(&self, slot: SlotId) -> Option<TokenStream> {
        self.layout.remembered.binary_search(&self.layout.slots[slot].owner).ok()?;
        let (state, body) = (&self.state_type, self.walk(slot, |state| (TokenStream::new(), self.state(state))));
        Some(quote!(#[inline] fn state(&self) -> #state { #body }))
    }

    fn is_wide(&self, slot: SlotId) -> bool {
        self.layout.slots[slot].states.iter().any(|state| self.model.width(*state) > 1)
    }

    fn leaves(&self, slot: SlotId) -> Option<TokenStream> {
        let body = self.is_wide(slot).then(|| {
            self.walk(slot, |state| {
                let inner = self.layout.inner[state].iter().map(|inner| self.slot_field(*inner)).collect::<Vec<_>>();
                let visits = self.layout.inner[state]
                    .iter()
                    .zip(&inner)
                    .map(|(slot, inner)| {
                        if self.is_wide(*slot) { quote!(#inner.leaves(visit);) } else { quote!(visit(#inner.leaf());) }
                    })
                    .collect::<Vec<_>>();
                let visit = if inner.is_empty() {
                    let state = self.state(state);
                    quote!(visit(#state))
                } else {
                    quote!({ #(#visits)* })
                };
                (quote!(#(#inner,)*), visit)
            })
        })?;
        let state = &self.state_type;
        Some(quote!(#[inline] fn leaves(&self, visit: &mut impl __fsm::FnMut(#state)) { #body }))
    }

    fn has_clocks(&self, slot: SlotId) -> bool {
        self.any_in(slot, |state| self.has_clock(state))
    }

    fn visit_clock(&self, state: StateId, clock: &TokenStream) -> TokenStream {
        let first = number(self.model.timers_of(state).next().map_or(0, |(timer, _)| self.rules.of_transition[timer]));
        quote!(visit(#first, #clock);)
    }

    fn timer_visitor(&self) -> TokenStream {
        let time = self.time_type();
        quote!(visit: &mut impl __fsm::FnMut(__fsm::usize, &mut __fsm::Timers<#time>))
    }

    fn timers(&self, slot: SlotId) -> Option<TokenStream> {
        let body = self.has_clocks(slot).then(|| {
            self.walk(slot, |state| {
                let inner = self.layout.inner[state].iter().filter(|inner| self.has_clocks(**inner));
                let inner = inner.map(|inner| self.slot_field(*inner)).collect::<Vec<_>>();
                let (clock, visit) =
                    self.has_clock(state).then(|| (quote!(clock,), self.visit_clock(state, &quote!(clock)))).unzip();
                (quote!(#clock #(#inner,)*), quote!({ #visit #(#inner.timers(visit);)* }))
            })
        })?;
        let visitor = self.timer_visitor();
        Some(quote!(#[inline] fn timers(&mut self, #visitor) { #body }))
    }

    fn all_timers(&self) -> Option<TokenStream> {
        let machine = self.machine_of(&this());
        let visitor = self.timer_visitor();
        let own = self.model.states[ROOT].has_clock.then(|| self.visit_clock(ROOT, &quote!(&mut #machine.clock)));
        let inner = self.has_clocks(TOP).then(|| quote!(#machine.active.timers(visit);));
        (own.is_some() || inner.is_some()).then(|| quote!(#[inline] fn fsm_timers(&mut self, #visitor) { #own #inner }))
    }
}
