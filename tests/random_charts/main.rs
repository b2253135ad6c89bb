//! Compares generated machines with a plain interpreter, on random charts and random play.

mod chart;
#[cfg(feature = "explore")]
mod exploring;
mod interpreter;

use chart::{EVENTS, FLAGS};
use fastrand::Rng;
use interpreter::Interpreter;

const STEPS: usize = 400;

/// What a chart's guards read and its code writes.
#[derive(Debug, Clone, Default)]
pub struct World {
    log: Vec<String>,
    flags: [bool; FLAGS],
    /// How many more requests code may make in this step, so that every step ends.
    fuel: u8,
}

impl World {
    fn burn(&mut self) -> bool {
        self.fuel.checked_sub(1).inspect(|rest| self.fuel = *rest).is_some()
    }
}

/// A generated machine or the interpreter. States are numbered from 1.
trait Subject {
    fn world(&mut self) -> &mut World;
    fn active(&self) -> Vec<usize>;
    fn suspended(&self) -> Vec<usize>;
    fn send(&mut self, event: usize);
    fn goto(&mut self, state: usize);
    fn push(&mut self, state: usize);
    fn pop(&mut self);
    fn poke(&mut self);
    fn tick(&mut self, frames: u32);
}

/// A generated machine.
#[cfg_attr(not(feature = "explore"), expect(dead_code))]
trait Generated: Subject + std::fmt::Debug {
    fn copy(&self) -> Box<dyn Generated>;
}

impl<M: Subject + std::fmt::Debug + Clone + 'static> Generated for M {
    fn copy(&self) -> Box<dyn Generated> {
        Box::new(self.clone())
    }
}

macro_rules! subjects {
    ($($module:ident),*) => {
        const MACHINES: &[fn(World) -> Box<dyn Generated>] = &[$(|world| Box::new($module::Machine::new(world))),*];

        $(impl Subject for $module::Machine {
            fn world(&mut self) -> &mut World {
                &mut self.world
            }
            fn active(&self) -> Vec<usize> {
                self.active().map(|state| state.index() + 1).collect()
            }
            fn suspended(&self) -> Vec<usize> {
                let all = $module::MachineState::ALL.into_iter();
                all.filter(|state| self.is_suspended(*state)).map(|state| state.index() + 1).collect()
            }
            fn send(&mut self, event: usize) {
                self.send($module::MachineEvent::ALL[event]);
            }
            fn goto(&mut self, state: usize) {
                self.goto($module::MachineState::ALL[state - 1]);
            }
            fn push(&mut self, state: usize) {
                self.push($module::MachineState::ALL[state - 1]);
            }
            fn pop(&mut self) {
                self.pop();
            }
            fn poke(&mut self) {
                self.poke();
            }
            fn tick(&mut self, frames: u32) {
                self.tick(frames);
            }
        })*
    };
}

include!(concat!(env!("OUT_DIR"), "/random_charts.rs"));

/// Takes one random step, and returns what it was.
fn play(subject: &mut dyn Subject, states: usize, mut rng: Rng) -> String {
    let world = subject.world();
    world.log.clear();
    world.fuel = rng.u8(..5);
    world.flags[rng.usize(..FLAGS)] = rng.bool();
    let (event, state, frames) = (rng.usize(..EVENTS), rng.usize(1..states), rng.u32(..7));
    let (name, ()) = match rng.u8(..11) {
        0 => (format!("goto S{state}"), subject.goto(state)),
        1 => ("poke".to_owned(), subject.poke()),
        2 | 3 => (format!("tick {frames}"), subject.tick(frames)),
        4 | 5 => (format!("push S{state}"), subject.push(state)),
        6 => ("pop".to_owned(), subject.pop()),
        _ => (format!("send E{event}"), subject.send(event)),
    };
    name
}

#[test]
fn machines_do_what_the_interpreter_does() {
    assert_eq!(MACHINES.len() as u64, chart::CHARTS);
    for (seed, new_machine) in (0..).zip(MACHINES) {
        let (chart, fresh) = (chart::random(seed), || World { fuel: 3, ..World::default() });
        let (states, mut rng) = (chart.len(), Rng::with_seed(seed));
        let (mut machine, mut interpreter) = (new_machine(fresh()), Interpreter::new(chart, fresh()));
        let mut last = "start".to_owned();
        for step in 0..STEPS {
            assert_eq!(machine.world().log, interpreter.world().log, "chart {seed}, step {step}: {last}");
            assert_eq!(machine.active(), interpreter.active(), "chart {seed}, step {step}: {last}");
            assert_eq!(machine.suspended(), interpreter.suspended(), "chart {seed}, step {step}: {last}");
            let choices = rng.fork();
            last = play(&mut *machine, states, choices.clone());
            play(&mut interpreter, states, choices);
        }
    }
}

#[test]
fn every_entry_has_exactly_one_exit() {
    for (seed, new_machine) in (0..).zip(MACHINES) {
        let (states, mut rng) = (chart::random(seed).len(), Rng::with_seed(!seed));
        let (mut machine, mut entered) = (new_machine(World::default()), std::collections::BTreeSet::new());
        for _ in 0..STEPS {
            for (deed, state) in machine.world().log.iter().filter_map(|line| line.split_once(" S")) {
                match deed {
                    "enter" => assert!(entered.insert(state.parse().unwrap()), "chart {seed} entered S{state} twice"),
                    "exit" => assert!(entered.remove(&state.parse().unwrap()), "chart {seed} left S{state} twice"),
                    _ => {}
                }
            }
            assert_eq!(entered, machine.active().into_iter().chain(machine.suspended()).collect(), "chart {seed}");
            play(&mut *machine, states, rng.fork());
        }
    }
}
