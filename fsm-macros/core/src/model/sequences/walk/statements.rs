//! Blocks, which are cut at each wait and after each statement that the code after a wait runs out of.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Block, Error, Expr, Local, Pat, Stmt, parse_quote};

use super::variables::{Declaration, concerns_storage};
use super::{Ending, WalkedWait, Walker, as_wait, holds_wait, value_holder};
use crate::model::sequences::flow::{Event, Kind, NodeId};
use crate::model::sequences::handover::Handover;
use crate::model::sequences::waits::Operand;
use crate::model::sequences::{called_field, wait_variant};
use crate::tokens::{generated, has_word};

/// The statements of a block so far: those that stay in it, and then each later piece with its start.
struct Cut(Vec<(NodeId, TokenStream)>);

impl Cut {
    fn add(&mut self, code: impl ToTokens) {
        if let Some((_, last)) = self.0.last_mut() {
            code.to_tokens(last);
        }
    }
}

impl Walker<'_> {
    pub(super) fn block(&mut self, block: &mut Block, ending: Option<Ending>) {
        let outer = self.scope;
        match ending {
            Some(ending) => self.cut(block, ending),
            None => block.stmts.iter_mut().for_each(|statement| self.plain_statement(statement)),
        }
        self.scope = outer;
    }

    fn plain_statement(&mut self, statement: &mut Stmt) {
        let Stmt::Local(local) = statement else { return self.maybe_switched_off(statement, Self::visit_stmt_mut) };
        if let Some(init) = &mut local.init {
            self.visit_expr_mut(&mut init.expr);
        }
        self.bind(local, None);
    }

    /// Walks the rest of a `let` whose value has been walked.
    fn bind(&mut self, local: &mut Local, ending: Option<Ending>) {
        if let Some(init) = &mut local.init {
            if has_word(local.pat.to_token_stream(), &["ref"]) {
                self.note_change(&init.expr);
            }
            if let Some((_, otherwise)) = &mut init.diverge {
                let matched = self.last.clone();
                self.control(otherwise, ending.filter(|_| holds_wait(|search| search.visit_expr(otherwise))));
                self.last = matched;
            }
        }
        let (first, is_deferred) = (self.result.flow.variables.len(), local.init.is_none());
        self.pattern(&mut local.pat, &Declaration { kind: Kind::Untyped, attrs: &local.attrs, is_deferred });
        local.attrs.retain(|attr| !concerns_storage(attr));
        let declared = first..self.result.flow.variables.len();
        local.attrs.extend(self.handover.and_then(|handover| handover.allowances(declared)));
    }

    fn cut(&mut self, block: &mut Block, ending: Ending) {
        let (mut statements, home) = (std::mem::take(&mut block.stmts), self.piece);
        let holds_waits = statements.iter().any(|statement| holds_wait(|search| search.visit_stmt(statement)));
        let tail = match statements.pop() {
            Some(Stmt::Expr(tail, None)) => Some(tail),
            Some(Stmt::Macro(call)) if call.semi_token.is_none() => {
                Some(Expr::Macro(syn::ExprMacro { attrs: call.attrs, mac: call.mac }))
            }
            other => {
                statements.extend(other);
                None
            }
        };
        let mut cut = Cut(vec![(home, TokenStream::new())]);
        for statement in statements {
            if holds_waits && let Stmt::Item(item) = &statement {
                let message =
                    "an item cannot stand in an inner block that holds a `wait`: move it to the sequence's start";
                self.result.errors.push(Error::new_spanned(item, message));
            }
            self.statement(statement, ending, &mut cut);
        }
        match (tail, ending.value.map(value_holder)) {
            (Some(tail), _) if let Some(position) = as_wait(&tail) => self.wait(position, ending.value, &mut cut),
            (Some(mut tail), _) => {
                self.tail(&mut tail, Some(ending));
                cut.add(quote!(#tail;));
            }
            (None, Some(holder)) if !self.last.is_empty() => cut.add(quote!(#holder = __fsm::Some(());)),
            (None, _) => {}
        }
        if self.piece != home {
            cut.add(self.fall_through(ending.target));
            self.piece = home;
        }
        let mut pieces = cut.0.into_iter();
        block.stmts.extend(pieces.next().map(|(_, code)| Stmt::Expr(Expr::Verbatim(code), None)));
        self.result.pieces.extend(pieces);
    }

    /// `around` is the ending of the statement's block.
    fn statement(&mut self, mut statement: Stmt, around: Ending, cut: &mut Cut) {
        let holds_waits = holds_wait(|search| search.visit_stmt(&statement));
        match &mut statement {
            Stmt::Expr(expr, _) if holds_waits => return self.step(expr, None, cut),
            Stmt::Local(local) if holds_waits => {
                if let Some(init) = &mut local.init {
                    self.value(&local.pat, &mut init.expr, cut);
                }
                self.bind(local, Some(Ending { value: None, ..around }));
            }
            _ => self.plain_statement(&mut statement),
        }
        cut.add(statement);
    }

    /// Walks the value of a `let`. One with waits is computed before the `let`, which may then lie in another piece.
    fn value(&mut self, pattern: &Pat, value: &mut Expr, cut: &mut Cut) {
        if !holds_wait(|search| search.visit_expr(value)) {
            return self.visit_expr_mut(value);
        }
        if let Some(wait) = as_wait(value).map(|position| &self.source.waits[position])
            && !matches!(wait.operand, Operand::Tick)
        {
            let message = "only `wait tick` has a value: remove the `let`, or bind an event's payload in its pattern";
            self.result.errors.push(Error::new(wait.keyword, message));
        }
        let (id, ty) = (self.result.values.len(), if let Pat::Type(typed) = pattern { Some(&typed.ty) } else { None });
        let (holder, ty) = (value_holder(id), ty.map(|ty| quote!(: __fsm::Option<#ty>)));
        self.result.values.push(quote!(let mut #holder #ty = __fsm::None;));
        self.step(value, Some(id), cut);
        *value = parse_quote!(__fsm::take(&mut #holder));
    }

    /// Walks an expression with waits that other statements follow.
    fn step(&mut self, expr: &mut Expr, value: Option<usize>, cut: &mut Cut) {
        if let Some(position) = as_wait(expr) {
            if let Expr::Path(marker) = expr {
                self.refuse_attributes(&marker.attrs);
            }
            return self.wait(position, value, cut);
        }
        let target = self.target();
        self.tail(expr, Some(Ending { target, value }));
        cut.add(quote!(#expr;));
        if !self.is_meeting(target) {
            return self.arrive(target);
        }
        cut.add(self.fall_through(target));
        self.last = std::mem::take(&mut self.arrivals[target]);
        let start = self.start_piece(false);
        self.result.flow.targets[target] = Some(start);
        cut.0.push((start, TokenStream::new()));
    }

    fn wait(&mut self, position: usize, value: Option<usize>, cut: &mut Cut) {
        let wait = &self.source.waits[position];
        let (mut operand, span) = (wait.operand.clone(), generated(wait.keyword));
        match &mut operand {
            Operand::Delay(delay) => self.visit_expr_mut(delay),
            Operand::Call { arguments, .. } => arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument)),
            Operand::Tick | Operand::Until(_) | Operand::On { .. } => {}
        }
        let is_reachable = !self.last.is_empty();
        let piece = self.start_piece(true);
        let suspension =
            self.handover.map(|handover| self.suspension(handover, position, &operand, piece, is_reachable));
        cut.add(quote_spanned!(span=> { #suspension }));
        cut.0.push((piece, TokenStream::new()));

        let first_own = self.result.flow.variables.len();
        if let Operand::On { pattern, .. } = &mut operand {
            self.pattern(pattern, &Declaration::of(Kind::Matched));
            self.result.flow.nodes[piece].scope = self.scope;
        }
        let bound = (first_own..self.result.flow.variables.len()).collect();
        let test = match &mut operand {
            Operand::Until(test) | Operand::On { guard: Some(test), .. } => Some(self.test(test, piece, first_own)),
            _ => None,
        };
        let resumed = self.node(Event::Nothing);
        self.result.waits.insert(position, WalkedWait { piece, test, bound, resumed });
        let result =
            if matches!(operand, Operand::Tick) { quote_spanned!(span=> __dt) } else { quote_spanned!(span=> ()) };
        cut.add(value.map(value_holder).map(|holder| quote!(#holder = __fsm::Some(#result);)));
    }

    /// Statements that store the variables which `piece` needs, and end the stretch.
    fn suspension(
        &self,
        handover: &Handover,
        position: usize,
        operand: &Operand,
        piece: NodeId,
        is_reachable: bool,
    ) -> TokenStream {
        let (first, awaited, called) = match operand {
            Operand::Tick => (None, quote!(tick()), None),
            Operand::Until(_) => (None, quote!(Condition), None),
            Operand::On { .. } => (None, quote!(Event), None),
            Operand::Delay(delay) => {
                let time = self.source.time;
                (Some(quote!(let __delay: #time = #delay;)), quote!(delay(__delay)), None)
            }
            Operand::Call { frame, parameters, arguments, .. } => {
                let field = called_field();
                let start = quote!(let #field = __fsm::Some(#frame::Start { #(#parameters: #arguments),* }););
                (Some(start), quote!(Turn), Some(field))
            }
        };
        if !is_reachable {
            return quote!(#first __fsm::not_active());
        }
        let (frame, variant) = (self.source.frame, wait_variant(position));
        let (fields, values) =
            (handover.stored(piece).into_iter().map(|stored| stored.field), handover.values_to_store(piece));
        quote! {
            #first
            return __next.wait(__fsm::Awaited::#awaited, #frame::#variant { #(#fields: #values,)* #called });
        }
    }

    /// Walks a wait's condition or guard, which runs while the variables are stored.
    fn test(&mut self, test: &mut Expr, piece: NodeId, first_own: usize) -> TokenStream {
        let breakables = std::mem::take(&mut self.breakables);
        self.condition = Some((first_own, HashSet::new()));
        self.scoped(|walker| walker.visit_expr_mut(test));
        self.breakables = breakables;
        let used = self.condition.take().map(|(_, used)| used).unwrap_or_default();
        let borrows = self.handover.map(|handover| handover.borrow_stored(piece, &used));
        // A `let` cannot be in parentheses, and a struct's literal must be.
        let has_let = test.to_token_stream().into_iter().any(|token| crate::tokens::is_word(Some(&token), "let"));
        let test = if has_let { quote!(#test) } else { quote!((#test)) };
        quote!(#borrows if #test { true } else { false })
    }
}
