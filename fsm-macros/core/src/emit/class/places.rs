//! The three ways in which rewritten code reaches a state's fields, which stay in place in the enums.
//!
//! A *binding* takes the enums apart once, so the fields borrow separately, but it is mutable or not for all of them.
//! *Indexing* lets the compiler choose that at each use, but borrows all states' fields at once. A *view* is only for
//! names that are not fields yet, so that the compiler and the editor can suggest some.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::Class;
use super::layout::TOP;
use crate::emit::{Output, as_generated, number};
use crate::model::{Member, Place, ROOT, StateId};
use crate::tokens::{generated, name_of, snake_case};

/// A helper that is generated only if some code uses it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lookup {
    Fields(StateId),
    Clock(StateId),
    View(StateId),
}

impl Class<'_> {
    /// The variable of a binding. Its name shows in the compiler's messages.
    fn variable(&self, this: &Ident, place: Place) -> Ident {
        let what = if place.member == Member::Clock { "clock" } else { "self" };
        format_ident!("{what}_in_{}", snake_case(&self.model.states[place.state].name), span = this.span())
    }

    /// The statement that binds the holders of `places`, which lie on one line outwards.
    pub(super) fn binding(&self, this: &Ident, places: &BTreeSet<Place>, is_mutable: bool) -> Option<TokenStream> {
        let innermost = places.last().map(|place| place.state).filter(|state| *state != ROOT)?;
        let pattern = self.binding_pattern(this, innermost, places, &TokenStream::new());
        let machine = self.machine_of(this);
        let mutability = is_mutable.then(|| quote!(mut));
        Some(quote!(let #pattern = &#mutability #machine.active else { __fsm::not_active() };))
    }

    /// A pattern that matches while `innermost` is active, and binds the holders of `places` with `mode`.
    pub(super) fn binding_pattern(
        &self,
        this: &Ident,
        innermost: StateId,
        places: &BTreeSet<Place>,
        mode: &TokenStream,
    ) -> TokenStream {
        self.pattern(innermost, |state| {
            let mut parts = TokenStream::new();
            for is_clock in [false, true] {
                let is_here = |p: &&Place| p.state == state && state != ROOT && (p.member == Member::Clock) == is_clock;
                if let Some(variable) = places.iter().find(is_here).map(|place| self.variable(this, *place)) {
                    parts.extend(if is_clock {
                        quote!(clock: #mode #variable,)
                    } else {
                        quote!(fields: #mode #variable,)
                    });
                }
            }
            parts
        })
    }

    /// What holds `place`, after a binding.
    pub(super) fn bound(&self, this: &Ident, place: Place) -> TokenStream {
        let machine = self.machine_of(this);
        match place {
            Place { state: ROOT, member: Member::Clock } => quote_spanned!(this.span()=> #machine.clock),
            Place { state: ROOT, .. } => quote!(#this),
            _ => quote::ToTokens::into_token_stream(self.variable(this, place)),
        }
    }

    /// What holds `place`, by indexing.
    pub(super) fn indexed(&self, this: &Ident, place: Place) -> TokenStream {
        let (lookup, marker) = match place {
            Place { state: ROOT, .. } => return self.bound(this, place),
            Place { state, member: Member::Clock } => (Lookup::Clock(state), quote!(ClockOf)),
            Place { state, .. } => (Lookup::Fields(state), quote!(FieldsOf)),
        };
        self.lookups.borrow_mut().insert(lookup);
        let machine = self.machine_of(this);
        let state = number(place.state);
        let marker = quote!(__fsm::#marker::<#state>);
        quote_spanned!(this.span()=> #machine.active[#marker])
    }

    pub(super) fn view(&self, this: &Ident, state: StateId) -> TokenStream {
        self.lookups.borrow_mut().insert(Lookup::View(state));
        let view = self.applied(&self.view_type(state));
        quote_spanned!(this.span()=> __fsm::unfinished::<#view>())
    }

    fn view_type(&self, state: StateId) -> Ident {
        self.type_name(&format!("In{}", name_of(&self.model.states[state].name)))
    }

    pub(super) fn lookups(&self, output: &mut Output) {
        for lookup in self.lookups.take().iter() {
            output.impls.extend(match *lookup {
                Lookup::Fields(state) => {
                    self.index(state, &quote!(FieldsOf), &quote!(fields), &self.applied(&self.fields_type(state)))
                }
                Lookup::Clock(state) => self.index(state, &quote!(ClockOf), &quote!(clock), &self.clock_type(state)),
                Lookup::View(state) => self.view_struct(state),
            });
        }
    }

    fn index(&self, state: StateId, marker: &TokenStream, part: &TokenStream, ty: &TokenStream) -> TokenStream {
        let position = number(state);
        let pattern = self.part_pattern(state, part);
        let marker = quote!(__fsm::#marker<#position>);
        let top = self.applied(&self.slot_type(TOP));
        let body = quote!(if let #pattern = self { #part } else { __fsm::not_active() });
        let shared = quote! {
            type Output = #ty;
            #[inline]
            fn index(&self, _: #marker) -> &#ty { #body }
        };
        let exclusive = quote!(#[inline] fn index_mut(&mut self, _: #marker) -> &mut #ty { #body });
        let shared = self.implement(Some(quote!(__fsm::Index<#marker>)), &top, &shared);
        let exclusive = self.implement(Some(quote!(__fsm::IndexMut<#marker>)), &top, &exclusive);
        quote!(#shared #exclusive)
    }

    fn view_struct(&self, state: StateId) -> TokenStream {
        let mut seen = BTreeSet::new();
        let mut fields = Vec::new();
        for state in self.model.outwards(state).filter(|state| *state != ROOT) {
            for field in self.model.states[state].fields.iter().filter(|field| seen.insert(name_of(&field.name))) {
                let name = as_generated(&field.name);
                let ty = self.field_type(field);
                fields.push(quote!(#name: #ty));
            }
        }
        let time = self.model.time.clone().unwrap_or_else(|| syn::parse_quote!(::core::primitive::f32));
        let clock = Ident::new("state_time", generated(self.model.states[state].name.span()));
        let name = self.view_type(state);
        let declaration = &self.declaration;
        let owner = self.owner_type();
        let shared = quote!(type Target = #owner; fn deref(&self) -> &#owner { &self.__struct });
        let exclusive = quote!(fn deref_mut(&mut self) -> &mut #owner { &mut self.__struct });
        let shared = self.implement(Some(quote!(__fsm::Deref)), &self.applied(&name), &shared);
        let exclusive = self.implement(Some(quote!(__fsm::DerefMut)), &self.applied(&name), &exclusive);
        quote!(struct #name #declaration { #(#fields,)* #clock: #time, __struct: #owner } #shared #exclusive)
    }
}
