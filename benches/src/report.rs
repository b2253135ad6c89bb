//! The rows of the table of ratios, in Markdown.

use std::fmt;

pub const HEADING: &str = "| Work | This library | Against | Theirs | Result |\n|---|---|---|---|---|";

/// A contender's name, and what it took.
#[derive(Clone, Copy)]
pub struct Figure {
    pub name: &'static str,
    pub value: f64,
    pub unit: &'static str,
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", rounded(self.value), self.unit)
    }
}

/// Two digits, or all before the point. Runs differ by more than a third digit would say.
pub fn rounded(value: f64) -> String {
    let decimals = usize::from(value < 9.95) + usize::from(value < 0.995);
    format!("{value:.decimals$}")
}

/// What follows a result that has missed its target.
pub fn miss(target: Option<f64>, is_met: impl Fn(f64) -> bool) -> String {
    target.filter(|target| !is_met(*target)).map(|target| format!(" (target {target})")).unwrap_or_default()
}

pub fn fastest(times: &[Figure]) -> Figure {
    times.iter().copied().min_by(|a, b| a.value.total_cmp(&b.value)).expect("there are contenders")
}

/// Prints how many times as fast as `theirs` we are.
pub fn speed(work: &str, ours: Figure, theirs: Figure, at_least: Option<f64>) {
    let ratio = theirs.value / ours.value;
    let miss = miss(at_least, |least| ratio >= least);
    row(work, ours, Some(theirs), &format!("{} times as fast{miss}", rounded(ratio)));
}

/// Prints how many times as `theirs` we take.
pub fn cost(work: &str, ours: Figure, theirs: Figure, at_most: Option<f64>) {
    let ratio = ours.value / theirs.value;
    row(work, ours, Some(theirs), &format!("{ratio:.2} times{}", miss(at_most, |most| ratio <= most)));
}

/// Prints a figure whose target is no ratio.
pub fn amount(work: &str, ours: Figure, theirs: Option<Figure>, at_most: f64) {
    row(work, ours, theirs, miss(Some(at_most), |most| ours.value <= most).trim());
}

fn row(work: &str, ours: Figure, theirs: Option<Figure>, result: &str) {
    let (rival, theirs) = theirs.map(|theirs| (theirs.name, theirs.to_string())).unwrap_or_default();
    println!("| {work} | {ours} | {rival} | {theirs} | {result} |");
}
