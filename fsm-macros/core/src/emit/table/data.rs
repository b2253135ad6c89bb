//! The constant data that the runtime works from.

use proc_macro2::TokenStream;
use quote::quote;

use super::{cells, packed};
use crate::emit::chart;
use crate::emit::spelling::number;
use crate::lower::table::Table;

/// The body of `index`.
pub fn index(table: &Table) -> TokenStream {
    if table.has_discriminants {
        quote!(__POSITIONS.of(self as ::core::primitive::i128))
    } else {
        quote!(self as __fsm::usize)
    }
}

/// What `index` needs if the user chose the discriminants.
pub fn positions(table: &Table) -> Option<TokenStream> {
    let width = number(table.width);
    let states = states(table);
    table.has_discriminants.then(|| {
        quote! {
            const __POSITIONS: &__fsm::table::Positions<#width> =
                &__fsm::table::Positions::new(&[#(#states as ::core::primitive::i128),*]);
        }
    })
}

fn states(table: &Table) -> impl ExactSizeIterator<Item = TokenStream> {
    table.cells.by_state().map(|(state, _)| table.names.state(state))
}

/// `__Table`, with its `impl` of the runtime's `Table`.
pub fn definition(table: &Table) -> TokenStream {
    let Table { names, outputs, .. } = table;
    let state = &names.state_type;
    let event = &names.event_type;
    let events = number(table.cells.events);
    let output = table.output_type.clone().unwrap_or(quote!(()));
    let event_index = if table.has_events { quote!(event.index()) } else { quote!(match event {}) };
    let cells = cells::value(names, &table.cells);
    let chart = chart_value(table);
    let grids = grids(table);
    let state_at = table.suits_vectors.then(|| state_at(table));
    let inspected = names.model.options.inspect.then(
        || quote!(fn inspected(state: &#state) -> __fsm::Option<&dyn __fsm::probe::Inspect> { __fsm::Some(state) }),
    );
    quote! {
        struct __Table<const __IDLE: __fsm::bool = true>;
        #[automatically_derived]
        #[allow(long_running_const_eval)]
        impl<const __IDLE: __fsm::bool> __fsm::table::Table for __Table<__IDLE> {
            type State = #state;
            type Event = #event;
            type Output = #output;
            const STATES: &'static [#state] = &#state::ALL;
            const EVENTS: __fsm::usize = #events;
            const OUTPUTS: &'static [Self::Output] = &[#(#outputs),*];
            const CELLS: __fsm::table::Cells = #cells;
            const CHART: __fsm::Chart = #chart;
            #grids
            #state_at
            #inspected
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

fn chart_value(Table { names, chart, cells, .. }: &Table) -> TokenStream {
    let transitions = if cells.are_spelled { chart::transitions(names, chart) } else { packed::transitions(chart) };
    chart::value(chart, &chart::states(names, chart), &transitions)
}

fn grids(table: &Table) -> TokenStream {
    let width = number(table.width);
    let rows = number(table.cells.events + 1);
    let grid = |name: TokenStream, cell: TokenStream, function: TokenStream| quote!(const #name: &'static [#cell] = __fsm::table::#function::<Self, #width, #rows>().as_flattened(););
    let targets = if table.looks_up_positions {
        grid(quote!(POSITION_GRID), quote!(::core::primitive::u16), quote!(position_grid))
    } else {
        grid(quote!(TARGET_GRID), quote!(Self::State), quote!(target_grid))
    };
    let outputs = grid(quote!(OUTPUT_GRID), quote!(Self::Output), quote!(output_grid));
    let outcomes = grid(quote!(OUTCOME_GRID), quote!(::core::primitive::u8), quote!(outcome_grid));
    quote!(#targets #outputs #outcomes)
}

/// Turns a byte into a state in the one safe way that the optimiser can do to a whole vector.
fn state_at(table: &Table) -> TokenStream {
    let ty = &table.names.state_type;
    let states = states(table);
    let patterns = (0..states.len() - 1).map(number).map(|index| quote!(#index)).chain([quote!(_)]);
    let converts_freely = if table.has_discriminants { quote!(__POSITIONS.are_discriminants()) } else { quote!(true) };
    quote! {
        const CONVERTS_FREELY: __fsm::bool = #converts_freely;
        #[inline]
        fn state_at(index: ::core::primitive::u8) -> #ty {
            match index { #(#patterns => #states,)* }
        }
    }
}
