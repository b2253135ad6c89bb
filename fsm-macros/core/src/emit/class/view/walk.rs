//! The `impl`s of `View`, through which the machine, each slot and each frame list their parts.

use proc_macro2::TokenStream;
use quote::quote;

use super::values::{enum_type, implement, variant};
use crate::emit::class::sequences::{vacancy, with_bindings};
use crate::emit::class::{patterns, types};
use crate::emit::spelling::number;
use crate::lower::class::{Class, Part, Slot, Value};
use crate::model::{Arm, ROOT, SequenceId, StateId};
use crate::tokens::name_of;

pub fn impls(class: &Class) -> TokenStream {
    let Class { model, layout, .. } = class;
    let slots = layout.slots.iter().map(|it| slot(class, it));
    let frames = (0..model.sequences.len()).map(|id| frame(class, id));
    slots.chain(frames).chain([machine(class)]).collect()
}

fn view_impl(class: &Class, ty: &TokenStream, body: &TokenStream) -> TokenStream {
    let value = enum_type(class);
    let open = quote!(fn open(&'__v self, __visit: __view::Visit<'_, '__v, #value>) { #body });
    implement(class, &quote!(__view::View<'__v, #value> for #ty), &TokenStream::new(), &open)
}

/// Binds the `parts` of `owner`, and gives the code that visits them.
fn node(class: &Class, owner: StateId, parts: &[Part]) -> (TokenStream, TokenStream) {
    let mut parts = parts.to_vec();
    // They are shown in this order, and the clock is stored first only for speed.
    parts.sort_by_key(|part| *part != Part::Fields);
    let listed = parts.iter().filter_map(|part| Some((part.name(&class.layout), listed(class, owner, *part)?)));
    let (names, listed): (Vec<_>, Vec<_>) = listed.unzip();
    let owner = number(owner);
    (quote!({ #(#names,)* .. }), quote!(__visit(#owner, &[#(#listed),*])))
}

/// What the runtime sees of a part that is bound to its name. `None` if no comparison sees it.
fn listed(class: &Class, owner: StateId, part: Part) -> Option<TokenStream> {
    let name = part.name(&class.layout);
    Some(match part {
        Part::Fields => {
            let variant = variant(Value::Fields(owner));
            quote!(__Part::Fields(__Value::#variant(#name)))
        }
        Part::Clock => quote!(__Part::Clock(#name)),
        Part::Every(_) => quote!(__Part::Every(#name)),
        Part::Sequence => quote!(__Part::Sequence(&#name.frame, &#name.awaited)),
        Part::Inner(_) | Part::Active => quote!(__Part::Inner(#name)),
        Part::Stack(_) => quote!(__Part::Stack(#name)),
        Part::History => quote!(__Part::History(#name)),
        Part::Kept => {
            let keepers = &class.layout.keepers;
            let states = keepers.iter().map(|state| class.names.state(*state));
            let fields = keepers.iter().map(|state| types::kept_field(class, *state));
            let variants = keepers.iter().map(|state| variant(Value::Kept(*state)));
            quote!(#(__Part::Kept(#states, #name.#fields.as_ref().map(__Value::#variants))),*)
        }
        Part::Held => quote!(__Part::Held(__Value::Held(#name))),
        Part::Buffered => quote!(__Part::Buffered(#name)),
        Part::StartIn => {
            let arguments = waiting_arguments(class);
            quote!(__Part::StartIn(#name.as_ref().map(|__target| (__target.state, #arguments))))
        }
        Part::Queue if class.model.starts_late() => quote!(__Part::Started(#name.started())),
        Part::Queue | Part::Synced | Part::Journal => return None,
    })
}

/// An option of the arguments of `__target`.
fn waiting_arguments(class: &Class) -> TokenStream {
    let Some(waiting) = types::waiting_enum(class) else { return quote!(__fsm::None) };
    let states = &class.targets.with_arguments;
    let names = states.iter().map(|state| class.names.variant(*state));
    let variants = states.iter().map(|state| variant(Value::Arguments(*state)));
    quote!(__target.arguments.as_ref().map(|__given| match __given {
        #(#waiting::#names(__it) => __Value::#variants(__it),)*
    }))
}

fn machine(class: &Class) -> TokenStream {
    let (pattern, visit) = node(class, ROOT, &class.parts.of_machine);
    view_impl(class, &class.names.machine_type(), &quote!(let Self #pattern = self; #visit))
}

fn slot(class: &Class, slot: &Slot) -> TokenStream {
    let arms = slot.states.iter().map(|&state| {
        let variant = class.names.variant(state);
        let (pattern, visit) = node(class, state, &class.parts.of_state[state]);
        quote!(Self::#variant #pattern => #visit,)
    });
    let vacancy = patterns::vacancy(slot);
    view_impl(class, &class.names.applied(&slot.ty), &quote!(match self { #(#arms)* #vacancy }))
}

fn frame(class: &Class, id: SequenceId) -> TokenStream {
    let sequence = &class.model.sequences[id];
    let arms = sequence.stops().enumerate().map(|(position, stop)| {
        let locals = stop.stored.iter().map(|local| {
            let variant = variant(Value::Local(id, class.values.position_of(id, local)));
            let name = name_of(&local.field);
            let binding = &local.binding;
            quote!(__Part::Local(#name, __Value::#variant(#binding)),)
        });
        let called = stop.called.map(|_| quote!(__Part::Called(__called)));
        let arms = class.model.held_arms(sequence, &stop).into_iter().map(|Arm { wait, field, .. }| {
            let text = wait.text.trim_start_matches("wait ");
            match wait.callee {
                Some(_) => quote!(__Part::Arm(#text, __fsm::Some(&#field.frame), &#field.awaited),),
                None => quote!(__Part::Arm(#text, __fsm::None, #field),),
            }
        });
        let pattern = with_bindings(sequence, &stop, &quote!(__called));
        let position = number(position);
        quote!(#pattern => __visit(#position, &[__wait, #(#locals)* #(#arms)* #called]),)
    });
    let number = number(id);
    let vacancy = vacancy(class);
    let body = quote!(let __wait = __Part::Wait(#number, self); match self { #(#arms)* #vacancy });
    view_impl(class, &class.names.applied(&sequence.frame), &body)
}
