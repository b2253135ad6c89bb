//! The table of ratios.

use std::fmt;

pub const HEADING: &str = "| Work | Against | Result | Target | |\n|---|---|---|---|---|";

/// A contender's name and time.
#[derive(Clone, Copy)]
pub struct Time {
    pub name: &'static str,
    pub seconds: f64,
}

pub fn fastest(times: &[Time]) -> Time {
    times.iter().copied().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("there are contenders")
}

/// A row of the table, in Markdown.
pub struct Ratio(String);

impl Ratio {
    /// How many times as fast as `theirs` we are.
    pub fn speed(work: &str, ours: Time, theirs: Time, at_least: Option<f64>) -> Self {
        let ratio = theirs.seconds / ours.seconds;
        let target = at_least.map(|least| (format!("at least {least}"), ratio >= least));
        Self::new(work, theirs, &format!("{ratio:.2} times as fast"), target)
    }

    /// How many times as long as `theirs` we take.
    pub fn cost(work: &str, ours: Time, theirs: Time, at_most: Option<f64>) -> Self {
        let ratio = ours.seconds / theirs.seconds;
        let target = at_most.map(|most| (format!("at most {most}"), ratio <= most));
        Self::new(work, theirs, &format!("{ratio:.2} times the time"), target)
    }

    /// `None` for a line that is no row.
    pub fn from_row(line: &str) -> Option<Self> {
        line.starts_with('|').then(|| Self(line.to_owned()))
    }

    fn new(work: &str, theirs: Time, result: &str, target: Option<(String, bool)>) -> Self {
        let (target, verdict) =
            target.map_or((String::new(), ""), |(text, is_met)| (text, if is_met { "met" } else { "MISSED" }));
        Self(format!("| {work:<50} | {:<16} | {result:<21} | {target:<12} | {verdict:<6} |", theirs.name))
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
