//! States, transitions and routes, for people.

use fsm_runtime::Chart;
use fsm_runtime::chart::{Buffering, History, StackMove, Trigger};
use fsm_runtime::probe::Source;
use fsm_runtime::probe::situation::Found;

/// As in `Alive > Legs > Running, Alive > Arms > Ready`. Several machines are told apart by their names.
pub fn states(machines: &[Found]) -> String {
    let each = machines.iter().map(|Found { source, active, suspended }| {
        let mut text = paths(&(source.chart)(), active);
        if !suspended.is_empty() {
            text = format!("{text} (suspended: {})", paths(&(source.chart)(), suspended));
        }
        if machines.len() > 1 { format!("{}: {text}", (source.chart)().name) } else { text }
    });
    each.collect::<Vec<_>>().join("; ")
}

/// The way down to each of `states` that has no children.
fn paths(chart: &Chart, states: &[usize]) -> String {
    let paths = states.iter().filter(|state| !chart.states[**state].has_children).map(|leaf| {
        let outwards = std::iter::successors(Some(*leaf), |state| chart.states[*state].parent);
        let mut names: Vec<_> = outwards.map(|state| chart.states[state].name).collect();
        names.reverse();
        names.join(" > ")
    });
    paths.collect::<Vec<_>>().join(", ")
}

/// The state that a transition is written in, and the transition without its action.
pub fn transition(source: &Source, position: usize) -> String {
    let chart = (source.chart)();
    let row = &chart.transitions[position];
    let pattern = |name| source.transitions[position].pattern.unwrap_or(name);
    let verb = if row.buffer.is_some() { "buffer" } else { "on" };
    let mut words = vec![match row.trigger {
        Trigger::Event(event) => format!("{verb} {}", pattern(chart.events[event])),
        Trigger::AnyEvent => format!("{verb} {}", pattern("_")),
        Trigger::After(delay) => format!("after {delay}"),
        Trigger::Every(period) => format!("every {period}"),
        Trigger::Goto(place) => format!("in `{place}`"),
        Trigger::Done => "done".to_owned(),
        _ => "when".to_owned(),
    }];
    let link = if row.trigger == Trigger::When { "" } else { "if " };
    words.extend(row.guard.map(|guard| format!("{link}{guard}")));
    if let Some(Buffering::For(time)) = row.buffer {
        words.push(format!("for {time}"));
    }
    let target = [
        (row.target.is_some() || row.stack.is_some()).then_some("=>"),
        row.reenter.then_some("reenter"),
        row.stack.map(|stack| if stack == StackMove::Push { "push" } else { "pop" }),
        row.history.map(|history| if history == History::Deep { "deep history" } else { "history" }),
        row.target.map(|state| chart.states[state].name),
    ];
    words.extend(target.into_iter().flatten().map(str::to_owned));
    format!("{}: {}", row.source.map_or(chart.name, |state| chart.states[state].name), words.join(" "))
}

/// As in `Open, tick 1 (30 times), Lock`.
pub fn route<'a>(save: Option<&str>, names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.collect();
    let runs = names.chunk_by(|a, b| a == b).map(|run| match run.len() {
        1 => run[0].to_owned(),
        times => format!("{} ({times} times)", run[0]),
    });
    let load = save.map(|save| format!("load {save}"));
    shortened(&load.into_iter().chain(runs).collect::<Vec<_>>().join(", "))
}

/// At most a few lines of `text`.
pub fn shortened(text: &str) -> String {
    text.char_indices().nth(600).map_or_else(|| text.to_owned(), |(end, _)| format!("{} ..", &text[..end]))
}
