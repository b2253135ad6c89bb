//! Finds which of a stand-in's tokens rustfmt has kept.
//!
//! A plain diff may pair a bracket or a comma with the wrong one of its kind, and then no change can be taken back by
//! itself. So it pairs only the other tokens: a closing bracket goes with its opening one, and a `,` or `;` with the
//! token after it.

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

/// A token's text, and the number of the token that it goes by.
type Identity<'a> = (&'a str, usize);

pub fn changes(before: &[&str], after: &[&str]) -> Vec<DiffOp> {
    let old = leaders(before);
    let new = leaders(after);
    // A new token has the number of its old self, or else one that no old token has.
    let mut numbers: Vec<_> = (old.len()..old.len() + new.len()).collect();
    for (tag, old, new) in capture_diff_slices(Algorithm::Myers, &old, &new).iter().map(DiffOp::as_tag_tuple) {
        if tag == DiffTag::Equal {
            new.zip(old).for_each(|(new, old)| numbers[new] = old);
        }
    }
    capture_diff_slices(Algorithm::Myers, &identities(before, 0..), &identities(after, numbers.into_iter()))
}

/// The tokens that go by no other, each with whether it opens parentheses that are all that other parentheses hold. In
/// `f(((a)))`, only such a pair can be the one that has gone.
fn leaders<'a>(tokens: &[&'a str]) -> Vec<(&'a str, bool)> {
    let mut leaders: Vec<(&str, bool)> = Vec::new();
    let mut open = Vec::new();
    let mut just_closed: Option<usize> = None;
    for &token in tokens {
        if matches!(token, "," | ";") {
            continue;
        }
        let inner = just_closed.take();
        match token {
            ")" | "]" | "}" => {
                just_closed = open.pop();
                if let (Some(outer), Some(inner)) = (just_closed, inner) {
                    leaders[inner].1 = inner == outer + 1 && leaders[outer].0 == "(" && leaders[inner].0 == "(";
                }
            }
            _ => {
                open.extend(matches!(token, "(" | "[" | "{").then_some(leaders.len()));
                leaders.push((token, false));
            }
        }
    }
    leaders
}

fn identities<'a>(tokens: &[&'a str], mut numbers: impl Iterator<Item = usize>) -> Vec<Identity<'a>> {
    let mut open = Vec::new();
    let mut number_of = |token: &str| match token {
        "," | ";" => None,
        // Odd, so that a comma before it differs from one before its opening bracket.
        ")" | "]" | "}" => open.pop().map(|number| number + 1),
        _ => {
            let number = numbers.next().map(|number| 2 * number);
            open.extend(number.filter(|_| matches!(token, "(" | "[" | "{")));
            number
        }
    };
    let own: Vec<_> = tokens.iter().map(|token| number_of(token)).collect();
    let number = |at: usize| own[at..].iter().find_map(|number| *number).unwrap_or(usize::MAX);
    tokens.iter().enumerate().map(|(at, token)| (*token, number(at))).collect()
}
