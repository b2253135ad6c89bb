//! Builds the fields of the states being entered, and swaps them in.
//!
//! Initialisers run before the states around them, or even the struct, exist. So they get what they read as
//! variables: `self.speed` becomes `self_speed`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::{body, components, context, finding, patterns, targets, types};
use crate::emit::spelling::{number, tuple};
use crate::lower::class::{Class, Input, Part, Slot, SlotId, TOP};
use crate::model::{Field, FieldKind, Member, Place, StateId};
use crate::tokens::{as_generated, snake_case};

/// The variable for a given argument, or for a kept field's first value.
fn fresh(field: &Field) -> Ident {
    format_ident!("__new_{}", field.name, span = Span::call_site())
}

fn field_at<'c>(class: &'c Class, place: Place) -> &'c Field {
    let fields = &class.model.states[place.state].fields;
    &fields[if let Member::Field(position) = place.member { position } else { 0 }]
}

fn input_name(class: &Class, input: Input) -> Ident {
    match input {
        Input::Field(place) => types::initialiser_variable(&field_at(class, place).name),
        Input::Kept(place) => {
            let state = snake_case(&class.model.states[place.state].name);
            format_ident!("__kept_{state}_{}", field_at(class, place).name, span = Span::call_site())
        }
        Input::History => format_ident!("__history"),
        Input::Context => format_ident!("__cx"),
    }
}

fn input_type(class: &Class, input: Input) -> TokenStream {
    let state = &class.names.state_type;
    let context = context::wrapper_type(class);
    match input {
        Input::Field(place) | Input::Kept(place) => {
            let ty = &field_at(class, place).ty;
            if input == Input::Field(place) { quote!(&#ty) } else { quote!(__fsm::Option<&#ty>) }
        }
        Input::History => quote!(&[__fsm::Option<#state>]),
        Input::Context => quote!(&mut #context),
    }
}

/// A call that builds `slot`, with what `supply` gives for each of its inputs.
fn call(class: &Class, slot: SlotId, route: &TokenStream, supply: impl Fn(Input) -> TokenStream) -> TokenStream {
    let owner = class.names.owner_path();
    let build = class.layout.slots[slot].method("build");
    let supplies = class.build_inputs[slot].iter().copied().map(supply);
    quote!(#owner::#build(#route #(, #supplies)*))
}

/// The private function that builds the content of a slot on the way to a target.
pub fn function(class: &Class, id: SlotId) -> TokenStream {
    let Class { model, names, layout, .. } = class;
    let slot = &layout.slots[id];
    let arms = slot.states.iter().filter(|state| **state != slot.initial).map(|&state| {
        let inside = model.subtree(state).map(|inner| names.state(inner));
        let lints = types::lints_in(class, state);
        let build = Builder::on_route(class).state(state);
        quote!(#lints #(#inside)|* => { #build })
    });
    let wanted = layout.record_of(slot.owner).map(number).map_or(quote!(__route.target), |record| {
        let owner = names.state(slot.owner);
        quote!(__route.recall(#owner, __history[#record]))
    });
    let lints = types::lints_in(class, slot.initial);
    let initial = Builder::on_route(class).state(slot.initial);
    let body =
        if slot.states.len() == 1 { initial } else { quote!(match #wanted { #(#arms)* #lints _ => { #initial } }) };
    let inputs = class.build_inputs[id].iter().map(|input| input_name(class, *input));
    let types = class.build_inputs[id].iter().map(|input| input_type(class, *input));
    let name = slot.method("build");
    let result = names.applied(&slot.draft_type());
    let state = &names.state_type;
    let arguments = targets::arguments_type(class);
    quote! {
        #[inline]
        fn #name(__route: &mut __fsm::Route<#state, #arguments> #(, #inputs: #types)*) -> #result {
            #body
        }
    }
}

/// The content of `slot` in a machine that has not started: no target, no context, nothing kept.
pub fn first_states(class: &Class, slot: SlotId) -> TokenStream {
    let build = Builder { class, is_first: true }.state(class.layout.slots[slot].initial);
    quote!({ #build })
}

/// The content of the outermost slot in a machine that starts at once, at the end of `__route`.
pub fn starting_states(class: &Class) -> TokenStream {
    let records = number(class.layout.remembered.len());
    let build = call(class, TOP, &quote!(&mut __route), |input| match (input, input_name(class, input)) {
        (Input::Field(_), name) => quote!(&#name),
        (Input::History, _) => quote!(&[__fsm::None; #records]),
        (Input::Kept(_) | Input::Context, _) => quote!(__fsm::None),
    });
    if class.layout.slots[TOP].keeps { quote!(#build.finish(&mut __kept)) } else { build }
}

struct Builder<'c> {
    class: &'c Class<'c>,
    /// Whether it builds the first states of a machine, in one function, so that every field is a local variable.
    is_first: bool,
}

impl<'c> Builder<'c> {
    fn on_route(class: &'c Class<'c>) -> Self {
        Self { class, is_first: false }
    }

    /// Whether the variable for `place` is a reference while `state` is being built.
    fn is_reference(&self, state: StateId, place: Place) -> bool {
        !self.is_first && (place.state != state || field_at(self.class, place).kind == FieldKind::Keep)
    }

    /// Statements that end in the variant of `state`.
    fn state(&self, id: StateId) -> TokenStream {
        let Class { names, layout, parts, model, .. } = self.class;
        let slot = layout.slot_of(id);
        let ty = if self.is_first { slot.ty.clone() } else { slot.draft_type() };
        let name = names.variant(id);
        if parts.of_state[id].is_empty() {
            return quote!(#ty::#name);
        }
        let count = if parts.state_has(id, Part::Fields) { model.states[id].fields.len() } else { 0 };
        let given = self.given_arguments(id);
        let fields = (0..count).map(|position| self.field(id, position));
        // The inner slots come first, since they borrow the fields.
        let (inner, own): (Vec<_>, Vec<_>) = parts.of_state[id].iter().partition(|part| matches!(part, Part::Inner(_)));
        let members = inner.iter().chain(&own).map(|part: &Part| part.name(layout));
        let values = inner.iter().chain(&own).map(|part| self.part(id, *part));
        quote!(#given #(#fields)* #ty::#name { #(#members: #values),* })
    }

    fn part(&self, state: StateId, part: Part) -> TokenStream {
        let class = self.class;
        let value = |field: &Field| match field.kind {
            FieldKind::Keep if !self.is_first => fresh(field).into_token_stream(),
            _ => types::initialiser_variable(&field.name).into_token_stream(),
        };
        match part {
            Part::Inner(slot) if self.is_first => first_states(class, slot),
            Part::Inner(slot) => call(class, slot, &quote!(__route), |input| match (input, input_name(class, input)) {
                (Input::Field(place), name) if !self.is_reference(state, place) => quote!(&#name),
                (_, name) => quote!(#name),
            }),
            Part::Fields if !self.is_first && class.layout.keeps(state) => {
                tuple(class.model.states[state].fields.iter().map(value))
            }
            Part::Fields => types::new_fields(class, state, value),
            _ => quote!(__fsm::Default::default()),
        }
    }

    /// Binds each argument that the route has for `state`. One with a default is an `Option`.
    fn given_arguments(&self, id: StateId) -> Option<TokenStream> {
        let state = &self.class.model.states[id];
        if self.is_first || state.arguments().len() == 0 {
            return None;
        }
        let variables: Vec<_> = state.arguments().map(fresh).collect();
        let values = |count: usize| {
            let each = state.arguments().zip(&variables).enumerate();
            tuple(each.map(|(position, (argument, variable))| match argument.value {
                _ if position >= count => quote!(__fsm::None),
                Some(_) => quote!(__fsm::Some(#variable)),
                None => quote!(#variable),
            }))
        };
        let lists = state.argument_counts().map(|count| targets::arguments(self.class, id, &variables[..count]));
        let results = state.argument_counts().map(values);
        let otherwise = if state.required_argument().is_some() { quote!(__fsm::not_active()) } else { values(0) };
        let name = self.class.names.state(id);
        let variables = tuple(&variables);
        Some(quote! {
            let #variables = match __route.arguments_of(#name) { #(__fsm::Some(#lists) => #results,)* _ => #otherwise };
        })
    }

    fn field(&self, state: StateId, position: usize) -> TokenStream {
        let class = self.class;
        let field = &class.model.states[state].fields[position];
        let name = types::initialiser_variable(&field.name);
        let fresh = fresh(field);
        let ty = class.names.without_self(&field.ty);
        let Some(value) = field.value else {
            return if self.is_first {
                quote!(let #name: #ty = __fsm::not_active();)
            } else {
                quote!(let #name = #fresh;)
            };
        };
        let mut value = body::initialiser(class, value, &|place| self.is_reference(state, place));
        if !self.is_first && !class.model.is_first(state) {
            value = context::in_scope(class, value);
        }
        let kept = input_name(class, Input::Kept(Place { state, member: Member::Field(position) }));
        match field.kind {
            FieldKind::Argument if !self.is_first => {
                quote!(let #name: #ty = match #fresh { __fsm::None => #value, __fsm::Some(given) => given };)
            }
            FieldKind::Keep if !self.is_first => quote! {
                let #fresh: __fsm::Option<#ty> = if #kept.is_some() { __fsm::None } else { __fsm::Some(#value) };
                let #name = __fsm::kept_or_fresh(#kept, &#fresh);
            },
            _ => quote!(let #name: #ty = #value;),
        }
    }
}

/// The engine's `fsm_replace`. Each slot's part goes into `items`, so that a rule inlines only the part that it needs.
pub fn engine_method(class: &Class, items: &mut TokenStream) -> TokenStream {
    let state = &class.names.state_type;
    let arguments = targets::arguments_type(class);
    let context = context::wrapper_type(class);
    let parameters = quote!(__route: __fsm::Route<#state, #arguments>, __cx: &mut #context);
    let calls = class.layout.slots.iter().enumerate().map(|(id, slot)| {
        let method = slot.method("replace");
        let body = replace(class, id);
        items.extend(quote!(#[inline] fn #method(&mut self, mut #parameters) { #body }));
        (id, quote!(self.#method(__route, __cx);))
    });
    let body = patterns::match_slot(class, calls.collect());
    quote!(#[inline(always)] fn fsm_replace(&mut self, __slot: __fsm::Slot, #parameters) { #body })
}

fn replace(class: &Class, id: SlotId) -> TokenStream {
    let Class { names, layout, .. } = class;
    let slot = &layout.slots[id];
    let machine = names.machine();
    let this = format_ident!("self");
    let read = class.build_inputs[id].iter().filter_map(|input| match input {
        Input::Field(place) => Some(*place),
        _ => None,
    });
    let binding = body::binding(class, &this, &read.collect(), false);
    let build = call(class, id, &quote!(&mut __route), |input| match input {
        Input::Field(place) => {
            let holder = body::bound(class, &this, place);
            let name = as_generated(&field_at(class, place).name);
            quote!(&#holder.#name)
        }
        Input::Kept(place) => {
            let name = as_generated(&field_at(class, place).name);
            let kept = types::kept_field(class, place.state);
            let in_state = quote!(__fsm::Some(&fields.#name));
            let put_away = quote!(#machine.kept.#kept.as_ref().map(|kept| &kept.#name));
            finding::find(class, (&machine, None), place.state, &quote!(fields,), (&in_state, &put_away))
        }
        Input::History => quote!(&#machine.history),
        Input::Context => quote!(__cx),
    });
    let records = records(class, slot);
    let swap = components::around_replacement(class, slot, &swap(class, id));
    quote!(#records #binding let __new = #build; #swap)
}

/// Notes the child of each remembered state in `slot`. Of a stack that is the bottom one.
///
/// A note is read only once its state has been left, so it does no harm to take one too early.
pub fn records(class: &Class, slot: &Slot) -> TokenStream {
    let machine = class.names.machine();
    let left = class.layout.remembered.iter().enumerate().filter(|(_, state)| slot.range.contains(state));
    let records = left.map(|(record, &state)| {
        let (parts, child) = match class.model.states[state].has_stack {
            true => (quote!(inner, suspended,), quote!(suspended.get(0).unwrap_or(inner))),
            false => (quote!(inner,), quote!(inner)),
        };
        let record = number(record);
        let note = quote!(#machine.history[#record] = __fsm::Some(#child.state()));
        finding::find(class, (&machine, None), state, &parts, (&note, &quote!({})))
    });
    records.collect()
}

/// Puts `__new` in a slot. What was there is dropped last, when the machine is whole again.
fn swap(class: &Class, id: SlotId) -> TokenStream {
    let (slot @ Slot { ty, field, .. }, machine) = (&class.layout.slots[id], class.names.machine());
    let find = if slot.has_stack {
        finding::bind(class, id, Some(&quote!(mut)), &quote!(__fsm::not_active()))
    } else if id == TOP {
        quote!(let __old = &mut #machine.active;)
    } else {
        let pattern = patterns::part(class, slot.owner, &quote!(#field: __old));
        quote!(let #pattern = &mut #machine.active else { __fsm::not_active() };)
    };
    let vacate = quote!(__fsm::mem::replace(__old, #ty::__Vacant(__fsm::PhantomData)));
    let kept = quote!(&mut #machine.kept);
    let left = match (slot.has_stack, slot.keeps) {
        (false, false) => return quote!(#find *__old = __new;),
        (false, true) => quote!(#vacate.stash(#kept)),
        (true, false) => quote!(__stack.give_way(__fsm::mem::replace(__old, __new), __route.stacking, |left| left)),
        (true, true) => quote!(__stack.give_way(#vacate, __route.stacking, |left| left.stash(#kept))),
    };
    let fill = slot.keeps.then(|| quote!(*__old = __new.finish(#kept);));
    quote!(#find let __left = #left; #fill)
}
