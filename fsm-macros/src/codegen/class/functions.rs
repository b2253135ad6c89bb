//! The user's functions, each as a method of the struct.

use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};

use super::Class;
use crate::codegen::is_doc;
use crate::lists::{Gather, Set};
use crate::model::{Access, Function, HookKind, ROOT};
use crate::rust::{Attribute, Kind, Signature};
use crate::tokens::{generated, is_keyword, name_of, regroup, replace_word, words};

/// A signature that passes its arguments on.
pub struct Forwarding {
    pub sig: Signature,
    pub this: Ident,
    pub arguments: Vec<Ident>,
    pub types: Vec<TokenStream>,
}

impl Forwarding {
    pub fn of(written: &Signature) -> Self {
        let mut sig = written.clone();
        sig.remove("const");
        sig.fn_token = generated(sig.fn_token);
        let this = Ident::new("self", sig.receiver.as_ref().map_or(Span::call_site(), |receiver| receiver.span));
        if let Some(receiver) = &mut sig.receiver {
            receiver.mutability = None;
        }
        let mut arguments = Vec::new();
        let mut types = Vec::new();
        let mut taken = Set::default();
        for input in &mut sig.inputs {
            let name = input.name.as_ref().map(|name| name_of(name).trim_start_matches('_').to_owned());
            let is_usable = |name: &String| {
                name.starts_with(char::is_alphabetic) && !is_keyword(name) && taken.insert(name.clone())
            };
            let name = name.filter(is_usable).unwrap_or_else(|| format!("__argument{}", arguments.len() + 1));
            let name = Ident::new(&name, Span::mixed_site());
            (input.attrs, input.pattern) = (Vec::new(), name.to_token_stream());
            types.push(input.ty.clone());
            arguments.push(name);
        }
        Self { sig, this, arguments, types }
    }

    /// A call of `method`, which has this signature.
    pub fn call(&self, this: &Ident, method: &Ident, arguments: &[impl ToTokens]) -> TokenStream {
        let generics = self.sig.generics.of_kind(&[Kind::Type, Kind::Const]);
        let turbofish = (!generics.is_empty()).then(|| code!(::<#(#generics),*>));
        let wait = self.sig.is_async().then(|| code!(.await));
        code!(#this.#method #turbofish(#(#arguments),*) #wait)
    }
}

/// Whether an attribute is about calling a method, not about its body.
pub fn concerns_callers(attr: &Attribute) -> bool {
    is_doc(attr) || attr.is("must_use") || attr.is("deprecated")
}

impl Class<'_> {
    /// A method that no state defines.
    pub(super) fn plain_method(&self, function: &Function) -> TokenStream {
        let Function { attrs, vis, sig, braces, body, .. } = function;
        let body = regroup(Delimiter::Brace, *braces, self.statements(*body));
        code!(#(#attrs)* #vis #sig #body)
    }

    pub(super) fn definition_name(&self, function: &Function) -> Ident {
        self.hidden_method(function.state, &name_of(&function.sig.ident), function.sig.ident.span())
    }

    /// A hook, or one definition of a method, under a private name.
    pub(super) fn definition(&self, function: &Function, is_within_step: bool) -> TokenStream {
        let code = &self.model.code[function.body];
        let mut sig = function.sig.clone();
        sig.ident = self.definition_name(function);
        sig.fn_token = generated(sig.fn_token);
        if is_within_step {
            sig.output = self.without_capturing_self(&sig);
        }
        // A helper's `goto` must be able to tell whose it is.
        let may_call_helpers = code.uses_whole_self && code.site.access == Access::Exclusive;
        let wrapper = (is_within_step && may_call_helpers && (function.state != ROOT || crate::TRACING)).then(|| {
            let forwarding = Forwarding::of(&sig);
            sig.ident = format_ident!("{}_body", sig.ident);
            let Forwarding { sig: outer, this, arguments, .. } = &forwarding;
            let call = Self::traced_call(code, forwarding.call(&format_ident!("__this"), &sig.ident, arguments));
            if function.state == ROOT {
                return code!(#outer { let __this = #this; #call });
            }
            let state = self.state(function.state);
            let is_hook = HookKind::named(&function.sig.ident).is_some() && sig.output.is_none();
            let run_as = if is_hook { code!(run_hook_as) } else { code!(run_as) };
            code!(#[inline] #outer { __fsm::#run_as(#this, #state, |__this| #call) })
        });
        let attrs = function.attrs.iter().filtered(|attr| !concerns_callers(attr));
        let inline = (!function.attrs.iter().any(|attr| attr.is("inline"))).then(|| code!(#[inline]));
        let lints = self.lints_in(function.state);
        let body = self.statements(function.body);
        let body = code_at!(generated(function.braces)=> { #body });
        code!(#wrapper #lints #(#attrs)* #inline #sig #body)
    }

    /// The result of a step. An `impl Trait` in it must not hold on to `self`, which the rest of the step needs.
    pub(super) fn without_capturing_self(&self, sig: &Signature) -> Option<TokenStream> {
        let ty = sig.output.clone()?;
        if words(ty.clone()).has("use") {
            return Some(ty);
        }
        let outer = self.model.owner.generics.of_kind(&[Kind::Lifetime, Kind::Type, Kind::Const]);
        let own = sig.generics.of_kind(&[Kind::Type, Kind::Const]);
        Some(replace_word(ty, "impl", &|word| code!(#word use<#(#outer,)* #(#own,)*> +)))
    }
}
