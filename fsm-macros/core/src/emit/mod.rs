//! The model to code. Nothing here can fail, and each file emits one thing.
//!
//! Types stand beside the user's. Every `impl` is inside one `const _`, where `__fsm` names the runtime's hidden
//! module. Variables that the user's code could see start with `__`.

mod chart;
mod class;
mod docs;
mod editor;
mod events;
mod name_enum;
mod table;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use syn::Attribute;

use crate::attributes::MetaExt;
use crate::model::{Form, Model, StateId};
use crate::tokens::{generated, stream, trees};

/// The two parts of an expansion.
#[derive(Default)]
struct Output {
    types: Vec<TokenStream>,
    impls: TokenStream,
}

/// What all three forms need while generating.
struct Generator<'m> {
    model: &'m Model,
    /// The full path of the runtime's hidden module, for use outside the `const _`.
    private: TokenStream,
    /// The enum that names the states.
    state_type: Ident,
    /// The machine's visibility, for generated items.
    vis: TokenStream,
}

pub fn generate(model: &Model, has_errors: bool) -> TokenStream {
    let (runtime, owner) = (&model.runtime, &model.owner);
    let is_table = owner.form == Form::Table;
    let private = quote!(#runtime::__private);
    let vis = visibility(&owner.vis);
    let mut generator = Generator { model, private, state_type: owner.name.clone(), vis };
    if !is_table {
        generator.state_type = generator.type_name("State");
    }
    let mut output = Output::default();
    generator.event_enum(&mut output);
    if is_table {
        table::generate(&generator, &mut output)
    } else {
        class::generate(&generator, &mut output)
    }

    output.impls.extend(generator.mentions());

    let Output { types, impls } = output;
    let private = &generator.private;
    let lints = lint_levels(&owner.attrs);
    let lints = if has_errors { quote!(#[allow(warnings, unused)]) } else { lints };
    quote! {
        #(#lints #types)*
        #lints
        const _: () = {
            use #private as __fsm;
            #impls
        };
    }
}

impl Generator<'_> {
    /// The name of a public type, such as `FrogState`.
    fn type_name(&self, suffix: &str) -> Ident {
        let name = &self.model.owner.name;
        format_ident!("{name}{suffix}", name = name, span = generated(name.span()))
    }

    /// The path of a state, such as `FrogState::Jumping`.
    fn state(&self, state: StateId) -> TokenStream {
        let ty = &self.state_type;
        let name = as_generated(&self.model.states[state].name);
        quote!(#ty::#name)
    }

    /// `item`, unless the user has written a method of this name in the machine.
    fn unless_replaced(&self, name: &str, item: TokenStream) -> TokenStream {
        if self.model.method_named(name).is_some() { TokenStream::new() } else { item }
    }
}

/// The user's name as part of generated code: it points at their token, but no lint blames them for it.
fn as_generated(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(generated(name.span()));
    name
}

/// The user's visibility as part of generated code. With a `pub` from their `macro_rules!`, lints blame them.
fn visibility(written: &syn::Visibility) -> TokenStream {
    let mut tokens = trees(quote::ToTokens::to_token_stream(written));
    if let Some(keyword) = tokens.first_mut() {
        keyword.set_span(generated(keyword.span()));
    }
    stream(&tokens)
}

fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

fn is_doc(attr: &Attribute) -> bool {
    attr.is("doc")
}

fn is_lint_level(attr: &Attribute) -> bool {
    attr.is_among(&["allow", "expect", "warn", "deny"])
}

/// The lint levels among `attrs`, to repeat on generated items. Not every copy could meet an `expect`.
fn lint_levels(attrs: &[Attribute]) -> TokenStream {
    let repeat = |attr: &Attribute| match &attr.meta {
        syn::Meta::List(syn::MetaList { tokens, .. }) if attr.is("expect") => quote!(#[allow(#tokens)]),
        _ => quote!(#attr),
    };
    attrs.iter().filter(|attr| is_lint_level(attr)).map(repeat).collect()
}

/// The user's doc comments, or else `fallback`, so that `missing_docs` has nothing to say.
fn docs_or(attrs: &[Attribute], fallback: impl FnOnce() -> String) -> TokenStream {
    if attrs.iter().any(is_doc) {
        let docs = attrs.iter().filter(|attr| is_doc(attr));
        return quote!(#(#docs)*);
    }
    let fallback = fallback();
    quote!(#[doc = #fallback])
}
