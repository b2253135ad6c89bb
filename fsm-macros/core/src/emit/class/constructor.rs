//! The user's struct with `new`, `Default` and `builder`; and `Default` for the field of a derived machine.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::Class;
use super::build::local;
use crate::attributes::{MetaExt, last_name};
use crate::emit::{Output, as_generated, is_lint_level};
use crate::model::{Field, ROOT};
use crate::tokens::name_of;

impl Class<'_> {
    pub(super) fn default_machine(&self, output: &mut Output) {
        let machine = self.new_machine(&self.first_states(), &TokenStream::new());
        let default = quote!(fn default() -> Self #machine);
        output.impls.extend(self.implement(
            Some(quote!(__fsm::Default)),
            &self.applied(&self.type_name("Machine")),
            &default,
        ));
    }

    pub(super) fn constructor(&self, output: &mut Output, items: &mut TokenStream) {
        let (vis, fields) = (&self.vis, &self.model.states[ROOT].fields);
        let derives_default = self.owner_struct(output);
        self.builder(output);
        self.waiting_arguments(output);
        let required = fields.iter().filter(|field| field.value.is_none()).collect::<Vec<_>>();
        let names = required.iter().map(|field| as_generated(&field.name)).collect::<Vec<_>>();
        let types = required.iter().map(|field| &field.ty).collect::<Vec<_>>();
        let builder = self.type_name("Builder");
        let defaulted = fields
            .iter()
            .filter(|field| field.value.is_some())
            .map(|field| as_generated(&field.name))
            .collect::<Vec<_>>();
        let start = quote!(#builder { #(#names,)* #(#defaulted: __fsm::None,)* __start: __fsm::None });
        let builder = self.applied(&builder);
        let new = quote! {
            /// A new machine in its initial state.
            #[inline]
            #vis fn new(#(#names: #types),*) -> Self { #start.build() }
        };
        let start_builder = quote! {
            /// Starts on a machine with other values than the defaults, or in another state.
            #[inline]
            #vis fn builder(#(#names: #types),*) -> #builder { #start }
        };
        items.extend(vec![self.unless_replaced("new", new), self.unless_replaced("builder", start_builder)]);
        if required.is_empty() || derives_default {
            let default =
                quote!(#[inline] fn default() -> Self { #(let #names = __fsm::Default::default();)* #start.build() });
            output.impls.extend(self.implement(Some(quote!(__fsm::Default)), &self.owner_type(), &default));
        }
    }

    /// Emits the struct, and says whether the user derives `Default`, which must build the states too.
    fn owner_struct(&self, output: &mut Output) -> bool {
        let owner = &self.model.owner;
        let mut derives_default = false;
        let attrs = owner
            .attrs
            .iter()
            .filter(|attr| !is_lint_level(attr))
            .map(|attr| {
                let Some(written) = attr.paths_in("derive") else { return attr.to_token_stream() };
                let paths = written.iter().filter(|path| last_name(path) != "Default").collect::<Vec<_>>();
                derives_default |= paths.len() < written.len();
                quote!(#[derive(#(#paths),*)])
            })
            .collect::<Vec<_>>();
        let fields = self.model.states[ROOT]
            .fields
            .iter()
            .map(|Field { attrs, vis, name, ty, .. }| quote!(#(#attrs)* #vis #name: #ty,))
            .collect::<Vec<_>>();
        let (vis, name, field, declaration) = (&owner.vis, &owner.name, &owner.state_field, &self.declaration);
        let machine = self.applied(&self.type_name("Machine"));
        let tables = self.doc_tables();
        output
            .types
            .insert(0, quote!(#(#attrs)* #tables #vis struct #name #declaration { #(#fields)* #field: #machine }));
        derives_default
    }

    fn builder(&self, output: &mut Output) {
        let (model, private) = (self.model, &self.private);
        let vis = &self.vis;
        let fields = &model.states[ROOT].fields;
        let name = self.type_name("Builder");
        let declaration = &self.declaration;
        let goto = self.applied(&self.type_name("Goto"));
        let stored = fields
            .iter()
            .map(|field| {
                let name = as_generated(&field.name);
                let ty = self.field_type(field);
                if field.value.is_some() { quote!(#name: #private::Option<#ty>) } else { quote!(#name: #ty) }
            })
            .collect::<Vec<_>>();
        let doc = format!("Builds a [`{}`].", name_of(&model.owner.name));
        output.types.push(quote! {
            #[doc = #doc]
            #[must_use]
            #vis struct #name #declaration { #(#stored,)* __start: #private::Option<#goto> }
        });
        let setters = fields
            .iter()
            .filter(|field| field.value.is_some())
            .map(|field| {
                let name = as_generated(&field.name);
                let ty = self.field_type(field);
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
            })
            .collect::<Vec<_>>();
        let owner = self.owner_type();
        let build = as_generated(&model.owner.name);
        let members = fields.iter().map(|field| as_generated(&field.name)).collect::<Vec<_>>();
        let build = self.turbofish(&build);
        let methods = quote! {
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
        output.impls.extend(self.implement(None, &self.applied(&name), &methods));
        output.impls.extend(self.implement(None, &owner, &self.build_owner()));
    }

    /// The private function behind `build`, on the struct so that `Self` in a default means the struct.
    fn build_owner(&self) -> TokenStream {
        let fields = &self.model.states[ROOT].fields;
        let names = fields.iter().map(|field| as_generated(&field.name)).collect::<Vec<_>>();
        let locals = fields.iter().map(|field| local(&field.name)).collect::<Vec<_>>();
        let types = fields
            .iter()
            .map(|Field { ty, value, .. }| if value.is_some() { quote!(__fsm::Option<#ty>) } else { quote!(#ty) })
            .collect::<Vec<_>>();
        let defaults = fields.iter().zip(&locals).filter_map(|(field, local)| {
            let ty = &field.ty;
            let value = self.initialiser(field.value?, &|_| false);
            Some(quote!(let #local: #ty = match #local { __fsm::None => #value, __fsm::Some(given) => given };))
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
            let route = quote!(let mut __route = __fsm::Route::to(__start.unwrap_or(__fsm::Target::named(#initial))););
            (Some(route), self.starting_states(), Some(quote!(__fsm::start(&mut __this, #context);)))
        };
        let machine = self.new_machine(&active, &quote!(__start));
        quote! {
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
