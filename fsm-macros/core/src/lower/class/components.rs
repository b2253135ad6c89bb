//! The providers as the runtime numbers them, and the names under which held values wait.

use std::ops::Range;

use proc_macro2::Ident;
use quote::format_ident;

use crate::model::{Model, ROOT, StateId};
use crate::tokens::{as_generated, name_of, snake_case};

/// The providers of one type of component.
pub struct ComponentType {
    /// The runtime's number for the first of them. The others follow.
    pub first: usize,
    /// Their positions in the model.
    pub providers: Vec<usize>,
}

impl ComponentType {
    /// Each provider's number, with its position in the model.
    pub fn numbered(&self) -> impl Iterator<Item = (usize, usize)> {
        (self.first..).zip(self.providers.iter().copied())
    }
}

pub struct Components {
    /// In the order that the types are first declared.
    pub types: Vec<ComponentType>,
    /// The position in the model of each provider whose removed value the machine holds, with its field in `held`.
    ///
    /// The `keep component`s come first. The others hold only what a `push` took off, and are not `is_kept`.
    pub held: Vec<(usize, Ident)>,
    /// The providers of the second kind, each with the states whose suspension makes the machine hold its value.
    pub paused_by: Vec<(usize, Vec<StateId>)>,
}

impl Components {
    pub fn new(model: &Model) -> Self {
        let types = model.providers_by_type().into_iter().scan(0, |next, providers| {
            let first = std::mem::replace(next, *next + providers.len());
            Some(ComponentType { first, providers })
        });
        let types: Vec<_> = types.collect();
        let kept: Vec<_> = (0..model.providers.len()).filter(|provider| model.providers[*provider].is_kept).collect();
        let mut held = Vec::new();
        add_fields(model, &kept, &mut held);
        let pausable = held_through_pushes(model, &types);
        add_fields(model, &pausable, &mut held);
        let paused_by = pausable.into_iter().map(|provider| (provider, pausing_states(model, provider))).collect();
        Self { types, held, paused_by }
    }

    /// The runtime's number for a provider.
    pub fn number_of(&self, provider: usize) -> usize {
        let mut numbered = self.types.iter().flat_map(ComponentType::numbered);
        numbered.find(|(_, position)| *position == provider).map_or(0, |(number, _)| number)
    }

    /// The bytes of the set of the providers that are declared in `states`.
    pub fn declared_in(&self, model: &Model, states: &Range<StateId>) -> Vec<u8> {
        self.set(model, |provider| states.contains(&model.providers[provider].state))
    }

    /// The bytes of the set of the providers whose removed value may go to the machine.
    pub fn receiving(&self, model: &Model) -> Vec<u8> {
        self.set(model, |provider| self.held_field(provider).is_some() || model.providers[provider].on_remove.is_some())
    }

    fn set(&self, model: &Model, is_in: impl Fn(usize) -> bool) -> Vec<u8> {
        let mut bytes = vec![0_u8; model.providers.len().div_ceil(8)];
        for (bit, provider) in self.types.iter().flat_map(ComponentType::numbered) {
            bytes[bit / 8] |= u8::from(is_in(provider)) << (bit % 8);
        }
        bytes
    }

    /// The field of `held` in which this provider keeps its value, if it does.
    pub fn held_field(&self, provider: usize) -> Option<&Ident> {
        self.held.iter().find(|(position, _)| *position == provider).map(|(_, field)| field)
    }
}

/// The providers, other than `keep component`s, whose value a `push` can take off and a `pop` must put back.
fn held_through_pushes(model: &Model, types: &[ComponentType]) -> Vec<usize> {
    if !model.has_stack {
        return Vec::new();
    }
    let mut users = vec![Vec::new(); model.providers.len()];
    for (id, state) in model.states.iter().enumerate() {
        state.with.iter().for_each(|(provider, _)| users[*provider].push(id));
    }
    let mut found = Vec::new();
    for ty in types {
        let suspendable = || ty.providers.iter().flat_map(|at| &users[*at]).filter(|it| model.can_be_suspended(**it));
        // A pushed state suspends a sibling, and may hide the provider of a state around it.
        let is_affected = |user: &StateId| suspendable().any(|inner| model.outwards(*inner).any(|it| it == *user));
        found.extend(ty.providers.iter().copied().filter(|position| {
            let provider = &model.providers[*position];
            let is_exempt = provider.is_kept || provider.is_fresh || provider.on_remove.is_some();
            !is_exempt && users[*position].iter().any(is_affected)
        }));
    }
    found.sort_unstable();
    found
}

/// The states that name `provider` and can be suspended, and those on a stack inside any state that names it.
fn pausing_states(model: &Model, provider: usize) -> Vec<StateId> {
    let names_it = |state: StateId| model.states[state].with.iter().any(|(named, _)| *named == provider);
    let is_inside_user = |state: StateId| model.is_stacked(state) && model.outwards(state).any(names_it);
    model
        .state_ids()
        .filter(|&state| names_it(state) && model.can_be_suspended(state) || is_inside_user(state))
        .collect()
}

/// Gives each of `providers` a field of `held`. Saves know the fields by name, so those that are there keep theirs.
fn add_fields(model: &Model, providers: &[usize], held: &mut Vec<(usize, Ident)>) {
    let earlier = held.len();
    for &position in providers {
        let provider = &model.providers[position];
        let name = name_of(&provider.name);
        let is_namesake = |other: &usize| *other != position && name_of(&model.providers[*other].name) == name;
        let is_taken = held[..earlier].iter().any(|(other, _)| is_namesake(other));
        let field = match provider.state {
            ROOT if is_taken => format_ident!("{name}_in_self"),
            ROOT => as_generated(&provider.name),
            _ if !is_taken && !providers.iter().any(is_namesake) => as_generated(&provider.name),
            state => format_ident!("{name}_in_{}", snake_case(&model.states[state].name)),
        };
        held.push((position, field));
    }
}
