//! Questions about syn's signatures, generics and types.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::{FnArg, GenericParam, Generics, Lifetime, Pat, PatType, ReceiverKind, ReturnType, Signature};
use syn::{Type, TypeReference, WherePredicate};

use crate::tokens::{name_of, words};

/// How a method takes `self`, or how a type holds its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Shared,
    Exclusive,
    /// By value, or in a box.
    Owned,
}

impl Passing {
    pub fn of(ty: &Type) -> Self {
        match ungrouped(ty) {
            Type::Reference(reference) if reference.mutability.is_some() => Self::Exclusive,
            Type::Reference(_) => Self::Shared,
            _ => Self::Owned,
        }
    }
}

/// `ty` without parentheses, and without the invisible group that `macro_rules!` puts around it.
pub fn ungrouped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped(&group.elem),
        Type::Paren(parenthesised) => ungrouped(&parenthesised.elem),
        _ => ty,
    }
}

/// Where the references in a method's result or a body's variable lead, as far as its type is written out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum References {
    /// One has no lifetime written, so in a result it borrows `self`.
    Borrowed,
    /// All name their lifetimes, as in `&'static str` and `Option<&'a Foe>`.
    External,
}

impl References {
    pub fn of(ty: &Type) -> Option<Self> {
        struct Lifetimes(Option<References>);

        impl Visit<'_> for Lifetimes {
            fn visit_lifetime(&mut self, lifetime: &Lifetime) {
                let is_borrowed = lifetime.ident == "_" || self.0 == Some(References::Borrowed);
                self.0 = Some(if is_borrowed { References::Borrowed } else { References::External });
            }

            fn visit_type(&mut self, ty: &Type) {
                match ty {
                    Type::Reference(TypeReference { lifetime: None, .. }) => self.0 = Some(References::Borrowed),
                    // The references in these may be parameters.
                    Type::FnPtr(_) | Type::ImplTrait(_) | Type::TraitObject(_) => {}
                    _ => visit::visit_type(self, ty),
                }
            }

            /// What is written in an array's length is no part of the type.
            fn visit_expr(&mut self, _: &syn::Expr) {}
        }

        let mut lifetimes = Lifetimes(None);
        lifetimes.visit_type(ty);
        lifetimes.0
    }
}

/// The variable that a parameter declares, if its pattern is one.
pub fn parameter_name(input: &PatType) -> Option<&Ident> {
    if let Pat::Ident(variable) = &*input.pat { Some(&variable.ident) } else { None }
}

pub trait SignatureExt {
    /// How it takes `self`, if it does.
    fn passing(&self) -> Option<Passing>;

    /// The parameters after `self`.
    fn typed_inputs(&self) -> impl Iterator<Item = &PatType>;

    /// The result's type, unless that is `()`.
    fn result(&self) -> Option<&Type>;

    /// The references in the result. Unknown where the lifetime of `self` has a name.
    fn references_in_result(&self) -> Option<References>;
}

impl SignatureExt for Signature {
    fn references_in_result(&self) -> Option<References> {
        let is_elided = matches!(self.receiver()?.kind, ReceiverKind::Reference(_, None, _));
        References::of(self.result().filter(|_| is_elided)?)
    }

    fn passing(&self) -> Option<Passing> {
        self.receiver().map(|receiver| match &receiver.kind {
            ReceiverKind::Reference(_, _, Some(_)) => Passing::Exclusive,
            ReceiverKind::Reference(_, _, None) => Passing::Shared,
            ReceiverKind::Typed(_, ty) => Passing::of(ty),
            _ => Passing::Owned,
        })
    }

    fn typed_inputs(&self) -> impl Iterator<Item = &PatType> {
        self.inputs.iter().filter_map(|input| if let FnArg::Typed(typed) = input { Some(typed) } else { None })
    }

    fn result(&self) -> Option<&Type> {
        let ReturnType::Type(_, ty) = &self.output else { return None };
        let is_unit = matches!(ungrouped(ty), Type::Tuple(tuple) if tuple.elems.is_empty());
        (!is_unit).then_some(ty)
    }
}

/// The kinds of generic parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ParameterKind {
    Lifetime,
    Type,
    Const,
}

pub trait GenericsExt {
    /// The parameters of these kinds as arguments: `'a`, `T` or `N`.
    fn of_kind(&self, kinds: &[ParameterKind]) -> Vec<TokenStream>;

    /// The parameters as an `impl` lists them, with a comma after each, so that more can be added.
    fn listed_for_impl(&self) -> TokenStream;

    /// What the `where` clause lists.
    fn predicates(&self) -> impl Iterator<Item = &WherePredicate>;

    /// Those parameters whose names are `used`, with the bounds that mention no others.
    fn narrowed_to(&self, used: &BTreeSet<String>) -> Generics;
}

impl GenericsExt for Generics {
    fn of_kind(&self, kinds: &[ParameterKind]) -> Vec<TokenStream> {
        let argument = |parameter: &GenericParam| {
            let (kind, argument) = match parameter {
                GenericParam::Lifetime(parameter) => (ParameterKind::Lifetime, parameter.lifetime.to_token_stream()),
                GenericParam::Type(parameter) => (ParameterKind::Type, parameter.ident.to_token_stream()),
                GenericParam::Const(parameter) => (ParameterKind::Const, parameter.ident.to_token_stream()),
            };
            kinds.contains(&kind).then_some(argument)
        };
        self.params.iter().filter_map(argument).collect()
    }

    fn listed_for_impl(&self) -> TokenStream {
        let parameters = self.params.iter().cloned().map(|mut parameter| {
            match &mut parameter {
                GenericParam::Lifetime(_) => {}
                GenericParam::Type(parameter) => parameter.default = None,
                GenericParam::Const(parameter) => parameter.default = None,
            }
            parameter
        });
        quote!(#(#parameters,)*)
    }

    fn predicates(&self) -> impl Iterator<Item = &WherePredicate> {
        self.where_clause.iter().flat_map(|clause| &clause.predicates)
    }

    fn narrowed_to(&self, used: &BTreeSet<String>) -> Generics {
        let (kept, dropped): (Vec<_>, Vec<_>) =
            self.params.iter().partition(|parameter| used.contains(&name_of(generic_name(parameter))));
        let dropped: BTreeSet<String> = dropped.into_iter().map(generic_name).map(name_of).collect();
        let stands_alone = |bound: &dyn ToTokens| words(bound.to_token_stream()).is_disjoint(&dropped);
        let mut narrowed = Generics { params: kept.into_iter().cloned().collect(), ..self.clone() };
        for parameter in narrowed.lifetimes_mut() {
            parameter.bounds = parameter.bounds.iter().filter(|bound| stands_alone(bound)).cloned().collect();
        }
        for parameter in narrowed.type_params_mut() {
            parameter.bounds = parameter.bounds.iter().filter(|bound| stands_alone(bound)).cloned().collect();
        }
        if let Some(clause) = &mut narrowed.where_clause {
            clause.predicates = clause.predicates.iter().filter(|bound| stands_alone(bound)).cloned().collect();
        }
        narrowed
    }
}

/// The name of a generic parameter. A lifetime's has no `'`.
pub fn generic_name(parameter: &GenericParam) -> &Ident {
    match parameter {
        GenericParam::Lifetime(parameter) => &parameter.lifetime.ident,
        GenericParam::Type(parameter) => &parameter.ident,
        GenericParam::Const(parameter) => &parameter.ident,
    }
}
