//! Where a machine's parts are written, and the text of those lines, for the feature `inspect`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};

use super::chart::{Chart, TransitionRow, Trigger as RowTrigger};
use super::clock_uses::{ClockUse, clock_uses};
use crate::model::{Alternative, CodeId, Model, Move, StateId, Term, Transition, Trigger};
use crate::passes::rust::expressions::conjuncts_in;
use crate::text::text;
use crate::tokens::{name_of, span_of, stream};

/// Excerpts with at most this many lines between them are joined.
const SMALL_GAP: usize = 12;

pub struct Source {
    /// The one with the machine's name comes first.
    pub excerpts: Vec<(Site, String)>,
    pub site: Site,
    pub states: Vec<Site>,
    /// One for each row of the chart.
    pub transitions: Vec<Written>,
    pub sequences: Vec<Sequence>,
    pub clocks: BTreeMap<StateId, ClockUse>,
}

#[derive(Clone, Default)]
pub struct Site {
    pub file: String,
    pub line: usize,
}

pub struct Written {
    pub site: Site,
    pub pattern: Option<String>,
    /// With the text of each operand of its `&&`s.
    pub guard: Option<(CodeId, Vec<String>)>,
}

pub struct Sequence {
    pub site: Site,
    pub name: Option<String>,
    pub state: StateId,
    pub waits: Vec<Wait>,
}

pub struct Wait {
    pub site: Site,
    /// Each event that it waits for, or `None` for any.
    pub events: Vec<(Option<usize>, Written)>,
}

impl Source {
    /// `input` is all that the macro was given.
    pub fn new(model: &Model, chart: &Chart, input: &TokenStream) -> Self {
        let mut files = Files::default();
        let site = files.site(model.owner.name.span());
        files.span_all(&site.file, input);
        let states = model.state_ids().map(|state| files.site(model.states[state].name.span())).collect();
        let transitions = chart.transitions.iter().map(|row| row_as_written(model, row, &mut files)).collect();
        let sequences = (0..model.sequences.len()).map(|id| sequence(model, id, &mut files)).collect();
        for code in &model.code {
            // This gives a mixin's excerpt its methods and the ends of its actions.
            code.written.clone().into_iter().for_each(|token| _ = files.site(token.span()));
        }
        Self { excerpts: files.excerpts(&site), site, states, transitions, sequences, clocks: clock_uses(model) }
    }
}

fn row_as_written(model: &Model, row: &TransitionRow, files: &mut Files) -> Written {
    match (row.written, &row.trigger) {
        (Some(position), RowTrigger::Event(event)) => written(model, &model.transitions[position], *event, files),
        (Some(position), _) => written(model, &model.transitions[position], None, files),
        (None, _) => Written { site: files.site(goto_span(model, row)), pattern: None, guard: None },
    }
}

/// `transition` as it concerns `event`.
fn written(model: &Model, transition: &Transition, event: Option<usize>, files: &mut Files) -> Written {
    let span_of_code = |code: CodeId| span_of(&model.code[code].written);
    let span = match &transition.trigger {
        Trigger::On(alternatives) | Trigger::Buffer(alternatives, _) => {
            alternatives.first().map(|(_, first)| first.span)
        }
        Trigger::When => transition.guard.map(span_of_code),
        Trigger::After(time) | Trigger::Every(time) => Some(span_of_code(*time)),
        Trigger::Done(word) => Some(*word),
    };
    let sides = || transition.alternatives().iter().filter(|(own, _)| *own == event).map(|(_, side)| side);
    let has_payload = sides().any(|side| side.payload.is_some());
    Written {
        site: files.site(span.unwrap_or(model.states[transition.source].name.span())),
        pattern: has_payload.then(|| sides().map(pattern).collect::<Vec<_>>().join(" | ")),
        guard: transition.guard.map(|guard| (guard, operands(&model.code[guard].written))),
    }
}

fn operands(guard: &TokenStream) -> Vec<String> {
    conjuncts_in(guard).into_iter().map(text).collect()
}

fn pattern(Alternative { binding, event, payload, .. }: &Alternative) -> String {
    let binding = binding.as_ref().map(|binding| quote!(#binding @));
    text(quote!(#binding #event #payload))
}

/// The first call that `row` stands for.
fn goto_span(model: &Model, row: &TransitionRow) -> Span {
    fn find(terms: &[Term], wanted: Option<StateId>) -> Option<Span> {
        terms.iter().find_map(|term| match term {
            Term::Pop { this, .. } if wanted.is_none() => Some(*this),
            Term::Target { state, name, .. } if wanted == Some(*state) => Some(name.span()),
            Term::Group(_, _, inner) | Term::Goto { target: inner, .. } => find(inner, wanted),
            _ => None,
        })
    }
    let goto = Move { target: row.target, stack: row.stack };
    let code = model.code.iter().find(|code| {
        let is_its_method = matches!(&row.trigger, RowTrigger::Goto(method) if *method == code.site.label);
        is_its_method && code.site.state == row.source && code.gotos.contains(&goto)
    });
    code.map_or(model.owner.name.span(), |code| find(&code.terms, row.target).unwrap_or(span_of(&code.written)))
}

fn sequence(model: &Model, id: usize, files: &mut Files) -> Sequence {
    let sequence = &model.sequences[id];
    let wait = |position: usize| {
        let mut events = Vec::new();
        for arm in model.arms(sequence, position) {
            let Some(transition) = arm.event else { continue };
            let mut awaited: Vec<_> = transition.alternatives().iter().map(|(event, _)| *event).collect();
            awaited.dedup();
            for event in awaited {
                // The guard's code has been rewritten to reach the sequence's locals.
                let guard =
                    transition.guard.zip(arm.wait.guard.as_deref()).map(|(id, test)| (id, operands(&stream(test))));
                events.push((event, Written { guard, ..written(model, transition, event, files) }));
            }
        }
        Wait { site: files.site(sequence.waits[position].keyword), events }
    };
    let waits = (0..sequence.waits.len()).map(wait).collect();
    Sequence {
        site: files.site(sequence.keyword),
        name: sequence.name.as_ref().map(name_of),
        state: sequence.state,
        waits,
    }
}

/// The lines that have been asked about, by their file's name.
#[derive(Default)]
struct Files(BTreeMap<String, File>);

struct File {
    path: Option<PathBuf>,
    lines: Vec<RangeInclusive<usize>>,
}

/// The compiler's own span. A test or the formatter has none.
fn located(span: Span) -> Option<proc_macro::Span> {
    proc_macro::is_available().then(|| span.unwrap())
}

impl Files {
    fn site(&mut self, span: Span) -> Site {
        let Some(span) = located(span) else { return Site::default() };
        let site = Site { file: span.file(), line: span.line() };
        // Generated tokens stand at the call, which may be in the runtime's own macro.
        let call = proc_macro::Span::call_site();
        if site.line == call.line() && site.file == call.file() && !self.0.is_empty() {
            return site;
        }
        let file = self.0.entry(span.file()).or_insert_with(|| File { path: span.local_file(), lines: Vec::new() });
        file.lines.push(span.line()..=span.end().line());
        site
    }

    /// Adds all the lines of `file` from the first token of `input` to the last.
    fn span_all(&mut self, file: &str, input: &TokenStream) {
        let spans = input.to_token_stream().into_iter().filter_map(|token| located(token.span()));
        let ends = spans.filter(|span| span.file() == file).flat_map(|span| [span.line(), span.end().line()]);
        let lines = ends.fold(None, |lines: Option<RangeInclusive<usize>>, line| {
            Some(lines.map_or(line..=line, |lines| line.min(*lines.start())..=line.max(*lines.end())))
        });
        self.0.get_mut(file).into_iter().for_each(|file| file.lines.extend(lines.clone()));
    }

    fn excerpts(self, main: &Site) -> Vec<(Site, String)> {
        let mut excerpts = Vec::new();
        for (name, File { path, lines }) in self.0 {
            let Some(bytes) = path.and_then(|path| std::fs::read(path).ok()) else { continue };
            let content = String::from_utf8_lossy(&bytes);
            for range in joined(lines) {
                let own = content.trim_start_matches('\u{feff}').lines().take(*range.end());
                let text = own.skip(range.start().saturating_sub(1)).collect::<Vec<_>>().join("\n");
                let is_main = name == main.file && range.contains(&main.line);
                let excerpt = (Site { file: name.clone(), line: *range.start() }, text);
                excerpts.insert(if is_main { 0 } else { excerpts.len() }, excerpt);
            }
        }
        excerpts
    }
}

fn joined(mut ranges: Vec<RangeInclusive<usize>>) -> Vec<RangeInclusive<usize>> {
    ranges.sort_by_key(|range| *range.start());
    ranges.dedup_by(|next, kept| {
        let is_near = *next.start() <= kept.end() + SMALL_GAP + 1;
        if is_near {
            *kept = *kept.start()..=*kept.end().max(next.end());
        }
        is_near
    });
    ranges
}
