//! `FrogGoto`, the targets `Frog::Jumping` and `Frog::Crouching(..)`, and the enum of arguments behind them.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::emit::Output;
use crate::emit::spelling::{inherent_impl, trait_impl, unless_replaced};
use crate::lower::class::Class;
use crate::model::{ROOT, StateId};
use crate::tokens::{as_generated, name_of};

pub fn emit(class: &Class, output: &mut Output, items: &mut TokenStream) {
    let Class { model, names, targets, .. } = class;
    let vis = &names.vis;
    let private = &names.private;
    let state = &names.state_type;
    let name = names.public_type("Goto");
    let ty = names.goto_type();
    let arguments = arguments_type(class);
    let generics = &model.owner.generics;
    let bounds = names.without_self(&model.owner.generics.where_clause);
    let doc = format!("A state of [`{}`] with its arguments: a target for `goto`.", name_of(&model.owner.name));
    output.types.push(quote! {
        #[doc = #doc]
        #[must_use = "this only names a state: to enter it, pass it to `goto`"]
        #vis struct #name #generics(#private::Target<#state, #arguments>) #bounds;
    });
    output.types.extend(has_arguments_enum(class).then(|| arguments_enum(class)));
    let named = quote!(#[inline] const fn __named(state: #state) -> Self { Self(__fsm::Target::named(state)) });
    output.impls.extend(inherent_impl(names, &ty, &named));
    if targets.names_suffice {
        let from = quote!(#[inline] fn from(state: #state) -> Self { Self::__named(state) });
        output.impls.extend(trait_impl(names, &quote!(__fsm::From<#state>), &ty, &from));
    }
    for &id in &targets.public {
        let state = &model.states[id];
        let item = names.variant(id);
        let (parameters, types): (Vec<_>, Vec<_>) =
            state.arguments().map(|field| (as_generated(&field.name), &field.ty)).unzip();
        let definition = if parameters.is_empty() {
            let state = names.state(id);
            quote!(const #item: #ty = #name::__named(#state);)
        } else {
            let target = target(class, id, &item, parameters.iter().map(ToTokens::to_token_stream).collect());
            quote!(const fn #item(#(#parameters: #types),*) -> #ty { #name(#target) })
        };
        let doc = format!("The state `{}` as a target for `goto`.", name_of(&state.name));
        items.extend(unless_replaced(names, &name_of(&state.name), quote!(#[doc = #doc] #vis #definition)));
    }
}

/// The type of a public method's target.
pub fn parameter_type(class: &Class) -> TokenStream {
    let goto = class.names.goto_type();
    if class.targets.names_suffice { quote!(impl __fsm::Into<#goto>) } else { quote!(impl __fsm::IntoTarget<#goto>) }
}

fn has_arguments_enum(class: &Class) -> bool {
    !class.targets.with_arguments.is_empty() || class.names.phantom.is_some()
}

pub fn arguments_type(class: &Class) -> TokenStream {
    let names = class.names;
    let private = &class.names.private;
    if has_arguments_enum(class) { names.applied(&enum_name(class)) } else { quote!(#private::Never) }
}

fn enum_name(class: &Class) -> Ident {
    class.names.hidden_type(ROOT, "Arguments")
}

/// The variant for the first `count` arguments of `state`. Having one for each count keeps `Option`s out of the queue.
fn variant_name(class: &Class, state: StateId, count: usize) -> Ident {
    let name = class.names.variant(state);
    if count == class.model.states[state].arguments().count() { name } else { format_ident!("__{}_{count}", name) }
}

/// A value of, or a pattern for, the first arguments of `state`. The rest are left to their defaults.
pub fn arguments(class: &Class, state: StateId, values: &[impl ToTokens]) -> TokenStream {
    let ty = enum_name(class);
    let variant = variant_name(class, state, values.len());
    let members = class.model.states[state].arguments().map(|argument| as_generated(&argument.name));
    quote!(#ty::#variant { #(#members: #values),* })
}

/// The runtime's `Target` for `state`, which the user has written as `name`.
pub fn target(class: &Class, state: StateId, name: &Ident, values: Vec<TokenStream>) -> TokenStream {
    let name = class.names.state_as_written(name);
    if values.is_empty() {
        return quote!(__fsm::Target::named(#name));
    }
    let arguments = arguments(class, state, &values);
    quote!(__fsm::Target::with(#name, #arguments))
}

fn arguments_enum(class: &Class) -> TokenStream {
    let Class { model, names, .. } = class;
    let variants = class.targets.with_arguments.iter().flat_map(|&state| {
        model.states[state].argument_counts().map(move |count| {
            let given = model.states[state].arguments().take(count);
            let members = given.clone().map(|argument| as_generated(&argument.name));
            let types = given.map(|argument| names.without_self(&argument.ty));
            let name = variant_name(class, state, count);
            quote!(#name { #(#members: #types),* })
        })
    });
    // Queued arguments are never cloned or compared.
    let derives = model.derive("Copy").map(|copy| quote!(#[derive(::core::clone::Clone, #copy)]));
    let name = enum_name(class);
    let declaration = &names.declaration;
    let vacant = names.phantom.as_ref().map(|marker| quote!(__Vacant(#marker)));
    quote!(#derives enum #name #declaration { #(#variants,)* #vacant })
}
