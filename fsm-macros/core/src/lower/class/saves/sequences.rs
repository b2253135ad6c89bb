//! What a save knows a sequence's waits and locals by. Old saves are compared with this, so none of it may change.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, Literal, TokenStream, TokenTree};
use syn::ExprPath;

use super::hashes::{hash, unformatted};
use super::options::{aliases, has_serde_option, serde_options};
use crate::attributes::{MetaExt, path_in};
use crate::model::{Model, Sequence, SequenceId, Stop, Stored, StoredType, Wait, WaitKind};
use crate::text::text;
use crate::tokens::{group_in, is_punct, name_of, regroup};

/// The runtime's `SavedSequence`, which explains each of these.
pub struct SavedSequence {
    pub name: String,
    pub aliases: Vec<String>,
    pub may_start_afresh: bool,
    pub waits: u32,
    pub code: u32,
    pub stops: Vec<SavedStop>,
}

/// What the runtime's `Stop` has beyond the model's.
pub struct SavedStop {
    pub key: String,
    pub aliases: Vec<String>,
    /// A variant of the runtime's `StopKind`.
    pub kind: &'static str,
    pub layout: u32,
    pub arms: Vec<SavedArm>,
    pub older_likeness: String,
    pub older_members: String,
}

/// The runtime's `Arm`.
pub struct SavedArm {
    pub name: String,
    pub kind: &'static str,
    pub called: Option<SequenceId>,
}

/// The `#[serde(..)]` options of a local.
pub struct LocalOptions {
    pub is_skipped: bool,
    /// Whether it has a value if the save lacks it, and the function that makes that if it is not `Default`'s.
    pub default: Option<Option<ExprPath>>,
    /// The module that writes and reads it.
    pub with: Option<ExprPath>,
    pub aliases: Vec<String>,
}

impl LocalOptions {
    pub fn of(local: &Stored) -> Self {
        let path =
            |name: &str| serde_options(&local.attrs).find(|option| option.is(name)).map(|option| path_in(&option));
        let is_skipped = has_serde_option(&local.attrs, &["skip"]);
        Self {
            is_skipped,
            default: path("default").or((is_skipped || local.is_held).then_some(None)),
            with: path("with").flatten(),
            aliases: aliases(&local.attrs).collect(),
        }
    }
}

impl SavedSequence {
    pub fn new(model: &Model, sequence: &Sequence) -> Self {
        let stops = || sequence.stops().filter(|stop| stop.wait.is_some());
        let texts: Vec<_> = stops().filter_map(|stop| Some(stop.wait?.1.text.as_str())).collect();
        let waits = hash(&texts.join("|"));
        let with_arms = sequence.waits.iter().flat_map(|wait| std::iter::once(wait).chain(&wait.arms));
        let kinds: String = with_arms.map(|wait| kind(Some(wait))).collect();
        let code = hash(&(text(without_tuning(sequence.between_waits.clone())) + &kinds));
        let as_member = |name: String| if sequence.name.is_some() { name + "()" } else { name };
        let stops = sequence.stops().enumerate().map(|(position, stop)| {
            let key = match stop.wait {
                None if position == 0 => "(start)".to_owned(),
                None => "(end)".to_owned(),
                Some((_, Wait { label: Some(label), .. })) => name_of(label),
                Some(_) => format!("#{position} of {waits:08x}/{code:08x}"),
            };
            SavedStop::new(model, &stop, key)
        });
        Self {
            name: sequence.name.as_ref().map(name_of).map(as_member).unwrap_or_default(),
            aliases: aliases(&sequence.attrs).map(as_member).collect(),
            may_start_afresh: has_serde_option(&sequence.attrs, &["default"]) && sequence.parameters.is_empty(),
            waits,
            code,
            stops: stops.collect(),
        }
    }
}

/// `code` with zero for each number, and without attributes or the braces and separators that a formatter may change.
fn without_tuning(code: TokenStream) -> TokenStream {
    let mut tokens = code.into_iter().peekable();
    let mut kept = TokenStream::new();
    while let Some(token) = tokens.next() {
        let is_attribute = is_punct(Some(&token), '#') && group_in(tokens.peek(), Delimiter::Bracket).is_some();
        kept.extend([match token {
            _ if is_attribute => {
                tokens.next();
                continue;
            }
            TokenTree::Punct(punct) if ",;".contains(punct.as_char()) => continue,
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                kept.extend(without_tuning(group.stream()));
                continue;
            }
            TokenTree::Group(group) => regroup(group.delimiter(), group.span(), without_tuning(group.stream())),
            TokenTree::Literal(literal) if literal.to_string().starts_with(|first: char| first.is_ascii_digit()) => {
                Literal::u8_unsuffixed(0).into()
            }
            other => other,
        }]);
    }
    kept
}

fn kind(wait: Option<&Wait>) -> &'static str {
    match wait.map(|wait| wait.kind) {
        None | Some(WaitKind::Call) => "Turn",
        Some(WaitKind::Delay) => "Delay",
        Some(WaitKind::Until) => "Condition",
        Some(WaitKind::On) => "Event",
        Some(WaitKind::Tick) => "Tick",
        Some(WaitKind::First) => "First",
        Some(WaitKind::All) => "All",
    }
}

impl SavedStop {
    fn new(model: &Model, stop: &Stop, key: String) -> Self {
        let kind = kind(stop.wait.map(|(_, wait)| wait));
        let arms = stop.wait.map(|(_, wait)| saved_arms(model, wait)).unwrap_or_default();
        let arm_names: String = arms.iter().map(|arm| format!("/{}", arm.name)).collect();
        let locals = || stop.stored.iter().filter(|local| !LocalOptions::of(local).is_skipped);
        let older_locals = members(model, stop, locals().filter(|local| !local.is_held));
        let aliases = stop.wait.into_iter().flat_map(|(_, wait)| aliases(&wait.attrs));
        Self {
            key,
            aliases: aliases.map(|alias| alias.trim_start_matches('\'').to_owned()).collect(),
            kind,
            layout: hash(&format!("{}/{kind}/{}{arm_names}", members(model, stop, locals()), stop.loops)),
            arms,
            older_likeness: stop.wait.map(|(_, wait)| older_likeness(wait, kind)).unwrap_or_default(),
            older_members: unformatted(&format!("/{older_locals}/{}", kind == "Delay")),
        }
    }
}

/// An arm has the name that its member has in a wait without arms, so that a wait can gain arms in a patch.
fn saved_arms(model: &Model, wait: &Wait) -> Vec<SavedArm> {
    let mut counts = BTreeMap::new();
    let arm = |arm: &Wait| {
        let kind = kind(Some(arm));
        let name = match arm.callee.and_then(|callee| model.sequences[callee].name.as_ref()) {
            Some(name) => name_of(name) + "()",
            None if arm.kind == WaitKind::Delay => "(delay)".to_owned(),
            None if arm.kind == WaitKind::Tick => "(owed)".to_owned(),
            None => older_likeness(arm, kind).replace('.', " "),
        };
        let count = *counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        SavedArm { name: if count > 1 { format!("{name}_{count}") } else { name }, kind, called: arm.callee }
    };
    wait.arms.iter().map(arm).collect()
}

/// The names of `locals` and of the sequence that `stop` waits for, and then the locals' written types.
fn members<'m>(model: &Model, stop: &Stop, locals: impl Iterator<Item = &'m Stored> + Clone) -> String {
    let called = stop.called.and_then(|callee| model.sequences[callee].name.as_ref()).map(|name| name_of(name) + "()");
    let names: Vec<_> = locals.clone().map(|local| name_of(&local.field)).chain(called).collect();
    let types = locals.map(|local| if let StoredType::Written(ty) = &local.ty { text(ty) } else { String::new() });
    format!("{}/{}", names.join("/"), types.collect::<Vec<_>>().join("/"))
}

/// A wait's text in formats 1 and 2, which left out a delay, arguments, and the numbers in a condition.
fn older_likeness(wait: &Wait, kind: &str) -> String {
    let words = wait.text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let names = words.filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()));
    let count = match kind {
        "Delay" => 1,
        "Tick" | "Turn" => 2,
        _ => usize::MAX,
    };
    names.take(count).collect::<Vec<_>>().join(".")
}

/// The sequences that those of `states` may come to.
pub fn reached_from(model: &Model, states: impl Iterator<Item = usize>) -> BTreeSet<SequenceId> {
    states.filter_map(|state| model.states[state].sequence).flat_map(|id| model.reached_by(id)).collect()
}
