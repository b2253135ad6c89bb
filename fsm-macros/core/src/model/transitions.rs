//! Resolves the events and targets of transitions.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, Fields};

use super::code::{Access, RequestMode};
use super::resolve::Resolver;
use super::{Alternative, CodeId, EventSource, Form, History, Mention, ROOT, Site, StackMove, StateId, Variant};
use crate::syntax::{self, Pattern, split_expressions};
use crate::text::text;
use crate::tokens::{is_punct, name_of, starts_with_pair, trees};

pub struct Transition {
    pub attrs: Vec<Attribute>,
    /// What a save knows a timer by.
    pub label: Option<Ident>,
    pub source: StateId,
    pub trigger: Trigger,
    pub guard: Option<CodeId>,
    /// `None` if it pops, or only runs an action.
    pub target: Option<Target>,
    pub stack: Option<StackMove>,
    pub output: Option<TokenStream>,
    pub action: Option<CodeId>,
    /// Its place among all the items of the machine.
    pub order: usize,
}

pub enum Trigger {
    /// Each alternative with its event, or `None` for any.
    On(Vec<(Option<usize>, Alternative)>),
    /// The same for a `buffer`, with the time after its `for`.
    Buffer(Vec<(Option<usize>, Alternative)>, Option<CodeId>),
    When,
    After(CodeId),
    Every(CodeId),
    /// With the span of the word.
    Done(Span),
}

pub struct Target {
    pub state: StateId,
    pub arguments: Vec<CodeId>,
    pub reenter: bool,
    pub history: Option<History>,
}

impl Resolver<'_> {
    pub(super) fn transitions(&mut self, source: StateId, written: Vec<syntax::Transition>) {
        let first = self.model.transitions.len();
        for mut transition in written {
            self.check_output(&mut transition);
            let resolved = self.transition(source, transition);
            self.model.transitions.extend(resolved);
        }
        self.model.states[source].transitions = first..self.model.transitions.len();
    }

    /// Reports and removes an output that the machine has no type for.
    fn check_output(&mut self, transition: &mut syntax::Transition) {
        let is_table = self.model.owner.form == Form::Table;
        if let Some(output) = transition.output.take_if(|_| !is_table || self.model.output.is_none()) {
            let advice = if is_table {
                "an output needs a type: add `output i32 = 0;` or the like to `#[machine(..)]`"
            } else {
                "only an enum's table has outputs: write an action in braces"
            };
            self.mistakes.error_on(&output, advice);
        }
    }

    fn transition(&mut self, source: StateId, written: syntax::Transition) -> Option<Transition> {
        let has_target = written.target.is_some();
        let label = match &written.trigger {
            syntax::Trigger::On(_) if self.model.owner.form == Form::Table => String::new(),
            syntax::Trigger::On(pattern) => {
                let name = |alternative: &Alternative| alternative.event.as_ref().map_or("_".to_owned(), name_of);
                format!("on {}", pattern.alternatives.iter().map(name).collect::<Vec<_>>().join(" | "))
            }
            syntax::Trigger::Buffer(..) => "buffer".to_owned(),
            syntax::Trigger::When(_) => "when".to_owned(),
            syntax::Trigger::After(..) => "after".to_owned(),
            syntax::Trigger::Every(..) => "every".to_owned(),
            syntax::Trigger::Done(_) => "done".to_owned(),
        };
        let owner = (!has_target && source != ROOT).then_some(source);
        let acting = self.site(source, &label, Access::Exclusive, RequestMode::Queued(owner));
        let refusal = |what| RequestMode::Refused(format!("{what} cannot change the state: do that in an action"));
        let trigger = match written.trigger {
            syntax::Trigger::On(pattern) => self.alternatives(pattern).map(Trigger::On),
            syntax::Trigger::Buffer(_, pattern, time) => {
                let site = self.site(source, "buffer", Access::Shared, refusal("a `buffer`"));
                let time = time.map(|time| self.add_code(site, time));
                self.alternatives(pattern).map(|alternatives| Trigger::Buffer(alternatives, time))
            }
            syntax::Trigger::When(span) if !has_target => {
                self.mistakes.error(span, "`when` needs a target, or it would run without end: write `=> State`");
                None
            }
            syntax::Trigger::When(_) => Some(Trigger::When),
            syntax::Trigger::After(_, delay) => {
                let site = self.site(source, "after", Access::Exclusive, refusal("a delay"));
                Some(Trigger::After(self.add_code(site, delay)))
            }
            syntax::Trigger::Every(_, period) => {
                let site = self.site(source, "every", Access::Exclusive, refusal("a period"));
                Some(Trigger::Every(self.add_code(site, period)))
            }
            syntax::Trigger::Done(span) if !has_target => {
                self.mistakes.error(span, "`done` needs a target, or it would run without end: write `=> State`");
                None
            }
            syntax::Trigger::Done(span) => Some(Trigger::Done(span)),
        };
        let guard = written.guard.map(|guard| {
            let site = self.site(source, &label, Access::Shared, refusal("a guard"));
            self.add_code(site, guard)
        });
        let (target, stack) = match written.target {
            Some(pop) if self.model.is_pop(&pop) => {
                (None, self.mistakes.ok(self.model.check_pop(source, pop.name.span())).map(|()| StackMove::Pop))
            }
            Some(target) => {
                let push = target.push.map(|_| StackMove::Push);
                self.target(target, &acting).map_or((None, None), |target| (Some(target), push))
            }
            None => (None, None),
        };
        let action = written.action.map(|action| self.add_code(acting, action.stream()));
        // One whose target is wrong stays, so that its guard and action are still checked.
        let trigger = trigger.filter(|trigger| {
            target.is_some() || stack.is_some() || !matches!(trigger, Trigger::When | Trigger::Done(_))
        })?;
        Some(Transition {
            attrs: written.attrs,
            label: written.label,
            source,
            trigger,
            guard,
            target,
            stack,
            output: written.output,
            action,
            order: written.order,
        })
    }

    pub(super) fn alternatives(&mut self, pattern: Pattern) -> Option<Vec<(Option<usize>, Alternative)>> {
        // Every alternative is checked before the first mistake decides the result.
        let resolved: Vec<_> = pattern.alternatives.into_iter().map(|written| self.alternative(written)).collect();
        resolved.into_iter().collect()
    }

    fn alternative(&mut self, mut alternative: Alternative) -> Option<(Option<usize>, Alternative)> {
        let Some(events) = &self.model.events else {
            self.mistakes.error(alternative.span, "declare the events first, as in `events { Jump, Land }`");
            return None;
        };
        let Some(name) = alternative.event.clone() else { return Some((None, alternative)) };
        // A variable takes any event, as in `match`, unless it looks like an event's name in the wrong case.
        if alternative.binds_any_event() && events.position(&name).is_none() && !events.resemble(&name) {
            alternative.binding = alternative.event.take().map(ToTokens::into_token_stream);
            return Some((None, alternative));
        }
        let event = self.mistakes.ok(events.named(&name));
        if event.is_none() || self.model.owner.form == Form::Table {
            self.model.mentions.push(Mention::Event(name));
        }
        let event = event?;
        if let (Some(payload), EventSource::Generated { variants, .. }) = (&alternative.payload, &events.source)
            && let Some(advice) = mismatch(&variants[event], payload)
        {
            self.mistakes.error(payload.span(), advice);
            return None;
        }
        Some((Some(event), alternative))
    }

    fn target(&mut self, written: syntax::Target, site: &Site) -> Option<Target> {
        let syntax::Target { push, name, arguments, reenter, mut history } = written;
        self.model.mentions.push(Mention::State(name.clone()));
        let state = self.mistakes.ok(self.model.known_state(&name))?;
        if push.is_some() {
            self.mistakes.ok(self.model.check_push(state, &name))?;
        }
        let arguments = arguments.as_ref().map(split_expressions).unwrap_or_default();
        self.mistakes.ok(self.model.check_target(site.state, (state, &name), &arguments, reenter.is_some()))?;
        if let Some((span, _)) = history.take_if(|_| self.model.states[state].children.is_empty()) {
            self.mistakes.error(span, format!("`{name}` has no states inside it to restore: write just `{name}`"));
        }
        let arguments = arguments.into_iter().map(|argument| self.add_code(site.clone(), argument)).collect();
        let history = history.map(|(_, depth)| depth);
        Some(Target { state, arguments, reenter: reenter.is_some(), history })
    }
}

/// Why `payload` cannot match `variant`. The compiler would say so too, but once for each copy of the pattern.
fn mismatch(variant: &Variant, payload: &Group) -> Option<String> {
    let name = &variant.ident;
    let tokens = trees(payload.stream());
    let parts: Vec<_> = tokens.split(|token| is_punct(Some(token), ',')).filter(|part| !part.is_empty()).collect();
    let has_rest = parts.iter().any(|part| part.len() == 2 && starts_with_pair(part, '.', '.'));
    let fields = &variant.payload;
    let fits = match (fields, payload.delimiter()) {
        (_, Delimiter::Brace) if has_rest && parts.len() == 1 => true,
        (Fields::Unit, _) => return Some(format!("`{name}` has no payload: write just `{name}`")),
        (Fields::Named(_), written) => written == Delimiter::Brace,
        (Fields::Unnamed(_), written) => written == Delimiter::Parenthesis && (has_rest || parts.len() == fields.len()),
    };
    (!fits).then(|| format!("this does not fit the event, which is declared as `{}`", text(quote!(#name #fields))))
}
