//! A large table's cells and transitions, in the bytes that the runtime's `Packed` reads.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::emit::spelling::number;
use crate::lower::chart::{Chart, Trigger};
use crate::lower::table::{Cell, Cells};
use crate::model::StateId;

/// A state or the root, an event or any, and what happens there.
type Record = (StateId, Option<usize>, Cell);

fn pack(records: impl Iterator<Item = Record>) -> TokenStream {
    let mut bytes = Vec::new();
    for (state, event, Cell { target, output }) in records {
        for position in [state.checked_sub(1), event, target.map(|target| target - 1)] {
            bytes.extend_from_slice(&position.map_or(u16::MAX, |position| position as u16).to_le_bytes());
        }
        bytes.extend_from_slice(&(output as u32).to_le_bytes());
    }
    let bytes = Literal::byte_string(&bytes);
    quote!(__fsm::table::Packed::new(#bytes))
}

/// A value of the runtime's `Cells`.
pub fn cells(cells: &Cells) -> TokenStream {
    let named =
        cells.by_state().flat_map(|(id, state)| state.named.iter().map(move |(event, cell)| (id, Some(*event), *cell)));
    let others = cells.by_state().filter_map(|(id, state)| Some((id, None, state.others?)));
    let named = pack(named);
    let others = pack(others);
    quote!(__fsm::table::Cells::Packed { named: #named, others: #others })
}

/// The value of a table's `CHART.transitions`.
pub fn transitions(chart: &Chart) -> TokenStream {
    let records = chart.transitions.iter().filter_map(|row| match row.trigger {
        Trigger::Event(event) => Some((row.source, event, Cell { target: row.target, output: row.output })),
        _ => None,
    });
    let count = number(records.clone().count());
    let records = pack(records);
    let outputs = chart.outputs.iter().map(|output| &output.text);
    quote!(&#records.transitions::<#count>(&[#(#outputs),*]))
}
