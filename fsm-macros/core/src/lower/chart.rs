//! The rows of `CHART`.

use std::collections::HashMap;

use proc_macro2::TokenStream;

use crate::model::{self, History, Model, StackMove, StateId};
use crate::text::text;
use crate::tokens::name_of;

/// Nobody reads a longer chart, and the compiler checks a position much sooner than a name.
const MOST_READABLE_ROWS: usize = 64;

pub struct Chart {
    pub name: String,
    pub states: Vec<StateRow>,
    pub events: Vec<String>,
    /// The transitions, ordered by source and then as written, and after them the `goto`s.
    pub transitions: Vec<TransitionRow>,
    /// Each different output of a table. They are numbered from 1, after the default.
    pub outputs: Vec<OutputValue>,
    /// Whether the rows refer to states and events by name, or else by position.
    pub uses_names: bool,
    pub has_stack: bool,
}

pub struct StateRow {
    pub name: String,
    pub parent: StateId,
    /// One past its last descendant.
    pub end: StateId,
    pub is_initial: bool,
    pub is_region: bool,
    pub has_children: bool,
    pub is_final: bool,
    pub needs_arguments: bool,
    pub has_stack: bool,
}

pub struct TransitionRow {
    /// The position of its transition in the model, or `None` for a `goto`.
    pub written: Option<usize>,
    pub source: StateId,
    pub trigger: Trigger,
    pub target: Option<StateId>,
    pub guard: Option<String>,
    /// The number of its output.
    pub output: usize,
    pub reenter: bool,
    pub history: Option<History>,
    pub stack: Option<StackMove>,
    /// For a `buffer`, the text of its time, which is empty if it has none.
    pub buffer: Option<String>,
}

/// What sets a row off, with the text that the user wrote.
pub enum Trigger {
    /// `None` is any event.
    Event(Option<usize>),
    When(String),
    After(String),
    Every(String),
    Done,
    Goto(String),
}

pub struct OutputValue {
    pub expression: TokenStream,
    pub text: String,
}

impl Chart {
    pub fn new(model: &Model) -> Self {
        let mut transitions = Vec::new();
        let mut outputs = Vec::new();
        let mut numbers = HashMap::new();
        for (position, transition) in model.transitions.iter().enumerate() {
            let output = transition.output.as_ref().map_or(0, |expression| {
                *numbers.entry(expression.to_string()).or_insert_with(|| {
                    outputs.push(OutputValue { expression: expression.clone(), text: text(expression.clone()) });
                    outputs.len()
                })
            });
            transitions.extend(transition_rows(model, position, output));
        }
        transitions.extend(model.gotos().into_iter().map(|(source, method, goto)| TransitionRow {
            written: None,
            source,
            trigger: Trigger::Goto(method.to_owned()),
            target: goto.target,
            guard: None,
            output: 0,
            reenter: false,
            history: None,
            stack: goto.stack,
            buffer: None,
        }));
        Self {
            name: name_of(&model.owner.name),
            states: model.state_ids().map(|state| state_row(model, state)).collect(),
            events: model.event_names().iter().map(name_of).collect(),
            uses_names: transitions.len().max(model.state_ids().len()) <= MOST_READABLE_ROWS,
            has_stack: model.states[model::ROOT].has_stack,
            transitions,
            outputs,
        }
    }
}

fn state_row(model: &Model, id: StateId) -> StateRow {
    let state = &model.states[id];
    StateRow {
        name: name_of(&state.name),
        parent: state.parent,
        end: state.end,
        is_initial: model.states[state.parent].initial == Some(id),
        is_region: state.is_region,
        has_children: !state.children.is_empty(),
        is_final: state.final_word.is_some(),
        needs_arguments: state.required_argument().is_some(),
        has_stack: state.has_stack,
    }
}

/// One row, or one for each different event of a pattern.
fn transition_rows(model: &Model, position: usize, output: usize) -> impl Iterator<Item = TransitionRow> {
    let transition = &model.transitions[position];
    let mut guard = transition.guard.map(|guard| model.text_of(guard));
    let triggers = match &transition.trigger {
        model::Trigger::On(alternatives) | model::Trigger::Buffer(alternatives, _) => {
            let is_first = |at: &usize| alternatives[..*at].iter().all(|(event, _)| *event != alternatives[*at].0);
            (0..alternatives.len()).filter(is_first).map(|at| Trigger::Event(alternatives[at].0)).collect()
        }
        model::Trigger::When => vec![Trigger::When(guard.take().unwrap_or_default())],
        model::Trigger::Every(period) => vec![Trigger::Every(model.text_of(*period))],
        model::Trigger::Done(_) => vec![Trigger::Done],
        model::Trigger::After(delay) => vec![Trigger::After(model.text_of(*delay))],
    };
    let buffer = match transition.trigger {
        model::Trigger::Buffer(_, time) => Some(time.map(|time| model.text_of(time)).unwrap_or_default()),
        _ => None,
    };
    let target = transition.target.as_ref();
    triggers.into_iter().map(move |trigger| TransitionRow {
        written: Some(position),
        source: transition.source,
        trigger,
        target: target.map(|target| target.state),
        guard: guard.clone(),
        output,
        reenter: target.is_some_and(|target| target.reenter),
        history: target.and_then(|target| target.history),
        stack: transition.stack,
        buffer: buffer.clone(),
    })
}
