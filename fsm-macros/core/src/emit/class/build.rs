//! Builds the fields of the states being entered, and swaps them in.
//!
//! Initialisers run before the states around them, or even the struct, exist. So they get what they read as
//! variables: `self.speed` becomes `self_speed`.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::body::Mode;
use super::layout::{SlotId, TOP};
use super::{Class, this};
use crate::emit::{as_generated, number};
use crate::model::{Field, FieldKind, Member, Place, ROOT, StateId};
use crate::tokens::{generated, snake_case};

/// A parameter of the function that builds a slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    /// A field outside the slot.
    Field(Place),
    /// The value that a `keep field` in the slot already has, if any.
    Kept(Place),
    History,
    Context,
}

pub fn local(name: &Ident) -> Ident {
    format_ident!("self_{}", name, span = generated(name.span()))
}

impl Class<'_> {
    fn field_at(&self, place: Place) -> &Field {
        let fields = &self.model.states[place.state].fields;
        &fields[if let Member::Field(position) = place.member { position } else { 0 }]
    }

    fn needs(&self, slot: SlotId) -> BTreeSet<Need> {
        let range = &self.layout.slots[slot].range;
        let mut needs = BTreeSet::new();
        for state in range.clone() {
            for (position, field) in self.model.states[state].fields.iter().enumerate() {
                if field.kind == FieldKind::Keep {
                    needs.insert(Need::Kept(Place { state, member: Member::Field(position) }));
                }
                let Some(code) = field.value.map(|value| &self.model.code[value]) else { continue };
                for place in code.places.iter().filter(|place| !range.contains(&place.state)) {
                    needs.insert(Need::Field(*place));
                }
                if self.mentions_context(&code.written) {
                    needs.insert(Need::Context);
                }
            }
        }
        if self.layout.remembered.iter().any(|state| range.contains(state) || self.layout.inner[*state] == [slot]) {
            needs.insert(Need::History);
        }
        needs
    }

    fn need_name(&self, need: Need) -> Ident {
        match need {
            Need::Field(place) => local(&self.field_at(place).name),
            Need::Kept(place) => {
                let state = snake_case(&self.model.states[place.state].name);
                format_ident!("__kept_{state}_{}", self.field_at(place).name, span = proc_macro2::Span::call_site())
            }
            Need::History => format_ident!("__history"),
            Need::Context => format_ident!("__cx"),
        }
    }

    fn need_type(&self, need: Need) -> TokenStream {
        let state = &self.state_type;
        let context = self.context_type();
        match need {
            Need::Field(place) | Need::Kept(place) => {
                let ty = &self.field_at(place).ty;
                if need == Need::Field(place) { quote!(&#ty) } else { quote!(__fsm::Option<&#ty>) }
            }
            Need::History => quote!(&[__fsm::Option<#state>]),
            Need::Context => quote!(&mut #context),
        }
    }

    /// A call that builds `slot`, with `supply` for each of its needs.
    fn call_build(&self, slot: SlotId, route: &TokenStream, supply: &dyn Fn(Need) -> TokenStream) -> TokenStream {
        let owner = self.turbofish(&as_generated(&self.model.owner.name));
        let build = self.slot_method(slot, "build");
        let supplies = self.needs(slot).iter().map(|need| supply(*need)).collect::<Vec<_>>();
        quote!(#owner::#build(#route, #(#supplies),*))
    }

    /// The private function that builds the content of `slot` on the way to a target.
    pub(super) fn build_function(&self, id: SlotId) -> TokenStream {
        let slot = &self.layout.slots[id];
        let by_default = self.model.states[slot.owner].initial.unwrap_or(slot.states[0]);
        let arms = slot
            .states
            .iter()
            .filter(|state| **state != by_default)
            .map(|state| {
                let inside = self.model.subtree(*state).map(|inner| self.state(inner)).collect::<Vec<_>>();
                let build = self.build_state(*state, false);
                let lints = self.lints_in(*state);
                quote!(#lints #(#inside)|* => { #build })
            })
            .collect::<Vec<_>>();
        let aim = match self.layout.remembered.binary_search(&slot.owner).map(number) {
            Ok(record) => {
                let owner = self.state(slot.owner);
                quote!(__route.recall(#owner, __history[#record]))
            }
            Err(_) => quote!(__route.target),
        };
        let default = self.build_state(by_default, false);
        let lints = self.lints_in(by_default);
        let body =
            if slot.states.len() == 1 { default } else { quote!(match #aim { #(#arms)* #lints _ => { #default } }) };
        let needs = self.needs(id);
        let names = needs.iter().map(|need| self.need_name(*need)).collect::<Vec<_>>();
        let types = needs.iter().map(|need| self.need_type(*need)).collect::<Vec<_>>();
        let name = self.slot_method(id, "build");
        let result = self.applied(&self.draft_type(id));
        let state = &self.state_type;
        let arguments = self.arguments_type();
        quote! {
            #[inline]
            fn #name(__route: &mut __fsm::Route<#state, #arguments>, #(#names: #types),*) -> #result {
                #body
            }
        }
    }

    /// The content of the top slot in a machine that has not started: no target, no context, nothing kept.
    pub(super) fn first_states(&self) -> TokenStream {
        self.first_in(TOP)
    }

    fn first_in(&self, slot: SlotId) -> TokenStream {
        let slot = &self.layout.slots[slot];
        let build = self.build_state(self.model.states[slot.owner].initial.unwrap_or(slot.states[0]), true);
        quote!({ #build })
    }

    /// The content of the top slot in a machine that starts at once, at the end of `__route`.
    pub(super) fn starting_states(&self) -> TokenStream {
        let remembered = number(self.layout.remembered.len());
        let build = self.call_build(TOP, &quote!(&mut __route), &|need| match need {
            Need::Field(place) => {
                let name = local(&self.field_at(place).name);
                quote!(&#name)
            }
            Need::History => quote!(&[__fsm::None; #remembered]),
            Need::Kept(_) | Need::Context => quote!(__fsm::None),
        });
        if self.keeps_in(TOP) { quote!(#build.finish(&mut __kept)) } else { build }
    }

    /// Statements that end in the variant of `state`. In a first state, everything is a local variable.
    fn build_state(&self, id: StateId, is_first: bool) -> TokenStream {
        let state = &self.model.states[id];
        let is_reference =
            |place: Place| !is_first && (place.state != id || self.field_at(place).kind == FieldKind::Keep);
        let is_draft = !is_first && self.keeps_in(self.layout.home[id]);
        let mut statements = TokenStream::new();
        let mut parts = Vec::new();
        if self.has_fields(id) {
            statements.extend(self.given_arguments(id).filter(|_| !is_first));
            statements.extend(
                (0..state.fields.len())
                    .map(|field| self.build_field(id, field, is_first, &is_reference))
                    .collect::<Vec<_>>(),
            );
            let value = |field: &Field| match field.kind {
                FieldKind::Keep if !is_first => fresh(field).into_token_stream(),
                _ => local(&field.name).into_token_stream(),
            };
            let values = state.fields.iter().map(value).collect::<Vec<_>>();
            let fields = if is_draft && self.keeps(id) { quote!((#(#values,)*)) } else { self.new_fields(id, value) };
            parts.push(quote!(fields: #fields));
        }
        parts.extend(self.has_clock(id).then(|| quote!(clock: __fsm::Default::default())));
        // The inner slots come first, since they borrow the fields.
        let inner = self.layout.inner[id].iter().map(|&slot| {
            let supply = |need| match (need, self.need_name(need)) {
                (Need::Field(place), name) if !is_reference(place) => quote!(&#name),
                (_, name) => quote!(#name),
            };
            let content = if is_first { self.first_in(slot) } else { self.call_build(slot, &quote!(__route), &supply) };
            let field = self.slot_field(slot);
            quote!(#field: #content)
        });
        let ty = if is_draft { self.draft_type(self.layout.home[id]) } else { self.slot_type(self.layout.home[id]) };
        let name = as_generated(&state.name);
        let parts = inner.chain(parts).collect::<Vec<_>>();
        if parts.is_empty() { quote!(#ty::#name) } else { quote!(#statements #ty::#name { #(#parts),* }) }
    }

    /// Binds each argument that the route has for `state`. One with a default is an `Option`.
    fn given_arguments(&self, id: StateId) -> Option<TokenStream> {
        let state = &self.model.states[id];
        let names = state.arguments().map(|field| as_generated(&field.name)).collect::<Vec<_>>();
        let given = state.arguments().map(fresh).collect::<Vec<_>>();
        let ty = self.hidden_type(ROOT, "Arguments");
        let variant = as_generated(&state.name);
        let name = self.state(id);
        let nothing = given.iter().map(|_| quote!(__fsm::None)).collect::<Vec<_>>();
        let otherwise =
            if state.required_argument().is_some() { quote!(__fsm::not_active()) } else { quote!((#(#nothing,)*)) };
        (!names.is_empty()).then(|| {
            quote! {
                let (#(#given,)*) = match __route.arguments_of(#name) {
                    __fsm::Some(#ty::#variant { #(#names: #given),* }) => (#(#given,)*),
                    _ => #otherwise,
                };
            }
        })
    }

    fn build_field(
        &self,
        state: StateId,
        position: usize,
        is_first: bool,
        is_reference: &dyn Fn(Place) -> bool,
    ) -> TokenStream {
        let field = &self.model.states[state].fields[position];
        let name = local(&field.name);
        let fresh = fresh(field);
        let ty = self.field_type(field);
        let Some(value) = field.value else {
            return if is_first { quote!(let #name: #ty = __fsm::not_active();) } else { quote!(let #name = #fresh;) };
        };
        let mut value = self.initialiser(value, is_reference);
        if !is_first && !self.model.is_first(state) {
            value = self.with_context(value);
        }
        let kept = self.need_name(Need::Kept(Place { state, member: Member::Field(position) }));
        match field.kind {
            FieldKind::Argument if !is_first => {
                quote!(let #name: #ty = match #fresh { __fsm::None => #value, __fsm::Some(given) => given };)
            }
            FieldKind::Keep if !is_first => quote! {
                let #fresh: __fsm::Option<#ty> = if #kept.is_some() { __fsm::None } else { __fsm::Some(#value) };
                let #name = __fsm::kept_or_fresh(#kept, &#fresh);
            },
            _ => quote!(let #name: #ty = #value;),
        }
    }

    pub(super) fn initialiser(&self, code: usize, is_reference: &dyn Fn(Place) -> bool) -> TokenStream {
        let code = &self.model.code[code];
        self.render(code, &code.pieces, Mode::Variables(is_reference))
    }

    /// The body of `fsm_replace` for one slot.
    pub(super) fn replace(&self, id: SlotId) -> TokenStream {
        let slot = &self.layout.slots[id];
        let this = this();
        let machine = self.machine_of(&this);
        let records = self.layout.remembered.iter().enumerate().filter(|(_, state)| slot.range.contains(state));
        let records = records
            .map(|(record, state)| {
                let record = number(record);
                let pattern = self.part_pattern(*state, &quote!(inner));
                quote!(if let #pattern = &#machine.active { #machine.history[#record] = __fsm::Some(inner.state()); })
            })
            .collect::<Vec<_>>();
        let needs = self.needs(id);
        let read = needs.iter().filter_map(|need| if let Need::Field(place) = need { Some(*place) } else { None });
        let binding = self.binding(&this, &read.collect(), false);
        let build = self.call_build(id, &quote!(&mut __route), &|need| match need {
            Need::Field(place) => {
                let holder = self.bound(&this, place);
                let name = as_generated(&self.field_at(place).name);
                quote!(&#holder.#name)
            }
            Need::Kept(place) => {
                let name = as_generated(&self.field_at(place).name);
                let kept = self.kept_field(place.state);
                let active = self.part_pattern(place.state, &quote!(fields));
                quote!(match &#machine.active {
                    #active => __fsm::Some(&fields.#name),
                    _ => #machine.kept.#kept.as_ref().map(|kept| &kept.#name),
                })
            }
            Need::History => quote!(&#machine.history),
            Need::Context => quote!(__cx),
        });
        let field = self.slot_field(id);
        let find = if id == TOP {
            quote!(let __old = &mut #machine.active;)
        } else {
            let pattern = self.part_pattern(slot.owner, &quote!(#field: __old));
            quote!(let #pattern = &mut #machine.active else { __fsm::not_active() };)
        };
        let ty = self.slot_type(id);
        let swap = if self.keeps_in(id) {
            quote! {
                let __left = __fsm::mem::replace(__old, #ty::__Vacant(__fsm::PhantomData)).stash(&mut #machine.kept);
                *__old = __new.finish(&mut #machine.kept);
            }
        } else {
            quote!(*__old = __new;)
        };
        let renewal = self.renew_providers(id);
        quote!(#(#records)* #binding let __new = #build; #renewal #find #swap)
    }
}

/// The variable for a given argument, or for a kept field's first value.
fn fresh(field: &Field) -> Ident {
    format_ident!("__new_{}", field.name, span = proc_macro2::Span::call_site())
}
