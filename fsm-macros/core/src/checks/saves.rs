//! The attributes of sequences, waits, locals and timers, and the labels by which saves know timers.

use std::collections::HashSet;

use syn::{Attribute, Meta};

use crate::attributes::{MetaExt, path_in, string_in};
use crate::mistakes::Mistakes;
use crate::model::{Model, ROOT, Sequence};
use crate::tokens::name_of;

/// Calls `is_known` with each of serde's options, and reports those for which it is false.
fn check_options(attrs: &[Attribute], advice: &str, mistakes: &mut Mistakes, is_known: impl Fn(&Meta) -> bool) {
    for attr in attrs.iter().filter(|attr| attr.is("serde")) {
        match attr.entries() {
            Some(options) => {
                options.iter().filter(|option| !is_known(option)).for_each(|option| mistakes.error_on(option, advice))
            }
            None => mistakes.error_on(attr, advice),
        }
    }
}

fn is_alias(option: &Meta) -> bool {
    option.is("alias") && string_in(option).is_some()
}

fn is_bare_default(option: &Meta) -> bool {
    matches!(option, Meta::Path(_)) && option.is("default")
}

/// No derive sees them, so one that means nothing here would otherwise pass in silence.
pub fn attributes_have_a_meaning(model: &Model, mistakes: &mut Mistakes) {
    model.sequences.iter().for_each(|sequence| check_sequence(sequence, mistakes));
    for timer in &model.transitions {
        let advice = "serde's options for a timer are `default`, if it is new, and `alias = \"its old label\"`";
        check_options(&timer.attrs, advice, mistakes, |option| is_bare_default(option) || is_alias(option));
    }
}

fn check_sequence(sequence: &Sequence, mistakes: &mut Mistakes) {
    let is_known = |attr: &&Attribute| attr.is_among(&["doc", "serde", "allow", "expect", "warn", "deny"]);
    for attr in sequence.attrs.iter().filter(|attr| !is_known(attr)) {
        mistakes.error_on(attr, "a sequence takes only docs, lint levels and `#[serde(..)]`: remove this");
    }
    let can_start_over = sequence.parameters.is_empty();
    let advice = if can_start_over {
        "serde's options for a sequence are `alias = \"name\"`, and `default`, which makes it start over if a save \
         does not fit"
    } else {
        "a sequence with parameters takes only `alias = \"name\"`, since it cannot start over by itself: \
         put `#[serde(default)]` on one that waits for it"
    };
    check_options(&sequence.attrs, advice, mistakes, |it| is_alias(it) || (is_bare_default(it) && can_start_over));
    for (_, wait) in sequence.stops().filter_map(|stop| stop.wait) {
        check_options(&wait.attrs, "serde's only option for a wait is `alias = \"its old label\"`", mistakes, is_alias);
    }
    let mut seen = HashSet::new();
    for local in sequence.stops().flat_map(|stop| stop.stored).filter(|local| seen.insert(&local.binding)) {
        let advice = "serde's options for a local are `skip`, `default`, `default = \"path\"`, `with = \"module\"` \
                      and `alias = \"name\"`";
        check_options(&local.attrs, advice, mistakes, |option| match option {
            Meta::Path(_) => option.is_among(&["skip", "default"]),
            _ => is_alias(option) || (option.is_among(&["default", "with"]) && path_in(option).is_some()),
        });
    }
}

pub fn timers_have_different_labels(model: &Model, mistakes: &mut Mistakes) {
    for state in ROOT..model.states.len() {
        let mut seen = HashSet::new();
        let labels = model.transitions_of(state).filter_map(|(_, timer)| timer.label.as_ref());
        for label in labels.filter(|label| !seen.insert(name_of(label))) {
            mistakes.error(label.span(), format!("another timer here has the label `'{label}`: rename one"));
        }
    }
}
