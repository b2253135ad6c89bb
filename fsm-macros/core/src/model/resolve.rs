//! Builds the model: first the tree of states, then what is written in them, then the user's code.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Span, TokenStream};
use syn::parse_quote;

use super::code::{Access, RequestMode};
use super::context_names::with_outer_names;
use super::lints::LintScope;
use super::{Code, CodeId, ContextPart, Field, Form, Member, Model, ROOT, Site, State, StateId, Trigger, settings};
use crate::Options;
use crate::mistakes::Mistakes;
use crate::syntax::{self, Body};
use crate::tokens::name_of;

const MAX_STATES: usize = 4096;

pub(super) struct Resolver<'a> {
    pub model: Model,
    pub mistakes: &'a mut Mistakes,
    /// The position of each provider, by the state that declares it and its name.
    pub provider_names: HashMap<(StateId, String), usize>,
}

/// `None` if too little is left to generate anything.
pub fn resolve(
    machine: syntax::Machine,
    runtime: TokenStream,
    options: Options,
    mistakes: &mut Mistakes,
) -> Option<Model> {
    let syntax::Machine { owner, mut settings, body } = machine;
    if body.states.is_empty() && !mistakes.has_errors() {
        let example = if owner.form == Form::Table { "a variant" } else { "one, as in `state Idle;`" };
        mistakes.error(owner.name.span(), format!("`{}` has no states: add {example}", owner.name));
    }
    if body.states.is_empty() || mistakes.has_given_up {
        return None;
    }
    let derives = settings::derives(&owner, std::mem::take(&mut settings.derives));
    settings::remove_unsuitable(&mut settings, owner.form, &derives, mistakes);
    let root = syntax::State { body, ..syntax::State::named(owner.name.clone()) };

    let context = settings.context.unwrap_or_default().into_iter();
    let mut model = Model {
        derives,
        owner,
        runtime,
        options,
        states: Vec::new(),
        events: None,
        transitions: Vec::new(),
        methods: Vec::new(),
        providers: Vec::new(),
        sequences: Vec::new(),
        code: Vec::new(),
        context: context.map(|part| ContextPart { name: part.name, ty: part.ty }).collect(),
        queue: settings.queue.unwrap_or_default(),
        has_stack: false,
        journal: settings.journal,
        time: settings.clock,
        output: settings.output,
        receiver: Span::call_site(),
        mentions: Vec::new(),
        state_names: HashMap::new(),
        method_names: HashMap::new(),
        allowed_lints: HashSet::new(),
    };
    let mut attrs = std::mem::take(&mut model.owner.attrs);
    model.allow(LintScope::State(ROOT), &mut attrs);
    model.owner.attrs = attrs;
    let mut resolver = Resolver { model, mistakes, provider_names: HashMap::new() };
    let mut bodies = Vec::new();
    resolver.declare(root, ROOT, &mut bodies);
    resolver.events(settings.events, settings.priority, &bodies);
    if resolver.mistakes.has_given_up {
        return None;
    }
    resolver.contents(bodies);
    resolver.scan_code();
    resolver.find_clocks(settings.needs_tick);
    (!resolver.mistakes.has_given_up).then_some(resolver.model)
}

/// The type of the clocks in a machine without a `clock` item.
pub(super) fn default_time() -> syn::Type {
    parse_quote!(::core::primitive::f32)
}

impl Resolver<'_> {
    /// Adds `state` and its descendants to the tree, and their other items to `bodies`.
    fn declare(&mut self, state: syntax::State, parent: StateId, bodies: &mut Vec<Body>) {
        let syntax::State { mut attrs, name, is_region, final_word, mut body, .. } = state;
        let id = self.model.states.len();
        if id > MAX_STATES {
            let message = format!("a machine has at most 4,096 states, and `{name}` is one more: split the machine");
            return self.mistakes.give_up(name.span(), message);
        }
        if id != ROOT {
            self.model.state_names.insert(name_of(&name), id);
        }
        self.model.allow(LintScope::State(id), &mut attrs);
        let children = std::mem::take(&mut body.states);
        bodies.push(body);

        self.model.states.push(State {
            attrs,
            name,
            parent,
            end: id + 1,
            is_region,
            final_word,
            children: Vec::new(),
            initial: None,
            fields: Vec::new(),
            hooks: Vec::new(),
            transitions: 0..0,
            with: Vec::new(),
            has_clock: false,
            sequence: None,
            has_stack: false,
        });
        self.declare_children(id, children, bodies);
        self.model.states[id].end = self.model.states.len();
    }

    fn declare_children(&mut self, parent: StateId, children: Vec<syntax::State>, bodies: &mut Vec<Body>) {
        let are_regions = children.first().is_some_and(|first| first.is_region);
        let mut marked = None;
        let mut candidates = Vec::new();
        for mut child in children {
            let name = &child.name;
            let id = self.model.states.len();
            if self.model.state_named(name).is_some() {
                let message =
                    format!("there already is a state `{name}`: names are unique in a machine, so rename one");
                self.mistakes.error(name.span(), message);
                continue;
            }
            if std::mem::replace(&mut child.is_region, are_regions) != are_regions {
                let (others, advice) = if are_regions {
                    ("regions", "move it into a region, or make it a `region`")
                } else {
                    ("states", "make it a `state`, or put the states into a region of their own")
                };
                self.mistakes.error(name.span(), format!("`{name}` cannot stand beside {others}: {advice}"));
            }
            match (child.initial, marked) {
                (Some(_), None) => marked = Some(id),
                (Some(span), Some(first)) => {
                    let first = self.model.states.get(first).map_or(name, |first: &State| &first.name);
                    self.mistakes.error(span, format!("`{first}` is already the initial state here: mark only one"));
                }
                (None, _) => {}
            }
            self.model.states[parent].children.push(id);
            candidates.push((child.mixin_depth, id));
            self.declare(child, parent, bodies);
        }
        // A body's own states go before those of its mixins.
        let first = candidates.into_iter().min().map(|(_, id)| id);
        self.model.states[parent].initial = marked.or(first).filter(|_| !are_regions);
    }

    fn contents(&mut self, mut bodies: Vec<Body>) {
        for (state, body) in bodies.iter_mut().enumerate() {
            if self.model.owner.form == Form::Table {
                self.reduce_to_table(body);
            }
            self.stack(state, body.stack);
            self.fields(state, std::mem::take(&mut body.fields));
            self.providers(state, std::mem::take(&mut body.components));
        }
        self.sequences(&mut bodies);
        let mut functions = Vec::new();
        for (state, body) in bodies.into_iter().enumerate() {
            self.transitions(state, body.transitions);
            self.with(state, body.with);
            functions.extend(body.functions.into_iter().map(|function| (state, function)));
        }
        functions.sort_by_key(|(_, function)| function.order);
        self.functions(functions);
    }

    fn fields(&mut self, state: StateId, fields: Vec<syntax::Field>) {
        let mut names = HashSet::new();
        for syntax::Field { attrs, vis, kind, name, ty, value } in fields {
            let objection = match &*name_of(&name) {
                written if !names.insert(written.to_owned()) => "is declared twice",
                "state" if state == ROOT && self.model.owner.form == Form::Class => {
                    "is the field that holds the states"
                }
                "state_time" if state != ROOT => "is the state's own clock",
                _ => "",
            };
            if !objection.is_empty() {
                self.mistakes.error(name.span(), format!("`{name}` {objection}: give this field another name"));
                continue;
            }
            let refusal = RequestMode::Refused("an initialiser cannot call methods".to_owned());
            let position = self.model.states[state].fields.len();
            let site = self.site(state, &name_of(&name), Access::Initialiser(position), refusal);
            let value = value.map(|value| self.add_code(site, value));
            self.model.states[state].fields.push(Field { attrs, vis, kind, name, ty, value });
        }
    }

    /// The site of code outside any `fn`, which sees the context by its declared names.
    pub fn site(&self, state: StateId, label: &str, access: Access, requests: RequestMode) -> Site {
        let context = Ok(self.model.context.iter().map(|part| part.name.clone()).collect());
        Site { state, label: label.to_owned(), access, requests, receiver: None, context, must_list_context: false }
    }

    /// Notes code, to be scanned once every name is known.
    pub fn add_code(&mut self, site: Site, written: TokenStream) -> CodeId {
        let written = self.without_waits(written);
        self.add_plain_code(site, written)
    }

    /// The same for code that is known to hold no `wait`.
    pub fn add_plain_code(&mut self, site: Site, written: TokenStream) -> CodeId {
        let written = with_outer_names(&self.model, site.receiver, written);
        let (terms, places, gotos) = Default::default();
        self.model.code.push(Code { site, written, terms, places, uses_whole_self: false, gotos });
        self.model.code.len() - 1
    }

    /// Gives a clock to each state that has a timer or uses `state_time`, and to no other.
    fn find_clocks(&mut self, needs_tick: bool) {
        let Model { owner, states, transitions, code, time, .. } = &mut self.model;
        for code in code {
            for place in code.places.iter() {
                states[place.state].has_clock |= place.member == Member::Clock;
            }
        }
        for transition in &*transitions {
            states[transition.source].has_clock |= matches!(transition.trigger, Trigger::After(_));
        }
        if (needs_tick && owner.form != Form::Table) || states.iter().any(|state| state.has_clock) {
            time.get_or_insert_with(default_time);
        }
    }
}
