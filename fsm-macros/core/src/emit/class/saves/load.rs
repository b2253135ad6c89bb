//! `Deserialize` for the machine, and the draft in which the runtime puts it together.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::attributes::{initial_value, standalone_initialiser};
use super::{owners_with, serde_impl, states_with};
use crate::emit::class::{kept, patterns, start_in, storage};
use crate::emit::spelling::number;
use crate::lower::class::Direction::Load;
use crate::lower::class::{Class, Part, SlotId, TOP};
use crate::model::{ROOT, StateId};
use crate::tokens::name_of;

pub fn impls(class: &Class) -> TokenStream {
    let Class { names, parts, .. } = class;
    let (state, declaration, timers) = (&names.state_type, &names.declaration, number(class.saves.most_timers()));
    let (draft, any_fields) = (format_ident!("__Draft"), names.applied(&format_ident!("__Fields")));
    let (members, types): (Vec<_>, Vec<_>) = draft_members(class).unzip();
    let (fields_enum, methods) = (fields_enum(class), parts.of_machine.iter().map(|part| methods(class, *part)));
    let items = quote!(type State = #state; type Fields = #any_fields; #(#methods)*);
    let load = serde_impl(class, Load, &quote!(Load<'__de, #timers>), &names.applied(&draft), &items);

    let (path, records) = (names.turbofish(&draft), number(class.layout.remembered.len()));
    let keep_nothing = kept::nothing_kept(class).map(|declare| quote!(#declare __draft.kept = __fsm::Some(__kept);));
    let values = parts.of_machine.iter().map(|part| member(class, ROOT, *part));
    let deserialize = quote! {
        fn deserialize<__D: __saves::Deserializer<'__de>>(__from: __D) -> __fsm::Result<Self, __D::Error> {
            let __draft = &mut #path { #(#members: __fsm::None),* };
            #keep_nothing
            let __loaded = __saves::load_machine::<_, __D, #timers, #records>(__draft, __from)?;
            let __parts = &__loaded.parts;
            __saves::Ok(Self { #(#values),* })
        }
    };
    let deserialize = serde_impl(class, Load, &quote!(Deserialize<'__de>), &names.machine_type(), &deserialize);
    quote!(struct #draft #declaration { #(#members: __fsm::Option<#types>),* } #fields_enum #load #deserialize)
}

/// The slots that hold states, which leaves out the one around a machine's own regions.
fn slots(class: &Class) -> impl Iterator<Item = SlotId> {
    (0..class.layout.slots.len()).filter(|slot| class.layout.slots[*slot].states != [ROOT])
}

fn slot_member(slot: SlotId) -> Ident {
    format_ident!("slot_{slot}")
}

fn sequence_member(owner: StateId) -> Ident {
    format_ident!("sequence_{owner}")
}

fn stack_member(slot: SlotId) -> Ident {
    format_ident!("stack_{slot}")
}

/// The name and type of each of the user's values that waits in the draft.
fn draft_members(class: &Class) -> impl Iterator<Item = (Ident, TokenStream)> {
    let slots = slots(class).map(|slot| (slot_member(slot), storage::part_type(class, ROOT, Part::Inner(slot))));
    let stacks = self::slots(class).filter(|slot| class.layout.slots[*slot].has_stack);
    let stacks = stacks.map(|slot| (stack_member(slot), storage::part_type(class, ROOT, Part::Stack(slot))));
    let with_sequences = class.rules.of_sequence.keys();
    let sequences =
        with_sequences.map(|state| (sequence_member(*state), storage::part_type(class, *state, Part::Sequence)));
    slots.chain(stacks).chain(sequences).chain(class.parts.of_machine.iter().filter_map(|&part| match part {
        Part::Kept | Part::Held => Some((part.name(&class.layout), storage::part_type(class, ROOT, part))),
        Part::StartIn => Some((format_ident!("arguments"), start_in::arguments_type(class))),
        _ => None,
    }))
}

/// A part of `owner` in the literal of its variant, or of the machine.
fn member(class: &Class, owner: StateId, part: Part) -> TokenStream {
    let name = part.name(&class.layout);
    let take = |member: Ident| quote!(__saves::take(&mut __draft.#member));
    let value = match part {
        Part::Clock => quote!(__parts.clock()),
        Part::Fields => {
            let variant = class.names.variant(owner);
            quote!(match __parts.fields { __fsm::Some(__Fields::#variant(fields)) => fields, _ => __fsm::not_active() })
        }
        Part::Inner(slot) => take(slot_member(slot)),
        Part::Stack(slot) => {
            let stack = stack_member(slot);
            quote!(__draft.#stack.take().unwrap_or_default())
        }
        Part::Active if class.model.states[ROOT].has_regions() => variant(class, ROOT),
        Part::Active => take(slot_member(TOP)),
        Part::History => quote!(__fsm::LastChildren(__loaded.history)),
        Part::Kept | Part::Held => take(name.clone()),
        Part::StartIn => quote!(__loaded.start_in.map(|state| __fsm::Target::new(state, __draft.arguments.take()))),
        Part::Synced => quote!(__fsm::Synced::unknown()),
        Part::Every(position) => quote!(__parts.everys[#position]),
        // One that the save lacks has yet to start.
        Part::Sequence => {
            let member = sequence_member(owner);
            quote!(__draft.#member.take().unwrap_or_default())
        }
        Part::Journal => quote!(__fsm::Default::default()),
        Part::Queue => quote!(__fsm::Queue::new(__loaded.started)),
    };
    quote!(#name: #value)
}

fn variant(class: &Class, state: StateId) -> TokenStream {
    let members = class.parts.of_state[state].iter().map(|part| member(class, state, *part));
    let variant = patterns::variant(class, state);
    quote!(#variant { #(#members),* })
}

/// The methods that fill one part of the machine.
fn methods(class: &Class, part: Part) -> TokenStream {
    match part {
        Part::Active => [
            fields(class),
            sequence(class),
            initial_fields(class),
            Some(enter(class)),
            has_region(class),
            is_suspended(class),
        ]
        .into_iter()
        .flatten()
        .collect(),
        Part::Kept => kept(class),
        Part::Held => {
            let body = quote!(self.held = __fsm::Some(__saves::Deserialize::deserialize(__from)?); __saves::Ok(()));
            reader(&quote!(held), &quote!(&mut self), &quote!(()), &body)
        }
        Part::StartIn => arguments(class),
        // These hold nothing of the user's, so the runtime reads them by itself.
        Part::Clock | Part::Every(_) | Part::History | Part::Queue => TokenStream::new(),
        Part::Fields | Part::Inner(_) | Part::Stack(_) | Part::Synced | Part::Journal | Part::Sequence => {
            TokenStream::new()
        }
    }
}

/// A method that reads something from `__from`.
fn reader(name: &TokenStream, parameters: &TokenStream, result: &TokenStream, body: &TokenStream) -> TokenStream {
    quote! {
        fn #name<__D: __saves::Deserializer<'__de>>(#parameters, __from: __D) -> __fsm::Result<#result, __D::Error> {
            #body
        }
    }
}

fn fields_enum(class: &Class) -> TokenStream {
    let Class { model, names, parts, .. } = class;
    let variants = model.state_ids().filter(|state| parts.state_has(*state, Part::Fields)).map(|state| {
        let (variant, ty) = (names.variant(state), storage::part_type(class, state, Part::Fields));
        quote!(#variant(#ty))
    });
    let (declaration, vacant) = (&names.declaration, names.phantom.as_ref().map(|marker| quote!(__Vacant(#marker))));
    quote!(enum __Fields #declaration { #(#variants,)* #vacant })
}

fn fields(class: &Class) -> Option<TokenStream> {
    let (states, variants): (Vec<_>, Vec<_>) = states_with(class, Load, Part::Fields)
        .map(|state| (class.names.state(state), class.names.variant(state)))
        .unzip();
    let body = quote!(__saves::Ok(match __state {
        #(#states => __Fields::#variants(__saves::Deserialize::deserialize(__from)?),)*
        _ => __fsm::not_active(),
    }));
    let state = &class.names.state_type;
    (!states.is_empty()).then(|| reader(&quote!(fields), &quote!(__state: #state), &quote!(Self::Fields), &body))
}

fn sequence(class: &Class) -> Option<TokenStream> {
    let arms = owners_with(class, Load, Part::Sequence).map(|state| {
        let (owner, member, name) =
            (class.names.body(state), sequence_member(state), name_of(&class.model.states[state].name));
        quote!(#owner => self.#member = __fsm::Some(__saves::load_sequence(#name, __from)?),)
    });
    let (state, arms) = (&class.names.state_type, arms.collect::<TokenStream>());
    let body = quote!(match __owner { #arms _ => __fsm::not_active() } __saves::Ok(()));
    (!arms.is_empty())
        .then(|| reader(&quote!(sequence), &quote!(&mut self, __owner: __fsm::Option<#state>), &quote!(()), &body))
}

fn initial_fields(class: &Class) -> Option<TokenStream> {
    let Class { model, names, .. } = class;
    let can_start = |state: &StateId| {
        let fields = &model.states[*state].fields;
        model.is_entered_by_default(*state)
            && !fields.is_empty()
            && fields.iter().all(|field| standalone_initialiser(class, field).is_some())
    };
    let arms = model.state_ids().filter(can_start).map(|state| {
        let fields = storage::new_fields(class, state, |field| {
            let (owner, function) = (names.owner_path(), initial_value(class, state, field));
            quote!(#owner::#function())
        });
        let (name, variant) = (names.state(state), names.variant(state));
        quote!(#name => __fsm::Some(__Fields::#variant(#fields)),)
    });
    let (state, arms) = (&names.state_type, arms.collect::<TokenStream>());
    (!arms.is_empty()).then(|| {
        quote!(fn initial_fields(__state: #state) -> __fsm::Option<Self::Fields> {
            match __state { #arms _ => __fsm::None }
        })
    })
}

fn enter(class: &Class) -> TokenStream {
    let arms = class.model.state_ids().map(|state| {
        let (name, slot, variant) =
            (class.names.state(state), slot_member(class.layout.home[state]), variant(class, state));
        let stack = class.layout.slot_of(state).has_stack.then(|| stack_member(class.layout.home[state]));
        let suspended = stack.map(
            |stack| quote!(#name if __parts.is_suspended => __draft.#stack.get_or_insert_default().push(#variant),),
        );
        quote!(#suspended #name => __draft.#slot = __fsm::Some(#variant),)
    });
    let (state, timers) = (&class.names.state_type, number(class.saves.most_timers()));
    let parts = quote!(__saves::StateParts<Self::Fields, <#state as __saves::Saved>::Time, #timers>);
    quote! {
        fn enter(&mut self, __state: #state, __parts: #parts) {
            let __draft = self;
            match __state { #(#arms)* }
        }
    }
}

fn has_region(class: &Class) -> Option<TokenStream> {
    let Class { names, layout, .. } = class;
    let of_regions = layout.slots.iter().enumerate().filter(|(_, slot)| slot.namesake != slot.owner);
    let (regions, slots): (Vec<_>, Vec<_>) =
        of_regions.map(|(id, slot)| (names.state(slot.namesake), slot_member(id))).unzip();
    let state = &names.state_type;
    (!regions.is_empty()).then(|| {
        quote!(fn has_region(&self, __region: #state) -> __fsm::bool {
            match __region { #(#regions => self.#slots.is_some(),)* _ => false }
        })
    })
}

fn is_suspended(class: &Class) -> Option<TokenStream> {
    let stacks = slots(class).filter(|slot| class.layout.slots[*slot].has_stack).map(stack_member);
    let state = &class.names.state_type;
    class.model.has_stack.then(|| {
        quote!(fn is_suspended(&self, __state: #state) -> __fsm::bool {
            #(self.#stacks.as_ref().is_some_and(|stack| stack.has(|content| content.state() == __state)))||*
        })
    })
}

fn kept(class: &Class) -> TokenStream {
    let (states, fields): (Vec<_>, Vec<_>) =
        states_with(class, Load, Part::Kept).map(|state| (class.names.state(state), kept::field(class, state))).unzip();
    let body = quote!(match (__state, &mut self.kept) {
        #((#states, __fsm::Some(__kept)) => {
            __saves::Ok(__kept.#fields.replace(__saves::Deserialize::deserialize(__from)?).is_some())
        })*
        _ => __saves::ignore(__from).map(|()| false),
    });
    let state = &class.names.state_type;
    reader(&quote!(kept), &quote!(&mut self, __state: #state), &quote!(__fsm::bool), &body)
}

fn arguments(class: &Class) -> TokenStream {
    let Some(waiting) = start_in::enum_name(class) else { return TokenStream::new() };
    let (states, variants): (Vec<_>, Vec<_>) = states_with(class, Load, Part::StartIn)
        .map(|state| (class.names.state(state), class.names.variant(state)))
        .unzip();
    let body = quote! {
        match __state {
            #(#states => self.arguments = __fsm::Some(#waiting::#variants(__saves::Deserialize::deserialize(__from)?)),)*
            _ => __saves::ignore(__from)?,
        }
        __saves::Ok(self.arguments.is_some())
    };
    let state = &class.names.state_type;
    reader(&quote!(arguments), &quote!(&mut self, __state: #state), &quote!(__fsm::bool), &body)
}
