//! Seeded random statecharts, as data. The build script and the test both make them from the same seeds.

use fastrand::Rng;

pub const CHARTS: u64 = 48;
pub const EVENTS: usize = 4;
/// The number of bits that guards and `when`s can test.
pub const FLAGS: usize = 8;

/// States in source order. The first is the machine itself.
pub type Chart = Vec<State>;

#[derive(Default)]
pub struct State {
    pub parent: usize,
    pub children: Vec<usize>,
    pub has_regions: bool,
    pub has_stack: bool,
    pub is_final: bool,
    pub initial: usize,
    pub on_enter: Option<Effect>,
    pub on_exit: Option<Effect>,
    /// What its definition of the method `poke` does, if it has one.
    pub poke: Option<Effect>,
    pub transitions: Vec<Transition>,
}

/// Something that code asks for, while the step's fuel lasts.
#[derive(Clone, Copy)]
pub enum Effect {
    Nothing,
    Send(usize),
    Goto(usize),
    Push(usize),
    Pop,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trigger {
    Event(usize),
    /// A `buffer` for an event, with its `for`. It has no target and no action.
    Buffer(usize, Option<u32>),
    When,
    After(u32),
    Every(u32),
    /// A sequence that waits this long, and then runs the action. It has no guard and no target.
    Sequence(u32),
    Done,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Plain,
    History,
    DeepHistory,
}

#[derive(Clone, Copy)]
pub struct Transition {
    pub trigger: Trigger,
    /// A flag that must be set. A `when` or a `done` always has one, and its action clears it.
    pub guard: Option<usize>,
    pub target: Option<usize>,
    pub pushes: bool,
    /// If so, it has no target.
    pub pops: bool,
    pub reenter: bool,
    pub entry: Entry,
    pub effect: Option<Effect>,
}

impl Transition {
    const NOTHING: Self = Self {
        trigger: Trigger::When,
        guard: None,
        target: None,
        pushes: false,
        pops: false,
        reenter: false,
        entry: Entry::Plain,
        effect: None,
    };
}

pub fn random(seed: u64) -> Chart {
    let mut rng = Rng::with_seed(seed);
    let mut chart = vec![State::default()];
    let has_no_queue = seed % 8 < 2;
    grow(&mut chart, 0, 0, &mut rng);
    for state in chart.iter_mut().filter(|state| seed % 2 == 1 && !state.has_regions && !state.children.is_empty()) {
        state.has_stack = rng.u8(..4) > 0;
    }
    for state in 0..chart.len() {
        let can_pop = outwards(&chart, state).any(|outer| chart[outer].has_stack);
        let stacked: Vec<_> = (0..chart.len()).map(|state| is_stacked(&chart, state)).collect();
        let effect = |rng: &mut Rng| match (rng.u8(..6), rng.usize(1..stacked.len())) {
            _ if has_no_queue => Effect::Nothing,
            (0..3, _) => Effect::Send(rng.usize(..EVENTS)),
            (3, _) if can_pop => Effect::Pop,
            (4, target) if stacked[target] => Effect::Push(target),
            (_, target) => Effect::Goto(target),
        };
        if state != 0 {
            chart[state].on_enter = (rng.u8(..6) == 0).then(|| effect(&mut rng));
            chart[state].on_exit = (!has_no_queue && rng.u8(..8) == 0).then(|| Effect::Send(rng.usize(..EVENTS)));
        }
        chart[state].poke = (state == 1 || rng.u8(..3) == 0).then(|| effect(&mut rng));
        for _ in 0..rng.usize(..4) {
            let transition = Transition {
                effect: (rng.u8(..5) == 0).then(|| effect(&mut rng)),
                ..transition(&chart, can_pop, &mut rng)
            };
            let hides = |earlier: &Transition| {
                earlier.guard.is_none() && !earlier.pops && earlier.trigger == transition.trigger
            };
            if !matches!(transition.trigger, Trigger::Event(_)) || !chart[state].transitions.iter().any(hides) {
                chart[state].transitions.push(transition);
            }
        }
    }
    if !seed.is_multiple_of(3) {
        add_endings(&mut chart, &mut rng);
    }
    if seed % 5 < 2 {
        add_buffers(&mut chart, &mut rng);
    }
    chart
}

fn add_buffers(chart: &mut Chart, rng: &mut Rng) {
    for State { transitions, .. } in chart {
        let event = rng.usize(..EVENTS);
        let rival = transitions.iter().position(|other| other.trigger == Trigger::Event(event));
        let buffer = Transition {
            trigger: Trigger::Buffer(event, rng.bool().then(|| rng.u32(..9))),
            // Neither may hide the other.
            guard: (rival.is_some() || rng.u8(..4) == 0).then(|| rng.usize(..FLAGS)),
            ..Transition::NOTHING
        };
        if rng.u8(..3) > 0 {
            transitions.insert(rival.unwrap_or(0), buffer);
        }
    }
}

fn add_endings(chart: &mut Chart, rng: &mut Rng) {
    for state in (0..chart.len()).rev() {
        chart[state].is_final = state != 0 && !chart[chart[state].parent].has_regions && rng.u8(..3) == 0;
        let can_pop = outwards(chart, state).any(|outer| chart[outer].has_stack);
        if rng.u8(..3) == 0 {
            let trigger = Trigger::Sequence(rng.u32(1..6));
            let sequence = Transition { trigger, effect: chart[state].poke, ..Transition::NOTHING };
            let position = rng.usize(..=chart[state].transitions.len());
            chart[state].transitions.insert(position, sequence);
        }
        for _ in 0..if can_finish(chart, state) { rng.u8(..3) } else { 0 } {
            let done = Transition {
                trigger: Trigger::Done,
                guard: Some(rng.usize(..FLAGS)),
                ..transition(chart, can_pop, rng)
            };
            chart[state].transitions.extend((done.target.is_some() || done.pops).then_some(done));
        }
    }
}

fn can_finish(chart: &Chart, id: usize) -> bool {
    let State { transitions, children, has_regions, .. } = &chart[id];
    transitions.iter().any(|transition| matches!(transition.trigger, Trigger::Sequence(_)))
        || children.iter().any(|child| chart[*child].is_final)
        || (*has_regions && children.iter().all(|region| can_finish(chart, *region)))
}

/// `state`, the states around it, and the machine itself.
pub fn outwards(chart: &Chart, state: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(state), |inner| (*inner != 0).then(|| chart[*inner].parent))
}

/// Whether `state` is a child of a body with a stack.
pub fn is_stacked(chart: &Chart, state: usize) -> bool {
    state != 0 && chart[chart[state].parent].has_stack
}

fn grow(chart: &mut Chart, parent: usize, depth: u8, rng: &mut Rng) {
    if depth > 0 && (chart.len() > 18 || rng.u8(..5) < depth) {
        return;
    }
    chart[parent].has_regions = rng.u8(..3) == 0;
    for _ in 0..rng.usize(2..4) {
        let child = chart.len();
        chart.push(State { parent, ..State::default() });
        chart[parent].children.push(child);
        grow(chart, child, depth + 1, rng);
    }
    chart[parent].initial = chart[parent].children[rng.usize(..chart[parent].children.len())];
}

fn transition(chart: &Chart, can_pop: bool, rng: &mut Rng) -> Transition {
    let trigger = match rng.u8(..9) {
        0 => Trigger::When,
        8 => Trigger::Every(rng.u32(1..6)),
        1 | 2 => Trigger::After(rng.u32(1..6)),
        _ => Trigger::Event(rng.usize(..EVENTS)),
    };
    let guard = (trigger == Trigger::When || rng.u8(..4) == 0).then(|| rng.usize(..FLAGS));
    let target = (trigger == Trigger::When || rng.u8(..6) > 0).then(|| rng.usize(1..chart.len()));
    let pops = can_pop && rng.u8(..4) == 0;
    let target = target.filter(|_| !pops);
    let pushes = target.is_some_and(|target| is_stacked(chart, target)) && rng.u8(..4) > 0;
    let reenter = target.is_some() && !pushes && rng.u8(..5) == 0;
    let can_restore = target.is_some_and(|target| !chart[target].children.is_empty());
    let entry = [Entry::Plain, Entry::History, Entry::DeepHistory][if can_restore { rng.usize(..3) } else { 0 }];
    Transition { trigger, guard, target, pushes, pops, reenter, entry, effect: None }
}
