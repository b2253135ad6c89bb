//! A failure or a report as the inspector's page.

use std::fmt::Debug;
use std::path::PathBuf;

use fsm_inspect::Inspector;

use crate::coverage::{Reached, positions};
use crate::failure::Failure;
use crate::player::Player;
use crate::report::Report;
use crate::route::Route;

type Watch<M> = dyn Fn(&mut M, &mut Inspector);

pub struct Page<M> {
    pub path: PathBuf,
    pub watch: Box<Watch<M>>,
}

impl<M: Clone + Debug> Page<M> {
    /// Writes the page for `result`, and passes that on. A failure comes with its `route`.
    pub fn write(
        &self,
        player: &mut Player<'_, M>,
        route: Option<Route>,
        result: Result<Report, Failure>,
    ) -> Result<Report, Failure> {
        let route = route.unwrap_or(Route { start: 0, moves: Vec::new() });
        let verdict = match &result {
            Ok(report) => report.to_string(),
            Err(failure) => failure.cause().to_owned(),
        };
        let mut inspector = self.record(player, &route, verdict.lines().next().unwrap_or_default());
        if result.is_ok() {
            for Reached { source, states, transitions, .. } in &player.coverage.machines {
                let states: Vec<_> = positions(states, true).collect();
                let transitions: Vec<_> = positions(transitions, true).collect();
                inspector.mark_reached(source, &states, &transitions);
            }
        }
        let folder = self.path.parent().map_or(Ok(()), std::fs::create_dir_all);
        let name = self.path.display();
        match (result, folder.and_then(|()| inspector.write_page(&self.path))) {
            (Ok(report), Ok(())) => Ok(report),
            (Err(failure), Ok(())) => Err(failure.with_line(&format!("To step through the moves, open {name}"))),
            (Ok(_), Err(error)) => Err(Failure::without_moves(format!("there is no page {name}: {error}"))),
            (Err(failure), Err(error)) => Err(failure.with_line(&format!("There is no page {name}: {error}"))),
        }
    }

    /// A frame for the start and for each move. The last one also has the `verdict`.
    fn record(&self, player: &mut Player<'_, M>, route: &Route, verdict: &str) -> Inspector {
        let mut inspector = Inspector::new();
        let start = &player.starts[route.start];
        let mut machine = start.machine.clone();
        inspector.caption(start.save.as_ref().map_or("start".to_owned(), |save| format!("load {save}")));
        (self.watch)(&mut machine, &mut inspector);
        for position in &route.moves {
            inspector.end_frame();
            inspector.caption(&player.plan.moves[*position].name);
            let has_panicked = player.play(&mut machine, *position).is_err();
            (self.watch)(&mut machine, &mut inspector);
            if has_panicked {
                break;
            }
        }
        inspector.caption(verdict);
        inspector.end_frame();
        inspector
    }
}
