//! Declarations and uses of variables.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::visit_mut::VisitMut;
use syn::{Attribute, Expr, Pat, Type};

use super::Walker;
use super::evident::{has_no_drop, is_whole};
use crate::passes::rust::expressions::{as_variable, is_assignment, root_of};
use crate::passes::rust::patterns::declared_by;
use crate::passes::sequences::flow::{Event, Kind, Variable, VariableId};
use crate::passes::sequences::names::{self, holder};
use crate::passes::sequences::storage::concerns_storage;
use crate::signatures::ungrouped;
use crate::syntax::Parameter;
use crate::tokens::{generated, name_of};

/// What the variables of a pattern have in common.
#[derive(Clone)]
pub struct Declaration<'a> {
    pub kind: Kind,
    pub attrs: &'a [Attribute],
    pub starts_unset: bool,
    /// Whether it is a guard if it is one name that starts with `_`.
    pub may_be_guard: bool,
}

impl Declaration<'_> {
    pub fn of(kind: Kind) -> Self {
        Self { kind, attrs: &[], starts_unset: false, may_be_guard: false }
    }
}

impl Walker<'_> {
    pub(super) fn declare(&mut self, name: &Ident, mutability: Option<Span>, how: &Declaration) -> VariableId {
        let may_need_drop = match &how.kind {
            Kind::Typed(ty) => !has_no_drop(ty) && ty.to_token_stream().to_string() != self.time_text(),
            other => matches!(other, Kind::Untyped),
        };
        self.add_variable(Variable {
            name: name.clone(),
            kind: how.kind.clone(),
            attrs: how.attrs.iter().filter(|attr| concerns_storage(attr)).cloned().collect(),
            mutability,
            starts_unset: how.starts_unset,
            is_guard: how.may_be_guard && name_of(name).starts_with('_') && may_need_drop,
            is_used: false,
            may_change: false,
            declared: self.result.flow.nodes.len(),
            defer: self.open_defer,
            twin: None,
        })
    }

    fn time_text(&self) -> String {
        self.source.time.to_token_stream().to_string()
    }

    pub(super) fn add_variable(&mut self, variable: Variable) -> VariableId {
        let id = self.result.flow.variables.declare(&mut self.scope, name_of(&variable.name), variable);
        self.node(Event::Overwrite(id));
        id
    }

    /// Declares a parameter, and returns the statements that do so in the first piece.
    pub(super) fn parameter(&mut self, Parameter { attrs, mutability, name, ty }: &Parameter) -> TokenStream {
        let how = Declaration { attrs, may_be_guard: true, ..Declaration::of(Kind::Typed(Box::new(ty.clone()))) };
        let id = self.declare(name, *mutability, &how);
        let lints = attrs.iter().filter(|attr| !concerns_storage(attr));
        let allowances = self.handover.and_then(|handover| handover.allowances(id..id + 1));
        let mutability = mutability.map(syn::token::Mut);
        let holder = holder(id);
        let remember = self.remember([id]);
        quote!(#(#lints)* #allowances let #mutability #name: #ty = __fsm::take(&mut #holder); #remember)
    }

    pub(super) fn remember(&self, variables: impl IntoIterator<Item = VariableId>) -> TokenStream {
        self.handover.map(|handover| handover.remember(variables)).unwrap_or_default()
    }

    /// Declares the variables of a pattern, and walks its guard. A type that is not written in it is only evident.
    pub(super) fn pattern(&mut self, pattern: &mut Pat, how: &Declaration) {
        match (pattern, &how.kind) {
            (Pat::Type(typed), Kind::Untyped | Kind::Typed(_) | Kind::Counter(_)) => {
                self.typed_pattern(&mut typed.pat, &typed.ty, true, how);
            }
            (Pat::Guard(guarded), _) => {
                self.pattern(&mut guarded.pat, how);
                self.visit_expr_mut(&mut guarded.guard);
            }
            (pattern, Kind::Typed(ty)) => self.typed_pattern(pattern, ty, false, how),
            (Pat::Ident(variable), Kind::Untyped | Kind::Counter(_))
                if is_plain(variable) && variable.ident != "None" =>
            {
                self.declare(&variable.ident, variable.mutability.map(|word| word.span), how);
            }
            (pattern, kind) => {
                let kind = if let Kind::Joined = kind { Kind::Joined } else { Kind::Matched };
                for variable in declared_by(pattern) {
                    self.declare(&variable.ident, None, &Declaration::of(kind.clone()));
                }
            }
        }
    }

    fn typed_pattern(&mut self, pattern: &mut Pat, ty: &Type, is_written: bool, how: &Declaration) {
        match (pattern, ungrouped(ty)) {
            (Pat::Tuple(tuple), Type::Tuple(types)) if types.elems.len() == tuple.elems.len() => {
                let how = Declaration { may_be_guard: false, ..how.clone() };
                for (part, ty) in tuple.elems.iter_mut().zip(&types.elems) {
                    self.typed_pattern(part, ty, is_written, &how);
                }
            }
            (Pat::Ident(variable), _) if is_plain(variable) && variable.ident != "None" => {
                let kind = if is_written || is_whole(ty) { Kind::Typed(Box::new(ty.clone())) } else { Kind::Untyped };
                let mutability = variable.mutability.map(|word| word.span);
                self.declare(&variable.ident, mutability, &Declaration { kind, ..how.clone() });
            }
            (pattern, _) => self.pattern(pattern, &Declaration::of(Kind::Matched)),
        }
    }

    pub(super) fn variable_named(&self, name: &str) -> Option<VariableId> {
        self.result.flow.resolve(name, self.scope)
    }

    /// Notes a use of a variable, and says whether its name stands for a reference to it here.
    pub(super) fn use_variable(&mut self, variable: VariableId, span: Span) -> bool {
        // A `defer` is walked once where it is written, only for its mistakes.
        if self.enclosure != Some(super::Enclosure::Defer) || !self.scopes_around.is_empty() {
            self.node(Event::Use(variable, span));
        }
        let facts = &mut self.result.flow.variables[variable];
        facts.is_used = true;
        facts.may_change |= self.is_in_macro;
        let Some((first_own, used)) = &mut self.condition else { return false };
        used.extend((variable < *first_own).then_some(variable));
        variable < *first_own
    }

    /// Notes a use of `written` if that is a variable, and returns what to write for it if that differs.
    pub(super) fn mention(&mut self, written: &Ident) -> Option<TokenStream> {
        let Some(variable) = self.variable_named(&name_of(written)) else {
            self.refuse_capture(written);
            return None;
        };
        let is_reference = self.use_variable(variable, written.span());
        let span = generated(written.span());
        let place = is_reference.then(|| quote_spanned!(span=> (*#written))).or_else(|| self.uncovered(variable));
        self.edits += usize::from(place.is_some());
        place
    }

    /// What to write for a variable whose name is taken where the copy of a `defer` stands.
    pub(super) fn uncovered(&mut self, variable: VariableId) -> Option<TokenStream> {
        self.is_covered(variable).then(|| names::hidden(variable).into_token_stream())
    }

    pub(super) fn path(&mut self, expr: &mut Expr) {
        if let Some(replacement) = as_variable(expr).cloned().and_then(|name| self.mention(&name)) {
            *expr = Expr::Verbatim(replacement);
        }
    }

    /// The left side of an assignment. A variable that is assigned as a whole may have been moved before.
    pub(super) fn assignee(&mut self, expr: &mut Expr) {
        if let Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) = expr {
            return elems.iter_mut().for_each(|part| self.assignee(part));
        }
        self.note_change(expr);
        let variables = &self.result.flow.variables;
        let can_be_assigned = |id: &VariableId| variables[*id].mutability.is_some() || variables[*id].starts_unset;
        let is_certain = self.enclosure.is_none() && !self.is_in_macro;
        let named = as_variable(expr).and_then(|name| self.variable_named(&name_of(name)));
        match named.filter(can_be_assigned).filter(|_| is_certain) {
            Some(variable) => _ = self.node(Event::Overwrite(variable)),
            None => self.visit_expr_mut(expr),
        }
    }

    /// The guard that `expr` consists of.
    pub(super) fn guard_named(&self, expr: &Expr) -> Option<VariableId> {
        let variable = self.variable_named(&name_of(as_variable(expr)?))?;
        self.result.flow.variables[variable].is_guard.then_some(variable)
    }

    /// The guards that `expr` itself takes by value.
    pub(super) fn guards_moved_by(&self, expr: &Expr) -> Vec<VariableId> {
        let operands: Vec<_> = match expr {
            Expr::Call(syn::ExprCall { args: list, .. })
            | Expr::MethodCall(syn::ExprMethodCall { args: list, .. })
            | Expr::Tuple(syn::ExprTuple { elems: list, .. })
            | Expr::Array(syn::ExprArray { elems: list, .. }) => list.iter().collect(),
            Expr::Struct(literal) => literal.fields.iter().map(|field| &field.expr).collect(),
            Expr::Assign(assignment) if !matches!(*assignment.left, Expr::Infer(_)) => vec![&assignment.right],
            _ => Vec::new(),
        };
        operands.into_iter().filter_map(|operand| self.guard_named(operand)).collect()
    }

    pub(super) fn note_moves(&mut self, guards: impl IntoIterator<Item = VariableId>) {
        for guard in guards {
            self.node(Event::Move(guard));
        }
    }

    /// Notes the variable that `expr` itself may change.
    pub(super) fn note_changes(&mut self, expr: &Expr) {
        match expr {
            Expr::Binary(binary) if is_assignment(binary.op) => self.note_change(&binary.left),
            Expr::Reference(reference) if reference.mutability.is_some() => self.note_change(&reference.expr),
            Expr::MethodCall(syn::ExprMethodCall { receiver: place, .. })
            | Expr::Call(syn::ExprCall { func: place, .. })
            | Expr::Let(syn::ExprLet { expr: place, .. }) => self.note_change(place),
            _ => {}
        }
    }

    pub(super) fn note_change(&mut self, place: &Expr) {
        if let Some(variable) = as_variable(root_of(place)).and_then(|name| self.variable_named(&name_of(name))) {
            self.result.flow.variables[variable].may_change = true;
        }
    }
}

fn is_plain(variable: &syn::PatIdent) -> bool {
    variable.by_ref.is_none() && variable.subpat.is_none()
}
