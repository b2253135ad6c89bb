//! What a test has said, as plain data: the machine, its moves, its rules and the limits of the search.

use std::cell::RefCell;
use std::path::PathBuf;

use fsm_runtime::Chart;

use crate::saves::Load;

pub const DEFAULT_LIMIT: usize = 50_000;
const DEFAULT_RANDOM_MOVES: usize = 200_000;

pub struct Plan<M> {
    pub machine: M,
    pub moves: Vec<Move<M>>,
    pub after_moves: Vec<Box<Tidy<M>>>,
    pub rules: Vec<Condition<M>>,
    pub goals: Vec<Goal<M>>,
    pub save_files: Vec<(PathBuf, Load<M>)>,
    pub limit: usize,
    pub random_moves: usize,
    pub seed: u64,
}

type Action<M> = dyn FnMut(&mut M);
type Tidy<M> = dyn Fn(&mut M);

pub struct Move<M> {
    pub name: String,
    pub action: Box<RefCell<Action<M>>>,
}

pub struct Condition<M> {
    pub name: String,
    pub holds: Box<dyn Fn(&M) -> bool>,
}

/// Something that must always stay within reach.
pub struct Goal<M> {
    pub condition: Condition<M>,
    /// The state that it is, which counts also if it is entered and left within one move.
    pub state: Option<(Chart, usize)>,
}

impl<M> Plan<M> {
    pub fn new(machine: M) -> Self {
        Self {
            machine,
            moves: Vec::new(),
            after_moves: Vec::new(),
            rules: Vec::new(),
            goals: Vec::new(),
            save_files: Vec::new(),
            limit: DEFAULT_LIMIT,
            random_moves: DEFAULT_RANDOM_MOVES,
            seed: 0,
        }
    }
}
