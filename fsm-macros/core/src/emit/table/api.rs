//! The enum's public items, and the same through the public traits.

use proc_macro2::TokenStream;
use quote::quote;

use super::data;
use crate::emit::spelling::number;
use crate::emit::{docs, events, name_enum};
use crate::lower::table::Table;

pub fn inherent_items(table: &Table) -> TokenStream {
    let Table { names, cells, .. } = table;
    let ty = &names.state_type;
    let vis = &names.vis;
    let variants: Vec<_> = cells.by_state().map(|(state, _)| &names.model.states[state].name).collect();
    let name_items =
        name_enum::items(names, &variants, "state", &data::index(table), &name_enum::listed_name(&variants));
    let initial = names.state(table.initial);
    let tables = docs::tables(names.model);
    let states = number(variants.len());
    let events = number(cells.events);
    let steps = table.has_events.then(|| [single_steps(table), crowd_steps(table)]).into_iter().flatten();
    let highest = events::highest(names);
    quote! {
        impl #ty {
            /// The state that a new machine is in.
            #vis const INITIAL: Self = #initial;
            #name_items
            /// The machine's states, events and transitions, as data.
            #tables
            #vis const CHART: __fsm::Chart = __fsm::table::chart::<__Table>();
            /// For each state and event, the state that follows.
            #[allow(long_running_const_eval)]
            #vis const TABLE: [[Self; #events]; #states] =
                <__Table as __fsm::table::Table>::CELLS.targets(Self::ALL);
            /// The active state, which is the machine itself.
            #[inline]
            #[must_use]
            #vis const fn state(&self) -> Self {
                *self
            }
            /// Whether the machine is in `state`.
            #[inline]
            #vis const fn is(&self, state: Self) -> __fsm::bool {
                self.index() == state.index()
            }
            /// Enters `state`, whatever the table says.
            #[inline]
            #vis fn goto(&mut self, state: Self) {
                __fsm::table::goto::<__Table>(self, state);
            }
            #(#steps)*
            #highest
        }
    }
}

fn single_steps(Table { names, output_type, .. }: &Table) -> TokenStream {
    let vis = &names.vis;
    let event = &names.event_type;
    let result = output_type.as_ref().map(|ty| quote!(-> #ty));
    quote! {
        /// The state that follows this one on `event`.
        #[inline]
        #[must_use = "this only looks the state up: `step` changes the machine"]
        #vis const fn next(self, event: #event) -> Self {
            __fsm::table::next::<__Table>(self.index(), event.index())
        }
        /// The output that this state gives on `event`.
        #[inline]
        #vis const fn output(self, event: #event) #result {
            __fsm::table::output::<__Table>(self.index(), event.index())
        }
        /// Moves to the next state and returns the output, without a branch.
        #[inline]
        #vis fn step(&mut self, event: #event) #result {
            __fsm::table::step::<__Table>(self, event.index())
        }
        /// `step` for the event at this position. A position out of range is no event.
        #[inline]
        #vis fn step_index(&mut self, event: __fsm::usize) #result {
            __fsm::table::step::<__Table>(self, event)
        }
        /// Moves to the next state, and says whether a transition took `event`.
        #[inline]
        #vis fn send(&mut self, event: #event) -> __fsm::Outcome {
            __fsm::table::send::<__Table>(self, event)
        }
        /// Whether `send` would take `event`. Changes nothing.
        #[inline]
        #vis fn can(&self, event: impl __fsm::Borrow<#event>) -> __fsm::bool {
            __fsm::table::can::<__Table>(*self, *__fsm::Borrow::borrow(&event))
        }
        /// Steps through all of `events`, and drops the outputs.
        #[inline]
        #vis fn run(&mut self, events: &[#event]) {
            __fsm::table::run::<__Table>(self, events);
        }
    }
}

fn crowd_steps(Table { names, output_type, .. }: &Table) -> TokenStream {
    let vis = &names.vis;
    let event = &names.event_type;
    let output = output_type.clone().unwrap_or(quote!(()));
    quote! {
        /// Steps each machine with the event at its position.
        ///
        /// # Panics
        /// If the slices differ in length. Nothing changes then.
        #[inline]
        #[track_caller]
        #vis fn step_all(states: &mut [Self], events: &[#event]) {
            __fsm::table::step_all::<__Table>(states, events);
        }
        /// Steps each machine with the event at its position, and writes its output there.
        ///
        /// # Panics
        /// If the slices differ in length. Nothing changes then.
        #[inline]
        #[track_caller]
        #vis fn step_all_into(states: &mut [Self], events: &[#event], outputs: &mut [#output]) {
            __fsm::table::step_all_into::<__Table>(states, events, outputs);
        }
        /// Steps every machine with the same event.
        #[inline]
        #vis fn broadcast(states: &mut [Self], event: #event) {
            __fsm::table::broadcast::<__Table>(states, event);
        }
    }
}

pub fn public_traits(table: &Table) -> TokenStream {
    let ty = &table.names.state_type;
    let event = &table.names.event_type;
    let receive = table.has_events.then(|| {
        quote! {
            #[automatically_derived]
            impl __fsm::Receive<#event> for #ty {
                #[inline]
                fn send_with(&mut self, event: #event, (): ()) -> __fsm::Outcome {
                    Self::send(self, event)
                }
                #[inline]
                fn can_with(&self, event: &#event, (): ()) -> __fsm::bool {
                    Self::can(self, event)
                }
            }
        }
    });
    quote! {
        #[automatically_derived]
        impl __fsm::StateMachine for #ty {
            type State = Self;
            const CHART: __fsm::Chart = __fsm::table::chart::<__Table>();
            const STATES: &'static [Self] = &Self::ALL;
            fn describe(state: Self) -> &'static __fsm::Node {
                __fsm::table::describe::<__Table>(state)
            }
            #[inline]
            fn state(&self) -> Self {
                *self
            }
            #[inline]
            fn is(&self, state: Self) -> __fsm::bool {
                Self::is(self, state)
            }
        }
        #[automatically_derived]
        impl __fsm::Control for #ty {
            fn start_with(&mut self, (): ()) {}
            #[inline]
            fn try_goto_with(&mut self, state: Self, (): ()) -> __fsm::Result<(), __fsm::GotoError> {
                Self::goto(self, state);
                __fsm::Result::Ok(())
            }
        }
        #receive
    }
}
