//! Code that cannot hold a wait.

use syn::visit_mut::{self, VisitMut};
use syn::{Block, Error, Expr, Item, Macro};

use super::variables::Declaration;
use super::{Enclosure, Walker, as_wait, item_holds_wait};
use crate::passes::rust::expressions::is_lazy;
use crate::passes::sequences::flow::Kind;

impl Walker<'_> {
    fn misplaced_wait(&mut self, position: usize) {
        let message = match self.enclosure {
            Some(Enclosure::Closure) => "a closure or an `async` block cannot `wait`: use a `for` or `while` loop",
            Some(Enclosure::Function) => "a function cannot `wait`: make it a named `sequence`",
            Some(Enclosure::Defer) => "a `defer` cannot `wait`, since it may run as its state is left: wait before it",
            _ => "a `wait` cannot be part of an operand: make it a statement of its own, or the value of a `let`",
        };
        self.error(Error::new(self.source.waits[position].keyword, message));
    }

    fn closure(&mut self, walk: impl FnOnce(&mut Self)) {
        self.aside(|walker| walker.enclosed(Enclosure::Closure, walk));
    }
}

impl VisitMut for Walker<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Some(position) = as_wait(expr) {
            return self.misplaced_wait(position);
        }
        self.note_changes(expr);
        let moved = self.guards_moved_by(expr);
        match expr {
            Expr::Path(_) => self.path(expr),
            Expr::Assign(assignment) => {
                self.visit_expr_mut(&mut assignment.right);
                self.assignee(&mut assignment.left);
            }
            Expr::Binary(binary) if is_lazy(binary.op) => {
                self.visit_expr_mut(&mut binary.left);
                let cut_short = self.last.clone();
                self.visit_expr_mut(&mut binary.right);
                self.last.extend(cut_short);
            }
            Expr::Let(test) => {
                self.visit_expr_mut(&mut test.expr);
                self.pattern(&mut test.pat, &Declaration::of(Kind::Matched));
            }
            Expr::Closure(closure) => self.closure(|walker| {
                closure.inputs.iter_mut().for_each(|input| walker.pattern(input, &Declaration::of(Kind::Matched)));
                walker.visit_expr_mut(&mut closure.body);
            }),
            Expr::Async(syn::ExprAsync { block, .. }) | Expr::Const(syn::ExprConst { block, .. }) => {
                self.closure(|walker| walker.block(block, None));
            }
            Expr::Return(_) => self.early_return(expr),
            Expr::Try(_) => self.question_mark(expr),
            Expr::Yield(pause) => {
                let message = "a sequence has no `yield`: write `wait tick;` to go on in the next tick";
                self.error(Error::new(pause.yield_token.span, message));
            }
            Expr::Await(pause) if self.enclosure.is_none() => {
                let message = "a sequence is not `async`: write `wait name(..);` for a named sequence, \
                    or poll a future in a loop with `wait tick;`";
                self.error(Error::new(pause.await_token.span, message));
            }
            _ => self.control(expr, None),
        }
        self.note_moves(moved);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.block(block, None);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        let edits = self.edits;
        self.visit_expr_mut(&mut field.expr);
        if self.edits != edits {
            field.colon_token.get_or_insert_default();
        }
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        if let Item::Macro(definition) = item {
            self.refuse_labels(definition.mac.tokens.clone());
        }
        if item_holds_wait(item) {
            self.aside(|walker| {
                walker.scope = None;
                walker.enclosed(Enclosure::Function, |walker| visit_mut::visit_item_mut(walker, item));
            });
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        self.macro_call(call);
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}
