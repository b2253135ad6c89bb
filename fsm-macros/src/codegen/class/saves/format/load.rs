//! `Deserialize` for the machine.

use proc_macro2::{Ident, TokenStream};

use super::Direction::Load;
use super::{Class, SlotId, pairs};
use crate::codegen::{number, ours};
use crate::lists::Gather;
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
        let slots = self.saved_slots().mapped(|slot| self.load_slot(slot));
        let waiting = self.load_waiting();
        let machine = self.load_machine();
        code!(#(#slots)* #waiting #machine)
    }

    fn load_inner(&self, state: StateId) -> Inner {
        let names = self.layout.inner[state].iter().mapped(|slot| self.slot_field(*slot));
        let types = self.layout.inner[state].iter().mapped(|slot| self.applied(&self.slot_type(*slot)));
        let state = &self.state_type;
        Inner {
            declare: code!(#(let mut #names = __fsm::None::<#types>;)*),
            lend: pairs(&names.iter().mapped(|name| code!(&mut #name))),
            values: names.iter().mapped(|name| (name.clone(), code!(__saves::or_initial::<#state, _, _>(#name)?))),
        }
    }

    /// The method that reads the value for `__state`.
    fn load_method(&self, body: &TokenStream) -> TokenStream {
        let state = &self.state_type;
        code! {
            fn load<__M: __saves::MapAccess<'__de>>(
                __state: #state,
                __map: &mut __M,
            ) -> __fsm::Result<__fsm::Option<Self>, __M::Error> {
                #body
            }
        }
    }

    fn load_slot(&self, slot: SlotId) -> TokenStream {
        let states = self.layout.slots[slot].states.iter().filtered(|state| self.is_covered(**state, Load));
        let arms = states.mapped(|&id| {
            let Inner { declare, lend, values } = self.load_inner(id);
            let fields = self.has_fields(id).then(|| code!(fields));
            let clock = self.has_clock(id).then(|| code!(clock));
            let (names, values): (Vec<_>, Vec<_>) = values.into_iter().unzip();
            let name = self.state(id);
            let variant = self.variant(id);
            let own = fields.iter().chain(&clock);
            let value = code!(#variant { #(#own,)* #(#names: #values),* });
            let fields = fields.unwrap_or(code!(__saves::IgnoredAny));
            let (clock, ty) = clock.map_or((code!(_), code!(__saves::NoClock)), |clock| (clock, code!(_)));
            code!(#name => {
                #declare
                let (#fields, #clock): (_, #ty) = __saves::load_state(__map, __state, #lend)?;
                __fsm::Some(#value)
            })
        });
        let load = self.load_method(&code!(__saves::Ok(match __state { #(#arms)* _ => __fsm::None })));
        let state = &self.state_type;
        let initial = self.initial_variant(slot);
        let items = code!(#load fn initial<__E: __saves::LoadError>() -> __fsm::Result<Self, __E> { #initial });
        self.implement_serde(Load, &code!(LoadSlot<'__de, #state>), &self.applied(&self.slot_type(slot)), &items)
    }

    /// A slot of which the save has nothing, because it is new or skipped.
    fn initial_variant(&self, slot: SlotId) -> TokenStream {
        let slot = &self.layout.slots[slot];
        let id = self.model.states[slot.owner].initial.unwrap_or(slot.states[0]);
        let name = self.state(id);
        let variant = self.variant(id);
        let state = &self.state_type;
        let owner = self.turbofish(&ours(&self.model.owner.name));
        let fields = if self.model.states[id].fields.iter().all(|field| self.standalone_initialiser(field).is_some()) {
            self.new_fields(id, |field| {
                let function = self.initial_value(id, field);
                code!(#owner::#function())
            })
        } else if self.is_covered(id, Load) {
            code!(__saves::new_fields(#name)?)
        } else {
            return code!(__saves::Err(__saves::cannot_start(#name)));
        };
        let fields = self.has_fields(id).then(|| code!(fields: #fields,));
        let clock = self.has_clock(id).then(|| code!(clock: __fsm::Default::default(),));
        let inner = self.layout.inner[id].iter().mapped(|inner| self.slot_field(*inner));
        code!(__saves::Ok(#variant { #fields #clock #(#inner: __saves::LoadSlot::<#state>::initial()?),* }))
    }

    fn load_waiting(&self) -> Option<TokenStream> {
        let ty = self.waiting_enum()?;
        let state = &self.state_type;
        let arms = self.states_with_arguments().filtered(|id| self.is_covered(*id, Load)).mapped(|id| {
            let variant = ours(&self.model.states[id].name);
            let name = self.state(id);
            code!(#name => __saves::MapAccess::next_value::<__fsm::Option<_>>(__map)?.map(#ty::#variant),)
        });
        let none =
            code!(<__fsm::NoArguments as __saves::LoadArguments<#state>>::load(__state, __map)?.and(__fsm::None));
        let load = self.load_method(&code!(__saves::Ok(match __state { #(#arms)* _ => #none })));
        Some(self.implement_serde(Load, &code!(LoadArguments<'__de, #state>), &self.applied(&ty), &load))
    }

    fn load_machine(&self) -> TokenStream {
        let Inner { declare, lend, values } = self.load_inner(ROOT);
        let (names, values): (Vec<_>, Vec<_>) = values.into_iter().unzip();
        let root = &self.model.states[ROOT];
        let variant = self.variant(ROOT);
        let active = if root.has_regions() { code!(#variant { #(#names: #values),* }) } else { code!(#(#values)*) };
        let kept = self.keepers().filtered(|keeper| self.is_covered(*keeper, Load)).map(|keeper| {
            let name = self.state(keeper);
            let field = self.kept_field(keeper);
            code!(__saves::Kept(#name, &mut __kept.#field))
        });
        let nothing_kept = self.nothing_kept();
        let kept = pairs(&kept.list());
        let parts = self.machine_parts().into_iter().mapped(|part| {
            let (name, ty) = (&part.name, &part.ty);
            match &*name.to_string() {
                "active" => code!(active: #active),
                "kept" => code!(kept: __kept),
                "synced" => code!(synced: <#ty>::unknown()),
                "queue" => code!(queue: __fsm::Queue::new(__loaded.started)),
                _ => code!(#name: __loaded.#name),
            }
        });
        let state = &self.state_type;
        let arguments = self.waiting_type();
        let time = if root.has_clock { self.time_type() } else { code!(::core::primitive::u32) };
        let timers = number(self.model.timers_of(ROOT).count());
        let records = number(self.layout.remembered.len());
        let held = self.held_type().unwrap_or(code!(__saves::IgnoredAny));
        let method = code! {
            fn deserialize<__D: __saves::Deserializer<'__de>>(__from: __D) -> __fsm::Result<Self, __D::Error> {
                #declare
                #nothing_kept
                let __loaded: __saves::Loaded<#state, #time, #timers, #records, #held, #arguments> =
                    __saves::load_machine(__from, #lend, #kept)?;
                __saves::Ok(Self { #(#parts),* })
            }
        };
        self.implement_serde(Load, &code!(Deserialize<'__de>), &self.applied(&self.type_name("Machine")), &method)
    }
}
