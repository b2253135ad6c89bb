//! Which transitions are arrows, and which are listed in their state's box.

use std::collections::BTreeMap;

use super::{Label, Role, text};
use crate::kind::Kind;

/// More are a tangle, and take long to lay out.
const MOST_LINKS: usize = 200;
/// The most lines on one arrow or in one box.
const MOST_LINES: usize = 6;
/// About how many letters the labels of a chart share, and the fewest and most that each gets.
const LETTERS: usize = 640;
const LABEL_LETTERS: (usize, usize) = (21, 44);

/// A state, or `None` for the machine.
pub type Container = Option<usize>;

pub struct Diagram<'k> {
    pub kind: &'k Kind,
    pub links: Vec<Link>,
    pub listed: BTreeMap<Container, Vec<Label>>,
}

/// All transitions from one state to another.
pub struct Link {
    pub source: Container,
    pub target: usize,
    /// Whether the target lies inside the source, so that the arrow starts at its labels.
    pub is_inward: bool,
    pub labels: Vec<Label>,
}

impl<'k> Diagram<'k> {
    /// Only the boxes, with room for their sequences' waits.
    pub fn bare(kind: &'k Kind) -> Self {
        let unnamed = kind.source.sequences.iter().filter(|sequence| sequence.name.is_none());
        let listed = unnamed.map(|sequence| (sequence.state, vec![text::wait(sequence.state)])).collect();
        Self { kind, links: Vec::new(), listed }
    }

    pub fn new(kind: &'k Kind) -> Self {
        let mut diagram = Self::bare(kind);
        let mut links = BTreeMap::<_, Vec<_>>::new();
        let transitions = kind.chart.transitions;
        let room = (LETTERS / transitions.len().max(1)).clamp(LABEL_LETTERS.0, LABEL_LETTERS.1);
        let all_rows: Vec<_> = (0..transitions.len()).collect();
        for rows in all_rows.chunk_by(|a, b| kind.are_alike(*a, *b)) {
            let source = transitions[rows[0]].source;
            let trigger = text::trigger(kind, rows, room);
            let label = |text, role| text::label(kind, text, rows.to_vec(), role);
            let listed = match transitions[rows[0]].target {
                None => trigger,
                Some(target) if source == Some(target) => format!("{trigger} ↻"),
                Some(target) if source.is_some_and(|source| diagram.encloses(Some(target), source)) => {
                    format!("{trigger} ↑ {}", kind.chart.states[target].name)
                }
                Some(target) => {
                    let role = if diagram.encloses(source, target) { Role::Anywhere } else { Role::Arrow };
                    links.entry((source, target)).or_default().push(label(trigger, role));
                    continue;
                }
            };
            diagram.listed.entry(source).or_default().push(label(listed, Role::Listed));
        }
        for ((source, target), labels) in links {
            diagram.links.push(Link { source, target, is_inward: diagram.encloses(source, target), labels });
        }
        let all_labels = diagram.links.iter_mut().map(|link| &mut link.labels).chain(diagram.listed.values_mut());
        all_labels.for_each(|labels| fold_excess(kind, labels));
        diagram
    }

    pub fn is_readable(&self) -> bool {
        self.links.len() <= MOST_LINKS
    }

    /// Whether `inner` lies strictly inside `outer`.
    pub fn encloses(&self, outer: Container, inner: usize) -> bool {
        self.around(inner).any(|container| container == outer)
    }

    /// The containers around `state`, innermost first.
    fn around(&self, state: usize) -> impl Iterator<Item = Container> {
        let parent = |state: usize| self.kind.chart.states[state].parent;
        std::iter::successors(Some(parent(state)), move |container| container.map(parent))
    }

    pub fn children(&self, container: Container) -> impl Iterator<Item = usize> {
        let states = self.kind.chart.states;
        (0..states.len()).filter(move |state| states[*state].parent == container)
    }

    /// The innermost container around both ends of `link`.
    pub fn container_of(&self, link: &Link) -> Container {
        self.around(link.target).find(|container| self.holds_start(*container, link)).flatten()
    }

    /// Whether no arrow crosses the border of `state`, so that its inside can be laid out alone.
    pub fn is_closed(&self, state: usize) -> bool {
        self.links.iter().all(|link| self.holds_start(Some(state), link) == self.encloses(Some(state), link.target))
    }

    fn holds_start(&self, container: Container, link: &Link) -> bool {
        (link.is_inward && link.source == container)
            || link.source.is_some_and(|source| self.encloses(container, source))
    }
}

fn fold_excess(kind: &Kind, labels: &mut Vec<Label>) {
    if labels.len() > MOST_LINES {
        let rest = labels.split_off(MOST_LINES - 1);
        let rows = rest.iter().flat_map(|label| label.rows.iter().copied()).collect();
        labels.push(text::label(kind, format!("and {} more", rest.len()), rows, rest[0].role));
    }
}
