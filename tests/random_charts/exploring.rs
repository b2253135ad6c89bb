//! Compares `fsm-test` with a search by brute force, which forgets no time and learns what ran from the machines' logs.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::fmt::{self, Debug};
use std::rc::Rc;

use fastrand::Rng;
use fsm_test::Explorer;

use crate::chart::{self, EVENTS, FLAGS};
use crate::{Generated, MACHINES, World};

const LIMIT: usize = 400;
/// Brute force needs many more situations to get as far, since clocks run on.
const BRUTE_LIMIT: usize = 1500;

#[derive(Debug, Clone, Copy)]
enum Move {
    Send(usize),
    Tick(u32),
    /// Lets time pass while all guards hold.
    OpenTick,
    Poke,
}

/// A machine, with how many moves have led to it. Its `Debug` leaves that and the log out.
struct Game {
    machine: Box<dyn Generated>,
    depth: usize,
    log: Vec<String>,
}

impl Clone for Game {
    fn clone(&self) -> Self {
        Self { machine: self.machine.copy(), depth: self.depth, log: self.log.clone() }
    }
}

impl Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.machine.fmt(f)
    }
}

/// What a rule can see: the active states and the suspended ones.
type Sight = (Vec<usize>, Vec<usize>);

impl Game {
    fn new(seed: usize) -> Self {
        let mut game = Self { machine: MACHINES[seed](World::default()), depth: 0, log: Vec::new() };
        game.log = std::mem::take(&mut game.machine.world().log);
        game
    }

    fn play(&mut self, chosen: Move) {
        self.machine.world().fuel = 2;
        match chosen {
            Move::Send(event) => self.machine.send(event),
            Move::Tick(frames) => self.machine.tick(frames),
            Move::Poke => self.machine.poke(),
            Move::OpenTick => {
                self.machine.world().flags = [true; FLAGS];
                self.machine.tick(1);
            }
        }
        self.log = std::mem::take(self.machine.world()).log;
        self.depth += 1;
    }

    fn sight(&self) -> Sight {
        (self.machine.active(), self.machine.suspended())
    }
}

fn moves(seed: usize) -> Vec<Move> {
    let mut rng = Rng::with_seed(seed as u64);
    let mut moves = vec![Move::Tick(rng.u32(1..4)), Move::OpenTick];
    moves.extend((0..EVENTS).map(Move::Send).chain([Move::Poke]).filter(|_| rng.u8(..3) > 0));
    moves
}

fn explorer(seed: usize) -> Explorer<Game> {
    Explorer::new(Game::new(seed)).with_moves(moves(seed), Game::play).limit(LIMIT).random_moves(0)
}

/// The game after the moves with these names.
fn replay(seed: usize, names: &[String]) -> Game {
    let mut game = Game::new(seed);
    for name in names {
        game.play(moves(seed).into_iter().find(|it| format!("{it:?}") == *name).unwrap());
    }
    game
}

/// The result of every move in every situation, nearest first, as far as `BRUTE_LIMIT` situations.
fn brute_force(start: Game, moves: Vec<Move>) -> impl Iterator<Item = Game> {
    let mut seen = HashSet::new();
    let mut pending = VecDeque::from([start]);
    std::iter::from_fn(move || {
        let game = pending.pop_front().filter(|_| seen.len() < BRUTE_LIMIT)?;
        if seen.insert(format!("{game:?}")) {
            for chosen in &moves {
                let mut next = game.clone();
                next.play(*chosen);
                pending.push_back(next);
            }
        }
        Some(game)
    })
}

/// The least depth of each sight, up to the depth `most`.
fn depths(seen: impl Iterator<Item = (Sight, usize)>, most: usize) -> BTreeMap<Sight, usize> {
    let mut depths = BTreeMap::new();
    seen.filter(|(_, depth)| *depth <= most).for_each(|(sight, depth)| _ = depths.entry(sight).or_insert(depth));
    depths
}

/// The numbers after `deed` in the logs, as in `enter S3`.
fn logged<'a>(games: &'a [Game], deed: &'a str) -> BTreeSet<&'a str> {
    games.iter().flat_map(|game| &game.log).filter_map(|line| line.strip_prefix(deed)).collect()
}

#[test]
fn it_sees_what_brute_force_sees_after_as_few_moves() {
    let mut fully_compared = 0;
    for seed in 0..MACHINES.len() {
        let seen = Rc::new(RefCell::new(Vec::new()));
        let witness = Rc::clone(&seen);
        let watching = explorer(seed).always("seen", move |game| {
            witness.borrow_mut().push((game.sight(), game.depth));
            true
        });
        let report = watching.run().unwrap();
        let seen = seen.take();
        let farthest = seen.last().unwrap().1;

        let games: Vec<_> = brute_force(Game::new(seed), moves(seed)).collect();
        let brute_farthest = games.last().unwrap().depth;
        let has_ended = games.iter().map(|game| format!("{game:?}")).collect::<HashSet<_>>().len() < BRUTE_LIMIT;
        // A search that was cut short has not finished its last round.
        let our_reach = if report.is_exhaustive() { usize::MAX } else { farthest.saturating_sub(1) };
        let brute_reach = if has_ended { usize::MAX } else { brute_farthest - 1 };
        let reach = our_reach.min(brute_reach);
        let theirs = depths(games.iter().map(|game| (game.sight(), game.depth)), reach);
        assert_eq!(depths(seen.into_iter(), reach), theirs, "chart {seed}");

        let (sight, depth) = theirs.into_iter().max_by_key(|(_, depth)| *depth).unwrap();
        let forbidden = sight.clone();
        let failure = explorer(seed).always("unseen", move |game| game.sight() != forbidden).run().unwrap_err();
        assert_eq!((replay(seed, failure.moves()).sight(), failure.moves().len()), (sight, depth), "chart {seed}");

        if report.is_exhaustive() && brute_reach > farthest {
            fully_compared += 1;
            let chart = chart::random(seed as u64);
            let entered = logged(&games, "enter ");
            let states = (1..chart.len()).map(|state| format!("S{state}"));
            let never_entered: Vec<_> = states.filter(|state| !entered.contains(state.as_str())).collect();
            assert_eq!(report.never_entered(), never_entered, "chart {seed}");
            assert_eq!(never_taken(&report), never_run(&chart, &logged(&games, "action ")), "chart {seed}");
        }
    }
    assert!(fully_compared >= 10, "only {fully_compared} charts were seen whole by both");
}

/// The state of each `after`, `every`, `when`, `done` and `on` that the report lists.
fn never_taken(report: &fsm_test::Report) -> Vec<String> {
    let rows = report.never_taken().into_iter().filter(|row| !row.contains(": in `") && !row.contains(": buffer"));
    let mut states: Vec<_> = rows.map(|row| row.split_once(':').unwrap().0.replace("Machine", "S0")).collect();
    states.sort();
    states
}

/// The same by the actions that have run.
fn never_run(chart: &chart::Chart, actions: &BTreeSet<&str>) -> Vec<String> {
    let mut states = Vec::new();
    for (state, written) in chart.iter().enumerate() {
        for (number, transition) in written.transitions.iter().enumerate() {
            let has_row = !matches!(transition.trigger, chart::Trigger::Buffer(..) | chart::Trigger::Sequence(_));
            if has_row && !actions.contains(format!("S{state}.{number}").as_str()) {
                states.push(format!("S{state}"));
            }
        }
    }
    states.sort();
    states
}

#[test]
fn brute_force_finds_no_way_out_of_a_dead_end_and_one_from_anywhere_nearer() {
    let mut dead_ends = 0;
    let mut proofs = 0;
    for seed in 0..MACHINES.len() {
        let nearby: Vec<_> = brute_force(Game::new(seed), moves(seed)).take(30).collect();
        let is_exhaustive = explorer(seed).run().unwrap().is_exhaustive();
        // Many charts never come back to where they began.
        let start = is_exhaustive.then(|| &nearby[0]);
        for wanted in Rng::with_seed(seed as u64).choice(&nearby).into_iter().chain(start) {
            let goal = *wanted.machine.active().last().unwrap();
            let is_reached = move |game: &Game| game.machine.active().contains(&goal);
            let has_way = |game: &Game| brute_force(game.clone(), moves(seed)).any(|game| is_reached(&game));

            let mut safe_depth = usize::MAX;
            if let Err(failure) = explorer(seed).can_always("get there", is_reached).run() {
                assert!(!has_way(&replay(seed, failure.moves())), "chart {seed}: {failure}");
                safe_depth = failure.moves().len();
                dead_ends += 1;
            } else {
                proofs += usize::from(is_exhaustive);
            }
            for game in nearby.iter().filter(|game| is_exhaustive && game.depth < safe_depth) {
                assert!(has_way(game), "chart {seed}: a dead end was missed at {game:?}");
            }
        }
    }
    assert!(dead_ends >= 5 && proofs >= 5, "only {dead_ends} dead ends and {proofs} proofs of none");
}
