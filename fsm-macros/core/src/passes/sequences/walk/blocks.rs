//! Blocks, which are cut at each wait and after each statement that the code after a wait runs out of.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Block, Error, Expr, Local, Pat, Stmt, parse_quote};

use super::defers::as_defer;
use super::variables::Declaration;
use super::{Ending, Walker, as_wait, holds_wait};
use crate::attributes::MetaExt;
use crate::passes::rust::patterns::declared_by;
use crate::passes::sequences::flow::{Kind, NodeId};
use crate::passes::sequences::names::value_holder;
use crate::passes::sequences::operands::called_name;
use crate::passes::sequences::storage::concerns_storage;
use crate::tokens::{generated, has_word, name_of};

/// The statements of a block so far: those that stay in it, and then each later piece with its start.
pub struct Parts(pub Vec<(NodeId, TokenStream)>);

impl Parts {
    pub fn add(&mut self, code: impl ToTokens) {
        if let Some((_, last)) = self.0.last_mut() {
            code.to_tokens(last);
        }
    }

    pub fn start(&mut self, piece: NodeId) {
        self.0.push((piece, TokenStream::new()));
    }
}

/// Statements that have been walked, as one.
fn verbatim(code: TokenStream) -> Stmt {
    Stmt::Expr(Expr::Verbatim(code), None)
}

/// Takes the expression that gives the block its value.
fn take_tail(statements: &mut Vec<Stmt>) -> Option<Expr> {
    match statements.pop()? {
        Stmt::Expr(tail, None) => Some(tail),
        Stmt::Macro(call) if call.semi_token.is_none() => {
            Some(Expr::Macro(syn::ExprMacro { attrs: call.attrs, mac: call.mac }))
        }
        other => {
            statements.push(other);
            None
        }
    }
}

/// Takes a last statement that may never complete, as a block that then has any type.
fn take_last_call(statements: &mut Vec<Stmt>, braces: syn::token::Brace) -> Option<Expr> {
    let is_call = |last: &mut Stmt| {
        matches!(last, Stmt::Expr(..) | Stmt::Macro(_))
            && as_defer(last).is_none()
            && !holds_wait(|any| any.visit_stmt(last))
    };
    let block = Block { brace_token: braces, stmts: vec![statements.pop_if(is_call)?] };
    Some(Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block }))
}

impl Walker<'_> {
    pub(super) fn block(&mut self, block: &mut Block, ending: Option<Ending>) {
        let outer_defer = self.open_defer;
        self.scoped(|walker| match ending {
            Some(ending) => walker.cut(block, ending),
            None => walker.plain_block(block),
        });
        self.open_defer = outer_defer;
    }

    fn plain_block(&mut self, block: &mut Block) {
        let outer_defer = self.open_defer;
        let has_defers = block.stmts.iter().any(|statement| as_defer(statement).is_some());
        let tail = if has_defers { take_tail(&mut block.stmts) } else { None };
        block.stmts.iter_mut().for_each(|statement| self.plain_statement(statement));
        let last = match tail {
            Some(mut tail) => {
                self.visit_expr_mut(&mut tail);
                self.then_unwind(tail, outer_defer, |value| value)
            }
            None => self.unwind(outer_defer),
        };
        block.stmts.extend(has_defers.then(|| verbatim(last)));
    }

    fn plain_statement(&mut self, statement: &mut Stmt) {
        if let Some(defer) = as_defer(statement) {
            *statement = verbatim(self.defer(defer));
            return;
        }
        match statement {
            Stmt::Local(local) => {
                let evident = local.init.as_ref().and_then(|init| self.evident_kind(&init.expr));
                if let Some(init) = &mut local.init {
                    let moved = self.guard_named(&init.expr).filter(|_| !matches!(local.pat, Pat::Wild(_)));
                    self.visit_expr_mut(&mut init.expr);
                    self.note_moves(moved);
                }
                let remember = self.bind(local, evident, None);
                if !remember.is_empty() {
                    *statement = verbatim(quote!(#statement #remember));
                }
            }
            _ => {
                self.refuse_call_without_wait(statement);
                // The walk puts names of its own among a macro's arguments.
                let written = if let Stmt::Macro(call) = statement { Some(call.clone()) } else { None };
                self.maybe_switched_off(statement, Self::visit_stmt_mut);
                if let Some(call) = written {
                    let remember = self.declare_twins(&call.mac);
                    if !remember.is_empty() && call.semi_token.is_some() {
                        *statement = verbatim(quote!(#statement #remember));
                    }
                }
            }
        }
    }

    fn refuse_call_without_wait(&mut self, statement: &Stmt) {
        let Stmt::Expr(call, _) = statement else { return };
        let Some(name) = called_name(call).filter(|name| self.source.callable.contains(name)) else { return };
        // A sequence may well wrap a function of its own name.
        if self.variable_named(&name_of(name)).is_none() && self.source.signature.name.as_ref() != Some(name) {
            let message = format!(
                "`{name}` is a sequence, which runs only if it is waited for: write `wait {name}(..);`, \
                 or call a function of that name by its path"
            );
            self.error(Error::new(name.span(), message));
        }
    }

    /// Walks the rest of a `let` whose value has been walked, and returns what must follow it.
    pub(super) fn bind(&mut self, local: &mut Local, evident: Option<Kind>, ending: Option<Ending>) -> TokenStream {
        if let Some(init) = &mut local.init {
            if has_word(local.pat.to_token_stream(), &["ref"]) {
                self.note_change(&init.expr);
            }
            if let Some((_, otherwise)) = &mut init.diverge {
                let matched = self.last.clone();
                self.control(otherwise, ending.filter(|_| holds_wait(|any| any.visit_expr(otherwise))));
                self.last = matched;
            }
        }
        if local.attrs.iter().any(|attr| attr.is("cfg")) {
            // If it is switched off, later code means the variables that it would shadow.
            for variable in declared_by(&local.pat) {
                self.mention(&variable.ident);
            }
        }
        let first = self.result.flow.variables.len();
        let has_no_drop = local.init.as_ref().is_some_and(|init| matches!(*init.expr, Expr::Lit(_)));
        let how = Declaration {
            kind: evident.unwrap_or(Kind::Untyped),
            attrs: &local.attrs,
            starts_unset: local.init.is_none(),
            may_be_guard: !has_no_drop,
        };
        self.pattern(&mut local.pat, &how);
        local.attrs.retain(|attr| !concerns_storage(attr));
        let declared = first..self.result.flow.variables.len();
        local.attrs.extend(self.handover.and_then(|handover| handover.allowances(declared.clone())));
        self.remember(declared)
    }

    fn cut(&mut self, block: &mut Block, ending: Ending) {
        let mut statements = std::mem::take(&mut block.stmts);
        let home = self.piece;
        let outer_defer = self.open_defer;
        let holds_waits = statements.iter().any(|statement| holds_wait(|any| any.visit_stmt(statement)));
        let tail = take_tail(&mut statements);
        let tail = tail.or_else(|| ending.value.and_then(|_| take_last_call(&mut statements, block.brace_token)));

        let mut parts = Parts(vec![(home, TokenStream::new())]);
        for statement in statements {
            if holds_waits && let Stmt::Item(item) = &statement {
                let message =
                    "an item cannot stand in an inner block that holds a `wait`: move it to the sequence's start";
                self.error(Error::new_spanned(item, message));
            }
            self.statement(statement, ending, &mut parts);
        }
        match (tail, ending.value.map(value_holder)) {
            (Some(tail), _) if as_wait(&tail).is_some() => self.wait(&tail, ending.value, &mut parts),
            // A jump out of the tail must not pass the block's `defer`s by.
            (Some(mut tail), _) if self.open_defer != outer_defer => self.step(&mut tail, ending.value, &mut parts),
            (Some(mut tail), _) => {
                self.tail(&mut tail, Some(ending));
                parts.add(quote!(#tail;));
            }
            (None, Some(holder)) if !self.last.is_empty() => {
                parts.add(quote_spanned!(generated(block.brace_token.span.close())=> #holder = __fsm::Some(());));
            }
            (None, _) => {}
        }
        if self.piece == home {
            parts.add(self.unwind(outer_defer));
        } else {
            parts.add(self.fall_through(ending.target));
            self.piece = home;
        }
        let mut pieces = parts.0.into_iter();
        block.stmts.extend(pieces.next().map(|(_, code)| verbatim(code)));
        self.result.pieces.extend(pieces);
    }

    /// `around` is the ending of the statement's block.
    fn statement(&mut self, mut statement: Stmt, around: Ending, parts: &mut Parts) {
        let holds_waits = as_defer(&statement).is_none() && holds_wait(|any| any.visit_stmt(&statement));
        match &mut statement {
            Stmt::Expr(expr, _) if holds_waits => self.step(expr, None, parts),
            Stmt::Local(local) if holds_waits => {
                let evident = local.init.as_mut().and_then(|init| self.value(&local.pat, &mut init.expr, parts));
                let remember = self.bind(local, evident, Some(Ending { value: None, ..around }));
                parts.add(quote!(#statement #remember));
            }
            _ => {
                self.plain_statement(&mut statement);
                parts.add(statement);
            }
        }
    }

    /// Walks the value of a `let`, and returns its type if that is evident.
    ///
    /// A value with waits is computed before the `let`, which may then lie in another piece.
    fn value(&mut self, pattern: &Pat, value: &mut Expr, parts: &mut Parts) -> Option<Kind> {
        if !holds_wait(|any| any.visit_expr(value)) {
            let evident = self.evident_kind(value);
            self.visit_expr_mut(value);
            return evident;
        }
        if let Some(position) = as_wait(value) {
            self.require_value(&self.source.waits[position]);
        }
        let id = self.new_value(if let Pat::Type(typed) = pattern { Some(&typed.ty) } else { None });
        self.step(value, Some(id), parts);
        let holder = value_holder(id);
        *value = parse_quote!(__fsm::take(&mut #holder));
        self.result.values[id].evident.clone().map(|ty| Kind::Typed(Box::new(ty)))
    }

    /// Walks an expression with waits that other statements follow.
    fn step(&mut self, expr: &mut Expr, value: Option<usize>, parts: &mut Parts) {
        if as_wait(expr).is_some() {
            return self.wait(expr, value, parts);
        }
        let target = self.target();
        self.tail(expr, Some(Ending { target, value }));
        parts.add(quote!(#expr;));
        if !self.is_meeting(target) {
            return self.arrive(target);
        }
        parts.add(self.fall_through(target));
        parts.start(self.arrive_in_new_piece(target));
    }
}
