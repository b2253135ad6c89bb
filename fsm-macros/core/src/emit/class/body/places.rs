//! The three ways in which rewritten code reaches a state's fields, which stay in place in the enums.
//!
//! A *binding* takes the enums apart once, so the fields borrow separately, but it is mutable or not for all of them.
//! *Indexing* lets the compiler choose that at each use, but borrows all states' fields at once. A *view* is only for
//! names that are not fields yet, so that the compiler and the editor can suggest some.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use crate::emit::Output;
use crate::emit::class::{patterns, storage};
use crate::emit::spelling::{number, trait_impl};
use crate::lower::class::{Class, Part, TOP};
use crate::model::{Access, Member, Piece, Place, ROOT, StateId};
use crate::tokens::{as_generated, generated, name_of, snake_case};

/// A helper that is generated only if some code uses it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lookup {
    Fields(StateId),
    Clock(StateId),
    View(StateId),
}

/// The variable of a binding. Its name shows in the compiler's messages.
fn variable(class: &Class, this: &Ident, place: Place) -> Ident {
    let what = if place.member == Member::Clock { "clock" } else { "self" };
    format_ident!("{what}_in_{}", snake_case(&class.model.states[place.state].name), span = this.span())
}

/// The statement that binds the holders of `places`, which lie on one line outwards.
pub fn binding(class: &Class, this: &Ident, places: &BTreeSet<Place>, is_mutable: bool) -> Option<TokenStream> {
    let innermost = places.last().map(|place| place.state).filter(|state| *state != ROOT)?;
    let pattern = binding_pattern(class, this, innermost, places, &TokenStream::new());
    let machine = class.names.machine_of(this);
    let mutability = is_mutable.then(|| quote!(mut));
    Some(quote!(let #pattern = &#mutability #machine.active else { __fsm::not_active() };))
}

/// A pattern that matches while `innermost` is active, and binds the holders of `places` with `mode`.
pub fn binding_pattern(
    class: &Class,
    this: &Ident,
    innermost: StateId,
    places: &BTreeSet<Place>,
    mode: &TokenStream,
) -> TokenStream {
    patterns::binding(class, innermost, |state| {
        let mut parts = TokenStream::new();
        for is_clock in [false, true] {
            let is_here = |p: &&Place| p.state == state && state != ROOT && (p.member == Member::Clock) == is_clock;
            if let Some(variable) = places.iter().find(is_here).map(|place| variable(class, this, *place)) {
                parts.extend(if is_clock { quote!(clock: #mode #variable,) } else { quote!(fields: #mode #variable,) });
            }
        }
        parts
    })
}

/// What holds `place`, after a binding.
pub fn bound(class: &Class, this: &Ident, place: Place) -> TokenStream {
    let machine = class.names.machine_of(this);
    match place {
        Place { state: ROOT, member: Member::Clock } => quote_spanned!(this.span()=> #machine.clock),
        Place { state: ROOT, .. } => quote!(#this),
        _ => quote::ToTokens::into_token_stream(variable(class, this, place)),
    }
}

/// What holds `place`, by indexing.
pub fn indexed(class: &Class, this: &Ident, place: Place) -> TokenStream {
    let marker = match place {
        Place { state: ROOT, .. } => return bound(class, this, place),
        Place { member: Member::Clock, .. } => quote!(ClockOf),
        _ => quote!(FieldsOf),
    };
    let machine = class.names.machine_of(this);
    let state = number(place.state);
    let marker = quote!(__fsm::#marker::<#state>);
    quote_spanned!(this.span()=> #machine.active[#marker])
}

pub fn view(class: &Class, this: &Ident, state: StateId) -> TokenStream {
    let view = class.names.applied(&view_type(class, state));
    quote_spanned!(this.span()=> __fsm::unfinished::<#view>())
}

fn view_type(class: &Class, state: StateId) -> Ident {
    class.names.public_type(&format!("In{}", name_of(&class.model.states[state].name)))
}

pub fn emit_support(class: &Class, output: &mut Output) {
    let mut lookups = BTreeSet::new();
    for code in &class.model.code {
        let may_index =
            code.site.access == Access::Owned || (code.site.access == Access::Exclusive && code.uses_whole_self);
        let indexed = code.places.iter().filter(|place| may_index && place.state != ROOT);
        lookups.extend(indexed.map(|place| {
            if place.member == Member::Clock { Lookup::Clock(place.state) } else { Lookup::Fields(place.state) }
        }));
        Piece::walk(&code.pieces, &mut |piece| {
            lookups.extend(matches!(piece, Piece::Unfinished(_)).then_some(Lookup::View(code.site.state)))
        });
    }
    for lookup in &lookups {
        output.impls.extend(match *lookup {
            Lookup::Fields(state) => index(
                class,
                state,
                &quote!(FieldsOf),
                &quote!(fields),
                &class.names.applied(&class.names.fields_type(state)),
            ),
            Lookup::Clock(state) => {
                index(class, state, &quote!(ClockOf), &quote!(clock), &storage::part_type(class, state, Part::Clock))
            }
            Lookup::View(state) => view_struct(class, state),
        });
    }
}

fn index(class: &Class, state: StateId, marker: &TokenStream, part: &TokenStream, ty: &TokenStream) -> TokenStream {
    let position = number(state);
    let pattern = patterns::part(class, state, part);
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

fn view_struct(class: &Class, state: StateId) -> TokenStream {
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
    let name = view_type(class, state);
    let declaration = &class.names.declaration;
    let owner = class.names.owner_type();
    let shared = quote!(type Target = #owner; fn deref(&self) -> &#owner { &self.__struct });
    let exclusive = quote!(fn deref_mut(&mut self) -> &mut #owner { &mut self.__struct });
    let shared = trait_impl(class.names, &quote!(__fsm::Deref), &class.names.applied(&name), &shared);
    let exclusive = trait_impl(class.names, &quote!(__fsm::DerefMut), &class.names.applied(&name), &exclusive);
    quote!(struct #name #declaration { #(#fields,)* #clock: #time, __struct: #owner } #shared #exclusive)
}
