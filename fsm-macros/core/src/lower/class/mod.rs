//! The decisions for `stateful!` and the derive on a struct.

mod builders;
pub mod components;
mod conditions;
mod dispatch;
pub mod entities;
mod hooks;
mod layout;
mod parts;
mod regions;
mod requests;
mod rules;
pub mod saves;
mod sequences;
mod targets;
mod values;

pub use builders::Input;
pub use components::{ComponentType, Components};
pub use conditions::{Conditions, Reads};
pub use dispatch::{Call, Dispatch};
pub use hooks::{Passage, Passages, Task};
pub use layout::{Layout, Slot, SlotId, TOP};
pub use parts::{Part, Parts};
pub use regions::Regions;
pub use requests::Capacity;
pub use rules::{Cause, Payload, Rule, RuleId, Rules};
pub use saves::{Direction, Saves, has_serde_option, serde_options};
pub use sequences::Sequences;
pub use targets::Targets;
pub use values::{Value, Values};

use super::Names;
use super::chart::Chart;
use super::table::Cells;
use crate::model::Model;
use crate::passes::borrows;

/// All that the emitters of a class work from.
pub struct Class<'m> {
    pub model: &'m Model,
    pub names: &'m Names<'m>,
    /// For each of `Model::code`, how it reaches the fields of states.
    pub plans: Vec<borrows::Plan>,
    pub chart: Chart,
    /// What `TABLE` shows.
    pub cells: Cells,
    pub layout: Layout,
    pub parts: Parts,
    pub regions: Regions,
    pub rules: Rules,
    pub conditions: Conditions,
    pub sequences: Sequences,
    /// What each state does as it is left or entered.
    pub passages: Passages,
    /// For each slot, what building its content needs from outside.
    pub build_inputs: Vec<Vec<Input>>,
    /// For each method, how a call finds its definitions. `None` if no state defines it.
    pub dispatches: Vec<Option<Dispatch>>,
    pub components: Components,
    pub saves: Saves,
    pub targets: Targets,
    pub values: Values<'m>,
    pub queue: Capacity,
    /// Whether a clone of `FrogMachine` can be a plain copy.
    pub is_plain_data: bool,
    /// A `Clone` that is derived together with `Copy` copies the bytes, and with them the mark of a running step.
    /// It does so only in a type without type parameters.
    pub implements_copy_by_hand: bool,
}

impl<'m> Class<'m> {
    pub fn new(names: &'m Names<'m>) -> Self {
        let model = names.model;
        let chart = Chart::new(model);
        let layout = Layout::new(names);
        let regions = Regions::new(model);
        let rules = Rules::new(model, &layout, &regions);
        let components = Components::new(model);
        let parts = Parts::new(model, &layout, &components);
        let queue = Capacity::new(model, &regions);
        let targets = Targets::new(model);
        Self {
            model,
            names,
            plans: borrows::plan(model),
            cells: Cells::new(&chart),
            chart,
            passages: Passages::new(model, &layout, &parts, &rules),
            build_inputs: builders::inputs(model, &layout),
            dispatches: model.methods.iter().map(|method| Dispatch::new(model, &regions, method)).collect(),
            saves: Saves::new(model, &parts, &components),
            conditions: Conditions::new(model),
            sequences: Sequences::new(model),
            values: Values::new(model, &layout, &parts, &targets),
            targets,
            implements_copy_by_hand: queue.has_room()
                && model.derive("Copy").is_some()
                && model.owner.generics.type_params().next().is_none(),
            is_plain_data: parts.of_machine.iter().all(|part| match part {
                Part::Active | Part::Stack(_) => layout.slots[TOP].is_plain_data,
                Part::Queue => !queue.has_room(),
                part => matches!(part, Part::Clock | Part::History),
            }),
            queue,
            layout,
            parts,
            regions,
            rules,
            components,
        }
    }
}
