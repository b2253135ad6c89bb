//! Branches and labelled blocks. Each is given an `Ending` if it holds a wait and stands where it may.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Error, Expr, ExprBlock, ExprForLoop, ExprIf, ExprMatch, Label, Stmt, parse_quote};

use super::variables::Declaration;
use super::{Breakable, Ending, Walker, as_wait, holds_wait};
use crate::passes::sequences::flow::{Kind, TargetId};
use crate::passes::sequences::names::value_holder;
use crate::tokens::{generated, is_punct};

impl Walker<'_> {
    /// Walks an expression whose completion is that of `ending`.
    pub(super) fn tail(&mut self, expr: &mut Expr, ending: Option<Ending>) {
        let Some(ending) = ending else { return self.visit_expr_mut(expr) };
        match expr {
            _ if as_wait(expr).is_some() => {
                let mut block = Block { brace_token: Default::default(), stmts: vec![Stmt::Expr(expr.clone(), None)] };
                self.block(&mut block, Some(ending));
                *expr = Expr::Block(ExprBlock { attrs: Vec::new(), label: None, block });
            }
            Expr::Group(group) => self.tail(&mut group.expr, Some(ending)),
            // The value of a block may have an evident type, which only its own variables tell.
            Expr::Block(ExprBlock { attrs, label: None, block })
                if attrs.is_empty()
                    && ending.value.is_some()
                    && matches!(block.stmts.last(), Some(Stmt::Expr(_, None))) =>
            {
                self.block(block, Some(ending));
            }
            _ if !holds_wait(|any| any.visit_expr(expr)) => self.deliver(expr, ending),
            Expr::If(ExprIf { attrs, .. })
            | Expr::Match(ExprMatch { attrs, .. })
            | Expr::Block(ExprBlock { attrs, .. })
            | Expr::Loop(syn::ExprLoop { attrs, .. })
            | Expr::While(syn::ExprWhile { attrs, .. })
            | Expr::ForLoop(ExprForLoop { attrs, .. }) => {
                self.refuse_attributes(attrs);
                self.control(expr, Some(ending));
            }
            _ => self.deliver(expr, ending),
        }
    }

    /// Walks plain code whose value is that of `ending`.
    fn deliver(&mut self, expr: &mut Expr, ending: Ending) {
        let statement = self.give(expr, ending.value);
        if !self.last.is_empty() {
            *expr = Expr::Verbatim(quote!({ #statement }));
        }
    }

    /// Walks `expr`, and returns the statement that makes it the `value`, if one is wanted.
    pub(super) fn give(&mut self, expr: &mut Expr, value: Option<usize>) -> TokenStream {
        let evident = self.evident_type(expr);
        let moved = self.guard_named(expr);
        self.maybe_switched_off(expr, Self::visit_expr_mut);
        self.note_moves(moved);
        let Some(value) = value else { return quote!(#expr;) };
        self.note_evident(value, evident);
        let holder = value_holder(value);
        quote!(#[allow(unreachable_code, clippy::diverging_sub_expression)] { #holder = __fsm::Some(#expr); })
    }

    /// Walks a statement. One that has an attribute may be under a `cfg`, and so be passed over.
    pub(super) fn maybe_switched_off<T: ToTokens>(&mut self, statement: &mut T, walk: fn(&mut Self, &mut T)) {
        let before = self.last.clone();
        let first = statement.to_token_stream().into_iter().next();
        walk(self, statement);
        if is_punct(first.as_ref(), '#') {
            self.last.extend(before);
        }
    }

    pub(super) fn refuse_attributes(&mut self, attrs: &[syn::Attribute]) {
        if let Some(attr) = attrs.first() {
            let message =
                "code that holds a `wait` can have no attribute: put it on the `sequence`, or write `if cfg!(..)`";
            self.error(Error::new_spanned(attr, message));
        }
    }

    pub(super) fn control(&mut self, expr: &mut Expr, ending: Option<Ending>) {
        self.fence(expr);
        let moved = match expr {
            Expr::If(branch) => return self.branch(branch, ending),
            Expr::Match(choice) => match as_wait(&choice.expr).zip(ending) {
                Some((position, ending)) if self.source.waits[position].has_arms() => {
                    self.race(position, &mut choice.arms, ending)
                }
                _ => return self.choice(choice, ending),
            },
            Expr::Block(ExprBlock { label: None, block, .. }) => return self.block(block, ending),
            Expr::Block(ExprBlock { label, block, .. }) => {
                return self.breakable(label, None, ending, |walker| walker.block(block, ending));
            }
            Expr::Break(_) | Expr::Continue(_) => return self.leave(expr),
            Expr::Loop(repeat) => self.endless_loop(repeat, ending),
            Expr::While(repeat) => self.while_loop(repeat, ending),
            Expr::ForLoop(repeat) => self.scoped(|walker| walker.for_loop(repeat, ending)),
            _ => return visit_mut::visit_expr_mut(self, expr),
        };
        if ending.is_some() {
            *expr = Expr::Verbatim(moved);
        }
    }

    fn branch(&mut self, branch: &mut ExprIf, ending: Option<Ending>) {
        let mut other_way = self.scoped(|walker| {
            walker.visit_expr_mut(&mut branch.cond);
            let if_false = walker.last.clone();
            walker.block(&mut branch.then_branch, ending);
            if_false
        });
        std::mem::swap(&mut self.last, &mut other_way);
        if ending.is_some_and(|ending| ending.value.is_some()) {
            let nothing = quote_spanned!(generated(branch.if_token.span)=> {});
            branch.else_branch.get_or_insert_with(|| (Default::default(), parse_quote!(#nothing)));
        }
        match branch.else_branch.as_mut().map(|(_, otherwise)| &mut **otherwise) {
            // What follows `else` must stay a block or an `if`.
            Some(otherwise @ (Expr::If(_) | Expr::Block(_))) => self.control(otherwise, ending),
            Some(otherwise) => self.tail(otherwise, ending),
            None => {}
        }
        self.last.extend(other_way);
    }

    fn choice(&mut self, choice: &mut ExprMatch, ending: Option<Ending>) {
        self.note_change(&choice.expr);
        self.visit_expr_mut(&mut choice.expr);
        let start = self.last.clone();
        let mut ends = Vec::new();
        for arm in &mut choice.arms {
            self.last.clone_from(&start);
            if ending.is_some() && holds_wait(|any| any.visit_expr(&arm.body)) {
                self.refuse_attributes(&arm.attrs);
            }
            self.scoped(|walker| {
                walker.pattern(&mut arm.pat, &Declaration::of(Kind::Matched));
                walker.tail(&mut arm.body, ending);
            });
            arm.comma.get_or_insert_default();
            ends.append(&mut self.last);
        }
        self.last = ends;
    }

    /// Walks the inside of a loop or a labelled block.
    pub(super) fn breakable<R>(
        &mut self,
        label: &Option<Label>,
        head: Option<TargetId>,
        ending: Option<Ending>,
        walk: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let own = ending.unwrap_or_else(|| Ending { target: self.target(), value: None });
        let label = label.as_ref().map(|label| label.name.clone());
        self.breakables.push(Breakable { label, head, ending: own, holds_waits: ending.is_some() });
        let result = self.scoped(walk);
        self.breakables.pop();
        if ending.is_none() {
            self.arrive(own.target);
        }
        result
    }
}
