//! Whether a state has finished, for `done` and `is_done`.

use proc_macro2::TokenStream;
use quote::quote;

use super::{patterns, sequences};
use crate::lower::class::Class;
use crate::model::StateId;

/// An expression for whether `state`, which is active in `machine`, has finished.
pub fn has_finished(class: &Class, machine: &TokenStream, id: StateId) -> TokenStream {
    let model = class.model;
    let state = &class.model.states[id];
    let mut ways = Vec::new();
    if state.sequence.is_some() {
        ways.push(sequences::ask(class, machine, id, &quote!(sequence.has_ended())));
    }
    let finals = state.children.iter().filter(|child| model.states[**child].final_word.is_some());
    let finals: Vec<_> = finals.map(|child| (*child, quote!(true))).collect();
    if !finals.is_empty() {
        ways.push(patterns::match_active(class, machine, &finals, &quote!(false)));
    }
    if state.has_regions() && state.children.iter().all(|region| model.can_finish(*region)) {
        let regions = state.children.iter().map(|region| has_finished(class, machine, *region));
        ways.push(quote!(#(#regions)&&*));
    }
    match &ways[..] {
        [] => quote!(false),
        [only] => quote!((#only)),
        _ => quote!((#((#ways))||*)),
    }
}
