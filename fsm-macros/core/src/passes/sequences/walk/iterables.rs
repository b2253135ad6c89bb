//! What a `for` that holds a wait can run over. No iterator is stored, so it must be one that can be made anew.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Expr, ExprRange, Pat};

use crate::passes::rust::expressions::as_variable;
use crate::tokens::{generated, name_of, span_of};

pub enum Iterable {
    Range(Range),
    List(List),
}

pub struct Range {
    pub bounds: ExprRange,
    /// Each `rev`, and each `step_by` with its step.
    pub adapters: Vec<(Ident, Option<Expr>)>,
}

pub struct List {
    pub base: Expr,
    adapters: Vec<Ident>,
}

const LIST_ADAPTERS: [&str; 6] = ["iter", "chars", "copied", "cloned", "enumerate", "rev"];

/// What `for pattern in expr` runs over. `None` if that is anything else.
pub fn read(expr: &Expr, pattern: &Pat, is_local: &dyn Fn(&Ident) -> bool) -> Option<Iterable> {
    let mut base = unwrapped(expr);
    let mut adapters = Vec::new();
    while let Expr::MethodCall(call) = base {
        if call.args.len() != usize::from(call.method == "step_by") {
            return None;
        }
        adapters.insert(0, (call.method.clone(), call.args.first().cloned()));
        base = unwrapped(&call.receiver);
    }
    if let Expr::Range(bounds) = base {
        let is_known = |(method, _): &(Ident, _)| method == "step_by" || (method == "rev" && bounds.end.is_some());
        let is_known = bounds.start.is_some() && adapters.iter().all(is_known);
        return is_known.then(|| Iterable::Range(Range { bounds: bounds.clone(), adapters }));
    }
    let mut adapters: Vec<_> = adapters.into_iter().map(|(method, _)| method).collect();
    let list = match base {
        Expr::Reference(borrow) if borrow.mutability.is_none() => unwrapped(&borrow.expr),
        other => other,
    };
    let is_known = |method: &Ident| LIST_ADAPTERS.iter().any(|known| method == known);
    if !adapters.iter().all(is_known) || !(is_place(list) || is_constant(list)) {
        return None;
    }
    // The list stays where it is, so its items are clones, unless the pattern is that of a reference.
    if adapters.is_empty() && (matches!(base, Expr::Field(_)) || as_variable(base).is_some_and(is_local)) {
        let methods = if let Pat::Reference(_) = pattern { &["iter"][..] } else { &["iter", "cloned"] };
        adapters.extend(methods.iter().map(|method| Ident::new(method, generated(span_of(base)))));
    }
    Some(Iterable::List(List { base: base.clone(), adapters }))
}

fn unwrapped(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => unwrapped(expr),
        _ => expr,
    }
}

fn is_place(expr: &Expr) -> bool {
    match unwrapped(expr) {
        Expr::Field(field) => is_place(&field.base),
        other => matches!(other, Expr::Path(_)),
    }
}

/// Whether `expr` is made of literals, constants and variants, and so is the same in each round.
fn is_constant(expr: &Expr) -> bool {
    match unwrapped(expr) {
        Expr::Lit(_) => true,
        Expr::Path(path) => {
            path.path.segments.last().is_some_and(|last| name_of(&last.ident).starts_with(char::is_uppercase))
        }
        Expr::Unary(syn::ExprUnary { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, .. })
        | Expr::Repeat(syn::ExprRepeat { expr, .. }) => is_constant(expr),
        Expr::Binary(binary) => is_constant(&binary.left) && is_constant(&binary.right),
        Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
            elems.iter().all(is_constant)
        }
        Expr::Call(call) => is_constant(&call.func) && call.args.iter().all(is_constant),
        _ => false,
    }
}

impl List {
    /// An `Option` of the item at `position`. Only that one is cloned, so a round takes the same time anywhere.
    pub fn item_at(&self, position: &Ident) -> TokenStream {
        let base = &self.base;
        let span = generated(span_of(base));
        let cloned = self.adapters.iter().position(|method| method == "cloned");
        let others = self.adapters.iter().enumerate().filter(|(at, _)| Some(*at) != cloned).map(|(_, method)| method);
        let iterator = match others.collect::<Vec<_>>()[..] {
            [] => quote_spanned!(span=> __fsm::IntoIterator::into_iter(#base)),
            [first, ref rest @ ..] => {
                let base = if let Expr::Reference(_) = base { quote!((#base)) } else { quote!(#base) };
                rest.iter().fold(quote!(#base.#first()), |inner, method| quote!(__fsm::Iterator::#method(#inner)))
            }
        };
        let item = quote_spanned!(span=> __fsm::Iterator::nth(&mut #iterator, #position));
        let Some(cloned) = cloned else { return item };
        let mut pattern = quote!(__item);
        let mut value = quote_spanned!(generated(self.adapters[cloned].span())=> __fsm::Clone::clone(__item));
        for depth in 0..self.adapters[cloned..].iter().filter(|method| *method == "enumerate").count() {
            let index = format_ident!("__index_{depth}");
            pattern = quote!((#index, #pattern));
            value = quote!((#index, #value));
        }
        quote!(__fsm::Option::map(#item, |#pattern| #value))
    }
}
