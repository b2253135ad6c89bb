//! The user's struct with `new`, `Default` and `builder`; and `Default` for the field of a derived machine.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::{body, build, context, entities, kept, start_in, targets, types};
use crate::attributes::{MetaExt, last_name};
use crate::emit::spelling::{inherent_impl, is_lint_level, trait_impl, unless_replaced};
use crate::emit::{Output, docs};
use crate::lower::class::{Class, Part, TOP};
use crate::model::{Field, ROOT};
use crate::tokens::{as_generated, name_of};

pub fn emit(class: &Class, output: &mut Output, items: &mut TokenStream) {
    let Class { model, names, .. } = class;
    output.types.insert(0, owner_struct(class));
    builder(class, output);
    let required = model.states[ROOT].fields.iter().filter(|field| field.value.is_none());
    let (parameters, types): (Vec<_>, Vec<_>) = required.map(|field| (as_generated(&field.name), &field.ty)).unzip();
    let vis = &names.vis;
    let builder = names.public_type("Builder");
    let start = quote!(#builder::__new(#(#parameters),*));
    let builder = names.applied(&builder);
    let new = quote! {
        /// A new machine in its initial state.
        #[inline]
        #vis fn new(#(#parameters: #types),*) -> Self { #start.build() }
    };
    let start_builder = quote! {
        /// Starts on a machine with other values than the defaults, or in another state.
        #[inline]
        #vis fn builder(#(#parameters: #types),*) -> #builder { #start }
    };
    items.extend(unless_replaced(names, "new", new));
    items.extend(unless_replaced(names, "builder", start_builder));
    items.extend(from_builder(class));
    if parameters.is_empty() || model.owner.derives("Default") {
        let default = quote! {
            #[inline]
            fn default() -> Self {
                #(let #parameters = __fsm::Default::default();)*
                #start.build()
            }
        };
        output.impls.extend(trait_impl(names, &quote!(__fsm::Default), &names.owner_type(), &default));
    }
}

pub fn default_machine(class: &Class, output: &mut Output) {
    let nothing_kept = kept::nothing_kept(class);
    let machine = new_machine(class, &build::first_states(class, TOP));
    let default = quote!(fn default() -> Self { #nothing_kept #machine });
    output.impls.extend(trait_impl(class.names, &quote!(__fsm::Default), &class.names.machine_type(), &default));
}

/// A new `FrogMachine`, in the states that `active` builds.
fn new_machine(class: &Class, active: &TokenStream) -> TokenStream {
    let parts = &class.parts.of_machine;
    let values = parts.iter().map(|part| match part {
        Part::Active => active.clone(),
        Part::Kept => quote!(__kept),
        Part::StartIn => start_in::convert(class, &quote!(__start)),
        Part::Synced => quote!(__fsm::Synced::NEW),
        Part::Queue => quote!(__fsm::Queue::new(false)),
        _ => quote!(__fsm::Default::default()),
    });
    let name = class.names.public_type("Machine");
    let fields = parts.iter().map(|part| part.name(&class.layout));
    quote!(#name { #(#fields: #values),* })
}

/// The struct as written, less the derives that are generated: a `Default` must build the states too.
fn owner_struct(class: &Class) -> TokenStream {
    let Class { model, names, .. } = class;
    let owner = &model.owner;
    let is_generated =
        |path: &syn::Path| last_name(path) == "Default" || (last_name(path) == "Copy" && class.implements_copy_by_hand);
    let attrs = owner.attrs.iter().filter(|attr| !is_lint_level(attr)).map(|attr| {
        let Some(written) = attr.paths_in("derive") else { return attr.to_token_stream() };
        let paths = written.iter().filter(|path| !is_generated(path));
        quote!(#[derive(#(#paths),*)])
    });
    let fields = model.states[ROOT].fields.iter();
    let fields = fields.map(|Field { attrs, vis, name, ty, .. }| quote!(#(#attrs)* #vis #name: #ty,));
    let vis = &owner.vis;
    let name = &owner.name;
    let field = &owner.state_field;
    let declaration = &names.declaration;
    let machine = names.machine_type();
    let tables = docs::tables(model);
    let mark = entities::on_state_field(class);
    quote!(#(#attrs)* #tables #vis struct #name #declaration { #(#fields)* #mark #field: #machine })
}

fn builder(class: &Class, output: &mut Output) {
    let Class { model, names, .. } = class;
    let vis = &names.vis;
    let private = &names.private;
    let declaration = &names.declaration;
    let goto = names.goto_type();
    let name = names.public_type("Builder");
    let fields = &model.states[ROOT].fields;
    let stored = fields.iter().map(|field| {
        let name = as_generated(&field.name);
        let ty = names.without_self(&field.ty);
        if field.value.is_some() { quote!(#name: #private::Option<#ty>) } else { quote!(#name: #ty) }
    });
    let doc = format!("Builds a [`{}`].", name_of(&model.owner.name));
    output.types.push(quote! {
        #[doc = #doc]
        #[must_use]
        #vis struct #name #declaration { #(#stored,)* __start: #private::Option<#goto> }
    });

    let (defaulted, required): (Vec<_>, Vec<_>) = fields.iter().partition(|field| field.value.is_some());
    let parameters: Vec<_> = required.iter().map(|field| as_generated(&field.name)).collect();
    let types = required.iter().map(|field| names.without_self(&field.ty));
    let unset = defaulted.iter().map(|field| as_generated(&field.name));
    let setters = defaulted.iter().map(|field| setter(class, field));
    let owner = names.owner_type();
    let owner_path = names.owner_path();
    let target = targets::parameter_type(class);
    let methods = quote! {
        #[inline]
        fn __new(#(#parameters: #types),*) -> Self {
            Self { #(#parameters,)* #(#unset: __fsm::None,)* __start: __fsm::None }
        }
        #(#setters)*
        /// Starts the machine in `target`, in place of its initial state.
        #[inline]
        #vis fn start_in(mut self, target: #target) -> Self {
            self.__start = __fsm::Some(__fsm::Into::into(target));
            self
        }
        /// Builds the machine.
        #[inline]
        #vis fn build(self) -> #owner {
            #owner_path::__from_builder(self)
        }
    };
    output.impls.extend(inherent_impl(names, &names.applied(&name), &methods));
}

fn setter(class: &Class, field: &Field) -> TokenStream {
    let vis = &class.names.vis;
    let name = as_generated(&field.name);
    let ty = class.names.without_self(&field.ty);
    let is_taken = name == "build" || name == "start_in";
    let setter = if is_taken { format_ident!("with_{name}") } else { name.clone() };
    let doc = format!("Sets `{}`, in place of its default.", name_of(&name));
    quote! {
        #[doc = #doc]
        #[inline]
        #vis fn #setter(mut self, value: #ty) -> Self {
            self.#name = __fsm::Some(value);
            self
        }
    }
}

/// The private function behind `build`, on the struct so that `Self` in a default means the struct.
fn from_builder(class: &Class) -> TokenStream {
    let Class { model, names, .. } = class;
    let fields = &model.states[ROOT].fields;
    let values = fields.iter().map(|field| {
        let local = types::initialiser_variable(&field.name);
        let name = as_generated(&field.name);
        let ty = &field.ty;
        let Some(default) = field.value.map(|value| body::initialiser(class, value, &|_| false)) else {
            return quote!(let #local = __builder.#name;);
        };
        quote!(let #local: #ty = match __builder.#name { __fsm::None => #default, __fsm::Some(given) => given };)
    });
    let members = fields.iter().map(|field| as_generated(&field.name));
    let locals = fields.iter().map(|field| types::initialiser_variable(&field.name));
    let builder = names.applied(&names.public_type("Builder"));
    let field = &model.owner.state_field;
    let literal = |active| {
        let machine = new_machine(class, &active);
        quote!(Self { #field: #machine, #(#members: #locals),* })
    };
    let finish = if class.parts.machine_has(Part::StartIn) {
        literal(build::first_states(class, TOP))
    } else {
        let initial = names.state(model.states[ROOT].initial.unwrap_or(ROOT + 1));
        let literal = literal(build::starting_states(class));
        let context = context::from_variables(&[]);
        quote! {
            let mut __route = __fsm::Route::to(__start.unwrap_or(__fsm::Target::named(#initial)));
            let mut __this = #literal;
            __fsm::start(&mut __this, #context);
            __this
        }
    };
    let nothing_kept = kept::nothing_kept(class);
    quote! {
        #[inline]
        fn __from_builder(__builder: #builder) -> Self {
            #(#values)*
            let __start = __builder.__start.map(|start| start.0);
            #nothing_kept
            #finish
        }
    }
}
