//! The user's functions, each as a method of the struct.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Attribute, FnArg, ReturnType, Signature};

use super::{body, tracing, types};
use crate::attributes::MetaExt;
use crate::emit::spelling::is_doc;
use crate::lower::class::Class;
use crate::model::{Access, Function, ROOT};
use crate::signatures::{GenericsExt, ParameterKind as Kind, parameter_name};
use crate::tokens::{generated, is_keyword, name_of, regroup, replace_word, words};

/// A signature that passes its arguments on.
pub struct Forwarding {
    pub sig: Signature,
    pub this: Ident,
    pub arguments: Vec<Ident>,
    pub types: Vec<syn::Type>,
}

impl Forwarding {
    pub fn of(written: &Signature) -> Self {
        let mut sig = written.clone();
        sig.constness = None;
        sig.fn_token.span = generated(sig.fn_token.span);
        let this = Ident::new("self", sig.receiver().map_or(Span::call_site(), |receiver| receiver.self_token.span));
        if let Some(FnArg::Receiver(receiver)) = sig.inputs.first_mut() {
            receiver.mutability = None;
        }
        let mut arguments = Vec::new();
        let mut types = Vec::new();
        let mut taken = BTreeSet::new();
        for input in &mut sig.inputs {
            let FnArg::Typed(input) = input else { continue };
            let name = parameter_name(input).map(|name| name_of(name).trim_start_matches('_').to_owned());
            let is_usable = |name: &String| {
                name.starts_with(char::is_alphabetic) && !is_keyword(name) && taken.insert(name.clone())
            };
            let name = name.filter(is_usable).unwrap_or_else(|| format!("__argument{}", arguments.len() + 1));
            let name = Ident::new(&name, Span::mixed_site());
            (input.attrs, *input.pat) = (Vec::new(), syn::Pat::Verbatim(name.to_token_stream()));
            types.push((*input.ty).clone());
            arguments.push(name);
        }
        Self { sig, this, arguments, types }
    }

    /// A call of `method`, which has this signature.
    pub fn call(&self, this: &Ident, method: &Ident, arguments: &[impl ToTokens]) -> TokenStream {
        let generics = self.sig.generics.of_kind(&[Kind::Type, Kind::Const]);
        let turbofish = (!generics.is_empty()).then(|| quote!(::<#(#generics),*>));
        let wait = self.sig.asyncness.is_some().then(|| quote!(.await));
        quote!(#this.#method #turbofish(#(#arguments),*) #wait)
    }
}

/// Whether an attribute is about calling a method, not about its body.
pub fn concerns_callers(attr: &Attribute) -> bool {
    is_doc(attr) || attr.is("must_use") || attr.is("deprecated")
}

pub fn track_caller(function: &Function) -> Option<&Attribute> {
    function.attrs.iter().find(|attr| attr.is("track_caller"))
}

/// A method that no state defines.
pub fn plain_method(class: &Class, function: &Function) -> TokenStream {
    let Function { attrs, vis, sig, braces, body, .. } = function;
    let body = regroup(Delimiter::Brace, *braces, body::statements(class, *body));
    quote!(#(#attrs)* #vis #sig #body)
}

/// A hook, or one definition of a method, under a private name.
pub fn definition(class: &Class, function: &Function, is_within_step: bool) -> TokenStream {
    let code = &class.model.code[function.body];
    let mut sig = function.sig.clone();
    sig.ident = class.names.definition(function.state, &sig.ident);
    sig.fn_token.span = generated(sig.fn_token.span);
    if is_within_step {
        sig.output = without_capturing_self(class, &sig);
    }
    // A helper's `goto` must be able to tell whose it is.
    let may_call_helpers = code.uses_whole_self && code.site.access == Access::Exclusive;
    let wrapper = (is_within_step && may_call_helpers && (function.state != ROOT || class.model.options.reports()))
        .then(|| {
            let forwarding = Forwarding::of(&sig);
            sig.ident = format_ident!("{}_body", sig.ident);
            let Forwarding { sig: outer, this, arguments, .. } = &forwarding;
            let call = attributed(class, function, this, forwarding.call(this, &sig.ident, arguments));
            let track_caller = track_caller(function);
            quote!(#track_caller #[inline] #outer { #call })
        });
    let attrs = function.attrs.iter().filter(|attr| !concerns_callers(attr));
    let inline = (!function.attrs.iter().any(|attr| attr.is("inline"))).then(|| quote!(#[inline]));
    let lints = types::lints_in(class, function.state);
    let body = body::statements(class, function.body);
    let body = quote_spanned!(generated(function.braces)=> { #body });
    quote!(#wrapper #lints #(#attrs)* #inline #sig #body)
}

/// `call`, with the `goto`s of the helpers that it calls put down to `function` and its state.
fn attributed(class: &Class, function: &Function, this: &Ident, mut call: TokenStream) -> TokenStream {
    let machine = class.names.machine_of(this);
    let around = |before: TokenStream, call: TokenStream, after: TokenStream| quote!({ let __caller = #machine.queue.#before; let __result = #call; #machine.queue.#after; __result });
    if function.state != ROOT {
        let state = class.names.state(function.state);
        call = around(quote!(running.replace(#state)), call, quote!(running = __caller));
    }
    if class.model.options.reports() {
        let origin = tracing::origin(class, &class.model.code[function.body]);
        call = around(quote!(replace_origin(#origin)), call, quote!(replace_origin(__caller)));
    }
    call
}

/// The result of a step. An `impl Trait` in it must not hold on to `self`, which the rest of the step needs.
pub fn without_capturing_self(class: &Class, sig: &Signature) -> ReturnType {
    let ReturnType::Type(arrow, ty) = &sig.output else { return ReturnType::Default };
    if words(ty.clone()).contains("use") {
        return sig.output.clone();
    }
    let outer = class.model.owner.generics.of_kind(&[Kind::Lifetime, Kind::Type, Kind::Const]);
    let own = sig.generics.of_kind(&[Kind::Type, Kind::Const]);
    let ty = replace_word(ty.to_token_stream(), "impl", &|word| quote!(#word use<#(#outer,)* #(#own,)*> +));
    ReturnType::Type(*arrow, Box::new(syn::Type::Verbatim(ty)))
}
