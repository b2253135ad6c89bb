//! Seeded random play, for what lies beyond the search.

use std::collections::{HashSet, VecDeque};
use std::fmt::Debug;

use fastrand::Rng;

use crate::player::Player;
use crate::route::{Cause, Finding, Route};
use crate::search::Search;

/// The most situations that a dead end can have, if random play is to prove it.
const LARGEST_TRAP: usize = 500;
/// As a power of two.
const LONGEST_GAME: u32 = 14;

/// Plays games until the moves are used up. Half of them begin at a start, and half where the search ended.
pub fn play<M: Clone + Debug>(player: &mut Player<'_, M>, search: &Search<M>) -> Result<(), Finding> {
    let plan = player.plan;
    let mut rng = Rng::with_seed(plan.seed);
    let mut played = 0;
    let mut spent_on_proofs = 0;
    while played < plan.random_moves && !plan.moves.is_empty() {
        let (mut machine, route) = if rng.bool() && !search.frontier.is_empty() {
            let pending = &search.frontier[below(search.frontier.len(), &mut rng)];
            (pending.machine.clone(), search.graph.route(pending.node))
        } else {
            let start = below(player.starts.len(), &mut rng);
            (player.starts[start].machine.clone(), Route { start, moves: Vec::new() })
        };
        let length = some_length(LONGEST_GAME, &mut rng).min(plan.random_moves - played);
        played += length;
        let route = game(player, &mut machine, route, length, &mut rng)?;

        if spent_on_proofs <= played / 2 {
            let before = player.moves_made;
            if let Some(goal) = (0..plan.goals.len()).find(|goal| is_dead_end(player, &machine, *goal)) {
                return Err(Finding { route, cause: Cause::DeadEnd(goal), is_shortest: false });
            }
            spent_on_proofs += player.moves_made - before;
        }
    }
    Ok(())
}

/// The same number whatever the width of `usize`.
fn below(bound: usize, rng: &mut Rng) -> usize {
    rng.u64(..bound as u64) as usize
}

/// A power of two up to 2 to the `most`. Small ones are the likelier, since a large one uses up more moves.
fn some_length(most: u32, rng: &mut Rng) -> usize {
    1 << rng.u32(3..=most).min(rng.u32(3..=most))
}

/// How likely each move is for a while. Half are left out and some are rare: with an even mix, no timer would run out
/// that an event sets back.
struct Mix {
    /// The running sums of the moves' weights.
    bounds: Vec<usize>,
    moves_left: usize,
}

impl Mix {
    fn new(moves: usize, rng: &mut Rng) -> Self {
        let favoured = below(moves, rng);
        let mut total = 0;
        let add_weight = |position| {
            total += if position == favoured { 64 } else { [0, 0, 0, 1, 8, 64][below(6, rng)] };
            total
        };
        let bounds = (0..moves).map(add_weight).collect();
        Self { bounds, moves_left: some_length(LONGEST_GAME, rng) }
    }

    fn choose(&mut self, rng: &mut Rng) -> usize {
        if self.moves_left == 0 {
            *self = Self::new(self.bounds.len(), rng);
        }
        self.moves_left -= 1;
        let draw = below(self.bounds[self.bounds.len() - 1], rng);
        self.bounds.partition_point(|bound| *bound <= draw)
    }
}

/// Adds `length` moves to `route`.
fn game<M: Clone + Debug>(
    player: &mut Player<'_, M>,
    machine: &mut M,
    mut route: Route,
    length: usize,
    rng: &mut Rng,
) -> Result<Route, Finding> {
    let mut mix = Mix::new(player.plan.moves.len(), rng);
    for _ in 0..length {
        route.moves.push(mix.choose(rng));
        if let Err(cause) = last_move(player, machine, &route) {
            return Err(Finding { route, cause, is_shortest: false });
        }
    }
    Ok(route)
}

fn last_move<M: Clone + Debug>(player: &mut Player<'_, M>, machine: &mut M, route: &Route) -> Result<(), Cause> {
    player.play(machine, route.moves[route.moves.len() - 1])?;
    player.check_rules(machine)?;
    if player.recorder.is_some() {
        player.identify(machine)?;
        player.visit(machine, || route.clone());
    }
    Ok(())
}

/// Whether all that can follow `machine` is few enough to be seen, and none of it meets the goal.
pub fn is_dead_end<M: Clone + Debug>(player: &mut Player<'_, M>, machine: &M, goal: usize) -> bool {
    let mut seen = HashSet::new();
    let mut pending = VecDeque::from([machine.clone()]);
    while let Some(machine) = pending.pop_front() {
        let Ok(identity) = player.identify(&machine) else { return false };
        if !seen.insert(identity.key) {
            continue;
        }
        if seen.len() > LARGEST_TRAP || identity.is_ambiguous || !matches!(player.is_at_goal(&machine, goal), Ok(false))
        {
            return false;
        }
        for position in 0..player.plan.moves.len() {
            let mut next = machine.clone();
            if player.play(&mut next, position).is_err() || player.goals_passed.contains(&goal) {
                return false;
            }
            pending.push_back(next);
        }
    }
    true
}
