//! The constant data that the runtime works from.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Table;
use crate::codegen::number;

/// The most states for which crowds are worth stepping with vector code, which needs a `match` over all of them.
const MOST_VECTOR_STATES: usize = 64;

impl Table<'_> {
    pub(super) fn event_count(&self) -> usize {
        self.model.events.as_ref().map_or(0, |events| events.names.len())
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
    pub(super) fn transitions(&self) -> TokenStream {
        let (count, outputs) = (number(self.rules.count), self.rules.outputs.iter().map(|(_, text)| text));
        quote!(&__fsm::table::chart_transitions::<#count>(__RULES, &[#(#outputs),*]))
    }

    pub(super) fn data(&self) -> TokenStream {
        let (bytes, positions) = (Literal::byte_string(&self.rules.bytes), self.positions());
        let table = self.model.events.is_some().then(|| self.table_impl());
        quote! {
            const __RULES: __fsm::table::Rules = __fsm::table::Rules(#bytes);
            #positions
            #table
        }
    }

    fn positions(&self) -> Option<TokenStream> {
        let (width, states) = (self.width(), self.model.state_ids().map(|state| self.state(state)));
        self.model.owner.has_discriminants.then(|| {
            quote! {
                const __POSITIONS: &__fsm::table::Positions<#width> =
                    &__fsm::table::Positions::new(&[#(#states as ::core::primitive::i128),*]);
            }
        })
    }

    /// Turns a byte into a state in the one safe way that the optimiser can do to a whole vector.
    fn state_at(&self) -> Option<TokenStream> {
        let (ty, states) = (&self.state_type, self.model.state_ids());
        let converts_freely =
            if self.model.owner.has_discriminants { quote!(__POSITIONS.are_discriminants()) } else { quote!(true) };
        (states.len() <= MOST_VECTOR_STATES).then(|| {
            let arms = states.clone().map(|id| {
                let (index, state) = (number(id - 1), self.state(id));
                if id + 1 == states.end { quote!(_ => #state,) } else { quote!(#index => #state,) }
            });
            quote! {
                const CONVERTS_FREELY: __fsm::bool = #converts_freely;
                #[inline]
                fn state_at(index: ::core::primitive::u8) -> #ty {
                    match index { #(#arms)* }
                }
            }
        })
    }

    fn table_impl(&self) -> TokenStream {
        let (state, event, output) = (&self.state_type, self.event_type(), &self.output_type);
        let default = self.model.output.as_ref().map_or(quote!(()), |output| output.default.clone());
        let outputs = [&default].into_iter().chain(self.rules.outputs.iter().map(|(output, _)| output));
        let outputs = outputs.map(|output| self.without_self(output.clone()));
        let (events, rows, width) = (number(self.event_count()), number(self.event_count() + 1), self.width());
        let grid = |name: TokenStream, cell: &dyn quote::ToTokens, function: TokenStream| {
            quote! {
                const #name: &'static [#cell] = __fsm::table::#function::<Self, #width, #rows>().as_flattened();
            }
        };
        let state_at = self.state_at();
        let grids = [
            grid(quote!(TARGET_GRID), state, quote!(target_grid)),
            grid(quote!(OUTPUT_GRID), &quote!(Self::Output), quote!(output_grid)),
            grid(quote!(OUTCOME_GRID), &quote!(__fsm::Outcome), quote!(outcome_grid)),
        ];
        quote! {
            struct __Table;
            #[allow(long_running_const_eval)]
            impl __fsm::table::Table for __Table {
                type State = #state;
                type Event = #event;
                type Output = #output;
                const STATES: &'static [#state] = &#state::ALL;
                const EVENTS: __fsm::usize = #events;
                const OUTPUTS: &'static [Self::Output] = &[#(#outputs),*];
                const RULES: __fsm::table::Rules = __RULES;
                #(#grids)*
                #state_at
                #[inline]
                fn state_index(state: #state) -> __fsm::usize {
                    state.index()
                }
                #[inline]
                fn event_index(event: #event) -> __fsm::usize {
                    event.index()
                }
            }
        }
    }
}
