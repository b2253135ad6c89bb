//! `FrogGoto`, the targets `Frog::Jumping` and `Frog::Crouching(..)`, and the enum of arguments behind them.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::Class;
use crate::emit::{Output, as_generated};
use crate::model::{ROOT, StateId};
use crate::tokens::name_of;

/// Methods that every machine has. A state with such a name has no target of its own, and is named by its enum.
const TAKEN: [&str; 7] = ["new", "builder", "state", "is", "active", "goto", "try_goto"];

impl Class<'_> {
    pub(super) fn states_with_arguments(&self) -> impl Iterator<Item = StateId> {
        self.model.state_ids().filter(|state| self.model.states[*state].arguments().next().is_some())
    }

    pub(super) fn has_arguments_enum(&self) -> bool {
        self.states_with_arguments().next().is_some() || self.phantom().is_some()
    }

    pub(super) fn arguments_type(&self) -> TokenStream {
        let private = &self.private;
        if self.has_arguments_enum() {
            self.applied(&self.hidden_type(ROOT, "Arguments"))
        } else {
            quote!(#private::Never)
        }
    }

    /// The first arguments of `state`. The rest are left to their defaults.
    pub(super) fn given(&self, state: StateId, mut values: impl Iterator<Item = TokenStream>) -> TokenStream {
        let state = &self.model.states[state];
        let arguments = state
            .arguments()
            .map(|argument| {
                let name = as_generated(&argument.name);
                let ty = self.field_type(argument);
                match (values.next(), argument.value) {
                    (Some(value), None) => quote!(#name: #value),
                    (Some(value), Some(_)) => quote!(#name: { let __given: #ty = #value; __fsm::Some(__given) }),
                    (None, _) => quote!(#name: __fsm::None),
                }
            })
            .collect::<Vec<_>>();
        let ty = self.hidden_type(ROOT, "Arguments");
        let variant = as_generated(&state.name);
        quote!(#ty::#variant { #(#arguments),* })
    }

    /// The runtime's `Target` for `state`, which the user has written as `name`.
    pub(super) fn target(
        &self,
        state: StateId,
        name: &Ident,
        values: impl ExactSizeIterator<Item = TokenStream>,
    ) -> TokenStream {
        let name = self.state_as_written(name);
        if values.len() == 0 {
            return quote!(__fsm::Target::named(#name));
        }
        let arguments = self.given(state, values);
        quote!(__fsm::Target::with(#name, #arguments))
    }

    pub(super) fn targets(&self, output: &mut Output, items: &mut TokenStream) {
        let (model, private) = (self.model, &self.private);
        let vis = &self.vis;
        let name = self.type_name("Goto");
        let state = &self.state_type;
        let arguments = self.arguments_type();
        let generics = &model.owner.generics;
        let bounds = self.without_self(model.owner.generics.split_for_impl().2);
        let doc = format!("A state of [`{}`] with its arguments: a target for `goto`.", name_of(&model.owner.name));
        output
            .types
            .push(quote!(#[doc = #doc] #vis struct #name #generics(#private::Target<#state, #arguments>) #bounds;));
        output.types.extend(self.has_arguments_enum().then(|| self.arguments_enum()));

        let needs_arguments = |state: StateId| model.states[state].required_argument().is_some();
        if !model.state_ids().any(needs_arguments) {
            let from = quote!(#[inline] fn from(state: #state) -> Self { Self::__named(state) });
            output.impls.extend(self.implement(Some(quote!(__fsm::From<#state>)), &self.applied(&name), &from));
        }
        let ty = self.applied(&name);
        let state_type = state;
        let named = quote!(#[inline] const fn __named(state: #state) -> Self { Self(__fsm::Target::named(state)) });
        output.impls.extend(self.implement(None, &ty, &named));
        let has_target = |state: &StateId| {
            !model.outwards(*state).skip(1).any(needs_arguments)
                && !TAKEN.contains(&&*name_of(&model.states[*state].name))
        };
        for id in model.state_ids().filter(has_target) {
            let state = &model.states[id];
            let names = state.arguments().map(|field| as_generated(&field.name)).collect::<Vec<_>>();
            let types = state.arguments().map(|field| &field.ty).collect::<Vec<_>>();
            let item = as_generated(&state.name);
            let doc = format!("The state `{}` as a target for `goto`.", name_of(&state.name));
            let definition = if names.is_empty() {
                quote!(const #item: #ty = #name::__named(#state_type::#item);)
            } else {
                let target = self.target(id, &item, names.iter().map(ToTokens::to_token_stream));
                quote!(const fn #item(#(#names: #types),*) -> #ty { #name(#target) })
            };
            items.extend(self.unless_replaced(&name_of(&state.name), quote!(#[doc = #doc] #vis #definition)));
        }
    }

    fn arguments_enum(&self) -> TokenStream {
        let private = &self.private;
        let variants = self
            .states_with_arguments()
            .map(|state| {
                let state = &self.model.states[state];
                let arguments = state
                    .arguments()
                    .map(|argument| {
                        let name = as_generated(&argument.name);
                        let ty = self.field_type(argument);
                        if argument.value.is_some() { quote!(#name: #private::Option<#ty>) } else { quote!(#name: #ty) }
                    })
                    .collect::<Vec<_>>();
                let name = as_generated(&state.name);
                quote!(#name { #(#arguments),* },)
            })
            .collect::<Vec<_>>();
        // Queued arguments are never cloned or compared.
        let derives = match self.model.derive("Copy") {
            Some(copy) => quote!(#[derive(::core::clone::Clone, #copy)]),
            None => TokenStream::new(),
        };
        let name = self.hidden_type(ROOT, "Arguments");
        let declaration = &self.declaration;
        let vacant = self.phantom().map(|marker| quote!(__Vacant(#marker)));
        quote!(#derives enum #name #declaration { #(#variants)* #vacant })
    }
}
