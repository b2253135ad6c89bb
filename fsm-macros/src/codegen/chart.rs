//! The rows of `CHART`.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::{Generator, number};
use crate::model::{History, ROOT, StateId, Transition, Trigger};
use crate::text::text;
use crate::tokens::name_of;

/// A state's position in the chart, which leaves out the root.
fn position(state: Option<StateId>) -> TokenStream {
    match state {
        None | Some(ROOT) => quote!(NONE),
        Some(state) => quote::ToTokens::into_token_stream(number(state - 1)),
    }
}

impl Generator<'_> {
    /// The value of `CHART.states`.
    pub(super) fn chart_states(&self) -> TokenStream {
        let rows = self.model.state_ids().map(|id| {
            let state = &self.model.states[id];
            let (name, parent, end) = (name_of(&state.name), position(Some(state.parent)), number(state.end - 1));
            let flags = [
                (self.model.states[state.parent].initial == Some(id), quote!(INITIAL)),
                (state.is_region, quote!(REGION)),
                (!state.children.is_empty(), quote!(HAS_CHILDREN)),
                (state.required_argument().is_some(), quote!(NEEDS_ARGUMENTS)),
            ];
            let flags: Vec<_> = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect();
            let flags = if flags.is_empty() { quote!(0) } else { quote!(#(#flags)|*) };
            quote!(state(#name, #parent, #end, #flags))
        });
        quote!({
            use __fsm::rows::*;
            &[#(#rows),*]
        })
    }

    /// The value of `CHART`, given those of its `states` and `transitions`.
    pub(super) fn chart(&self, states: &TokenStream, transitions: &TokenStream) -> TokenStream {
        let name = name_of(&self.model.owner.name);
        let events = self.model.events.iter().flat_map(|events| &events.names).map(name_of);
        quote!(__fsm::rows::chart(#name, #states, &[#(#events),*], #transitions))
    }

    /// The value of `CHART.transitions`.
    pub(super) fn chart_transitions(&self) -> TokenStream {
        let mut rows: Vec<_> = self.model.transitions.iter().flat_map(|transition| self.rows(transition)).collect();
        let mut seen = BTreeSet::new();
        for code in &self.model.code {
            for target in code.gotos.iter().filter(|target| seen.insert((code.site.state, &code.site.label, **target)))
            {
                let (source, label, target) =
                    (position(Some(code.site.state)), &code.site.label, position(Some(*target)));
                rows.push(quote!(transition(#source, Goto(#label), #target)));
            }
        }
        quote!({
            use __fsm::rows::*;
            &[#(#rows),*]
        })
    }

    fn rows(&self, transition: &Transition) -> Vec<TokenStream> {
        let (source, target) =
            (position(Some(transition.source)), position(transition.target.as_ref().map(|t| t.state)));
        let written = |code: usize| text(self.model.code[code].written.clone());
        let row = |trigger: TokenStream| quote!(transition(#source, #trigger, #target));
        let on = |event: Option<usize>| match event.map(number) {
            Some(event) => quote!(on(#source, #event, #target)),
            None => row(quote!(AnyEvent)),
        };
        let plain = match &transition.trigger {
            Trigger::On(alternatives) => {
                let mut seen = BTreeSet::new();
                alternatives.iter().map(|(event, _)| *event).filter(|event| seen.insert(*event)).map(on).collect()
            }
            Trigger::When => vec![row(quote!(When))],
            Trigger::After(delay) => {
                let delay = written(*delay);
                vec![row(quote!(After(#delay)))]
            }
        };
        let decorate = |mut row: TokenStream| {
            if let Some(guard) = transition.guard.map(written) {
                row = quote!(guarded(#row, #guard));
            }
            if transition.target.as_ref().is_some_and(|target| target.reenter) {
                row = quote!(reentering(#row));
            }
            if let Some(history) = transition.target.as_ref().and_then(|target| target.history).map(history) {
                row = quote!(restoring(#row, #history));
            }
            row
        };
        plain.into_iter().map(decorate).collect()
    }
}

pub fn history(depth: History) -> TokenStream {
    match depth {
        History::Shallow => quote!(__fsm::History::Shallow),
        History::Deep => quote!(__fsm::History::Deep),
    }
}
