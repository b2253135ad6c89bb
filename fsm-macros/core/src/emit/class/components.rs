//! `sync`, `resync` and `detach`: what the runtime needs to know of the providers, and where kept values wait.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::layout::SlotId;
use super::{Class, this};
use crate::emit::{Output, as_generated, is_lint_level, lint_levels, number};
use crate::model::{Provider, ROOT};
use crate::signatures::GenericsExt;
use crate::tokens::{generated, name_of, snake_case};

const METHODS: [(&str, &str); 3] = [
    ("sync", "Makes `entity` match the active states, by applying what has changed since the last `sync`."),
    ("resync", "Makes `entity` match the active states, whatever the last `sync` did. Keeps what is there and wanted."),
    ("detach", "Removes all that the machine added to `entity`."),
];

/// The providers of one type, each as its position in the model. The runtime numbers them from `first`.
struct Kind {
    first: usize,
    providers: Vec<usize>,
}

impl Kind {
    fn numbered(&self) -> impl Iterator<Item = (usize, usize)> {
        (self.first..).zip(self.providers.iter().copied())
    }
}

impl Class<'_> {
    /// The `keep component`s, each with its field in the machine's `held`.
    pub(super) fn held_fields(&self) -> impl Iterator<Item = (Ident, &Provider)> {
        let kept = self.model.providers.iter().filter(|provider| provider.is_kept);
        kept.map(|provider| (self.held_field(provider), provider))
    }

    fn held_field(&self, provider: &Provider) -> Ident {
        let name = name_of(&provider.name);
        let namesakes = self.model.providers.iter().filter(|other| other.is_kept && name_of(&other.name) == name);
        if provider.state == ROOT || namesakes.count() == 1 {
            return as_generated(&provider.name);
        }
        format_ident!("{name}_in_{}", snake_case(&self.model.states[provider.state].name))
    }

    /// The type of the machine's `held`: a struct with an `Option` for each `keep component`.
    pub(super) fn held_type(&self) -> Option<TokenStream> {
        self.held_fields().next().map(|_| self.applied(&self.hidden_type(ROOT, "Held")))
    }

    /// The type of the machine's `synced`: the record of the last `sync`. A loaded machine gets its `unknown()`.
    pub(super) fn synced_type(&self) -> Option<TokenStream> {
        let private = &self.private;
        let set = self.set_type();
        (!self.model.providers.is_empty()).then(|| quote!(#private::Synced<#set>))
    }

    /// Notes that the states in `slot` are being left, so that the providers declared in them count as new next time.
    pub(super) fn renew_providers(&self, slot: SlotId) -> Option<TokenStream> {
        let (providers, states) = (&self.model.providers, &self.layout.slots[slot].range);
        if !self.any_in(slot, |state| !self.model.states[state].with.is_empty()) {
            return None;
        }
        let mut declared = vec![0_u8; providers.len().div_ceil(8)];
        for (bit, &provider) in self.model.providers_by_type().concat().iter().enumerate() {
            declared[bit / 8] |= u8::from(states.contains(&providers[provider].state)) << (bit % 8);
        }
        let machine = self.machine_of(&this());
        let declared = declared.into_iter().map(Literal::u8_unsuffixed).collect::<Vec<_>>();
        Some(quote!(#machine.synced.leave([#(#declared),*]);))
    }

    pub(super) fn components(&self, output: &mut Output, items: &mut TokenStream) {
        if self.model.providers.is_empty() {
            return;
        }
        self.held_struct(output);
        items.extend(self.model.providers.iter().map(|provider| self.value_method(provider)).collect::<Vec<_>>());
        for (name, doc) in METHODS {
            let method = format_ident!("{name}");
            // The bound names no component, so their types may be more private than the machine.
            let rest = quote! {
                <__Entity: ?__fsm::Sized>(&mut self, entity: &mut __Entity) where Self: __fsm::Provide<__Entity> {
                    __fsm::Provide::#method(self, entity);
                }
            };
            items.extend(self.public(name, doc, &rest));
        }
        let kinds = self.kinds();
        output.impls.extend(vec![self.providers_impl(&kinds), self.provide_impl(&kinds)]);
    }

    fn kinds(&self) -> Vec<Kind> {
        let mut next = 0;
        let number = |providers: Vec<usize>| {
            let first = next;
            next += providers.len();
            Kind { first, providers }
        };
        self.model.providers_by_type().into_iter().map(number).collect::<Vec<_>>()
    }

    fn set_type(&self) -> TokenStream {
        let bytes = number(self.model.providers.len().div_ceil(8));
        quote!([::core::primitive::u8; #bytes])
    }

    fn held_struct(&self, output: &mut Output) {
        let Some(ty) = self.held_type() else { return };
        let private = &self.private;
        let name = self.hidden_type(ROOT, "Held");
        let declaration = &self.declaration;
        let fields = self
            .held_fields()
            .map(|(field, Provider { attrs, ty, .. })| {
                let passed_on = attrs.iter().filter(|a| !is_lint_level(a));
                let lints = lint_levels(attrs);
                let ty = self.without_self(ty.clone());
                quote!(#lints #(#passed_on)* #field: #private::Option<#ty>,)
            })
            .collect::<Vec<_>>();
        let derives = self.derives(&["Debug"]);
        let marker = self.phantom().map(|phantom| quote!(__marker: #phantom));
        let serde = self.uses_serde_in(ROOT).then(|| quote!(#[serde(rename = "Held")]));
        let unsaved = marker.as_ref().map(|_| self.marker_attributes(ROOT));
        output.types.push(quote!(#derives #serde struct #name #declaration { #(#fields)* #unsaved #marker }));

        let fields = self.held_fields().map(|(field, _)| field).collect::<Vec<_>>();
        let marker = marker.map(|_| quote!(__marker: __fsm::PhantomData));
        let default = quote!(#[inline] fn default() -> Self { Self { #(#fields: __fsm::None,)* #marker } });
        output.impls.extend(self.implement(Some(quote!(__fsm::Default)), &ty, &default));
    }

    fn value_name(&self, provider: &Provider) -> Ident {
        self.hidden_method(provider.state, &format!("_provide_{}", name_of(&provider.name)), Span::call_site())
    }

    /// The private method that evaluates a provider's expression.
    fn value_method(&self, provider: &Provider) -> TokenStream {
        let name = self.value_name(provider);
        let ty = &provider.ty;
        let this = self.receiver();
        let outer_lints = self.lints_in(provider.state);
        let lints = lint_levels(&provider.attrs);
        let value = self.statements(provider.value);
        quote!(#outer_lints #lints #[inline] fn #name(&#this) -> #ty { #value })
    }

    fn providers_impl(&self, kinds: &[Kind]) -> TokenStream {
        let machine = self.machine_of(&this());
        let set = self.set_type();
        let choices = kinds.iter().map(|kind| self.choice(kind)).collect::<Vec<_>>();
        let items = quote! {
            type Set = #set;
            #[inline]
            fn fsm_wanted(&self) -> #set {
                let mut __wanted = <#set as __fsm::Set>::EMPTY;
                #(#choices)*
                __wanted
            }
            #[inline]
            fn fsm_synced(&self) -> &__fsm::Synced<#set> {
                &#machine.synced
            }
            #[inline]
            fn fsm_synced_mut(&mut self) -> &mut __fsm::Synced<#set> {
                &mut #machine.synced
            }
        };
        self.implement(Some(quote!(__fsm::Providers)), &self.owner_type(), &items)
    }

    /// Adds the provider of this kind that the innermost active state names, if any does.
    ///
    /// That state is the last in source order, since sibling regions cannot name different ones.
    fn choice(&self, kind: &Kind) -> TokenStream {
        let wants = |state: usize| {
            let with = &self.model.states[state].with;
            let (bit, _) = kind.numbered().find(|(_, provider)| with.iter().any(|(named, _)| named == provider))?;
            let bit = number(bit);
            Some(quote!(__fsm::Set::put(&mut __wanted, #bit, true)))
        };
        let arms = self.model.state_ids().rev().filter_map(|state| {
            let want = wants(state)?;
            let pattern = self.active_pattern(state);
            Some(quote!(#pattern => #want,))
        });
        let machine = self.machine_of(&this());
        let otherwise = wants(ROOT).unwrap_or_else(|| quote!({}));
        quote!(match #machine.active { #(#arms)* _ => #otherwise })
    }

    fn provide_impl(&self, kinds: &[Kind]) -> TokenStream {
        let types = kinds.iter().map(|kind| self.without_self(self.model.providers[kind.providers[0]].ty.clone()));
        let types = types.collect::<Vec<_>>();
        let visits = kinds
            .iter()
            .zip(&types)
            .map(|(kind, ty)| {
                let first = number(kind.first);
                let end = number(kind.first + kind.providers.len());
                let make = self.make(kind);
                let receive = self.receive(kind);
                quote!(__fsm::Pass::visit::<#ty>(__pass, #first..#end, #make, #receive);)
            })
            .collect::<Vec<_>>();
        let generics = &self.model.owner.generics;
        let parameters = generics.listed_for_impl();
        let bounds = generics.predicates();
        let owner = self.owner_type();
        quote! {
            impl<#parameters __Entity> __fsm::Provide<__Entity> for #owner
            where __Entity: ?__fsm::Sized #(+ __fsm::Holds<#types>)*, #(#bounds,)* {
                #[inline]
                fn fsm_types(__pass: &mut impl __fsm::Pass<Self, __Entity>) {
                    #(#visits)*
                }
            }
        }
    }

    /// A closure that gives the value of a provider of this kind.
    fn make(&self, kind: &Kind) -> TokenStream {
        let machine = self.machine_of(&format_ident!("__this"));
        let arms = kind
            .numbered()
            .map(|(bit, provider)| {
                let provider = &self.model.providers[provider];
                let bit = number(bit);
                let method = self.value_name(provider);
                let field = self.held_field(provider);
                if provider.is_kept {
                    quote!(#bit => #machine.held.#field.take().unwrap_or_else(|| Self::#method(__this)),)
                } else {
                    quote!(#bit => Self::#method(__this),)
                }
            })
            .collect::<Vec<_>>();
        quote!(|__this: &mut Self, __provider| match __provider { #(#arms)* _ => __fsm::not_active() })
    }

    /// A closure that hands a provider of this kind its removed value.
    fn receive(&self, kind: &Kind) -> TokenStream {
        let machine = self.machine_of(&format_ident!("__this"));
        let arms = kind.numbered().filter_map(|(bit, provider)| {
            let bit = number(bit);
            let provider = &self.model.providers[provider];
            if provider.is_kept {
                let field = self.held_field(provider);
                return Some(quote!((#bit, __old) => #machine.held.#field = __old,));
            }
            let method =
                provider.on_remove.as_ref().filter(|name| self.model.method_named(&name_of(name)).is_some())?;
            // The argument points at the method, which is where a wrong type must be mended.
            let old = quote_spanned!(generated(method.span())=> __old);
            Some(quote!((#bit, __fsm::Some(__old)) => { Self::#method(__this, #old); }))
        });
        quote!(|__this: &mut Self, __provider, __old| match (__provider, __old) { #(#arms)* _ => {} })
    }
}
