//! The attributes of sequences and of their locals.

use std::collections::HashSet;

use syn::{Attribute, Meta};

use crate::attributes::{MetaExt, path_in};
use crate::mistakes::Mistakes;
use crate::model::Model;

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

/// No derive sees them, so one that means nothing here would otherwise pass in silence.
pub fn attributes_have_a_meaning(model: &Model, mistakes: &mut Mistakes) {
    for sequence in &model.sequences {
        let is_known = |attr: &&Attribute| attr.is_among(&["doc", "serde", "allow", "expect", "warn", "deny"]);
        for attr in sequence.attrs.iter().filter(|attr| !is_known(attr)) {
            mistakes.error_on(attr, "a sequence takes only docs, lint levels and `#[serde(default)]`: remove this");
        }
        let advice = if sequence.parameters.is_empty() {
            "serde's only option for a sequence is `default`, which makes it start over if a save does not fit"
        } else {
            "a sequence with parameters cannot start over by itself: put `#[serde(default)]` on one that waits for it"
        };
        let is_default = |option: &Meta| matches!(option, Meta::Path(_)) && option.is("default");
        check_options(&sequence.attrs, advice, mistakes, |option| is_default(option) && sequence.parameters.is_empty());
        let mut seen = HashSet::new();
        for local in sequence.stops().flat_map(|stop| stop.stored).filter(|local| seen.insert(&local.binding)) {
            let advice =
                "serde's options for a local are `skip`, `default`, `default = \"path\"` and `with = \"module\"`";
            check_options(&local.attrs, advice, mistakes, |option| match option {
                Meta::Path(_) => option.is_among(&["skip", "default"]),
                _ => option.is_among(&["default", "with"]) && path_in(option).is_some(),
            });
        }
    }
}
