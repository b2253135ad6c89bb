//! The three ways in which rewritten code reaches a state's fields, which stay in place in the enums.
//!
//! A *binding* takes the enums apart once, so the fields borrow separately, but it is mutable or not for all of them.
//! *Indexing* lets the compiler choose that at each use, but borrows all states' fields at once. A *view* is only for
//! names that are not fields yet, so that the compiler and the editor can suggest some.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::Class;
use super::layout::TOP;
use crate::codegen::{Output, number, ours};
use crate::lists::{Append, Gather, Set};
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
    pub(super) fn binding(&self, this: &Ident, places: &Set<Place>, is_mutable: bool) -> Option<TokenStream> {
        let innermost = places.last().map(|place| place.state).filter(|state| *state != ROOT)?;
        let pattern = self.binding_pattern(this, innermost, places, &TokenStream::new());
        let machine = self.machine_of(this);
        let mutability = is_mutable.then(|| code!(mut));
        Some(code!(let #pattern = &#mutability #machine.active else { __fsm::not_active() };))
    }

    /// A pattern that matches while `innermost` is active, and binds the holders of `places` with `mode`.
    pub(super) fn binding_pattern(
        &self,
        this: &Ident,
        innermost: StateId,
        places: &Set<Place>,
        mode: &TokenStream,
    ) -> TokenStream {
        self.pattern(innermost, |state| {
            let mut parts = TokenStream::new();
            for is_clock in [false, true] {
                let is_here = |p: &&Place| p.state == state && state != ROOT && (p.member == Member::Clock) == is_clock;
                if let Some(variable) = places.iter().find(is_here).map(|place| self.variable(this, *place)) {
                    parts.add(if is_clock { code!(clock: #mode #variable,) } else { code!(fields: #mode #variable,) });
                }
            }
            parts
        })
    }

    /// What holds `place`, after a binding.
    pub(super) fn bound(&self, this: &Ident, place: Place) -> TokenStream {
        let machine = self.machine_of(this);
        match place {
            Place { state: ROOT, member: Member::Clock } => code_at!(this.span()=> #machine.clock),
            Place { state: ROOT, .. } => code!(#this),
            _ => quote::ToTokens::into_token_stream(self.variable(this, place)),
        }
    }

    /// What holds `place`, by indexing.
    pub(super) fn indexed(&self, this: &Ident, place: Place) -> TokenStream {
        let (lookup, marker) = match place {
            Place { state: ROOT, .. } => return self.bound(this, place),
            Place { state, member: Member::Clock } => (Lookup::Clock(state), code!(ClockOf)),
            Place { state, .. } => (Lookup::Fields(state), code!(FieldsOf)),
        };
        self.lookups.borrow_mut().insert(lookup);
        let machine = self.machine_of(this);
        let state = number(place.state);
        let marker = code!(__fsm::#marker::<#state>);
        code_at!(this.span()=> #machine.active[#marker])
    }

    pub(super) fn view(&self, this: &Ident, state: StateId) -> TokenStream {
        self.lookups.borrow_mut().insert(Lookup::View(state));
        let view = self.applied(&self.view_type(state));
        code_at!(this.span()=> __fsm::unfinished::<#view>())
    }

    fn view_type(&self, state: StateId) -> Ident {
        self.type_name(&format!("In{}", name_of(&self.model.states[state].name)))
    }

    pub(super) fn lookups(&self, output: &mut Output) {
        for lookup in self.lookups.take().iter() {
            output.impls.add(match *lookup {
                Lookup::Fields(state) => {
                    self.index(state, &code!(FieldsOf), &code!(fields), &self.applied(&self.fields_type(state)))
                }
                Lookup::Clock(state) => self.index(state, &code!(ClockOf), &code!(clock), &self.clock_type(state)),
                Lookup::View(state) => self.view_struct(state),
            });
        }
    }

    fn index(&self, state: StateId, marker: &TokenStream, part: &TokenStream, ty: &TokenStream) -> TokenStream {
        let position = number(state);
        let pattern = self.part_pattern(state, part);
        let marker = code!(__fsm::#marker<#position>);
        let top = self.applied(&self.slot_type(TOP));
        let body = code!(if let #pattern = self { #part } else { __fsm::not_active() });
        let shared = code! {
            type Output = #ty;
            #[inline]
            fn index(&self, _: #marker) -> &#ty { #body }
        };
        let exclusive = code!(#[inline] fn index_mut(&mut self, _: #marker) -> &mut #ty { #body });
        let shared = self.implement(Some(code!(__fsm::Index<#marker>)), &top, &shared);
        let exclusive = self.implement(Some(code!(__fsm::IndexMut<#marker>)), &top, &exclusive);
        code!(#shared #exclusive)
    }

    fn view_struct(&self, state: StateId) -> TokenStream {
        let mut seen = Set::default();
        let mut fields = Vec::new();
        for state in self.model.outwards(state).filtered(|state| *state != ROOT) {
            for field in self.model.states[state].fields.iter().filtered(|field| seen.insert(name_of(&field.name))) {
                let name = ours(&field.name);
                let ty = self.field_type(field);
                fields.push(code!(#name: #ty));
            }
        }
        let time = self.model.time.clone().unwrap_or_else(|| code!(::core::primitive::f32));
        let clock = Ident::new("state_time", generated(self.model.states[state].name.span()));
        let name = self.view_type(state);
        let declaration = &self.declaration;
        let owner = self.owner_type();
        let shared = code!(type Target = #owner; fn deref(&self) -> &#owner { &self.__struct });
        let exclusive = code!(fn deref_mut(&mut self) -> &mut #owner { &mut self.__struct });
        let shared = self.implement(Some(code!(__fsm::Deref)), &self.applied(&name), &shared);
        let exclusive = self.implement(Some(code!(__fsm::DerefMut)), &self.applied(&name), &exclusive);
        code!(struct #name #declaration { #(#fields,)* #clock: #time, __struct: #owner } #shared #exclusive)
    }
}
