//! Questions about the tree of states.

use std::collections::HashSet;
use std::ops::Range;

use proc_macro2::Ident;
use syn::Path;

use super::{
    Code, CodeId, Field, FieldKind, Form, History, Hook, HookKind, Method, Model, Move, ROOT, State, StateId, Target,
    Transition, Trigger,
};
use crate::attributes::last_name;
use crate::text::text;
use crate::tokens::name_of;

impl State {
    pub fn arguments(&self) -> std::slice::Iter<'_, Field> {
        let count = self.fields.iter().position(|field| field.kind != FieldKind::Argument);
        self.fields[..count.unwrap_or(self.fields.len())].iter()
    }

    pub fn kept_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| field.kind == FieldKind::Keep)
    }

    /// The first argument without a default.
    pub fn required_argument(&self) -> Option<&Field> {
        self.arguments().find(|argument| argument.value.is_none())
    }

    pub fn hook(&self, kind: HookKind) -> Option<&Hook> {
        self.hooks.iter().find(|hook| hook.kind == kind)
    }

    pub fn has_regions(&self) -> bool {
        !self.children.is_empty() && self.initial.is_none()
    }
}

impl Model {
    /// Every state but the root.
    pub fn state_ids(&self) -> Range<StateId> {
        ROOT + 1..self.states.len()
    }

    pub fn state_named(&self, name: &Ident) -> Option<StateId> {
        self.state_names.get(&name_of(name)).copied()
    }

    pub fn event_names(&self) -> &[Ident] {
        self.events.as_ref().map_or(&[], |events| &events.names)
    }

    pub fn method_named(&self, name: &str) -> Option<&Method> {
        self.method_names.get(name).map(|&position| &self.methods[position])
    }

    /// `state` and its descendants.
    pub fn subtree(&self, state: StateId) -> Range<StateId> {
        state..self.states[state].end
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn contains(&self, outer: StateId, inner: StateId) -> bool {
        self.subtree(outer).contains(&inner)
    }

    /// `state`, the states around it, and the root.
    pub fn outwards(&self, mut state: StateId) -> std::vec::IntoIter<StateId> {
        let mut states = vec![state];
        while state != ROOT {
            state = self.states[state].parent;
            states.push(state);
        }
        states.into_iter()
    }

    /// The innermost state that contains both.
    pub fn common_ancestor(&self, a: StateId, b: StateId) -> StateId {
        self.outwards(a).find(|outer| self.contains(*outer, b)).unwrap_or(ROOT)
    }

    /// The states without children in the subtree of `state`.
    pub fn leaves(&self, state: StateId) -> impl Iterator<Item = StateId> {
        self.subtree(state).filter(|inner| self.states[*inner].children.is_empty())
    }

    /// The most leaves that can be active at once in `state`.
    pub fn width(&self, state: StateId) -> usize {
        let state = &self.states[state];
        let widths = state.children.iter().map(|child| self.width(*child));
        if state.has_regions() { widths.sum() } else { widths.max().unwrap_or(1) }
    }

    /// Whether the two lie in different regions of one state.
    pub fn in_sibling_regions(&self, a: StateId, b: StateId) -> bool {
        let around = self.common_ancestor(a, b);
        around != a && around != b && self.states[around].has_regions()
    }

    /// Whether entering the parent of `state` enters it too.
    pub fn is_entered_by_default(&self, state: StateId) -> bool {
        self.states[state].is_region || self.states[self.states[state].parent].initial == Some(state)
    }

    /// Whether a new machine is in `state`.
    pub fn is_first(&self, state: StateId) -> bool {
        self.outwards(state).all(|outer| outer == ROOT || self.is_entered_by_default(outer))
    }

    /// Whether `init` and the first `on_enter` wait for `start`.
    pub fn starts_late(&self) -> bool {
        self.owner.form == Form::Derived || !self.context.is_empty()
    }

    pub fn transitions_of(&self, state: StateId) -> impl Iterator<Item = (usize, &Transition)> {
        self.states[state].transitions.clone().map(|position| (position, &self.transitions[position]))
    }

    pub fn timers_of(&self, state: StateId) -> impl Iterator<Item = (usize, &Transition)> {
        self.transitions_of(state).filter(|(_, transition)| matches!(transition.trigger, Trigger::After(_)))
    }

    pub fn everys_of(&self, state: StateId) -> impl Iterator<Item = (usize, &Transition)> {
        self.transitions_of(state).filter(|(_, transition)| matches!(transition.trigger, Trigger::Every(_)))
    }

    /// Whether `state` has a sequence, a `final` child, or regions that can all finish.
    pub fn can_finish(&self, state: StateId) -> bool {
        self.states[state].sequence.is_some() || self.can_finish_by_children(state)
    }

    /// The same apart from its sequence.
    pub fn can_finish_by_children(&self, state: StateId) -> bool {
        let state = &self.states[state];
        state.children.iter().any(|child| self.states[*child].final_word.is_some())
            || (state.has_regions() && state.children.iter().all(|region| self.can_finish(*region)))
    }

    /// The state whose children all give way to a `reenter`: the nearest without regions strictly outside both ends.
    pub fn reenter_domain(&self, source: StateId, target: StateId) -> StateId {
        let is_domain = |outer: &StateId| *outer != source && *outer != target && !self.states[*outer].has_regions();
        self.outwards(self.common_ancestor(source, target)).find(is_domain).unwrap_or(ROOT)
    }

    /// The states whose last active child a transition to `target` may restore.
    pub fn restored_by(&self, target: &Target) -> impl Iterator<Item = StateId> {
        let depth = match target.history {
            Some(History::Deep) => self.subtree(target.state),
            Some(History::Shallow) => target.state..target.state + 1,
            None => ROOT..ROOT,
        };
        depth.filter(|state| self.states[*state].initial.is_some())
    }

    /// Each different `goto` in the user's code: the state and the method that it is written in, and where it leads.
    pub fn gotos(&self) -> Vec<(StateId, &str, Move)> {
        let all = self
            .code
            .iter()
            .flat_map(|Code { site, gotos, .. }| gotos.iter().map(|target| (site.state, &*site.label, *target)));
        let mut seen = HashSet::new();
        all.filter(|goto| seen.insert(*goto)).collect()
    }

    /// The user's code as they would have written it.
    pub fn text_of(&self, code: CodeId) -> String {
        text(&self.code[code].written)
    }

    /// The derive with this name that reaches the types that hold the states.
    pub fn derive(&self, name: &str) -> Option<&Path> {
        self.derives.iter().find(|path| last_name(path) == name)
    }
}
