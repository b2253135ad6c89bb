//! `Serialize` for the machine, and the methods through which the runtime sees each of its parts.

use proc_macro2::TokenStream;
use quote::quote;

use super::{owners_with, serde_impl, states_with};
use crate::emit::class::{kept, patterns, stacks, start_in};
use crate::lower::class::Direction::Save;
use crate::lower::class::{Class, Part};
use crate::model::{ROOT, StateId};

pub fn impls(class: &Class) -> TokenStream {
    let (state, machine) = (&class.names.state_type, class.names.machine_type());
    let methods = class.parts.of_machine.iter().map(|part| methods(class, *part));
    let (clock, every, sequence) = (clock(class), every(class), sequence(class));
    let save = serde_impl(
        class,
        Save,
        &quote!(Save),
        &machine,
        &quote!(type State = #state; #clock #every #sequence #(#methods)*),
    );
    let serialize = writer(&quote!(serialize), None, &quote!(__saves::save_machine(self, __to)));
    let serialize = serde_impl(class, Save, &quote!(Serialize), &machine, &serialize);
    quote!(#save #serialize)
}

/// The methods for one part of the machine.
fn methods(class: &Class, part: Part) -> TokenStream {
    let state = &class.names.state_type;
    match part {
        Part::Active => [child(class), suspended(class), fields(class)].into_iter().flatten().collect(),
        Part::History => quote!(fn history(&self) -> &[__fsm::Option<#state>] { &self.history }),
        Part::Kept => kept(class),
        Part::Held => held(class),
        Part::StartIn => start_in(class),
        Part::Queue => {
            quote! { fn started(&self) -> __fsm::bool { self.queue.started() } fn is_torn(&self) -> __fsm::bool { self.queue.is_torn() } }
        }
        // The methods for the states' own serve these too.
        Part::Clock | Part::Every(_) | Part::Sequence => TokenStream::new(),
        Part::Fields | Part::Inner(_) | Part::Stack(_) | Part::Synced | Part::Journal => TokenStream::new(),
    }
}

/// A method that writes something to `__to`.
fn writer(name: &TokenStream, parameter: Option<TokenStream>, body: &TokenStream) -> TokenStream {
    quote! {
        fn #name<__W: __saves::Serializer>(&self, #parameter __to: __W) -> __fsm::Result<__W::Ok, __W::Error> { #body }
    }
}

fn serialize(value: &TokenStream) -> TokenStream {
    quote!(__saves::Serialize::serialize(#value, __to))
}

/// A `match` whose arms cover all that the runtime asks for. `None` if it never asks.
fn partial_match(value: &TokenStream, arms: impl Iterator<Item = TokenStream>) -> Option<TokenStream> {
    let arms: Vec<_> = arms.collect();
    (!arms.is_empty()).then(|| quote!(match #value { #(#arms,)* _ => __fsm::not_active() }))
}

/// An arm for a `match` on a key and `&self.active`, which gives `value` with a part of `state` bound.
fn arm(class: &Class, key: &TokenStream, state: StateId, part: &TokenStream, value: &TokenStream) -> TokenStream {
    if class.model.can_be_suspended(state) {
        let find =
            stacks::find(class, (&quote!(self), None), state, &quote!(#part,), (value, &quote!(__fsm::not_active())));
        return quote!((#key, _) => #find);
    }
    let pattern = patterns::part(class, state, part);
    quote!((#key, #pattern) => #value)
}

fn child(class: &Class) -> Option<TokenStream> {
    let Class { model, names, .. } = class;
    let arms = model.state_ids().filter(|state| !model.states[*state].is_region).map(|state| {
        let (parent, name) = (model.states[state].parent, names.state(state));
        let (key, pattern) = (names.body(parent), patterns::active(class, state));
        if !model.can_be_suspended(parent) {
            return quote!((#key, #pattern) => #name);
        }
        let variant = patterns::variant(class, state);
        let results = (&quote!(::core::matches!(inner, #variant { .. })), &quote!(false));
        let is_active = stacks::find(class, (&quote!(self), None), parent, &quote!(inner,), results);
        quote!((#key, _) if #is_active => #name)
    });
    let (state, body) = (&names.state_type, partial_match(&quote!((__owner, &self.active)), arms)?);
    Some(quote!(fn child(&self, __owner: __fsm::Option<#state>) -> #state { #body }))
}

fn suspended(class: &Class) -> Option<TokenStream> {
    let Class { model, names, .. } = class;
    let nth = |stack| quote!(#stack.get(__height).map(|content| content.state()));
    let arms = (ROOT..model.states.len()).filter(|owner| model.states[*owner].has_stack).map(|owner| {
        let (own, key) = (nth(quote!(self.suspended)), names.body(owner));
        if owner == ROOT {
            quote!((#key, _) => #own)
        } else {
            arm(class, &key, owner, &quote!(suspended), &nth(quote!(suspended)))
        }
    });
    let (state, body) = (&names.state_type, partial_match(&quote!((__owner, &self.active)), arms)?);
    Some(
        quote!(fn suspended(&self, __owner: __fsm::Option<#state>, __height: __fsm::usize) -> __fsm::Option<#state> { #body }),
    )
}

fn clock(class: &Class) -> Option<TokenStream> {
    let own = class.parts.machine_has(Part::Clock).then(|| quote!((__fsm::None, _) => &self.clock));
    let arms = states_with(class, Save, Part::Clock)
        .map(|state| arm(class, &class.names.body(state), state, &quote!(clock), &quote!(clock)));
    let body = partial_match(&quote!((__owner, &self.active)), own.into_iter().chain(arms))?;
    let (state, time) = (&class.names.state_type, &class.names.time_type);
    Some(quote!(fn clock(&self, __owner: __fsm::Option<#state>) -> &__saves::AnyClock<#time> { #body }))
}

/// A reference to a part of `owner`, which is active or suspended.
fn part_of(class: &Class, owner: StateId, part: Part) -> TokenStream {
    let field = part.name(&class.layout);
    if owner == ROOT {
        return quote!(&self.#field);
    }
    stacks::find(class, (&quote!(self), None), owner, &quote!(#field,), (&quote!(#field), &quote!(__fsm::not_active())))
}

fn every(class: &Class) -> Option<TokenStream> {
    let arms = owners_with(class, Save, Part::Every(0)).flat_map(|state| {
        (0..class.rules.everys[state].len()).map(move |position| {
            let (owner, clock) = (class.names.body(state), part_of(class, state, Part::Every(position)));
            quote!((#owner, #position) => #clock)
        })
    });
    let body = partial_match(&quote!((__owner, __position)), arms)?;
    let (state, time) = (&class.names.state_type, &class.names.time_type);
    Some(
        quote!(fn every(&self, __owner: __fsm::Option<#state>, __position: __fsm::usize) -> &__fsm::ClockWith<#time, 1> { #body }),
    )
}

fn sequence(class: &Class) -> Option<TokenStream> {
    let arms = owners_with(class, Save, Part::Sequence).map(|state| {
        let (owner, sequence) = (class.names.body(state), part_of(class, state, Part::Sequence));
        quote!(#owner => { let __it = #sequence; __saves::save_sequence(&__it.frame, &__it.awaited, __to) })
    });
    let (state, body) = (&class.names.state_type, partial_match(&quote!(__owner), arms)?);
    Some(writer(&quote!(sequence), Some(quote!(__owner: __fsm::Option<#state>,)), &body))
}

fn fields(class: &Class) -> Option<TokenStream> {
    let arms = states_with(class, Save, Part::Fields)
        .map(|state| arm(class, &class.names.state(state), state, &quote!(fields), &serialize(&quote!(fields))));
    let (state, body) = (&class.names.state_type, partial_match(&quote!((__state, &self.active)), arms)?);
    Some(writer(&quote!(fields), Some(quote!(__state: #state,)), &body))
}

fn kept(class: &Class) -> TokenStream {
    let state = &class.names.state_type;
    let (names, fields): (Vec<_>, Vec<_>) =
        states_with(class, Save, Part::Kept).map(|state| (class.names.state(state), kept::field(class, state))).unzip();
    let (all, write) = (kept::struct_name(class, ROOT), serialize(&quote!(__kept)));
    let arms = names
        .iter()
        .zip(&fields)
        .map(|(name, field)| quote!((#name, #all { #field: __fsm::Some(__kept), .. }) => #write));
    let Some(body) = partial_match(&quote!((__state, &self.kept)), arms) else { return TokenStream::new() };
    let kept = writer(&quote!(kept), Some(quote!(__state: #state,)), &body);
    quote! {
        fn keeps(&self, __state: #state) -> __fsm::bool {
            match __state { #(#names => self.kept.#fields.is_some(),)* _ => false }
        }
        #kept
    }
}

fn held(class: &Class) -> TokenStream {
    let fields = class.components.held.iter().map(|(_, field)| field);
    let held = writer(&quote!(held), None, &serialize(&quote!(&self.held)));
    quote! {
        fn holds(&self, __component: __fsm::usize) -> __fsm::bool { [#(self.held.#fields.is_some()),*][__component] }
        #held
    }
}

fn start_in(class: &Class) -> TokenStream {
    let (state, waiting) = (&class.names.state_type, start_in::enum_name(class));
    let arms = states_with(class, Save, Part::StartIn).map(|state| {
        let (variant, write) = (class.names.variant(state), serialize(&quote!(__given)));
        quote!(__fsm::Some(#waiting::#variant(__given)) => #write)
    });
    let body = partial_match(&quote!(self.start_in.as_ref().and_then(|target| target.arguments.as_ref())), arms);
    let arguments = body.map(|body| writer(&quote!(arguments), None, &body));
    quote! {
        fn start_in(&self) -> __fsm::Option<(#state, __fsm::bool)> {
            self.start_in.as_ref().map(|target| (target.state, target.arguments.is_some()))
        }
        #arguments
    }
}
