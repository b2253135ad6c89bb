//! The root package's build script. It writes the random charts as `stateful!` machines, for the test to compile.

mod chart;

use std::path::PathBuf;

use chart::{CHARTS, Chart, EVENTS, Effect, Entry, Transition, Trigger};

/// Lets the test treat machines with and without a stack alike.
const NO_STACK: &str = "impl Machine {
    pub fn push(&mut self, state: MachineState) { self.goto(state) }
    pub fn pop(&mut self) {}
    pub fn is_suspended(&self, _: MachineState) -> bool { false }
}";

fn main() -> std::io::Result<()> {
    let machines: Vec<String> = (0..CHARTS).map(machine).collect();
    let modules: Vec<String> = (0..CHARTS).map(|seed| format!("chart_{seed}")).collect();
    let source = format!("{}\nsubjects!({});\n", machines.join("\n"), modules.join(", "));
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets this for a build script"));
    println!("cargo::rerun-if-changed=tests/random_charts/chart.rs");
    std::fs::write(folder.join("random_charts.rs"), source)
}

fn machine(seed: u64) -> String {
    let chart = chart::random(seed);
    let stack_methods = if chart.iter().any(|state| state.has_stack) { "" } else { NO_STACK };
    let queue = if seed % 5 == 4 { "queue 32;" } else { "" };
    let events: Vec<String> = (0..EVENTS).map(|event| format!("E{event}")).collect();
    format!(
        "mod chart_{seed} {{ fsm_runtime::stateful! {{
            #[derive(Debug, Clone)]
            pub struct Machine {{ pub world: crate::World }}
            events {{ {} }}
            {queue}
            clock u32;
            fn on_transition(&mut self, from: MachineState, to: MachineState) {{
                self.world.log.push([from.name(), to.name()].join(\" to \"));
            }}
            {}
        }} {stack_methods} }}",
        events.join(", "),
        body(&chart, 0),
    )
}

fn code(line: &str, effect: Option<Effect>) -> String {
    let request = match effect {
        Some(Effect::Send(event)) => format!("if self.world.burn() {{ self.send(E{event}); }}"),
        Some(Effect::Goto(state)) => format!("if self.world.burn() {{ self.goto(S{state}); }}"),
        Some(Effect::Push(state)) => format!("if self.world.burn() {{ self.push(S{state}); }}"),
        Some(Effect::Pop) => "if self.world.burn() { self.pop(); }".to_owned(),
        Some(Effect::Nothing) | None => String::new(),
    };
    format!("self.world.log.push(\"{line}\".to_owned()); {request}")
}

fn keyword(chart: &Chart, state: usize) -> &'static str {
    match &chart[chart[state].parent] {
        parent if parent.has_regions => "region",
        parent if parent.initial == state => "initial state",
        _ => "state",
    }
}

fn body(chart: &Chart, id: usize) -> String {
    let state = &chart[id];
    let mut items = Vec::new();
    if id != 0 {
        items.push(format!("fn on_enter(&mut self) {{ {} }}", code(&format!("enter S{id}"), state.on_enter)));
        items.push(format!("fn on_exit(&mut self) {{ {} }}", code(&format!("exit S{id}"), state.on_exit)));
    }
    if chart::outwards(chart, id).any(|outer| chart::is_stacked(chart, outer)) {
        items.push(format!("fn on_suspend(&mut self) {{ {} }}", code(&format!("suspend S{id}"), state.on_exit)));
        items.push(format!("fn on_resume(&mut self) {{ {} }}", code(&format!("resume S{id}"), state.on_enter)));
    }
    items.extend(state.has_stack.then(|| "stack;".to_owned()));
    if state.poke.is_some() {
        items.push(format!("pub fn poke(&mut self) {{ {} }}", code(&format!("poke S{id}"), state.poke)));
    }
    items.extend(state.transitions.iter().enumerate().map(|(number, written)| transition(id, number, written)));
    for &child in &state.children {
        let (mark, keyword) = (if chart[child].is_final { "final" } else { "" }, keyword(chart, child));
        items.push(format!("#[allow(unreachable_state)] {mark} {keyword} S{child} {{\n{}\n}}", body(chart, child)));
    }
    items.join("\n")
}

fn transition(source: usize, number: usize, written: &Transition) -> String {
    let flag = written.guard.map(|flag| format!("self.world.flags[{flag}]"));
    let guard = flag.as_ref().map(|flag| format!("if {flag}")).unwrap_or_default();
    let action = code(&format!("action S{source}.{number}"), written.effect);
    let (head, clear) = match (written.trigger, flag) {
        (Trigger::Event(event), _) => (format!("on E{event} {guard}"), String::new()),
        (Trigger::Buffer(event, time), _) => {
            let time = time.map(|time| format!("for {time}")).unwrap_or_default();
            return format!("buffer E{event} {guard} {time};");
        }
        (Trigger::After(delay), _) => (format!("after {delay} {guard}"), String::new()),
        (Trigger::Every(period), _) => (format!("every {period} {guard}"), String::new()),
        (Trigger::Sequence(delay), _) => return format!("sequence {{ wait {delay}; {action} }}"),
        (Trigger::When | Trigger::Done, flag) => {
            let flag = flag.expect("a `when` or a `done` has a flag");
            (
                format!("{} {flag}", if written.trigger == Trigger::When { "when" } else { "done if" }),
                format!("{flag} = false;"),
            )
        }
    };
    let verbs = [(written.reenter, "reenter"), (written.pushes, "push"), (written.pops, "pop")];
    let verb = verbs.iter().find_map(|(is_written, verb)| is_written.then_some(*verb)).unwrap_or_default();
    let entry = match written.entry {
        Entry::Plain => "",
        Entry::History => "history",
        Entry::DeepHistory => "deep history",
    };
    let target = written.target.map(|target| format!("{entry} S{target}")).unwrap_or_default();
    format!("{head} => {verb} {target} {{ {clear} {action} }}")
}
