//! `Deserialize` for the machine.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Direction::Load;
use super::{Class, SlotId, pairs};
use crate::emit::{as_generated, number};
use crate::model::{ROOT, StateId};

/// The code that reads the slots in a state.
struct Inner {
    /// Declares an empty variable for each.
    declare: TokenStream,
    /// Lends the variables to the runtime.
    lend: TokenStream,
    /// The name and the value of each.
    values: Vec<(Ident, TokenStream)>,
}

impl Class<'_> {
    pub(super) fn load(&self) -> TokenStream {
        let slots = self.saved_slots().map(|slot| self.load_slot(slot)).collect::<Vec<_>>();
        let waiting = self.load_waiting();
        let machine = self.load_machine();
        quote!(#(#slots)* #waiting #machine)
    }

    fn load_inner(&self, state: StateId) -> Inner {
        let names = self.layout.inner[state].iter().map(|slot| self.slot_field(*slot)).collect::<Vec<_>>();
        let types =
            self.layout.inner[state].iter().map(|slot| self.applied(&self.slot_type(*slot))).collect::<Vec<_>>();
        let state = &self.state_type;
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
    fn load_method(&self, body: &TokenStream) -> TokenStream {
        let state = &self.state_type;
        quote! {
            fn load<__M: __saves::MapAccess<'__de>>(
                __state: #state,
                __map: &mut __M,
            ) -> __fsm::Result<__fsm::Option<Self>, __M::Error> {
                #body
            }
        }
    }

    fn load_slot(&self, slot: SlotId) -> TokenStream {
        let states = self.layout.slots[slot].states.iter().filter(|state| self.is_covered(**state, Load));
        let arms = states
            .map(|&id| {
                let Inner { declare, lend, values } = self.load_inner(id);
                let fields = self.has_fields(id).then(|| quote!(fields));
                let clock = self.has_clock(id).then(|| quote!(clock));
                let (names, values): (Vec<_>, Vec<_>) = values.into_iter().unzip();
                let name = self.state(id);
                let variant = self.variant(id);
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
        let load = self.load_method(&quote!(__saves::Ok(match __state { #(#arms)* _ => __fsm::None })));
        let state = &self.state_type;
        let initial = self.initial_variant(slot);
        let items = quote!(#load fn initial<__E: __saves::LoadError>() -> __fsm::Result<Self, __E> { #initial });
        self.implement_serde(Load, &quote!(LoadSlot<'__de, #state>), &self.applied(&self.slot_type(slot)), &items)
    }

    /// A slot of which the save has nothing, because it is new or skipped.
    fn initial_variant(&self, slot: SlotId) -> TokenStream {
        let slot = &self.layout.slots[slot];
        let id = self.model.states[slot.owner].initial.unwrap_or(slot.states[0]);
        let name = self.state(id);
        let variant = self.variant(id);
        let state = &self.state_type;
        let owner = self.turbofish(&as_generated(&self.model.owner.name));
        let fields = if self.model.states[id].fields.iter().all(|field| self.standalone_initialiser(field).is_some()) {
            self.new_fields(id, |field| {
                let function = self.initial_value(id, field);
                quote!(#owner::#function())
            })
        } else if self.is_covered(id, Load) {
            quote!(__saves::new_fields(#name)?)
        } else {
            return quote!(__saves::Err(__saves::cannot_start(#name)));
        };
        let fields = self.has_fields(id).then(|| quote!(fields: #fields,));
        let clock = self.has_clock(id).then(|| quote!(clock: __fsm::Default::default(),));
        let inner = self.layout.inner[id].iter().map(|inner| self.slot_field(*inner)).collect::<Vec<_>>();
        quote!(__saves::Ok(#variant { #fields #clock #(#inner: __saves::LoadSlot::<#state>::initial()?),* }))
    }

    fn load_waiting(&self) -> Option<TokenStream> {
        let ty = self.waiting_enum()?;
        let state = &self.state_type;
        let arms = self
            .states_with_arguments()
            .filter(|id| self.is_covered(*id, Load))
            .map(|id| {
                let variant = as_generated(&self.model.states[id].name);
                let name = self.state(id);
                quote!(#name => __saves::MapAccess::next_value::<__fsm::Option<_>>(__map)?.map(#ty::#variant),)
            })
            .collect::<Vec<_>>();
        let none =
            quote!(<__fsm::NoArguments as __saves::LoadArguments<#state>>::load(__state, __map)?.and(__fsm::None));
        let load = self.load_method(&quote!(__saves::Ok(match __state { #(#arms)* _ => #none })));
        Some(self.implement_serde(Load, &quote!(LoadArguments<'__de, #state>), &self.applied(&ty), &load))
    }

    fn load_machine(&self) -> TokenStream {
        let Inner { declare, lend, values } = self.load_inner(ROOT);
        let (names, values): (Vec<_>, Vec<_>) = values.into_iter().unzip();
        let root = &self.model.states[ROOT];
        let variant = self.variant(ROOT);
        let active = if root.has_regions() { quote!(#variant { #(#names: #values),* }) } else { quote!(#(#values)*) };
        let kept = self.keepers().filter(|keeper| self.is_covered(*keeper, Load)).map(|keeper| {
            let name = self.state(keeper);
            let field = self.kept_field(keeper);
            quote!(__saves::Kept(#name, &mut __kept.#field))
        });
        let nothing_kept = self.nothing_kept();
        let kept = pairs(&kept.collect::<Vec<_>>());
        let parts = self
            .machine_parts()
            .into_iter()
            .map(|part| {
                let (name, ty) = (&part.name, &part.ty);
                match &*name.to_string() {
                    "active" => quote!(active: #active),
                    "kept" => quote!(kept: __kept),
                    "synced" => quote!(synced: <#ty>::unknown()),
                    "queue" => quote!(queue: __fsm::Queue::new(__loaded.started)),
                    _ => quote!(#name: __loaded.#name),
                }
            })
            .collect::<Vec<_>>();
        let state = &self.state_type;
        let arguments = self.waiting_type();
        let time = if root.has_clock { self.time_type() } else { quote!(::core::primitive::u32) };
        let timers = number(self.model.timers_of(ROOT).count());
        let records = number(self.layout.remembered.len());
        let held = self.held_type().unwrap_or(quote!(__saves::IgnoredAny));
        let method = quote! {
            fn deserialize<__D: __saves::Deserializer<'__de>>(__from: __D) -> __fsm::Result<Self, __D::Error> {
                #declare
                #nothing_kept
                let __loaded: __saves::Loaded<#state, #time, #timers, #records, #held, #arguments> =
                    __saves::load_machine(__from, #lend, #kept)?;
                __saves::Ok(Self { #(#parts),* })
            }
        };
        self.implement_serde(Load, &quote!(Deserialize<'__de>), &self.applied(&self.type_name("Machine")), &method)
    }
}
