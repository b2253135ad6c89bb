//! Calls of functions and methods.

use quote::{ToTokens, quote};
use syn::{Expr, ExprMethodCall};

use super::super::flow::{Event, Kind, Usage, ValueId};
use super::super::template::{Call, Hole, HoleId, Order, holes_in};
use super::Walker;
use crate::signatures::References;

/// The standard methods whose result has no type until it is used, so that a copy of the call would not compile.
const TYPED_BY_USE: [&str; 8] = ["collect", "into", "parse", "partition", "product", "sum", "try_into", "unzip"];

pub fn is_typed_by_use(expr: &Expr) -> bool {
    match expr {
        Expr::MethodCall(call) => {
            (call.turbofish.is_none() && TYPED_BY_USE.iter().any(|name| call.method == name))
                || is_typed_by_use(&call.receiver)
        }
        Expr::Try(syn::ExprTry { expr, .. }) | Expr::Paren(syn::ExprParen { expr, .. }) => is_typed_by_use(expr),
        _ => false,
    }
}

fn callee(call: &mut Expr) -> &mut Expr {
    match call {
        Expr::MethodCall(ExprMethodCall { receiver: callee, .. }) | Expr::Call(syn::ExprCall { func: callee, .. }) => {
            callee
        }
        other => other,
    }
}

impl Walker<'_> {
    pub(super) fn call(&mut self, expr: &mut Expr) -> Option<ValueId> {
        let written = expr.to_token_stream();
        let uses_self = !holes_in(written.clone()).is_empty();
        let references = self.template.references_from(expr);
        let kind = match references {
            Some(References::Borrowed) => Kind::Borrow,
            _ => Kind::Result((!is_typed_by_use(expr)).then_some(written)),
        };
        let is_guard = matches!(expr, Expr::MethodCall(call) if call.method == "borrow" || call.method == "borrow_mut");
        self.note_hints(expr);
        let is_lending = self.receiver_of(expr).is_some_and(|receiver| self.flow.hints.lending.contains(&receiver));
        let mut sources = Vec::new();
        self.starting_with_place(expr, callee, |walker, expr| {
            sources = walker.operands(expr);
            None
        });
        if sources.iter().any(|source| self.flow.values[*source].borrows_self) {
            self.node(Event::Whole);
        }
        self.use_values(sources.iter().copied());
        let gap = if uses_self { self.gap() } else { None };
        self.cut_at(gap, expr, Hole::After);
        // Any source beside `self` is an argument, which the result may borrow.
        let is_external = references == Some(References::External) && sources.len() == 1;
        let result = self.made_from(kind, sources)?;
        let value = &mut self.flow.values[result];
        (value.is_guard, value.is_inspected, value.is_external) = (is_guard, is_lending, is_external);
        Some(result)
    }

    /// The field that `call` is made on, if it is a method call.
    pub(super) fn receiver_of(&self, call: &mut Expr) -> Option<HoleId> {
        let Expr::MethodCall(call) = call else { return None };
        self.field_of(&mut call.receiver)
    }

    fn note_hints(&mut self, call: &mut Expr) {
        let (Some(receiver), Expr::MethodCall(call)) = (self.receiver_of(call), call) else { return };
        self.flow.hints.note_call(receiver, &call.method);
        self.flow.hints.holding_references.extend(self.template.holds_references(receiver).then_some(receiver));
    }

    /// Walks what is called and its arguments.
    fn operands(&mut self, expr: &mut Expr) -> Vec<ValueId> {
        let (field, variable) = (self.field_of(callee(expr)), self.mutable_variable_of(callee(expr)));
        let (callee, arguments) = match (&mut *expr, field) {
            (Expr::MethodCall(call), Some(field)) if !call.args.is_empty() => {
                let (call, sources) = self.call_on_field(call.clone(), field);
                self.template.cut(expr, |_| Hole::Call(call));
                return sources;
            }
            (Expr::MethodCall(call), _) => (&mut call.receiver, &mut call.args),
            (Expr::Call(call), _) => (&mut call.func, &mut call.args),
            _ => return Vec::new(),
        };
        let callee = self.place(callee, Usage::Unknown);
        let mut sources = self.values(&mut *arguments);
        // A guard that is passed on, as to `drop`, ends there.
        for argument in arguments {
            if let Some(moved) = self.as_variable(argument).and_then(|variable| variable.value) {
                self.flow.values[moved].is_guard = false;
            }
        }
        if let Some(variable) = variable {
            self.store(variable, sources.clone());
        }
        sources.extend(callee);
        sources
    }

    fn call_on_field(&mut self, mut call: ExprMethodCall, field: HoleId) -> (Call, Vec<ValueId>) {
        // The receiver cannot be `&mut` beside an argument that holds `self`, so nothing needs to go first.
        let holds_self = call.args.iter_mut().any(|argument| self.holds_self(argument));
        let goes_first = !holds_self && self.template.has_whole(&call.args);
        let mut early = (!goes_first).then(|| self.borrow_field(field, Usage::Unknown, Kind::Receiver));
        if holds_self {
            // It is borrowed meanwhile, unless it is passed as a copy.
            let receiver = &call.receiver;
            early = self.made_from(Kind::Result(Some(quote!(__fsm::peek(&#receiver).fsm_receiver()))), early);
        }
        let indices = self.cut_indices(&mut call.receiver);
        if goes_first {
            // The receiver is read here, by indexing.
            self.node(Event::Whole);
        }
        let mut sources = self.values(&mut call.args);
        let order = if goes_first {
            Order::ArgumentsFirst(self.gap())
        } else if holds_self || call.args.iter().all(|argument| matches!(argument, Expr::Lit(_))) && indices.is_empty()
        {
            Order::AsWritten
        } else {
            Order::AsNeeded
        };
        self.use_values(early);
        sources.push(self.borrow_field(field, Usage::Unknown, Kind::Borrow));
        (Call { field, receiver: call.receiver.to_token_stream(), indices, call, order }, sources)
    }

    /// Whether an argument is `self`, or a closure that has captured it.
    fn holds_self(&self, argument: &mut Expr) -> bool {
        match argument {
            Expr::Closure(_) | Expr::Async(_) => self.template.has_whole(argument),
            Expr::Reference(syn::ExprReference { expr, .. }) | Expr::Paren(syn::ExprParen { expr, .. }) => {
                self.holds_self(expr)
            }
            _ => {
                let values = &self.flow.values;
                let variable = self.as_variable(argument).and_then(|variable| variable.value);
                self.template.is_whole(argument)
                    || variable.is_some_and(|id| values[id].sources.iter().any(|source| values[*source].borrows_self))
            }
        }
    }
}
