//! What went wrong, and the way there.

use std::error::Error;
use std::fmt::{self, Debug, Display, Formatter};

use crate::player::{Player, debug_of, states_of};
use crate::route::{Cause, Finding};

/// The first thing that was found to be wrong.
///
/// It displays the cause, and each move with the states after it. Its `Debug` does too, so `unwrap` and `?` show that.
#[derive(Clone)]
pub struct Failure {
    cause: String,
    moves: Vec<String>,
    /// The rest of the message.
    details: String,
}

impl Failure {
    /// The names of the moves that lead to it. No list is shorter, unless the message says so.
    ///
    /// There are none if it is about a file of saves, or about a start itself.
    pub fn moves(&self) -> &[String] {
        &self.moves
    }

    pub(crate) fn without_moves(cause: String) -> Self {
        Self { cause, moves: Vec::new(), details: String::new() }
    }

    #[cfg(feature = "page")]
    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }

    #[cfg(feature = "page")]
    pub(crate) fn with_line(mut self, line: &str) -> Self {
        self.details = format!("{}\n{line}", self.details);
        self
    }

    /// Plays the route once more, to see the states on the way and that it ends as it did.
    pub(crate) fn replay<M: Clone + Debug>(player: &mut Player<'_, M>, finding: &Finding) -> Self {
        let plan = player.plan;
        let start = &player.starts[finding.route.start];
        let moves: Vec<_> = finding.route.moves.iter().map(|position| plan.moves[*position].name.clone()).collect();

        let mut machine = start.machine.clone();
        let first_states = states_of(&machine);
        let mut steps = Vec::new();
        let mut fault = None;
        for (position, name) in finding.route.moves.iter().zip(&moves) {
            fault = player.play(&mut machine, *position).err();
            steps.push((name.as_str(), if fault.is_some() { "(panics)".to_owned() } else { states_of(&machine) }));
            if fault.is_some() {
                break;
            }
        }
        let fault = fault.or_else(|| examine(player, &machine).err());
        let recurs = match finding.cause {
            Cause::Panic(_) | Cause::Rule(_) => fault.is_some_and(|fault| fault.is_same(&finding.cause)),
            Cause::DeadEnd(_) => fault.is_none(),
            Cause::Unrepeatable(..) | Cause::Shared => true,
        };

        let mut cause = describe(player, &finding.cause);
        if !recurs {
            cause = format!("{UNREPEATABLE}\nOnly the first time, they led to this: {cause}\n{WHY_UNREPEATABLE}");
        }
        let mut lines = Vec::new();
        lines.extend(start.save.iter().map(|save| format!("The start is the save {save}.")));
        lines.push(table(&first_states, &steps));
        lines.push(format!("It ends as {}", debug_of(&machine)));
        if !finding.is_shortest {
            lines.push("The search was not exhaustive, so there may be a shorter way.".to_owned());
        }
        Self { cause, moves, details: format!("\n{}", lines.join("\n")) }
    }
}

const UNREPEATABLE: &str = "the same moves give different results when they are repeated, so play is not deterministic";
const WHY_UNREPEATABLE: &str = "Keep chance, the time and counters inside the value that is explored, and prefer a \
    `BTreeMap` to a `HashMap`, whose order varies.";

/// Runs all the code that a search runs on a new situation.
fn examine<M: Clone + Debug>(player: &mut Player<'_, M>, machine: &M) -> Result<(), Cause> {
    player.identify(machine)?;
    player.check_rules(machine)?;
    (0..player.plan.goals.len()).try_for_each(|goal| player.is_at_goal(machine, goal).map(drop))
}

fn describe<M>(player: &Player<'_, M>, cause: &Cause) -> String {
    match cause {
        Cause::Panic(panic) => panic.to_string(),
        Cause::Rule(rule) => format!("a rule does not hold: {}", player.plan.rules[*rule].name),
        Cause::DeadEnd(goal) => {
            format!("a dead end: from here there is no way to {}", player.plan.goals[*goal].condition.name)
        }
        Cause::Unrepeatable(first, second) => {
            format!("{UNREPEATABLE}\n  once: {first}\n  then: {second}\n{WHY_UNREPEATABLE}")
        }
        Cause::Shared => format!(
            "{UNREPEATABLE}\nThe last move was made on a clone, and changed the original. \
             They share something, as through an `Rc`, or their `Debug` shows something outside them."
        ),
    }
}

/// A line for each move with the states after it. Lines that are alike are joined.
fn table(first_states: &str, steps: &[(&str, String)]) -> String {
    let mut rows = vec![(String::new(), "start", first_states)];
    let mut made = 0;
    for run in steps.chunk_by(|a, b| a == b) {
        let first = made + 1;
        made += run.len();
        let numbers = if run.len() == 1 { made.to_string() } else { format!("{first}-{made}") };
        rows.push((numbers, run[0].0, &run[0].1));
    }
    let numbers_width = rows.iter().map(|(numbers, ..)| numbers.len()).max().unwrap_or(0);
    let name_width = rows.iter().map(|(_, name, _)| name.chars().count()).max().unwrap_or(0).min(40);
    let lines =
        rows.iter().map(|(numbers, name, states)| format!("  {numbers:>numbers_width$}  {name:name_width$}  {states}"));
    lines.collect::<Vec<_>>().join("\n")
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.cause, self.details)
    }
}

impl Debug for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Error for Failure {}
