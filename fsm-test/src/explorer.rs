//! What a test calls.

use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::path::Path;

#[cfg(feature = "page")]
use fsm_inspect::{Inspect, Inspector};
use fsm_runtime::{Receive, StateMachine, Tick};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[cfg(feature = "page")]
use crate::page::Page;
use crate::plan::{Condition, Goal, Move, Plan};
use crate::saves::Recorder;
use crate::{Failure, Report, run};

/// Tries all that can happen to a machine, or to any value with machines in it.
///
/// A *move* is something that can happen: an event, a tick or a closure. A *situation* is a value that moves lead to.
/// Situations are told apart by their `Debug`, so that must show all that a move depends on.
///
/// ```
/// fsm_runtime::stateful! {
///     #[derive(Debug, Clone)]
///     struct Gun { bullets: u8 = 2 }
///     events { Fire }
///     clock u32;
///     state Ready { on Fire if self.bullets > 0 => Cooling { self.bullets -= 1; } }
///     state Cooling { after 10 => Ready; }
/// }
///
/// let report = fsm_test::Explorer::new(Gun::new())
///     .events(GunEvent::ALL)
///     .ticks([1])
///     .with_move("reload", |gun| gun.bullets = 2)
///     .always("it holds at most two", |gun| gun.bullets <= 2)
///     .can_always_reach(GunState::Cooling)
///     .run()?;
/// assert!(report.is_exhaustive() && report.never_taken().is_empty());
/// # Ok::<(), fsm_test::Failure>(())
/// ```
#[must_use = "nothing is tried until `run`"]
pub struct Explorer<M> {
    plan: Plan<M>,
    #[cfg(feature = "page")]
    page: Option<Page<M>>,
}

impl<M: Clone + Debug> Explorer<M> {
    /// Starts from `machine`, with no moves and no rules.
    pub fn new(machine: M) -> Self {
        Self {
            plan: Plan::new(machine),
            #[cfg(feature = "page")]
            page: None,
        }
    }

    /// Adds a move for each event, named by its `Debug`.
    pub fn events<E: Clone + Debug + 'static>(self, events: impl IntoIterator<Item = E>) -> Self
    where
        M: Receive<E>,
    {
        self.with_moves(events, |machine, event| machine.send_with(event, ()))
    }

    /// Adds a move for each length of a tick, with a name like `tick 0.5`.
    pub fn ticks<T: Copy + Debug + 'static>(self, lengths: impl IntoIterator<Item = T>) -> Self
    where
        M: Tick<T>,
    {
        lengths
            .into_iter()
            .fold(self, |this, dt| this.with_move(format!("tick {dt:?}"), move |it| it.tick_with(dt, ())))
    }

    /// Adds any other move. This is how a machine gets its context. What the closure returns is dropped.
    pub fn with_move<R>(mut self, name: impl Into<String>, mut action: impl FnMut(&mut M) -> R + 'static) -> Self {
        let action = Box::new(RefCell::new(move |machine: &mut M| drop(action(machine))));
        self.plan.moves.push(Move { name: name.into(), action });
        self
    }

    /// Adds a move for each of `values`, named by its `Debug`. It suits the events of a machine with a context.
    pub fn with_moves<T: Clone + Debug + 'static, R>(
        self,
        values: impl IntoIterator<Item = T>,
        action: impl Fn(&mut M, T) -> R + Clone + 'static,
    ) -> Self {
        values.into_iter().fold(self, |this, value| {
            let action = action.clone();
            this.with_move(format!("{value:?}"), move |machine| action(machine, value.clone()))
        })
    }

    /// Adds code that ends every move. It can clear what only grows and decides nothing, such as a score or a log.
    pub fn after_each_move(mut self, action: impl Fn(&mut M) + 'static) -> Self {
        self.plan.after_moves.push(Box::new(action));
        self
    }

    /// Adds a rule that must hold at the start and after every move.
    pub fn always(mut self, name: impl Into<String>, holds: impl Fn(&M) -> bool + 'static) -> Self {
        self.plan.rules.push(Condition { name: name.into(), holds: Box::new(holds) });
        self
    }

    /// Adds the rule that from every situation some moves lead to `state`, if only in passing.
    pub fn can_always_reach(mut self, state: M::State) -> Self
    where
        M: StateMachine,
    {
        let node = M::describe(state);
        let position = M::CHART.states.iter().position(|other| other == node);
        let name = format!("reach {}", node.name);
        let condition = Condition { name, holds: Box::new(move |machine: &M| machine.is(state)) };
        self.plan.goals.push(Goal { condition, state: position.map(|position| (M::CHART, position)) });
        self
    }

    /// Adds the rule that from every situation some moves lead to one in which `is_reached` holds.
    ///
    /// The name goes on from "can always", as in `can_always("beat the boss", |world| world.boss.is_done())`.
    pub fn can_always(mut self, name: impl Into<String>, is_reached: impl Fn(&M) -> bool + 'static) -> Self {
        self.plan
            .goals
            .push(Goal { condition: Condition { name: name.into(), holds: Box::new(is_reached) }, state: None });
        self
    }

    /// Also starts from each save in a file that [`record_saves`](Self::record_saves) wrote. All of them must load.
    pub fn also_from_saves(mut self, path: impl AsRef<Path>) -> Self
    where
        M: DeserializeOwned,
    {
        self.plan.save_files.push((path.as_ref().to_owned(), |save| serde_json::from_str(save)));
        self
    }

    /// Sets the number of situations past which it goes on with random play. The default is 50,000.
    pub fn limit(mut self, situations: usize) -> Self {
        self.plan.limit = situations;
        self
    }

    /// Sets the number of moves of random play. The default is 200,000.
    pub fn random_moves(mut self, moves: usize) -> Self {
        self.plan.random_moves = moves;
        self
    }

    /// Sets the seed of random play. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = seed;
        self
    }

    /// Tries every move in every situation, nearest first.
    ///
    /// A report is no proof unless it [is exhaustive](Report::is_exhaustive).
    ///
    /// # Errors
    /// At the first panic, broken rule, dead end or move that does not repeat, and if recorded saves do not load.
    pub fn run(&self) -> Result<Report, Failure> {
        self.run_with(None)
    }

    /// Runs, and then writes a save for each different place: each set of states, waits and phases of timers.
    ///
    /// The file is JSON with a save on each line. It replaces any that is there, and its folder is made if need be.
    ///
    /// # Errors
    /// As [`run`](Self::run), or if a save cannot be made or written. After a failure nothing is written.
    pub fn record_saves(&self, path: impl AsRef<Path>) -> Result<Report, Failure>
    where
        M: Serialize,
    {
        let mut recorder = Recorder::new();
        let report = self.run_with(Some(&mut recorder))?;
        recorder.write(path.as_ref()).map_err(Failure::without_moves)?;
        Ok(report)
    }

    fn run_with(&self, recorder: Option<&mut Recorder<M>>) -> Result<Report, Failure> {
        #[cfg(feature = "page")]
        if let Some(page) = &self.page {
            return run::run(&self.plan, recorder, |player, route, result| page.write(player, route, result));
        }
        run::run(&self.plan, recorder, |_, _, result| result)
    }
}

#[cfg(feature = "page")]
impl<M: Clone + Debug> Explorer<M> {
    /// Makes each run write the inspector's page, as one file. This needs the feature `page`.
    ///
    /// For a failure the page has a frame for each move. For a report it has the chart, coloured by what was reached.
    pub fn with_page(self, path: impl AsRef<Path>) -> Self
    where
        M: Inspect,
    {
        self.with_page_of(path, |machine, inspector| inspector.watch((machine.fsm_source().chart)().name, machine))
    }

    /// [`with_page`](Self::with_page) for a world. The closure [watches](Inspector::watch) each machine to be shown.
    pub fn with_page_of(mut self, path: impl AsRef<Path>, watch: impl Fn(&mut M, &mut Inspector) + 'static) -> Self {
        self.page = Some(Page { path: path.as_ref().to_owned(), watch: Box::new(watch) });
        self
    }
}

impl<M: Debug> Debug for Explorer<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moves: Vec<_> = self.plan.moves.iter().map(|it| &it.name).collect();
        f.debug_struct("Explorer").field("machine", &self.plan.machine).field("moves", &moves).finish_non_exhaustive()
    }
}
