//! The constant data that the runtime works from.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Table;
use crate::codegen::number;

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
