//! The types that hold the states: `FrogState`, `FrogMachine`, each state's fields, and the slots.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::Attribute;

use super::{attributes, derives, types};
use crate::attributes::MetaExt;
use crate::emit::spelling::{docs_or, is_doc, is_lint_level, lint_levels};
use crate::emit::{Output, chart, name_enum};
use crate::lower::class::{Class, Part, Slot};
use crate::model::{Field, ROOT, StateId};
use crate::tokens::{as_generated, name_of};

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
        let type_of = |state, part| types::part_type(class, state, part);
        let definition = slot_enum(class, slot, &slot.ty, derives::unreflected(class), type_of);
        output.types.push(quote!(#derives #layout #definition));
    }
}

fn state_enum(class: &Class, output: &mut Output) {
    let Class { model, names, .. } = class;
    let vis = &names.vis;
    let ty = &names.state_type;
    let machine = name_of(&model.owner.name);
    let variants = model.states[1..].iter().map(|state| {
        let docs = docs_or(&state.attrs, || format!("The state `{}`.", name_of(&state.name)));
        let is_passed_on =
            |attr: &&Attribute| !is_doc(attr) && !is_lint_level(attr) && !attr.is_among(&["derive", "serde"]);
        let attrs = state.attrs.iter().filter(is_passed_on);
        let serde = attributes::name_options(class, state);
        let name = as_generated(&state.name);
        quote!(#docs #(#attrs)* #serde #name)
    });
    let doc = format!("The states of [`{machine}`], by name.");
    let always = name_enum::derives();
    let asked = derives::except(class, &name_enum::DERIVES);
    output.types.push(quote!(#[doc = #doc] #always #asked #vis enum #ty { #(#variants),* }));

    let variants: Vec<_> = model.states[1..].iter().map(|state| &state.name).collect();
    let name = quote!(<Self as __fsm::States>::NODES[self.index()].name);
    let items = name_enum::items(names, &variants, "state", &quote!(self as __fsm::usize), &name);
    let usage = |is_used| if is_used { quote!(__fsm::Used) } else { quote!(__fsm::Unused) };
    let arguments = usage(!class.targets.with_arguments.is_empty());
    let stacks = usage(model.has_stack);
    let nodes = chart::states(names, &class.chart);
    let source = model.options.inspect.then(|| {
        quote!(
            fn source() -> &'static __fsm::probe::Source {
                &__SOURCE
            }
        )
    });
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
            #source
            #[inline(always)]
            fn position(self) -> __fsm::usize {
                self as __fsm::usize
            }
        }
    });
}

fn machine_struct(class: &Class) -> TokenStream {
    let Class { model, names, .. } = class;
    let vis = &names.vis;
    let name = names.public_type("Machine");
    let declaration = &names.declaration;
    let doc = format!("The active states of a [`{}`], with their fields.", name_of(&model.owner.name));
    let (placeholder, unsaved) = attributes::placeholder(class).unzip();
    let parts = class.parts.of_machine.iter().map(|&part| {
        let is_hidden = part == Part::Journal || part == Part::Synced && model.providers.is_empty();
        let reflection = derives::unreflected(class).filter(|_| is_hidden);
        let name = part.name(&class.layout);
        let ty = types::part_type(class, ROOT, part);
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
        let name = names.variant(state);
        let parts = &parts.of_state[state];
        let fields = parts.iter().map(|part| part.name(layout));
        let types = parts.iter().map(|part| type_of(state, *part));
        if parts.is_empty() { quote!(#name) } else { quote!(#name { #(#fields: #types),* }) }
    });
    let private = &names.private;
    let declaration = &names.declaration;
    let marker = names.phantom.clone().unwrap_or_else(|| quote!(#private::PhantomData<()>));
    let vacant = slot.has_vacancy.then(|| quote!(__Vacant(#marker_attributes #marker)));
    quote!(enum #name #declaration { #(#variants,)* #vacant })
}

fn fields_struct(class: &Class, id: StateId) -> TokenStream {
    let names = class.names;
    let state = &class.model.states[id];
    let vis = &names.vis;
    let name = names.fields_type(id);
    let declaration = &names.declaration;
    let fields = state.fields.iter().map(|field @ Field { vis, name, ty, .. }| {
        let attrs = attributes::field_attributes(class, id, field);
        let ty = names.without_self(ty);
        let attrs = attrs.iter().filter(|attr| attributes::stays_on_field(class, id, attr));
        quote!(#(#attrs)* #vis #name: #ty,)
    });
    let marker = marker_field(class, id, &state.fields);
    let doc = format!("The fields of the state `{}`.", name_of(&state.name));
    let own_derives = state.attrs.iter().filter(|attr| attr.is("derive"));
    let derives = attributes::derives_in(class, id, &[]);
    let serde = attributes::struct_options(class, id, true);
    let lints = types::lints_in(class, id);
    quote! {
        #[doc = #doc] #lints #derives #(#own_derives)* #serde
        #vis struct #name #declaration { #(#fields)* #marker }
    }
}

/// A private struct of some of a state's fields, which are saved and reflected as they are in the state.
pub fn partial_struct(class: &Class, id: StateId, name: &Ident, fields: &[&Field]) -> TokenStream {
    let is_derived = |attr: &Attribute| {
        (attr.is("serde") && attributes::uses_serde_in(class, id))
            || (attr.is("reflect") && class.model.derive("Reflect").is_some())
    };
    let members = fields.iter().map(|field| {
        let attrs = attributes::field_attributes(class, id, field).into_iter().filter(is_derived);
        let lints = lint_levels(&field.attrs);
        let name = as_generated(&field.name);
        let ty = &field.ty;
        let ty = class.names.without_self(ty);
        quote!(#lints #(#attrs)* #name: #ty,)
    });
    let marker = marker_field(class, id, fields.iter().copied());
    let declaration = &class.names.declaration;
    let derives = attributes::derives_in(class, id, &["Debug"]);
    let serde = attributes::struct_options(class, id, false);
    quote!(#derives #serde struct #name #declaration { #(#members)* #marker })
}

/// The marker's declaration in a struct of `state`, hidden from whatever lists its fields.
pub fn marker_field<'f>(
    class: &Class,
    state: StateId,
    fields: impl IntoIterator<Item = &'f Field>,
) -> Option<TokenStream> {
    let phantom = types::marker_type(class, fields)?;
    let serde = attributes::uses_serde_in(class, state).then(|| quote!(#[serde(skip)]));
    let reflect = derives::unreflected(class);
    Some(quote!(#serde #reflect __marker: #phantom))
}
