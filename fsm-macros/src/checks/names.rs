//! Names of the user's that would collide with generated ones.

use std::collections::BTreeMap;

use crate::mistakes::Mistakes;
use crate::model::{Form, Model};
use crate::tokens::{name_of, snake_case};

pub fn generated_names_do_not_clash(model: &Model, mistakes: &mut Mistakes) {
    let is_table = model.owner.form == Form::Table;
    let mut accessors = BTreeMap::new();
    for state in &model.states[1..] {
        let (name, written) = (&state.name, name_of(&state.name));
        if matches!(&*written, "ALL" | "COUNT" | "CHART" | "TABLE") || (is_table && written == "INITIAL") {
            mistakes.error(name.span(), format!("`{name}` is a generated constant: give this state another name"));
            mistakes.has_given_up = true;
        } else if !is_table && let Some(other) = accessors.insert(snake_case(name), name) {
            let message =
                format!("`{name}` and `{other}` are the same in snake case, as generated names need: rename one");
            mistakes.error(name.span(), message);
            mistakes.has_given_up = true;
        }
    }
    for name in model.events.iter().filter(|events| events.are_fieldless()).flat_map(|events| &events.names) {
        if name == "ALL" || name == "COUNT" {
            mistakes.error(name.span(), format!("`{name}` is a generated constant: give this event another name"));
            mistakes.has_given_up = true;
        }
    }
}
