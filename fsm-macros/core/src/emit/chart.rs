//! `CHART`, as calls of the runtime's constructors for rows.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::spelling::number;
use crate::lower::Names;
use crate::lower::chart::{Chart, TransitionRow, Trigger};
use crate::model::{Events, History, ROOT, StackMove, StateId};
use crate::tokens::as_generated;

/// A class's function `__chart`. Its idle parameter keeps `cargo check` from working the chart out.
pub fn function(names: &Names, chart: &Chart) -> TokenStream {
    let state = &names.state_type;
    let transitions = transitions(names, chart);
    let chart = value(chart, &quote!(<#state as __fsm::States>::NODES), &quote!(const { #transitions }));
    quote! {
        #[allow(long_running_const_eval)]
        const fn __chart<const __IDLE: __fsm::bool>() -> __fsm::Chart {
            #chart
        }
    }
}

/// A whole chart, from the values of two of its fields.
pub fn value(chart: &Chart, states: &TokenStream, transitions: &TokenStream) -> TokenStream {
    let Chart { name, events, .. } = chart;
    let value = quote!(__fsm::rows::chart(#name, #states, &[#(#events),*], #transitions));
    if chart.has_stack { quote!(__fsm::rows::with_stack(#value)) } else { value }
}

/// The value of `CHART.states`.
pub fn states(names: &Names, chart: &Chart) -> TokenStream {
    slice(chart.states.iter().map(|state| {
        let parent = if state.parent == ROOT { quote!(TOP) } else { state_position(names, chart, state.parent) };
        let name = &state.name;
        let end = number(state.end - 1);
        let flags = [
            (state.is_initial, quote!(INITIAL)),
            (state.is_region, quote!(REGION)),
            (state.has_children, quote!(HAS_CHILDREN)),
            (state.is_final, quote!(FINAL)),
            (state.needs_arguments, quote!(NEEDS_ARGUMENTS)),
            (state.has_stack, quote!(HAS_STACK)),
        ];
        let flags: Vec<_> = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect();
        let flags = if flags.is_empty() { quote!(PLAIN) } else { quote!(#(#flags)|*) };
        quote!(state(#name, #parent, #end, #flags))
    }))
}

/// The value of `CHART.transitions`.
pub fn transitions(names: &Names, chart: &Chart) -> TokenStream {
    slice(chart.transitions.iter().map(|row| transition(names, chart, row)))
}

fn slice(rows: impl ExactSizeIterator<Item = TokenStream>) -> TokenStream {
    if rows.len() == 0 {
        return quote!(&[]);
    }
    quote!(&{
        use __fsm::rows::*;
        [#(#rows),*]
    })
}

fn transition(names: &Names, chart: &Chart, row: &TransitionRow) -> TokenStream {
    let source = if row.source == ROOT { quote!(ANY) } else { state_position(names, chart, row.source) };
    let target = row.target.map_or_else(|| quote!(STAY), |target| state_position(names, chart, target));
    let mut call = match &row.trigger {
        Trigger::Event(event) => {
            let event = event.map_or_else(|| quote!(ANY), |event| event_position(names, chart, event));
            quote!(on(#source, #event, #target))
        }
        Trigger::When(condition) => quote!(when(#source, #condition, #target)),
        Trigger::After(delay) => quote!(after(#source, #delay, #target)),
        Trigger::Every(period) => quote!(every(#source, #period, #target)),
        Trigger::Done => quote!(done(#source, #target)),
        Trigger::Goto(method) => quote!(goto_in(#source, #method, #target)),
    };
    if let Some(history) = row.history.map(history) {
        call = quote!(restoring(#history, #call));
    }
    if let Some(stack) = row.stack.map(stack_move) {
        call = quote!(moving(#stack, #call));
    }
    if let Some(time) = &row.buffer {
        call = quote!(buffering(#time, #call));
    }
    if row.reenter {
        call = quote!(reentering(#call));
    }
    if let Some(output) = row.output.checked_sub(1).map(|output| &chart.outputs[output].text) {
        call = quote!(giving(#output, #call));
    }
    if let Some(guard) = &row.guard {
        call = quote!(guarded(#guard, #call));
    }
    call
}

fn state_position(names: &Names, chart: &Chart, state: StateId) -> TokenStream {
    if !chart.uses_names {
        return number(state - 1).into_token_stream();
    }
    let state = names.state(state);
    quote!(#state.index())
}

/// Only the generated enum of events without payloads has `index`.
fn event_position(names: &Names, chart: &Chart, event: usize) -> TokenStream {
    if !chart.uses_names || !names.model.events.as_ref().is_some_and(Events::are_fieldless) {
        return number(event).into_token_stream();
    }
    let event = names.event(&as_generated(&names.model.event_names()[event]));
    quote!(#event.index())
}

pub fn stack_move(stack: StackMove) -> TokenStream {
    match stack {
        StackMove::Push => quote!(__fsm::StackMove::Push),
        StackMove::Pop => quote!(__fsm::StackMove::Pop),
    }
}

pub fn history(depth: History) -> TokenStream {
    match depth {
        History::Shallow => quote!(__fsm::History::Shallow),
        History::Deep => quote!(__fsm::History::Deep),
    }
}
