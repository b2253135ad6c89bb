//! Chooses transitions and takes them: exits, actions and entries.

use std::collections::BTreeSet;

use super::{Clocks, Destination, Id, Interpreter, Move, Request, Stacking};
use crate::chart::{self, Effect, Entry, Transition, Trigger};

impl Interpreter {
    /// The states that entering `target` leaves.
    pub(super) fn left_for(&self, target: usize) -> BTreeSet<usize> {
        let stays = self.around(target).into_iter().find(|outer| self.active.contains_key(outer)).unwrap();
        if self.chart[stays].has_regions { &self.active_in(target) | &[target].into() } else { self.active_in(stays) }
    }

    pub(super) fn popping(&self, source: usize) -> Option<Move> {
        let has_suspended = |state: &usize| self.active.contains_key(state) && !self.stacks[*state].is_empty();
        let owner = chart::outwards(&self.chart, source).find(has_suspended)?;
        let target = self.stacks[owner].last()?.keys().next().copied();
        Some(Move { id: None, target, entry: Entry::Plain, left: self.active_in(owner), stacking: Stacking::Pop })
    }

    /// A move to `target` that replaces the states in `left`.
    pub(super) fn entering(&self, target: usize, left: BTreeSet<usize>, pushes: bool) -> Move {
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

    pub(super) fn written(&self, id: Id) -> Move {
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
    pub(super) fn select(&self, choose: impl Fn(usize) -> Option<usize>) -> Vec<Move> {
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
    pub(super) fn run(&mut self, line: String, effect: Option<Effect>, source: usize, owner: Option<usize>) {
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

    pub(super) fn take(&mut self, moves: &[Move]) {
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
    pub(super) fn enter(&mut self, named: BTreeSet<usize>, resumed: &Clocks) {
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
}
