//! The breadth-first search.

use std::collections::VecDeque;
use std::fmt::Debug;

use foldhash::HashMap;

use crate::graph::{Graph, Node, Origin};
use crate::plan::DEFAULT_LIMIT;
use crate::player::{Identity, Player, debug_of};
use crate::report::Gap;
use crate::route::{Cause, Finding, Route};

/// How much `Debug` text the limit allows for each situation. A log that grows would otherwise take quadratic time.
const BYTES_EACH: usize = 512;

/// A situation whose moves have yet to be tried.
pub struct Pending<M> {
    pub node: Node,
    pub machine: M,
    key: u128,
}

pub struct Search<M> {
    pub graph: Graph,
    pub frontier: VecDeque<Pending<M>>,
    nodes: HashMap<u128, Node>,
    /// For each goal, the situations that meet it, or pass through it with one move.
    at_goals: Vec<Vec<Node>>,
    /// The situations that stand for others whose future may differ.
    ambiguous: Vec<Node>,
    bytes: usize,
}

impl<M: Clone + Debug> Search<M> {
    /// Goes as far as the limits allow.
    pub fn run(player: &mut Player<'_, M>) -> Result<Self, Finding> {
        let plan = player.plan;
        let mut search = Self {
            graph: Graph::default(),
            frontier: VecDeque::new(),
            nodes: HashMap::default(),
            at_goals: vec![Vec::new(); plan.goals.len()],
            ambiguous: Vec::new(),
            bytes: 0,
        };
        for start in 0..player.starts.len() {
            search.start(player, start).map_err(|cause| shortest(Route { start, moves: Vec::new() }, cause))?;
        }
        let most_bytes = plan.limit.max(DEFAULT_LIMIT).saturating_mul(BYTES_EACH);
        while search.graph.len() <= plan.limit
            && search.bytes <= most_bytes
            && let Some(pending) = search.frontier.pop_front()
        {
            for position in 0..plan.moves.len() {
                search.try_move(player, &pending, position).map_err(|cause| {
                    let mut route = search.graph.route(pending.node);
                    route.moves.push(position);
                    shortest(route, cause)
                })?;
            }
        }
        search.find_dead_end().map_or(Ok(search), Err)
    }

    /// Why some situations may not have been seen.
    pub fn gap(&self, limit: usize) -> Option<Gap> {
        match self.frontier.front() {
            None if self.ambiguous.is_empty() => None,
            None => Some(Gap::OverdueTimers),
            Some(nearest) => Some(Gap::Limit {
                is_of_text: self.graph.len() <= limit,
                depth: self.graph.route(nearest.node).moves.len(),
                example: debug_of(&self.frontier.back().unwrap_or(nearest).machine),
            }),
        }
    }

    fn start(&mut self, player: &mut Player<'_, M>, position: usize) -> Result<(), Cause> {
        let start = &player.starts[position];
        let identity = player.identify(&start.machine)?;
        let node = self.graph.add(Origin::Start(position as u32));
        // A loaded machine may still have to enter a state that it has gained, so it stands for no other.
        if start.save.is_none() {
            self.nodes.insert(identity.key, node);
        }
        self.admit(player, node, start.machine.clone(), identity)
    }

    fn try_move(&mut self, player: &mut Player<'_, M>, from: &Pending<M>, position: usize) -> Result<(), Cause> {
        let mut machine = from.machine.clone();
        player.play(&mut machine, position)?;
        player.goals_passed.iter().for_each(|goal| self.at_goals[*goal].push(from.node));
        let identity = player.identify(&machine)?;
        for _ in 0..repeats(from.node, identity.bytes) {
            repeat(player, from, position, &machine, identity)?;
        }
        let known = self.graph.len();
        let origin = Origin::Move { from: from.node, position: position as u32 };
        let node = *self.nodes.entry(identity.key).or_insert_with(|| self.graph.add(origin));
        if !self.at_goals.is_empty() {
            self.graph.link(from.node, node);
        }
        if self.graph.len() > known { self.admit(player, node, machine, identity) } else { Ok(()) }
    }

    /// Checks a new situation, and queues it.
    fn admit(&mut self, player: &mut Player<'_, M>, node: Node, machine: M, identity: Identity) -> Result<(), Cause> {
        player.check_rules(&machine)?;
        for (goal, nodes) in self.at_goals.iter_mut().enumerate() {
            if player.is_at_goal(&machine, goal)? {
                nodes.push(node);
            }
        }
        player.visit(&machine, || self.graph.route(node));
        if identity.is_ambiguous {
            self.ambiguous.push(node);
        }
        self.bytes += identity.bytes;
        self.frontier.push_back(Pending { node, machine, key: identity.key });
        Ok(())
    }

    /// Anything may follow a situation whose future is not known, so no way into one is a dead end.
    fn find_dead_end(&self) -> Option<Finding> {
        let unknown = || self.frontier.iter().map(|pending| pending.node).chain(self.ambiguous.iter().copied());
        let dead_ends = self.at_goals.iter().enumerate().filter_map(|(goal, nodes)| {
            Some((self.graph.first_cut_off(nodes.iter().copied().chain(unknown()))?, goal))
        });
        let (node, goal) = dead_ends.min()?;
        Some(Finding {
            route: self.graph.route(node),
            cause: Cause::DeadEnd(goal),
            is_shortest: unknown().count() == 0,
        })
    }
}

fn shortest(route: Route, cause: Cause) -> Finding {
    Finding { route, cause, is_shortest: true }
}

/// How often the moves from `node` are made again. Chance must show in a small machine, and cost a large one little.
fn repeats(node: Node, bytes: usize) -> usize {
    match node {
        0..100 if bytes <= BYTES_EACH => 8,
        0..5_000 => 1,
        _ => node.is_multiple_of(17).into(),
    }
}

/// Makes a move again that has led to `first`.
fn repeat<M: Clone + Debug>(
    player: &mut Player<'_, M>,
    from: &Pending<M>,
    position: usize,
    first: &M,
    identity: Identity,
) -> Result<(), Cause> {
    if player.identify(&from.machine)?.key != from.key {
        return Err(Cause::Shared);
    }
    let mut again = from.machine.clone();
    if let Err(Cause::Panic(panic)) = player.play(&mut again, position) {
        return Err(Cause::Unrepeatable(debug_of(first), panic.to_string()));
    }
    if player.identify(&again)?.key != identity.key {
        return Err(Cause::Unrepeatable(debug_of(first), debug_of(&again)));
    }
    Ok(())
}
