//! The same large machines as source text for each library.

const EVENTS: usize = 20;
const TRANSITIONS: usize = 5;

fn list(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn events(count: usize) -> String {
    list(count, ", ", |event| format!("E{event}"))
}

/// Scatters the targets. The first event leads through every state.
fn target(state: usize, event: usize, states: usize) -> usize {
    (state * (event + 1) + 7 * event + 1) % states
}

fn row(state: usize, states: usize) -> String {
    list(EVENTS, ", ", |event| format!("E{event} => S{}", target(state, event, states)))
}

pub fn our_table(states: usize) -> String {
    let variants = list(states, "\n", |state| format!("#[on({})] S{state},", row(state, states)));
    format!(
        "#[derive(Clone, Copy, fsm_runtime::StateMachine)]
        #[machine(events {{ {} }})]
        pub enum Big {{ {variants} }}
        pub fn drive(machine: &mut Big, event: BigEvent) {{ machine.step(event); }}",
        events(EVENTS)
    )
}

pub fn rust_fsm_table(states: usize) -> String {
    let rows = list(states, ",\n", |state| format!("S{state} => {{ {} }}", row(state, states)));
    format!(
        "rust_fsm::state_machine! {{ pub big(S0) {rows} }}
        pub fn drive(machine: &mut big::StateMachine, event: big::Input) {{ let _ = machine.consume(&event); }}"
    )
}

pub fn our_class(states: usize) -> String {
    class(states, "") + "pub fn drive(machine: &mut Big, event: BigEvent) { machine.send(event); }"
}

fn class(states: usize, attributes: &str) -> String {
    let bodies = list(states, "\n", |state| {
        let rules = list(TRANSITIONS, " ", |event| format!("on E{event} => S{};", target(state, event, states)));
        format!(
            "state S{state} {{
                field count: u32 = 0;
                fn on_enter(&mut self) {{ self.count += 1; }}
                fn on_exit(&mut self) {{ self.total += self.count; }}
                {rules}
            }}"
        )
    });
    format!(
        "fsm_runtime::stateful! {{ {attributes} pub struct Big {{ pub total: u32 = 0 }} events {{ {} }} {bodies} }}",
        events(TRANSITIONS)
    )
}

pub fn statig_class(states: usize) -> String {
    let handlers = list(states, "\n", |state| {
        let arms = list(TRANSITIONS, " ", |event| {
            format!("Event::E{event} => Transition(State::s{}(0)),", target(state, event, states))
        });
        format!(
            r#"#[state(local_storage("count: u32"), entry_action = "enter{state}", exit_action = "exit{state}")]
            fn s{state}(event: &Event) -> Outcome<State> {{ match event {{ {arms} }} }}
            #[action] fn enter{state}(count: &mut u32) {{ *count += 1; }}
            #[action] fn exit{state}(&mut self, count: &mut u32) {{ self.total += *count; }}"#
        )
    });
    format!(
        r#"use statig::prelude::*;
        pub struct Big {{ pub total: u32 }}
        pub enum Event {{ {} }}
        #[state_machine(initial = "State::s0(0)")]
        impl Big {{ {handlers} }}
        pub fn drive(machine: &mut StateMachine<Big>, event: Event) {{ machine.handle(&event); }}"#,
        events(TRANSITIONS)
    )
}

/// Each state has a field and two methods that use it.
pub fn our_class_with_methods(states: usize) -> String {
    let bodies = list(states, "\n", |state| {
        format!(
            "state S{state} {{
                field count: u32 = {state};
                pub fn update(&mut self, by: u32) {{ self.count += by; self.total += self.count; }}
                pub fn score(&self) -> u32 {{ self.count + self.total }}
                on Next => S{};
            }}",
            (state + 1) % states
        )
    });
    format!("fsm_runtime::stateful! {{ pub struct Big {{ pub total: u32 = 0 }} events {{ Next }} {bodies} }}")
}

/// Loads a `Big` from its first argument, sends it an event for each further one, and prints the save.
fn saving_main() -> String {
    format!(
        r#"fn main() {{
            let mut arguments = std::env::args().skip(1);
            let mut big: Big = serde_json::from_str(&arguments.next().unwrap()).unwrap();
            for argument in arguments {{
                big.send([{}][argument.len()]);
            }}
            println!("{{}}", serde_json::to_string(&big).unwrap());
        }}"#,
        list(TRANSITIONS, ", ", |event| format!("BigEvent::E{event}"))
    )
}

pub fn our_saved_class(states: usize) -> String {
    class(states, "#[derive(serde::Serialize, serde::Deserialize)]") + &saving_main()
}

/// The machine of [`our_saved_class`], by hand.
pub fn plain_saved_enum(states: usize) -> String {
    let variants = list(states, ", ", |state| format!("S{state} {{ count: u32 }}"));
    let arms = list(states * TRANSITIONS, "\n", |cell| {
        let (state, event) = (cell / TRANSITIONS, cell % TRANSITIONS);
        let target = target(state, event, states);
        format!("(State::S{state} {{ count }}, BigEvent::E{event}) => (*count, State::S{target} {{ count: 1 }}),")
    });
    format!(
        "#[derive(serde::Serialize, serde::Deserialize)]
        enum State {{ {variants} }}
        #[derive(serde::Serialize, serde::Deserialize)]
        struct Big {{ total: u32, state: State }}
        #[derive(Clone, Copy)]
        enum BigEvent {{ {} }}
        impl Big {{
            fn send(&mut self, event: BigEvent) {{
                let (count, next) = match (&self.state, event) {{ {arms} }};
                self.total += count;
                self.state = next;
            }}
        }}
        {}",
        events(TRANSITIONS),
        saving_main()
    )
}
