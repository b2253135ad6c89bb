//! Closures and `async` blocks.

use quote::quote;
use syn::{Block, Expr};

use super::super::flow::{Event, Kind, ValueId};
use super::super::rewrite::Hole;
use super::Walker;
use super::control::Target;
use super::statements::verbatim;

impl Walker<'_, '_> {
    /// A closure or an `async` block, which borrows all that it uses from where it is made.
    pub(super) fn closure(&mut self, expr: &mut Expr) -> Option<ValueId> {
        let has_whole = self.template.has_whole(expr);
        let fields = self.template.fields_in(expr);
        let gap = if has_whole { None } else { self.gap_before() };
        let start = self.node(if has_whole { Event::Whole } else { Event::Nothing });
        let outer_closure = std::mem::replace(&mut self.closure, start);
        let had_gaps = std::mem::replace(&mut self.has_gaps, has_whole);
        let first = self.flow.values.len();
        self.leaving(None, Target::Closure, |walker| walker.closure_body(expr));
        self.drop_since(first);
        self.closure = outer_closure;
        self.has_gaps = had_gaps;
        self.last.push(start);
        self.node(if has_whole { Event::Whole } else { Event::Nothing });
        self.cut_at(gap, expr, Hole::BeforeClosure);
        let captured = (0..first).filter(|id| self.flow.values[*id].used.last().is_some_and(|node| *node > start));
        let id = self.new_value(Kind::Borrow, captured.collect());
        self.flow.values[id].borrows_self = has_whole;
        if !has_whole {
            self.flow.values[id].fields =
                fields.into_iter().filter(|field| self.flow.usage.contains_key(field)).collect();
            self.flow.captured.push(self.flow.values[id].fields.clone());
        }
        Some(id)
    }

    fn closure_body(&mut self, expr: &mut Expr) -> Option<ValueId> {
        let (result, body) = match expr {
            Expr::Closure(closure) => {
                closure.inputs.iter().for_each(|input| self.bind(input, None));
                let needs_gap = !self.template.fields_in(&closure.body).is_empty();
                let result = self.as_block(&mut closure.body, needs_gap);
                (result, if let Expr::Block(body) = &mut *closure.body { Some(&mut body.block) } else { None })
            }
            Expr::Async(future) => (self.statements(&mut future.block.stmts), Some(&mut future.block)),
            _ => (None, None),
        };
        if let Some(Block { stmts, .. }) = body.filter(|_| self.has_gaps) {
            *stmts = vec![verbatim(self.template.add(Hole::ClosureBody(quote!(#(#stmts)*))))];
        }
        result
    }
}
