//! A type of machine, as the page knows it.

use std::sync::OnceLock;

use fsm_runtime::Chart;
use fsm_runtime::chart::{Buffering, History, StackMove, Transition, Trigger};
use fsm_runtime::probe::{Site, Source, Written};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::layout::{self, Layout};

pub struct Kind {
    pub number: usize,
    pub chart: Chart,
    pub source: &'static Source,
    layout: OnceLock<Layout>,
}

impl Kind {
    pub fn new(number: usize, source: &'static Source) -> Self {
        Self { number, chart: (source.chart)(), source, layout: OnceLock::new() }
    }

    /// Worked out when a page first shows it, and never within a frame.
    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| layout::lay_out(self))
    }

    /// What sets a row off, in the words of the language and without its guard.
    pub fn trigger(&self, row: usize) -> String {
        match self.chart.transitions[row].trigger {
            Trigger::Event(event) => self.chart.events[event].to_owned(),
            Trigger::AnyEvent => "any event".to_owned(),
            Trigger::When => "when".to_owned(),
            Trigger::After(delay) => format!("after {delay}"),
            Trigger::Every(period) => format!("every {period}"),
            Trigger::Goto(method) => format!("in {method}"),
            _ => "done".to_owned(),
        }
    }

    /// Whether two rows are on one line and differ only in their event, as those of `on A | B` do.
    pub fn are_alike(&self, a: usize, b: usize) -> bool {
        let mut first = self.chart.transitions[a];
        let second = self.chart.transitions[b];
        let are_events = matches!((first.trigger, second.trigger), (Trigger::Event(_), Trigger::Event(_)));
        first.trigger = second.trigger;
        are_events && first == second && self.source.transitions[a].site == self.source.transitions[b].site
    }

    fn transition(&self, row: usize) -> Value {
        let transition @ Transition { source, trigger, target, output, .. } = &self.chart.transitions[row];
        let word = if transition.buffer.is_some() { "buffer" } else { "on" };
        let (cause, event) = match trigger {
            Trigger::Event(event) => (word, Some(self.chart.events[*event])),
            Trigger::AnyEvent => (word, None),
            Trigger::When => ("when", None),
            Trigger::After(_) => ("after", None),
            Trigger::Every(_) => ("every", None),
            Trigger::Goto(_) => ("goto", None),
            _ => ("done", None),
        };
        json!({
            "source": source,
            "target": target,
            "cause": cause,
            "event": event,
            "trigger": self.trigger(row),
            "manner": manner(transition),
            "output": output,
            "written": written(&self.source.transitions[row]),
        })
    }
}

/// The words before a transition's target, or the time of a `buffer`.
pub fn manner(transition: &Transition) -> String {
    if let Some(Buffering::For(time)) = transition.buffer {
        return format!("for {time}");
    }
    let stack = transition.stack.map(|stack| if stack == StackMove::Push { "push" } else { "pop" });
    let history = transition.history.map(|depth| if depth == History::Deep { "deep history" } else { "history" });
    [stack, transition.reenter.then_some("reenter"), history].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn site(Site { file, line }: Site) -> Value {
    json!({ "file": file, "line": line })
}

fn written(written: &Written) -> Value {
    let guard = written.guard.map(|(number, operands)| json!({ "number": number, "operands": operands }));
    json!({ "site": site(written.site), "pattern": written.pattern, "guard": guard })
}

fn list<T>(items: impl IntoIterator<Item = T>, describe: impl FnMut(T) -> Value) -> Value {
    items.into_iter().map(describe).collect()
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { number, chart, source, .. } = self;
        let states = list(chart.states.iter().zip(source.states), |(state, name)| {
            json!({
                "name": state.name,
                "parent": state.parent,
                "isRegion": state.is_region,
                "isInitial": state.is_initial,
                "isFinal": state.is_final,
                "hasChildren": state.has_children,
                "site": site(*name),
            })
        });
        let sequences = list(source.sequences, |sequence| {
            let waits = list(sequence.waits, |wait| {
                let events = list(
                    wait.events,
                    |(event, arm)| json!({ "event": event.map(|event| chart.events[event]), "written": written(arm) }),
                );
                json!({ "site": site(wait.site), "events": events })
            });
            json!({ "name": sequence.name, "state": sequence.state, "site": site(sequence.site), "waits": waits })
        });
        let description = json!({
            "number": number,
            "name": chart.name,
            "site": site(source.site),
            "states": states,
            "transitions": list(0..chart.transitions.len(), |row| self.transition(row)),
            "sequences": sequences,
            "excerpts": list(source.excerpts, |excerpt| json!({ "site": site(excerpt.site), "text": excerpt.text })),
        });
        description.serialize(serializer)
    }
}
