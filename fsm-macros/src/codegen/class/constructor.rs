//! The user's struct with `new`, `Default` and `builder`; and `Default` for the field of a derived machine.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};

use super::Class;
use super::build::local;
use crate::codegen::{Output, is_lint_level, ours};
use crate::lists::{Append, Gather};
use crate::model::{Field, ROOT};
use crate::tokens::name_of;

impl Class<'_> {
    pub(super) fn default_machine(&self, output: &mut Output) {
        let machine = self.new_machine(&self.first_states(), &TokenStream::new());
        let default = code!(fn default() -> Self #machine);
        output.impls.add(self.implement(
            Some(code!(__fsm::Default)),
            &self.applied(&self.type_name("Machine")),
            &default,
        ));
    }

    pub(super) fn constructor(&self, output: &mut Output, items: &mut TokenStream) {
        let (vis, fields) = (&self.vis, &self.model.states[ROOT].fields);
        let derives_default = self.owner_struct(output);
        self.builder(output);
        self.waiting_arguments(output);
        let required = fields.iter().filtered(|field| field.value.is_none()).list();
        let names = required.iter().mapped(|field| ours(&field.name));
        let types = required.iter().mapped(|field| &field.ty);
        let builder = self.type_name("Builder");
        let defaulted = fields.iter().filtered(|field| field.value.is_some()).mapped(|field| ours(&field.name));
        let start = code!(#builder { #(#names,)* #(#defaulted: __fsm::None,)* __start: __fsm::None });
        let builder = self.applied(&builder);
        let new = code! {
            /// A new machine in its initial state.
            #[inline]
            #vis fn new(#(#names: #types),*) -> Self { #start.build() }
        };
        let start_builder = code! {
            /// Starts on a machine with other values than the defaults, or in another state.
            #[inline]
            #vis fn builder(#(#names: #types),*) -> #builder { #start }
        };
        items.add(vec![self.unless_replaced("new", new), self.unless_replaced("builder", start_builder)]);
        if required.is_empty() || derives_default {
            let default =
                code!(#[inline] fn default() -> Self { #(let #names = __fsm::Default::default();)* #start.build() });
            output.impls.add(self.implement(Some(code!(__fsm::Default)), &self.owner_type(), &default));
        }
    }

    /// Emits the struct, and says whether the user derives `Default`, which must build the states too.
    fn owner_struct(&self, output: &mut Output) -> bool {
        let owner = &self.model.owner;
        let mut derives_default = false;
        let attrs = owner.attrs.iter().filtered(|attr| !is_lint_level(attr)).mapped(|attr| {
            let Some(written) = attr.paths_in("derive") else { return attr.to_token_stream() };
            let paths = written.iter().filtered(|path| path.last != "Default").list();
            derives_default |= paths.len() < written.len();
            code!(#[derive(#(#paths),*)])
        });
        let fields = self.model.states[ROOT]
            .fields
            .iter()
            .mapped(|Field { attrs, vis, name, ty, .. }| code!(#(#attrs)* #vis #name: #ty,));
        let (vis, name, field, declaration) = (&owner.vis, &owner.name, &owner.state_field, &self.declaration);
        let machine = self.applied(&self.type_name("Machine"));
        let tables = self.doc_tables();
        output
            .types
            .insert(0, code!(#(#attrs)* #tables #vis struct #name #declaration { #(#fields)* #field: #machine }));
        derives_default
    }

    fn builder(&self, output: &mut Output) {
        let (model, private) = (self.model, &self.private);
        let vis = &self.vis;
        let fields = &model.states[ROOT].fields;
        let name = self.type_name("Builder");
        let declaration = &self.declaration;
        let goto = self.applied(&self.type_name("Goto"));
        let stored = fields.iter().mapped(|field| {
            let name = ours(&field.name);
            let ty = self.field_type(field);
            if field.value.is_some() { code!(#name: #private::Option<#ty>) } else { code!(#name: #ty) }
        });
        let doc = format!("Builds a [`{}`].", name_of(&model.owner.name));
        output.types.push(code! {
            #[doc = #doc]
            #[must_use]
            #vis struct #name #declaration { #(#stored,)* __start: #private::Option<#goto> }
        });
        let setters = fields.iter().filtered(|field| field.value.is_some()).mapped(|field| {
            let name = ours(&field.name);
            let ty = self.field_type(field);
            let is_taken = name == "build" || name == "start_in";
            let setter = if is_taken { format_ident!("with_{name}") } else { name.clone() };
            let doc = format!("Sets `{}`, in place of its default.", name_of(&name));
            code! {
                #[doc = #doc]
                #[inline]
                #vis fn #setter(mut self, value: #ty) -> Self {
                    self.#name = __fsm::Some(value);
                    self
                }
            }
        });
        let owner = self.owner_type();
        let build = ours(&model.owner.name);
        let members = fields.iter().mapped(|field| ours(&field.name));
        let build = self.turbofish(&build);
        let methods = code! {
            #(#setters)*
            /// Starts the machine in `target`, in place of its initial state.
            #[inline]
            #vis fn start_in(mut self, target: impl __fsm::Into<#goto>) -> Self {
                self.__start = __fsm::Some(__fsm::Into::into(target));
                self
            }
            /// Builds the machine.
            #[inline]
            #vis fn build(self) -> #owner {
                #build::__from_builder(#(self.#members,)* self.__start.map(|start| start.0))
            }
        };
        output.impls.add(self.implement(None, &self.applied(&name), &methods));
        output.impls.add(self.implement(None, &owner, &self.build_owner()));
    }

    /// The private function behind `build`, on the struct so that `Self` in a default means the struct.
    fn build_owner(&self) -> TokenStream {
        let fields = &self.model.states[ROOT].fields;
        let names = fields.iter().mapped(|field| ours(&field.name));
        let locals = fields.iter().mapped(|field| local(&field.name));
        let types = fields
            .iter()
            .mapped(|Field { ty, value, .. }| if value.is_some() { code!(__fsm::Option<#ty>) } else { code!(#ty) });
        let defaults = fields.iter().zip(&locals).filter_map(|(field, local)| {
            let ty = &field.ty;
            let value = self.initialiser(field.value?, &|_| false);
            Some(code!(let #local: #ty = match #local { __fsm::None => #value, __fsm::Some(given) => given };))
        });
        let state = &self.state_type;
        let arguments = self.arguments_type();
        let field = &self.model.owner.state_field;
        let (route, active, start) = if self.defers_start_in() {
            (None, self.first_states(), None)
        } else {
            let root = &self.model.states[ROOT];
            let initial = self.state(root.initial.unwrap_or(root.children[0]));
            let context = Self::context_from(&[]);
            let route = code!(let mut __route = __fsm::Route::to(__start.unwrap_or(__fsm::Target::named(#initial))););
            (Some(route), self.starting_states(), Some(code!(__fsm::start(&mut __this, #context);)))
        };
        let machine = self.new_machine(&active, &code!(__start));
        code! {
            #[inline]
            fn __from_builder(#(#locals: #types,)* __start: __fsm::Option<__fsm::Target<#state, #arguments>>) -> Self {
                #(#defaults)*
                #route
                let mut __this = Self { #field: #machine, #(#names: #locals),* };
                #start
                __this
            }
        }
    }
}
