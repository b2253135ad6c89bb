//! The rows of `CHART`.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::spelling::number;
use crate::lower::Names;
use crate::model::{Alternative, History, ROOT, StateId, Transition, Trigger};
use crate::tokens::name_of;

/// A state's position in the chart, which leaves out the root.
fn position(state: Option<StateId>) -> TokenStream {
    match state {
        None | Some(ROOT) => quote!(NONE),
        Some(state) => quote::ToTokens::into_token_stream(number(state - 1)),
    }
}

/// The most transitions that a class's chart spells out. Packed ones cannot be read, but are much quicker to compile.
const MOST_SPELLED_OUT: usize = 64;

/// Transitions in the bytes that the runtime's `Rules` reads.
#[derive(Default)]
pub struct Packed {
    bytes: Vec<u8>,
    pub count: usize,
}

impl Packed {
    pub fn add(&mut self, source: StateId, event: Option<usize>, target: Option<StateId>, output: usize) {
        for position in [source.checked_sub(1), event, target.map(|target| target - 1)] {
            self.bytes.extend_from_slice(&position.map_or(u16::MAX, |position| position as u16).to_le_bytes());
        }
        self.bytes.extend_from_slice(&(output as u32).to_le_bytes());
        self.count += 1;
    }

    pub fn rules(&self) -> TokenStream {
        let bytes = Literal::byte_string(&self.bytes);
        quote!(__fsm::table::Rules::new(#bytes))
    }
}

/// The rows of a class's chart. `packed` has all of them, and refers to `others` for those that are spelled out.
#[derive(Default)]
struct Rows {
    packed: Packed,
    others: Vec<TokenStream>,
}

impl Rows {
    fn add_other(&mut self, row: TokenStream) {
        self.others.push(row);
        self.packed.add(ROOT, None, None, self.others.len());
    }
}

/// The value of `CHART.states`.
pub fn states(names: &Names) -> TokenStream {
    let rows = names
        .model
        .state_ids()
        .map(|id| {
            let state = &names.model.states[id];
            let name = name_of(&state.name);
            let parent = position(Some(state.parent));
            let end = number(state.end - 1);
            let flags = [
                (names.model.states[state.parent].initial == Some(id), quote!(INITIAL)),
                (state.is_region, quote!(REGION)),
                (!state.children.is_empty(), quote!(HAS_CHILDREN)),
                (state.required_argument().is_some(), quote!(NEEDS_ARGUMENTS)),
            ];
            let flags = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag).collect::<Vec<_>>();
            let flags = if flags.is_empty() { quote!(0) } else { quote!(#(#flags)|*) };
            quote!(state(#name, #parent, #end, #flags))
        })
        .collect::<Vec<_>>();
    quote!({
        use __fsm::rows::*;
        &[#(#rows),*]
    })
}

/// The value of `CHART.events`.
pub fn events(names: &Names) -> TokenStream {
    let events = names.model.event_names().iter().map(name_of).collect::<Vec<_>>();
    quote!(&[#(#events),*])
}

/// The function `__chart`. Its idle parameter keeps `cargo check` from working the chart out.
pub fn function(names: &Names) -> TokenStream {
    let mut rows = Rows::default();
    for transition in &names.model.transitions {
        add_rows(names, transition, &mut rows);
    }
    for &(source, label, target) in &names.model.gotos() {
        let source = position(Some(source));
        let target = position(Some(target));
        rows.add_other(quote!(transition(#source, Goto(#label), #target)));
    }
    let Rows { packed, others } = rows;
    let mut transitions = if others.is_empty() { quote!(&[]) } else { quote!(&{ use __fsm::rows::*; [#(#others),*] }) };
    if packed.count > others.len() {
        let (count, rules) = (number(packed.count), packed.rules());
        transitions = quote!(&__fsm::table::class_transitions::<#count>(#rules, #transitions));
    }
    let (state, events) = (&names.state_type, events(names));
    quote! {
        #[allow(long_running_const_eval)]
        const fn __chart<const __IDLE: __fsm::bool>() -> __fsm::Chart {
            __fsm::rows::chart_of::<#state>(#events, const { #transitions })
        }
    }
}

fn add_rows(names: &Names, transition: &Transition, rows: &mut Rows) {
    let target = transition.target.as_ref();
    let is_packed = names.model.transitions.len() > MOST_SPELLED_OUT
        && transition.guard.is_none()
        && target.is_none_or(|target| !target.reenter && target.history.is_none());
    let trigger = match &transition.trigger {
        Trigger::On(alternatives) => {
            for event in distinct_events(alternatives) {
                match event.map(number) {
                    Some(_) if is_packed => rows.packed.add(transition.source, event, target.map(|to| to.state), 0),
                    Some(event) => rows.add_other(row(names, transition, &quote!(Event(#event)))),
                    None => rows.add_other(row(names, transition, &quote!(AnyEvent))),
                }
            }
            return;
        }
        Trigger::When => quote!(When),
        Trigger::After(delay) => {
            let delay = names.model.text_of(*delay);
            quote!(After(#delay))
        }
    };
    rows.add_other(row(names, transition, &trigger));
}

fn row(names: &Names, transition: &Transition, trigger: &TokenStream) -> TokenStream {
    let source = position(Some(transition.source));
    let target = position(transition.target.as_ref().map(|t| t.state));
    let mut row = quote!(transition(#source, #trigger, #target));
    if let Some(guard) = transition.guard.map(|guard| names.model.text_of(guard)) {
        row = quote!(guarded(#row, #guard));
    }
    if transition.target.as_ref().is_some_and(|target| target.reenter) {
        row = quote!(reentering(#row));
    }
    if let Some(history) = transition.target.as_ref().and_then(|target| target.history).map(history) {
        row = quote!(restoring(#row, #history));
    }
    row
}

/// The events of a pattern, each once. `None` is any event.
pub fn distinct_events(alternatives: &[(Option<usize>, Alternative)]) -> Vec<Option<usize>> {
    let mut events = Vec::new();
    for (event, _) in alternatives {
        if !events.contains(event) {
            events.push(*event);
        }
    }
    events
}

pub fn history(depth: History) -> TokenStream {
    match depth {
        History::Shallow => quote!(__fsm::History::Shallow),
        History::Deep => quote!(__fsm::History::Deep),
    }
}
