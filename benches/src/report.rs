//! The rows of the table of ratios, in Markdown.

use std::fmt;

pub const HEADING: &str =
    "| Work | This library | Against | Theirs | Result | Target | |\n|---|---|---|---|---|---|---|";

/// A contender's name, and what it took.
#[derive(Clone, Copy)]
pub struct Figure {
    pub name: &'static str,
    pub value: f64,
    pub unit: &'static str,
}

impl Figure {
    pub fn size_of<T>(name: &'static str) -> Self {
        Self { name, value: size_of::<T>() as f64, unit: "bytes" }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = if self.value.fract() == 0.0 { 0 } else { 2 + usize::from(self.value < 1.0) };
        f.pad(&format!("{:.decimals$} {}", self.value, self.unit))
    }
}

pub fn fastest(times: &[Figure]) -> Figure {
    times.iter().copied().min_by(|a, b| a.value.total_cmp(&b.value)).expect("there are contenders")
}

/// Prints how many times as fast as `theirs` we are.
pub fn speed(work: &str, ours: Figure, theirs: Figure, at_least: Option<f64>) {
    let ratio = theirs.value / ours.value;
    let target = at_least.map(|least| (format!("at least {least}"), ratio >= least));
    row(work, ours, Some(theirs), &format!("{ratio:.2} times as fast"), target);
}

/// Prints how many times as `theirs` we take.
pub fn cost(work: &str, ours: Figure, theirs: Figure, at_most: Option<f64>) {
    let ratio = ours.value / theirs.value;
    let target = at_most.map(|most| (format!("at most {most}"), ratio <= most));
    row(work, ours, Some(theirs), &format!("{ratio:.2} times"), target);
}

/// Prints a figure whose target is no ratio.
pub fn amount(work: &str, ours: Figure, theirs: Option<Figure>, at_most: f64) {
    row(work, ours, theirs, "", Some((format!("at most {at_most} {}", ours.unit), ours.value <= at_most)));
}

fn row(work: &str, ours: Figure, theirs: Option<Figure>, result: &str, target: Option<(String, bool)>) {
    let (rival, theirs) = theirs.map(|theirs| (theirs.name, theirs.to_string())).unwrap_or_default();
    let (target, verdict) =
        target.map(|(text, is_met)| (text, if is_met { "met" } else { "MISSED" })).unwrap_or_default();
    println!("| {work:<62} | {ours:>10} | {rival:<16} | {theirs:>10} | {result:<20} | {target:<16} | {verdict:<6} |");
}
