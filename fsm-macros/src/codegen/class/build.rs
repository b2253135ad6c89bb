//! Builds the fields of the states being entered, and swaps them in.
//!
//! Initialisers run before the states around them, or even the struct, exist. So they get what they read as
//! variables: `self.speed` becomes `self_speed`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident};

use super::body::Mode;
use super::layout::{SlotId, TOP};
use super::{Class, this};
use crate::codegen::{number, ours};
use crate::lists::{Append, Convert, Gather, Set};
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

    fn needs(&self, slot: SlotId) -> Set<Need> {
        let range = &self.layout.slots[slot].range;
        let mut needs = Set::default();
        for state in range.clone() {
            for (position, field) in self.model.states[state].fields.iter().enumerate() {
                if field.kind == FieldKind::Keep {
                    needs.insert(Need::Kept(Place { state, member: Member::Field(position) }));
                }
                let Some(code) = field.value.map(|value| &self.model.code[value]) else { continue };
                for place in code.places.iter().filtered(|place| !range.contains(&place.state)) {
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
                if need == Need::Field(place) { code!(&#ty) } else { code!(__fsm::Option<&#ty>) }
            }
            Need::History => code!(&[__fsm::Option<#state>]),
            Need::Context => code!(&mut #context),
        }
    }

    /// A call that builds `slot`, with `supply` for each of its needs.
    fn call_build(&self, slot: SlotId, route: &TokenStream, supply: &dyn Fn(Need) -> TokenStream) -> TokenStream {
        let owner = self.turbofish(&ours(&self.model.owner.name));
        let build = self.slot_method(slot, "build");
        let supplies = self.needs(slot).iter().mapped(|need| supply(*need));
        code!(#owner::#build(#route, #(#supplies),*))
    }

    /// The private function that builds the content of `slot` on the way to a target.
    pub(super) fn build_function(&self, id: SlotId) -> TokenStream {
        let slot = &self.layout.slots[id];
        let by_default = self.model.states[slot.owner].initial.unwrap_or(slot.states[0]);
        let arms = slot.states.iter().filtered(|state| **state != by_default).mapped(|state| {
            let inside = self.model.subtree(*state).mapped(|inner| self.state(inner));
            let build = self.build_state(*state, false);
            let lints = self.lints_in(*state);
            code!(#lints #(#inside)|* => { #build })
        });
        let aim = match self.layout.remembered.binary_search(&slot.owner).map(number) {
            Ok(record) => {
                let owner = self.state(slot.owner);
                code!(__route.recall(#owner, __history[#record]))
            }
            Err(_) => code!(__route.target),
        };
        let default = self.build_state(by_default, false);
        let lints = self.lints_in(by_default);
        let body =
            if slot.states.len() == 1 { default } else { code!(match #aim { #(#arms)* #lints _ => { #default } }) };
        let needs = self.needs(id);
        let names = needs.iter().mapped(|need| self.need_name(*need));
        let types = needs.iter().mapped(|need| self.need_type(*need));
        let name = self.slot_method(id, "build");
        let result = self.applied(&self.draft_type(id));
        let state = &self.state_type;
        let arguments = self.arguments_type();
        code! {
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
        code!({ #build })
    }

    /// The content of the top slot in a machine that starts at once, at the end of `__route`.
    pub(super) fn starting_states(&self) -> TokenStream {
        let remembered = number(self.layout.remembered.len());
        let build = self.call_build(TOP, &code!(&mut __route), &|need| match need {
            Need::Field(place) => {
                let name = local(&self.field_at(place).name);
                code!(&#name)
            }
            Need::History => code!(&[__fsm::None; #remembered]),
            Need::Kept(_) | Need::Context => code!(__fsm::None),
        });
        if self.keeps_in(TOP) { code!(#build.finish(&mut __kept)) } else { build }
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
            statements.add(self.given_arguments(id).filter(|_| !is_first));
            statements
                .add((0..state.fields.len()).mapped(|field| self.build_field(id, field, is_first, &is_reference)));
            let value = |field: &Field| match field.kind {
                FieldKind::Keep if !is_first => fresh(field).into_token_stream(),
                _ => local(&field.name).into_token_stream(),
            };
            let values = state.fields.iter().mapped(value);
            let fields = if is_draft && self.keeps(id) { code!((#(#values,)*)) } else { self.new_fields(id, value) };
            parts.push(code!(fields: #fields));
        }
        parts.add(self.has_clock(id).then(|| code!(clock: __fsm::Default::default())));
        // The inner slots come first, since they borrow the fields.
        let inner = self.layout.inner[id].iter().map(|&slot| {
            let supply = |need| match (need, self.need_name(need)) {
                (Need::Field(place), name) if !is_reference(place) => code!(&#name),
                (_, name) => code!(#name),
            };
            let content = if is_first { self.first_in(slot) } else { self.call_build(slot, &code!(__route), &supply) };
            let field = self.slot_field(slot);
            code!(#field: #content)
        });
        let ty = if is_draft { self.draft_type(self.layout.home[id]) } else { self.slot_type(self.layout.home[id]) };
        let name = ours(&state.name);
        let parts = inner.chain(parts).list();
        if parts.is_empty() { code!(#ty::#name) } else { code!(#statements #ty::#name { #(#parts),* }) }
    }

    /// Binds each argument that the route has for `state`. One with a default is an `Option`.
    fn given_arguments(&self, id: StateId) -> Option<TokenStream> {
        let state = &self.model.states[id];
        let names = state.arguments().mapped(|field| ours(&field.name));
        let given = state.arguments().mapped(fresh);
        let ty = self.hidden_type(ROOT, "Arguments");
        let variant = ours(&state.name);
        let name = self.state(id);
        let nothing = given.iter().mapped(|_| code!(__fsm::None));
        let otherwise =
            if state.required_argument().is_some() { code!(__fsm::not_active()) } else { code!((#(#nothing,)*)) };
        (!names.is_empty()).then(|| {
            code! {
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
            return if is_first { code!(let #name: #ty = __fsm::not_active();) } else { code!(let #name = #fresh;) };
        };
        let mut value = self.initialiser(value, is_reference);
        if !is_first && !self.model.is_first(state) {
            value = self.with_context(value);
        }
        let kept = self.need_name(Need::Kept(Place { state, member: Member::Field(position) }));
        match field.kind {
            FieldKind::Argument if !is_first => {
                code!(let #name: #ty = match #fresh { __fsm::None => #value, __fsm::Some(given) => given };)
            }
            FieldKind::Keep if !is_first => code! {
                let #fresh: __fsm::Option<#ty> = if #kept.is_some() { __fsm::None } else { __fsm::Some(#value) };
                let #name = __fsm::kept_or_fresh(#kept, &#fresh);
            },
            _ => code!(let #name: #ty = #value;),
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
        let records = self.layout.remembered.iter().enumerate().filtered(|(_, state)| slot.range.contains(state));
        let records = records.mapped(|(record, state)| {
            let record = number(record);
            let pattern = self.part_pattern(*state, &code!(inner));
            code!(if let #pattern = &#machine.active { #machine.history[#record] = __fsm::Some(inner.state()); })
        });
        let needs = self.needs(id);
        let read = needs.iter().filter_map(|need| if let Need::Field(place) = need { Some(*place) } else { None });
        let binding = self.binding(&this, &read.list().gather(), false);
        let build = self.call_build(id, &code!(&mut __route), &|need| match need {
            Need::Field(place) => {
                let holder = self.bound(&this, place);
                let name = ours(&self.field_at(place).name);
                code!(&#holder.#name)
            }
            Need::Kept(place) => {
                let name = ours(&self.field_at(place).name);
                let kept = self.kept_field(place.state);
                let active = self.part_pattern(place.state, &code!(fields));
                code!(match &#machine.active {
                    #active => __fsm::Some(&fields.#name),
                    _ => #machine.kept.#kept.as_ref().map(|kept| &kept.#name),
                })
            }
            Need::History => code!(&#machine.history),
            Need::Context => code!(__cx),
        });
        let field = self.slot_field(id);
        let find = if id == TOP {
            code!(let __old = &mut #machine.active;)
        } else {
            let pattern = self.part_pattern(slot.owner, &code!(#field: __old));
            code!(let #pattern = &mut #machine.active else { __fsm::not_active() };)
        };
        let ty = self.slot_type(id);
        let swap = if self.keeps_in(id) {
            code! {
                let __left = __fsm::mem::replace(__old, #ty::__Vacant(__fsm::PhantomData)).stash(&mut #machine.kept);
                *__old = __new.finish(&mut #machine.kept);
            }
        } else {
            code!(*__old = __new;)
        };
        let renewal = self.renew_providers(id);
        code!(#(#records)* #binding let __new = #build; #renewal #find #swap)
    }
}

/// The variable for a given argument, or for a kept field's first value.
fn fresh(field: &Field) -> Ident {
    format_ident!("__new_{}", field.name, span = proc_macro2::Span::call_site())
}
