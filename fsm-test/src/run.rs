//! A whole run: the saves, the search, random play, and the result.

use std::fmt::Debug;

use fsm_runtime::probe::situation::take_tiny_tick;

use crate::plan::Plan;
use crate::player::Player;
use crate::route::{Finding, Route, Start};
use crate::saves::{self, Recorder};
use crate::search::Search;
use crate::shorten::shorten;
use crate::{Failure, Report, panics, random};

/// `finish` gets the result, and the way to a failure, while the moves can still be played again.
pub fn run<M: Clone + Debug>(
    plan: &Plan<M>,
    mut recorder: Option<&mut Recorder<M>>,
    finish: impl FnOnce(&mut Player<'_, M>, Option<Route>, Result<Report, Failure>) -> Result<Report, Failure>,
) -> Result<Report, Failure> {
    panics::install_hook();
    let mut starts = vec![Start { machine: plan.machine.clone(), save: None }];
    starts.extend(saves::load_all(&plan.save_files).map_err(Failure::without_moves)?);

    take_tiny_tick();
    let mut player = Player::new(plan, &starts, false);
    player.recorder = recorder.as_deref_mut();
    let mut outcome = explore(&mut player);
    // Float clocks are rounded, so a tick that short may have seemed to change nothing.
    if take_tiny_tick() {
        drop(player);
        player = Player::new(plan, &starts, true);
        player.recorder = recorder.map(Recorder::emptied);
        outcome = explore(&mut player);
    }

    let result = outcome.as_ref().cloned().map_err(|finding| Failure::replay(&mut player, finding));
    finish(&mut player, outcome.err().map(|finding| finding.route), result)
}

fn explore<M: Clone + Debug>(player: &mut Player<'_, M>) -> Result<Report, Finding> {
    let search = Search::run(player)?;
    let gap = search.gap(player.plan.limit);
    if gap.is_some() {
        random::play(player, &search).map_err(|finding| shorten(player, finding))?;
    }
    Ok(Report::new(search.graph.len(), gap, player.plan.random_moves, &player.coverage))
}
