//! How the tree of states maps to nested enums.
//!
//! Each state is a variant of one enum, its slot. The children of a state share a slot, and each region has one to
//! itself. A variant holds the state's `fields`, its `clock` and the slots directly inside it.

use std::collections::BTreeSet;
use std::ops::Range;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Class;
use crate::emit::{as_generated, number};
use crate::model::{Model, ROOT, StateId};
use crate::tokens::snake_case;

pub type SlotId = usize;

/// The slot that the machine stores directly.
pub const TOP: SlotId = 0;

pub struct Slot {
    /// The state whose variant holds it.
    pub owner: StateId,
    /// The states that can fill it. Only a root with regions is itself in a slot.
    pub states: Vec<StateId>,
    /// Those states and their descendants.
    pub range: Range<StateId>,
    /// Whether any of those has a `keep field`.
    pub keeps: bool,
}

pub struct Layout {
    pub slots: Vec<Slot>,
    /// For each state, the slot that it fills.
    pub home: Vec<SlotId>,
    /// For each state, the slots directly inside it.
    pub inner: Vec<Vec<SlotId>>,
    /// The states whose last active child is remembered, in source order.
    pub remembered: Vec<StateId>,
}

impl Layout {
    pub fn new(model: &Model) -> Self {
        let count = model.states.len();
        let mut remembered = BTreeSet::new();
        for transition in &model.transitions {
            if let Some(target) = &transition.target {
                remembered.extend(model.restored_by(target));
            }
        }
        let remembered = Vec::from_iter(remembered);
        let mut layout = Self { slots: Vec::new(), home: vec![TOP; count], inner: vec![Vec::new(); count], remembered };
        let slot = |owner, states: &[StateId], range: Range<StateId>| {
            let keeps = model.states[range.clone()].iter().any(|state| state.kept_fields().next().is_some());
            Slot { owner, states: states.to_vec(), range, keeps }
        };
        if model.states[ROOT].has_regions() {
            layout.slots.push(slot(ROOT, &[ROOT], 1..count));
        }
        for (owner, state) in model.states.iter().enumerate() {
            let size = if state.has_regions() { 1 } else { state.children.len().max(1) };
            for states in state.children.chunks(size) {
                let range = states[0]..model.states[states[states.len() - 1]].end;
                for state in states {
                    layout.home[*state] = layout.slots.len();
                }
                layout.inner[owner].push(layout.slots.len());
                layout.slots.push(slot(owner, states, range));
            }
        }
        layout
    }
}

impl Class<'_> {
    pub(super) fn slot_ids(&self) -> Range<SlotId> {
        0..self.layout.slots.len()
    }

    /// Whether `test` holds for any state that can be active in `slot`.
    pub(super) fn any_in(&self, slot: SlotId, test: impl FnMut(StateId) -> bool) -> bool {
        self.layout.slots[slot].range.clone().any(test)
    }

    /// The state that a slot is named after, and what kind of slot it is.
    pub(super) fn slot_name(&self, slot: SlotId) -> (StateId, &'static str) {
        let Slot { owner, states, .. } = &self.layout.slots[slot];
        match states[0] {
            ROOT => (ROOT, "Regions"),
            first if self.model.states[first].is_region => (first, "Region"),
            _ => (*owner, "States"),
        }
    }

    pub(super) fn slot_type(&self, slot: SlotId) -> Ident {
        let (state, kind) = self.slot_name(slot);
        self.hidden_type(state, kind)
    }

    /// The private method that does `verb` to a slot, such as `__Alive_exit_states`.
    pub(super) fn slot_method(&self, slot: SlotId, verb: &str) -> Ident {
        let (state, kind) = self.slot_name(slot);
        self.hidden_method(state, &format!("_{verb}_{}", kind.to_lowercase()), proc_macro2::Span::call_site())
    }

    /// The field that holds `slot` in its owner's variant.
    pub(super) fn slot_field(&self, slot: SlotId) -> Ident {
        let first = &self.model.states[self.layout.slots[slot].states[0]];
        if first.is_region { format_ident!("in_{}", snake_case(&first.name)) } else { format_ident!("inner") }
    }

    /// The bounds by which the runtime knows a slot. It numbers states without the root.
    pub(super) fn slot_bounds(&self, slot: SlotId) -> TokenStream {
        let range = &self.layout.slots[slot].range;
        let first = number(range.start - 1);
        let end = number(range.end - 1);
        quote!(#first, #end)
    }

    /// Code that runs the body given for the slot in `__slot`.
    pub(super) fn match_slot(&self, bodies: Vec<(SlotId, TokenStream)>) -> TokenStream {
        if self.layout.slots.len() == 1 {
            return bodies.into_iter().map(|(_, body)| body).collect();
        }
        let arms = bodies
            .into_iter()
            .map(|(slot, body)| {
                let bounds = self.slot_bounds(slot);
                quote!(__fsm::Slot(#bounds) => { #body })
            })
            .collect::<Vec<_>>();
        quote!(match __slot { #(#arms)* _ => {} })
    }

    pub(super) fn variant(&self, state: StateId) -> TokenStream {
        let ty = self.slot_type(self.layout.home[state]);
        let name = as_generated(&self.model.states[state].name);
        quote!(#ty::#name)
    }

    /// A pattern for the machine's `active` that matches while `state` is active.
    ///
    /// `bind` gives the parts to bind in that state and those around it, each followed by a comma.
    pub(super) fn pattern(&self, state: StateId, bind: impl Fn(StateId) -> TokenStream) -> TokenStream {
        let mut inner = TokenStream::new();
        for state in self.model.outwards(state) {
            let variant = self.variant(state);
            let bound = bind(state);
            let home = self.layout.home[state];
            let pattern = quote!(#variant { #bound #inner .. });
            if home == TOP {
                return pattern;
            }
            let field = self.slot_field(home);
            inner = quote!(#field: #pattern,);
        }
        inner
    }

    pub(super) fn active_pattern(&self, state: StateId) -> TokenStream {
        self.pattern(state, |_| TokenStream::new())
    }

    /// A pattern that binds one part of one state.
    pub(super) fn part_pattern(&self, state: StateId, part: &TokenStream) -> TokenStream {
        self.pattern(state, |at| if at == state { quote!(#part,) } else { TokenStream::new() })
    }

    /// Whether the variant of `state` has `fields`. The struct holds the root's.
    pub(super) fn has_fields(&self, state: StateId) -> bool {
        state != ROOT && !self.model.states[state].fields.is_empty()
    }

    /// Whether the variant of `state` has a `clock`. The machine holds the root's.
    pub(super) fn has_clock(&self, state: StateId) -> bool {
        state != ROOT && self.model.states[state].has_clock
    }
}
