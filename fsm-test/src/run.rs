//! A whole run: the saves, the search, random play, and the result.

use std::fmt::Debug;

use fsm_runtime::probe::situation::take_tiny_tick;

use crate::player::Player;
use crate::route::{Finding, Start};
use crate::saves::{self, Recorder};
use crate::search::Search;
use crate::shorten::shorten;
use crate::{Explorer, Failure, Report, panics, random};

pub fn run<M: Clone + Debug>(
    explorer: &Explorer<M>,
    mut recorder: Option<&mut Recorder<M>>,
) -> Result<Report, Failure> {
    panics::install_hook();
    let mut starts = vec![Start { machine: explorer.machine.clone(), save: None }];
    starts.extend(saves::load_all(&explorer.save_files).map_err(Failure::without_moves)?);

    take_tiny_tick();
    let mut player = Player::new(explorer, &starts, false);
    player.recorder = recorder.as_deref_mut();
    let mut outcome = explore(&mut player);
    // Float clocks are rounded, so so short a tick may have seemed to change nothing.
    if take_tiny_tick() {
        drop(player);
        player = Player::new(explorer, &starts, true);
        player.recorder = recorder.map(Recorder::emptied);
        outcome = explore(&mut player);
    }

    let result = outcome.as_ref().cloned().map_err(|finding| Failure::replay(&mut player, finding));
    #[cfg(feature = "page")]
    if let Some(page) = &explorer.page {
        return page.write(&mut player, outcome.err().map(|finding| finding.route), result);
    }
    result
}

fn explore<M: Clone + Debug>(player: &mut Player<'_, M>) -> Result<Report, Finding> {
    let search = Search::run(player)?;
    let gap = search.gap(player.explorer.limit);
    if gap.is_some() {
        random::play(player, &search).map_err(|finding| shorten(player, finding))?;
    }
    Ok(Report::new(search.graph.len(), gap, player.explorer.random_moves, &player.coverage))
}
