//! The event enum, and `highest`.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::{Attribute, GenericParam, Generics, PathArguments, Variant};

use super::{Generator, Output, docs_or, is_doc, name_enum, number, ours};
use crate::lists::{Gather, Set};
use crate::model::{EventSource, Events};
use crate::syntax::paths_in;
use crate::tokens::{name_of, replace_word, words};

impl Generator<'_> {
    /// The events' type, with its generic arguments.
    pub(super) fn event_type(&self) -> TokenStream {
        let private = &self.private;
        match self.model.events.as_ref().map(|events| &events.source) {
            None => code!(#private::Never),
            Some(EventSource::Existing(path)) => path.to_token_stream(),
            Some(EventSource::Generated { variants, .. }) => {
                let (name, generics) = (self.type_name("Event"), self.event_generics(variants));
                let arguments = generics.split_for_impl().1;
                code!(#name #arguments)
            }
        }
    }

    /// The path of an event's variant.
    pub(super) fn event(&self, name: &Ident) -> TokenStream {
        let Some(EventSource::Existing(path)) = self.model.events.as_ref().map(|events| &events.source) else {
            let mut ty = self.type_name("Event");
            ty.set_span(name.span());
            return code_at!(name.span()=> #ty::#name);
        };
        let mut path = path.clone();
        path.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
        code!(#path::#name)
    }

    /// Those of the machine's parameters that payloads use, with the bounds that mention no others.
    fn event_generics(&self, variants: &[Variant]) -> Generics {
        let mut generics = self.model.owner.generics.clone();
        if generics.params.is_empty() {
            return generics;
        }
        let name = |parameter: &GenericParam| match parameter {
            GenericParam::Lifetime(lifetime) => name_of(&lifetime.lifetime.ident),
            GenericParam::Type(ty) => name_of(&ty.ident),
            GenericParam::Const(constant) => name_of(&constant.ident),
        };
        let used = words(variants.iter().map(|variant| self.without_self(variant.fields.to_token_stream())).gather());
        let unused: Set<String> = generics.params.iter().map(name).filter(|name| !used.has(name)).gather();
        let stands_alone = |tokens: &dyn ToTokens| !words(tokens.to_token_stream()).meets(&unused);
        generics.params = generics.params.into_iter().filter(|parameter| !unused.has(&name(parameter))).collect();
        for parameter in generics.type_params_mut() {
            parameter.bounds = parameter.bounds.iter().filter(|bound| stands_alone(bound)).cloned().collect();
        }
        for parameter in generics.lifetimes_mut() {
            parameter.bounds = parameter.bounds.iter().filter(|bound| stands_alone(bound)).cloned().collect();
        }
        if let Some(clause) = &mut generics.where_clause {
            clause.predicates = clause.predicates.iter().filter(|bound| stands_alone(bound)).cloned().collect();
        }
        generics
    }

    /// A type written in the machine, for use outside its `impl`, where `Self` is something else.
    pub(super) fn without_self(&self, ty: TokenStream) -> TokenStream {
        let (name, arguments) = (&self.model.owner.name, self.model.owner.generics.split_for_impl().1);
        let arguments = arguments.as_turbofish();
        replace_word(ty, "Self", &|_| code!(#name #arguments))
    }

    pub(super) fn event_enum(&self, output: &mut Output) {
        let Some(events) = &self.model.events else { return };
        let EventSource::Generated { attrs, keyword, variants } = &events.source else { return };
        let (vis, generics) = (&self.model.owner.vis, self.event_generics(variants));
        let mut name = self.type_name("Event");
        name.set_span(crate::tokens::generated(keyword.span()));
        let docs = docs_or(attrs, || format!("The events of [`{}`].", name_of(&self.model.owner.name)));
        let attrs = attrs.iter().filter(|attr| !is_doc(attr)).map(|attr| without_own_derives(attr, events));
        let derives = events.are_fieldless().then(name_enum::derives);
        let variants = variants.iter().map(|Variant { attrs, ident, fields, .. }| {
            let docs = docs_or(attrs, || format!("The event `{}`.", name_of(ident)));
            let (attrs, fields) =
                (attrs.iter().filter(|attr| !is_doc(attr)), self.without_self(fields.to_token_stream()));
            let ident = ours(ident);
            code!(#docs #(#attrs)* #ident #fields)
        });
        let bounds = &generics.where_clause;
        output.types.push(code!(#docs #derives #(#attrs)* #vis enum #name #generics #bounds { #(#variants),* }));
        if events.are_fieldless() {
            let index = if events.names.is_empty() { code!(match self {}) } else { code!(self as __fsm::usize) };
            let items = self.name_items(&name, &events.names.iter().list(), "event", &index);
            let display = Self::display_by_name(&name);
            output.impls.extend(code! {
                impl #name {
                    #items
                    /// The event at this position in `ALL`.
                    #[inline]
                    #vis const fn from_index(index: __fsm::usize) -> __fsm::Option<Self> {
                        __fsm::nth(&Self::ALL, index)
                    }
                }
                #display
            });
        }
    }

    /// The inherent `highest`, if the machine has events.
    pub(super) fn highest(&self) -> TokenStream {
        let Some(events) = &self.model.events else { return TokenStream::new() };
        let (vis, ty) = (&self.model.owner.vis, self.event_type());
        let rank =
            |event: usize| events.priority.iter().rev().position(|listed| *listed == event).map_or(0, |at| at + 1);
        let body = if events.are_fieldless() && !events.names.is_empty() {
            let ranks = (0..events.names.len()).map(|event| number(rank(event)));
            code!(__fsm::highest_copied(events, |event| const { &[#(#ranks),*] }[event.index()]))
        } else {
            let arm = |event: &usize| {
                let (event, rank) = (self.event(&events.names[*event]), number(rank(*event)));
                code!(#event { .. } => #rank,)
            };
            let arms = events.priority.iter().map(arm);
            code!(__fsm::highest(events, |event| match *event { #(#arms)* _ => 0 }))
        };
        let highest = code! {
            /// The event of highest priority, or `None` if there are none. The first wins a tie.
            #[inline]
            #vis fn highest(events: impl __fsm::IntoIterator<Item = #ty>) -> __fsm::Option<#ty> {
                #body
            }
        };
        self.unless_replaced("highest", highest)
    }
}

/// `attr`, less the derives that a fieldless enum has anyway.
fn without_own_derives(attr: &Attribute, events: &Events) -> TokenStream {
    let Some(paths) = paths_in(attr, "derive").filter(|_| events.are_fieldless()) else {
        return attr.to_token_stream();
    };
    let is_own = |path: &syn::Path| {
        path.segments
            .last()
            .is_some_and(|last| last.ident == "Display" || name_enum::DERIVES.iter().any(|own| last.ident == own))
    };
    let others = paths.iter().filter(|path| !is_own(path));
    code!(#[derive(#(#others),*)])
}
