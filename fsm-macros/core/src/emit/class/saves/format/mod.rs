//! The code that takes the slots apart and puts them together. The format itself is the runtime's business.

mod load;
mod save;

use proc_macro2::TokenStream;
use quote::quote;

use super::{Class, Direction};
use crate::emit::class::layout::SlotId;
use crate::model::{ROOT, StateId, Transition, Trigger};
use crate::signatures::GenericsExt;
use crate::tokens::name_of;

/// Joins any number of values into nested pairs, evenly so as to stay within the compiler's recursion limit.
fn pairs(values: &[TokenStream]) -> TokenStream {
    match values {
        [] => quote!(()),
        [only] => only.clone(),
        _ => {
            let (first, second) = values.split_at(values.len() / 2);
            let first = pairs(first);
            let second = pairs(second);
            quote!((#first, #second))
        }
    }
}

impl Class<'_> {
    pub(super) fn format(&self) -> TokenStream {
        let save = self.is_covered(ROOT, Direction::Save).then(|| self.save());
        let load = self.is_covered(ROOT, Direction::Load).then(|| self.load());
        let shapes = self.shapes();
        quote!(use __fsm::saves as __saves; #shapes #save #load)
    }

    fn shapes(&self) -> TokenStream {
        let ty = &self.state_type;
        let shapes = (0..self.model.states.len()).map(|state| self.shape(state)).collect::<Vec<_>>();
        let remembered = self.layout.remembered.iter().map(|state| self.state(*state)).collect::<Vec<_>>();
        let unsaved = self.model.state_ids().filter(|state| self.is_skipped(*state, Direction::Save));
        let unsaved = unsaved.map(|state| self.state(state)).collect::<Vec<_>>();
        quote! {
            impl __saves::Saved for #ty {
                const SHAPES: &'static [__saves::Shape] = &[#(#shapes),*];
                const REMEMBERED: &'static [Self] = &[#(#remembered),*];
                const UNSAVED: &'static [Self] = &[#(#unsaved),*];
            }
        }
    }

    fn shape(&self, id: StateId) -> TokenStream {
        let (state, is_machine) = (&self.model.states[id], id == ROOT);
        let timers = self.model.timers_of(id).map(|(_, timer)| self.timer_label(timer)).collect::<Vec<_>>();
        let parts = [
            (self.has_fields(id), quote!(FIELDS)),
            (state.has_clock, quote!(STATE_TIME)),
            (!timers.is_empty(), quote!(TIMERS)),
            (!state.children.is_empty(), quote!(ACTIVE)),
            (is_machine && self.has_history(), quote!(HISTORY)),
            (is_machine && self.keepers().next().is_some(), quote!(KEPT)),
            (is_machine && self.held_type().is_some(), quote!(HELD)),
            (is_machine && self.model.starts_late(), quote!(STARTED)),
            (is_machine && self.defers_start_in(), quote!(START_IN)),
        ];
        let parts = parts.into_iter().filter_map(|(is_there, part)| is_there.then_some(part)).collect::<Vec<_>>();
        if parts.is_empty() {
            return quote!(__saves::Shape::BARE);
        }
        quote!(__saves::Shape { parts: &[#(__saves::#parts),*], timers: &[#(#timers),*] })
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
        if generics.params.is_empty() {
            return TokenStream::new();
        }
        let covered = |state: &StateId| self.is_covered(*state, direction);
        let fields = self.model.state_ids().filter(|state| self.has_fields(*state)).filter(covered);
        let waiting = self.states_with_arguments().filter(|_| self.defers_start_in()).filter(covered);
        let structs = (fields.map(|state| self.fields_type(state)))
            .chain(self.keepers().filter(covered).map(|state| self.kept_type(state)).collect::<Vec<_>>())
            .chain(waiting.map(|state| self.waiting_struct(state)).collect::<Vec<_>>());
        let structs = structs.map(|name| self.applied(&name)).chain(self.held_type());
        let own = generics.predicates().map(|bound| self.without_self(bound.clone())).collect::<Vec<_>>();
        let bound = if direction == Direction::Save { quote!(Serialize) } else { quote!(Deserialize<'__de>) };
        quote!(where #(#own,)* #(#structs: __saves::#bound,)*)
    }

    fn implement_serde(
        &self,
        direction: Direction,
        of: &TokenStream,
        ty: &TokenStream,
        items: &TokenStream,
    ) -> TokenStream {
        let generics = &self.model.owner.generics;
        let bounds = self.serde_bounds(direction);
        let own = generics.listed_for_impl();
        let parameters = if direction == Direction::Load { quote!(<'__de, #own>) } else { quote!(<#own>) };
        quote!(impl #parameters __saves::#of for #ty #bounds { #items })
    }
}
