//! The user's functions, each as a method of the struct.

use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::{Attribute, FnArg, GenericParam, Signature};

use super::Class;
use crate::codegen::is_doc;
use crate::lists::{Gather, Set};
use crate::model::{Access, Function, HookKind, ROOT, parameter_name};
use crate::tokens::{generated, is_keyword, name_of, regroup, replace_word};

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
        sig.constness = None;
        sig.fn_token.span = generated(sig.fn_token.span);
        let this = Ident::new("self", sig.receiver().map_or(Span::call_site(), |receiver| receiver.self_token.span));
        let (mut arguments, mut types, mut taken) = (Vec::new(), Vec::new(), Set::default());
        for (position, input) in sig.inputs.iter_mut().enumerate() {
            let name = parameter_name(input).map(|name| name_of(name).trim_start_matches('_').to_owned());
            let is_usable = |name: &String| {
                name.starts_with(char::is_alphabetic) && !is_keyword(name) && taken.insert(name.clone())
            };
            let name = format_ident!(
                "{}",
                name.filter(is_usable).unwrap_or_else(|| format!("__argument{position}")),
                span = Span::mixed_site()
            );
            match input {
                FnArg::Receiver(receiver) => receiver.mutability = None,
                FnArg::Typed(typed) => {
                    (typed.attrs, *typed.pat) = (Vec::new(), syn::Pat::Verbatim(name.to_token_stream()));
                    types.push(typed.ty.to_token_stream());
                    arguments.push(name);
                }
            }
        }
        Self { sig, this, arguments, types }
    }

    /// A call of `method`, which has this signature.
    pub fn call(&self, this: &Ident, method: &Ident, arguments: &[impl ToTokens]) -> TokenStream {
        let generics = self.sig.generics.params.iter().filter_map(|parameter| match parameter {
            GenericParam::Type(ty) => Some(&ty.ident),
            GenericParam::Const(constant) => Some(&constant.ident),
            GenericParam::Lifetime(_) => None,
        });
        let generics = generics.list();
        let turbofish = (!generics.is_empty()).then(|| code!(::<#(#generics),*>));
        let wait = self.sig.asyncness.map(|_| code!(.await));
        code!(#this.#method #turbofish(#(#arguments),*) #wait)
    }
}

/// Whether an attribute is about calling a method, not about its body.
pub fn concerns_callers(attr: &Attribute) -> bool {
    is_doc(attr) || attr.path().is_ident("must_use") || attr.path().is_ident("deprecated")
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
        sig.fn_token.span = generated(sig.fn_token.span);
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
            let is_hook =
                HookKind::named(&function.sig.ident).is_some() && matches!(sig.output, syn::ReturnType::Default);
            let run_as = if is_hook { code!(run_hook_as) } else { code!(run_as) };
            code!(#[inline] #outer { __fsm::#run_as(#this, #state, |__this| #call) })
        });
        let attrs = function.attrs.iter().filter(|attr| !concerns_callers(attr));
        let inline = (!function.attrs.iter().any(|attr| attr.path().is_ident("inline"))).then(|| code!(#[inline]));
        let (lints, body) = (self.lints_in(function.state), self.statements(function.body));
        let body = code_at!(generated(function.braces)=> { #body });
        code!(#wrapper #lints #(#attrs)* #inline #sig #body)
    }

    /// The result of a step. An `impl Trait` in it must not hold on to `self`, which the rest of the step needs.
    pub(super) fn without_capturing_self(&self, sig: &Signature) -> syn::ReturnType {
        let syn::ReturnType::Type(arrow, ty) = &sig.output else { return syn::ReturnType::Default };
        if crate::tokens::words(ty.to_token_stream()).has("use") {
            return sig.output.clone();
        }
        let outer = &self.model.owner.generics;
        let lifetimes = outer.lifetimes().map(|parameter| &parameter.lifetime);
        let types = outer.type_params().chain(sig.generics.type_params()).map(|parameter| &parameter.ident);
        let constants = outer.const_params().chain(sig.generics.const_params()).map(|parameter| &parameter.ident);
        let captures = code!(use<#(#lifetimes,)* #(#types,)* #(#constants,)*>);
        let ty = replace_word(ty.to_token_stream(), "impl", &|word| code!(#word #captures +));
        syn::ReturnType::Type(*arrow, Box::new(syn::Type::Verbatim(ty)))
    }
}
