//! The builder's `start_in`, where it has to wait in the machine until there is a context.
//!
//! It is cloned, compared and saved with the machine, so its arguments get structs of their own, in which each has its
//! declared type and attributes. A target made outside the macro always has all of them.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Class;
use super::storage::BY_HAND;
use crate::emit::{Output, as_generated};
use crate::model::{Form, ROOT, StateId};

impl Class<'_> {
    pub(super) fn defers_start_in(&self) -> bool {
        self.model.owner.form == Form::Class && self.model.starts_late()
    }

    /// The enum of arguments that wait, if any can.
    pub(super) fn waiting_enum(&self) -> Option<Ident> {
        let is_needed = self.defers_start_in() && self.states_with_arguments().next().is_some();
        is_needed.then(|| self.hidden_type(ROOT, "Waiting"))
    }

    pub(super) fn waiting_struct(&self, state: StateId) -> Ident {
        self.hidden_type(state, "Waiting")
    }

    pub(super) fn waiting_type(&self) -> TokenStream {
        let private = &self.private;
        self.waiting_enum().map_or_else(|| quote!(#private::NoArguments), |name| self.applied(&name))
    }

    /// The type of the machine's `start_in`.
    pub(super) fn start_in_type(&self) -> Option<TokenStream> {
        let private = &self.private;
        let state = &self.state_type;
        let arguments = self.waiting_type();
        self.defers_start_in().then(|| quote!(#private::Option<#private::Target<#state, #arguments>>))
    }

    /// An optional target, changed from the engine's form to the one that waits, or back.
    pub(super) fn convert_start_in(&self, target: &TokenStream) -> TokenStream {
        let arguments = match self.waiting_enum() {
            Some(_) => quote!(target.arguments.map(|arguments| arguments.convert())),
            None => quote!(__fsm::None),
        };
        quote!(#target.map(|target| __fsm::Target::new(target.state, #arguments)))
    }

    pub(super) fn waiting_arguments(&self, output: &mut Output) {
        let Some(waiting) = self.waiting_enum() else { return };
        let given = self.hidden_type(ROOT, "Arguments");
        let mut variants = Vec::new();
        let mut to_waiting = Vec::new();
        let mut to_given = Vec::new();
        for id in self.states_with_arguments() {
            let state = &self.model.states[id];
            let name = self.waiting_struct(id);
            let arguments = state.arguments().collect::<Vec<_>>();
            output.types.push(self.partial_struct(id, &name, &arguments));
            let variant = as_generated(&state.name);
            let ty = self.applied(&name);
            variants.push(quote!(#variant(#ty)));

            let members = arguments.iter().map(|argument| as_generated(&argument.name)).collect::<Vec<_>>();
            let locals = arguments.iter().map(|argument| super::build::local(&argument.name)).collect::<Vec<_>>();
            let optional = arguments
                .iter()
                .zip(&locals)
                .map(|(argument, local)| match argument.value {
                    Some(_) => quote!(__fsm::Some(#local)),
                    None => quote!(#local),
                })
                .collect::<Vec<_>>();
            let marker = self.marker_for(state.arguments()).map(|_| quote!(__marker: __fsm::PhantomData));
            let as_given = quote!(#given::#variant { #(#members: #optional),* });
            let as_waiting = quote!(#waiting::#variant(#name { #(#members: #locals,)* #marker }));
            to_waiting.push(quote!(#as_given => #as_waiting,));
            to_given.push(quote!(#as_waiting => #as_given,));
        }
        let derives = self.derives(&BY_HAND);
        let declaration = &self.declaration;
        output.types.push(quote!(#derives enum #waiting #declaration { #(#variants),* }));
        let waiting = self.applied(&waiting);
        let given = self.applied(&given);
        let wait = quote!(fn convert(self) -> #waiting { match self { #(#to_waiting)* _ => __fsm::not_active() } });
        let give = quote!(fn convert(self) -> #given { match self { #(#to_given)* } });
        output.impls.extend(vec![self.implement(None, &given, &wait), self.implement(None, &waiting, &give)]);
    }
}
