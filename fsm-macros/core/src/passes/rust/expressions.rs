//! Operators, variables and places.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::{BinOp, Expr, UnOp};

/// The operands of the `&&`s in a condition.
pub fn conjuncts(condition: Expr) -> Vec<Expr> {
    match condition {
        Expr::Binary(syn::ExprBinary { left, op: BinOp::And(_), right, .. }) => {
            [*left, *right].into_iter().flat_map(conjuncts).collect()
        }
        other => vec![other],
    }
}

/// The same for tokens, which may be in parentheses. Those that have no `&&`, or do not parse, are one operand.
pub fn conjuncts_in(condition: &TokenStream) -> Vec<TokenStream> {
    let mut parsed = syn::parse2(condition.clone());
    while let Ok(Expr::Paren(parentheses)) = parsed {
        parsed = Ok(*parentheses.expr);
    }
    let operands = parsed.map(conjuncts).unwrap_or_default();
    if operands.len() > 1 { operands.iter().map(ToTokens::to_token_stream).collect() } else { vec![condition.clone()] }
}

/// Whether `operator` is `+=` or one of its like.
pub fn is_assignment(operator: BinOp) -> bool {
    use BinOp::*;
    matches!(
        operator,
        AddAssign(_)
            | SubAssign(_)
            | MulAssign(_)
            | DivAssign(_)
            | RemAssign(_)
            | BitXorAssign(_)
            | BitAndAssign(_)
            | BitOrAssign(_)
            | ShlAssign(_)
            | ShrAssign(_)
    )
}

/// Whether `operator` is `==` or one of its like, which borrow their operands.
pub fn is_comparison(operator: BinOp) -> bool {
    use BinOp::*;
    matches!(operator, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
}

/// Whether `operator` may skip its right operand.
pub fn is_lazy(operator: BinOp) -> bool {
    matches!(operator, BinOp::And(_) | BinOp::Or(_))
}

/// The name that `expr` consists of.
pub fn as_variable(expr: &Expr) -> Option<&Ident> {
    match expr {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

/// What a place starts at: `a`, for `(*a.b)[i]`. Any other expression starts at itself.
pub fn root_of(place: &Expr) -> &Expr {
    match place {
        Expr::Paren(syn::ExprParen { expr: base, .. })
        | Expr::Group(syn::ExprGroup { expr: base, .. })
        | Expr::Field(syn::ExprField { base, .. })
        | Expr::Index(syn::ExprIndex { expr: base, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: base, .. }) => root_of(base),
        root => root,
    }
}

/// What a place starts at, and its indices from the left.
pub fn split_place(place: &mut Expr) -> (&mut Expr, Vec<&mut Expr>) {
    match place {
        Expr::Paren(syn::ExprParen { expr: base, .. })
        | Expr::Group(syn::ExprGroup { expr: base, .. })
        | Expr::Field(syn::ExprField { base, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: base, .. }) => split_place(base),
        Expr::Index(element) => {
            let (root, mut indices) = split_place(&mut element.expr);
            indices.push(&mut element.index);
            (root, indices)
        }
        root => (root, Vec::new()),
    }
}

/// Whether computing `expr` does nothing but read.
pub fn only_reads(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(_) | Expr::Path(_) => true,
        Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. })
        | Expr::Field(syn::ExprField { base: expr, .. })
        | Expr::Unary(syn::ExprUnary { expr, .. })
        | Expr::Cast(syn::ExprCast { expr, .. }) => only_reads(expr),
        Expr::Index(element) => only_reads(&element.expr) && only_reads(&element.index),
        Expr::Binary(binary) => !is_assignment(binary.op) && only_reads(&binary.left) && only_reads(&binary.right),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use syn::parse_quote;

    use super::*;

    #[test]
    fn a_place_is_split_into_its_root_and_its_indices() {
        let mut place: Expr = parse_quote!((*grid.rows)[y].cells[x + 1]);
        assert_eq!(as_variable(root_of(&place)).unwrap(), "grid");
        let (root, indices) = split_place(&mut place);
        assert_eq!(quote::quote!(#root: #(#indices),*).to_string(), "grid : y , x + 1");
    }

    #[test]
    fn calls_and_assignments_do_more_than_read() {
        assert!(only_reads(&parse_quote!(-a.b[i] as u8 <= 3)));
        assert!(!only_reads(&parse_quote!(a[next()])));
        assert!(!only_reads(&parse_quote!((a <<= 1))));
    }
}
