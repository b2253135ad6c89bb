//! The rules of statecharts, written as plainly as possible: sets of states, and time one frame after another.

mod moves;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::chart::{self, Chart, Entry, State, Transition, Trigger};
use crate::{Subject, World};

/// A transition's state and its position there.
type Id = (usize, usize);

enum Request {
    Event(usize),
    Move { destination: Destination, owner: Option<usize> },
}

#[derive(Clone, Copy)]
enum Destination {
    Goto(usize),
    Push(usize),
    /// Looks outward from this state.
    Pop(usize),
}

/// A transition that has been picked. A `goto` has no id.
struct Move {
    id: Option<Id>,
    target: Option<usize>,
    entry: Entry,
    /// The active states that it leaves or suspends.
    left: BTreeSet<usize>,
    stacking: Stacking,
}

/// What a move does to the stack, if any, of the state whose child it replaces.
#[derive(Clone, Copy, PartialEq)]
enum Stacking {
    /// Leaves all suspended states but this many.
    Keep(usize),
    Push,
    Pop,
}

/// Some states that are active together, with their clocks.
type Clocks = BTreeMap<usize, u32>;

#[derive(Default)]
pub struct Interpreter {
    chart: Chart,
    world: World,
    active: Clocks,
    /// For each state, its suspended children from the bottom, each with the states that were active in it.
    stacks: Vec<Vec<Clocks>>,
    /// For each state that has been left, the child that history restores.
    last_child: BTreeMap<usize, usize>,
    fired: BTreeSet<Id>,
    /// How many rounds each `every` has had in this visit to its state.
    rounds: BTreeMap<Id, u32>,
    /// The timers whose guard was false in this tick.
    refused: BTreeSet<Id>,
    queue: VecDeque<Request>,
    /// Each buffered event, with the frames that it has left.
    buffered: Vec<(usize, Option<u32>)>,
}

impl Interpreter {
    pub fn new(chart: Chart, world: World) -> Self {
        let mut this = Self { stacks: vec![Vec::new(); chart.len()], chart, world, ..Self::default() };
        this.active.insert(0, 0);
        this.enter(BTreeSet::new(), &Clocks::new());
        this.settle();
        this
    }

    /// The states around `state`, innermost first, up to the machine itself.
    fn around(&self, state: usize) -> Vec<usize> {
        chart::outwards(&self.chart, state).skip(1).collect()
    }

    fn lies_in(&self, inner: usize, outer: usize) -> bool {
        self.around(inner).contains(&outer)
    }

    fn active_in(&self, outer: usize) -> BTreeSet<usize> {
        self.active.keys().copied().filter(|state| self.lies_in(*state, outer)).collect()
    }

    fn transition(&self, (state, position): Id) -> Transition {
        self.chart[state].transitions[position]
    }

    fn allows(&self, source: usize, transition: &Transition) -> bool {
        transition.guard.is_none_or(|flag| self.world.flags[flag])
            && (!transition.pops || self.popping(source).is_some())
    }

    fn true_when(&self, state: usize) -> Option<usize> {
        let transitions = &self.chart[state].transitions;
        let first = transitions
            .iter()
            .position(|transition| transition.trigger == Trigger::When && self.allows(state, transition))?;
        let Transition { reenter, target, .. } = transitions[first];
        (reenter || target.is_none_or(|target| !self.active.contains_key(&target))).then_some(first)
    }

    fn has_finished(&self, id: usize) -> bool {
        let State { transitions, children, has_regions, .. } = &self.chart[id];
        let sequence = transitions.iter().position(|written| matches!(written.trigger, Trigger::Sequence(_)));
        sequence.is_some_and(|position| self.fired.contains(&(id, position)))
            || children.iter().any(|child| self.chart[*child].is_final && self.active.contains_key(child))
            || (*has_regions && children.iter().all(|region| self.has_finished(*region)))
    }

    fn true_done(&self, state: usize) -> Option<usize> {
        let is_true = |written: &Transition| written.trigger == Trigger::Done && self.allows(state, written);
        self.chart[state].transitions.iter().position(is_true).filter(|_| self.has_finished(state))
    }

    /// The moves that take `event`, and the `for` of the first `buffer` that would keep it.
    fn answer(&self, event: usize) -> (Vec<Move>, Option<Option<u32>>) {
        let wants = |state, written: &Transition| {
            matches!(written.trigger, Trigger::Event(own) | Trigger::Buffer(own, _) if own == event)
                && self.allows(state, written)
        };
        let time = |chosen: &Move| match self.transition(chosen.id?).trigger {
            Trigger::Buffer(_, time) => Some(time),
            _ => None,
        };
        let mut moves = self.select(|state| self.chart[state].transitions.iter().position(|it| wants(state, it)));
        let keeper = moves.iter().find_map(time);
        moves.retain(|chosen| time(chosen).is_none());
        (moves, keeper)
    }

    fn is_taken(&self, event: usize) -> bool {
        !self.answer(event).0.is_empty()
    }

    fn offer(&mut self, event: usize) {
        let (moves, keeper) = self.answer(event);
        self.buffered.extend(keeper.filter(|_| moves.is_empty()).map(|time| (event, time)));
        self.take(&moves);
    }

    fn jump(&mut self, destination: Destination) {
        let taken = match destination {
            Destination::Goto(target) => Some(self.entering(target, self.left_for(target), false)),
            Destination::Push(target) => Some(self.entering(target, self.left_for(target), true)),
            Destination::Pop(source) => self.popping(source),
        };
        self.take(taken.as_slice());
    }

    /// Takes whatever comes before the queue's front, and says whether there was anything.
    fn go_ahead_of_the_queue(&mut self) -> bool {
        let mut moves = self.select(|state| self.true_when(state));
        if moves.is_empty() {
            if let Some(position) = self.buffered.iter().position(|(event, _)| self.is_taken(*event)) {
                let (event, _) = self.buffered.remove(position);
                self.offer(event);
                return true;
            }
            if matches!(self.queue.front(), Some(Request::Event(event)) if self.is_taken(*event)) {
                return false;
            }
            moves = self.select(|state| self.true_done(state));
        }
        if moves.is_empty() {
            self.buffered =
                self.buffered.iter().copied().filter(|(event, _)| self.answer(*event).1.is_some()).collect();
        }
        self.take(&moves);
        !moves.is_empty()
    }

    fn settle(&mut self) {
        loop {
            let has_move = self.queue.iter().any(|request| matches!(request, Request::Move { .. }));
            if !has_move && self.go_ahead_of_the_queue() {
                continue;
            }
            match self.queue.pop_front() {
                Some(Request::Event(event)) => self.offer(event),
                Some(Request::Move { destination, .. }) => self.jump(destination),
                None => return,
            }
        }
    }

    /// Fires the timers whose delay has been reached. One that is refused counts as fired until the tick ends.
    fn fire_timers(&mut self) {
        loop {
            let rounds = &self.rounds;
            let all = self.active.iter().flat_map(|(&state, &clock)| {
                self.chart[state].transitions.iter().enumerate().filter_map(move |(position, transition)| {
                    let delay = match transition.trigger {
                        Trigger::After(delay) | Trigger::Sequence(delay) => delay,
                        Trigger::Every(period) => period * (rounds.get(&(state, position)).unwrap_or(&0) + 1),
                        _ => return None,
                    };
                    Some(((state, position), clock.checked_sub(delay)?))
                })
            });
            let waiting = all.filter(|(id, _)| !self.fired.contains(id));
            let first = waiting.max_by_key(|(id, overdue)| (*overdue, self.around(id.0).len(), std::cmp::Reverse(*id)));
            let Some((id, _)) = first else { return };
            let repeats = matches!(self.transition(id).trigger, Trigger::Every(_));
            if repeats {
                *self.rounds.entry(id).or_default() += 1;
            } else {
                self.fired.insert(id);
            }
            if self.allows(id.0, &self.transition(id)) {
                self.take(&[self.written(id)]);
                self.settle();
            } else if !repeats {
                self.refused.insert(id);
            }
        }
    }

    /// Runs the innermost definitions of `poke` in `state`, and says whether there were any.
    fn poke_in(&mut self, state: usize) -> bool {
        let mut has_run = false;
        for child in self.chart[state].children.clone() {
            has_run |= self.active.contains_key(&child) && self.poke_in(child);
        }
        let own = self.chart[state].poke;
        if !has_run && own.is_some() {
            self.run(format!("poke S{state}"), own, state, Some(state));
        }
        has_run || own.is_some()
    }
}

impl Subject for Interpreter {
    fn world(&mut self) -> &mut World {
        &mut self.world
    }

    fn active(&self) -> Vec<usize> {
        self.active_in(0).into_iter().collect()
    }

    fn suspended(&self) -> Vec<usize> {
        let all: BTreeSet<_> = self.stacks.iter().flatten().flat_map(Clocks::keys).copied().collect();
        all.into_iter().collect()
    }

    fn send(&mut self, event: usize) {
        self.settle();
        self.offer(event);
        self.settle();
    }

    fn goto(&mut self, state: usize) {
        self.settle();
        self.jump(Destination::Goto(state));
        self.settle();
    }

    fn push(&mut self, state: usize) {
        self.settle();
        self.jump(Destination::Push(state));
        self.settle();
    }

    fn pop(&mut self) {
        if self.chart.iter().any(|state| state.has_stack) {
            self.settle();
            let leaf = self.active.keys().find(|state| self.chart[**state].children.is_empty());
            self.jump(Destination::Pop(*leaf.unwrap()));
            self.settle();
        }
    }

    fn poke(&mut self) {
        self.settle();
        self.poke_in(0);
        self.settle();
    }

    fn tick(&mut self, frames: u32) {
        self.settle();
        self.fire_timers();
        for _ in 0..frames {
            self.active.values_mut().for_each(|clock| *clock += 1);
            self.buffered.retain(|(_, left)| *left != Some(0));
            self.buffered.iter_mut().flat_map(|(_, left)| left).for_each(|left| *left -= 1);
            self.fire_timers();
        }
        self.fired = &self.fired - &std::mem::take(&mut self.refused);
        self.settle();
    }
}
