//! The items that concern the whole machine.

use std::collections::HashSet;

use syn::Path;

use super::{Form, Owner, Queue};
use crate::attributes::{MetaExt, last_name};
use crate::mistakes::{Mistakes, not_in_a_table};
use crate::syntax::Settings;

/// The derives on a `stateful!` struct that reach the types that hold the states.
const FORWARDED: [&str; 9] =
    ["Debug", "Clone", "Copy", "PartialEq", "Eq", "Hash", "Serialize", "Deserialize", "Reflect"];

/// The derives for the types that hold the states, each once.
pub fn derives(owner: &Owner, listed: Vec<Path>) -> Vec<Path> {
    let attrs = owner.attrs.iter().filter(|_| owner.form == Form::Class);
    let written = attrs.filter_map(|attr| attr.paths_in("derive")).flatten();
    let forwarded = written.filter(|path| FORWARDED.iter().any(|name| last_name(path) == name));
    let mut seen = HashSet::new();
    forwarded.chain(listed).filter(|path| seen.insert(last_name(path).to_string())).collect()
}

/// Reports and removes the settings that this machine cannot have.
pub fn remove_unsuitable(settings: &mut Settings, form: Form, derives: &[Path], mistakes: &mut Mistakes) {
    let is_table = form == Form::Table;
    if !is_table && !derives.iter().any(|path| last_name(path) == "Copy") {
        return;
    }
    let mut refuse = |span, what: &str, advice: &str| {
        let on_the_heap = || format!("a `Copy` machine can have no {what}, which is on the heap: {advice}");
        mistakes.error(span, if is_table { not_in_a_table(what) } else { on_the_heap() });
    };
    if let Some(Queue::Unbounded(span)) = settings.queue {
        settings.queue = None;
        refuse(span, "unbounded queue", "give a length, as in `queue 16;`, or remove `Copy`");
    }
    if let Some(span) = settings.journal.take() {
        refuse(span, "journal", "remove `journal;` or `Copy`");
    }
}
