//! One pass over a file. Each machine is laid out from the user's text, and takes the place of what rustfmt made of it.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Context, Result, ensure};

use crate::find::{Site, first_machine, sites};
use crate::fragments::{Failure, Fingerprint, Fragments, Unusual};
use crate::layout::Layout;
use crate::origin::Origin;
use crate::outline::Node;
use crate::rustfmt::Rustfmt;
use crate::skip::Skip;
use crate::source::{Source, splice, trim_line_ends, without_shebang};
use crate::style::Style;

#[derive(Default)]
pub struct Formatted {
    pub text: String,
    pub has_machines: bool,
    /// A line and a message for each machine that was left as it is.
    pub mistakes: Vec<(usize, String)>,
    /// The line of each string whose value `cargo fmt` would change.
    pub fragile_strings: Vec<usize>,
    pub unusual: Unusual,
}

impl Formatted {
    pub fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }
}

/// `frame` with the machines of `text` formatted, apart from the fragments in `kept`. The crate's root says `skips`.
pub fn format_once(
    text: &str,
    frame: &str,
    skips: &[Skip],
    kept: &BTreeSet<Fingerprint>,
    rustfmt: &Rustfmt,
) -> Result<Formatted> {
    let readable = without_shebang(text);
    let Ok(source) = Source::new(&readable) else { return Ok(Formatted::plain(frame)) };
    let sites = match sites(&source, skips) {
        Ok(sites) => sites,
        // rustfmt has read it, so it is of an edition that syn does not know.
        Err(error) => {
            let message = format!("line {} cannot be read: {error}", error.span().start().line);
            let mistakes = first_machine(&source).map(|at| (source.line(at), message)).into_iter().collect();
            return Ok(Formatted { mistakes, ..Formatted::plain(frame) });
        }
    };
    let places = if text == frame { places_of(&source, &sites) } else { places_in(frame, skips)? };
    ensure!(places.len() == sites.len(), "rustfmt has lost a machine");
    let style = rustfmt.style()?;
    let machine = |(site, place): (Site, Range<usize>)| {
        let line = frame[..place.start].rsplit('\n').next().unwrap_or_default();
        Machine::read(&source, site, place, style.margin_width(line) / style.tab_spaces)
    };
    let machines = sites.into_iter().zip(places).filter_map(machine).collect();
    Machines { source: &source, style, machines, fragments: Fragments::new(&source, kept) }.format(frame, rustfmt)
}

fn places_of(source: &Source, sites: &[Site]) -> Vec<Range<usize>> {
    sites.iter().map(|site| source.bytes(&site.tokens)).collect()
}

fn places_in(frame: &str, skips: &[Skip]) -> Result<Vec<Range<usize>>> {
    let frame = without_shebang(frame);
    let places = Source::new(&frame).ok().and_then(|source| Some(places_of(&source, &sites(&source, skips).ok()?)));
    places.context("cannot read rustfmt's output")
}

struct Machine {
    site: Site,
    /// Its bytes in the frame.
    place: Range<usize>,
    /// Its indentation there.
    level: usize,
    outline: Result<Node, (usize, String)>,
}

impl Machine {
    /// `None` if the site turns out to be another crate's.
    fn read(source: &Source, site: Site, place: Range<usize>, level: usize) -> Option<Self> {
        // An error about the whole macro has no place of its own.
        let line = |error: &syn::Error| error.span().start().line.max(source.line(site.tokens.start));
        let outline = Node::parse(source, &site).map_err(|error| (line(&error), error.to_string()));
        let is_ours = match site.origin {
            Origin::Ours => true,
            Origin::Unknown => outline.is_ok() || site.has_items(),
            Origin::Other => outline.is_ok() && site.has_items(),
        };
        is_ours.then_some(Self { site, place, level, outline })
    }
}

struct Machines<'a> {
    source: &'a Source<'a>,
    style: &'a Style,
    machines: Vec<Machine>,
    fragments: Fragments<'a>,
}

impl Machines<'_> {
    /// Each layout gathers the fragments that rustfmt has yet to see, until there are none.
    fn format(mut self, frame: &str, rustfmt: &Rustfmt) -> Result<Formatted> {
        loop {
            let texts = self.lay_out();
            if self.fragments.are_all_formatted() {
                return Ok(self.finish(frame, texts));
            }
            if let Err(Failure { token, line, message }) = self.fragments.run(rustfmt)? {
                let machine = self.machines.iter_mut().find(|machine| machine.site.tokens.contains(&token));
                machine.context("a fragment lies outside all machines")?.outline = Err((line, message));
            }
        }
    }

    fn lay_out(&mut self) -> Vec<Option<String>> {
        let mut layout = Layout { source: self.source, style: self.style, fragments: &mut self.fragments };
        let text = |machine: &Machine| {
            layout.fragments.skips.clone_from(&machine.site.skips);
            Some(layout.item(machine.outline.as_ref().ok()?, machine.level, 0))
        };
        self.machines.iter().map(text).collect()
    }

    fn finish(self, frame: &str, texts: Vec<Option<String>>) -> Formatted {
        let has_machines = !self.machines.is_empty();
        let mut mistakes = Vec::new();
        let replacements = self.machines.into_iter().zip(texts).map(|(machine, text)| {
            let tokens = &machine.site.tokens;
            let text = machine.outline.and_then(|_| {
                let text = text.and_then(|text| with_even_margins(&text, machine.level, self.style));
                text.ok_or_else(|| (self.source.line(tokens.start), "fsm-fmt failed on this machine".to_owned()))
            });
            let text = text.unwrap_or_else(|mistake| {
                mistakes.push(mistake);
                self.source.slice(tokens).to_owned()
            });
            (machine.place, text)
        });
        let text = splice(frame, replacements);
        Formatted { text, has_machines, mistakes, fragile_strings: Vec::new(), unusual: self.fragments.unusual }
    }
}

/// A machine in which the lines that were kept as written are indented as rustfmt leaves them in any macro: with the
/// style's tabs or spaces, and no less than the macro itself.
fn with_even_margins(machine: &str, level: usize, style: &Style) -> Option<String> {
    let indented =
        |line: &str| style.margin(style.margin_width(line).max(level * style.tab_spaces)) + line.trim_start();
    let source = Source::new(machine).ok()?;
    Some(source.with_gaps(&source.all(), |gap| match gap.split_once('\n') {
        Some((first, rest)) => {
            trim_line_ends(&rest.split('\n').fold(first.to_owned(), |text, line| text + "\n" + &indented(line)))
        }
        None => gap.to_owned(),
    }))
}
