//! The items of large machines.

/// States in a ring, each with one transition.
pub fn ring(states: usize, events: usize) -> String {
    let names: Vec<String> = (0..events).map(|event| format!("E{event}")).collect();
    let state = |state: usize| format!("state S{state} {{ on E{} => S{}; }}\n", state % events, (state + 1) % states);
    format!("events {{ {} }}\n{}", names.join(", "), (0..states).map(state).collect::<String>())
}

/// States inside each other, whose innermost adds up a field of each.
pub fn nest(levels: usize) -> String {
    let open: String = (0..levels).map(|level| format!("state S{level} {{ field f{level}: u32 = 1;\n")).collect();
    let fields: Vec<String> = (0..levels.min(32)).map(|level| format!("self.f{level}")).collect();
    format!("{open} fn total(&self) -> u32 {{ {} }} {}", fields.join(" + "), "}".repeat(levels))
}

/// Regions that each hold a ring of states.
pub fn regions(regions: usize, states: usize) -> String {
    let region = |region: usize| {
        let state =
            |state: usize| format!("state R{region}S{state} {{ on Next => R{region}S{}; }}\n", (state + 1) % states);
        format!("region R{region} {{ {} }}\n", (0..states).map(state).collect::<String>())
    };
    format!("events {{ Next }}\n{}", (0..regions).map(region).collect::<String>())
}

/// States that each have a `cfg` of their own. Those with odd numbers are switched on.
pub fn conditional(states: usize) -> String {
    let state = |state: usize| {
        let padding = "all(), ".repeat(state);
        format!("#[cfg(all({padding}{}))] state S{state};\n", state % 2 == 1)
    };
    (0..states).map(state).collect()
}

/// A state's sequence, and `length` named ones. Each but the last has `code`, in which `next` is the one after it.
pub fn chain(length: usize, code: &str) -> String {
    let calling = |callee: usize| code.replace("next", &format!("link{callee}"));
    let links: String =
        (1..length).map(|link| format!("sequence link{link}() {{ {} }}\n", calling(link + 1))).collect();
    format!("{links} sequence link{length}() {{ wait 1.0; }} state Going {{ sequence {{ {} }} }}", calling(1))
}
