//! The constant data that the runtime works from.

use proc_macro2::{Literal, TokenStream};

use super::Table;
use crate::codegen::number;
use crate::lists::Gather;
use crate::tokens::name_of;

/// The most states for which crowds are worth stepping with vector code, which needs a `match` over all of them.
const MOST_VECTOR_STATES: usize = 64;

impl Table<'_> {
    pub(super) fn event_count(&self) -> usize {
        self.model.event_names().len()
    }

    /// The number of states, rounded up as the runtime wants it.
    fn width(&self) -> Literal {
        number(self.model.state_ids().len().next_power_of_two())
    }

    /// The body of `index`.
    pub(super) fn index(&self) -> TokenStream {
        if self.model.owner.has_discriminants {
            code!(__POSITIONS.of(self as ::core::primitive::i128))
        } else {
            code!(self as __fsm::usize)
        }
    }

    /// The value of `CHART.transitions`.
    fn transitions(&self) -> TokenStream {
        let count = number(self.rules.packed.count);
        let outputs = self.rules.outputs.iter().mapped(|(_, text)| text);
        code!(&__fsm::table::chart_transitions::<#count>(Self::RULES, &[#(#outputs),*]))
    }

    pub(super) fn positions(&self) -> Option<TokenStream> {
        let width = self.width();
        let states = self.model.state_ids().mapped(|state| self.state(state));
        self.model.owner.has_discriminants.then(|| {
            code! {
                const __POSITIONS: &__fsm::table::Positions<#width> =
                    &__fsm::table::Positions::new(&[#(#states as ::core::primitive::i128),*]);
            }
        })
    }

    /// Turns a byte into a state in the one safe way that the optimiser can do to a whole vector.
    fn state_at(&self) -> Option<TokenStream> {
        let ty = &self.state_type;
        let states = self.model.state_ids();
        let converts_freely =
            if self.model.owner.has_discriminants { code!(__POSITIONS.are_discriminants()) } else { code!(true) };
        (states.len() <= MOST_VECTOR_STATES).then(|| {
            let arms = states.clone().mapped(|id| {
                let index = number(id - 1);
                let state = self.state(id);
                if id + 1 == states.end { code!(_ => #state,) } else { code!(#index => #state,) }
            });
            code! {
                const CONVERTS_FREELY: __fsm::bool = #converts_freely;
                #[inline]
                fn state_byte(state: #ty) -> ::core::primitive::u8 {
                    state as ::core::primitive::u8
                }
                #[inline]
                fn state_at(index: ::core::primitive::u8) -> #ty {
                    match index { #(#arms)* }
                }
            }
        })
    }

    /// The compiler checks each enum in a constant by searching its variants: minutes, for the largest tables.
    fn is_too_large_to_hold_states(&self) -> bool {
        let states = self.model.state_ids().len() as u64;
        states * states * self.event_count() as u64 > 1 << 22
    }

    pub(super) fn table_impl(&self) -> TokenStream {
        let state = &self.state_type;
        let event = self.event_type();
        let output = &self.output_type;
        let default = self.model.output.as_ref().map_or(code!(()), |output| output.default.clone());
        let outputs = [&default].into_iter().chain(self.rules.outputs.iter().mapped(|(output, _)| output));
        let outputs = outputs.mapped(|output| self.without_self(output.clone()));
        let events = number(self.event_count());
        let rows = number(self.event_count() + 1);
        let width = self.width();
        let grid = |name: TokenStream, cell: &dyn quote::ToTokens, function: TokenStream| {
            code! {
                const #name: &'static [#cell] = __fsm::table::#function::<Self, #width, #rows>().as_flattened();
            }
        };
        let state_at = self.state_at();
        let rules = self.rules.packed.rules();
        let name = name_of(&self.model.owner.name);
        let states = self.chart_states();
        let event_names = self.chart_events();
        let transitions = self.transitions();
        let event_index = if self.model.events.is_some() { code!(event.index()) } else { code!(match event {}) };
        let grids = [
            if self.is_too_large_to_hold_states() {
                grid(code!(POSITION_GRID), &code!(::core::primitive::u16), code!(position_grid))
            } else {
                grid(code!(TARGET_GRID), state, code!(target_grid))
            },
            grid(code!(OUTPUT_GRID), &code!(Self::Output), code!(output_grid)),
            grid(code!(OUTCOME_GRID), &code!(::core::primitive::u8), code!(outcome_grid)),
        ];
        code! {
            struct __Table<const __IDLE: __fsm::bool = true>;
            #[allow(long_running_const_eval)]
            impl<const __IDLE: __fsm::bool> __fsm::table::Table for __Table<__IDLE> {
                type State = #state;
                type Event = #event;
                type Output = #output;
                const STATES: &'static [#state] = &#state::ALL;
                const EVENTS: __fsm::usize = #events;
                const OUTPUTS: &'static [Self::Output] = &[#(#outputs),*];
                const RULES: __fsm::table::Rules = #rules;
                const CHART: __fsm::Chart = __fsm::rows::chart(#name, #states, #event_names, #transitions);
                #(#grids)*
                #state_at
                #[inline]
                fn state_index(state: #state) -> __fsm::usize {
                    state.index()
                }
                #[inline]
                fn event_index(event: #event) -> __fsm::usize {
                    #event_index
                }
            }
        }
    }
}
