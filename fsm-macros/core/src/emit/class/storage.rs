//! The types that hold the states: `FrogState`, `FrogMachine`, each state's fields, and the slots.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::Attribute;

use super::{components, derives, entities, kept, saves, sequences, start_in, targets};
use crate::attributes::MetaExt;
use crate::emit::spelling::{docs_or, is_doc, is_lint_level, lint_levels, number};
use crate::emit::{Output, chart, name_enum};
use crate::lower::class::{Capacity, Class, Part, Slot, TOP};
use crate::model::{Field, ROOT, StateId};
use crate::signatures::generic_name;
use crate::tokens::{as_generated, name_of, words};

pub fn emit(class: &Class, output: &mut Output) {
    state_enum(class, output);
    output.late_types.push(machine_struct(class));
    let with_fields = class.model.state_ids().filter(|state| class.parts.state_has(*state, Part::Fields));
    output.types.extend(with_fields.map(|state| fields_struct(class, state)));
    for slot in &class.layout.slots {
        let derives = derives::for_slot(class, slot);
        let has_wide_tag = slot.states.len() + usize::from(slot.has_vacancy) > 256;
        let tag = if has_wide_tag { quote!(u16) } else { quote!(u8) };
        let layout = slot.aligns_clocks.then(|| quote!(#[repr(#tag)]));
        let type_of = |state, part| part_type(class, state, part);
        let definition = slot_enum(class, slot, &slot.ty, derives::unreflected(class), type_of);
        output.types.push(quote!(#derives #layout #definition));
    }
}

/// The type of a part of `state`, or for the root of the machine.
pub fn part_type(class: &Class, state: StateId, part: Part) -> TokenStream {
    let Class { names, layout, .. } = class;
    let (private, state_type, time) = (&names.private, &names.state_type, &names.time_type);
    match part {
        Part::Clock => {
            let timers = number(class.rules.timers[state].len());
            quote!(#private::ClockWith<#time, #timers>)
        }
        Part::Every(_) => quote!(#private::ClockWith<#time, 1>),
        Part::Sequence => sequences::part_type(class, state),
        Part::Fields => names.applied(&names.fields_type(state)),
        Part::Inner(slot) => names.applied(&layout.slots[slot].ty),
        Part::Active => names.applied(&layout.slots[TOP].ty),
        Part::Stack(slot) => {
            let (content, room) = (names.applied(&layout.slots[slot].ty), number(layout.slots[slot].states.len() - 1));
            quote!(#private::Stack<#content, #room>)
        }
        Part::History => {
            let records = number(layout.remembered.len());
            quote!(#private::LastChildren<#state_type, #records>)
        }
        Part::Kept => names.applied(&kept::struct_name(class, ROOT)),
        Part::StartIn => {
            let arguments = start_in::arguments_type(class);
            quote!(#private::Option<#private::Target<#state_type, #arguments>>)
        }
        Part::Held => names.applied(&names.hidden_type(ROOT, "Held")),
        Part::Synced => components::synced_type(class),
        Part::Buffered => {
            let (event, room) = (&names.event_type, Capacity::written(class.model, &class.regions));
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
    let (private, state, event, time) = (&names.private, &names.state_type, &names.event_type, &names.time_type);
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

fn state_enum(class: &Class, output: &mut Output) {
    let Class { model, names, .. } = class;
    let (vis, ty, machine) = (&names.vis, &names.state_type, name_of(&model.owner.name));
    let variants = model.states[1..].iter().map(|state| {
        let docs = docs_or(&state.attrs, || format!("The state `{}`.", name_of(&state.name)));
        let is_passed_on =
            |attr: &&Attribute| !is_doc(attr) && !is_lint_level(attr) && !attr.is_among(&["derive", "serde"]);
        let attrs = state.attrs.iter().filter(is_passed_on);
        let (serde, name) = (saves::name_options(class, state), as_generated(&state.name));
        quote!(#docs #(#attrs)* #serde #name)
    });
    let doc = format!("The states of [`{machine}`], by name.");
    let (always, asked) = (name_enum::derives(), derives::except(class, &name_enum::DERIVES));
    output.types.push(quote!(#[doc = #doc] #always #asked #vis enum #ty { #(#variants),* }));

    let variants: Vec<_> = model.states[1..].iter().map(|state| &state.name).collect();
    let name = quote!(<Self as __fsm::States>::NODES[self.index()].name);
    let items = name_enum::items(names, &variants, "state", &quote!(self as __fsm::usize), &name);
    let usage = |is_used| if is_used { quote!(__fsm::Used) } else { quote!(__fsm::Unused) };
    let (arguments, stacks) = (usage(!class.targets.with_arguments.is_empty()), usage(model.has_stack));
    let nodes = chart::states(names, &class.chart);
    output.impls.extend(quote! {
        impl #ty { #items }
        __fsm::display_by_name!(#ty);
        #[automatically_derived]
        impl __fsm::States for #ty {
            type Arguments = #arguments;
            type Stacks = #stacks;
            const MACHINE: &'static __fsm::str = #machine;
            const VALUES: &'static [Self] = &Self::ALL;
            const NODES: &'static [__fsm::Node] = #nodes;
            #[inline(always)]
            fn position(self) -> __fsm::usize {
                self as __fsm::usize
            }
        }
    });
}

fn machine_struct(class: &Class) -> TokenStream {
    let Class { model, names, .. } = class;
    let (vis, name, declaration) = (&names.vis, names.public_type("Machine"), &names.declaration);
    let doc = format!("The active states of a [`{}`], with their fields.", name_of(&model.owner.name));
    let (placeholder, unsaved) = saves::placeholder(class).unzip();
    let parts = class.parts.of_machine.iter().map(|&part| {
        let is_hidden = part == Part::Journal || part == Part::Synced && model.providers.is_empty();
        let reflection = derives::unreflected(class).filter(|_| is_hidden);
        let (name, ty) = (part.name(&class.layout), part_type(class, ROOT, part));
        quote!(#reflection #unsaved #name: #ty)
    });
    let derives = derives::for_machine(class);
    quote!(#[doc = #doc] #derives #placeholder #vis struct #name #declaration { #(#parts),* })
}

/// An enum with a variant for each state of `slot`, whose parts have the types that `type_of` gives.
pub fn slot_enum(
    class: &Class,
    slot: &Slot,
    name: &Ident,
    marker_attributes: Option<TokenStream>,
    type_of: impl Fn(StateId, Part) -> TokenStream,
) -> TokenStream {
    let Class { names, parts, layout, .. } = class;
    let variants = slot.states.iter().map(|&state| {
        let (name, parts) = (names.variant(state), &parts.of_state[state]);
        let fields = parts.iter().map(|part| part.name(layout));
        let types = parts.iter().map(|part| type_of(state, *part));
        if parts.is_empty() { quote!(#name) } else { quote!(#name { #(#fields: #types),* }) }
    });
    let (private, declaration) = (&names.private, &names.declaration);
    let marker = names.phantom.clone().unwrap_or_else(|| quote!(#private::PhantomData<()>));
    let vacant = slot.has_vacancy.then(|| quote!(__Vacant(#marker_attributes #marker)));
    quote!(enum #name #declaration { #(#variants,)* #vacant })
}

fn fields_struct(class: &Class, id: StateId) -> TokenStream {
    let (names, state) = (class.names, &class.model.states[id]);
    let (vis, name, declaration) = (&names.vis, names.fields_type(id), &names.declaration);
    let fields = state.fields.iter().map(|field @ Field { vis, name, ty, .. }| {
        let (attrs, ty) = (saves::field_attributes(class, id, field), names.without_self(ty));
        let attrs = attrs.iter().filter(|attr| entities::stays_on_field(class, id, attr));
        quote!(#(#attrs)* #vis #name: #ty,)
    });
    let marker = marker_field(class, id, &state.fields);
    let doc = format!("The fields of the state `{}`.", name_of(&state.name));
    let own_derives = state.attrs.iter().filter(|attr| attr.is("derive"));
    let (derives, serde) = (saves::derives_in(class, id, &[]), saves::struct_options(class, id, true));
    let lints = lints_in(class, id);
    quote! {
        #[doc = #doc] #lints #derives #(#own_derives)* #serde
        #vis struct #name #declaration { #(#fields)* #marker }
    }
}

/// A private struct of some of a state's fields, which are saved and reflected as they are in the state.
pub fn partial_struct(class: &Class, id: StateId, name: &Ident, fields: &[&Field]) -> TokenStream {
    let is_derived = |attr: &Attribute| {
        (attr.is("serde") && saves::uses_serde_in(class, id))
            || (attr.is("reflect") && class.model.derive("Reflect").is_some())
    };
    let members = fields.iter().map(|field| {
        let attrs = saves::field_attributes(class, id, field).into_iter().filter(is_derived);
        let (lints, name, ty) = (lint_levels(&field.attrs), as_generated(&field.name), &field.ty);
        let ty = class.names.without_self(ty);
        quote!(#lints #(#attrs)* #name: #ty,)
    });
    let (marker, declaration) = (marker_field(class, id, fields.iter().copied()), &class.names.declaration);
    let (derives, serde) = (saves::derives_in(class, id, &["Debug"]), saves::struct_options(class, id, false));
    quote!(#derives #serde struct #name #declaration { #(#members)* #marker })
}

/// The marker that a struct of these fields needs, if they do not use all of the machine's generics.
fn marker_type<'c, 'f>(class: &'c Class, fields: impl IntoIterator<Item = &'f Field>) -> Option<&'c TokenStream> {
    let phantom = class.names.phantom.as_ref()?;
    let types = fields.into_iter().map(|field| &field.ty);
    let used = words(quote!(#(#types)*));
    let is_unused = |parameter: &syn::GenericParam| {
        !matches!(parameter, syn::GenericParam::Const(_)) && !used.contains(&name_of(generic_name(parameter)))
    };
    class.model.owner.generics.params.iter().any(is_unused).then_some(phantom)
}

/// The marker's declaration in a struct of `state`, hidden from whatever lists its fields.
pub fn marker_field<'f>(
    class: &Class,
    state: StateId,
    fields: impl IntoIterator<Item = &'f Field>,
) -> Option<TokenStream> {
    let phantom = marker_type(class, fields)?;
    let serde = saves::uses_serde_in(class, state).then(|| quote!(#[serde(skip)]));
    let reflect = derives::unreflected(class);
    Some(quote!(#serde #reflect __marker: #phantom))
}

/// The marker in a literal of, or a pattern for, a struct of these fields.
pub fn marker_value<'f>(class: &Class, fields: impl IntoIterator<Item = &'f Field>) -> Option<TokenStream> {
    marker_type(class, fields).map(|_| quote!(__marker: __fsm::PhantomData))
}

/// The fields of `state`, each with the value that `value` gives it.
pub fn new_fields(class: &Class, state: StateId, value: impl Fn(&Field) -> TokenStream) -> TokenStream {
    let (name, fields) = (class.names.fields_type(state), &class.model.states[state].fields);
    let (members, values) = (fields.iter().map(|field| as_generated(&field.name)), fields.iter().map(value));
    let marker = marker_value(class, fields);
    quote!(#name { #(#members: #values,)* #marker })
}

/// The lint levels written on `state` and the states around it.
pub fn lints_in(class: &Class, state: StateId) -> TokenStream {
    let around: Vec<_> = class.model.outwards(state).collect();
    around.iter().rev().map(|state| lint_levels(&class.model.states[*state].attrs)).collect()
}
