//! Names of the user's that would collide with generated ones.

use std::collections::HashMap;

use crate::mistakes::Mistakes;
use crate::model::{Form, Model};
use crate::tokens::{name_of, snake_case};

pub fn generated_names_do_not_clash(model: &Model, mistakes: &mut Mistakes) {
    let is_table = model.owner.form == Form::Table;
    let mut accessors = HashMap::new();
    for id in model.state_ids() {
        let name = &model.states[id].name;
        let written = name_of(name);
        let first = *accessors.entry(snake_case(name)).or_insert(id);
        if matches!(&*written, "ALL" | "COUNT" | "CHART" | "TABLE") || (is_table && written == "INITIAL") {
            mistakes.error(name.span(), format!("`{name}` is a generated constant: give this state another name"));
            mistakes.has_given_up = true;
        } else if !is_table && first != id {
            let other = &model.states[first].name;
            let message =
                format!("`{name}` and `{other}` are the same in snake case, as generated names need: rename one");
            mistakes.error(name.span(), message);
            mistakes.has_given_up = true;
        }
    }
    let Some(events) = model.events.as_ref().filter(|events| events.are_fieldless()) else { return };
    for name in &events.names {
        if name == "ALL" || name == "COUNT" {
            mistakes.error(name.span(), format!("`{name}` is a generated constant: give this event another name"));
            mistakes.has_given_up = true;
        }
    }
}
