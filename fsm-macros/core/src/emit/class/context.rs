//! Passing the context: as parameters in public, and as one value `__cx` through the engine.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::Class;
use crate::emit::number;
use crate::signatures::Passing;
use crate::tokens::{name_of, span_of, words};

/// A copy of the value at `place`, of the type `ty`: reborrowed if that is a reference, and otherwise cloned.
pub fn lend(place: &TokenStream, ty: &syn::Type) -> TokenStream {
    match Passing::of(ty) {
        Passing::Exclusive => quote!(&mut *#place),
        Passing::Shared => place.clone(),
        Passing::Owned => {
            let span = crate::tokens::generated(span_of(ty));
            quote_spanned!(span=> __fsm::copy_of::<_>(&#place))
        }
    }
}

impl Class<'_> {
    fn context_types(&self) -> impl Iterator<Item = TokenStream> {
        self.model.context.iter().map(|part| self.without_self(part.ty.clone()))
    }

    /// The context as the public traits take it.
    pub(super) fn context_tuple(&self) -> TokenStream {
        let types = self.context_types();
        quote!((#(#types,)*))
    }

    pub(super) fn context_type(&self) -> TokenStream {
        let tuple = self.context_tuple();
        quote!(__Context<#tuple>)
    }

    /// `, name: Type` for each part.
    pub(super) fn context_parameters(&self) -> TokenStream {
        let names = self.context_names();
        let types = self.context_types();
        quote!(#(, #names: #types)*)
    }

    pub(super) fn context_names(&self) -> Vec<Ident> {
        self.model.context.iter().map(|part| crate::emit::as_generated(&part.name)).collect::<Vec<_>>()
    }

    /// The engine's argument, made from variables.
    pub(super) fn context_from(names: &[Ident]) -> TokenStream {
        quote!(&mut __Context((#(#names,)*)))
    }

    /// One part of `__cx`.
    pub(super) fn context_part(&self, part: usize) -> TokenStream {
        let position = number(part);
        lend(&quote!((__cx.0).#position), &self.model.context[part].ty)
    }

    pub(super) fn mentions_context(&self, code: &TokenStream) -> bool {
        !self.context_bindings(code).is_empty()
    }

    /// Binds those parts of `__cx` that `code` seems to use. That is only a guess, so each counts as used.
    pub(super) fn context_bindings(&self, code: &TokenStream) -> TokenStream {
        if self.model.context.is_empty() {
            return TokenStream::new();
        }
        let mentioned = words(code.clone());
        let parts = self.model.context.iter().enumerate().filter(|(_, part)| mentioned.contains(&name_of(&part.name)));
        let bind = |(position, part): (usize, &crate::model::ContextPart)| {
            let name = &part.name;
            let value = self.context_part(position);
            quote!(let #name = #value; let _ = &#name;)
        };
        parts.map(bind).collect()
    }

    /// The expression `code`, with the context in scope.
    pub(super) fn with_context(&self, code: TokenStream) -> TokenStream {
        let bindings = self.context_bindings(&code);
        if bindings.is_empty() { code } else { quote!({ #bindings #code }) }
    }
}
