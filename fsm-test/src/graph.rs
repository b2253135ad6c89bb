//! The situations that have been seen, as numbers, and the moves between them.

use crate::route::Route;

/// A situation, counted in the order of their finding. So none is nearer to a start than one before it.
pub type Node = u32;

#[derive(Clone, Copy)]
pub enum Origin {
    Start(u32),
    Move { from: Node, position: u32 },
}

#[derive(Default)]
pub struct Graph {
    origins: Vec<Origin>,
    /// From where to where moves lead. Only dead ends need them.
    edges: Vec<(Node, Node)>,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.origins.len()
    }

    pub fn add(&mut self, origin: Origin) -> Node {
        let node = Node::try_from(self.origins.len()).expect("there are fewer than four billion situations");
        self.origins.push(origin);
        node
    }

    pub fn link(&mut self, from: Node, to: Node) {
        if from != to {
            self.edges.push((from, to));
        }
    }

    /// The shortest route to `node`.
    pub fn route(&self, mut node: Node) -> Route {
        let mut moves = Vec::new();
        loop {
            match self.origins[node as usize] {
                Origin::Start(start) => {
                    moves.reverse();
                    return Route { start: start as usize, moves };
                }
                Origin::Move { from, position } => {
                    moves.push(position as usize);
                    node = from;
                }
            }
        }
    }

    /// The first node from which no moves lead to any of `targets`.
    pub fn first_cut_off(&self, targets: impl Iterator<Item = Node>) -> Option<Node> {
        // The edges into each node, as a list that runs through `earlier`.
        let mut latest = vec![None; self.len()];
        let link = |(edge, (_, to)): (usize, &(Node, Node))| latest[*to as usize].replace(edge);
        let earlier: Vec<_> = self.edges.iter().enumerate().map(link).collect();

        let mut leads_there = vec![false; self.len()];
        let mut pending: Vec<_> = targets.collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut leads_there[node as usize], true) {
                let incoming = std::iter::successors(latest[node as usize], |edge| earlier[*edge]);
                pending.extend(incoming.map(|edge| self.edges[edge].0));
            }
        }
        leads_there.iter().position(|leads_there| !leads_there).map(|node| node as Node)
    }
}
