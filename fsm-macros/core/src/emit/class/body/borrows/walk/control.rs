//! Statements, branches, loops, jumps, closures, and the variables that patterns declare.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, BinOp, Block, Expr, Item, Lifetime, Pat, Stmt, parse_quote};

use super::super::flow::{Event, Kind, NodeId, Usage, Value, ValueId};
use super::super::template::{Hole, marker};
use super::Walker;
use super::calls::is_typed_by_use;
use crate::passes::rust::patterns::declared_by;
use crate::signatures::References;
use crate::tokens::name_of;

/// What `break`, `continue` or a closure's `return` can leave.
pub struct Jump {
    label: Option<Lifetime>,
    target: Target,
    exits: Vec<NodeId>,
    values: Vec<ValueId>,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    /// With the node that starts each round.
    Loop(NodeId),
    Block,
    Closure,
}

/// Takes the attributes off a statement, since they must stay in front of whatever is put around its expression.
fn take_attributes(statement: &mut Stmt) -> Vec<Attribute> {
    let split = |input: ParseStream| Ok((input.call(Attribute::parse_outer)?, Block::parse_within(input)?));
    match split.parse2(statement.to_token_stream()) {
        Ok((attributes, mut rest)) if !attributes.is_empty() && rest.len() == 1 => {
            *statement = rest.remove(0);
            attributes
        }
        _ => Vec::new(),
    }
}

fn verbatim(tokens: TokenStream) -> Stmt {
    Stmt::Expr(Expr::Verbatim(tokens), None)
}

impl Walker<'_> {
    pub(super) fn statements(&mut self, statements: &mut Vec<Stmt>) -> Option<ValueId> {
        let outer = self.scope;
        if statements.iter().any(|statement| matches!(statement, Stmt::Item(_))) {
            self.declare(String::new(), None, false);
        }
        let has_value = matches!(
            statements.last(),
            Some(Stmt::Expr(_, None) | Stmt::Macro(syn::StmtMacro { semi_token: None, .. }))
        );
        let result = self.dropping(|walker| {
            let mut result = None;
            for mut statement in std::mem::take(statements) {
                statements.extend(walker.gap_statement());
                let attributes = take_attributes(&mut statement);
                let skipped = attributes.iter().any(|attr| attr.path().is_ident("cfg")).then(|| walker.last.clone());
                result = walker.statement(&mut statement, skipped.is_some());
                walker.last.extend(skipped.into_iter().flatten());
                statements.push(verbatim(quote!(#(#attributes)* #statement)));
            }
            if !has_value {
                statements.extend(walker.gap_statement());
            }
            result.filter(|_| has_value)
        });
        self.scope = outer;
        result
    }

    fn gap_statement(&mut self) -> Option<Stmt> {
        self.gap().map(|gap| verbatim(marker(self.template.add(Hole::Between(gap)))))
    }

    fn statement(&mut self, statement: &mut Stmt, may_be_absent: bool) -> Option<ValueId> {
        let first = self.flow.values.len();
        let result = match statement {
            Stmt::Local(local) => {
                self.local(local);
                None
            }
            Stmt::Item(Item::Macro(item)) if let Some(name) = &item.ident => {
                self.local_macros.insert(name_of(name), item.mac.tokens.clone());
                None
            }
            Stmt::Item(_) => None,
            Stmt::Expr(expr, semicolon) => {
                let discarded = semicolon.and_then(|_| self.receiver_of(expr));
                self.flow.hints.discarded.extend(discarded);
                self.dropping(|walker| walker.value(expr))
            }
            Stmt::Macro(call) => {
                let mut expr = Expr::Macro(syn::ExprMacro { attrs: Vec::new(), mac: call.mac.clone() });
                let (result, semicolon) = (self.dropping(|walker| walker.value(&mut expr)), call.semi_token);
                *statement = verbatim(quote!(#expr #semicolon));
                result
            }
        };
        if may_be_absent {
            self.forget_types(first);
        }
        result
    }

    fn local(&mut self, local: &mut syn::Local) {
        let Some(init) = &mut local.init else { return self.bind(&local.pat, None) };
        let (written, first) = (init.expr.to_token_stream(), self.flow.values.len());
        let has_type = matches!(local.pat, Pat::Type(_)) || !is_typed_by_use(&init.expr);
        let mut value = self.scrutinee(&mut init.expr, &[&local.pat]).value;
        if let Pat::Type(typed) = &local.pat
            && value.is_some_and(|value| !matches!(self.flow.values[value].kind, Kind::Borrow))
        {
            let ty = &typed.ty;
            value = self.made_from(Kind::Result(Some(quote!({ let __typed: #ty = #written; __typed }))), value);
            if let Some(value) = value {
                self.flow.values[value].is_external = References::of(ty) == Some(References::External);
            }
        }
        self.drop_since(first);
        if let Some((_, otherwise)) = &mut init.diverge {
            let matched = self.last.clone();
            self.value(otherwise);
            self.last = matched;
        }
        let first = self.flow.values.len();
        self.bind(&local.pat, value);
        if !has_type {
            self.forget_types(first);
        }
    }

    /// Keeps the values since `first` from being asked for their types.
    fn forget_types(&mut self, first: ValueId) {
        for value in &mut self.flow.values[first..] {
            if matches!(value.kind, Kind::Result(_) | Kind::Variable { .. }) {
                value.kind = Kind::Untyped;
            }
        }
    }

    /// Declares the variables of `pattern`, which takes `value` apart.
    fn bind(&mut self, pattern: &Pat, value: Option<ValueId>) {
        let is_alias = match pattern {
            Pat::Type(typed) => matches!(*typed.pat, Pat::Ident(_)),
            other => matches!(other, Pat::Ident(_)),
        };
        for variable in declared_by(pattern) {
            let kind = Kind::Variable { name: variable.ident.to_token_stream(), is_alias };
            let id = self.new_value(kind, Vec::from_iter(value));
            self.flow.values[id].filled.retain(|_| value.is_some());
            if let Some(source) = value {
                let Value { is_guard, is_inspected, is_external, .. } = self.flow.values[source];
                let variable = &mut self.flow.values[id];
                (variable.is_guard, variable.is_inspected) = (is_alias && is_guard, is_alias && is_inspected);
                variable.is_external = is_external;
            }
            self.declare(name_of(&variable.ident), Some(id), variable.mutability.is_some());
        }
    }

    fn scrutinee(&mut self, expr: &mut Expr, patterns: &[&Pat]) -> Scrutinee {
        let by_reference =
            patterns.iter().flat_map(|pattern| declared_by(pattern)).filter(|name| name.by_ref.is_some());
        let is_mutable = by_reference.map(|name| name.mutability.is_some()).max();
        match is_mutable {
            Some(is_mutable) => {
                let place = self.place(expr, if is_mutable { Usage::Write } else { Usage::Read });
                Scrutinee { value: place, place }
            }
            None if self.field_of(expr).is_some() => Scrutinee { value: None, place: self.look_at(expr) },
            None => Scrutinee { value: self.value(expr), place: None },
        }
    }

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
    fn leaving(
        &mut self,
        label: Option<&syn::Label>,
        target: Target,
        inside: impl FnOnce(&mut Self) -> Option<ValueId>,
    ) -> Option<ValueId> {
        let (label, outer) = (label.map(|label| label.name.clone()), self.scope);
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
        let (outer, mut failed) = (self.scope, Vec::new());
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
        let (outer, mut ends, mut values) = (self.scope, Vec::new(), Vec::new());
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
    fn as_block(&mut self, body: &mut Expr, needs_gap: bool) -> Option<ValueId> {
        if self.has_gaps && needs_gap && !matches!(body, Expr::Block(_)) {
            let mut block: syn::ExprBlock = parse_quote!({});
            block.block.stmts.push(Stmt::Expr(body.clone(), None));
            *body = Expr::Block(block);
        }
        self.value(body)
    }

    /// A closure or an `async` block, which borrows all that it uses from where it is made.
    pub(super) fn closure(&mut self, expr: &mut Expr) -> Option<ValueId> {
        let (has_whole, fields) = (self.template.has_whole(expr), self.template.fields_in(expr));
        let gap = if has_whole { None } else { self.gap_before() };
        let start = self.node(if has_whole { Event::Whole } else { Event::Nothing });
        let outer = (std::mem::replace(&mut self.closure, start), std::mem::replace(&mut self.has_gaps, has_whole));
        let first = self.flow.values.len();
        self.leaving(None, Target::Closure, |walker| walker.closure_body(expr));
        self.drop_since(first);
        (self.closure, self.has_gaps) = outer;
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
            *stmts = vec![verbatim(marker(self.template.add(Hole::ClosureBody(quote!(#(#stmts)*)))))];
        }
        result
    }
}

struct Scrutinee {
    /// What the pattern's variables are made from.
    value: Option<ValueId>,
    /// The field that is matched, which each arm looks at again.
    place: Option<ValueId>,
}
