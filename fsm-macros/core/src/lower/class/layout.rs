//! How the tree of states maps to nested enums.
//!
//! Each state is a variant of one enum, its slot. The children of a state share a slot, and each region has one to
//! itself. A transition replaces the content of one slot.

use std::collections::BTreeSet;
use std::ops::Range;

use proc_macro2::Ident;
use quote::format_ident;

use crate::lower::Names;
use crate::model::{ROOT, StateId};
use crate::tokens::snake_case;

/// A position in [`Layout::slots`].
pub type SlotId = usize;

/// The slot that the machine stores directly.
pub const TOP: SlotId = 0;

pub struct Slot {
    /// The state whose variant holds it.
    pub owner: StateId,
    /// The states that can fill it. Only a root with regions is itself in a slot.
    pub states: Vec<StateId>,
    /// The one of them that fills it unless another is named.
    pub initial: StateId,
    /// Those states and their descendants.
    pub range: Range<StateId>,
    /// Its enum.
    pub ty: Ident,
    /// The field that holds it in its owner's variant.
    pub field: Ident,
    /// What the names of its private methods end in.
    suffix: String,
    /// Whether its states can be suspended.
    pub has_stack: bool,
    /// Whether any state in it has a `keep field`.
    pub keeps: bool,
    /// Whether its enum has the variant `__Vacant`, which uses the generics and stands in during a move.
    pub has_vacancy: bool,
    /// Whether it holds nothing of the user's, so that a clone can be a plain copy.
    pub is_plain_data: bool,
    /// Whether its variants' clocks are put in one place, so that a tick finds them without a branch for each state.
    pub aligns_clocks: bool,
}

impl Slot {
    /// The private method that does `verb` to it, such as `__exit_alive_states`.
    pub fn method(&self, verb: &str) -> Ident {
        format_ident!("__{verb}_{}", self.suffix)
    }

    /// What building it gives. With kept fields that is a draft, into which they have yet to move.
    pub fn draft_type(&self) -> Ident {
        if self.keeps { format_ident!("{}Draft", self.ty) } else { self.ty.clone() }
    }

    fn new(names: &Names, owner: StateId, states: &[StateId]) -> Self {
        let model = names.model;
        let first = &names.model.states[states[0]];
        let range = states[0].max(1)..model.states[states[states.len() - 1]].end;
        let (namesake, kind) = match states[0] {
            ROOT => (ROOT, "Regions"),
            region if first.is_region => (region, "Region"),
            _ => (owner, "States"),
        };
        let prefix = if namesake == ROOT { String::new() } else { snake_case(&model.states[namesake].name) + "_" };
        let inside = &model.states[range.clone()];
        let keeps = inside.iter().any(|state| state.kept_fields().next().is_some());
        let field = if first.is_region { format!("in_{}", snake_case(&first.name)) } else { "inner".to_owned() };
        Self {
            owner,
            states: states.to_vec(),
            initial: model.states[owner].initial.unwrap_or(states[0]),
            range,
            ty: names.hidden_type(namesake, kind),
            field: format_ident!("{field}"),
            suffix: prefix + &kind.to_lowercase(),
            has_stack: model.states[owner].has_stack,
            keeps,
            has_vacancy: keeps || names.phantom.is_some(),
            is_plain_data: names.phantom.is_none()
                && inside.iter().all(|state| state.fields.is_empty() && state.sequence.is_none()),
            aligns_clocks: states.iter().filter(|state| model.states[**state].has_clock).count() > 1,
        }
    }
}

pub struct Layout {
    /// A slot comes before those inside it.
    pub slots: Vec<Slot>,
    /// For each state, the slot that it fills.
    pub home: Vec<SlotId>,
    /// For each state, the slots directly inside it.
    pub inner: Vec<Vec<SlotId>>,
    /// The states whose last active child is remembered, in source order.
    pub remembered: Vec<StateId>,
    /// The states that have a `keep field`.
    pub keepers: Vec<StateId>,
}

impl Layout {
    pub fn new(names: &Names) -> Self {
        let model = names.model;
        let targets = model.transitions.iter().filter_map(|transition| transition.target.as_ref());
        let remembered: BTreeSet<_> = targets.flat_map(|target| model.restored_by(target)).collect();
        let mut layout = Self {
            slots: Vec::new(),
            home: vec![TOP; model.states.len()],
            inner: vec![Vec::new(); model.states.len()],
            remembered: remembered.into_iter().collect(),
            keepers: model.state_ids().filter(|state| model.states[*state].kept_fields().next().is_some()).collect(),
        };
        if model.states[ROOT].has_regions() {
            layout.slots.push(Slot::new(names, ROOT, &[ROOT]));
        }
        for (owner, state) in model.states.iter().enumerate() {
            let size = if state.has_regions() { 1 } else { state.children.len().max(1) };
            for states in state.children.chunks(size) {
                states.iter().for_each(|state| layout.home[*state] = layout.slots.len());
                layout.inner[owner].push(layout.slots.len());
                layout.slots.push(Slot::new(names, owner, states));
            }
        }
        layout
    }

    pub fn slot_of(&self, state: StateId) -> &Slot {
        &self.slots[self.home[state]]
    }

    /// The slots directly inside `state`.
    pub fn slots_in(&self, state: StateId) -> impl Iterator<Item = &Slot> + Clone {
        self.inner[state].iter().map(|slot| &self.slots[*slot])
    }

    /// The position of `state` in the machine's history, if its last active child is remembered.
    pub fn record_of(&self, state: StateId) -> Option<usize> {
        self.remembered.binary_search(&state).ok()
    }

    /// Whether `state` has a `keep field`.
    pub fn keeps(&self, state: StateId) -> bool {
        self.keepers.binary_search(&state).is_ok()
    }
}
