//! The generated public methods, and the same through the public traits.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{context, finding, finishing, public, stacks, targets};
use crate::emit::spelling::{inherent_impl, number, trait_impl, unless_replaced};
use crate::emit::{Output, chart, docs, events, table};
use crate::lower::class::{Class, Part};
use crate::model::{Form, ROOT};
use crate::tokens::{generated, name_of, snake_case};

pub fn emit(class: &Class, output: &mut Output, items: &mut TokenStream) {
    let Class { model, names, .. } = class;
    let mut traits = vec![queries(class, items), control(class, items)];
    traits.extend(model.events.as_ref().map(|_| receive(class, items)));
    traits.extend(model.time.as_ref().map(|_| tick(class, items)));
    output.impls.extend(traits.iter().map(|(name, methods)| trait_impl(names, name, &names.owner_type(), methods)));
    accessors(class, output, items);
    if model.can_finish(ROOT) {
        let has_finished = finishing::has_finished(class, &names.machine(), ROOT);
        let doc = "Whether the machine has finished: by its sequence, in a `final` state, or in all of its regions.";
        items.extend(public::method(class, "is_done", doc, &quote!((&self) -> __fsm::bool { #has_finished })));
    }
    items.extend(stacks::public_methods(class));
    if class.parts.machine_has(Part::Journal) {
        let state = &names.state_type;
        let machine = names.machine();
        let drain =
            quote!((&mut self) -> impl __fsm::Iterator<Item = __fsm::Change<#state>> { #machine.journal.drain() });
        items.extend(public::method(
            class,
            "journal",
            "Takes the notes of the states entered and left, oldest first.",
            &drain,
        ));
    }
    output.impls.extend(chart::function(names, &class.chart));
}

/// A public trait's path, and the items of its `impl`.
type Trait = (TokenStream, TokenStream);

/// The context as trailing parameters, as the engine's argument made from those, and as the traits' tuple.
fn context_forms(class: &Class) -> (TokenStream, TokenStream, TokenStream) {
    (context::parameters(class), context::from_variables(&context::variables(class)), context::tuple_type(class))
}

fn queries(class: &Class, items: &mut TokenStream) -> Trait {
    let Class { model, names, .. } = class;
    let vis = &names.vis;
    let state = &names.state_type;
    let machine = names.machine();
    let states = number(model.state_ids().len());
    let events = number(model.event_names().len());
    let targets = table::targets(names, &class.cells);
    // A derive cannot add to the struct's own docs.
    let tables = (model.owner.form == Form::Derived).then(|| docs::tables(model));
    let get = quote!((&self) -> #state { #machine.active.leaf() });
    let is = quote!((&self, state: #state) -> __fsm::bool { __fsm::is(self, state) });
    let active = quote!((&self) -> impl __fsm::Iterator<Item = #state> { __fsm::StateMachine::active(self) });
    items.extend(quote! {
        /// The machine's states, events and transitions, as data.
        #tables
        #vis const CHART: __fsm::Chart = __chart::<true>();
        /// For each state and event, the target of the first transition that the event would try.
        #[allow(long_running_const_eval)]
        #vis const TABLE: [[#state; #events]; #states] = #targets;
    });
    items.extend(public::method(class, "state", "The innermost active state. With regions, the first region's.", &get));
    items.extend(public::method(
        class,
        "is",
        "Whether `state` is active. The states around an active state are active too.",
        &is,
    ));
    items.extend(public::method(class, "active", "Every active state, in source order.", &active));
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
    (quote!(__fsm::StateMachine), methods)
}

fn control(class: &Class, items: &mut TokenStream) -> Trait {
    let ((parameters, context, tuple), ty) = (context_forms(class), &class.names.state_type);
    let target = public::parameter("target");
    let target_type = targets::parameter_type(class);
    let state = public::parameter("state");
    let result = quote!(__fsm::Result<(), __fsm::GotoError>);
    let go = quote!((&mut self, #target: #target_type #parameters) {
        __fsm::goto(__fsm::Into::into(#target).0, self, #context);
    });
    items.extend(public::method(
        class,
        "goto",
        "Enters `target`: at once, or within a step before that step returns.",
        &go,
    ));
    let try_go = quote!((&mut self, #state: #ty #parameters) -> #result { __fsm::try_goto(#state, self, #context) });
    let doc = "Enters `state`.\n\n# Errors\nIf that needs arguments. Nothing changes then.";
    items.extend(public::method(class, "try_goto", doc, &try_go));
    if class.model.starts_late() {
        let start = quote!((&mut self #parameters) { __fsm::start(self, #context); });
        items.extend(public::method(
            class,
            "start",
            "Runs `init` and the first `on_enter`, unless they have run.",
            &start,
        ));
    }
    if !class.model.context.is_empty() {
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
    (quote!(__fsm::Control<#tuple>), methods)
}

fn receive(class: &Class, items: &mut TokenStream) -> Trait {
    let ((parameters, context, tuple), ty, event) =
        (context_forms(class), &class.names.event_type, public::parameter("event"));
    let send = quote!((&mut self, #event: #ty #parameters) -> __fsm::Outcome { __fsm::send(#event, self, #context) });
    let can = quote!((&self, #event: impl __fsm::Borrow<#ty> #parameters) -> __fsm::bool {
        __fsm::can(__fsm::Borrow::borrow(&#event), self, #context)
    });
    items.extend(public::method(
        class,
        "send",
        "Runs the transition that the active states have for `event`, if any.",
        &send,
    ));
    items.extend(public::method(class, "can", "Whether `send` would take `event`. Changes nothing.", &can));
    items.extend(events::highest(class.names));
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
    (quote!(__fsm::Receive<#ty, #tuple>), methods)
}

fn tick(class: &Class, items: &mut TokenStream) -> Trait {
    let ((parameters, context, tuple), time, dt) =
        (context_forms(class), &class.names.time_type, public::parameter("dt"));
    let doc = "Lets `dt` pass, and fires the timers that come due.\n\n# Panics\nIf `dt` is negative, NaN or infinite.";
    let tick = quote!((&mut self, #dt: #time #parameters) { __fsm::tick(#dt, self, #context); });
    items.extend(public::method(class, "tick", doc, &tick));
    if !class.model.context.is_empty() {
        items.extend(quote!(fn __queue_tick(&mut self, dt: #time) { __fsm::queue_tick(dt, self); }));
    }
    let methods = quote! {
        #[inline]
        fn tick_with(&mut self, dt: #time, context: #tuple) {
            __fsm::tick(dt, self, &mut __Context(context));
        }
    };
    (quote!(__fsm::Tick<#time, #tuple>), methods)
}

/// `as_jumping` and `as_jumping_mut`. Those of `FrogMachine` leave the struct's other fields free.
fn accessors(class: &Class, output: &mut Output, items: &mut TokenStream) {
    let Class { model, names, .. } = class;
    let vis = &names.vis;
    let machine = names.machine();
    let mut of_machine = TokenStream::new();
    for state in model.state_ids().filter(|state| class.parts.state_has(*state, Part::Fields)) {
        let name = &model.states[state].name;
        let ty = names.applied(&names.fields_type(state));
        let or_suspended = if model.can_be_suspended(state) { " or suspended" } else { "" };
        let doc = format!("The fields of `{}`, while it is active{or_suspended}.", name_of(name));
        for (suffix, mutability) in [("", None), ("_mut", Some(quote!(mut)))] {
            let accessor = format_ident!("as_{}{suffix}", snake_case(name), span = generated(name.span()));
            let head =
                quote!(#[doc = #doc] #[inline] #vis fn #accessor(&#mutability self) -> __fsm::Option<&#mutability #ty>);
            let results = (&quote!(__fsm::Some(fields)), &quote!(__fsm::None));
            let find = finding::find(class, (&quote!(self), mutability.as_ref()), state, &quote!(fields,), results);
            of_machine.extend(quote!(#head { #find }));
            items.extend(unless_replaced(names, &accessor.to_string(), quote!(#head { #machine.#accessor() })));
        }
    }
    if !of_machine.is_empty() {
        output.impls.extend(inherent_impl(names, &names.machine_type(), &of_machine));
    }
}
