//! The one place that runs the user's code: moves, rules and `Debug`. It notes what they reach.

use std::fmt::Debug;
use std::hash::{BuildHasher, Hasher};

use foldhash::HashSet;
use foldhash::quality::FixedState;
use fsm_runtime::probe::situation::{self, Found, Options, Situation};
use fsm_runtime::probe::{Passage, Source, Tally};

use crate::coverage::Coverage;
use crate::panics::catch;
use crate::plan::Plan;
use crate::route::{Cause, Route, Start};
use crate::saves::Recorder;
use crate::words;

/// What a situation is known by.
#[derive(Clone, Copy)]
pub struct Identity {
    /// Two hashes of all that matters, which together are too wide to agree by chance.
    pub key: u128,
    /// The length of its `Debug`.
    pub bytes: usize,
    /// Whether others with its key may have another future.
    pub is_ambiguous: bool,
}

impl Identity {
    fn of(Situation { text, place, times, is_ambiguous, .. }: &Situation) -> Self {
        let hash = |seed| {
            let mut hasher = FixedState::with_seed(seed).build_hasher();
            hasher.write(text.as_bytes());
            hasher.write(place);
            hasher.write(times);
            u128::from(hasher.finish())
        };
        let key = hash(0x243f_6a88_85a3_08d3) << 64 | hash(0xb7e1_5162_8aed_2a6a);
        Self { key, bytes: text.len() + place.len() + times.len(), is_ambiguous: *is_ambiguous }
    }
}

pub struct Player<'a, M> {
    pub plan: &'a Plan<M>,
    pub starts: &'a [Start<M>],
    pub coverage: Coverage,
    pub recorder: Option<&'a mut Recorder<M>>,
    /// How many moves have been made.
    pub moves_made: usize,
    /// The goals whose state the last move entered.
    pub goals_passed: Vec<usize>,
    options: Options,
    tally: Tally,
    /// The last state that the last move entered.
    last_entered: Option<(&'static Source, usize)>,
    /// The place of the situation that was last identified.
    place: Vec<u8>,
    places: HashSet<Box<[u8]>>,
}

impl<'a, M: Clone + Debug> Player<'a, M> {
    /// Float times count to their last bit if `is_exact`.
    pub fn new(plan: &'a Plan<M>, starts: &'a [Start<M>], is_exact: bool) -> Self {
        Self {
            plan,
            starts,
            coverage: Coverage::default(),
            recorder: None,
            moves_made: 0,
            goals_passed: Vec::new(),
            options: Options { is_exact, lists_machines: false },
            tally: Tally::start(),
            last_entered: None,
            place: Vec::new(),
            places: HashSet::default(),
        }
    }

    /// Makes the move at `position`.
    pub fn play(&mut self, machine: &mut M, position: usize) -> Result<(), Cause> {
        let Plan { moves, after_moves, goals, .. } = self.plan;
        self.moves_made += 1;
        self.goals_passed.clear();
        self.last_entered = None;
        let result = catch(|| {
            moves[position].action.borrow_mut()(machine);
            after_moves.iter().for_each(|action| action(machine));
        });
        self.tally.drain(|source, passage| {
            self.coverage.add(source, passage);
            let Passage::State(state) = passage else { return };
            self.last_entered = Some((source, state));
            for (position, goal) in goals.iter().enumerate() {
                if goal.state.is_some_and(|(chart, wanted)| wanted == state && chart.states == (source.chart)().states)
                {
                    self.goals_passed.push(position);
                }
            }
        });
        Ok(result?)
    }

    pub fn check_rules(&self, machine: &M) -> Result<(), Cause> {
        let broken = self.ask(|| self.plan.rules.iter().position(|rule| !(rule.holds)(machine)))?;
        broken.map_or(Ok(()), |rule| Err(Cause::Rule(rule)))
    }

    pub fn is_at_goal(&self, machine: &M, goal: usize) -> Result<bool, Cause> {
        self.ask(|| (self.plan.goals[goal].condition.holds)(machine))
    }

    /// A condition may step a clone to see what would happen, which reaches nothing.
    fn ask<R>(&self, question: impl FnOnce() -> R) -> Result<R, Cause> {
        let answer = catch(question);
        self.tally.drain(|_, _| {});
        Ok(answer?)
    }

    pub fn identify(&mut self, machine: &M) -> Result<Identity, Cause> {
        Ok(catch(|| {
            situation::read(machine, self.options, |situation| {
                let identity = Identity::of(situation);
                std::mem::swap(&mut self.place, &mut situation.place);
                identity
            })
        })?)
    }

    /// Takes note of the place of `machine`, which was the last to be identified, and records a save if that is new.
    pub fn visit(&mut self, machine: &M, route: impl FnOnce() -> Route) {
        let is_new = !self.places.contains(self.place.as_slice());
        if is_new {
            self.places.insert(self.place.as_slice().into());
            machines_in(machine).iter().for_each(|found| self.coverage.add_found(found));
        }
        let Some(recorder) = &mut self.recorder else { return };
        // A table's `Debug` is the user's own, so its state is no part of the place, and is known only by its entry.
        let in_table = self.last_entered.filter(|(source, _)| !self.coverage.was_found(source));
        let is_new_to_table = in_table.is_some_and(|(source, state)| recorder.is_first_visit(source, state));
        if is_new || is_new_to_table {
            let route = route();
            let names = route.moves.iter().map(|position| self.plan.moves[*position].name.as_str());
            let moves = words::route(self.starts[route.start].save.as_deref(), names);
            recorder.add(machine, states_of(machine), moves);
        }
    }
}

fn machines_in(value: &dyn Debug) -> Vec<Found> {
    let options = Options { is_exact: true, lists_machines: true };
    situation::read(value, options, |situation| std::mem::take(&mut situation.machines))
}

/// The states of the machines in `value`. If it shows none, as a table does not, it is all of `value`.
pub fn states_of(value: &dyn Debug) -> String {
    match catch(|| machines_in(value)) {
        Ok(machines) if !machines.is_empty() => words::states(&machines),
        _ => debug_of(value),
    }
}

pub fn debug_of(value: &dyn Debug) -> String {
    catch(|| format!("{value:?}")).unwrap_or_else(|_| "(its `Debug` panics)".to_owned())
}
