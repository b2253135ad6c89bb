//! A chart as a Mermaid state diagram.

use core::fmt::{self, Display, Formatter, Write};

use super::picture::{Container, Vertex, escaped, indent};
use crate::chart::Chart;

/// Displays a chart as the source of a Mermaid state diagram. [`Chart::mermaid`] makes one.
#[derive(Debug, Clone, Copy)]
pub struct Mermaid(pub(super) Chart);

impl Display for Mermaid {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "stateDiagram-v2")?;
        self.contents(f, None, 1)?;
        self.0.arrows().try_for_each(|(from, to, label)| writeln!(f, "    {from} --> {to} : {}", text(label)))
    }
}

impl Mermaid {
    #[inline]
    fn contents(&self, f: &mut Formatter<'_>, container: Container, depth: usize) -> fmt::Result {
        let chart = &self.0;
        let margin = indent(depth);
        for child in chart.children(container) {
            let vertex = Vertex::State(child);
            let state = &chart.states[child];
            let kind = if state.is_region { "region " } else { "" };
            let title = format_args!("{kind}{}", state.name);
            if chart.has_children(child) {
                writeln!(f, "{margin}state \"{}\" as {vertex} {{", text(title))?;
                self.contents(f, Some(child), depth + 1)?;
                writeln!(f, "{margin}}}")?;
            } else {
                self.plain_vertex(f, vertex, title, depth)?;
            }
            if state.is_final {
                writeln!(f, "{margin}{vertex} --> [*]")?;
            }
        }
        chart.markers(container).try_for_each(|marker| self.plain_vertex(f, marker, chart.title(marker), depth))?;
        chart
            .initial_child(container)
            .map_or(Ok(()), |initial| writeln!(f, "{margin}[*] --> {}", Vertex::State(initial)))
    }

    #[inline]
    fn plain_vertex(&self, f: &mut Formatter<'_>, vertex: Vertex, title: impl Display, depth: usize) -> fmt::Result {
        let margin = indent(depth);
        writeln!(f, "{margin}state \"{}\" as {vertex}", text(title))?;
        self.0.actions(vertex).try_for_each(|label| writeln!(f, "{margin}{vertex} : {}", text(label)))
    }
}

/// Spells as a character code all that Mermaid's grammar, Markdown or HTML could take for its own.
fn text(text: impl Display) -> impl Display {
    // Mermaid takes any line with this word and a space in it, followed by `LR` or the like, for a setting.
    const SETTING: &[u8] = b"direction";
    let mut previous = ' ';
    let mut matched = 0;
    escaped(text, move |letter, f| {
        let is_plain = match letter {
            '_' => previous.is_alphanumeric(),
            ' ' => matched < SETTING.len(),
            _ => letter.is_alphanumeric() || "().,/|=!+-?'".contains(letter),
        };
        let continues = |at: usize| SETTING.get(at).is_some_and(|next| letter.eq_ignore_ascii_case(&char::from(*next)));
        matched = if continues(matched) { matched + 1 } else { usize::from(continues(0)) };
        previous = letter;
        if is_plain { f.write_char(letter) } else { write!(f, "#{};", u32::from(letter)) }
    })
}
