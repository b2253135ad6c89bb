//! How the types that hold the states are spelled. The modules that define and use them all build on this one.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::targets;
use crate::emit::hosting;
use crate::emit::spelling::{lint_levels, number};
use crate::lower::class::{Capacity, Class, Part, TOP};
use crate::model::{Field, ROOT, StateId, Stored, StoredType};
use crate::signatures::generic_name;
use crate::tokens::{as_generated, generated, name_of, snake_case, words};

/// The type of a part of `state`, or for the root of the machine.
pub fn part_type(class: &Class, state: StateId, part: Part) -> TokenStream {
    let Class { names, layout, .. } = class;
    let private = &names.private;
    let state_type = &names.state_type;
    let time = &names.time_type;
    match part {
        Part::Clock => {
            let timers = number(class.rules.timers[state].len());
            quote!(#private::ClockWith<#time, #timers>)
        }
        Part::Every(_) => quote!(#private::ClockWith<#time, 1>),
        Part::Sequence => sequence_type(class, state),
        Part::Fields => names.applied(&names.fields_type(state)),
        Part::Inner(slot) => names.applied(&layout.slots[slot].ty),
        Part::Active => names.applied(&layout.slots[TOP].ty),
        Part::Stack(slot) => {
            let content = names.applied(&layout.slots[slot].ty);
            let room = number(layout.slots[slot].states.len() - 1);
            quote!(#private::Stack<#content, #room>)
        }
        Part::History => {
            let records = number(layout.remembered.len());
            quote!(#private::LastChildren<#state_type, #records>)
        }
        Part::Kept => names.applied(&kept_struct(class, ROOT)),
        Part::StartIn => {
            let arguments = waiting_arguments(class);
            quote!(#private::Option<#private::Target<#state_type, #arguments>>)
        }
        Part::Held => names.applied(&names.hidden_type(ROOT, "Held")),
        Part::Synced => synced_type(class),
        Part::Buffered => {
            let event = &names.event_type;
            let room = Capacity::written(class.model, &class.regions);
            let kind = if let Capacity::Growing(_) = room { quote!(GrowingBuffer) } else { quote!(FixedBuffer) };
            let length = number(room.in_place());
            quote!(#private::#kind<#event, #time, #length>)
        }
        Part::Journal => quote!(#private::Journal<#state_type>),
        Part::Queue => {
            let requests = room_type(class);
            quote!(#private::Queue<#state_type, #requests>)
        }
    }
}

/// Where requests wait.
pub fn room_type(class: &Class) -> TokenStream {
    let names = class.names;
    let private = &names.private;
    let state = &names.state_type;
    let event = &names.event_type;
    let time = &names.time_type;
    let arguments = targets::arguments_type(class);
    match class.queue {
        Capacity::NoRoom => quote!(#private::NoRoom<#state, #arguments, #event, #time>),
        Capacity::Fixed(length) => {
            let length = number(length);
            quote!(#private::FixedRoom<#state, #arguments, #event, #time, #length>)
        }
        Capacity::Growing(length) => {
            let length = number(length);
            quote!(#private::GrowingRoom<#state, #arguments, #event, #time, #length>)
        }
    }
}

/// The marker that a struct of these fields needs, if they do not use all of the machine's generics.
pub fn marker_type<'c, 'f>(class: &'c Class, fields: impl IntoIterator<Item = &'f Field>) -> Option<&'c TokenStream> {
    let phantom = class.names.phantom.as_ref()?;
    let types = fields.into_iter().map(|field| &field.ty);
    let used = words(quote!(#(#types)*));
    let is_unused = |parameter: &syn::GenericParam| {
        !matches!(parameter, syn::GenericParam::Const(_)) && !used.contains(&name_of(generic_name(parameter)))
    };
    class.model.owner.generics.params.iter().any(is_unused).then_some(phantom)
}

/// The marker in a literal of, or a pattern for, a struct of these fields.
pub fn marker_value<'f>(class: &Class, fields: impl IntoIterator<Item = &'f Field>) -> Option<TokenStream> {
    marker_type(class, fields).map(|_| quote!(__marker: __fsm::PhantomData))
}

/// The fields of `state`, each with the value that `value` gives it.
pub fn new_fields(class: &Class, state: StateId, value: impl Fn(&Field) -> TokenStream) -> TokenStream {
    let name = class.names.fields_type(state);
    let fields = &class.model.states[state].fields;
    let members = fields.iter().map(|field| as_generated(&field.name));
    let values = fields.iter().map(value);
    let marker = marker_value(class, fields);
    quote!(#name { #(#members: #values,)* #marker })
}

/// The lint levels written on `state` and the states around it.
pub fn lints_in(class: &Class, state: StateId) -> TokenStream {
    let around: Vec<_> = class.model.outwards(state).collect();
    around.iter().rev().map(|state| lint_levels(&class.model.states[*state].attrs)).collect()
}

/// The struct of a state's kept fields. For the root, the struct of all those.
pub fn kept_struct(class: &Class, state: StateId) -> Ident {
    class.names.hidden_type(state, "Kept")
}

/// The field of the machine's `kept` that belongs to `state`.
pub fn kept_field(class: &Class, state: StateId) -> Ident {
    format_ident!("of_{}", snake_case(&class.model.states[state].name))
}

/// The enum of arguments that wait, if any can.
pub fn waiting_enum(class: &Class) -> Option<Ident> {
    let is_needed = class.parts.machine_has(Part::StartIn) && !class.targets.with_arguments.is_empty();
    is_needed.then(|| class.names.hidden_type(ROOT, "Waiting"))
}

/// Whether all the fields of `state` are arguments. Then they wait in its own struct, which spares a set of derives.
pub fn has_only_arguments(class: &Class, state: StateId) -> bool {
    let state = &class.model.states[state];
    state.arguments().count() == state.fields.len()
}

pub fn waiting_struct(class: &Class, state: StateId) -> Ident {
    if has_only_arguments(class, state) {
        class.names.fields_type(state)
    } else {
        class.names.hidden_type(state, "Waiting")
    }
}

pub fn waiting_arguments(class: &Class) -> TokenStream {
    let private = &class.names.private;
    waiting_enum(class).map_or_else(|| quote!(#private::NoArguments), |name| class.names.applied(&name))
}

/// The type in which `state` stores its sequence.
pub fn sequence_type(class: &Class, state: StateId) -> TokenStream {
    let Class { model, names, .. } = class;
    let frame = model.states[state].sequence.map(|id| names.applied(&model.sequences[id].frame));
    let private = &names.private;
    let time = &names.time_type;
    quote!(#private::Sequence<#frame, #time>)
}

pub fn stored_type(class: &Class, stored: &Stored) -> TokenStream {
    let private = &class.names.private;
    match &stored.ty {
        StoredType::Written(ty) => class.names.without_self(ty),
        StoredType::Counter => quote!(::core::primitive::i64),
        StoredType::Rounds => quote!(#private::Rounds),
        StoredType::Strides => quote!(#private::Strides),
    }
}

/// The type of the part `synced`, with the halves that the machine needs.
pub fn synced_type(class: &Class) -> TokenStream {
    let Class { model, names, .. } = class;
    let private = &names.private;
    let providers = provider_set(class);
    let states = trail_set(class);
    let record = if model.providers.is_empty() { quote!(()) } else { quote!(#private::Record<#providers>) };
    let trail = if model.options.bevy { quote!(#private::Trail<#states>) } else { quote!(()) };
    quote!(#private::Synced<#record, #trail>)
}

/// A set with a bit for each provider.
pub fn provider_set(class: &Class) -> TokenStream {
    hosting::set_type(class.model.providers.len())
}

/// The set in the machine's `Trail`, which takes two bits for itself.
pub fn trail_set(class: &Class) -> TokenStream {
    hosting::set_type(class.model.state_ids().len() + 2)
}

/// The variable through which initialisers see a field.
pub fn initialiser_variable(name: &Ident) -> Ident {
    format_ident!("self_{}", name, span = generated(name.span()))
}
