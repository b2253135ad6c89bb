//! Branches, loops and jumps. Each is given an `Ending` if it holds a wait and stands where it may.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Error, Expr, ExprBlock, ExprForLoop, ExprIf, ExprMatch, Label, Lifetime, Pat, Stmt, parse_quote};

use super::variables::Declaration;
use super::{Breakable, Ending, Walker, as_wait, holds_wait, value_holder};
use crate::model::sequences::flow::{Event, Kind, NodeId, TargetId};
use crate::model::sequences::handover::type_marker;
use crate::tokens::{calls_macro, is_punct, is_word, trees};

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
            _ if !holds_wait(|search| search.visit_expr(expr)) => self.deliver(expr, ending),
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
        self.maybe_switched_off(expr, Self::visit_expr_mut);
        if !self.last.is_empty() {
            let holder = ending.value.map(value_holder);
            let deliver = holder.map_or_else(|| quote!({ #expr; }), |holder| quote!(#holder = __fsm::Some(#expr)));
            *expr = Expr::Verbatim(deliver);
        }
    }

    /// Walks a statement. One that has an attribute and never completes may be under a `cfg`, and so be passed over.
    pub(super) fn maybe_switched_off<T: ToTokens>(&mut self, statement: &mut T, walk: fn(&mut Self, &mut T)) {
        let (before, first) = (self.last.clone(), statement.to_token_stream().into_iter().next());
        walk(self, statement);
        if self.last.is_empty() && is_punct(first.as_ref(), '#') {
            self.last = before;
        }
    }

    pub(super) fn refuse_attributes(&mut self, attrs: &[syn::Attribute]) {
        if let Some(attr) = attrs.first() {
            let message =
                "code that holds a `wait` can have no attribute: put it on the `sequence`, or write `if cfg!(..)`";
            self.result.errors.push(Error::new_spanned(attr, message));
        }
    }

    pub(super) fn control(&mut self, expr: &mut Expr, ending: Option<Ending>) {
        let moved = match expr {
            Expr::If(branch) => return self.branch(branch, ending),
            Expr::Match(choice) => return self.choice(choice, ending),
            Expr::Block(ExprBlock { label: None, block, .. }) => return self.block(block, ending),
            Expr::Block(ExprBlock { label, block, .. }) => {
                return self.breakable(label, None, ending, |walker| walker.block(block, ending));
            }
            Expr::Break(_) | Expr::Continue(_) => return self.leave(expr),
            Expr::Loop(repeat) => self.repeat(&repeat.label, ending, |walker, round| {
                let start = walker.last.clone();
                walker.block(&mut repeat.body, round);
                let body = repeat.body.to_token_stream();
                if ending.is_none() && calls_macro(body.clone()) {
                    walker.allow_hidden_exit(start);
                }
                body
            }),
            Expr::While(repeat) => self.repeat(&repeat.label, ending, |walker, round| {
                walker.visit_expr_mut(&mut repeat.cond);
                let exit = walker.exit();
                walker.block(&mut repeat.body, round);
                let (condition, body) = (&repeat.cond, &repeat.body);
                quote!({ if #condition #body else { #exit } })
            }),
            Expr::ForLoop(repeat) if ending.is_some() => self.scoped(|walker| walker.count(repeat, ending)),
            Expr::ForLoop(repeat) => {
                self.visit_expr_mut(&mut repeat.expr);
                self.repeat(&repeat.label, None, |walker, _| {
                    walker.exit();
                    walker.pattern(&mut repeat.pat, &Declaration::of(Kind::Matched));
                    walker.block(&mut repeat.body, None);
                    TokenStream::new()
                })
            }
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
            branch.else_branch.get_or_insert_with(|| (Default::default(), parse_quote!({})));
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
        let (start, mut ends) = (self.last.clone(), Vec::new());
        for arm in &mut choice.arms {
            self.last.clone_from(&start);
            if ending.is_some() && holds_wait(|search| search.visit_expr(&arm.body)) {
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
    fn breakable<R>(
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

    /// Walks a loop, of which `walk` does one round and returns its block. Returns what stands in the loop's place.
    fn repeat(
        &mut self,
        label: &Option<Label>,
        ending: Option<Ending>,
        walk: impl FnOnce(&mut Self, Option<Ending>) -> TokenStream,
    ) -> TokenStream {
        let target = self.target();
        let entry = self.jump(target);
        self.arrive(target);
        let head = self.result.flow.nodes.len() - 1;
        let (body, is_meeting) = self.breakable(label, Some(target), ending, |walker| {
            let body = walk(walker, ending.map(|_| Ending { target, value: None }));
            let is_meeting = walker.is_meeting(target);
            let repeats = walker.arrivals[target].drain(..).chain(walker.last.drain(..));
            walker.result.flow.nodes[head].predecessors.extend(repeats);
            (body, is_meeting)
        });
        let whole = quote!(#label loop #body);
        if !is_meeting {
            return whole;
        }
        self.move_to_own_piece(head);
        self.result.pieces.insert(head, whole);
        entry.unwrap_or_default()
    }

    /// Makes a piece of all that has been walked in this one since `start`.
    fn move_to_own_piece(&mut self, start: NodeId) {
        for node in self.result.flow.nodes[start..].iter_mut().filter(|node| node.piece == self.piece) {
            node.piece = start;
        }
    }

    /// The `break` by which the innermost loop may end here.
    fn exit(&mut self) -> Expr {
        let (otherwise, mut exit) = (self.last.clone(), parse_quote!(break));
        self.leave(&mut exit);
        self.last = otherwise;
        exit
    }

    /// Lets the innermost loop end at `start` if it shows no other way to, since a macro may hide a `break`.
    fn allow_hidden_exit(&mut self, start: Vec<NodeId>) {
        let exits = self.breakables.last().map(|innermost| &mut self.arrivals[innermost.ending.target]);
        exits.filter(|exits| exits.is_empty()).into_iter().for_each(|exits| exits.clone_from(&start));
    }

    /// Walks a `break` or a `continue`.
    fn leave(&mut self, expr: &mut Expr) {
        let (label, is_break) = match expr {
            Expr::Break(leave) => {
                leave.expr.iter_mut().for_each(|value| self.visit_expr_mut(value));
                (&leave.label, true)
            }
            Expr::Continue(leave) => (&leave.label, false),
            _ => return,
        };
        let is_meant = |around: &&Breakable| match label {
            Some(Lifetime { ident, .. }) => around.label.as_ref().is_some_and(|label| label.ident == *ident),
            None => around.head.is_some(),
        };
        // The compiler reports a jump that leads nowhere.
        let Some(&Breakable { head, ending, holds_waits, .. }) = self.breakables.iter().rfind(is_meant) else {
            return self.last.clear();
        };
        let Some(target) = (if is_break { Some(ending.target) } else { head }) else { return self.last.clear() };
        let jump = self.jump(target);
        if !holds_waits {
            return;
        }
        let value = if let Expr::Break(leave) = expr { leave.expr.take() } else { None };
        let deliver = match (ending.value.filter(|_| is_break).map(value_holder), value) {
            (Some(holder), Some(value)) => Some(quote!(#holder = __fsm::Some(#value);)),
            (Some(holder), None) => Some(quote!(#holder = __fsm::Some(());)),
            (None, value) => value.map(|value| quote!(#value;)),
        };
        let jump = jump.unwrap_or_else(|| expr.to_token_stream());
        *expr = Expr::Verbatim(if deliver.is_some() { quote!({ #deliver #jump }) } else { jump });
        self.edits += 1;
    }

    /// Walks a `for` that holds a wait.
    fn count(&mut self, repeat: &mut ExprForLoop, ending: Option<Ending>) -> TokenStream {
        let (constructor, witnesses) = self.range(&mut repeat.expr);
        let id = self.result.flow.variables.len();
        let span = repeat.for_token.span;
        let marker = type_marker(id, span);
        let witness = quote!(if false { __fsm::not_active(); #(__fsm::is_type_of(#marker, #witnesses);)* });
        let declaration = Declaration::of(Kind::Rounds(witness));
        let generated = crate::tokens::generated(span);
        let (_, rounds) =
            self.declare(&format_ident!("__rounds_{id}", span = generated), Some(generated), &declaration);
        let whole = self.repeat(&repeat.label, ending, |walker, round| {
            walker.use_variable(id, span);
            let exit = walker.exit();
            let kind = if matches!(*repeat.pat, Pat::Ident(_)) { Kind::Counter(id) } else { Kind::Matched };
            walker.pattern(&mut repeat.pat, &Declaration::of(kind));
            let declared = id + 1..walker.result.flow.variables.len();
            let allowances = walker.handover.and_then(|handover| handover.allowances(declared));
            walker.block(&mut repeat.body, round);
            let (pattern, body) = (&repeat.pat, &repeat.body.stmts);
            quote!({ #allowances let __fsm::Some(#pattern) = #rounds.next(#marker) else { #exit }; #(#body)* })
        });
        let range = &repeat.expr;
        let constructor = format_ident!("{constructor}", span = generated);
        let all = quote_spanned!(generated=> __fsm::Rounds::#constructor(#marker, #range));
        quote!({ #[allow(unused_mut)] let mut #rounds = #all; #whole })
    }

    /// Walks the range of such a `for`. Returns the constructor of its `Rounds`, and expressions of the counter's type
    /// that compile without any value.
    fn range(&mut self, expr: &mut Expr) -> (&'static str, Vec<TokenStream>) {
        let (start, limits, end) = match expr {
            Expr::Paren(syn::ExprParen { expr: inner, .. }) | Expr::Group(syn::ExprGroup { expr: inner, .. }) => {
                *expr = (**inner).clone();
                return self.range(expr);
            }
            Expr::Range(syn::ExprRange { start: Some(start), limits, end: Some(end), .. }) => (start, limits, end),
            _ => {
                let message = "a `for` that holds a `wait` runs over a range of integers: \
                    write `a..b` or `a..=b`, as in `for i in 0..list.len()`";
                self.result.errors.push(Error::new_spanned(expr, message));
                return ("exclusive", Vec::new());
            }
        };
        let constructor = if let syn::RangeLimits::Closed(_) = limits { "inclusive" } else { "exclusive" };
        (constructor, [start, end].into_iter().filter_map(|bound| self.bound(bound)).chain([quote!(0)]).collect())
    }

    fn bound(&mut self, bound: &mut Expr) -> Option<TokenStream> {
        let (written, first) = (bound.to_token_stream(), self.result.flow.nodes.len());
        self.visit_expr_mut(bound);
        let flow = &self.result.flow;
        let declarations = flow.nodes[first..].iter().map(|node| match node.event {
            Event::Use(id, _) => {
                let (name, Kind::Typed(ty)) = (&flow.variables[id].name, &flow.variables[id].kind) else { return None };
                Some(quote!(let #name: #ty;))
            }
            _ => Some(TokenStream::new()),
        });
        let declarations: TokenStream = declarations.collect::<Option<_>>()?;
        (!passes_self(written.clone())).then(|| quote!({ #declarations #written }))
    }
}

/// Whether `self` is used as a value, whose type in a condition is not what it is in the rest of the sequence.
fn passes_self(code: TokenStream) -> bool {
    let tokens = trees(code);
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => passes_self(group.stream()),
        _ => is_word(Some(token), "self") && !is_punct(tokens.get(at + 1), '.'),
    })
}
