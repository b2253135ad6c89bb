//! The conditions of `wait until`, the patterns and guards of `wait on`, and the variables that these bind.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::VisitMut;
use syn::{Expr, Pat};

use super::blocks::Parts;
use super::variables::Declaration;
use super::waits::Stopped;
use super::{Enclosure, Walker};
use crate::passes::rust::expressions::only_reads;
use crate::passes::rust::patterns::declared_by;
use crate::passes::sequences::flow::{Event, Kind};
use crate::passes::sequences::names::{self, arm_field, arms_holder, value_holder};
use crate::passes::sequences::{Role, operands};
use crate::syntax::waits::{Wait, WaitKind};
use crate::tokens::{generated, name_of, regroup, span_of, words};

/// The condition or the guard.
fn test_of(wait: &Wait) -> Option<Expr> {
    match wait.kind {
        WaitKind::Until => operands::expression(wait).ok(),
        _ => operands::guard(wait).ok()?,
    }
}

fn event_of(wait: &Wait) -> Option<Pat> {
    (wait.kind == WaitKind::On).then(|| operands::event_pattern(wait).ok())?
}

/// The patterns of the `let`s in the condition of a `wait until` that bind anything.
fn binding_patterns(wait: &Wait) -> Vec<Pat> {
    let conjuncts = test_of(wait).filter(|_| wait.kind == WaitKind::Until).into_iter().flat_map(operands::conjuncts);
    let patterns = conjuncts.filter_map(|conjunct| if let Expr::Let(test) = conjunct { Some(*test.pat) } else { None });
    patterns.filter(|pattern| !declared_by(pattern).is_empty()).collect()
}

/// Whether evaluating a part of a condition twice is as good as once.
fn can_be_repeated(conjunct: &Expr) -> bool {
    match conjunct {
        Expr::Let(syn::ExprLet { expr, .. }) | Expr::Reference(syn::ExprReference { expr, .. }) => {
            can_be_repeated(expr)
        }
        other => only_reads(other),
    }
}

fn parenthesised(expr: &Expr) -> TokenStream {
    regroup(Delimiter::Parenthesis, generated(span_of(expr)), expr.to_token_stream()).into()
}

/// A `let` cannot be in parentheses, and a struct's literal must be.
fn after_if(test: &Expr) -> TokenStream {
    let has_let = operands::conjuncts(test.clone()).iter().any(|conjunct| matches!(conjunct, Expr::Let(_)));
    if has_let { test.to_token_stream() } else { parenthesised(test) }
}

impl Walker<'_> {
    /// Walks an arm's condition or guard, which runs while the variables are stored, and returns its code.
    ///
    /// A condition that binds variables is evaluated by the piece that needs them. It has a test only if that is free.
    pub(super) fn test(&mut self, arm: &Wait, is_joined: bool) -> Option<usize> {
        let mut test = test_of(arm)?;
        let binds = !is_joined && !binding_patterns(arm).is_empty();
        if binds && !operands::conjuncts(test.clone()).iter().all(can_be_repeated) {
            return None;
        }
        self.condition = Some((self.result.flow.variables.len(), BTreeSet::new()));
        self.aside(|walker| walker.enclosed(Enclosure::Condition, |walker| walker.event_and_test(arm, &mut test)));
        let (_, used) = self.condition.take()?;
        self.result.cut.tests_counters |=
            used.iter().any(|variable| matches!(self.result.flow.variables[*variable].kind, Kind::Counter(_)));
        let borrows = self.handover.map(|handover| handover.borrow_stored(&used));
        let test = after_if(&test);
        let lint = binds.then(|| quote!(#[allow(unused_variables, unused_mut)]));
        Some(self.add_code(Role::Test, quote!(#borrows #lint { if #test { true } else { false } })))
    }

    fn event_and_test(&mut self, arm: &Wait, test: &mut Expr) {
        if let Some(mut pattern) = event_of(arm) {
            self.pattern(&mut pattern, &Declaration::of(Kind::Matched));
        }
        self.visit_expr_mut(test);
    }

    /// Walks what comes first once `arm` is over: its pattern or its condition binds variables.
    pub(super) fn go_on_from(&mut self, stopped: Stopped, arm: usize, parts: &mut Parts) {
        let written = &self.source.waits[stopped.position].arms()[arm];
        self.resumption(stopped, arm).piece = self.piece;
        if !binding_patterns(written).is_empty() {
            return self.bind_condition(stopped, arm, parts);
        }
        self.result.events.extend((written.kind == WaitKind::On).then_some((self.piece, (stopped.position, arm))));
        parts.add(self.for_inference(written));
        let Some(mut pattern) = event_of(written) else { return };
        let first = self.result.flow.variables.len();
        self.pattern(&mut pattern, &Declaration::of(Kind::Matched));
        let mut bound = first..self.result.flow.variables.len();
        if self.handover.is_some_and(|handover| bound.any(|variable| handover.flow.variables[variable].is_used)) {
            self.resumption(stopped, arm).uses_payload = true;
            let bind = names::bind_event();
            parts.add(quote!(#bind;));
        }
    }

    /// A copy of a test that never runs, if it names a counter. It may be all that tells the counter's type.
    fn for_inference(&mut self, arm: &Wait) -> Option<TokenStream> {
        let mut test = test_of(arm)?;
        let flow = &self.result.flow;
        let mut named = words(&test).into_iter().filter_map(|word| self.variable_named(&word));
        named.find(|variable| matches!(flow.variables[*variable].kind, Kind::Counter(_)))?;
        self.aside(|walker| walker.enclosed(Enclosure::Condition, |walker| walker.event_and_test(arm, &mut test)));
        let bind = (arm.kind == WaitKind::On).then(names::bind_event).into_iter();
        let test = after_if(&test);
        Some(quote!(#[allow(warnings)] { if false { #(#bind;)* if #test {} } }))
    }

    /// Declares what the events and conditions of a `wait all` bind, so that any use of it is reported.
    pub(super) fn keep_from_joining(&mut self, stopped: Stopped) {
        let piece = std::mem::replace(&mut self.piece, stopped.node);
        for arm in &self.source.waits[stopped.position].arms {
            for mut pattern in binding_patterns(arm).into_iter().chain(event_of(arm)) {
                self.pattern(&mut pattern, &Declaration::of(Kind::Joined));
            }
        }
        self.piece = piece;
    }

    /// Evaluates a condition part by part, and waits again as soon as one is false.
    fn bind_condition(&mut self, stopped: Stopped, arm: usize, parts: &mut Parts) {
        let wait = &self.source.waits[stopped.position];
        self.resumption(stopped, arm).binds_condition = true;
        for mut conjunct in test_of(&wait.arms()[arm]).into_iter().flat_map(operands::conjuncts) {
            let tested = if let Expr::Let(test) = &mut conjunct { &mut *test.expr } else { &mut conjunct };
            self.enclosed(Enclosure::Condition, |walker| walker.visit_expr_mut(tested));
            let tested = parenthesised(tested);
            let again = self.wait_again(stopped);
            if let Expr::Let(syn::ExprLet { pat, .. }) = &mut conjunct {
                self.pattern(pat, &Declaration::of(Kind::Matched));
                parts.add(quote!(let (#pat) = #tested else { #again };));
            } else {
                parts.add(quote!(if !#tested { #again }));
            }
        }
        if wait.has_arms() {
            self.drop_losers(stopped, arm, parts);
        }
    }

    fn wait_again(&mut self, stopped: Stopped) -> TokenStream {
        let wait = &self.source.waits[stopped.position];
        let arms = (0..wait.arms.len()).map(arm_field);
        let holder = arms_holder(stopped.position);
        let start = match wait.has_arms() {
            true => quote!(let (#(#arms,)*) = __fsm::take(&mut #holder);),
            false => quote!(let __awaited = __fsm::Awaited::Condition;),
        };
        let from = self.node(Event::Nothing);
        let store = self.store(from, stopped);
        quote!(__cue.is_declined = true; #start #store)
    }

    /// Drops the other arms once a condition has bound its variables, which their `defer`s could make false again.
    fn drop_losers(&mut self, stopped: Stopped, arm: usize, parts: &mut Parts) {
        let wait = &self.source.waits[stopped.position];
        let holder = arms_holder(stopped.position);
        if !wait.arms[..arm].iter().any(|earlier| !binding_patterns(earlier).is_empty()) {
            self.result.cut.holders.extend(quote!(let mut #holder = __fsm::None;));
        }
        if !wait.arms.iter().filter_map(|arm| arm.callee).any(|callee| self.source.signatures[callee].has_defers) {
            let last_first = (0..wait.arms.len()).rev().map(arm_field);
            let arms = (0..wait.arms.len()).map(arm_field);
            return parts
                .add(quote!({ let (#(#arms,)*) = __fsm::take(&mut #holder); #(__fsm::release(#last_first);)* }));
        }
        // Those `defer`s need all of `self` and the context, so they run between two pieces.
        let patterns = binding_patterns(&wait.arms[arm]);
        let mut bound: Vec<_> = patterns.iter().flat_map(declared_by).rev().collect();
        let mut seen = BTreeSet::new();
        bound.retain(|variable| seen.insert(name_of(&variable.ident)));
        let value = value_holder(self.new_value(None));
        let names = bound.iter().map(|variable| &variable.ident);
        parts.add(quote!(#value = __fsm::Some((#(#names,)*));));
        let target = self.target();
        parts.add(self.fall_through(target));
        parts.start(self.arrive_in_new_piece(target));
        self.result.winners.insert(self.piece, (stopped.position, arm));
        let variables = bound.iter().map(|variable| {
            let mutability = variable.mutability.filter(|_| variable.by_ref.is_none());
            self.declare(&variable.ident, None, &Declaration::of(Kind::Matched));
            let name = &variable.ident;
            quote!(#mutability #name)
        });
        let variables: Vec<_> = variables.collect();
        parts.add(quote!(#[allow(unused)] let (#(#variables,)*) = __fsm::take(&mut #value);));
    }
}
