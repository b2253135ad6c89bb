//! The list of events, and their priority.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::Ident;
use syn::{Error, Fields, Result};

use super::resolve::Resolver;
use super::{EventSource, Events, Form, Mention};
use crate::mistakes::{not_in_a_table, resembles, unknown};
use crate::syntax::{self, Body};
use crate::text::text;
use crate::tokens::name_of;

const MAX_EVENTS: usize = 1024;

impl Events {
    pub fn position(&self, name: &Ident) -> Option<usize> {
        self.positions.get(&name_of(name)).copied()
    }

    /// Whether the macro generates the enum, and no event has a payload.
    pub fn are_fieldless(&self) -> bool {
        let EventSource::Generated { variants, .. } = &self.source else { return false };
        variants.iter().all(|variant| matches!(variant.payload, Fields::Unit))
    }

    fn insert(&mut self, name: &Ident) -> bool {
        let is_new = self.position(name).is_none();
        if is_new {
            self.positions.insert(name_of(name), self.names.len());
            self.names.push(name.clone());
        }
        is_new
    }

    pub(super) fn named(&self, name: &Ident) -> Result<usize> {
        self.position(name).ok_or_else(|| {
            let names = self.names.iter().map(name_of).collect::<Vec<_>>();
            match &self.source {
                EventSource::Existing(ty) if !resembles(&name_of(name), &names) => {
                    let ty = text(ty.clone());
                    Error::new(name.span(), format!("no transition names `{name}`: write it as `{ty}::{name}`"))
                }
                _ => unknown("event", name, &self.names.iter().collect::<Vec<_>>()),
            }
        })
    }
}

impl Resolver<'_> {
    pub(super) fn events(&mut self, declared: Option<syntax::Events>, priority: Option<Vec<Ident>>, bodies: &[Body]) {
        let mut priority = priority.unwrap_or_default();
        let mentions = || mentions(&priority, bodies);
        let (source, names) = match declared {
            Some(syntax::Events::Generated { attrs, keyword, mut variants }) => {
                for variant in variants.iter_mut().filter(|_| self.model.owner.form == Form::Table) {
                    let payload = std::mem::replace(&mut variant.payload, Fields::Unit);
                    if !matches!(payload, Fields::Unit) {
                        self.mistakes.error_on(&payload, not_in_a_table("events with payloads"));
                    }
                }
                let names = variants.iter().map(|variant| variant.ident.clone()).collect::<Vec<_>>();
                (EventSource::Generated { attrs, keyword, variants }, names)
            }
            Some(syntax::Events::Existing(path)) => {
                if self.model.owner.form == Form::Table {
                    let message = "a table must know every event: list them, as in `events { Jump, Land }`";
                    self.mistakes.error_on(&path, message);
                    self.mistakes.has_given_up = true;
                }
                (EventSource::Existing(path), mentions())
            }
            None => match mentions().first() {
                Some(first) => return self.undeclared(first, mentions()),
                None => return,
            },
        };
        let mut events = Events { source, names: Vec::new(), priority: Vec::new(), positions: HashMap::new() };
        let are_new = names.iter().map(|name| events.insert(name)).collect::<Vec<_>>();
        if let EventSource::Generated { variants, .. } = &mut events.source {
            let mut are_new = are_new.into_iter();
            for repeat in variants.extract_if(.., |_| are_new.next() == Some(false)) {
                let name = repeat.ident;
                self.mistakes.error(name.span(), format!("there already is an event `{name}`: remove or rename one"));
            }
        }
        if let Some(extra) = events.names.get(MAX_EVENTS) {
            self.mistakes
                .give_up(extra.span(), format!("a machine has at most 1,024 events, and `{extra}` is one more"));
        }
        for name in priority.drain(..) {
            self.model.mentions.push(Mention::Event(name.clone()));
            match events.position(&name) {
                Some(event) if events.priority.contains(&event) => {
                    self.mistakes.error(name.span(), format!("`{name}` already has a priority: list it once"));
                }
                Some(event) => events.priority.push(event),
                None => self.mistakes.report(unknown("event", &name, &events.names.iter().collect::<Vec<_>>())),
            }
        }
        self.model.events = Some(events);
    }

    /// Reports a missing `events` item once, and goes on as if it were there.
    fn undeclared(&mut self, first: &Ident, mut names: Vec<Ident>) {
        let mut seen = BTreeSet::new();
        names.retain(|name| seen.insert(name_of(name)));
        let listed = names.iter().map(Ident::to_string).collect::<Vec<_>>();
        self.mistakes.error(first.span(), format!("declare the events first: `events {{ {} }}`", listed.join(", ")));
        let variant = |ident| syntax::Variant { attrs: Vec::new(), ident, payload: Fields::Unit };
        let keyword = Ident::new("events", first.span());
        let variants = names.into_iter().map(variant).collect::<Vec<_>>();
        self.events(Some(syntax::Events::Generated { attrs: Vec::new(), keyword, variants }), None, &[]);
    }
}

/// The events named in `priority` and in transitions, in the order written.
fn mentions(priority: &[Ident], bodies: &[Body]) -> Vec<Ident> {
    let mut found: Vec<(usize, Ident)> = Vec::new();
    for body in bodies {
        if let Some(order) = body.priority_order {
            found.extend(priority.iter().map(|name| (order, name.clone())).collect::<Vec<_>>());
        }
        for transition in &body.transitions {
            let syntax::Trigger::On(pattern) = &transition.trigger else { continue };
            for alternative in &pattern.alternatives {
                if let (Some(name), false) = (&alternative.event, alternative.binds_any_event()) {
                    found.push((transition.order, name.clone()));
                }
            }
        }
    }
    found.sort_by_key(|(order, _)| *order);
    found.into_iter().map(|(_, name)| name).collect::<Vec<_>>()
}
