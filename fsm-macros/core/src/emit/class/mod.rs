//! `stateful!` and the derive on a struct.

mod api;
mod body;
mod borrows;
mod build;
mod components;
mod constructor;
mod context;
mod debug;
mod dispatch;
mod engine;
mod functions;
mod hooks;
mod kept;
mod layout;
mod places;
mod reflect;
mod rules;
mod saves;
mod shapes;
mod start_in;
mod storage;
mod targets;
mod tracing;
mod triggers;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Deref;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::{Generator, Output};
use crate::model::{Form, Model, ROOT, StateId};
use crate::signatures::GenericsExt;
use crate::signatures::ParameterKind as Kind;
use crate::tokens::{generated, name_of};
use layout::Layout;
use places::Lookup;
use rules::Rules;

struct Class<'m> {
    generator: &'m Generator<'m>,
    model: &'m Model,
    layout: Layout,
    rules: Rules,
    /// The struct's generics as declared, with its `where` clause: what follows a generated type's name.
    declaration: TokenStream,
    /// The struct's generics as arguments.
    arguments: TokenStream,
    /// The helpers that the user's rewritten code has turned out to need.
    lookups: RefCell<BTreeSet<Lookup>>,
}

impl<'m> Deref for Class<'m> {
    type Target = Generator<'m>;

    fn deref(&self) -> &Self::Target {
        self.generator
    }
}

pub(super) fn generate(generator: &Generator, output: &mut Output) {
    let (model, generics) = (generator.model, &generator.model.owner.generics);
    let declared = generics;
    let bounds = generics.split_for_impl().2;
    let layout = Layout::new(model);
    let class = Class {
        generator,
        model,
        rules: Rules::new(model, &layout),
        layout,
        declaration: generator.without_self(quote!(#declared #bounds)),
        arguments: quote::ToTokens::into_token_stream(generics.split_for_impl().1),
        lookups: RefCell::default(),
    };
    let mut items = TokenStream::new();
    if model.owner.form == Form::Class {
        class.constructor(output, &mut items);
    } else {
        class.default_machine(output);
    }
    class.storage(output);
    class.kept(output);
    class.debug(output);
    class.targets(output, &mut items);
    class.api(output, &mut items);
    class.components(output, &mut items);
    class.saves(output);
    class.reflect(output);
    class.methods(&mut items);
    let engine = class.engine(output, &mut items);
    output.impls.extend(class.implement(None, &class.owner_type(), &items));
    output.impls.extend(engine);
    class.lookups(output);
}

impl Class<'_> {
    fn owner_type(&self) -> TokenStream {
        self.applied(&super::as_generated(&self.model.owner.name))
    }

    /// A generated type with the struct's generic arguments, all of which every generated type takes.
    fn applied(&self, name: &Ident) -> TokenStream {
        let arguments = &self.arguments;
        quote!(#name #arguments)
    }

    /// An `impl` with the struct's generics.
    fn implement(&self, of: Option<TokenStream>, ty: &TokenStream, items: &TokenStream) -> TokenStream {
        let parameters = self.model.owner.generics.split_for_impl().0;
        let bounds = self.model.owner.generics.split_for_impl().2;
        let of = of.map(|of| quote!(#of for));
        let bounds = self.without_self(bounds);
        quote!(impl #parameters #of #ty #bounds { #items })
    }

    /// A marker that uses each of the struct's lifetimes and types, if it has any.
    fn phantom(&self) -> Option<TokenStream> {
        let (generics, private) = (&self.model.owner.generics, &self.private);
        let lifetimes = generics.of_kind(&[Kind::Lifetime]);
        let types = generics.of_kind(&[Kind::Type]);
        let uses = quote!(#(&#lifetimes (),)* #(*const #types,)*);
        (!uses.is_empty()).then(|| quote!(#private::PhantomData<fn() -> (#uses)>))
    }

    /// The name of a private type, such as `__FrogAliveStates`.
    fn hidden_type(&self, state: StateId, suffix: &str) -> Ident {
        let state = if state == ROOT { String::new() } else { name_of(&self.model.states[state].name) };
        format_ident!("__{}{state}{suffix}", name_of(&self.model.owner.name))
    }

    /// The name of a private method that concerns `state`, such as `__Jumping_update`.
    fn hidden_method(&self, state: StateId, name: &str, at: Span) -> Ident {
        let state = if state == ROOT { String::new() } else { name_of(&self.model.states[state].name) };
        format_ident!("__{state}_{name}", span = generated(at))
    }

    /// The `self` of generated methods that hold the user's guards and actions.
    fn receiver(&self) -> Ident {
        Ident::new("self", self.model.receiver)
    }

    /// The field of `this` that holds the states.
    fn machine_of(&self, this: &Ident) -> TokenStream {
        let span = this.span();
        match self.model.owner.state_field.clone() {
            Some(mut member) => {
                match &mut member {
                    syn::Member::Named(name) => name.set_span(span),
                    syn::Member::Unnamed(index) => index.span = span,
                }
                quote_spanned!(span=> #this.#member)
            }
            None => {
                let machine = self.applied(&self.type_name("Machine"));
                quote!(__fsm::unfinished::<#machine>())
            }
        }
    }
}

/// A `self` for generated methods that hold none of the user's code.
fn this() -> Ident {
    Ident::new("self", Span::call_site())
}
