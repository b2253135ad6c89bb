//! The names that the feature `tracing` reports. Without the feature, nothing here is emitted.

use proc_macro2::TokenStream;
use quote::quote;

use super::Class;

use crate::emit::number;
use crate::model::{Code, Trigger};
use crate::tokens::name_of;

impl Class<'_> {
    /// The items of the engine's `impl` that name the cause of a transition.
    pub(super) fn causes(&self) -> Option<TokenStream> {
        if !self.model.options.tracing {
            return None;
        }
        let arms = self
            .model
            .event_names()
            .iter()
            .map(|name| {
                let event = self.event(&crate::emit::as_generated(name));
                let name = name_of(name);
                quote!(#event { .. } => #name,)
            })
            .collect::<Vec<_>>();
        let timers = self.model.transitions.iter().filter(|transition| matches!(transition.trigger, Trigger::After(_)));
        let timers = number(timers.count());
        let event = self.event_type();
        Some(quote! {
            const TIMERS: __fsm::usize = #timers;
            fn fsm_event_name(event: &#event) -> &'static __fsm::str {
                match *event { #(#arms)* _ => "(other)" }
            }
        })
    }

    /// The runtime's `target`, marked as asked for by `code`.
    pub(super) fn traced_target(&self, code: &Code, target: TokenStream) -> TokenStream {
        let label = &code.site.label;
        if self.model.options.tracing { quote!(#target.by(#label)) } else { target }
    }

    /// `call`, which runs `code` on `__this`, with its helpers' `goto`s put down to it.
    pub(super) fn traced_call(&self, code: &Code, call: TokenStream) -> TokenStream {
        let label = &code.site.label;
        if self.model.options.tracing { quote!(__fsm::trace::run_in(__this, #label, |__this| #call)) } else { call }
    }

    /// The statements `run` of the action `code`, with its helpers' `goto`s put down to it.
    pub(super) fn traced_action(&self, code: &Code, run: TokenStream) -> TokenStream {
        if !self.model.options.tracing || !code.uses_whole_self {
            return run;
        }
        let machine = self.machine_of(&self.receiver());
        let label = &code.site.label;
        quote!(#machine.queue.origin.method = __fsm::Some(#label); #run #machine.queue.origin.method = __fsm::None;)
    }
}
