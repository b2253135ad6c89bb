//! The items that rewritten code needs, each generated only if some code may use it.
//!
//! A *stand-in* is a struct with all fields that a state sees. It takes the place of `self` before a name that is no
//! field yet, so that the compiler and the editor can suggest some.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::places::holder_type;
use crate::emit::Output;
use crate::emit::class::patterns;
use crate::emit::spelling::{number, trait_impl};
use crate::lower::class::{Class, TOP};
use crate::model::{Member, Place, ROOT, StateId, Term};
use crate::passes::borrows::Plan;
use crate::signatures::GenericsExt;
use crate::tokens::{as_generated, generated, name_of};

/// What stands for `this` before such a name.
///
/// If the name is found after all, through the struct's `Deref`, the code must be refused. A lint does that, since the
/// compiler runs it only where it has no error of its own.
pub fn stand_in(class: &Class, this: &Ident, state: StateId) -> TokenStream {
    let stand_in = class.names.applied(&stand_in_type(class, state));
    let refusal = quote_spanned!(this.span()=> { #[deny(unused_must_use)] __fsm::near_miss(); });
    quote_spanned!(this.span()=> __fsm::after(#refusal, __fsm::unfinished::<#stand_in>()))
}

fn stand_in_type(class: &Class, state: StateId) -> Ident {
    class.names.public_type(&format!("In{}", name_of(&class.model.states[state].name)))
}

pub fn emit_support(class: &Class, output: &mut Output) {
    let mut holders = BTreeSet::new();
    let mut stand_ins = BTreeSet::new();
    for (code, plan) in class.model.code.iter().zip(&class.plans) {
        let may_index = matches!(plan, Plan::Indexed | Plan::Rewritten(_));
        let indexed = code.places.iter().filter(|place| may_index && place.state != ROOT);
        // One field stands for all of its state's.
        holders.extend(indexed.map(|place| match place.member {
            Member::Field(_) => Place { member: Member::Field(0), ..*place },
            Member::Clock => *place,
        }));
        Term::walk(&code.terms, &mut |term| {
            stand_ins.extend(matches!(term, Term::Unfinished(_)).then_some(code.site.state));
        });
    }
    output.impls.extend((!holders.is_empty()).then(|| index_by_access(class)));
    output.impls.extend(holders.into_iter().map(|place| index(class, place)));
    output.impls.extend(stand_ins.into_iter().map(|state| stand_in_struct(class, state)));
}

/// Lets a type choose whether the states are borrowed as shared or as exclusive.
fn index_by_access(class: &Class) -> TokenStream {
    let generics = &class.model.owner.generics;
    let parameters = generics.listed_for_impl();
    let bounds = class.names.without_self(&generics.where_clause);
    let top = class.names.applied(&class.layout.slots[TOP].ty);
    let access = quote!(__fsm::Access<__Mode>);
    let header =
        |of| quote!(#[automatically_derived] impl<#parameters __Mode: __fsm::Mode> #of<#access> for #top #bounds);
    let shared = header(quote!(__fsm::Index));
    let exclusive = header(quote!(__fsm::IndexMut));
    quote! {
        #shared {
            type Output = __Mode::Wrapped<Self>;
            #[inline]
            fn index(&self, _: #access) -> &Self::Output { __Mode::wrap(self) }
        }
        #exclusive {
            #[inline]
            fn index_mut(&mut self, _: #access) -> &mut Self::Output { __Mode::wrap_mut(self) }
        }
    }
}

fn index(class: &Class, place: Place) -> TokenStream {
    let (marker, part) = match place.member {
        Member::Clock => (quote!(ClockOf), quote!(clock)),
        Member::Field(_) => (quote!(FieldsOf), quote!(fields)),
    };
    let position = number(place.state);
    let ty = holder_type(class, place);
    let pattern = patterns::part(class, place.state, &part);
    let marker = quote!(__fsm::#marker<#position>);
    let top = class.names.applied(&class.layout.slots[TOP].ty);
    let body = quote!(if let #pattern = self { #part } else { __fsm::not_active() });
    let shared = quote! {
        type Output = #ty;
        #[inline]
        fn index(&self, _: #marker) -> &#ty { #body }
    };
    let exclusive = quote!(#[inline] fn index_mut(&mut self, _: #marker) -> &mut #ty { #body });
    let shared = trait_impl(class.names, &quote!(__fsm::Index<#marker>), &top, &shared);
    let exclusive = trait_impl(class.names, &quote!(__fsm::IndexMut<#marker>), &top, &exclusive);
    quote!(#shared #exclusive)
}

fn stand_in_struct(class: &Class, state: StateId) -> TokenStream {
    let mut seen = BTreeSet::new();
    let mut fields = Vec::new();
    for state in class.model.outwards(state).filter(|state| *state != ROOT) {
        for field in class.model.states[state].fields.iter().filter(|field| seen.insert(name_of(&field.name))) {
            let name = as_generated(&field.name);
            let ty = class.names.without_self(&field.ty);
            fields.push(quote!(#name: #ty));
        }
    }
    let time = class.model.time.clone().unwrap_or_else(|| syn::parse_quote!(::core::primitive::f32));
    let clock = Ident::new("state_time", generated(class.model.states[state].name.span()));
    let name = stand_in_type(class, state);
    let declaration = &class.names.declaration;
    let owner = class.names.owner_type();
    let shared = quote!(type Target = #owner; fn deref(&self) -> &#owner { &self.__struct });
    let exclusive = quote!(fn deref_mut(&mut self) -> &mut #owner { &mut self.__struct });
    let shared = trait_impl(class.names, &quote!(__fsm::Deref), &class.names.applied(&name), &shared);
    let exclusive = trait_impl(class.names, &quote!(__fsm::DerefMut), &class.names.applied(&name), &exclusive);
    quote!(struct #name #declaration { #(#fields,)* #clock: #time, __struct: #owner } #shared #exclusive)
}
