//! Packs the transitions into the bytes that the runtime's `Rules` reads.

use std::collections::HashMap;

use proc_macro2::TokenStream;

use crate::emit::chart::{Packed, distinct_events};
use crate::model::{Model, Trigger};
use crate::text::text;

#[derive(Default)]
pub struct Rules {
    pub packed: Packed,
    /// Each different output with its text. They are numbered from 1, after the default.
    pub outputs: Vec<(TokenStream, String)>,
    /// The outputs' numbers, by their tokens as a string.
    numbers: HashMap<String, usize>,
}

impl Rules {
    pub fn of(model: &Model) -> Self {
        let mut rules = Self::default();
        for transition in &model.transitions {
            let Trigger::On(alternatives) = &transition.trigger else { continue };
            let output = transition.output.as_ref().map_or(0, |output| rules.number(output));
            for event in distinct_events(alternatives) {
                rules.packed.add(transition.source, event, transition.target.as_ref().map(|to| to.state), output);
            }
        }
        rules
    }

    fn number(&mut self, output: &TokenStream) -> usize {
        let number = *self.numbers.entry(output.to_string()).or_insert(self.outputs.len() + 1);
        if number > self.outputs.len() {
            self.outputs.push((output.clone(), text(output.clone())));
        }
        number
    }
}
