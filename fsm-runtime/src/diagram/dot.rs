//! A chart as a Graphviz graph.

use core::fmt::{self, Display, Formatter, Write};

use super::picture::{Container, Label, Vertex, escaped, indent};
use crate::chart::Chart;

/// A label goes on in a new line at the first space after this many characters.
const LINE_LENGTH: usize = 28;

/// Displays a chart as the source of a Graphviz graph. [`Chart::dot`] makes one.
#[derive(Debug, Clone, Copy)]
pub struct Dot(pub(super) Chart);

impl Display for Dot {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "digraph \"{}\" {{", text(self.0.name))?;
        writeln!(f, "    graph [compound=true, fontname=Helvetica, labeljust=l, ranksep=0.2];")?;
        writeln!(f, "    node [shape=box, style=rounded, fontname=Helvetica];")?;
        writeln!(f, "    edge [fontname=Helvetica, fontsize=11];")?;
        self.contents(f, None, 1)?;
        self.0.arrows().try_for_each(|(from, to, label)| self.arrow(f, from, to, label))?;
        writeln!(f, "}}")
    }
}

impl Dot {
    #[inline]
    fn contents(&self, f: &mut Formatter<'_>, container: Container, depth: usize) -> fmt::Result {
        let chart = &self.0;
        let margin = indent(depth);
        for child in chart.children(container) {
            let vertex = Vertex::State(child);
            let state = &chart.states[child];
            let style = if state.is_region { "dashed" } else { "rounded" };
            // A cluster can have no second border.
            let (border, width) = if state.is_final { (", peripheries=2", ", penwidth=3") } else { ("", "") };
            if chart.has_children(child) {
                writeln!(f, "{margin}subgraph cluster_{vertex} {{")?;
                writeln!(f, "{margin}    graph [label=\"{}\", style={style}{width}];", text(state.name))?;
                self.contents(f, Some(child), depth + 1)?;
                self.unseen_ends(f, child, depth + 1)?;
                writeln!(f, "{margin}}}")?;
            } else {
                self.plain_vertex(f, vertex, if state.is_region { ", style=dashed" } else { border }, depth)?;
            }
        }
        for marker in chart.markers(container) {
            let look = match marker {
                Vertex::History(..) => ", shape=circle, width=0.4, fixedsize=true",
                _ => ", style=\"rounded,filled\", color=gray90",
            };
            self.plain_vertex(f, marker, look, depth)?;
        }
        let Some(initial) = chart.initial_child(container).map(Vertex::State) else { return Ok(()) };
        writeln!(f, "{margin}to_{initial} [shape=point, width=0.12];")?;
        let head = self.end(initial, "top");
        let border = self.border("lhead", initial);
        writeln!(f, "{margin}to_{initial} -> {head} [weight=4{border}];")
    }

    /// An edge can only end at a node, and its label sits half-way there even if a cluster's border cuts it short. So
    /// each cluster has an unseen node above all its content, and one below.
    #[inline]
    fn unseen_ends(&self, f: &mut Formatter<'_>, state: usize, depth: usize) -> fmt::Result {
        let cluster = Vertex::State(state);
        let margin = indent(depth);
        writeln!(f, "{margin}{cluster}_top, {cluster}_bottom [shape=point, width=0, style=invis];")?;
        self.0.children(Some(state)).map(Vertex::State).chain(self.0.markers(Some(state))).try_for_each(|inner| {
            let top = self.end(inner, "top");
            let bottom = self.end(inner, "bottom");
            writeln!(f, "{margin}{cluster}_top -> {top} [style=invis]; {bottom} -> {cluster}_bottom [style=invis];")
        })
    }

    #[inline]
    fn arrow(&self, f: &mut Formatter<'_>, from: Vertex, to: Vertex, label: Label) -> fmt::Result {
        // Edges across borders all run down the page, in source order, so that they leave their clusters at once.
        let are_neighbours = self.parent(from) == self.parent(to) && !self.is_cluster(from) && !self.is_cluster(to);
        let runs_back = !are_neighbours && to.state() < from.state() && !matches!(to, Vertex::Restart(_));
        let (upper, lower, direction) = if runs_back { (to, from, ", dir=back") } else { (from, to, "") };
        let tail = self.border("ltail", upper);
        let head = self.border("lhead", lower);
        let upper = self.end(upper, "bottom");
        let lower = self.end(lower, "top");
        let style = if label.is_goto() { ", style=dashed" } else { "" };
        writeln!(f, "    {upper} -> {lower} [label=\" {} \"{tail}{head}{direction}{style}];", text(label))
    }

    #[inline]
    fn plain_vertex(&self, f: &mut Formatter<'_>, vertex: Vertex, look: &str, depth: usize) -> fmt::Result {
        write!(f, "{}{vertex} [label=\"{}", indent(depth), text(self.0.title(vertex)))?;
        self.0.actions(vertex).try_for_each(|label| write!(f, "\\n• {}", text(label)))?;
        writeln!(f, "\"{look}];")
    }

    #[inline]
    fn parent(&self, vertex: Vertex) -> Container {
        if let Vertex::State(state) = vertex { self.0.states[state].parent } else { vertex.state() }
    }

    #[inline]
    fn is_cluster(&self, vertex: Vertex) -> bool {
        matches!(vertex, Vertex::State(state) if self.0.has_children(state))
    }

    /// The vertex itself, or the unseen one on this side of a cluster.
    #[inline]
    fn end(&self, vertex: Vertex, side: &'static str) -> impl Display {
        let is_cluster = self.is_cluster(vertex);
        fmt::from_fn(move |f| if is_cluster { write!(f, "{vertex}_{side}") } else { vertex.fmt(f) })
    }

    /// The attribute that makes an edge stop at the border of `vertex`, if that is a cluster.
    #[inline]
    fn border(&self, attribute: &'static str, vertex: Vertex) -> impl Display {
        let is_cluster = self.is_cluster(vertex);
        fmt::from_fn(move |f| if is_cluster { write!(f, ", {attribute}=cluster_{vertex}") } else { Ok(()) })
    }
}

/// The inside of a quoted string.
fn text(text: impl Display) -> impl Display {
    let mut column = 0;
    escaped(text, move |letter, f| {
        column += 1;
        match letter {
            ' ' if column > LINE_LENGTH => {
                column = 0;
                f.write_str("\\n")
            }
            '"' | '\\' => write!(f, "\\{letter}"),
            '&' => f.write_str("&amp;"),
            _ => f.write_char(letter),
        }
    })
}
