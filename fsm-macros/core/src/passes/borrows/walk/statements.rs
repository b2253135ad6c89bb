//! Statements, and the variables that patterns declare.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Block, Expr, Item, Pat, Stmt};

use super::super::flow::{ITEMS, Kind, Usage, Value, ValueId};
use super::super::rewrite::Hole;
use super::Walker;
use super::calls::is_typed_by_use;
use crate::passes::rust::patterns::declared_by;
use crate::signatures::References;
use crate::tokens::name_of;

pub struct Scrutinee {
    /// What the pattern's variables are made from.
    pub value: Option<ValueId>,
    /// The field that is matched, which each arm looks at again.
    pub place: Option<ValueId>,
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

pub fn verbatim(tokens: TokenStream) -> Stmt {
    Stmt::Expr(Expr::Verbatim(tokens), None)
}

impl Walker<'_, '_> {
    pub(super) fn statements(&mut self, statements: &mut Vec<Stmt>) -> Option<ValueId> {
        let outer = self.scope;
        if statements.iter().any(|statement| matches!(statement, Stmt::Item(_))) {
            self.declare(ITEMS.to_owned(), None, false);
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
        self.gap().map(|gap| verbatim(self.template.add(Hole::Between(gap))))
    }

    /// One that is under a `cfg` may be absent, so its types cannot be asked.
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
                let result = self.dropping(|walker| walker.value(&mut expr));
                let semicolon = call.semi_token;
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
        let written = init.expr.to_token_stream();
        let first = self.flow.values.len();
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
    pub(super) fn bind(&mut self, pattern: &Pat, value: Option<ValueId>) {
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
                variable.is_guard = is_alias && is_guard;
                variable.is_inspected = is_alias && is_inspected;
                variable.is_external = is_external;
            }
            self.declare(name_of(&variable.ident), Some(id), variable.mutability.is_some());
        }
    }

    /// Walks what is matched against `patterns`.
    pub(super) fn scrutinee(&mut self, expr: &mut Expr, patterns: &[&Pat]) -> Scrutinee {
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
}
