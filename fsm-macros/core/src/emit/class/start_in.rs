//! The builder's `start_in`, where it has to wait in the machine until there is a context.
//!
//! It is cloned, compared and saved with the machine, so its arguments wait in structs, in which each has its
//! declared type and attributes. A target made outside the macro always has all of them.

use proc_macro2::TokenStream;
use quote::quote;

use super::{derives, storage, targets, types};
use crate::emit::Output;
use crate::emit::spelling::inherent_impl;
use crate::lower::class::Class;
use crate::model::StateId;
use crate::tokens::as_generated;

/// An optional target, changed from the engine's form to the one that waits, or back.
pub fn convert(class: &Class, target: &TokenStream) -> TokenStream {
    let arguments = match types::waiting_enum(class) {
        Some(_) => quote!(target.arguments.map(|arguments| arguments.convert())),
        None => quote!(__fsm::None),
    };
    quote!(#target.map(|target| __fsm::Target::new(target.state, #arguments)))
}

pub fn emit(class: &Class, output: &mut Output) {
    let Some(name) = types::waiting_enum(class) else { return };
    let Class { model, names, .. } = class;
    let mut variants = Vec::new();
    let mut as_given = Vec::new();
    let mut as_waiting = Vec::new();
    for &state in &class.targets.with_arguments {
        let variant = names.variant(state);
        let fields = types::waiting_struct(class, state);
        let arguments: Vec<_> = model.states[state].arguments().collect();
        if !types::has_only_arguments(class, state) {
            output.types.push(storage::partial_struct(class, state, &fields, &arguments));
        }
        let ty = names.applied(&fields);
        variants.push(quote!(#variant(#ty)));

        let members = arguments.iter().map(|argument| as_generated(&argument.name));
        let locals: Vec<_> = arguments.iter().map(|argument| types::initialiser_variable(&argument.name)).collect();
        let marker = types::marker_value(class, arguments.iter().copied());
        as_given.push(targets::arguments(class, state, &locals));
        as_waiting.push(quote!(#name::#variant(#fields { #(#members: #locals,)* #marker })));
    }
    let derives = derives::except(class, &derives::BY_HAND);
    let declaration = &names.declaration;
    output.types.push(quote!(#derives enum #name #declaration { #(#variants),* }));

    let waiting = names.applied(&name);
    let given = targets::arguments_type(class);
    let has_defaults = |state: &StateId| model.states[*state].argument_counts().count() > 1;
    let has_other_variants = names.phantom.is_some() || class.targets.with_arguments.iter().any(has_defaults);
    let others = has_other_variants.then(|| quote!(_ => __fsm::not_active(),));
    let wait = quote!(fn convert(self) -> #waiting { match self { #(#as_given => #as_waiting,)* #others } });
    let give = quote!(fn convert(self) -> #given { match self { #(#as_waiting => #as_given,)* } });
    output.impls.extend([inherent_impl(names, &given, &wait), inherent_impl(names, &waiting, &give)]);
}
