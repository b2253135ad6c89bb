//! The user's values as text, for `Debug` and for tools.

use proc_macro2::TokenStream;
use quote::quote;

use super::values::{enum_type, implement, variant};
use crate::emit::spelling::{derived_impl, trait_impl};
use crate::lower::class::{Class, Value};
use crate::model::{Field, ROOT};
use crate::signatures::{GenericsExt, ParameterKind};
use crate::tokens::{as_generated, name_of};

pub fn impls(class: &Class) -> TokenStream {
    let Class { model, names, .. } = class;
    let has_debug = model.derive("Debug").is_some();
    let mut impls = TokenStream::new();
    if has_debug {
        let method = quote! {
            #[inline]
            fn fmt(&self, f: &mut __fsm::fmt::Formatter<'_>) -> __fsm::fmt::Result { __view::debug(self, f) }
        };
        impls.extend(show(class, true));
        impls.extend(derived_impl(names, &quote!(__fsm::fmt::Debug), &names.machine_type(), &method));
    }
    if model.options.inspect {
        let always_has_debug = has_debug && model.owner.generics.type_params().next().is_none();
        impls.extend((!always_has_debug).then(|| show(class, false)));
        impls.extend(viewed(class, always_has_debug));
    }
    impls
}

/// The value that `reference` leads to, or the name of its type if it has no `Debug`.
fn leniently(reference: &TokenStream) -> TokenStream {
    quote!(__view::Lenient::new(#reference).shown())
}

/// The `impl` is not marked as derived, so a field that only `Debug` reads counts as used.
fn show(class: &Class, needs_debug: bool) -> TokenStream {
    let Class { model, values, .. } = class;
    let give = |name: &str, reference: TokenStream| {
        let shown = if needs_debug { reference } else { leniently(&reference) };
        quote!(__field(#name, #shown);)
    };
    let give_field = |field: &Field| {
        let member = as_generated(&field.name);
        give(&name_of(&field.name), quote!(&__it.#member))
    };
    let arms = values.all.iter().map(|&value| {
        let statements = match value {
            Value::Fields(state) => model.states[state].fields.iter().map(give_field).collect(),
            Value::Kept(state) => model.states[state].kept_fields().map(give_field).collect(),
            Value::Arguments(state) => model.states[state].arguments().map(give_field).collect(),
            Value::Held => held(class),
            Value::Event if !needs_debug => {
                let owner = class.names.owner_type();
                quote!(__field("", &__fsm::fmt::from_fn(|__f| <#owner>::__show_event(__it, __f)));)
            }
            Value::Event | Value::Local(..) => give("", quote!(*__it)),
        };
        let variant = variant(value);
        quote!(Self::#variant(__it) => { #statements })
    });
    let method = quote!(fn show(&self, __field: __view::ShowField<'_>) { match self { #(#arms)* _ => {} } });
    let types = model.owner.generics.of_kind(&[ParameterKind::Type]);
    let bounds = if needs_debug { quote!(#(#types: __fsm::fmt::Debug,)*) } else { TokenStream::new() };
    let ty = enum_type(class);
    implement(class, &quote!(__view::Show<#needs_debug> for #ty), &bounds, &method)
}

/// Components often lack `Debug`, so no machine asks it of them.
fn held(class: &Class) -> TokenStream {
    let shown = leniently(&quote!(__value));
    let statements = class.components.held.iter().map(|(_, field)| {
        let name = name_of(field);
        quote!(if let __fsm::Some(__value) = &__it.#field { __field(#name, #shown); })
    });
    statements.collect()
}

fn viewed(class: &Class, needs_debug: bool) -> TokenStream {
    let Class { model, names, .. } = class;
    let fields = model.states[ROOT].fields.iter().map(|field| {
        let name = name_of(&field.name);
        let member = as_generated(&field.name);
        let shown = leniently(&quote!(&self.#member));
        quote!(__visit(__view::Entry::field(#name, #shown));)
    });
    let machine = names.machine();
    let method = quote! {
        #[inline]
        fn view(&self, __visit: &mut dyn __fsm::FnMut(__view::Entry<'_>)) {
            #(#fields)*
            __view::list::<_, #needs_debug>(&#machine, __visit);
        }
    };
    trait_impl(names, &quote!(__view::Viewed), &names.owner_type(), &method)
}
