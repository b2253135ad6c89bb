//! Code that compiles, but is likely to end in one of the machine's panics. Code that does not parse is passed over.

use proc_macro2::Span;
use quote::ToTokens;
use syn::parse::Parser;
use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprMethodCall, Item, Macro, Stmt};

use crate::mistakes::Mistakes;
use crate::model::{Lint, Model, Queue, RequestMode, StateId};
use crate::passes::rust::macros::expression_list;
use crate::tokens::has_word;

/// The methods of iterators that are loops in all but name.
const LOOP_METHODS: [&str; 2] = ["for_each", "try_for_each"];

/// A target's arguments are computed after the old states' `on_exit`, so it is too late to give up.
pub fn no_argument_gives_up(model: &Model, mistakes: &mut Mistakes) {
    let targets = model.transitions.iter().filter_map(|transition| transition.target.as_ref());
    for &argument in targets.flat_map(|target| &target.arguments) {
        let Ok(expression) = syn::parse2(model.code[argument].written.clone()) else { continue };
        let mut found = QuestionMarks(Vec::new());
        found.visit_expr(&expression);
        for span in found.0.into_iter().filter(|_| !model.allows_in_code(Lint::QuestionMarkInArgument, argument)) {
            let message = "if this `?` is taken, the transition panics: test the value in a guard first";
            mistakes.warning(span, Lint::QuestionMarkInArgument, message);
        }
    }
}

/// The `?`s that would leave an expression.
struct QuestionMarks(Vec<Span>);

impl Visit<'_> for QuestionMarks {
    fn visit_expr(&mut self, expression: &Expr) {
        if !matches!(expression, Expr::Closure(_) | Expr::Async(_) | Expr::TryBlock(_)) {
            visit::visit_expr(self, expression);
        }
        if let Expr::Try(attempt) = expression {
            self.0.push(attempt.question_token.span);
        }
    }

    fn visit_macro(&mut self, call: &Macro) {
        expression_list(call).iter().flatten().for_each(|argument| self.visit_expr(argument));
    }

    fn visit_item(&mut self, _: &Item) {}
}

/// A default queue that cannot grow is short, and a loop can fill it.
pub fn no_loop_fills_the_queue(model: &Model, mistakes: &mut Mistakes) {
    if !matches!(model.queue, Queue::Default) || model.queue_grows() {
        return;
    }
    for (id, code) in model.code.iter().enumerate() {
        let may_loop = has_word(code.written.clone(), &["for", "while", "loop", LOOP_METHODS[0], LOOP_METHODS[1]]);
        if may_loop && !model.allows_in_code(Lint::RequestInLoop, id) {
            let mut loops = Loops { model, mistakes, mode: &code.site.requests, depth: 0 };
            for statement in Block::parse_within.parse2(code.written.clone()).unwrap_or_default() {
                loops.visit_stmt(&statement);
            }
        }
    }
}

/// The expression that a block, or the plain block at its end, ends with.
fn last_expression(block: &Block) -> Option<&Expr> {
    match block.stmts.last()? {
        Stmt::Expr(Expr::Block(inner), _) if inner.label.is_none() => last_expression(&inner.block),
        Stmt::Expr(last, _) => Some(last),
        _ => None,
    }
}

/// Reports the requests that a loop can repeat.
struct Loops<'a> {
    model: &'a Model,
    mistakes: &'a mut Mistakes,
    mode: &'a RequestMode,
    /// How many loops can repeat the code at hand.
    depth: usize,
}

impl Loops<'_> {
    fn at_depth(&mut self, depth: usize, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.depth, depth);
        visit(self);
        self.depth = outer;
    }

    /// Whether each such call takes a slot of the queue.
    fn takes_a_slot(&self, call: &ExprMethodCall) -> bool {
        let name = call.method.to_string();
        let is_generated =
            call.receiver.to_token_stream().to_string() == "self" && self.model.method_named(&name).is_none();
        is_generated
            && match (&*name, self.mode) {
                ("send", _) => self.model.events.is_some(),
                ("tick", _) => self.model.time.is_some(),
                ("push" | "pop", _) if !self.model.has_stack => false,
                ("pop", RequestMode::Queued(_)) | ("goto" | "try_goto" | "push", RequestMode::Queued(None)) => true,
                // Once a `goto` that leaves its state is queued, that state's later ones are dropped.
                ("goto" | "try_goto" | "push", RequestMode::Queued(Some(owner))) => {
                    call.args.first().and_then(|target| self.state_in(target)).is_some_and(|target| {
                        (target != *owner && self.model.contains(*owner, target))
                            || self.model.in_sibling_regions(*owner, target)
                    })
                }
                _ => false,
            }
    }

    /// The state that a target names, if it does so plainly.
    fn state_in(&self, target: &Expr) -> Option<StateId> {
        match target {
            Expr::Call(call) => self.state_in(&call.func),
            Expr::Group(group) => self.state_in(&group.expr),
            Expr::Path(path) => self.model.state_named(&path.path.segments.last()?.ident),
            _ => None,
        }
    }
}

impl Visit<'_> for Loops<'_> {
    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::ForLoop(repeat) => {
                self.visit_expr(&repeat.expr);
                self.at_depth(self.depth + 1, |loops| loops.visit_block(&repeat.body));
            }
            Expr::While(_) | Expr::Loop(_) => {
                self.at_depth(self.depth + 1, |loops| visit::visit_expr(loops, expression))
            }
            Expr::MethodCall(call) if LOOP_METHODS.iter().any(|name| call.method == name) => {
                self.at_depth(self.depth + 1, |loops| visit::visit_expr(loops, expression));
            }
            Expr::MethodCall(call) if self.depth > 0 && self.takes_a_slot(call) => {
                let message = format!(
                    "within a step, each `{}` of this loop waits in the queue, which cannot grow \
                     in a `Copy` machine or without `alloc`: give it a length, as in `queue 16;`",
                    call.method
                );
                self.mistakes.warning(call.method.span(), Lint::RequestInLoop, message);
            }
            _ => visit::visit_expr(self, expression),
        }
    }

    /// A block that ends by leaving a loop is not repeated by it.
    fn visit_block(&mut self, block: &Block) {
        let depth = match last_expression(block) {
            _ if self.depth == 0 || has_word(block.to_token_stream(), &["continue"]) => self.depth,
            Some(Expr::Return(_)) => 0,
            Some(Expr::Break(_)) => self.depth - 1,
            _ => self.depth,
        };
        self.at_depth(depth, |loops| visit::visit_block(loops, block));
    }

    fn visit_macro(&mut self, call: &Macro) {
        expression_list(call).iter().flatten().for_each(|argument| self.visit_expr(argument));
    }

    fn visit_item(&mut self, _: &Item) {}
}
