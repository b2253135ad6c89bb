//! The providers as the runtime numbers them, and the names under which kept values wait.

use proc_macro2::Ident;
use quote::format_ident;

use crate::model::{Model, ROOT};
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
    /// The position in the model of each `keep component`, with its field in the machine's `held`.
    pub held: Vec<(usize, Ident)>,
}

impl Components {
    pub fn new(model: &Model) -> Self {
        let types = model.providers_by_type().into_iter().scan(0, |next, providers| {
            let first = std::mem::replace(next, *next + providers.len());
            Some(ComponentType { first, providers })
        });
        let kept = || model.providers.iter().enumerate().filter(|(_, provider)| provider.is_kept);
        let held = kept().map(|(position, provider)| {
            let name = name_of(&provider.name);
            let namesakes = kept().filter(|(_, other)| name_of(&other.name) == name).count();
            if provider.state == ROOT || namesakes == 1 {
                return (position, as_generated(&provider.name));
            }
            (position, format_ident!("{name}_in_{}", snake_case(&model.states[provider.state].name)))
        });
        Self { types: types.collect(), held: held.collect() }
    }

    /// The field of `held` in which this provider keeps its value, if it does.
    pub fn held_field(&self, provider: usize) -> Option<&Ident> {
        self.held.iter().find(|(position, _)| *position == provider).map(|(_, field)| field)
    }
}
