//! `break`, `continue`, `return` and `?`, which run the `defer`s of the blocks that they leave.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::visit_mut::VisitMut;
use syn::{Error, Expr, Lifetime, parse_quote_spanned};

use super::{Breakable, END, Enclosure, RESULT, Walker};
use crate::passes::sequences::flow::TargetId;
use crate::passes::sequences::names::value_holder;
use crate::tokens::{generated, span_of};

fn nothing(span: Span) -> Box<Expr> {
    parse_quote_spanned!(generated(span)=> ())
}

impl Walker<'_> {
    /// Walks a `break` or a `continue`.
    pub(super) fn leave(&mut self, expr: &mut Expr) {
        self.pass_fence(expr);
        let (label, value, is_break) = match expr {
            Expr::Break(leave) => (leave.label.clone(), leave.expr.take(), true),
            Expr::Continue(leave) => (leave.label.clone(), None, false),
            _ => return,
        };
        let is_meant = |around: &&Breakable| match &label {
            Some(Lifetime { ident, .. }) => around.label.as_ref().is_some_and(|label| label.ident == *ident),
            None => around.head.is_some(),
        };
        let meant = self.breakables.iter().rfind(is_meant);
        let target = meant.and_then(|meant| if is_break { Some(meant.ending.target) } else { meant.head });
        let Some((&Breakable { ending, holds_waits, .. }, target)) = meant.zip(target) else {
            // Anywhere else the compiler reports a jump that leads nowhere.
            self.refuse_leaving_defer(span_of(expr));
            *expr = Expr::Verbatim(quote!(#expr #value));
            return self.last.clear();
        };
        let plain = expr.to_token_stream();
        *expr = Expr::Verbatim(match value {
            Some(mut value) if !holds_waits => {
                self.visit_expr_mut(&mut value);
                let whole = self.then_unwind(*value, self.targets[target].open_defer, |value| quote!(#plain #value));
                self.jump(target);
                whole
            }
            value => {
                let wanted = ending.value.filter(|_| is_break);
                let value = value.or_else(|| wanted.map(|_| nothing(span_of(&plain))));
                let deliver = value.map(|mut value| self.give(&mut value, wanted));
                self.edits += usize::from(holds_waits);
                self.leave_for(target, deliver, plain)
            }
        });
    }

    /// The expression that runs `first` and goes to `target`, by the `plain` jump if that will do.
    fn leave_for(&mut self, target: TargetId, first: Option<TokenStream>, plain: TokenStream) -> TokenStream {
        let defers = self.unwind(self.targets[target].open_defer);
        let jump = self.jump(target).unwrap_or(plain);
        if first.is_none() && defers.is_empty() {
            return jump;
        }
        quote!({ #first #defers #[allow(unreachable_code)] { #jump } })
    }

    fn refuse_leaving_defer(&mut self, span: Span) {
        if self.enclosure == Some(Enclosure::Defer) {
            self.error(Error::new(span, "a `defer` cannot be left early: put the rest of it in an `if`"));
        }
    }

    pub(super) fn early_return(&mut self, expr: &mut Expr) {
        let Expr::Return(leave) = expr else { return };
        let keyword = leave.return_token.span;
        self.refuse_leaving_defer(keyword);
        self.result.cut.can_end |= self.enclosure.is_none();
        if self.enclosure.is_some() || self.source.signature.returned().is_none() {
            leave.expr.iter_mut().for_each(|value| self.visit_expr_mut(value));
            return self.last.clear();
        }
        let deliver = match (leave.expr.take(), &self.source.signature.result) {
            (value, Some(_)) => Some(self.give(&mut value.unwrap_or_else(|| nothing(keyword)), Some(RESULT))),
            (Some(mut value), None) => {
                self.visit_expr_mut(&mut value);
                Some(quote!(let () = #value;))
            }
            (None, None) => None,
        };
        *expr = Expr::Verbatim(self.leave_for(END, deliver, TokenStream::new()));
        self.edits += 1;
    }

    /// Walks `value?`, which is a `return` on one of its ways.
    pub(super) fn question_mark(&mut self, expr: &mut Expr) {
        let Expr::Try(attempt) = expr else { return };
        let mark = attempt.question_token.span;
        self.visit_expr_mut(&mut attempt.expr);
        self.refuse_leaving_defer(mark);
        if self.enclosure.is_some() {
            return;
        }
        if self.source.signature.result.is_none() {
            let message = "this sequence has no result for `?` to give: write `let .. else { return };`, \
                or use a named sequence that ends in an `Option` or a `Result`";
            return self.error(Error::new(mark, message));
        }
        let value = &attempt.expr;
        let holder = value_holder(RESULT);
        let deliver = quote_spanned!(generated(mark)=> #holder = __fsm::Some(__failure););
        let fail = self.aside(|walker| walker.leave_for(END, Some(deliver), TokenStream::new()));
        *expr = Expr::Verbatim(quote_spanned! {generated(mark)=>
            (match __fsm::Fallible::branch(#value) {
                __fsm::Result::Ok(__output) => __output,
                __fsm::Result::Err(__failure) => #fail
            })
        });
        self.edits += 1;
    }
}
