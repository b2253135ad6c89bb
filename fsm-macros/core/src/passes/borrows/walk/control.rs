//! Branches, loops and jumps.

use syn::{BinOp, Block, Expr, Lifetime, Pat, Stmt, parse_quote};

use super::super::flow::{Event, Kind, NodeId, ValueId};
use super::Walker;
use super::statements::Scrutinee;

/// What `break`, `continue` or a closure's `return` can leave.
pub struct Jump {
    label: Option<Lifetime>,
    target: Target,
    exits: Vec<NodeId>,
    values: Vec<ValueId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// With the node that starts each round.
    Loop(NodeId),
    Block,
    Closure,
}

impl Walker<'_, '_> {
    /// Walks a condition, and returns the nodes at which it may turn out false.
    fn condition(&mut self, expr: &mut Expr) -> Vec<NodeId> {
        match expr {
            Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => {
                [self.condition(&mut both.left), self.condition(&mut both.right)].concat()
            }
            Expr::Binary(either) if matches!(either.op, BinOp::Or(_)) => {
                let failed = self.condition(&mut either.left);
                let passed = std::mem::replace(&mut self.last, failed);
                let failed = self.condition(&mut either.right);
                self.last.extend(passed);
                failed
            }
            Expr::Let(test) => {
                let value = self.scrutinee(&mut test.expr, &[&test.pat]).value;
                let failed = self.last.clone();
                self.bind(&test.pat, value);
                failed
            }
            _ => {
                self.dropping(|walker| walker.consume([expr]));
                self.last.clone()
            }
        }
    }

    pub(super) fn boolean(&mut self, expr: &mut Expr) -> Option<ValueId> {
        let failed = self.condition(expr);
        self.last.extend(failed);
        None
    }

    /// Walks `inside`, and then goes on after it and from each jump out of it.
    pub(super) fn leaving(
        &mut self,
        label: Option<&syn::Label>,
        target: Target,
        inside: impl FnOnce(&mut Self) -> Option<ValueId>,
    ) -> Option<ValueId> {
        let outer = self.scope;
        let label = label.map(|label| label.name.clone());
        self.jumps.push(Jump { label, target, exits: Vec::new(), values: Vec::new() });
        let result = inside(self);
        let jump = self.jumps.pop()?;
        self.last.extend(jump.exits);
        self.scope = outer;
        self.made_from(Kind::Borrow, jump.values.into_iter().chain(result))
    }

    /// A loop. `test` starts each round, and returns the nodes at which the loop may end.
    fn repeat(
        &mut self,
        label: Option<&syn::Label>,
        body: &mut Block,
        test: impl FnOnce(&mut Self) -> Vec<NodeId>,
    ) -> Option<ValueId> {
        let head = self.node(Event::Nothing);
        self.leaving(label, Target::Loop(head), |walker| {
            let first = walker.flow.values.len();
            let ends = test(walker);
            walker.statements(&mut body.stmts);
            walker.drop_since(first);
            walker.flow.connect(&std::mem::replace(&mut walker.last, ends), head);
            None
        })
    }

    fn jump(
        &mut self,
        value: Option<&mut Expr>,
        is_target: impl Fn(&Jump) -> bool,
        continues: bool,
    ) -> Option<ValueId> {
        let value = self.gather(value);
        let last = std::mem::take(&mut self.last);
        let jump = self.jumps.iter_mut().rfind(|jump| is_target(jump))?;
        match jump.target {
            Target::Loop(head) if continues => self.flow.connect(&last, head),
            _ => jump.exits.extend(last),
        }
        jump.values.extend(value);
        None
    }

    pub(super) fn control(&mut self, expr: &mut Expr) -> Option<ValueId> {
        let named = |label: &Option<Lifetime>, jump: &Jump| match label {
            Some(_) => jump.label == *label,
            None => matches!(jump.target, Target::Loop(_)),
        };
        match expr {
            Expr::Block(block) => {
                self.leaving(block.label.as_ref(), Target::Block, |walker| walker.statements(&mut block.block.stmts))
            }
            Expr::Unsafe(block) => self.statements(&mut block.block.stmts),
            Expr::If(branch) => self.branch(branch),
            Expr::Match(choice) => self.choice(choice),
            Expr::Loop(forever) => self.repeat(forever.label.as_ref(), &mut forever.body, |_| Vec::new()),
            Expr::While(rounds) => {
                self.repeat(rounds.label.as_ref(), &mut rounds.body, |walker| walker.condition(&mut rounds.cond))
            }
            Expr::ForLoop(each) => {
                let iterator = self.gather([&mut *each.expr]);
                self.repeat(each.label.as_ref(), &mut each.body, |walker| {
                    let end = walker.use_values(iterator);
                    walker.bind(&each.pat, iterator);
                    vec![end]
                })
            }
            Expr::Break(jump) => self.jump(jump.expr.as_deref_mut(), |to| named(&jump.label, to), false),
            Expr::Continue(jump) => self.jump(None, |to| named(&jump.label, to), true),
            Expr::Return(jump) => self.jump(jump.expr.as_deref_mut(), |to| to.target == Target::Closure, false),
            _ => None,
        }
    }

    fn branch(&mut self, branch: &mut syn::ExprIf) -> Option<ValueId> {
        let outer = self.scope;
        let mut failed = Vec::new();
        let then = self.dropping(|walker| {
            failed = walker.condition(&mut branch.cond);
            walker.statements(&mut branch.then_branch.stmts)
        });
        self.scope = outer;
        let ends = std::mem::replace(&mut self.last, failed);
        let otherwise = self.gather(branch.else_branch.as_mut().map(|(_, otherwise)| &mut **otherwise));
        self.last.extend(ends);
        self.made_from(Kind::Borrow, then.into_iter().chain(otherwise))
    }

    fn choice(&mut self, choice: &mut syn::ExprMatch) -> Option<ValueId> {
        let patterns: Vec<_> = choice.arms.iter().map(|arm| &arm.pat).collect();
        let Scrutinee { value, place } = self.scrutinee(&mut choice.expr, &patterns);
        // Where one arm makes a binding that its value may hold, the others must be able to make it too.
        let needs_gaps = choice.arms.iter().any(|arm| !self.template.fields_in(&arm.body).is_empty());
        let outer = self.scope;
        let mut ends = Vec::new();
        let mut values = Vec::new();
        for arm in &mut choice.arms {
            let mut failed = vec![self.use_values(value.into_iter().chain(place))];
            values.extend(self.dropping(|walker| {
                walker.bind(&arm.pat, value);
                if let Pat::Guard(guarded) = &mut arm.pat {
                    failed.extend(walker.condition(&mut guarded.guard));
                }
                walker.as_block(&mut arm.body, needs_gaps)
            }));
            self.scope = outer;
            ends.extend(std::mem::replace(&mut self.last, failed));
        }
        self.last = ends;
        self.made_from(Kind::Borrow, values)
    }

    /// The body of an arm or a closure. Its temporaries end with it, so braces around it change nothing.
    pub(super) fn as_block(&mut self, body: &mut Expr, needs_gap: bool) -> Option<ValueId> {
        if self.has_gaps && needs_gap && !matches!(body, Expr::Block(_)) {
            let mut block: syn::ExprBlock = parse_quote!({});
            block.block.stmts.push(Stmt::Expr(body.clone(), None));
            *body = Expr::Block(block);
        }
        self.value(body)
    }
}
