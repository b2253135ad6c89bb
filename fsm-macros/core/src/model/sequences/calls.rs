//! Finds what each wait waits for, and what follows from sequences waiting for each other.

use proc_macro2::{Ident, TokenTree};
use quote::quote;
use syn::{Error, Expr, Lit, Result, UnOp};

use super::{SequenceId, Wait, WaitKind};
use crate::model::resolve::Resolver;
use crate::model::{StateId, Transition, Trigger};
use crate::passes::rust::expressions::{as_variable, is_comparison, is_lazy};
use crate::passes::sequences::operands;
use crate::text::text;
use crate::tokens::{is_punct, is_word, name_of};

/// The most types within each other in a frame. The compiler follows 128, and the states around it need some.
const DEEPEST: usize = 100;

/// How many types a wait puts around the frame that it calls, that frame included.
fn levels(wait: &Wait) -> usize {
    if wait.has_arms() { 3 } else { 2 }
}

/// The most arms that can wait at once. Their number can double with each sequence.
const MOST_LANES: usize = 1024;

impl Resolver<'_> {
    /// The named sequences that code in `state` can wait for, nearest first.
    pub(super) fn callable(&self, state: StateId) -> impl Iterator<Item = (SequenceId, &Ident)> {
        self.model.outwards(state).flat_map(|outer| {
            let sequences = self.model.sequences.iter().enumerate().filter(move |(_, other)| other.state == outer);
            sequences.filter_map(|(id, sequence)| Some((id, sequence.name.as_ref()?)))
        })
    }

    fn callable_as(&self, state: StateId, name: &Ident) -> Option<SequenceId> {
        self.callable(state).find(|(_, other)| name_of(other) == name_of(name)).map(|(id, _)| id)
    }

    /// Resolves the names in a wait of the sequence `id`, and returns the event of each arm. `None` after a mistake.
    pub(super) fn resolve_wait(
        &mut self,
        id: SequenceId,
        wait: &mut Wait,
        is_local: &dyn Fn(&Ident) -> bool,
    ) -> Option<Vec<Option<Transition>>> {
        self.mistakes.ok(wait.mistake.take().map_or(Ok(()), Err))?;
        let state = self.model.sequences[id].state;
        let arms = wait.arms_mut().iter_mut().map(|arm| {
            self.mistakes.ok(arm.mistake.take().map_or(Ok(()), Err))?;
            let event = if arm.kind == WaitKind::On { Some(self.awaited_event(state, arm)?) } else { None };
            self.mistakes.ok(operands::check(arm))?;
            if arm.kind == WaitKind::Delay {
                let callee = operands::expression(arm).and_then(|operand| self.callee(state, &operand, is_local));
                arm.callee = self.mistakes.ok(callee)?;
                arm.kind = if arm.callee.is_some() { WaitKind::Call } else { WaitKind::Delay };
            }
            Some(event)
        });
        arms.collect::<Vec<_>>().into_iter().collect()
    }

    /// A `wait on` as an `on` that does nothing.
    fn awaited_event(&mut self, source: StateId, wait: &Wait) -> Option<Transition> {
        let pattern = wait.event_pattern(self.mistakes)?;
        Some(Transition {
            attrs: Vec::new(),
            label: None,
            source,
            trigger: Trigger::On(self.alternatives(pattern)?),
            guard: None,
            target: None,
            stack: None,
            output: None,
            action: None,
            order: 0,
        })
    }

    /// The sequence that `operand` calls. A call of any other name gives a delay.
    fn callee(&self, state: StateId, operand: &Expr, is_local: &dyn Fn(&Ident) -> bool) -> Result<Option<SequenceId>> {
        let (Expr::Call(call), Some(name)) = (operand, operands::called_name(operand)) else {
            return self.check_delay(state, operand, is_local).map(|()| None);
        };
        let Some(id) = self.callable_as(state, name) else {
            let is_namesake = |other: &&super::Sequence| other.name.as_ref().map(name_of) == Some(name_of(name));
            let Some(elsewhere) = self.model.sequences.iter().find(is_namesake) else {
                return self.check_delay(state, operand, is_local).map(|()| None);
            };
            let home = &self.model.states[elsewhere.state].name;
            let message = format!("the sequence `{name}` belongs to `{home}`: move it further out to wait for it here");
            return Err(Error::new(name.span(), message));
        };
        if self.model.sequences[id].parameters.len() != call.args.len() {
            let message = format!("write `{}`, with a value for each parameter", self.call_text(id, name));
            return Err(Error::new(name.span(), message));
        }
        Ok(Some(id))
    }

    fn call_text(&self, id: SequenceId, name: &Ident) -> String {
        let parameters = self.model.sequences[id].parameters.iter().map(|parameter| &parameter.field);
        format!("wait {name}({})", text(quote!(#(#parameters),*)))
    }

    /// Refuses what is surely meant as another kind of wait.
    fn check_delay(&self, state: StateId, delay: &Expr, is_local: &dyn Fn(&Ident) -> bool) -> Result<()> {
        let is_condition = match delay {
            Expr::Binary(binary) => is_comparison(binary.op) || is_lazy(binary.op),
            Expr::Unary(unary) => matches!(unary.op, UnOp::Not(_)),
            Expr::Lit(literal) => matches!(literal.lit, Lit::Bool(_)),
            other => matches!(other, Expr::Let(_)),
        };
        let name = as_variable(delay).or(operands::called_name(delay)).filter(|name| !is_local(name));
        let is_event = |name: &&Ident| self.model.events.as_ref().is_some_and(|events| events.position(name).is_some());
        let method = match delay {
            Expr::MethodCall(call) if as_variable(&call.receiver).is_some_and(|this| this == "self") => {
                Some(&call.method)
            }
            _ => None,
        };
        let sequence = name.or(method).and_then(|name| Some((self.callable_as(state, name)?, name)));
        let message = if is_condition {
            format!("this is a condition, not a delay: write `wait until {}`", text(delay))
        } else if let Some(event) = name.filter(is_event) {
            format!("`{event}` is an event: write `wait on {}`", text(delay))
        } else if let Some((id, name)) = sequence {
            format!("`{name}` is a sequence: write `{}`", self.call_text(id, name))
        } else {
            return Ok(());
        };
        Err(Error::new_spanned(delay, message))
    }

    /// Finds what each sequence has through those that it waits for. One that cannot be stored loses its waits.
    pub(super) fn follow_calls(&mut self) -> Vec<SequenceId> {
        let mut refused = Vec::new();
        for id in (0..self.model.sequences.len()).rev() {
            // A sequence holds the one that it waits for, so a circle would have no size.
            let closes_circle = |callee| self.model.reached_by(callee).contains(&id);
            if let Some(name) = self.call_in(id, closes_circle) {
                let message = format!("`{name}` would come to wait for itself, which a sequence cannot: use a `loop`");
                self.mistakes.error(name.span(), message);
                self.model.sequences[id].waits.clear();
                refused.push(id);
            }
        }
        // A sequence reaches more than any of those that it waits for.
        let mut callees_first: Vec<_> = (0..self.model.sequences.len()).collect();
        callees_first.sort_by_cached_key(|id| self.model.reached_by(*id).len());
        let mut depths = vec![0; callees_first.len()];
        for id in callees_first {
            let model = &self.model;
            let sequence = &model.sequences[id];
            let lanes = sequence.waits.iter().map(|wait| model.lanes_of(wait)).max().unwrap_or(1);
            let has_arms = sequence.waits.iter().any(Wait::has_arms)
                || sequence.callees().any(|callee| model.sequences[callee].has_arms);
            let has_defers = sequence.has_defers || sequence.callees().any(|callee| model.sequences[callee].has_defers);
            let calls = sequence.waits.iter().flat_map(|wait| wait.arms().iter().map(move |arm| (wait, arm.callee)));
            let deepest = calls.filter_map(|(wait, callee)| Some((depths[callee?] + levels(wait), callee?))).max();
            let depth = deepest.map_or(0, |(depth, _)| depth);
            let too_deep = deepest.filter(|_| depth > DEEPEST).map(|(_, callee)| callee);
            if let Some(error) = self.exceeded_limit(id, lanes, too_deep) {
                self.mistakes.give_up(error.span(), error);
                self.model.sequences[id].waits.clear();
                refused.push(id);
                continue;
            }
            depths[id] = depth;
            let sequence = &mut self.model.sequences[id];
            sequence.lanes = lanes;
            sequence.has_arms = has_arms;
            sequence.has_defers = has_defers;
        }
        refused
    }

    fn exceeded_limit(&self, id: SequenceId, lanes: usize, too_deep: Option<SequenceId>) -> Option<Error> {
        if lanes > MOST_LANES {
            let message = "at most 1,024 arms can wait at once in a sequence: give some a `region` of their own";
            return Some(Error::new(self.model.sequences[id].keyword, message));
        }
        let name = self.call_in(id, |callee| Some(callee) == too_deep)?;
        let message = format!(
            "named sequences nest at most 50 deep, or 33 as arms, and with `{name}` here they are more: \
             let one sequence wait for them in turn"
        );
        Some(Error::new(name.span(), message))
    }

    /// The name in the first call that the sequence `id` makes of one that `is_wanted`.
    fn call_in(&self, id: SequenceId, is_wanted: impl Fn(SequenceId) -> bool) -> Option<Ident> {
        let mut arms = self.model.sequences[id].waits.iter().flat_map(Wait::arms);
        let call = operands::expression(arms.find(|arm| arm.callee.is_some_and(&is_wanted))?).ok()?;
        operands::called_name(&call).cloned()
    }
}

/// Whether `code` may declare a local `name`. Where it is in scope only the cutting can tell.
pub(super) fn may_declare(code: &[TokenTree], name: &Ident) -> bool {
    code.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => may_declare(&crate::tokens::trees(group.stream()), name),
        _ => {
            let is_called = matches!(code.get(at + 1), Some(TokenTree::Group(_)));
            is_word(Some(token), &name.to_string())
                && name_of(name).starts_with(|first: char| !first.is_uppercase())
                && !is_called
                && !is_punct(code[..at].last(), '.')
        }
    })
}
