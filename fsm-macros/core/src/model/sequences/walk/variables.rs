//! Declarations and uses of variables.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, BinOp, Expr, Pat, Type};

use super::{Enclosure, Walker};
use crate::attributes::MetaExt;
use crate::model::sequences::flow::{Event, Kind, Variable, VariableId};
use crate::signatures::ungrouped;
use crate::tokens::{generated, name_of};

/// What the variables of a pattern have in common.
#[derive(Clone)]
pub struct Declaration<'a> {
    pub kind: Kind,
    pub attrs: &'a [Attribute],
    pub is_deferred: bool,
}

impl Declaration<'_> {
    pub fn of(kind: Kind) -> Self {
        Self { kind, attrs: &[], is_deferred: false }
    }
}

/// Whether an attribute of a variable is meant for the derives on what stores it.
pub fn concerns_storage(attr: &Attribute) -> bool {
    attr.is_among(&["serde", "reflect", "entities"])
}

impl Walker<'_> {
    /// Returns the new variable, and the name to declare it by.
    pub(super) fn declare(&mut self, name: &Ident, mutability: Option<Span>, how: &Declaration) -> (VariableId, Ident) {
        let id = self.result.flow.variables.len();
        self.result.flow.variables.push(Variable {
            name: name.clone(),
            kind: how.kind.clone(),
            attrs: how.attrs.iter().filter(|attr| concerns_storage(attr)).cloned().collect(),
            mutability,
            is_deferred: how.is_deferred,
            may_change: false,
            outer: self.scope,
            declared: self.result.flow.nodes.len(),
        });
        self.scope = Some(id);
        self.node(Event::Overwrite(id));
        (id, self.name_at(id, name))
    }

    pub(super) fn name_at(&mut self, variable: VariableId, written: &Ident) -> Ident {
        let name = self.handover.map_or_else(|| written.clone(), |handover| handover.name_at(variable, written));
        self.edits += usize::from(name != *written);
        name
    }

    /// Declares the variables of a pattern, and walks its guard.
    pub(super) fn pattern(&mut self, pattern: &mut Pat, how: &Declaration) {
        match (pattern, &how.kind) {
            (Pat::Type(typed), Kind::Untyped) => {
                self.pattern(&mut typed.pat, &Declaration { kind: Kind::Typed(typed.ty.clone()), ..how.clone() });
            }
            (Pat::Tuple(tuple), Kind::Typed(ty))
                if let Type::Tuple(types) = ungrouped(ty)
                    && types.elems.len() == tuple.elems.len() =>
            {
                for (part, ty) in tuple.elems.iter_mut().zip(&types.elems) {
                    self.pattern(part, &Declaration { kind: Kind::Typed(Box::new(ty.clone())), ..how.clone() });
                }
            }
            (Pat::Ident(variable), _)
                if variable.by_ref.is_none() && variable.subpat.is_none() && !matches!(how.kind, Kind::Matched) =>
            {
                variable.ident = self.declare(&variable.ident, variable.mutability.map(|word| word.span), how).1;
            }
            (Pat::Guard(guarded), _) => {
                self.pattern(&mut guarded.pat, how);
                self.visit_expr_mut(&mut guarded.guard);
            }
            (pattern, _) => {
                let mut names = Bindings(Vec::new());
                names.visit_pat_mut(pattern);
                for name in names.0 {
                    self.declare(&name, None, &Declaration::of(Kind::Matched));
                }
            }
        }
    }

    pub(super) fn variable_named(&self, name: &str) -> Option<VariableId> {
        self.result.flow.resolve(name, self.scope)
    }

    /// Notes a use of a variable, and says whether its name stands for a reference to it here.
    pub(super) fn use_variable(&mut self, variable: VariableId, span: Span) -> bool {
        self.node(Event::Use(variable, span));
        self.result.flow.variables[variable].may_change |= self.enclosure == Some(Enclosure::Macro);
        let Some((first_own, used)) = &mut self.condition else { return false };
        used.extend((variable < *first_own).then_some(variable));
        variable < *first_own
    }

    /// Notes a use of `name` if that is a variable, and returns what to write for it if that differs.
    pub(super) fn mention(&mut self, written: &Ident) -> Option<TokenStream> {
        let variable = self.variable_named(&name_of(written))?;
        let (is_reference, name) = (self.use_variable(variable, written.span()), self.name_at(variable, written));
        self.edits += usize::from(is_reference);
        let place = is_reference.then(|| quote_spanned!(generated(written.span())=> (*#name)));
        place.or_else(|| (name != *written).then(|| name.into_token_stream()))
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
        let is_certain = self.enclosure.is_none() && self.condition.is_none();
        let named = as_variable(expr).and_then(|name| Some((self.variable_named(&name_of(name))?, name)));
        let variables = &self.result.flow.variables;
        match named.filter(|(id, _)| is_certain && (variables[*id].mutability.is_some() || variables[*id].is_deferred))
        {
            Some((variable, written)) => {
                self.node(Event::Overwrite(variable));
                let name = self.name_at(variable, written);
                *expr = Expr::Verbatim(quote!(#name));
            }
            None => self.visit_expr_mut(expr),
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
        match place {
            Expr::Field(syn::ExprField { base: inner, .. })
            | Expr::Index(syn::ExprIndex { expr: inner, .. })
            | Expr::Unary(syn::ExprUnary { expr: inner, .. })
            | Expr::Paren(syn::ExprParen { expr: inner, .. })
            | Expr::Group(syn::ExprGroup { expr: inner, .. }) => self.note_change(inner),
            _ => {
                if let Some(variable) = as_variable(place).and_then(|name| self.variable_named(&name_of(name))) {
                    self.result.flow.variables[variable].may_change = true;
                }
            }
        }
    }
}

pub fn as_variable(expr: &Expr) -> Option<&Ident> {
    match expr {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

fn is_assignment(operator: BinOp) -> bool {
    let is_comparison = matches!(operator, BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Le(_) | BinOp::Ge(_));
    !is_comparison && operator.to_token_stream().to_string().ends_with('=')
}

/// The variables of a pattern. A name with a capital is taken for a variant or a constant.
struct Bindings(Vec<Ident>);

impl VisitMut for Bindings {
    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        if !name_of(&pattern.ident).starts_with(char::is_uppercase) && !self.0.contains(&pattern.ident) {
            self.0.push(pattern.ident.clone());
        }
        visit_mut::visit_pat_ident_mut(self, pattern);
    }
}
