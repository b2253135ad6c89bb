//! What a diagram shows, whatever its format: the vertices, the arrows between them, and their words.
//!
//! The drawing code is all `#[inline]`, so that only programs that draw pay for compiling it.

use core::fmt::{self, Display, Formatter, Write};

use crate::chart::{Buffering, Chart, History, StackMove, Transition, Trigger};

/// A state, or `None` for the machine.
pub(super) type Container = Option<usize>;

/// One end of an arrow. It displays as an identifier that no user's name can spoil.
///
/// Neither format can join a box to something inside it, so such arrows end at a marker within the box.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Vertex {
    State(usize),
    /// The marker for whichever state is active inside this one.
    AnyState(Container),
    /// The marker for entering this state again from inside.
    Restart(usize),
    History(usize, History),
    /// The marker for whichever state is on top of the stack inside this one.
    Suspended(Container),
}

impl Vertex {
    /// The state that it is, or is a marker in.
    #[inline]
    pub fn state(self) -> Container {
        match self {
            Self::State(state) | Self::Restart(state) | Self::History(state, _) => Some(state),
            Self::AnyState(container) | Self::Suspended(container) => container,
        }
    }
}

impl Display for Vertex {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::State(state) => write!(f, "s{state}"),
            Self::AnyState(None) => f.write_str("any"),
            Self::AnyState(Some(state)) => write!(f, "s{state}_any"),
            Self::Suspended(None) => f.write_str("suspended"),
            Self::Suspended(Some(state)) => write!(f, "s{state}_suspended"),
            Self::Restart(state) => write!(f, "s{state}_afresh"),
            Self::History(state, History::Shallow) => write!(f, "s{state}_history"),
            Self::History(state, History::Deep) => write!(f, "s{state}_deep_history"),
        }
    }
}

/// The words for neighbouring transitions that differ only in their event.
#[derive(Clone, Copy)]
pub(super) struct Label {
    events: &'static [&'static str],
    rows: &'static [Transition],
}

impl Label {
    #[inline]
    pub fn is_goto(self) -> bool {
        matches!(self.rows[0].trigger, Trigger::Goto(_))
    }
}

impl Display for Label {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(if self.rows[0].buffer.is_some() { "buffer " } else { "" })?;
        for (position, row) in self.rows.iter().enumerate() {
            f.write_str(if position == 0 { "" } else { " | " })?;
            match row.trigger {
                Trigger::Event(event) => f.write_str(self.events[event]),
                Trigger::AnyEvent => f.write_str("any event"),
                Trigger::When => f.write_str("when"),
                Trigger::After(delay) => write!(f, "after {delay}"),
                Trigger::Every(period) => write!(f, "every {period}"),
                Trigger::Done => f.write_str("done"),
                Trigger::Goto(method) if row.stack.is_some() => write!(f, "in {method}"),
                Trigger::Goto(method) => write!(f, "goto in {method}"),
            }?;
        }
        let Transition { trigger, guard, output, reenter, stack, buffer, .. } = self.rows[0];
        let keyword = if trigger == Trigger::When { "" } else { " if" };
        guard.map_or(Ok(()), |guard| write!(f, "{keyword} {guard}"))?;
        if let Some(Buffering::For(time)) = buffer {
            write!(f, " for {time}")?;
        }
        output.map_or(Ok(()), |output| write!(f, " / {output}"))?;
        f.write_str(match stack {
            Some(StackMove::Push) => " (push)",
            Some(StackMove::Pop) => " (pop)",
            None if reenter => " (reenter)",
            None => "",
        })
    }
}

impl Chart {
    #[inline]
    pub(super) fn children(&self, parent: Container) -> impl Iterator<Item = usize> {
        let (first, end) = parent.map_or((0, self.states.len()), |parent| (parent + 1, self.states[parent].end));
        let inside = move |state: usize| (state < end).then_some(state);
        core::iter::successors(inside(first), move |sibling| inside(self.states[*sibling].end))
    }

    #[inline]
    pub(super) fn has_children(&self, state: usize) -> bool {
        self.states[state].end > state + 1
    }

    #[inline]
    pub(super) fn initial_child(&self, parent: Container) -> Option<usize> {
        self.children(parent).find(|child| self.states[*child].is_initial)
    }

    /// Whether `outer` has children, and `inner` is `outer` or lies inside it.
    #[inline]
    fn encloses(&self, outer: usize, inner: usize) -> bool {
        self.has_children(outer) && (outer..self.states[outer].end).contains(&inner)
    }

    #[inline]
    fn labels(&self) -> impl Iterator<Item = Label> {
        let are_alike = |a: &Transition, b: &Transition| {
            matches!((a.trigger, b.trigger), (Trigger::Event(_), Trigger::Event(_)))
                && *a == Transition { trigger: a.trigger, ..*b }
        };
        self.transitions.chunk_by(are_alike).map(|rows| Label { events: self.events, rows })
    }

    #[inline]
    fn ends(&self, row: &Transition) -> Option<(Vertex, Vertex)> {
        if row.stack == Some(StackMove::Pop) {
            let mut bodies = core::iter::successors(row.source, |state| self.states[*state].parent);
            let stack = bodies.find(|state| self.states[*state].has_stack);
            let from = if stack == row.source { Vertex::AnyState(stack) } else { Vertex::State(row.source?) };
            return Some((from, Vertex::Suspended(stack)));
        }
        let target = row.target?;
        let from = match row.source {
            Some(source) if !self.encloses(source, target) => Vertex::State(source),
            source => Vertex::AnyState(source),
        };
        let to = match row.history {
            Some(depth) => Vertex::History(target, depth),
            None if row.source.is_some_and(|source| self.encloses(target, source)) => Vertex::Restart(target),
            None => Vertex::State(target),
        };
        Some((from, to))
    }

    /// The transitions that have a target, each with its two ends.
    #[inline]
    pub(super) fn arrows(&self) -> impl Iterator<Item = (Vertex, Vertex, Label)> {
        self.labels().filter_map(|label| self.ends(&label.rows[0]).map(|(from, to)| (from, to, label)))
    }

    /// The transitions without a target that are listed in `vertex`.
    #[inline]
    pub(super) fn actions(&self, vertex: Vertex) -> impl Iterator<Item = Label> {
        self.labels()
            .filter(move |label| self.ends(&label.rows[0]).is_none() && self.listed_in(label.rows[0].source) == vertex)
    }

    #[inline]
    fn listed_in(&self, source: Container) -> Vertex {
        source.filter(|state| !self.has_children(*state)).map_or(Vertex::AnyState(source), Vertex::State)
    }

    /// The markers that are drawn directly inside `container`.
    #[inline]
    pub(super) fn markers(&self, container: Container) -> impl Iterator<Item = Vertex> {
        let of_state = |state| {
            [Vertex::Restart(state), Vertex::History(state, History::Shallow), Vertex::History(state, History::Deep)]
        };
        let is_used = |marker: &Vertex| {
            self.transitions.iter().any(|row| match self.ends(row) {
                Some((from, to)) => from == *marker || to == *marker,
                None => self.listed_in(row.source) == *marker,
            })
        };
        [Vertex::AnyState(container), Vertex::Suspended(container)]
            .into_iter()
            .chain(container.into_iter().flat_map(of_state))
            .filter(is_used)
    }

    #[inline]
    pub(super) fn title(&self, vertex: Vertex) -> &'static str {
        match vertex {
            Vertex::State(state) => self.states[state].name,
            Vertex::AnyState(_) => "any state",
            Vertex::Suspended(_) => "suspended state",
            Vertex::Restart(_) => "start again",
            Vertex::History(_, History::Shallow) => "H",
            Vertex::History(_, History::Deep) => "H*",
        }
    }
}

/// Displays `text` one character at a time, through a format's `escape`.
pub(super) fn escaped<Escape>(text: impl Display, escape: Escape) -> impl Display
where
    Escape: FnMut(char, &mut Formatter<'_>) -> fmt::Result + Clone,
{
    struct Through<'a, 'f, Escape>(&'a mut Formatter<'f>, Escape);

    impl<Escape: FnMut(char, &mut Formatter<'_>) -> fmt::Result> Write for Through<'_, '_, Escape> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
            text.chars().try_for_each(|letter| (self.1)(printable(letter), self.0))
        }
    }

    fmt::from_fn(move |f| write!(Through(f, escape.clone()), "{text}"))
}

#[inline]
pub(super) fn indent(depth: usize) -> impl Display {
    fmt::from_fn(move |f| (0..depth).try_for_each(|_| f.write_str("    ")))
}
