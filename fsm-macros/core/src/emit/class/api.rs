//! The generated public methods, and the same through the public traits.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::{Class, this};
use crate::emit::{Output, number};
use crate::model::Form;
use crate::tokens::{generated, name_of, snake_case};

/// A parameter that no part of the context can collide with.
fn parameter(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

impl Class<'_> {
    pub(super) fn api(&self, output: &mut Output, items: &mut TokenStream) {
        let mut add_trait = |name: TokenStream, methods: TokenStream| {
            output.impls.extend(self.implement(Some(name), &self.owner_type(), &methods));
        };
        self.queries(items, &mut add_trait);
        self.control(items, &mut add_trait);
        if self.model.events.is_some() {
            self.receiving(items, &mut add_trait);
        }
        if self.model.time.is_some() {
            self.ticking(items, &mut add_trait);
        }
        self.accessors(items);
        output.impls.extend(self.chart_function());
    }

    /// A public method, unless the user has replaced it.
    pub(super) fn public(&self, name: &str, doc: &str, signature_and_body: &TokenStream) -> TokenStream {
        let vis = &self.vis;
        let ident = format_ident!("{name}");
        self.unless_replaced(name, quote!(#[doc = #doc] #[inline] #vis fn #ident #signature_and_body))
    }

    fn queries(&self, items: &mut TokenStream, add_trait: &mut impl FnMut(TokenStream, TokenStream)) {
        let (vis, state) = (&self.vis, &self.state_type);
        let events = self.model.event_names().len();
        let states = number(self.model.state_ids().len());
        let events = number(events);
        // A derive cannot add to the struct's own docs.
        let tables = (self.model.owner.form == Form::Derived).then(|| self.doc_tables());
        let machine = self.machine_of(&this());
        let get = quote!((&self) -> #state { #machine.active.leaf() });
        let is = quote!((&self, state: #state) -> __fsm::bool { __fsm::is(self, state) });
        let active = quote!((&self) -> impl __fsm::Iterator<Item = #state> { __fsm::StateMachine::active(self) });
        items.extend(vec![
            quote! {
                /// The machine's states, events and transitions, as data.
                #tables
                #vis const CHART: __fsm::Chart = __chart::<true>();
                /// For each state and event, the target of the first transition that the event would try.
                #[allow(long_running_const_eval)]
                #vis const TABLE: [[#state; #events]; #states] = __fsm::rows::table(#state::ALL, __chart::<true>());
            },
            self.public("state", "The innermost active state. With regions, the first region's.", &get),
            self.public("is", "Whether `state` is active. The states around an active state are active too.", &is),
            self.public("active", "Every active state, in source order.", &active),
        ]);
        let methods = quote! {
            type State = #state;
            const CHART: __fsm::Chart = __chart::<true>();
            const STATES: &'static [#state] = &#state::ALL;
            #[inline]
            fn describe(state: #state) -> &'static __fsm::Node {
                __fsm::States::node(state)
            }
            #[inline] fn state #get
            #[inline] fn is #is
        };
        add_trait(quote!(__fsm::StateMachine), methods);
    }

    /// The context as trailing parameters, as the engine's argument made from those, and as the traits' tuple.
    fn context_forms(&self) -> (TokenStream, TokenStream, TokenStream) {
        (self.context_parameters(), Self::context_from(&self.context_names()), self.context_tuple())
    }

    fn control(&self, items: &mut TokenStream, add_trait: &mut impl FnMut(TokenStream, TokenStream)) {
        let ((parameters, context, tuple), ty) = (self.context_forms(), &self.state_type);
        let goto = self.applied(&self.type_name("Goto"));
        let target = parameter("target");
        let state = parameter("state");
        let result = quote!(__fsm::Result<(), __fsm::GotoError>);
        let go = quote!((&mut self, #target: impl __fsm::Into<#goto> #parameters) {
            __fsm::goto(__fsm::Into::into(#target).0, self, #context);
        });
        let try_go =
            quote!((&mut self, #state: #ty #parameters) -> #result { __fsm::try_goto(#state, self, #context) });
        items.extend(vec![
            self.public("goto", "Enters `target`: at once, or within a step before that step returns.", &go),
            self.public(
                "try_goto",
                "Enters `state`.\n\n# Errors\nIf that needs arguments. Nothing changes then.",
                &try_go,
            ),
        ]);
        if self.model.starts_late() {
            let start = quote!((&mut self #parameters) { __fsm::start(self, #context); });
            items.extend(self.public("start", "Runs `init` and the first `on_enter`, unless they have run.", &start));
        }
        if !self.model.context.is_empty() {
            items.extend(
                quote!(fn __queue_try_goto(&mut self, state: #ty) -> #result { __fsm::queue_try_goto(state, self) }),
            );
        }
        let methods = quote! {
            #[inline]
            fn start_with(&mut self, context: #tuple) {
                __fsm::start(self, &mut __Context(context));
            }
            #[inline]
            fn try_goto_with(&mut self, state: #ty, context: #tuple) -> #result {
                __fsm::try_goto(state, self, &mut __Context(context))
            }
        };
        add_trait(quote!(__fsm::Control<#tuple>), methods);
    }

    fn receiving(&self, items: &mut TokenStream, add_trait: &mut impl FnMut(TokenStream, TokenStream)) {
        let ((parameters, context, tuple), ty, event) = (self.context_forms(), self.event_type(), parameter("event"));
        let send =
            quote!((&mut self, #event: #ty #parameters) -> __fsm::Outcome { __fsm::send(#event, self, #context) });
        let can = quote!((&self, #event: impl __fsm::Borrow<#ty> #parameters) -> __fsm::bool {
            __fsm::can(__fsm::Borrow::borrow(&#event), self, #context)
        });
        items.extend(vec![
            self.public("send", "Runs the transition that the active states have for `event`, if any.", &send),
            self.public("can", "Whether `send` would take `event`. Changes nothing.", &can),
            self.highest(),
        ]);
        let methods = quote! {
            #[inline]
            fn send_with(&mut self, event: #ty, context: #tuple) -> __fsm::Outcome {
                __fsm::send(event, self, &mut __Context(context))
            }
            #[inline]
            fn can_with(&self, event: &#ty, context: #tuple) -> __fsm::bool {
                __fsm::can(event, self, &mut __Context(context))
            }
        };
        add_trait(quote!(__fsm::Receive<#ty, #tuple>), methods);
    }

    fn ticking(&self, items: &mut TokenStream, add_trait: &mut impl FnMut(TokenStream, TokenStream)) {
        let ((parameters, context, tuple), time, dt) = (self.context_forms(), self.time_type(), parameter("dt"));
        let doc =
            "Lets `dt` pass, and fires the timers that come due.\n\n# Panics\nIf `dt` is negative, NaN or infinite.";
        items.extend(self.public(
            "tick",
            doc,
            &quote!((&mut self, #dt: #time #parameters) { __fsm::tick(#dt, self, #context); }),
        ));
        if !self.model.context.is_empty() {
            items.extend(quote!(fn __queue_tick(&mut self, dt: #time) { __fsm::queue_tick(dt, self); }));
        }
        let methods = quote!(#[inline] fn tick_with(&mut self, dt: #time, context: #tuple) {
            __fsm::tick(dt, self, &mut __Context(context));
        });
        add_trait(quote!(__fsm::Tick<#time, #tuple>), methods);
    }

    fn accessors(&self, items: &mut TokenStream) {
        let vis = &self.vis;
        let machine = self.machine_of(&this());
        for state in self.model.state_ids().filter(|state| self.has_fields(*state)) {
            let name = &self.model.states[state].name;
            let ty = self.applied(&self.fields_type(state));
            let snake = snake_case(name);
            let doc = format!("The fields of `{}`, while it is active.", name_of(name));
            for (suffix, mutability) in [("", None), ("_mut", Some(format_ident!("mut")))] {
                let accessor = format!("as_{snake}{suffix}");
                if self.model.method_named(&accessor).is_some() {
                    continue;
                }
                let accessor = Ident::new(&accessor, generated(name.span()));
                let pattern = self.part_pattern(state, &quote!(ref #mutability fields));
                items.extend(quote! {
                    #[doc = #doc]
                    #[inline]
                    #vis fn #accessor(&#mutability self) -> __fsm::Option<&#mutability #ty> {
                        match #machine.active { #pattern => __fsm::Some(fields), _ => __fsm::None }
                    }
                });
            }
        }
    }
}
