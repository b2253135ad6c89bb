//! What a save knows a sequence's waits and locals by. Old saves are compared with this, so none of it may change.

use std::collections::BTreeSet;

use syn::ExprPath;

use super::labels::hash;
use super::options::{has_serde_option, serde_options};
use crate::attributes::{MetaExt, path_in};
use crate::model::{Model, Sequence, SequenceId, Stop, Stored, StoredType, Wait, WaitKind};
use crate::text::text;
use crate::tokens::name_of;

pub struct SavedSequence {
    /// One for each of the sequence's stops.
    pub stops: Vec<SavedStop>,
    /// Whether it starts over if the save does not fit.
    pub starts_over: bool,
}

pub struct SavedStop {
    pub name: String,
    /// A hash of the name, and of the members that a binary format has in order.
    pub number: u32,
    /// The names of the locals that are not skipped, and then of the sequence that it waits for.
    pub members: Vec<String>,
}

/// The `#[serde(..)]` options of a local.
pub struct LocalOptions {
    pub is_skipped: bool,
    /// Whether it has a value if the save lacks it, and the function that makes that if it is not `Default`'s.
    pub default: Option<Option<ExprPath>>,
    /// The module that writes and reads it.
    pub with: Option<ExprPath>,
}

impl LocalOptions {
    pub fn of(local: &Stored) -> Self {
        let path =
            |name: &str| serde_options(&local.attrs).find(|option| option.is(name)).map(|option| path_in(&option));
        let is_skipped = has_serde_option(&local.attrs, &["skip"]);
        Self { is_skipped, default: path("default").or(is_skipped.then_some(None)), with: path("with").flatten() }
    }
}

impl SavedSequence {
    pub fn new(model: &Model, sequence: &Sequence) -> Self {
        let waits = hash(&sequence.waits.iter().map(likeness).collect::<String>());
        Self {
            stops: sequence.stops().map(|stop| saved_stop(model, &stop, waits)).collect(),
            starts_over: has_serde_option(&sequence.attrs, &["default"]) && sequence.parameters.is_empty(),
        }
    }
}

/// What tells a wait from its neighbours, less what is often tuned: a delay, arguments, and the numbers in a condition.
fn likeness(wait: &Wait) -> String {
    let words = wait.text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let names = words.filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()));
    let count = match wait.kind {
        WaitKind::Delay => 1,
        WaitKind::Tick | WaitKind::Call(..) => 2,
        WaitKind::Until(_) | WaitKind::On { .. } => usize::MAX,
    };
    let label = wait.label.as_ref().map(name_of).unwrap_or_default();
    format!("'{label}:{}/", names.take(count).collect::<Vec<_>>().join("."))
}

/// `waits` is the hash of all the waits of the stop's sequence.
fn saved_stop(model: &Model, stop: &Stop, waits: u32) -> SavedStop {
    let name = match stop.wait {
        None => "(start)".to_owned(),
        Some((_, Wait { label: Some(label), .. })) => name_of(label),
        Some((position, _)) => format!("#{} of {waits:08x}", position + 1),
    };
    let locals = || stop.stored.iter().filter(|local| !LocalOptions::of(local).is_skipped);
    let called = stop.called.and_then(|callee| model.sequences[callee].name.as_ref()).map(|name| name_of(name) + "()");
    let members: Vec<_> = locals().map(|local| name_of(&local.field)).chain(called).collect();
    let types = locals().map(|local| if let StoredType::Written(ty) = &local.ty { text(ty) } else { String::new() });
    let has_delay = stop.wait.is_some_and(|(_, wait)| matches!(wait.kind, WaitKind::Delay));
    let number = hash(&format!("{name}/{}/{}/{has_delay}", members.join("/"), types.collect::<Vec<_>>().join("/")));
    SavedStop { name, number, members }
}

/// The sequences that those of `states` may come to.
pub fn reached_from(model: &Model, states: impl Iterator<Item = usize>) -> BTreeSet<SequenceId> {
    states.filter_map(|state| model.states[state].sequence).flat_map(|id| model.reached_by(id)).collect()
}
