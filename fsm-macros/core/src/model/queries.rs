//! Questions about single items of the model.

use std::ops::RangeInclusive;

use quote::ToTokens;

use super::{Alternative, CodeId, Model, Owner, StackMove, State, Transition, Trigger};
use crate::attributes::{MetaExt, last_name};
use crate::tokens::{has_variable_in_pattern, name_of, words};

impl Owner {
    /// Whether the struct itself has this derive.
    pub fn derives(&self, name: &str) -> bool {
        self.attrs.iter().filter_map(|attr| attr.paths_in("derive")).flatten().any(|path| last_name(&path) == name)
    }
}

impl State {
    /// How many arguments a target can give it, if it gives any. Trailing ones with defaults may be left out.
    pub fn argument_counts(&self) -> RangeInclusive<usize> {
        let required = self.arguments().rposition(|argument| argument.value.is_none()).map_or(1, |last| last + 1);
        required..=self.arguments().len()
    }
}

impl Transition {
    pub fn pops(&self) -> bool {
        self.stack == Some(StackMove::Pop)
    }

    /// Whether it may be passed over: for its guard, or because there is nothing to pop.
    pub fn is_conditional(&self) -> bool {
        self.guard.is_some() || self.pops()
    }

    /// The sides of its pattern, each with its event. None unless it is an `on` or a `buffer`.
    pub fn alternatives(&self) -> &[(Option<usize>, Alternative)] {
        if let Trigger::On(alternatives) | Trigger::Buffer(alternatives, _) = &self.trigger {
            alternatives
        } else {
            &[]
        }
    }

    /// Whether its pattern gives a name to the event or a part of it.
    pub fn binds_variables(&self) -> bool {
        self.alternatives()
            .iter()
            .any(|(_, written)| written.binding.is_some() || has_variable_in_pattern(written.payload.to_token_stream()))
    }
}

impl Model {
    pub fn has_buffer(&self) -> bool {
        self.transitions.iter().any(|transition| matches!(transition.trigger, Trigger::Buffer(..)))
    }

    /// Whether requests go on the heap when their room in the machine is full.
    pub fn queue_grows(&self) -> bool {
        self.options.alloc && self.derive("Copy").is_none() && !matches!(self.queue, super::Queue::Length(_))
    }

    /// Whether `code` seems to use a part of the context.
    pub fn reads_context(&self, code: CodeId) -> bool {
        let mentioned = || words(&self.code[code].written);
        self.context.iter().any(|part| mentioned().contains(&name_of(&part.name)))
    }
}
