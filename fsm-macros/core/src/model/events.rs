//! The list of events, and their priority.

use std::collections::HashSet;

use proc_macro2::Ident;
use quote::quote;
use syn::{Attribute, Error, Fields, Result};

use super::resolve::Resolver;
use super::sequences::awaited_patterns;
use super::{EventSource, Events, Form, Mention, Variant};
use crate::mistakes::{not_in_a_table, resembles, unknown};
use crate::syntax::{self, Body};
use crate::text::text;
use crate::tokens::name_of;

const MAX_EVENTS: usize = 1024;

impl Events {
    fn new(source: EventSource, names: Vec<Ident>) -> Self {
        let positions = names.iter().map(name_of).zip(0..).collect();
        Self { source, names, priority: Vec::new(), positions }
    }

    pub fn position(&self, name: &Ident) -> Option<usize> {
        self.positions.get(&name_of(name)).copied()
    }

    /// Whether the macro generates the enum, and no event has a payload.
    pub fn are_fieldless(&self) -> bool {
        let EventSource::Generated { variants, .. } = &self.source else { return false };
        variants.iter().all(|variant| matches!(variant.payload, Fields::Unit))
    }

    /// Whether `name` may be a misspelling of an event's.
    pub(super) fn resemble(&self, name: &Ident) -> bool {
        resembles(&name_of(name), self.positions.keys())
    }

    pub(super) fn named(&self, name: &Ident) -> Result<usize> {
        self.position(name).ok_or_else(|| match &self.source {
            EventSource::Existing(ty) if !self.resemble(name) => {
                Error::new(name.span(), format!("no transition names `{name}`: write it as `{}::{name}`", text(ty)))
            }
            _ => unknown("event", name, &self.names),
        })
    }
}

impl Resolver<'_> {
    pub(super) fn events(&mut self, declared: Option<syntax::Events>, priority: Option<Vec<Ident>>, bodies: &[Body]) {
        let priority = priority.unwrap_or_default();
        let mut events = match declared {
            Some(syntax::Events::Generated { attrs, keyword, variants }) => {
                self.generated_events(attrs, keyword, variants)
            }
            Some(syntax::Events::Existing(path)) => {
                if self.model.owner.form == Form::Table {
                    let message = "a table must know every event: list them, as in `events { Jump, Land }`";
                    self.mistakes.error_on(&path, message);
                    self.mistakes.has_given_up = true;
                }
                Events::new(EventSource::Existing(path), mentioned(&priority, bodies))
            }
            None => match self.undeclared_events(mentioned(&priority, bodies)) {
                Some(events) => events,
                None => return,
            },
        };
        if let Some(extra) = events.names.get(MAX_EVENTS) {
            let message = format!("a machine has at most 1,024 events, and `{extra}` is one more");
            self.mistakes.give_up(extra.span(), message);
        }
        let mut ranked = HashSet::new();
        for name in priority {
            match events.position(&name) {
                Some(event) if ranked.insert(event) => events.priority.push(event),
                Some(_) => self.mistakes.error(name.span(), format!("`{name}` already has a priority: list it once")),
                None => self.mistakes.report(unknown("event", &name, &events.names)),
            }
            self.model.mentions.push(Mention::Event(name));
        }
        self.model.events = Some(events);
    }

    fn generated_events(&mut self, attrs: Vec<Attribute>, keyword: Ident, mut variants: Vec<Variant>) -> Events {
        for Variant { payload, .. } in &mut variants {
            if self.model.owner.form == Form::Table && !matches!(payload, Fields::Unit) {
                self.mistakes
                    .error_on(std::mem::replace(payload, Fields::Unit), not_in_a_table("events with payloads"));
            }
        }
        let mut seen = HashSet::new();
        for Variant { ident, .. } in variants.extract_if(.., |variant| !seen.insert(name_of(&variant.ident))) {
            self.mistakes.error(ident.span(), format!("there already is an event `{ident}`: remove or rename one"));
        }
        let names = variants.iter().map(|variant| variant.ident.clone()).collect();
        Events::new(EventSource::Generated { attrs, keyword, variants }, names)
    }

    /// Reports a missing `events` item once, and makes one up. `None` if none is needed.
    fn undeclared_events(&mut self, names: Vec<Ident>) -> Option<Events> {
        let span = names.first()?.span();
        self.mistakes.error(span, format!("declare the events first: `events {{ {} }}`", text(quote!(#(#names),*))));
        let variants = names.into_iter().map(|ident| Variant { attrs: Vec::new(), ident, payload: Fields::Unit });
        Some(self.generated_events(Vec::new(), Ident::new("events", span), variants.collect()))
    }
}

/// The events named in `priority` in transitions and in waits, each once and in the order written.
fn mentioned(priority: &[Ident], bodies: &[Body]) -> Vec<Ident> {
    let mut found: Vec<(usize, Ident)> = Vec::new();
    for body in bodies {
        if let Some(order) = body.priority_order {
            found.extend(priority.iter().map(|name| (order, name.clone())));
        }
        let written = body.transitions.iter().filter_map(|transition| match &transition.trigger {
            syntax::Trigger::On(pattern) | syntax::Trigger::Buffer(_, pattern, _) => Some((transition.order, pattern)),
            _ => None,
        });
        let awaited: Vec<_> = body.sequences.iter().flat_map(awaited_patterns).collect();
        for (order, pattern) in written.chain(awaited.iter().map(|(order, pattern)| (*order, pattern))) {
            for alternative in &pattern.alternatives {
                if let (Some(name), false) = (&alternative.event, alternative.binds_any_event()) {
                    found.push((order, name.clone()));
                }
            }
        }
    }
    found.sort_by_key(|(order, _)| *order);
    let mut seen = HashSet::new();
    found.into_iter().map(|(_, name)| name).filter(|name| seen.insert(name_of(name))).collect()
}
