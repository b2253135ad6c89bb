//! Calls of functions and methods.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Expr, ExprMethodCall};

use super::super::flow::{Event, Kind, Usage, ValueId};
use super::super::rewrite::{Call, Changes, Hole, HoleId};
use super::Walker;
use crate::passes::rust::macros::{Standard, called_in};
use crate::signatures::References;

/// The standard methods whose result has no type until it is used, so that a copy of the call would not compile.
const TYPED_BY_USE: [&str; 8] = ["collect", "into", "parse", "partition", "product", "sum", "try_into", "unzip"];

/// Whether `expr` is such a call, or is made from one.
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

/// The receiver of a method call, or the function of another.
fn callee(call: &mut Expr) -> &mut Expr {
    match call {
        Expr::MethodCall(ExprMethodCall { receiver: callee, .. }) | Expr::Call(syn::ExprCall { func: callee, .. }) => {
            callee
        }
        other => other,
    }
}

fn may_hold_closure(code: TokenStream) -> bool {
    code.into_iter().any(|token| match token {
        TokenTree::Group(group) => may_hold_closure(group.stream()),
        TokenTree::Punct(punct) => punct.as_char() == '|',
        TokenTree::Ident(word) => word == "async",
        TokenTree::Literal(_) => false,
    })
}

impl Walker<'_, '_> {
    pub(super) fn call(&mut self, expr: &mut Expr) -> Option<ValueId> {
        let written = expr.to_token_stream();
        let uses_self = self.template.uses_self(&written);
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
        // `self` is one source. Any other is an argument, which the result may borrow.
        let is_external = references == Some(References::External) && sources.len() == 1;
        let result = self.made_from(kind, sources)?;
        let value = &mut self.flow.values[result];
        value.is_guard = is_guard;
        value.is_inspected = is_lending;
        value.is_external = is_external;
        Some(result)
    }

    /// The field that `call` is made on, if it is a method call.
    pub(super) fn receiver_of(&self, call: &Expr) -> Option<HoleId> {
        let Expr::MethodCall(call) = call else { return None };
        self.field_of(&call.receiver)
    }

    fn note_hints(&mut self, call: &Expr) {
        let (Some(receiver), Expr::MethodCall(call)) = (self.receiver_of(call), call) else { return };
        self.flow.hints.note_call(receiver, &call.method);
        self.flow.hints.holding_references.extend(self.template.holds_references(receiver).then_some(receiver));
    }

    /// Walks what is called and its arguments.
    fn operands(&mut self, expr: &mut Expr) -> Vec<ValueId> {
        let field = self.field_of(callee(expr));
        let variable = self.mutable_variable_of(callee(expr));
        let (callee, arguments) = match (&mut *expr, field) {
            (Expr::MethodCall(call), Some(field)) if !call.args.is_empty() => {
                let call = call.clone();
                return self.call_on_field(expr, call, field);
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

    /// Walks `call`, which `expr` is, and whose receiver starts at `field`. Returns what its result is made from.
    fn call_on_field(&mut self, expr: &mut Expr, mut call: ExprMethodCall, field: HoleId) -> Vec<ValueId> {
        // The receiver cannot be `&mut` beside an argument that holds `self`, so nothing needs to go first.
        let holds_self = call.args.iter().any(|argument| self.holds_self(argument));
        let goes_first = !holds_self && self.template.has_whole(&call.args);
        let changes = self.changes(&call, field);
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
        let gap = if goes_first { self.gap() } else { None };
        self.use_values(early);
        sources.push(self.borrow_field(field, Usage::Unknown, Kind::Borrow));

        let is_constant = indices.is_empty() && call.args.iter().all(|argument| matches!(argument, Expr::Lit(_)));
        let ExprMethodCall { receiver, dot_token, method, turbofish, paren_token, args, .. } = &call;
        let written = call.to_token_stream();
        let hole = match self.template.place_of(field) {
            Some(place) if !holds_self && !is_constant => Hole::ArgumentsFirst(Box::new(Call {
                written,
                place,
                receiver: receiver.to_token_stream(),
                indices,
                method: quote!(#dot_token #method #turbofish),
                name: method.span(),
                parentheses: paren_token.span.join(),
                arguments: args.iter().map(ToTokens::to_token_stream).collect(),
                changes,
                gap,
            })),
            _ => Hole::AsWritten(written),
        };
        let hole = self.template.cut(expr, |_| hole);
        self.flow.undecided_calls.extend((!goes_first).then_some((hole, field)));
        sources
    }

    /// Whether the arguments of `call`, which have not been walked yet, may change `field`.
    fn changes(&self, call: &ExprMethodCall, field: HoleId) -> Changes {
        let place = self.template.place_of(field);
        let names_field =
            |code: &TokenStream| place.is_some_and(|place| self.template.places_in(code).contains(&place));
        let reaches_field = |code: &TokenStream| self.template.has_whole(code) || names_field(code);
        let arguments: Vec<_> =
            call.args.iter().map(|argument| Some(argument.to_token_stream()).filter(reaches_field)).collect();
        let reaching: TokenStream = arguments.iter().flatten().cloned().collect();

        let mut local_rules = called_in(&call.args).into_iter().filter_map(|name| self.local_macros.get(&name));
        let is_hidden = local_rules.any(|rules| reaches_field(rules) || !called_in(rules).is_empty())
            // Another macro may want to see `self` as it is written.
            || called_in(&reaching).iter().any(|name| Standard::named(name).is_none())
            // A pattern can write through a `&mut` without borrowing the field that holds it.
            || (self.template.is_reborrowed(field) && names_field(&reaching));
        match is_hidden {
            true => Changes::Assumed,
            false if reaching.is_empty() => Changes::Never,
            false => Changes::Asked { arguments, has_same_result: !may_hold_closure(reaching) },
        }
    }

    /// Whether an argument is `self`, or a closure that has captured it.
    fn holds_self(&self, argument: &Expr) -> bool {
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
