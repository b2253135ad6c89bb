//! Writes the machines that are too large to write out, each in the words of every contender.

use std::path::PathBuf;

use fastrand::Rng;

const STANCES: usize = 20;
const MOVES: [&str; 8] = ["Jab", "Cross", "Hook", "Uppercut", "Duck", "Weave", "Parry", "Clinch"];
const MOVES_IN_A_STANCE: usize = 5;
const POSES: usize = 1000;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    std::fs::write(folder.join("boxer.rs"), boxer(&mut Rng::with_seed(1)))?;
    std::fs::write(folder.join("poses.rs"), poses(&mut Rng::with_seed(2)))
}

fn lines<T>(items: impl IntoIterator<Item = T>, line: impl FnMut(T) -> String) -> String {
    items.into_iter().map(line).collect::<Vec<_>>().join("\n")
}

struct Transition {
    event: &'static str,
    /// Empty, or `if` and a condition.
    guard: String,
    action: String,
    target: usize,
}

/// The first leads to the next stance, so that all are reached.
fn transitions(stance: usize, rng: &mut Rng) -> Vec<Transition> {
    let mut events = MOVES;
    rng.shuffle(&mut events);
    let transition = |place: usize| {
        let [tested, read, written] = [(); 3].map(|()| format!("self.gauges[{}]", rng.usize(..4)));
        Transition {
            event: events[place],
            guard: if place % 2 == 1 { format!("if {tested} & {} != 0", 3 << rng.u8(..4)) } else { String::new() },
            action: format!("{written} = {read}.rotate_left({}).wrapping_add({});", rng.u8(1..8), rng.u8(1..)),
            target: if place == 0 { (stance + 1) % STANCES } else { rng.usize(..STANCES) },
        }
    };
    (0..MOVES_IN_A_STANCE).map(transition).collect()
}

fn boxer(rng: &mut Rng) -> String {
    let stances: Vec<_> = (0..STANCES).map(|stance| (stance, transitions(stance, rng))).collect();
    let events = MOVES.join(", ");
    let states = lines(&stances, |(stance, transitions)| {
        let body = lines(transitions, |Transition { event, guard, action, target }| {
            format!("on {event} {guard} => S{target} {{ {action} }}")
        });
        format!("state S{stance} {{ {body} }}")
    });
    let variants = lines(0..STANCES, |stance| format!("S{stance},"));
    let arms = lines(&stances, |(stance, transitions)| {
        lines(transitions, |Transition { event, guard, action, target }| {
            format!("(Stance::S{stance}, BoxerEvent::{event}) {guard} => {{ {action} Stance::S{target} }}")
        })
    });
    let handlers = lines(&stances, |(stance, transitions)| {
        let arms = lines(transitions, |Transition { event, guard, action, target }| {
            format!("BoxerEvent::{event} {guard} => {{ {action} Transition(State::s{target}()) }}")
        });
        format!(
            "#[state]
            fn s{stance}(&mut self, event: &BoxerEvent) -> Outcome<State> {{ match event {{ {arms} _ => Handled }} }}"
        )
    });
    format!(
        r#"fsm_runtime::stateful! {{ struct Boxer {{ gauges: Gauges }} events {{ {events} }} {states} }}

        #[derive(Clone, Copy)]
        enum Stance {{ {variants} }}
        struct ByHand {{ gauges: Gauges, stance: Stance }}
        impl ByHand {{
            fn send(&mut self, event: BoxerEvent) {{ self.stance = match (self.stance, event) {{ {arms} _ => return }}; }}
        }}

        struct Shared {{ gauges: Gauges }}
        #[state_machine(initial = "State::s0()")]
        impl Shared {{ {handlers} }}"#
    )
}

fn poses(rng: &mut Rng) -> String {
    let poses: Vec<_> = (0..POSES).map(|pose| (pose, rng.u32(2..=12), rng.u16(..), (pose + 1) % POSES)).collect();
    let states = lines(&poses, |(pose, frames, picture, next)| {
        format!(
            "state Pose{pose} {{
                fn on_enter(&mut self) {{ self.picture = {picture}; }}
                after {frames} => Pose{next};
            }}"
        )
    });
    let rows = lines(&poses, |(_, frames, picture, next)| {
        format!("Row {{ frames: {frames}, picture: {picture}, next: {next} }},")
    });
    format!(
        "fsm_runtime::stateful! {{ struct Sprite {{ picture: u16 = 0 }} clock u32; {states} }}
        static ROWS: [Row; {POSES}] = [{rows}];"
    )
}
