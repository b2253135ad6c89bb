//! Writes random machines, each before and after a patch. `PATCH_SEED` gives other ones.

mod machine;

use std::fmt::Write;
use std::path::Path;

use fastrand::Rng;
use machine::{Machine, Step, Timer, Value};

/// Changes a machine. The number is 0 or 1, and picks the item to change.
type Edit = fn(&mut Machine, usize);

fn rename(value: &mut Value, has_alias: bool) {
    if has_alias {
        value.attribute = format!("#[serde(alias = {:?})]", value.name);
    }
    value.name.push_str("_renamed");
}

fn new_value(id: u32, attribute: &str) -> Value {
    Value { id, name: format!("value_{id}"), attribute: attribute.into(), is_new: true, ..Value::default() }
}

fn replace_timer(machine: &mut Machine, at: usize, attribute: &str) {
    machine.timers[at] = Timer { id: 19, delay: 11, attribute: attribute.into(), ..Timer::default() };
}

fn label_the_waits(machine: &mut Machine, _: usize) {
    machine.steps.iter_mut().for_each(|step| step.label = format!("'step_{}:", step.id));
}

/// Edits of timers that every save with names must outlive.
const HARMLESS_TO_TIMERS: [Edit; 8] = [
    |machine, at| machine.timers[at].delay += 10,
    |machine, at| machine.timers[at].more_code = "self.log.reserve(1);",
    |machine, at| machine.timers[at].guard = "if self.log.len() < 99",
    |machine, at| machine.timers[at].label = "'reward:".into(),
    |machine, _| machine.timers.reverse(),
    |machine, at| _ = machine.timers.remove(at),
    |machine, at| machine.timers.insert(at, Timer { id: 19, delay: 11, ..Timer::default() }),
    |machine, at| replace_timer(machine, at, "#[serde(default)]"),
];

/// The same for kept fields and the sequence.
const HARMLESS_TO_VALUES: [Edit; 10] = [
    |machine, at| rename(&mut machine.kept[at], true),
    |machine, at| {
        rename(&mut machine.kept[at], true);
        machine.kept[at].is_outside = true;
    },
    |machine, at| _ = machine.kept.remove(at),
    |machine, at| machine.kept.insert(at, new_value(29, "")),
    |machine, at| machine.kept[at] = new_value(29, "#[serde(default)]"),
    |machine, at| rename(&mut machine.locals[at], true),
    |machine, at| machine.steps[at].delay += 10,
    |machine, at| machine.steps[at].more_code = "self.log.reserve(1);",
    label_the_waits,
    |machine, _| {
        machine.has_sequence_outside = true;
        machine.sequence_attribute = "#[serde(alias = \"Camp\")]";
    },
];

/// Edits after which a load may be an error.
const DOUBTFUL: [Edit; 9] = [
    |machine, at| replace_timer(machine, at, ""),
    |machine, at| machine.timers[at].is_outside = true,
    |machine, at| {
        machine.timers[at].delay += 10;
        machine.timers[at].more_code = "self.log.reserve(1);";
    },
    |machine, at| rename(&mut machine.kept[at], false),
    |machine, at| machine.kept[at].is_outside = true,
    |machine, at| rename(&mut machine.locals[at], false),
    |machine, at| machine.steps.swap(at, 2),
    |machine, at| machine.steps.insert(at, Step { id: 49, delay: 1, ..Step::default() }),
    |machine, _| machine.has_sequence_outside = true,
];

fn main() {
    println!("cargo::rerun-if-env-changed=PATCH_SEED");
    let seed = std::env::var("PATCH_SEED").map_or(0, |seed| seed.parse().expect("`PATCH_SEED` is a number"));
    let mut random = Rng::with_seed(seed);
    let mut for_timers = HARMLESS_TO_TIMERS;
    random.shuffle(&mut for_timers);
    let harmless = HARMLESS_TO_VALUES.into_iter().zip(for_timers.into_iter().cycle());
    let harmless = harmless.map(|(one, other)| (vec![one, other], true));
    let mut cases = String::new();
    for (number, (edits, must_fit)) in harmless.chain(DOUBTFUL.map(|edit| (vec![edit], false))).enumerate() {
        let old = Machine::random(&mut random);
        let mut new = old.clone();
        edits.iter().for_each(|edit| edit(&mut new, random.usize(..2)));
        let ids = |values: &[Value]| values.iter().filter(|it| !it.is_new).map(|it| it.id).collect::<Vec<_>>();
        let expected = format!("must_fit: {must_fit}, kept: &{:?}, locals: &{:?}", ids(&new.kept), ids(&new.locals));
        writeln!(cases, "patch!(patch_{number}, Expected {{ {expected} }}, {{ {old} }}, {{ {new} }});").unwrap();
    }
    std::fs::write(Path::new(&std::env::var("OUT_DIR").unwrap()).join("patches.rs"), cases).unwrap();
}
