//! `#[entities]`: Bevy's `MapEntities` for `FrogMachine`.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::Attribute;

use super::{patterns, types};
use crate::emit::Output;
use crate::emit::spelling::{inherent_impl, trait_impl};
use crate::lower::class::entities::{is_mark, reads_marks};
use crate::lower::class::{Class, Part, Slot};
use crate::model::{Field, FieldKind, ROOT, Sequence, StateId, called_field};
use crate::tokens::{as_generated, generated, span_of};

pub fn emit(class: &Class, output: &mut Output) {
    let Class { model, names, layout, parts, .. } = class;
    let Some(mark) = class.mark() else { return };
    if !model.options.bevy {
        if !class.states_read_all_marks() {
            let message = "`#[entities]` needs the feature `bevy` of `fsm-runtime`: turn it on in Cargo.toml";
            output.impls.extend(quote_spanned!(span_of(mark.path())=> __fsm::missing_feature!(#message);));
        }
        return;
    }
    if let Some(span) = class.unmapped_state() {
        let message = "the states hold `#[entities]`, which Bevy reaches through this field: add `#[entities]` to it";
        output.impls.extend(syn::Error::new(span, message).into_compile_error());
    }
    let method =
        |body| quote!(fn map_entities<__Mapper: __fsm::EntityMapper>(&mut self, __mapper: &mut __Mapper) { #body });
    for slot in layout.slots.iter().filter(|slot| slot.states.iter().any(|state| marked(class, *state).count() > 0)) {
        output.impls.extend(inherent_impl(names, &names.applied(&slot.ty), &method(map_slot(class, slot))));
    }
    for id in (0..model.sequences.len()).filter(|id| class.mark_in_sequence(*id).is_some()) {
        let sequence = &model.sequences[id];
        output.impls.extend(inherent_impl(names, &names.applied(&sequence.frame), &method(map_frame(class, sequence))));
    }
    let steps = parts.of_machine.iter().filter(|part| class.mark_in(ROOT, **part).is_some()).map(|&part| {
        let name = part.name(layout);
        map_part(class, ROOT, part, &quote!(self.#name))
    });
    output.impls.extend(trait_impl(
        names,
        &quote!(__fsm::MapEntities),
        &names.machine_type(),
        &method(steps.collect()),
    ));
}

/// The mark for the struct's field `state`, by which the struct's own derive reaches the states.
pub fn on_state_field<'c>(class: &'c Class) -> Option<&'c Attribute> {
    class.mark().filter(|_| class.model.options.bevy && reads_marks(&class.model.owner.attrs))
}

/// The parts of the variant of `state` that hold something marked.
fn marked<'c>(class: &'c Class, state: StateId) -> impl Iterator<Item = Part> + Clone + 'c {
    class.parts.of_state[state].iter().copied().filter(move |part| class.mark_in(state, *part).is_some())
}

fn map_slot(class: &Class, slot: &Slot) -> TokenStream {
    let arms = slot.states.iter().map(|&state| {
        let names = marked(class, state).map(|part| part.name(&class.layout));
        let steps = marked(class, state).zip(names.clone());
        let steps = steps.map(|(part, name)| map_part(class, state, part, &quote!((*#name))));
        let variant = patterns::variant(class, state);
        quote!(#variant { #(#names,)* .. } => { #(#steps)* })
    });
    let vacancy = patterns::vacancy(slot);
    quote!(match self { #(#arms)* #vacancy })
}

fn map_frame(class: &Class, sequence: &Sequence) -> TokenStream {
    let steps = sequence.stops().map(|stop| {
        let variant = &stop.variant;
        let locals = stop.stored.iter().filter(|stored| stored.attrs.iter().any(is_mark)).map(|stored| {
            let field = &stored.field;
            let ty = types::stored_type(class, stored);
            let map = quote!(<#ty as __fsm::MapEntities>::map_entities(__local, __mapper););
            quote!(if let Self::#variant { #field: __local, .. } = self { #map })
        });
        let called = stop.called.filter(|callee| class.mark_in_sequence(*callee).is_some()).map(|_| {
            let field = called_field();
            quote!(if let Self::#variant { #field: __fsm::Some(frame), .. } = self { frame.map_entities(__mapper); })
        });
        let arms = class.model.held_arms(sequence, &stop).into_iter();
        let arms = arms.filter(|arm| arm.wait.callee.is_some_and(|callee| class.mark_in_sequence(callee).is_some()));
        let arms = arms.map(|arm| arm.field).map(|field| {
            let arm = quote!(__fsm::Sequence { frame: __fsm::Some(frame), .. });
            quote!(if let Self::#variant { #field: #arm, .. } = self { frame.map_entities(__mapper); })
        });
        quote!(#(#locals)* #called #(#arms)*)
    });
    // A sequence without waits has one variant.
    quote!(#[allow(irrefutable_let_patterns)] { #(#steps)* })
}

/// Statements that map what is marked in the part at `place`.
fn map_part(class: &Class, state: StateId, part: Part, place: &TokenStream) -> TokenStream {
    match part {
        Part::Fields => map_fields(class, place, class.marked_fields(state)),
        Part::Inner(_) | Part::Active => quote!(#place.map_entities(__mapper);),
        Part::Sequence => quote!(if let __fsm::Some(frame) = &mut #place.frame { frame.map_entities(__mapper); }),
        Part::Stack(_) => quote!(for content in #place.iter_mut() { content.map_entities(__mapper); }),
        Part::Kept => {
            let steps = class.layout.keepers.iter().filter_map(|&state| {
                let fields = class.marked_fields(state).filter(|field| field.kind == FieldKind::Keep);
                let steps = map_fields(class, &quote!(kept), fields);
                let field = types::kept_field(class, state);
                (!steps.is_empty()).then(|| quote!(if let __fsm::Some(kept) = &mut #place.#field { #steps }))
            });
            steps.collect()
        }
        Part::StartIn => {
            let waiting = types::waiting_enum(class);
            let steps = class.targets.with_arguments.iter().filter_map(|&state| {
                let arguments = class.model.states[state].arguments().filter(|field| field.attrs.iter().any(is_mark));
                let steps = map_fields(class, &quote!(given), arguments);
                let variant = class.names.variant(state);
                let target = quote!(__fsm::Target { arguments: __fsm::Some(#waiting::#variant(given)), .. });
                (!steps.is_empty()).then(|| quote!(if let __fsm::Some(#target) = &mut #place { #steps }))
            });
            steps.collect()
        }
        Part::Held => {
            let held = class.components.held.iter().map(|(held, field)| (&class.model.providers[*held], field));
            let steps = held.filter(|(provider, _)| provider.attrs.iter().any(is_mark)).map(|(provider, field)| {
                let map = Ident::new("map_held", generated(span_of(&provider.ty)));
                quote!(if let __fsm::Some(held) = &mut #place.#field { __fsm::Held(held).#map(__mapper); })
            });
            quote!(#[allow(unused_imports)] use __fsm::HeldComponent as _; #(#steps)*)
        }
        Part::Buffered => quote!(#place.change_each(|event| __fsm::MapEntities::map_entities(event, __mapper));),
        Part::Clock | Part::Every(_) | Part::History | Part::Synced | Part::Journal | Part::Queue => TokenStream::new(),
    }
}

/// A type that cannot be mapped is reported where it is written.
fn map_fields<'f>(class: &Class, place: &TokenStream, fields: impl Iterator<Item = &'f Field>) -> TokenStream {
    let steps = fields.map(|Field { name, ty, .. }| {
        let name = as_generated(name);
        let ty = class.names.without_self(ty);
        quote!(<#ty as __fsm::MapEntities>::map_entities(&mut #place.#name, __mapper);)
    });
    steps.collect()
}
