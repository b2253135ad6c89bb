//! The types that need not be written. A part of a tuple that has none is `_`.

use proc_macro2::Ident;
use syn::{Expr, Lit, Member, Type, UnOp, parse_quote};

use super::Walker;
use crate::passes::rust::expressions::as_variable;
use crate::passes::sequences::flow::Kind;
use crate::signatures::ungrouped;
use crate::tokens::{generated, name_of, words};

/// Whether a type that is evident has no part that is not.
pub fn is_whole(ty: &Type) -> bool {
    !words(ty).contains("_")
}

/// Whether dropping a value of this type surely does nothing.
pub fn has_no_drop(ty: &Type) -> bool {
    const PRIMITIVES: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";
    match ungrouped(ty) {
        Type::Reference(_) | Type::Ptr(_) | Type::FnPtr(_) => true,
        Type::Tuple(tuple) => tuple.elems.iter().all(has_no_drop),
        Type::Array(array) => has_no_drop(&array.elem),
        Type::Path(ty) => {
            ty.path.segments.last().is_some_and(|last| PRIMITIVES.split(' ').any(|name| last.ident == name))
        }
        _ => false,
    }
}

fn literal_type(literal: &Lit) -> Option<Type> {
    let name = match literal {
        Lit::Str(_) => {
            return Some(syn::parse_quote_spanned!(generated(literal.span())=> &'static ::core::primitive::str));
        }
        Lit::Bool(_) => "bool",
        Lit::Char(_) => "char",
        Lit::Byte(_) => "u8",
        Lit::Int(_) | Lit::Float(_) if !literal.suffix().is_empty() => literal.suffix(),
        _ => return None,
    };
    let name = Ident::new(name, generated(literal.span()));
    Some(parse_quote!(::core::primitive::#name))
}

impl Walker<'_> {
    /// The kind of a variable that is given the value `expr`, which has yet to be walked.
    pub(super) fn evident_kind(&self, expr: &Expr) -> Option<Kind> {
        let counter = self.kind_of_local(expr).filter(|kind| matches!(kind, Kind::Counter(_)));
        counter.cloned().or_else(|| Some(Kind::Typed(Box::new(self.evident_type(expr)?))))
    }

    pub(super) fn evident_type(&self, expr: &Expr) -> Option<Type> {
        match expr {
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
                self.evident_type(expr)
            }
            Expr::Lit(literal) => literal_type(&literal.lit),
            Expr::Unary(negated) if matches!((negated.op, &*negated.expr), (UnOp::Neg(_), Expr::Lit(_))) => {
                self.evident_type(&negated.expr)
            }
            Expr::Cast(cast) => Some((*cast.ty).clone()),
            Expr::Field(field) if as_variable(&field.base).is_some_and(|base| base == "self") => {
                let Member::Named(name) = &field.member else { return None };
                let declared = self.source.fields.iter().find(|(other, _)| name_of(other) == name_of(name));
                declared.map(|(_, ty)| (*ty).clone())
            }
            Expr::Tuple(tuple) => {
                let parts = tuple.elems.iter().map(|part| self.evident_type(part).unwrap_or_else(|| parse_quote!(_)));
                Some(parse_quote!((#(#parts,)*)))
            }
            _ => match self.kind_of_local(expr)? {
                Kind::Typed(ty) => Some((**ty).clone()),
                _ => None,
            },
        }
    }

    fn kind_of_local(&self, expr: &Expr) -> Option<&Kind> {
        Some(&self.result.flow.variables[self.variable_named(&name_of(as_variable(expr)?))?].kind)
    }

    /// Notes the type that one of the ways to a `value` gives it. All must give the same.
    pub(super) fn note_evident(&mut self, value: usize, ty: Option<Type>) {
        let known = &mut self.result.values[value].evident;
        if ty.is_some() && !known.as_ref().is_some_and(is_whole) {
            *known = ty;
        }
    }
}
