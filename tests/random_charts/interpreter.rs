//! The rules of statecharts, written as plainly as possible: sets of states, and time one frame after another.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::chart::{self, Chart, Effect, Entry, State, Transition, Trigger};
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

    /// The states that entering `target` leaves.
    fn left_for(&self, target: usize) -> BTreeSet<usize> {
        let stays = self.around(target).into_iter().find(|outer| self.active.contains_key(outer)).unwrap();
        if self.chart[stays].has_regions { &self.active_in(target) | &[target].into() } else { self.active_in(stays) }
    }

    fn popping(&self, source: usize) -> Option<Move> {
        let has_suspended = |state: &usize| self.active.contains_key(state) && !self.stacks[*state].is_empty();
        let owner = chart::outwards(&self.chart, source).find(has_suspended)?;
        let target = self.stacks[owner].last()?.keys().next().copied();
        Some(Move { id: None, target, entry: Entry::Plain, left: self.active_in(owner), stacking: Stacking::Pop })
    }

    /// A move to `target` that replaces the states in `left`.
    fn entering(&self, target: usize, left: BTreeSet<usize>, pushes: bool) -> Move {
        let old = *left.first().unwrap();
        let (owner, stays_inside) = (self.chart[old].parent, old == target || self.lies_in(target, old));
        let stack = &self.stacks[owner];
        let pushes = pushes && self.chart[target].parent == owner && self.chart[owner].has_stack;
        let stacking = match stack.iter().position(|suspended| suspended.contains_key(&target)) {
            _ if stays_inside => Stacking::Keep(stack.len()),
            Some(height) if pushes => Stacking::Keep(height),
            None if pushes => Stacking::Push,
            _ => Stacking::Keep(0),
        };
        Move { id: None, target: Some(target), entry: Entry::Plain, left, stacking }
    }

    fn written(&self, id: Id) -> Move {
        let Transition { target, pushes, pops, reenter, entry, .. } = self.transition(id);
        let left = match target {
            Some(target) if reenter => {
                let is_domain = |outer: &usize| self.lies_in(target, *outer) && !self.chart[*outer].has_regions;
                self.active_in(self.around(id.0).into_iter().find(is_domain).unwrap_or(0))
            }
            Some(target) => self.left_for(target),
            None => BTreeSet::new(),
        };
        let taken = match target {
            Some(target) => self.entering(target, left, pushes),
            None if pops => self.popping(id.0).unwrap(),
            None => Move { id: None, target, entry, left, stacking: Stacking::Keep(0) },
        };
        Move { id: Some(id), entry, ..taken }
    }

    /// Lets each innermost state pick with `choose`, and settles conflicts.
    fn select(&self, choose: impl Fn(usize) -> Option<usize>) -> Vec<Move> {
        let mut picked: Vec<Id> = Vec::new();
        for &leaf in self.active.keys().filter(|state| self.chart[**state].children.is_empty()) {
            let pick = [leaf].into_iter().chain(self.around(leaf)).find_map(|state| Some((state, choose(state)?)));
            picked.extend(pick.filter(|pick| !picked.contains(pick)));
        }
        let mut moves: Vec<Move> = Vec::new();
        for id in picked {
            let new = self.written(id);
            let clashes = |old: &Move| !old.left.is_disjoint(&new.left);
            if moves.iter().filter(|old| clashes(old)).all(|old| self.lies_in(id.0, old.id.unwrap().0)) {
                moves.retain(|old| !clashes(old));
                moves.push(new);
            }
        }
        moves
    }

    /// Runs code that is written in `source`.
    fn run(&mut self, line: String, effect: Option<Effect>, source: usize, owner: Option<usize>) {
        self.world.log.push(line);
        let destination = match effect.filter(|_| self.world.burn()) {
            Some(Effect::Send(event)) => return self.queue.push_back(Request::Event(event)),
            Some(Effect::Goto(target)) => Destination::Goto(target),
            Some(Effect::Push(target)) => Destination::Push(target),
            Some(Effect::Pop) => Destination::Pop(source),
            Some(Effect::Nothing) | None => return,
        };
        self.queue.push_back(Request::Move { destination, owner });
    }

    /// Runs `on_exit` for `states`, and for all that is suspended in them.
    fn exit(&mut self, states: &BTreeSet<usize>) {
        for &state in states.iter().rev() {
            let bottom = self.stacks[state].first().and_then(|suspended| suspended.keys().next());
            let child = bottom.or_else(|| self.chart[state].children.iter().find(|child| states.contains(child)));
            self.last_child.extend(child.map(|child| (state, *child)));
            self.exit_suspended(state, 0);
            self.run(format!("exit S{state}"), self.chart[state].on_exit, state, Some(state));
            self.fired.retain(|(source, _)| *source != state);
            self.rounds.retain(|(source, _), _| *source != state);
            self.refused.retain(|(source, _)| *source != state);
        }
    }

    fn exit_suspended(&mut self, owner: usize, kept: usize) {
        for suspended in self.stacks[owner].split_off(kept).into_iter().rev() {
            self.exit(&suspended.into_keys().collect());
        }
    }

    /// Runs the hooks of the states that give way to a move.
    fn give_way(&mut self, Move { left, stacking, .. }: &Move) {
        let owner = self.chart[*left.first().unwrap()].parent;
        if *stacking == Stacking::Push {
            for &state in left.iter().rev() {
                self.run(format!("suspend S{state}"), self.chart[state].on_exit, state, Some(state));
                self.refused.extract_if(.., |id| id.0 == state).for_each(|id| _ = self.fired.remove(&id));
            }
            return self.stacks[owner].push(left.iter().map(|state| (*state, self.active[state])).collect());
        }
        self.exit(left);
        if let Stacking::Keep(kept) = stacking {
            self.exit_suspended(owner, *kept);
        }
    }

    /// The states that history restores inside `state`.
    fn restored(&self, state: usize, is_deep: bool) -> Vec<usize> {
        let inside = if self.chart[state].has_regions {
            &self.chart[state].children[..]
        } else {
            self.last_child.get(&state).map_or(&[][..], std::slice::from_ref)
        };
        let deeper = inside.iter().filter(|_| is_deep).flat_map(|child| self.restored(*child, true));
        deeper.chain(inside.iter().copied()).collect()
    }

    fn take(&mut self, moves: &[Move]) {
        let left: BTreeSet<usize> = moves.iter().flat_map(|taken| taken.left.clone()).collect();
        let mut in_order: Vec<_> = moves.iter().filter(|taken| taken.target.is_some()).collect();
        in_order.sort_by_key(|taken| taken.left.first());
        in_order.iter().rev().for_each(|taken| self.give_way(taken));
        for id in moves.iter().filter_map(|taken| taken.id) {
            let Transition { trigger, guard, target, pops, effect, .. } = self.transition(id);
            if let (Trigger::When | Trigger::Done, Some(flag)) = (trigger, guard) {
                self.world.flags[flag] = false;
            }
            self.run(format!("action S{}.{}", id.0, id.1), effect, id.0, (target.is_none() && !pops).then_some(id.0));
        }
        for taken in moves {
            let from = taken.left.iter().find(|state| self.chart[**state].children.is_empty());
            self.world.log.extend(from.zip(taken.target).map(|(from, to)| format!("S{from} to S{to}")));
        }
        for taken in moves {
            self.queue.retain_mut(|request| match request {
                Request::Move { destination, owner } if owner.is_some_and(|owner| taken.left.contains(&owner)) => {
                    *owner = None;
                    taken.stacking == Stacking::Pop && !matches!(destination, Destination::Goto(_))
                }
                _ => true,
            });
        }
        self.active.retain(|state, _| !left.contains(state));
        let (mut named, mut resumed) = (BTreeSet::new(), Clocks::new());
        for (target, Move { entry, stacking, .. }) in moves.iter().filter_map(|taken| Some((taken.target?, taken))) {
            if *stacking == Stacking::Pop {
                resumed.extend(self.stacks[self.chart[target].parent].pop().unwrap());
            }
            if *entry != Entry::Plain {
                named.extend(self.restored(target, *entry == Entry::DeepHistory));
            }
            named.extend(chart::outwards(&self.chart, target));
        }
        self.enter(named, &resumed);
    }

    /// Enters the `named` states, and whatever else it takes to make the active states complete.
    fn enter(&mut self, named: BTreeSet<usize>, resumed: &Clocks) {
        let mut wanted: BTreeSet<usize> =
            named.into_iter().chain(self.active.keys().chain(resumed.keys()).copied()).collect();
        for (id, state) in self.chart.iter().enumerate() {
            if wanted.contains(&id) && state.has_regions {
                wanted.extend(&state.children);
            } else if wanted.contains(&id) && !state.children.iter().any(|child| wanted.contains(child)) {
                wanted.extend((!state.children.is_empty()).then_some(state.initial));
            }
        }
        wanted.retain(|state| !self.active.contains_key(state));
        for state in wanted {
            let (deed, clock) = resumed.get(&state).map_or(("enter", 0), |clock| ("resume", *clock));
            self.active.insert(state, clock);
            self.run(format!("{deed} S{state}"), self.chart[state].on_enter, state, Some(state));
        }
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
