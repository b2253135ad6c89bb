//! Draws a chart, for Mermaid or Graphviz.

mod dot;
mod mermaid;
mod picture;

pub use dot::Dot;
pub use mermaid::Mermaid;

use crate::chart::Chart;

impl Chart {
    /// The chart as a [Mermaid](https://mermaid.js.org) state diagram.
    ///
    /// ```
    /// fsm_runtime::stateful! {
    ///     struct Door;
    ///     events { Open }
    ///     state Closed { on Open => Opened; }
    ///     state Opened { after 2.0 => Closed; }
    /// }
    ///
    /// let diagram = Door::CHART.mermaid().to_string();
    /// assert!(diagram.starts_with("stateDiagram-v2") && diagram.contains("after 2.0"));
    /// ```
    #[must_use]
    pub const fn mermaid(&self) -> Mermaid {
        Mermaid(*self)
    }

    /// The chart as a [Graphviz](https://graphviz.org) graph, for `dot -Tsvg`.
    ///
    /// ```
    /// fsm_runtime::stateful! {
    ///     struct Frog;
    ///     state Sitting { fn scare(&mut self) { self.goto(Leaping) } }
    ///     state Leaping;
    /// }
    ///
    /// let graph = Frog::CHART.dot().to_string();
    /// assert!(graph.starts_with("digraph") && graph.contains("goto in scare"));
    /// ```
    #[must_use]
    pub const fn dot(&self) -> Dot {
        Dot(*self)
    }
}
