//! The `impl` through which the runtime drives a machine, and the walks over the slots that it needs.

use proc_macro2::TokenStream;
use quote::quote;

use super::{
    actions, buffers, build, choices, clocks, components, context, hooks, patterns, probe, sequences, stacks, targets,
    tracing, types,
};
use crate::emit::spelling::{inherent_impl, number};
use crate::emit::{Output, chart};
use crate::lower::class::{Cause, Class, Rule, Slot, TOP};
use crate::model::{ROOT, StateId};

/// The `impl` itself. What it calls goes into `output` and `items`.
pub fn emit(class: &Class, output: &mut Output, items: &mut TokenStream) -> TokenStream {
    let Class { names, layout, .. } = class;
    for (id, slot) in layout.slots.iter().enumerate() {
        items.extend(build::function(class, id));
        let leaf = leaf(class, slot);
        let child = child(class, slot);
        let leaves = leaves(class, slot);
        output.impls.extend(inherent_impl(names, &names.applied(&slot.ty), &quote!(#leaf #child #leaves)));
    }
    output.impls.extend(quote! { struct __Context<Parts>(Parts); });
    let state = &names.state_type;
    let event = &names.event_type;
    let time = &names.time_type;
    let machine = names.machine();
    let arguments = targets::arguments_type(class);
    let context = context::wrapper_type(class);
    let width = number(class.regions.width(ROOT));
    let requests = types::room_type(class);
    let clock_lanes = number(class.regions.clocks.count[ROOT]);
    let rules = class.rules.list.iter().zip(probe::rows(class)).map(|(written, row)| {
        let rule = rule(class, written);
        quote!(#rule #row)
    });
    let rules =
        (!class.rules.list.is_empty()).then(|| quote!(const RULES: &'static [__fsm::Rule<#state>] = &[#(#rules),*];));
    let leaves = (class.regions.width(ROOT) > 1).then(|| {
        quote!(#[inline] fn fsm_leaves(&self, visit: &mut impl __fsm::FnMut(#state)) { #machine.active.leaves(visit); })
    });
    let choices = choices::engine_methods(class, items);
    let hooks = hooks::engine_methods(class, items);
    let clocks = clocks::engine_methods(class, items);
    let actions = actions::engine_method(class);
    let event_name = tracing::event_name(class);
    let sequences = sequences::engine_methods(class);
    let buffers = buffers::engine_methods(class);
    let probe = probe::engine_methods(class, items);
    let stacks = stacks::engine_methods(class);
    let record = components::engine_items(class);
    let replace = build::engine_method(class, items);
    let methods = quote! {
        type State = #state;
        type Arguments = #arguments;
        type Event = #event;
        type Time = #time;
        type Choices = [__fsm::Option<__fsm::usize>; #width];
        type Times<__T: ::core::marker::Copy> = [__T; #clock_lanes];
        #rules
        #[inline(always)]
        fn fsm_queue(&self) -> &__fsm::Queue<#state, Self::Room> {
            &#machine.queue
        }
        #[inline(always)]
        fn fsm_queue_mut(&mut self) -> &mut __fsm::Queue<#state, Self::Room> {
            &mut #machine.queue
        }
        #[inline]
        fn fsm_leaf(&self) -> #state {
            #machine.active.leaf()
        }
        #leaves
        #choices
        #hooks
        #actions
        #replace
        #stacks
        #record
        #buffers
        #clocks
        #sequences
        #event_name
        #probe
        // An editor's marker can change this, and must not move the user's code. So it comes last.
        type Room = #requests;
    };
    // Marked as derived, it would lose the warnings about unused variables in the user's actions.
    let owner = names.owner_type();
    inherent_impl(names, &quote!(__fsm::Machine<#context> for #owner), &methods)
}

fn rule(class: &Class, rule: &Rule) -> TokenStream {
    let Class { names, layout, .. } = class;
    let cause = match rule.cause {
        Cause::Event => quote!(ON),
        Cause::When => quote!(WHEN),
        Cause::Timer => quote!(AFTER),
        Cause::GuardedTimer => quote!(AFTER_IF),
        Cause::Every => quote!(EVERY),
        Cause::Done => quote!(DONE),
        Cause::Buffer => quote!(BUFFER),
        Cause::Sequence => quote!(SEQUENCE),
    };
    let source = rule.source.map(|source| names.state(source)).map(|source| quote!(.written_in(#source)));
    let target = rule.target.map(|target| {
        let target = names.state(target);
        let slot = match rule.slot.map(|slot| (slot, patterns::slot_bounds(&layout.slots[slot]))) {
            Some((TOP, _)) => None,
            Some((_, bounds)) => Some(quote!(.within(#bounds))),
            None => Some(quote!(.within_active())),
        };
        quote!(.to(#target) #slot)
    });
    let history = rule.history.map(chart::history).map(|history| quote!(.restoring(#history)));
    let stack = rule.stack.map(chart::stack_move).map(|stack| quote!(.moving(#stack)));
    let arguments = rule.gives_arguments.then(|| quote!(.with_arguments()));
    let rank = (rule.rank > 0).then(|| number(rule.rank)).map(|rank| quote!(.ranked(#rank)));
    quote!(__fsm::Rule::#cause #source #target #history #stack #arguments #rank)
}

/// A `match` on a slot's own enum. `arm` gives the parts of a state to bind, and the value.
fn walk(class: &Class, slot: &Slot, arm: impl Fn(StateId) -> (TokenStream, TokenStream)) -> TokenStream {
    let arms = slot.states.iter().map(|&state| {
        let (variant, (bound, value)) = (patterns::variant(class, state), arm(state));
        quote!(#variant { #bound .. } => #value,)
    });
    let vacancy = patterns::vacancy(slot);
    quote!(match self { #(#arms)* #vacancy })
}

fn leaf(class: &Class, slot: &Slot) -> TokenStream {
    let body = walk(class, slot, |state| match class.layout.slots_in(state).next().map(|inner| &inner.field) {
        Some(inner) => (quote!(#inner,), quote!(#inner.leaf())),
        None => (TokenStream::new(), class.names.state(state)),
    });
    let state = &class.names.state_type;
    quote!(#[inline] fn leaf(&self) -> #state { #body })
}

/// Which child is active, for history and stacks.
fn child(class: &Class, slot: &Slot) -> Option<TokenStream> {
    if class.layout.record_of(slot.owner).is_none() && !slot.has_stack {
        return None;
    }
    let body = walk(class, slot, |state| (TokenStream::new(), class.names.state(state)));
    let state = &class.names.state_type;
    Some(quote!(#[inline] fn state(&self) -> #state { #body }))
}

fn leaves(class: &Class, slot: &Slot) -> Option<TokenStream> {
    let is_wide = |slot: &Slot| slot.states.iter().any(|state| class.regions.width(*state) > 1);
    let arm = |state| {
        let fields = class.layout.slots_in(state).map(|inner| &inner.field);
        let visits = class.layout.slots_in(state).map(|inner @ Slot { field, .. }| {
            if is_wide(inner) { quote!(#field.leaves(visit);) } else { quote!(visit(#field.leaf());) }
        });
        let name = class.names.state(state);
        let is_leaf = class.layout.inner[state].is_empty();
        (quote!(#(#fields,)*), if is_leaf { quote!(visit(#name)) } else { quote!({ #(#visits)* }) })
    };
    let body = is_wide(slot).then(|| walk(class, slot, arm))?;
    let state = &class.names.state_type;
    Some(quote!(#[inline] fn leaves(&self, visit: &mut impl __fsm::FnMut(#state)) { #body }))
}
