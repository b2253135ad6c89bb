//! The rules of statecharts, written as plainly as possible: sets of states, and time one frame after another.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::chart::{Chart, Effect, Entry, Transition, Trigger};
use crate::{Subject, World};

/// A transition's state and its position there.
type Id = (usize, usize);

enum Request {
    Event(usize),
    Goto { target: usize, owner: Option<usize> },
}

/// A transition that has been picked. A `goto` has no id.
struct Move {
    id: Option<Id>,
    target: Option<usize>,
    entry: Entry,
    left: BTreeSet<usize>,
}

pub struct Interpreter {
    chart: Chart,
    world: World,
    /// The active states, with their clocks.
    active: BTreeMap<usize, u32>,
    /// For each state that has been left, the states that were active then.
    last_visit: BTreeMap<usize, BTreeSet<usize>>,
    fired: BTreeSet<Id>,
    queue: VecDeque<Request>,
}

impl Interpreter {
    pub fn new(chart: Chart, world: World) -> Self {
        let (last_visit, fired, queue) = Default::default();
        let mut this = Self { chart, world, active: BTreeMap::from([(0, 0)]), last_visit, fired, queue };
        this.enter(BTreeSet::new());
        this.settle();
        this
    }

    /// The states around `state`, innermost first, up to the machine itself.
    fn around(&self, state: usize) -> Vec<usize> {
        std::iter::successors(Some(state), |inner| (*inner != 0).then(|| self.chart[*inner].parent)).skip(1).collect()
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

    fn allows(&self, transition: &Transition) -> bool {
        transition.guard.is_none_or(|flag| self.world.flags[flag])
    }

    /// The states that entering `target` leaves.
    fn left_for(&self, target: usize) -> BTreeSet<usize> {
        let stays = self.around(target).into_iter().find(|outer| self.active.contains_key(outer)).unwrap();
        if self.chart[stays].has_regions { &self.active_in(target) | &[target].into() } else { self.active_in(stays) }
    }

    fn written(&self, id: Id) -> Move {
        let Transition { target, reenter, entry, .. } = self.transition(id);
        let left = match target {
            Some(target) if reenter => {
                let is_domain = |outer: &usize| self.lies_in(target, *outer) && !self.chart[*outer].has_regions;
                self.active_in(self.around(id.0).into_iter().find(is_domain).unwrap_or(0))
            }
            Some(target) => self.left_for(target),
            None => BTreeSet::new(),
        };
        Move { id: Some(id), target, entry, left }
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

    fn run(&mut self, line: String, effect: Option<Effect>, owner: Option<usize>) {
        self.world.log.push(line);
        match effect.filter(|_| self.world.burn()) {
            Some(Effect::Send(event)) => self.queue.push_back(Request::Event(event)),
            Some(Effect::Goto(target)) => self.queue.push_back(Request::Goto { target, owner }),
            None => {}
        }
    }

    fn take(&mut self, moves: &[Move]) {
        let left: BTreeSet<usize> = moves.iter().flat_map(|taken| taken.left.clone()).collect();
        for &state in left.iter().rev() {
            self.last_visit.insert(state, self.active_in(state));
            self.run(format!("exit S{state}"), self.chart[state].on_exit, Some(state));
        }
        for id in moves.iter().filter_map(|taken| taken.id) {
            let Transition { trigger, guard, target, effect, .. } = self.transition(id);
            if let (Trigger::When, Some(flag)) = (trigger, guard) {
                self.world.flags[flag] = false;
            }
            self.run(format!("action S{}.{}", id.0, id.1), effect, target.is_none().then_some(id.0));
        }
        for taken in moves {
            let from = taken.left.iter().find(|state| self.chart[**state].children.is_empty());
            self.world.log.extend(from.zip(taken.target).map(|(from, to)| format!("S{from} to S{to}")));
        }
        self.queue
            .retain(|request| !matches!(request, Request::Goto { owner: Some(owner), .. } if left.contains(owner)));
        self.fired.retain(|(state, _)| !left.contains(state));
        self.active.retain(|state, _| !left.contains(state));
        let mut named = BTreeSet::new();
        for (target, entry) in moves.iter().filter_map(|taken| Some((taken.target?, taken.entry))) {
            let is_restored = |state: &&usize| match entry {
                Entry::Plain => false,
                Entry::History => self.chart[**state].parent == target,
                Entry::DeepHistory => true,
            };
            named.extend(self.last_visit.get(&target).into_iter().flatten().filter(is_restored));
            named.extend([target].into_iter().chain(self.around(target)));
        }
        self.enter(named);
    }

    /// Enters the `named` states, and whatever else it takes to make the active states complete.
    fn enter(&mut self, named: BTreeSet<usize>) {
        let mut wanted: BTreeSet<usize> = named.into_iter().chain(self.active.keys().copied()).collect();
        for (id, state) in self.chart.iter().enumerate() {
            if wanted.contains(&id) && state.has_regions {
                wanted.extend(&state.children);
            } else if wanted.contains(&id) && !state.children.iter().any(|child| wanted.contains(child)) {
                wanted.extend((!state.children.is_empty()).then_some(state.initial));
            }
        }
        wanted.retain(|state| !self.active.contains_key(state));
        for state in wanted {
            self.active.insert(state, 0);
            self.run(format!("enter S{state}"), self.chart[state].on_enter, Some(state));
        }
    }

    fn true_when(&self, state: usize) -> Option<usize> {
        let transitions = &self.chart[state].transitions;
        let first =
            transitions.iter().position(|transition| transition.trigger == Trigger::When && self.allows(transition))?;
        let Transition { reenter, target, .. } = transitions[first];
        (reenter || !self.active.contains_key(&target?)).then_some(first)
    }

    fn offer(&mut self, event: usize) {
        let takes = |transition: &Transition| transition.trigger == Trigger::Event(event) && self.allows(transition);
        let moves = self.select(|state| self.chart[state].transitions.iter().position(takes));
        self.take(&moves);
    }

    fn jump(&mut self, target: usize) {
        self.take(&[Move { id: None, target: Some(target), entry: Entry::Plain, left: self.left_for(target) }]);
    }

    fn settle(&mut self) {
        loop {
            let whens = self.select(|state| self.true_when(state));
            if !whens.is_empty() && !matches!(self.queue.front(), Some(Request::Goto { .. })) {
                self.take(&whens);
                continue;
            }
            match self.queue.pop_front() {
                Some(Request::Event(event)) => self.offer(event),
                Some(Request::Goto { target, .. }) => self.jump(target),
                None => return,
            }
        }
    }

    /// Fires the timers whose delay has been reached. One that is `refused` counts as fired until the tick ends.
    fn fire_timers(&mut self, refused: &mut BTreeSet<Id>) {
        loop {
            let all = self.active.iter().flat_map(|(&state, &clock)| {
                self.chart[state].transitions.iter().enumerate().filter_map(move |(position, transition)| {
                    let Trigger::After(delay) = transition.trigger else { return None };
                    Some(((state, position), clock.checked_sub(delay)?))
                })
            });
            let waiting = all.filter(|(id, _)| !self.fired.contains(id));
            let first = waiting.max_by_key(|(id, overdue)| (*overdue, self.around(id.0).len(), std::cmp::Reverse(*id)));
            let Some((id, _)) = first else { return };
            self.fired.insert(id);
            if self.allows(&self.transition(id)) {
                refused.remove(&id);
                self.take(&[self.written(id)]);
                self.settle();
            } else {
                refused.insert(id);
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
            self.run(format!("poke S{state}"), own, Some(state));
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

    fn send(&mut self, event: usize) {
        self.offer(event);
        self.settle();
    }

    fn goto(&mut self, state: usize) {
        self.jump(state);
        self.settle();
    }

    fn poke(&mut self) {
        self.poke_in(0);
        self.settle();
    }

    fn tick(&mut self, frames: u32) {
        let mut refused = BTreeSet::new();
        self.fire_timers(&mut refused);
        for _ in 0..frames {
            self.active.values_mut().for_each(|clock| *clock += 1);
            self.fire_timers(&mut refused);
        }
        self.fired.retain(|id| !refused.contains(id));
        self.settle();
    }
}
