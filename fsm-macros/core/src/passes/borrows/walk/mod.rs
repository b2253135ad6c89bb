//! Walks a body in the order of evaluation, noting what it does in a `Flow` and cutting holes into it.
//!
//! Each method that walks an expression returns its value, if that may hold a borrow of the machine.

mod calls;
mod closures;
mod control;
mod macros;
mod places;
mod statements;

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr, Stmt, UnOp};

use super::flow::{Event, Flow, Kind, Node, NodeId, Usage, Value, ValueId, Variable};
use super::rewrite::{Hole, HoleId};
use super::template::Template;
use crate::passes::rust::expressions::{as_variable, is_assignment, is_comparison, is_lazy};
use crate::passes::rust::scopes::Scope;
use crate::tokens::{name_of, words};
use control::Jump;

pub fn walk(mut statements: Vec<Stmt>, template: &mut Template) -> (TokenStream, Flow) {
    let mut walker = Walker {
        template,
        flow: Flow::default(),
        last: Vec::new(),
        scope: None,
        closure: 0,
        has_gaps: true,
        jumps: Vec::new(),
        local_macros: BTreeMap::new(),
    };
    // No binding exists at the start, just as after a use of the whole `self`.
    walker.node(Event::Whole);
    walker.statements(&mut statements);
    (quote!(#(#statements)*), walker.flow)
}

struct Walker<'a, 'm> {
    template: &'a mut Template<'m>,
    flow: Flow,
    /// The nodes that the next one follows. None after a jump.
    last: Vec<NodeId>,
    scope: Scope,
    /// The first node of the innermost closure around the code at hand, or else 0.
    closure: NodeId,
    /// False within a closure or a macro that gets its fields from a binding outside it.
    has_gaps: bool,
    jumps: Vec<Jump>,
    /// The rules of each `macro_rules!` in the body.
    local_macros: BTreeMap<String, TokenStream>,
}

impl Walker<'_, '_> {
    fn node(&mut self, event: Event) -> NodeId {
        let id = self.flow.nodes.len();
        self.flow.nodes.push(Node {
            event,
            predecessors: Vec::new(),
            successors: Vec::new(),
            scope: self.scope,
            closure: self.closure,
        });
        self.flow.connect(&std::mem::replace(&mut self.last, vec![id]), id);
        id
    }

    fn gap(&mut self) -> Option<NodeId> {
        self.has_gaps.then(|| self.node(Event::Gap))
    }

    /// A gap before an expression, unless one is there already.
    fn gap_before(&mut self) -> Option<NodeId> {
        let is_in_gap = matches!(self.last[..], [last] if self.flow.nodes[last].event == Event::Gap);
        if is_in_gap { None } else { self.gap() }
    }

    fn cut_at(&mut self, gap: Option<NodeId>, expr: &mut Expr, hole: fn(NodeId, TokenStream) -> Hole) {
        if let Some(gap) = gap {
            self.template.cut(expr, |tokens| hole(gap, tokens));
        }
    }

    fn use_field(&mut self, field: HoleId, usage: Usage) {
        self.flow.usage.insert(field, usage);
        self.node(Event::Field(field));
    }

    fn use_values(&mut self, values: impl IntoIterator<Item = ValueId>) -> NodeId {
        let node = self.node(Event::Nothing);
        for value in values {
            self.flow.values[value].used.push(node);
        }
        node
    }

    fn new_value(&mut self, kind: Kind, sources: Vec<ValueId>) -> ValueId {
        let node = self.use_values(sources.iter().copied());
        self.flow.values.push(Value {
            kind,
            fields: Vec::new(),
            borrows_self: false,
            is_external: false,
            sources,
            declared: node,
            filled: vec![node],
            overwritten: Vec::new(),
            used: Vec::new(),
            dropped: None,
            is_guard: false,
            is_inspected: false,
        });
        self.flow.values.len() - 1
    }

    /// A value that is made from `sources`, if there are any.
    fn made_from(&mut self, kind: Kind, sources: impl IntoIterator<Item = ValueId>) -> Option<ValueId> {
        let sources = Vec::from_iter(sources);
        (!sources.is_empty()).then(|| self.new_value(kind, sources))
    }

    /// Drops the values that `walk` makes, when it ends, but for the one that it returns.
    fn dropping(&mut self, walk: impl FnOnce(&mut Self) -> Option<ValueId>) -> Option<ValueId> {
        let first = self.flow.values.len();
        let result = walk(self);
        self.drop_since(first);
        self.made_from(Kind::Borrow, result)
    }

    fn drop_since(&mut self, first: ValueId) {
        let last = self.node(Event::Nothing);
        for value in self.flow.values[first..].iter_mut().filter(|value| value.dropped.is_none()) {
            value.dropped = Some(last);
            value.used.extend(value.is_guard.then_some(last));
        }
    }

    fn declare(&mut self, name: String, value: Option<ValueId>, is_mutable: bool) {
        self.flow.variables.declare(&mut self.scope, name, Variable { value, is_mutable });
    }

    fn variable_named(&self, name: &str) -> Option<&Variable> {
        self.flow.variables.resolve(name, self.scope).map(|variable| &self.flow.variables[variable])
    }

    fn as_variable(&self, expr: &Expr) -> Option<&Variable> {
        self.variable_named(&name_of(as_variable(expr)?))
    }

    /// The variables that tokens of unknown meaning may use.
    fn variables_in(&self, tokens: &impl ToTokens) -> Vec<ValueId> {
        words(tokens).iter().filter_map(|word| self.variable_named(word)?.value).collect()
    }

    fn values<'e>(&mut self, exprs: impl IntoIterator<Item = &'e mut Expr>) -> Vec<ValueId> {
        exprs.into_iter().filter_map(|expr| self.value(expr)).collect()
    }

    /// Walks operands whose result holds no borrow.
    fn consume<'e>(&mut self, operands: impl IntoIterator<Item = &'e mut Expr>) -> Option<ValueId> {
        let values = self.values(operands);
        self.use_values(values);
        None
    }

    /// Walks parts that the result holds as they are.
    fn gather<'e>(&mut self, parts: impl IntoIterator<Item = &'e mut Expr>) -> Option<ValueId> {
        let values = self.values(parts);
        self.made_from(Kind::Borrow, values)
    }

    fn value(&mut self, expr: &mut Expr) -> Option<ValueId> {
        match expr {
            Expr::Path(_) if self.template.as_field(expr).is_none() => self.place(expr, Usage::Read),
            Expr::Path(_) | Expr::Field(_) | Expr::Index(_) => self.read(expr),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => self.read(expr),
            Expr::Reference(_) | Expr::RawAddr(_) => self.reference(expr),
            Expr::Assign(assign) => self.assignment(assign),
            Expr::Binary(binary) if is_lazy(binary.op) => self.boolean(expr),
            Expr::Binary(binary) if is_comparison(binary.op) => self.comparison(binary),
            Expr::Binary(binary) if is_assignment(binary.op) => self.compound_assignment(expr),
            Expr::Binary(binary) => self.consume([&mut *binary.left, &mut *binary.right]),
            Expr::Call(_) | Expr::MethodCall(_) => self.call(expr),
            Expr::Macro(_) => self.macro_expression(expr),
            Expr::Closure(_) | Expr::Async(_) => self.closure(expr),
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => self.value(expr),
            Expr::Try(syn::ExprTry { expr, .. }) | Expr::Await(syn::ExprAwait { base: expr, .. }) => {
                let value = self.value(expr);
                self.made_from(Kind::Untyped, value)
            }
            Expr::Cast(cast) if matches!(*cast.ty, syn::Type::Reference(_)) => self.value(&mut cast.expr),
            Expr::Cast(syn::ExprCast { expr, .. }) | Expr::Unary(syn::ExprUnary { expr, .. }) => {
                self.consume([&mut **expr])
            }
            Expr::Range(range) => self.consume(range.start.iter_mut().chain(&mut range.end).map(|end| &mut **end)),
            Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => self.gather(elems),
            Expr::Repeat(repeat) => self.gather([&mut *repeat.expr]),
            Expr::Struct(literal) => {
                self.gather(literal.fields.iter_mut().map(|field| &mut field.expr).chain(literal.rest.as_deref_mut()))
            }
            _ => self.control(expr),
        }
    }
}
