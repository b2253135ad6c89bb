//! The Rust inside machines. Each fragment is dressed up as ordinary code at the indentation where it will stand, and
//! all of them go through rustfmt in one run.

mod align;
mod restore;
mod stand_in;
mod waits;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result};
use fsm_macros_core::syntax::outline::Part;
use fsm_macros_core::text::text;

use crate::outline::Node;
use crate::rustfmt::{Refusal, Rustfmt};
use crate::skip::Skip;
use crate::source::{Source, trim_line_ends};
use restore::restore;
use stand_in::StandIn;

/// The name of the item around each fragment.
const WRAPPER: &str = "__fsm_fmt_fragment";
/// The line after that item.
const END: &str = "// __fsm_fmt_end";

/// The letters and digits of a fragment, by which it is known from one pass to the next.
pub type Fingerprint = String;

/// What there is to know about the fragments with a comment in an unusual place.
#[derive(Default)]
pub struct Unusual {
    pub is_present: bool,
    pub changed: BTreeSet<Fingerprint>,
}

/// Where a fragment starts.
#[derive(Clone, Copy)]
pub struct Place {
    /// The indentation of its first line.
    pub level: usize,
    /// The width of what is before it on that line.
    pub offset: usize,
}

/// A fragment's first token and its level.
type Key = (usize, usize);

/// The fragment that starts at `token` has a mistake on `line` of the file.
pub struct Failure {
    pub token: usize,
    pub line: usize,
    pub message: String,
}

pub struct Fragments<'a> {
    source: &'a Source<'a>,
    /// Those that stay as they are written.
    kept: &'a BTreeSet<Fingerprint>,
    /// What the attributes around the next fragment say.
    pub skips: Vec<Skip>,
    pub unusual: Unusual,
    formatted: HashMap<Key, String>,
    open: BTreeMap<Key, (StandIn<'a>, Vec<Skip>)>,
}

impl<'a> Fragments<'a> {
    pub fn new(source: &'a Source<'a>, kept: &'a BTreeSet<Fingerprint>) -> Self {
        Self {
            source,
            kept,
            skips: Vec::new(),
            unusual: Unusual::default(),
            formatted: HashMap::new(),
            open: BTreeMap::new(),
        }
    }

    /// The text of `node`, which for a value starts with the whitespace after the `=`. If rustfmt has yet to see it, it
    /// is noted for the next run and the text is only an estimate.
    pub fn get(&mut self, node: &Node, place: Place) -> String {
        let key = (node.tokens.start, place.level);
        if let Some(formatted) = self.formatted.get(&key) {
            return formatted.clone();
        }
        let lead = if node.part == Part::Value { " " } else { "" };
        let written = format!("{lead}{}", self.source.with_gaps(&node.tokens, trim_line_ends));
        let Some(stand_in) = StandIn::new(self.source, node, place.offset, &written) else {
            return written;
        };
        self.unusual.is_present |= stand_in.has_unusual_comment;
        if stand_in.has_unusual_comment && self.kept.contains(&fingerprint(&written)) {
            return written;
        }
        self.open.insert(key, (stand_in, self.skips.clone()));
        match node.part {
            Part::Function | Part::Action | Part::Sequence => written,
            _ => format!("{lead}{}", spaced(&written).unwrap_or_else(|| written.clone())),
        }
    }

    pub fn are_all_formatted(&self) -> bool {
        self.open.is_empty()
    }

    /// Formats the fragments that have been noted.
    pub fn run(&mut self, rustfmt: &Rustfmt) -> Result<Result<(), Failure>> {
        let open = std::mem::take(&mut self.open);
        let (input, starts) = wrap(&open);
        let output = match rustfmt.format(&input)? {
            Ok(output) => output.replace("\r\n", "\n"),
            Err(refusal) => return Ok(Err(self.blame(&refusal, &input, &starts).ok_or(refusal)?)),
        };
        let lost = "rustfmt's output lacks a part of its input";
        let mut items = output.split(WRAPPER).skip(1);
        for (key, (stand_in, _)) in open {
            let (item, _) = items.next().and_then(|item| item.split_once(END)).context(lost)?;
            let formatted = unwrap(item, &stand_in).unwrap_or_else(|| stand_in.written.clone());
            if formatted != stand_in.written && stand_in.has_unusual_comment {
                self.unusual.changed.insert(fingerprint(&stand_in.written));
            }
            self.formatted.insert(key, formatted);
        }
        Ok(Ok(()))
    }

    fn blame(&self, refusal: &Refusal, input: &str, starts: &[(usize, usize)]) -> Option<Failure> {
        let (line, message) = refusal.first_error()?;
        let line_end: usize = input.split_inclusive('\n').take(line).map(str::len).sum();
        let &(start, token) = starts.iter().rfind(|(start, _)| *start < line_end)?;
        let line = self.source.line(token) + input[start..line_end].lines().count() - 1;
        Some(Failure { token, line, message: message.to_owned() })
    }
}

/// A file of the fragments, in as many modules as indent them. Also gives the byte at which each starts there, with its
/// first token.
fn wrap(fragments: &BTreeMap<Key, (StandIn, Vec<Skip>)>) -> (String, Vec<(usize, usize)>) {
    let mut input = String::new();
    let mut starts = Vec::new();
    let mut modules = 0_usize;
    for (&(token, level), (stand_in, skips)) in fragments {
        let wanted = level - 1;
        input += &"}\n".repeat(modules.saturating_sub(wanted));
        input += &"mod m {\n".repeat(wanted.saturating_sub(modules));
        modules = wanted;
        input.extend(skips.iter().map(|skip| format!("#[{skip}]\n")));
        let parameters = if stand_in.wrapper == "fn" { "()" } else { "" };
        input += &format!("{} {WRAPPER}{parameters} {{\n", stand_in.wrapper);
        starts.push((input.len(), token));
        input += &stand_in.code();
        input += &format!(" }}\n{END}\n");
    }
    (input + &"}\n".repeat(modules), starts)
}

/// The fragment in the item that rustfmt has made of `stand_in`, unless it has spoilt that.
fn unwrap(item: &str, stand_in: &StandIn) -> Option<String> {
    // rustfmt can double a comma that has a comment before it.
    if stand_in.has_unusual_comment {
        syn::parse_str::<syn::Item>(&format!("{} {WRAPPER}{item}", stand_in.wrapper)).ok()?;
    }
    let item = Source::new(item).ok()?;
    let open = item.all().find(|&at| item.token(at) == "{")?;
    let mut atoms: Vec<_> = (open + 1..item.all().end).flat_map(|at| item.atoms_up_to(at)).collect();
    atoms.pop();
    restore(stand_in, &atoms)
}

fn fingerprint(fragment: &str) -> Fingerprint {
    fragment.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// `code` on one line and without its comments, spaced as the macro prints it.
fn spaced(code: &str) -> Option<String> {
    code.parse::<proc_macro2::TokenStream>().ok().map(text)
}
