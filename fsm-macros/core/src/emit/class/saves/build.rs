//! Builds a loaded machine of the draft, and of what the runtime has found: `__loaded`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::draft::{buffer_member, draft_type, frame_member, member};
use crate::emit::class::{patterns, types};
use crate::emit::spelling::inherent_impl;
use crate::lower::class::{Class, Part, SlotId, TOP, Value};
use crate::model::{ROOT, StateId};

/// The draft's methods: `build` for the machine, and one for each slot.
pub fn methods(class: &Class) -> TokenStream {
    let Class { names, layout, parts, .. } = class;
    let state_type = &names.state_type;
    let loaded = quote!(__loaded: &__saves::Loaded<'_, #state_type>);
    let slots = layout.slots.iter().enumerate().map(|(id, slot)| {
        let states = &slot.states;
        let variants = states.iter().map(|state| patterns::variant(class, *state));
        let members = states.iter().map(|state| members(class, *state, &parts.of_state[*state]));
        let name = slot_method(id);
        let ty = names.applied(&slot.ty);
        quote!(fn #name(&mut self, #loaded, __state: __fsm::usize) -> #ty {
            match __state { #(#states => #variants #members,)* _ => __fsm::not_active() }
        })
    });
    let machine = names.machine_type();
    let name = names.public_type("Machine");
    let members = members(class, ROOT, &parts.of_machine);
    let build = quote!(fn build(&mut self, #loaded) -> #machine { #name #members });
    inherent_impl(names, &draft_type(class), &quote!(#build #(#slots)*))
}

fn slot_method(slot: SlotId) -> Ident {
    format_ident!("slot_{slot}")
}

/// The braces of the variant of `owner`, or of the machine.
fn members(class: &Class, owner: StateId, parts: &[Part]) -> TokenStream {
    let names = parts.iter().map(|part| part.name(&class.layout));
    let values = parts.iter().map(|part| value(class, owner, *part));
    quote!({ #(#names: #values),* })
}

fn value(class: &Class, owner: StateId, part: Part) -> TokenStream {
    let take = |value: Value| {
        let member = member(class, value);
        quote!(__fsm::take(&mut self.#member))
    };
    match part {
        Part::Fields => take(Value::Fields(owner)),
        Part::Clock => quote!(__loaded.clock(#owner)),
        Part::Every(position) => quote!(__loaded.every(#owner, #position)),
        Part::Sequence => match class.model.states[owner].sequence.filter(|_| class.saves.loaded.covers(owner)) {
            Some(id) => {
                let member = frame_member(class, id);
                quote!(__loaded.sequence(#owner, &mut self.#member))
            }
            None => quote!(__fsm::Default::default()),
        },
        Part::Inner(slot) => content(class, slot),
        Part::Active => content(class, TOP),
        Part::Stack(slot) => {
            let method = slot_method(slot);
            quote!(__loaded.stack(#owner, &mut |__state| self.#method(__loaded, __state)))
        }
        Part::History => quote!(__loaded.history()),
        Part::Kept => {
            let ty = types::kept_struct(class, ROOT);
            let fields = class.layout.keepers.iter().map(|state| types::kept_field(class, *state));
            let members = class.layout.keepers.iter().map(|state| member(class, Value::Kept(*state)));
            quote!(#ty { #(#fields: self.#members.take()),* })
        }
        Part::Held => take(Value::Held),
        Part::StartIn => {
            let waiting = types::waiting_enum(class);
            let arguments = class.targets.with_arguments.iter().map(|state| {
                let variant = class.names.variant(*state);
                let member = member(class, Value::Arguments(*state));
                quote!(.or(self.#member.take().map(#waiting::#variant)))
            });
            quote!(__loaded.start_in.map(|(__state, _)| __fsm::Target::new(__state, __fsm::None #(#arguments)*)))
        }
        Part::Buffered => {
            let member = buffer_member(class);
            quote!(self.#member.take().unwrap_or_default())
        }
        Part::Synced => quote!(__fsm::Synced::unknown()),
        Part::Journal => quote!(__fsm::Default::default()),
        Part::Queue => quote!(__fsm::Queue::new(__loaded.started)),
    }
}

/// The active content of a slot.
fn content(class: &Class, id: SlotId) -> TokenStream {
    let slot = &class.layout.slots[id];
    let owner = slot.owner;
    let state = match slot.states[..] {
        [only] => quote!(#only),
        _ => quote!(__loaded.child(#owner)),
    };
    let method = slot_method(id);
    quote!(self.#method(__loaded, #state))
}
