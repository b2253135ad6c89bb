//! A row for each state and a column for each event, spelled out if the machine is small.

use proc_macro2::TokenStream;
use quote::quote;

use super::packed;
use crate::emit::spelling::number;
use crate::lower::Names;
use crate::lower::table::{Cell, Cells};
use crate::model::StateId;

/// The value of a class's `TABLE`.
pub fn targets(names: &Names, cells: &Cells) -> TokenStream {
    if cells.are_spelled {
        return rows(cells, |state, cell| names.state(cell.and_then(|cell| cell.target).unwrap_or(state)));
    }
    let state = &names.state_type;
    let cells = packed::cells(cells);
    quote!(#cells.targets(#state::ALL))
}

/// A value of the runtime's `Cells`.
pub fn value(names: &Names, cells: &Cells) -> TokenStream {
    if !cells.are_spelled {
        return packed::cells(cells);
    }
    let rows = rows(cells, |_, cell| {
        let Some(Cell { target, output }) = cell else { return quote!(__fsm::table::IGNORE) };
        let step = target.map(|target| names.state(target));
        let step = step.map_or(quote!(__fsm::table::STAY), |target| quote!(__fsm::table::enter(#target.index())));
        let output = (output > 0).then(|| number(output)).map(|output| quote!(.giving(#output)));
        quote!(#step #output)
    });
    quote!(__fsm::table::Cells::spelled(&#rows))
}

fn rows(cells: &Cells, spell: impl Fn(StateId, Option<Cell>) -> TokenStream) -> TokenStream {
    if cells.events == 0 {
        let states = number(cells.by_state().len());
        return quote!([[]; #states]);
    }
    let rows = cells.by_state().map(|(id, state)| {
        let row = (0..cells.events).map(|event| spell(id, state.get(event)));
        quote!([#(#row),*])
    });
    quote!([#(#rows),*])
}
