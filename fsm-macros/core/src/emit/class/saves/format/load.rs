//! `Deserialize` for the machine.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::super::Direction::Load;
use super::super::attributes::{initial_value, standalone_initialiser};
use super::{implement_serde, is_covered, pairs, saved_slots};
use crate::emit::class::{kept, patterns, start_in, storage};
use crate::emit::spelling::number;
use crate::lower::class::{Class, Part, SlotId};
use crate::model::{ROOT, StateId};
use crate::tokens::as_generated;

/// The code that reads the slots in a state.
struct Inner {
    /// Declares an empty variable for each.
    declare: TokenStream,
    /// Lends the variables to the runtime.
    lend: TokenStream,
    /// The name and the value of each.
    values: Vec<(Ident, TokenStream)>,
}

pub fn load(class: &Class) -> TokenStream {
    let slots = saved_slots(class).map(|slot| load_slot(class, slot)).collect::<Vec<_>>();
    let waiting = load_waiting(class);
    let machine = load_machine(class);
    quote!(#(#slots)* #waiting #machine)
}

fn load_inner(class: &Class, state: StateId) -> Inner {
    let names =
        class.layout.inner[state].iter().map(|slot| class.layout.slots[*slot].field.clone()).collect::<Vec<_>>();
    let types = class.layout.inner[state]
        .iter()
        .map(|slot| class.names.applied(&class.layout.slots[*slot].ty))
        .collect::<Vec<_>>();
    let state = &class.names.state_type;
    Inner {
        declare: quote!(#(let mut #names = __fsm::None::<#types>;)*),
        lend: pairs(&names.iter().map(|name| quote!(&mut #name)).collect::<Vec<_>>()),
        values: names
            .iter()
            .map(|name| (name.clone(), quote!(__saves::or_initial::<#state, _, _>(#name)?)))
            .collect::<Vec<_>>(),
    }
}

/// The method that reads the value for `__state`.
fn load_method(class: &Class, body: &TokenStream) -> TokenStream {
    let state = &class.names.state_type;
    quote! {
        fn load<__M: __saves::MapAccess<'__de>>(
            __state: #state,
            __map: &mut __M,
        ) -> __fsm::Result<__fsm::Option<Self>, __M::Error> {
            #body
        }
    }
}

fn load_slot(class: &Class, slot: SlotId) -> TokenStream {
    let states = class.layout.slots[slot].states.iter().filter(|state| is_covered(class, **state, Load));
    let arms = states
        .map(|&id| {
            let Inner { declare, lend, values } = load_inner(class, id);
            let fields = class.parts.state_has(id, Part::Fields).then(|| quote!(fields));
            let clock = class.parts.state_has(id, Part::Clock).then(|| quote!(clock));
            let (names, values): (Vec<_>, Vec<_>) = values.into_iter().unzip();
            let name = class.names.state(id);
            let variant = patterns::variant(class, id);
            let own = fields.iter().chain(&clock);
            let value = quote!(#variant { #(#own,)* #(#names: #values),* });
            let fields = fields.unwrap_or(quote!(__saves::IgnoredAny));
            let (clock, ty) = clock.map_or((quote!(_), quote!(__saves::NoClock)), |clock| (clock, quote!(_)));
            quote!(#name => {
                #declare
                let (#fields, #clock): (_, #ty) = __saves::load_state(__map, __state, #lend)?;
                __fsm::Some(#value)
            })
        })
        .collect::<Vec<_>>();
    let load = load_method(class, &quote!(__saves::Ok(match __state { #(#arms)* _ => __fsm::None })));
    let state = &class.names.state_type;
    let initial = initial_variant(class, slot);
    let items = quote!(#load fn initial<__E: __saves::LoadError>() -> __fsm::Result<Self, __E> { #initial });
    implement_serde(
        class,
        Load,
        &quote!(LoadSlot<'__de, #state>),
        &class.names.applied(&class.layout.slots[slot].ty),
        &items,
    )
}

/// A slot of which the save has nothing, because it is new or skipped.
fn initial_variant(class: &Class, slot: SlotId) -> TokenStream {
    let slot = &class.layout.slots[slot];
    let id = class.model.states[slot.owner].initial.unwrap_or(slot.states[0]);
    let name = class.names.state(id);
    let variant = patterns::variant(class, id);
    let state = &class.names.state_type;
    let owner = class.names.turbofish(&as_generated(&class.model.owner.name));
    let fields = if class.model.states[id].fields.iter().all(|field| standalone_initialiser(class, field).is_some()) {
        storage::new_fields(class, id, |field| {
            let function = initial_value(class, id, field);
            quote!(#owner::#function())
        })
    } else if is_covered(class, id, Load) {
        quote!(__saves::new_fields(#name)?)
    } else {
        return quote!(__saves::Err(__saves::cannot_start(#name)));
    };
    let fields = class.parts.state_has(id, Part::Fields).then(|| quote!(fields: #fields,));
    let clock = class.parts.state_has(id, Part::Clock).then(|| quote!(clock: __fsm::Default::default(),));
    let inner = class.layout.inner[id].iter().map(|inner| class.layout.slots[*inner].field.clone()).collect::<Vec<_>>();
    quote!(__saves::Ok(#variant { #fields #clock #(#inner: __saves::LoadSlot::<#state>::initial()?),* }))
}

fn load_waiting(class: &Class) -> Option<TokenStream> {
    let ty = start_in::enum_name(class)?;
    let state = &class.names.state_type;
    let arms = class
        .targets
        .with_arguments
        .iter()
        .copied()
        .filter(|id| is_covered(class, *id, Load))
        .map(|id| {
            let variant = as_generated(&class.model.states[id].name);
            let name = class.names.state(id);
            quote!(#name => __saves::MapAccess::next_value::<__fsm::Option<_>>(__map)?.map(#ty::#variant),)
        })
        .collect::<Vec<_>>();
    let none = quote!(<__fsm::NoArguments as __saves::LoadArguments<#state>>::load(__state, __map)?.and(__fsm::None));
    let load = load_method(class, &quote!(__saves::Ok(match __state { #(#arms)* _ => #none })));
    Some(implement_serde(class, Load, &quote!(LoadArguments<'__de, #state>), &class.names.applied(&ty), &load))
}

fn load_machine(class: &Class) -> TokenStream {
    let Inner { declare, lend, values } = load_inner(class, ROOT);
    let (names, values): (Vec<_>, Vec<_>) = values.into_iter().unzip();
    let root = &class.model.states[ROOT];
    let variant = patterns::variant(class, ROOT);
    let active = if root.has_regions() { quote!(#variant { #(#names: #values),* }) } else { quote!(#(#values)*) };
    let kept = class.layout.keepers.iter().copied().filter(|keeper| is_covered(class, *keeper, Load)).map(|keeper| {
        let name = class.names.state(keeper);
        let field = kept::field(class, keeper);
        quote!(__saves::Kept(#name, &mut __kept.#field))
    });
    let nothing_kept = kept::nothing_kept(class);
    let kept = pairs(&kept.collect::<Vec<_>>());
    let parts = class.parts.of_machine.iter().map(|&part| {
        let (name, ty) = (part.name(&class.layout), storage::part_type(class, ROOT, part));
        match part {
            Part::Active => quote!(active: #active),
            Part::History => quote!(history: __fsm::LastChildren(__loaded.history)),
            Part::Kept => quote!(kept: __kept),
            Part::Synced => quote!(synced: <#ty>::unknown()),
            Part::Journal => quote!(journal: __fsm::Default::default()),
            Part::Queue => quote!(queue: __fsm::Queue::new(__loaded.started)),
            _ => quote!(#name: __loaded.#name),
        }
    });
    let state = &class.names.state_type;
    let arguments = start_in::arguments_type(class);
    let time = if root.has_clock { class.names.time_type.clone() } else { quote!(::core::primitive::u32) };
    let timers = number(class.model.timers_of(ROOT).count());
    let records = number(class.layout.remembered.len());
    let held = class
        .parts
        .machine_has(Part::Held)
        .then(|| storage::part_type(class, ROOT, Part::Held))
        .unwrap_or(quote!(__saves::IgnoredAny));
    let method = quote! {
        fn deserialize<__D: __saves::Deserializer<'__de>>(__from: __D) -> __fsm::Result<Self, __D::Error> {
            #declare
            #nothing_kept
            let __loaded: __saves::Loaded<#state, #time, #timers, #records, #held, #arguments> =
                __saves::load_machine(__from, #lend, #kept)?;
            __saves::Ok(Self { #(#parts),* })
        }
    };
    implement_serde(
        class,
        Load,
        &quote!(Deserialize<'__de>),
        &class.names.applied(&class.names.public_type("Machine")),
        &method,
    )
}
