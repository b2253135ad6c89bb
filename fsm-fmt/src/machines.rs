//! One pass over a file. rustfmt gets it with a placeholder for each machine, and the machines are put back where it
//! leaves those.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Context, Result};
use fsm_macros_core::syntax::outline::Host;
use proc_macro2::Delimiter;

use crate::find::{Site, may_have_machines, sites};
use crate::fragments::{Failure, Fingerprint, Fragments, Unusual};
use crate::layout::Layout;
use crate::outline::Node;
use crate::rustfmt::Rustfmt;
use crate::source::{Source, trim_line_ends};
use crate::style::Style;

pub struct Formatted {
    pub text: String,
    /// A line and a message for each machine that was left as it is.
    pub mistakes: Vec<(usize, String)>,
    pub unusual: Unusual,
}

impl Formatted {
    pub fn plain(text: String) -> Self {
        Self { text, mistakes: Vec::new(), unusual: Unusual::default() }
    }
}

/// Formats `text`, apart from the fragments in `kept`.
pub fn format_once(text: &str, kept: &BTreeSet<Fingerprint>, rustfmt: &Rustfmt) -> Result<Formatted> {
    let plain = || Ok(Formatted::plain(rustfmt.format(text)??));
    let parsed = Source::new(text).map_err(syn::Error::from).and_then(|source| Ok((sites(&source)?, source)));
    let (sites, source) = match parsed {
        Ok((sites, source)) if !sites.is_empty() => (sites, source),
        Err(error) if may_have_machines(text) => return Ok(Formatted { mistakes: vec![mistake(&error)], ..plain()? }),
        _ => return plain(),
    };
    let mut file = File::new(&source, sites, kept);
    // The first layout only gathers the fragments, so it need not wait for the user's style.
    let mut frame = file.round(&Style::default(), rustfmt)?;
    let style = rustfmt.style()?;
    loop {
        let places = file.places(&frame, style)?;
        let texts = file.lay_out(style);
        if file.fragments.are_all_formatted() {
            return Ok(file.finish(&frame, places, texts, style));
        }
        frame = file.round(style, rustfmt)?;
    }
}

fn mistake(error: &syn::Error) -> (usize, String) {
    (error.span().start().line, error.to_string())
}

struct Machine {
    site: Site,
    /// Its indentation. That is a guess until rustfmt has placed it.
    level: usize,
    outline: Result<Node, (usize, String)>,
}

struct File<'a> {
    source: &'a Source<'a>,
    machines: Vec<Machine>,
    fragments: Fragments<'a>,
}

impl<'a> File<'a> {
    fn new(source: &'a Source<'a>, sites: Vec<Site>, kept: &'a BTreeSet<Fingerprint>) -> Self {
        let machine = |site: Site| {
            let outline = Node::parse(source, site.host, site.tokens.clone(), &site.brackets).map_err(|error| {
                let (line, message) = mistake(&error);
                // An error about the whole macro has no place of its own.
                (line.max(source.line(site.tokens.start)), message)
            });
            Machine { level: source.brace_depth(site.tokens.start), site, outline }
        };
        Self { source, machines: sites.into_iter().map(machine).collect(), fragments: Fragments::new(source, kept) }
    }

    fn lay_out(&mut self, style: &Style) -> Vec<Option<String>> {
        let mut layout = Layout { source: self.source, style, fragments: &mut self.fragments };
        let text = |machine: &Machine| Some(layout.item(machine.outline.as_ref().ok()?, machine.level, 0));
        self.machines.iter().map(text).collect()
    }

    /// Has rustfmt format the fragments that are open, and returns the file with its placeholders. A machine with a
    /// fragment that does not parse is left out from then on.
    fn round(&mut self, style: &Style, rustfmt: &Rustfmt) -> Result<String> {
        let holes = self.machines.iter().map(|machine| self.source.bytes(&machine.site.tokens));
        let placeholders = self.machines.iter().enumerate().map(|(number, machine)| {
            let (start, end) = placeholder(number, &machine.site);
            // rustfmt can make nothing of a lone arrow, so it keeps these lines apart, as it will the machine's.
            format!("{start}\n=>\n{end}")
        });
        let masked = splice(self.source.text, holes.zip(placeholders));
        loop {
            self.lay_out(style);
            match self.fragments.run(&masked, rustfmt)? {
                Ok(frame) => return Ok(frame),
                // Asking again without placeholders gets a message that has the right lines.
                Err(Failure::File(refusal)) => {
                    return Err(rustfmt.format(self.source.text)?.err().unwrap_or(refusal).into());
                }
                Err(Failure::Fragment { token, line, message }) => {
                    let machine = self.machines.iter_mut().find(|machine| machine.site.tokens.contains(&token));
                    machine.context("a fragment lies outside all machines")?.outline = Err((line, message));
                }
            }
        }
    }

    /// Finds the placeholders in `frame`, and gives each machine the indentation of its own.
    fn places(&mut self, frame: &str, style: &Style) -> Result<Vec<Range<usize>>> {
        let mut searched = 0;
        let place = |(number, machine): (usize, &mut Machine)| {
            let (opening, closing) = placeholder(number, &machine.site);
            let start = searched + frame[searched..].find(&opening)?;
            searched = start + frame[start..].find(closing)? + closing.len();
            machine.level = style.margin_width(frame[..=start].lines().next_back()?) / style.tab_spaces;
            Some(start..searched)
        };
        self.machines.iter_mut().enumerate().map(place).collect::<Option<_>>().context("rustfmt has lost a machine")
    }

    fn finish(self, frame: &str, places: Vec<Range<usize>>, texts: Vec<Option<String>>, style: &Style) -> Formatted {
        let mut mistakes = Vec::new();
        let checked = self.machines.into_iter().zip(texts).map(|(machine, text)| {
            let tokens = &machine.site.tokens;
            let text = machine.outline.and_then(|_| {
                let text = text.and_then(|text| with_even_margins(&text, machine.level, style));
                text.ok_or_else(|| (self.source.line(tokens.start), "fsm-fmt failed on this machine".to_owned()))
            });
            text.unwrap_or_else(|mistake| {
                mistakes.push(mistake);
                self.source.slice(tokens).to_owned()
            })
        });
        let text = splice(frame, places.into_iter().zip(checked));
        Formatted { text, mistakes, unusual: self.fragments.unusual }
    }
}

/// How a machine's placeholder starts and ends. A macro keeps its kind of brackets, since only some take a `;`.
fn placeholder(number: usize, site: &Site) -> (String, &'static str) {
    let name = format!("__fsm_fmt_machine_{number}");
    match (site.host, site.brackets.delimiter()) {
        (Host::Machine | Host::On, _) => (format!("#[{name}("), ")]"),
        (_, Delimiter::Parenthesis) => (format!("{name}!("), ")"),
        (_, Delimiter::Bracket) => (format!("{name}!["), "]"),
        _ => (format!("{name}! {{"), "}"),
    }
}

/// `text` with ranges replaced, which are in order.
fn splice(text: &str, replacements: impl Iterator<Item = (Range<usize>, String)>) -> String {
    let (mut spliced, mut copied) = (String::new(), 0);
    for (range, replacement) in replacements {
        spliced += &text[copied..range.start];
        spliced += &replacement;
        copied = range.end;
    }
    spliced + &text[copied..]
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
