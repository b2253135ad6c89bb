//! The rules that need the whole model. Each has one function, which reports every breach of it.

mod components;
mod entry;
mod features;
mod finishing;
mod forms;
mod hiding;
mod methods;
mod names;
mod panics;
mod saves;
mod sequences;
mod transitions;

use crate::mistakes::Mistakes;
use crate::model::Model;

pub fn run(model: &Model, mistakes: &mut Mistakes) {
    let rules = [
        forms::a_table_is_only_data,
        forms::only_a_table_has_outputs,
        features::what_allocates_has_the_feature,
        names::generated_names_do_not_clash,
        entry::states_entered_unnamed_have_defaults,
        entry::every_state_is_led_to,
        transitions::none_is_hidden,
        saves::attributes_have_a_meaning,
        saves::timers_have_different_labels,
        sequences::each_is_waited_for,
        finishing::every_done_can_come,
        finishing::no_done_follows_an_endless_loop,
        finishing::no_done_goes_round_for_ever,
        methods::a_result_is_never_missing,
        methods::a_result_has_one_source,
        components::no_provider_is_a_bundle,
        components::one_provider_for_each_type,
        hiding::no_method_stops_time,
        hiding::no_clock_hides_a_field,
        panics::no_argument_gives_up,
        panics::no_loop_fills_the_queue,
    ];
    for rule in rules {
        rule(model, mistakes);
    }
}
