//! `keep field`: where values wait between visits, and how they move in and out.
//!
//! A kept value lives among its state's fields while the state is active. Moving it must wait until no initialiser
//! can panic, so a slot with kept fields is first built as a draft, in which each is `None` unless it is new.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::{derives, patterns, storage, types};
use crate::emit::Output;
use crate::emit::spelling::{inherent_impl, tuple};
use crate::lower::class::{Class, Part, Slot};
use crate::model::{Field, FieldKind, ROOT, StateId};
use crate::tokens::as_generated;

/// Declares `__kept`, for a new machine.
pub fn nothing_kept(class: &Class) -> Option<TokenStream> {
    let ty = types::kept_struct(class, ROOT);
    let fields = class.layout.keepers.iter().map(|state| types::kept_field(class, *state));
    class.parts.machine_has(Part::Kept).then(|| quote!(let mut __kept = #ty { #(#fields: __fsm::None),* };))
}

pub fn emit(class: &Class, output: &mut Output) {
    if !class.parts.machine_has(Part::Kept) {
        return;
    }
    let Class { model, names, layout, .. } = class;
    for &state in &layout.keepers {
        let kept: Vec<_> = model.states[state].kept_fields().collect();
        output.types.push(storage::partial_struct(class, state, &types::kept_struct(class, state), &kept));
    }
    let private = &names.private;
    let declaration = &names.declaration;
    let name = types::kept_struct(class, ROOT);
    let fields = layout.keepers.iter().map(|state| types::kept_field(class, *state));
    let types = layout.keepers.iter().map(|state| names.applied(&types::kept_struct(class, *state)));
    let derives = derives::except(class, &derives::BY_HAND);
    output.types.push(quote!(#derives struct #name #declaration { #(#fields: #private::Option<#types>),* }));
    for slot in layout.slots.iter().filter(|slot| slot.keeps) {
        let draft = slot.draft_type();
        output.impls.extend([
            storage::slot_enum(class, slot, &draft, None, |state, part| draft_part(class, state, part)),
            conversion(class, slot, &format_ident!("stash"), (&slot.ty, &draft), stash_fields),
            conversion(class, slot, &format_ident!("finish"), (&draft, &slot.ty), finish_fields),
        ]);
    }
}

fn draft_part(class: &Class, state: StateId, part: Part) -> TokenStream {
    match part {
        Part::Inner(slot) => class.names.applied(&class.layout.slots[slot].draft_type()),
        Part::Fields if class.layout.keeps(state) => tuple(class.model.states[state].fields.iter().map(|field| {
            let ty = class.names.without_self(&field.ty);
            if field.kind == FieldKind::Keep { quote!(__fsm::Option<#ty>) } else { ty }
        })),
        _ => types::part_type(class, state, part),
    }
}

/// `stash` turns a slot into a draft by putting its kept values away, and `finish` does the reverse.
fn conversion(
    class: &Class,
    slot: &Slot,
    name: &Ident,
    (from, to): (&Ident, &Ident),
    convert_fields: fn(&Class, StateId) -> TokenStream,
) -> TokenStream {
    let Class { names, layout, .. } = class;
    let arms = slot.states.iter().map(|&state| {
        let variant = names.variant(state);
        let parts: Vec<_> = class.parts.of_state[state].iter().map(|part| part.name(layout)).collect();
        let fields = layout.keeps(state).then(|| convert_fields(class, state));
        let inner = layout.slots_in(state).filter(|inner| inner.keeps).map(|inner| &inner.field);
        // A draft is built with empty stacks, so only `stash` finds anything there.
        let stack = layout.slots_in(state).any(|inner| inner.has_stack && inner.keeps && from == &slot.ty).then(|| {
            quote! {
                let mut suspended = suspended;
                while let __fsm::Some(left) = suspended.pop() { left.stash(kept); }
            }
        });
        quote!(#from::#variant { #(#parts),* } => {
            #fields
            #(let #inner = #inner.#name(kept);)*
            #stack
            #to::#variant { #(#parts),* }
        })
    });
    let kept = types::part_type(class, ROOT, Part::Kept);
    let result = names.applied(to);
    let vacancy = patterns::vacancy(slot);
    let method = quote!(fn #name(self, kept: &mut #kept) -> #result { match self { #(#arms)* #vacancy } });
    inherent_impl(names, &names.applied(from), &method)
}

fn stash_fields(class: &Class, id: StateId) -> TokenStream {
    let state = &class.model.states[id];
    let ty = types::kept_struct(class, id);
    let field = types::kept_field(class, id);
    let members = state.kept_fields().map(|field| as_generated(&field.name));
    let marker = types::marker_value(class, state.kept_fields());
    let rest = tuple(state.fields.iter().map(|Field { kind, name, .. }| {
        let name = as_generated(name);
        if *kind == FieldKind::Keep { quote!(__fsm::None) } else { quote!(fields.#name) }
    }));
    quote! {
        kept.#field = __fsm::Some(#ty { #(#members: fields.#members,)* #marker });
        let fields = #rest;
    }
}

fn finish_fields(class: &Class, id: StateId) -> TokenStream {
    let state = &class.model.states[id];
    let field = types::kept_field(class, id);
    let local = |field: &Field| format_ident!("new_{}", field.name, span = Span::call_site());
    let (all, fresh): (_, Vec<_>) = (tuple(state.fields.iter().map(local)), state.kept_fields().map(local).collect());
    let old = tuple(state.kept_fields().map(|field| as_generated(&field.name)).map(|name| quote!(old.#name)));
    let kept = tuple(&fresh);
    let fields = types::new_fields(class, id, |field| local(field).into_token_stream());
    quote! {
        let #all = fields;
        let #kept = match (kept.#field.take(), #(#fresh),*) {
            (__fsm::Some(old), ..) => #old,
            (_, #(__fsm::Some(#fresh)),*) => #kept,
            _ => __fsm::not_active(),
        };
        let fields = #fields;
    }
}
