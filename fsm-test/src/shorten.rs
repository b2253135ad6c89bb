//! Shortens what random play has found, by leaving out ever smaller runs of moves.

use std::fmt::Debug;

use crate::player::Player;
use crate::random::is_dead_end;
use crate::route::{Cause, Finding, Route};

/// How many moves may be made on the way. A long route that needs all of its moves would take their number squared.
const MOST_MOVES: usize = 2_000_000;

pub fn shorten<M: Clone + Debug>(player: &mut Player<'_, M>, mut finding: Finding) -> Finding {
    let last_move = player.moves_made + MOST_MOVES;
    loop {
        let length = finding.route.moves.len();
        let halves = std::iter::successors(Some(length), |run| (*run > 4).then_some(run / 2));
        // Moves that undo each other can only go together, so each of the smallest sizes is tried.
        for run in halves.filter(|run| *run > 4).chain([4, 3, 2, 1]) {
            let mut first = 0;
            while first + run <= finding.route.moves.len() && player.moves_made < last_move {
                let mut route = finding.route.clone();
                route.moves.drain(first..first + run);
                match fails_alike(player, route, &finding.cause) {
                    Some(shorter) => finding = shorter,
                    None => first += if run > 4 { run } else { 1 },
                }
            }
        }
        if finding.route.moves.len() == length {
            return finding;
        }
    }
}

/// Plays `route` as far as its first fault, and gives that if it is the one that is `wanted`.
fn fails_alike<M: Clone + Debug>(player: &mut Player<'_, M>, mut route: Route, wanted: &Cause) -> Option<Finding> {
    let mut machine = player.starts[route.start].machine.clone();
    for made in 0..route.moves.len() {
        if let Err(cause) = player.play(&mut machine, route.moves[made]).and_then(|()| player.check_rules(&machine)) {
            route.moves.truncate(made + 1);
            return cause.is_same(wanted).then_some(Finding { route, cause, is_shortest: false });
        }
    }
    let is_alike = matches!(wanted, Cause::DeadEnd(goal) if is_dead_end(player, &machine, *goal));
    is_alike.then(|| Finding { route, cause: wanted.clone(), is_shortest: false })
}
