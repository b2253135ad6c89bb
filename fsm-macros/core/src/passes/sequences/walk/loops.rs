//! Loops. One that holds a wait becomes a `loop`, and a `for` stores how far it has come.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::visit_mut::VisitMut;
use syn::{Error, Expr, ExprForLoop, ExprLoop, ExprWhile, Label, Pat, RangeLimits, parse_quote};

use super::iterables::{self, Iterable, List, Range};
use super::variables::Declaration;
use super::{Ending, Walker};
use crate::passes::sequences::flow::{Kind, NodeId, Progress, VariableId};
use crate::passes::sequences::names::type_marker;
use crate::tokens::{calls_macro, generated, name_of};

impl Walker<'_> {
    /// This and the next two return what stands in the loop's place if it holds a wait.
    pub(super) fn endless_loop(&mut self, repeat: &mut ExprLoop, ending: Option<Ending>) -> TokenStream {
        self.repeat(&repeat.label, ending, |walker, round| {
            let start = walker.last.clone();
            walker.block(&mut repeat.body, round);
            let body = repeat.body.to_token_stream();
            if ending.is_none() && calls_macro(body.clone()) {
                walker.allow_hidden_exit(start);
            }
            body
        })
    }

    pub(super) fn while_loop(&mut self, repeat: &mut ExprWhile, ending: Option<Ending>) -> TokenStream {
        self.repeat(&repeat.label, ending, |walker, round| {
            walker.visit_expr_mut(&mut repeat.cond);
            let exit = walker.exit();
            walker.block(&mut repeat.body, round);
            let cond = &repeat.cond;
            let body = &repeat.body;
            quote!({ if #cond #body else { #exit } })
        })
    }

    pub(super) fn for_loop(&mut self, repeat: &mut ExprForLoop, ending: Option<Ending>) -> TokenStream {
        let is_local = |name: &proc_macro2::Ident| self.variable_named(&name_of(name)).is_some();
        match ending.map(|_| iterables::read(&repeat.expr, &repeat.pat, &is_local)) {
            Some(Some(Iterable::Range(range))) => return self.over_range(repeat, range, ending),
            Some(Some(Iterable::List(list))) => return self.over_list(repeat, list, ending),
            Some(None) => {
                let message = "a `for` that holds a `wait` stores only its position, so it runs over a range or over a \
                    constant, a field or a local: put this in a typed `let` first, as in `let list: Vec<Item> = ..;`";
                self.error(Error::new_spanned(&repeat.expr, message));
            }
            None => self.visit_expr_mut(&mut repeat.expr),
        }
        self.repeat(&repeat.label, ending, |walker, round| {
            walker.exit();
            walker.pattern(&mut repeat.pat, &Declaration::of(Kind::Matched));
            walker.block(&mut repeat.body, round);
            TokenStream::new()
        })
    }

    fn over_range(&mut self, repeat: &mut ExprForLoop, mut range: Range, ending: Option<Ending>) -> TokenStream {
        let span = generated(repeat.for_token.span);
        range.bounds.start.iter_mut().chain(&mut range.bounds.end).for_each(|bound| self.visit_expr_mut(bound));
        range.adapters.iter_mut().filter_map(|(_, step)| step.as_mut()).for_each(|step| self.visit_expr_mut(step));

        let Range { bounds, adapters } = &range;
        let progress = if adapters.is_empty() { Progress::Rounds } else { Progress::Strides };
        let (id, name) = self.declare_progress(progress, span);
        let marker = type_marker(id, span);
        let constructor = match bounds.limits {
            _ if bounds.end.is_none() => quote_spanned!(span=> open),
            RangeLimits::HalfOpen(_) => quote_spanned!(span=> exclusive),
            RangeLimits::Closed(_) => quote_spanned!(span=> inclusive),
        };
        let strides = (!adapters.is_empty()).then(|| quote!(.strides()));
        let adapters = adapters.iter().map(|(method, step)| quote!(.#method(#step)));
        let all = quote_spanned!(span=> __fsm::Rounds::#constructor(#marker, #bounds) #strides #(#adapters)*);

        let whole = self.repeat(&repeat.label, ending, |walker, round| {
            walker.use_variable(id, span);
            let exit = if bounds.end.is_some() { walker.exit() } else { parse_quote!(__fsm::counter_overflow()) };
            let kind = if matches!(*repeat.pat, Pat::Ident(_)) { Kind::Counter(id) } else { Kind::Matched };
            let next = quote!(#name.next(#marker));
            let head = walker.round_head(&mut repeat.pat, kind, &next, &exit);
            walker.block(&mut repeat.body, round);
            let body = &repeat.body.stmts;
            quote!({ #head #(#body)* })
        });
        quote!({ #[allow(unused_mut)] let mut #name = #all; #whole })
    }

    fn over_list(&mut self, repeat: &mut ExprForLoop, mut list: List, ending: Option<Ending>) -> TokenStream {
        let span = generated(repeat.for_token.span);
        let (id, name) = self.declare_progress(Progress::Position, span);
        let whole = self.repeat(&repeat.label, ending, |walker, round| {
            walker.use_variable(id, span);
            walker.visit_expr_mut(&mut list.base);
            let exit = walker.exit();
            let head = walker.round_head(&mut repeat.pat, Kind::Matched, &list.item_at(&name), &exit);
            walker.block(&mut repeat.body, round);
            let body = &repeat.body.stmts;
            quote!({ #head #[allow(unused_assignments)] { #name += 1; } #(#body)* })
        });
        quote!({ #[allow(unused_mut)] let mut #name: __fsm::usize = 0; #whole })
    }

    fn declare_progress(&mut self, progress: Progress, span: proc_macro2::Span) -> (VariableId, proc_macro2::Ident) {
        let name = format_ident!("__loop_{}", self.result.flow.variables.len(), span = span);
        (self.declare(&name, Some(span), &Declaration::of(Kind::Loop(progress))), name)
    }

    /// The statements that bind the `next` item to a `for`'s pattern, or else `exit`.
    fn round_head(&mut self, pattern: &mut Pat, kind: Kind, next: &TokenStream, exit: &Expr) -> TokenStream {
        let first = self.result.flow.variables.len();
        self.pattern(pattern, &Declaration::of(kind));
        let declared = first..self.result.flow.variables.len();
        let allowances = self.handover.and_then(|handover| handover.allowances(declared.clone()));
        let remember = self.remember(declared);
        quote!(#allowances let __fsm::Some(#pattern) = #next else { #exit }; #remember)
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
            let repeats = walker.targets[target].arrivals.drain(..).chain(walker.last.drain(..));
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
        let mut exit = parse_quote!(break);
        self.aside(|walker| walker.leave(&mut exit));
        exit
    }

    /// Lets the innermost loop end at `start` if it shows no other way to, since a macro may hide a `break`.
    fn allow_hidden_exit(&mut self, start: Vec<NodeId>) {
        let exits = self.breakables.last().map(|innermost| &mut self.targets[innermost.ending.target].arrivals);
        if let Some(exits) = exits.filter(|exits| exits.is_empty()) {
            *exits = start;
        }
    }
}
