//! The derive on an enum, as plain data.

mod cells;

use proc_macro2::TokenStream;
use quote::quote;

pub use cells::{Cell, Cells};

use super::Names;
use super::chart::Chart;
use crate::model::{ROOT, StateId};

/// The most states for which crowds are worth stepping with vector code, which needs a `match` over all of them.
const MOST_VECTOR_STATES: usize = 64;

/// The compiler checks each enum in a constant by searching its variants. This many states times cells take it a
/// second.
const MOST_SEARCHES: u64 = 1 << 27;

pub struct Table<'m> {
    pub names: &'m Names<'m>,
    pub chart: Chart,
    pub cells: Cells,
    pub initial: StateId,
    /// The checks refuse a generic enum, and an `impl` without its parameters would only add errors.
    pub gets_impls: bool,
    pub has_events: bool,
    /// The type of a step's result, if the table has outputs.
    pub output_type: Option<TokenStream>,
    /// The default output, and then each other one.
    pub outputs: Vec<TokenStream>,
    /// Whether a state's position has to be worked out from a discriminant that the user chose.
    pub has_discriminants: bool,
    /// The length of a grid's rows in the runtime.
    pub width: usize,
    /// Whether a step looks up a position and then the state, in place of the state itself.
    pub looks_up_positions: bool,
    pub suits_vectors: bool,
}

impl<'m> Table<'m> {
    pub fn new(names: &'m Names<'m>) -> Self {
        let model = names.model;
        let chart = Chart::new(model);
        let default = model.output.as_ref().map_or(quote!(()), |output| output.default.clone());
        let outputs = [&default].into_iter().chain(chart.outputs.iter().map(|output| &output.expression));
        let states = chart.states.len();
        Self {
            names,
            cells: Cells::new(&chart),
            initial: model.states[ROOT].initial.unwrap_or(ROOT + 1),
            gets_impls: model.owner.generics.params.is_empty(),
            has_events: model.events.is_some(),
            output_type: model.output.as_ref().map(|output| names.without_self(&output.ty)),
            outputs: outputs.map(|output| names.without_self(output)).collect(),
            has_discriminants: model.owner.has_discriminants,
            width: states.next_power_of_two(),
            looks_up_positions: (states as u64).pow(2) * chart.events.len() as u64 > MOST_SEARCHES,
            suits_vectors: states <= MOST_VECTOR_STATES,
            chart,
        }
    }
}
