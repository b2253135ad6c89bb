//! Packs the transitions into the bytes that the runtime's `Rules` reads.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;

use crate::model::{Model, ROOT, Trigger};
use crate::text::text;

#[derive(Default)]
pub struct Rules {
    pub bytes: Vec<u8>,
    pub count: usize,
    /// Each different output with its text. They are numbered from 1, after the default.
    pub outputs: Vec<(TokenStream, String)>,
    /// The outputs' numbers, by their tokens as a string.
    numbers: BTreeMap<String, usize>,
}

impl Rules {
    pub fn of(model: &Model) -> Self {
        let mut rules = Self::default();
        for transition in &model.transitions {
            let Trigger::On(alternatives) = &transition.trigger else { continue };
            let source = (transition.source != ROOT).then(|| transition.source - 1);
            let target = transition.target.as_ref().map(|target| target.state - 1);
            let output = transition.output.as_ref().map_or(0, |output| rules.number(output));
            for (at, (event, _)) in alternatives.iter().enumerate() {
                if !alternatives[..at].iter().any(|(earlier, _)| earlier == event) {
                    rules.push([source, *event, target], output);
                }
            }
        }
        rules
    }

    fn number(&mut self, output: &TokenStream) -> usize {
        *self.numbers.entry(output.to_string()).or_insert_with(|| {
            self.outputs.push((output.clone(), text(output.clone())));
            self.outputs.len()
        })
    }

    fn push(&mut self, positions: [Option<usize>; 3], output: usize) {
        for position in positions {
            self.bytes.extend_from_slice(&position.map_or(u16::MAX, |position| position as u16).to_le_bytes());
        }
        self.bytes.extend_from_slice(&(output as u32).to_le_bytes());
        self.count += 1;
    }
}
