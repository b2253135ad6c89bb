//! Passing the context: as parameters in public, and as one value `__cx` through the engine.

use proc_macro2::{Ident, TokenStream, TokenTree};

use super::Class;
use crate::codegen::number;
use crate::lists::{Convert, Gather};
use crate::syntax::visible_tokens;
use crate::tokens::{is_punct, is_word, name_of, span_of, words};

/// A copy of the value at `place`, of the type `ty`: reborrowed if that is a reference, and otherwise cloned.
pub fn lend(place: &TokenStream, ty: &TokenStream) -> TokenStream {
    let tokens = match &visible_tokens(ty.clone())[..] {
        [TokenTree::Group(fragment)] if fragment.delimiter() == proc_macro2::Delimiter::None => {
            return lend(place, &fragment.stream());
        }
        tokens => tokens.to_vec(),
    };
    let after_lifetime = if is_punct(tokens.get(1), '\'') { 3 } else { 1 };
    match is_punct(tokens.first(), '&') {
        true if is_word(tokens.get(after_lifetime), "mut") => code!(&mut *#place),
        true => place.clone(),
        false => {
            let span = crate::tokens::generated(span_of(ty));
            code_at!(span=> __fsm::copy_of::<_>(&#place))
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
        code!((#(#types,)*))
    }

    pub(super) fn context_type(&self) -> TokenStream {
        let tuple = self.context_tuple();
        code!(__Context<#tuple>)
    }

    /// `, name: Type` for each part.
    pub(super) fn context_parameters(&self) -> TokenStream {
        let names = self.context_names();
        let types = self.context_types();
        code!(#(, #names: #types)*)
    }

    pub(super) fn context_names(&self) -> Vec<Ident> {
        self.model.context.iter().mapped(|part| crate::codegen::ours(&part.name))
    }

    /// The engine's argument, made from variables.
    pub(super) fn context_from(names: &[Ident]) -> TokenStream {
        code!(&mut __Context((#(#names,)*)))
    }

    /// One part of `__cx`.
    pub(super) fn context_part(&self, part: usize) -> TokenStream {
        let position = number(part);
        lend(&code!((__cx.0).#position), &self.model.context[part].ty)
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
        let parts = self.model.context.iter().enumerate().filtered(|(_, part)| mentioned.has(&name_of(&part.name)));
        let bind = |(position, part): (usize, &crate::model::ContextPart)| {
            let name = &part.name;
            let value = self.context_part(position);
            code!(let #name = #value; let _ = &#name;)
        };
        parts.mapped(bind).gather()
    }

    /// The expression `code`, with the context in scope.
    pub(super) fn with_context(&self, code: TokenStream) -> TokenStream {
        let bindings = self.context_bindings(&code);
        if bindings.is_empty() { code } else { code!({ #bindings #code }) }
    }
}
