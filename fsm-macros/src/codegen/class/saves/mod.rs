//! `Serialize` and `Deserialize`.
//!
//! The user's own derives handle the state enum and each struct of fields, so serde's attributes work there. The code
//! here only takes the slots apart and puts them together. The format is the runtime's business.

mod attributes;
mod load;
mod save;

use proc_macro2::TokenStream;

pub use attributes::is_serde;

use super::Class;
use super::layout::SlotId;
use crate::codegen::Output;
use crate::lists::Gather;
use crate::model::{ROOT, StateId, Transition, Trigger};
use crate::tokens::{name_of, span_of};

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Save,
    Load,
}

impl Direction {
    const BOTH: [Self; 2] = [Self::Save, Self::Load];

    fn derive(self) -> &'static str {
        if self == Self::Save { "Serialize" } else { "Deserialize" }
    }
}

/// Joins any number of values into nested pairs, evenly so as to stay within the compiler's recursion limit.
fn pairs(values: &[TokenStream]) -> TokenStream {
    match values {
        [] => code!(()),
        [only] => only.clone(),
        _ => {
            let (first, second) = values.split_at(values.len() / 2);
            let (first, second) = (pairs(first), pairs(second));
            code!((#first, #second))
        }
    }
}

impl Class<'_> {
    pub(super) fn saves(&self, output: &mut Output) {
        let Some(derive) = Direction::BOTH.iter().find_map(|direction| self.model.derive(direction.derive())) else {
            return;
        };
        let save = self.is_covered(ROOT, Direction::Save).then(|| self.save());
        let load = self.is_covered(ROOT, Direction::Load).then(|| self.load());
        let shapes = self.shapes();
        let message = "saving a machine needs the feature `serde` of `fsm-runtime`: turn it on in Cargo.toml";
        let error = code_at!(span_of(&derive.path)=> __fsm::missing_feature!(#message););
        output.impls.extend(self.initial_values());
        if !cfg!(feature = "serde") {
            let nothing = code!(
                fn __unsaved<__Part>() -> __Part {
                    __fsm::not_active()
                }
            );
            output.impls.extend(self.implement(None, &self.owner_type(), &nothing));
        }
        output
            .impls
            .extend(code!(__fsm::with_serde! { { use __fsm::saves as __saves; #shapes #save #load } else { #error } }));
    }

    /// Without the feature, attributes for the machine and for each of its parts that derive empty `impl`s. Then the
    /// error that names the feature is the only one.
    pub(super) fn serde_stand_in(&self) -> Option<(TokenStream, TokenStream)> {
        (!cfg!(feature = "serde") && self.uses_serde_in(ROOT)).then(|| {
            let derives = Direction::BOTH.iter().filter_map(|direction| self.model.derive(direction.derive()));
            let (owner, options) = (self.turbofish(&self.model.owner.name), self.shared_serde_options(&[]));
            let nothing = code!(#owner::__unsaved).to_string();
            (code!(#[derive(#(#derives),*)] #options), code!(#[serde(skip, default = #nothing)]))
        })
    }

    fn shapes(&self) -> TokenStream {
        let (ty, shapes) = (&self.state_type, (0..self.model.states.len()).map(|state| self.shape(state)));
        let remembered = self.layout.remembered.iter().map(|state| self.state(*state));
        let unsaved = self.model.state_ids().filter(|state| self.is_skipped(*state, Direction::Save));
        let unsaved = unsaved.map(|state| self.state(state));
        code! {
            impl __saves::Saved for #ty {
                const SHAPES: &'static [__saves::Shape] = &[#(#shapes),*];
                const REMEMBERED: &'static [Self] = &[#(#remembered),*];
                const UNSAVED: &'static [Self] = &[#(#unsaved),*];
            }
        }
    }

    fn shape(&self, id: StateId) -> TokenStream {
        let (state, is_machine) = (&self.model.states[id], id == ROOT);
        let timers = self.model.timers_of(id).map(|(_, timer)| self.timer_label(timer)).list();
        let parts = [
            (self.has_fields(id), code!(FIELDS)),
            (state.has_clock, code!(STATE_TIME)),
            (!timers.is_empty(), code!(TIMERS)),
            (!state.children.is_empty(), code!(ACTIVE)),
            (is_machine && self.has_history(), code!(HISTORY)),
            (is_machine && self.keepers().next().is_some(), code!(KEPT)),
            (is_machine && self.held_type().is_some(), code!(HELD)),
            (is_machine && self.model.starts_late(), code!(STARTED)),
            (is_machine && self.defers_start_in(), code!(START_IN)),
        ];
        let parts = parts.into_iter().filter_map(|(is_there, part)| is_there.then_some(part)).list();
        if parts.is_empty() {
            return code!(__saves::Shape::BARE);
        }
        code!(__saves::Shape { parts: &[#(__saves::#parts),*], timers: &[#(#timers),*] })
    }

    /// What a save knows a timer by.
    fn timer_label(&self, timer: &Transition) -> String {
        let written = |code| self.model.text_of(code);
        let delay = if let Trigger::After(delay) = timer.trigger { written(delay) } else { String::new() };
        let guard = timer.guard.map(|guard| format!(" if {}", written(guard)));
        let target = timer.target.as_ref().map(|to| format!(" => {}", name_of(&self.model.states[to.state].name)));
        delay + &guard.unwrap_or_default() + &target.unwrap_or_default()
    }

    /// Whether saves have an entry for `slot`. They have none for a skipped region, or inside a skipped state.
    fn has_entry(&self, slot: SlotId, direction: Direction) -> bool {
        let (state, _) = self.slot_name(slot);
        self.is_covered(state, direction)
    }

    /// The slots that hold states, which leaves out the one around a machine's own regions.
    fn saved_slots(&self) -> impl Iterator<Item = SlotId> {
        self.slot_ids().filter(|slot| self.layout.slots[*slot].states != [ROOT])
    }

    /// The `where` clause of every `impl` for one direction: the struct's own, and what serde's derives came to.
    fn serde_bounds(&self, direction: Direction) -> TokenStream {
        let generics = &self.model.owner.generics;
        if generics.is_empty() {
            return TokenStream::new();
        }
        let covered = |state: &StateId| self.is_covered(*state, direction);
        let fields = self.model.state_ids().filter(|state| self.has_fields(*state)).filter(covered);
        let waiting = self.states_with_arguments().filter(|_| self.defers_start_in()).filter(covered);
        let structs = (fields.map(|state| self.fields_type(state)))
            .chain(self.keepers().filter(covered).map(|state| self.kept_type(state)))
            .chain(waiting.map(|state| self.waiting_struct(state)));
        let structs = structs.map(|name| self.applied(&name)).chain(self.held_type());
        let own = generics.predicates.iter().map(|bound| self.without_self(bound.clone()));
        let bound = if direction == Direction::Save { code!(Serialize) } else { code!(Deserialize<'__de>) };
        code!(where #(#own,)* #(#structs: __saves::#bound,)*)
    }

    fn implement_serde(
        &self,
        direction: Direction,
        of: &TokenStream,
        ty: &TokenStream,
        items: &TokenStream,
    ) -> TokenStream {
        let (generics, bounds) = (&self.model.owner.generics, self.serde_bounds(direction));
        let own = generics.listed_for_impl();
        let parameters = if direction == Direction::Load { code!(<'__de, #own>) } else { generics.for_impl() };
        code!(impl #parameters __saves::#of for #ty #bounds { #items })
    }
}
