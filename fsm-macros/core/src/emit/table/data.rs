//! The constant data that the runtime works from.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Table;
use crate::emit::chart;
use crate::emit::spelling::number;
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
            quote!(__POSITIONS.of(self as ::core::primitive::i128))
        } else {
            quote!(self as __fsm::usize)
        }
    }

    /// The value of `CHART.transitions`.
    fn transitions(&self) -> TokenStream {
        let count = number(self.rules.packed.count);
        let outputs = self.rules.outputs.iter().map(|(_, text)| text).collect::<Vec<_>>();
        quote!(&__fsm::table::chart_transitions::<#count>(Self::RULES, &[#(#outputs),*]))
    }

    pub(super) fn positions(&self) -> Option<TokenStream> {
        let width = self.width();
        let states = self.model.state_ids().map(|state| self.state(state)).collect::<Vec<_>>();
        self.model.owner.has_discriminants.then(|| {
            quote! {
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
            if self.model.owner.has_discriminants { quote!(__POSITIONS.are_discriminants()) } else { quote!(true) };
        (states.len() <= MOST_VECTOR_STATES).then(|| {
            let arms = states
                .clone()
                .map(|id| {
                    let index = number(id - 1);
                    let state = self.state(id);
                    if id + 1 == states.end { quote!(_ => #state,) } else { quote!(#index => #state,) }
                })
                .collect::<Vec<_>>();
            quote! {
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
        let event = &self.event_type;
        let output = &self.output_type;
        let default = self.model.output.as_ref().map_or(quote!(()), |output| output.default.clone());
        let outputs =
            [&default].into_iter().chain(self.rules.outputs.iter().map(|(output, _)| output).collect::<Vec<_>>());
        let outputs = outputs.map(|output| self.without_self(output.clone())).collect::<Vec<_>>();
        let events = number(self.event_count());
        let rows = number(self.event_count() + 1);
        let width = self.width();
        let grid = |name: TokenStream, cell: &dyn quote::ToTokens, function: TokenStream| {
            quote! {
                const #name: &'static [#cell] = __fsm::table::#function::<Self, #width, #rows>().as_flattened();
            }
        };
        let state_at = self.state_at();
        let rules = self.rules.packed.rules();
        let name = name_of(&self.model.owner.name);
        let states = chart::states(self);
        let event_names = chart::events(self);
        let transitions = self.transitions();
        let event_index = if self.model.events.is_some() { quote!(event.index()) } else { quote!(match event {}) };
        let grids = [
            if self.is_too_large_to_hold_states() {
                grid(quote!(POSITION_GRID), &quote!(::core::primitive::u16), quote!(position_grid))
            } else {
                grid(quote!(TARGET_GRID), state, quote!(target_grid))
            },
            grid(quote!(OUTPUT_GRID), &quote!(Self::Output), quote!(output_grid)),
            grid(quote!(OUTCOME_GRID), &quote!(::core::primitive::u8), quote!(outcome_grid)),
        ];
        quote! {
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
