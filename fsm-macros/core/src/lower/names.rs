//! What generated things are called, in all three forms.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Generics, PathArguments};

use crate::model::{EventSource, Form, Model, ROOT, StateId};
use crate::signatures::{GenericsExt, ParameterKind};
use crate::tokens::{as_generated, generated, name_of, replace_word, snake_case, stream, trees, words};

pub struct Names<'m> {
    pub model: &'m Model,
    /// The full path of the runtime's hidden module. Inside the `const _` that holds the `impl`s, that is `__fsm`.
    pub private: TokenStream,
    /// The machine's visibility, for generated items.
    pub vis: TokenStream,
    /// The enum that names the states.
    pub state_type: Ident,
    /// The events' type, with its generic arguments.
    pub event_type: TokenStream,
    /// Those of the machine's parameters that payloads use, with the bounds that mention no others.
    pub event_generics: Generics,
    pub time_type: TokenStream,
    /// The struct's generics as declared, with its `where` clause: what follows a generated type's name.
    pub declaration: TokenStream,
    /// A marker that uses each of the struct's lifetimes and types, if it has any.
    pub phantom: Option<TokenStream>,
}

impl<'m> Names<'m> {
    pub fn new(model: &'m Model) -> Self {
        let runtime = &model.runtime;
        let owner = &model.owner;
        let generics = &model.owner.generics;
        let private = quote!(#runtime::__private);
        let mut names = Self {
            model,
            vis: as_generated_visibility(&owner.vis),
            state_type: owner.name.clone(),
            event_type: quote!(#private::Never),
            event_generics: Generics::default(),
            time_type: model.time.as_ref().map_or(quote!(#private::NoTime), ToTokens::to_token_stream),
            declaration: TokenStream::new(),
            phantom: phantom(generics, &private),
            private,
        };
        if owner.form != Form::Table {
            names.state_type = names.public_type("State");
        }
        let bounds = &generics.where_clause;
        names.declaration = names.without_self(quote!(#generics #bounds));
        match model.events.as_ref().map(|events| &events.source) {
            Some(EventSource::Existing(path)) => names.event_type = path.to_token_stream(),
            Some(EventSource::Generated { variants, .. }) => {
                let payloads = variants.iter().map(|variant| names.without_self(&variant.payload));
                names.event_generics = generics.narrowed_to(&words(payloads.collect::<TokenStream>()));
                let name = names.public_type("Event");
                let arguments = names.event_generics.split_for_impl().1;
                names.event_type = quote!(#name #arguments);
            }
            None => {}
        }
        names
    }

    /// The name of a public type, such as `FrogState`.
    pub fn public_type(&self, suffix: &str) -> Ident {
        let name = &self.model.owner.name;
        format_ident!("{name}{suffix}", name = name, span = generated(name.span()))
    }

    /// The name of a private type, such as `__FrogAliveStates`.
    pub fn hidden_type(&self, state: StateId, suffix: &str) -> Ident {
        let state = if state == ROOT { String::new() } else { name_of(&self.model.states[state].name) };
        format_ident!("__{}{state}{suffix}", name_of(&self.model.owner.name))
    }

    /// The private name of a method that the user has written in `state`, such as `__Jumping_update`.
    pub fn definition(&self, state: StateId, name: &Ident) -> Ident {
        let state = if state == ROOT { "self".to_owned() } else { name_of(&self.model.states[state].name) };
        format_ident!("__{state}_{}", name, span = generated(name.span()))
    }

    /// The name of a private method that does something in `state`, such as `__choose_in_legs`.
    pub fn hidden_method(&self, verb: &str, state: StateId) -> Ident {
        if state == ROOT {
            return format_ident!("__{verb}");
        }
        format_ident!("__{verb}_in_{}", snake_case(&self.model.states[state].name))
    }

    /// A generated type with the struct's generic arguments, all of which every generated type takes.
    pub fn applied(&self, name: &Ident) -> TokenStream {
        let arguments = self.model.owner.generics.split_for_impl().1;
        quote!(#name #arguments)
    }

    /// The same for use in an expression.
    pub fn turbofish(&self, name: &Ident) -> TokenStream {
        let arguments = self.model.owner.generics.split_for_impl().1;
        let arguments = arguments.as_turbofish();
        quote!(#name #arguments)
    }

    /// A type written in the machine, for use outside its `impl`, where `Self` is something else.
    pub fn without_self(&self, ty: impl ToTokens) -> TokenStream {
        replace_word(ty.into_token_stream(), "Self", &|_| self.turbofish(&self.model.owner.name))
    }

    /// The user's struct, as a type.
    pub fn owner_type(&self) -> TokenStream {
        self.applied(&as_generated(&self.model.owner.name))
    }

    /// The user's struct, for use in an expression.
    pub fn owner_path(&self) -> TokenStream {
        self.turbofish(&as_generated(&self.model.owner.name))
    }

    /// `FrogMachine`, as a type.
    pub fn machine_type(&self) -> TokenStream {
        self.applied(&self.public_type("Machine"))
    }

    /// `FrogGoto`, as a type.
    pub fn goto_type(&self) -> TokenStream {
        self.applied(&self.public_type("Goto"))
    }

    /// The struct of a state's fields, such as `FrogJumpingFields`.
    pub fn fields_type(&self, state: StateId) -> Ident {
        let state = &self.model.states[state].name;
        let mut name = self.public_type(&format!("{}Fields", name_of(state)));
        name.set_span(generated(state.span()));
        name
    }

    /// A state's name, for a variant of any generated enum.
    pub fn variant(&self, state: StateId) -> Ident {
        as_generated(&self.model.states[state].name)
    }

    /// The path of a state, such as `FrogState::Jumping`.
    pub fn state(&self, state: StateId) -> TokenStream {
        self.state_as_written(&self.variant(state))
    }

    /// A state's path with the user's own token in it, so that an editor can follow that to the declaration.
    pub fn state_as_written(&self, name: &Ident) -> TokenStream {
        let ty = &self.state_type;
        quote!(#ty::#name)
    }

    /// A state in an `Option`, which is `None` for the machine itself.
    pub fn body(&self, state: StateId) -> TokenStream {
        let name = self.state(state);
        if state == ROOT { quote!(__fsm::None) } else { quote!(__fsm::Some(#name)) }
    }

    /// The path of an event's variant.
    pub fn event(&self, name: &Ident) -> TokenStream {
        let Some(EventSource::Existing(path)) = self.model.events.as_ref().map(|events| &events.source) else {
            let mut ty = self.public_type("Event");
            ty.set_span(name.span());
            return quote_spanned!(name.span()=> #ty::#name);
        };
        let mut path = path.clone();
        path.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
        quote!(#path::#name)
    }

    /// The `self` of generated methods that hold the user's guards and actions.
    pub fn receiver(&self) -> Ident {
        Ident::new("self", self.model.receiver)
    }

    /// The field of `this` that holds the states.
    pub fn machine_of(&self, this: &Ident) -> TokenStream {
        let Some(member) = &self.model.owner.state_field else {
            let machine = self.machine_type();
            return quote!(__fsm::unfinished::<#machine>());
        };
        let member = crate::tokens::respan(member.to_token_stream(), this.span());
        quote_spanned!(this.span()=> #this.#member)
    }

    /// The same field in a generated method that holds none of the user's code.
    pub fn machine(&self) -> TokenStream {
        self.machine_of(&Ident::new("self", Span::call_site()))
    }
}

/// With a `pub` from the user's `macro_rules!`, lints would blame them for generated items.
fn as_generated_visibility(written: &syn::Visibility) -> TokenStream {
    let mut tokens = trees(written.to_token_stream());
    if let Some(keyword) = tokens.first_mut() {
        keyword.set_span(generated(keyword.span()));
    }
    stream(&tokens)
}

fn phantom(generics: &Generics, private: &TokenStream) -> Option<TokenStream> {
    let lifetimes = generics.of_kind(&[ParameterKind::Lifetime]);
    let types = generics.of_kind(&[ParameterKind::Type]);
    let uses = quote!(#(&#lifetimes (),)* #(*const #types,)*);
    (!uses.is_empty()).then(|| quote!(#private::PhantomData<fn() -> (#uses)>))
}
