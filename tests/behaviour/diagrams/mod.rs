//! Diagrams, and the chart as data for other tools.
//!
//! After a change to a snapshot, render it with Mermaid or Graphviz and look at the picture.

mod machines;

use fsm_runtime::Chart;
use machines::{Pair, Robot, Turnstile, graph};

fn both(chart: Chart) -> [String; 2] {
    [chart.mermaid().to_string(), chart.dot().to_string()]
}

#[test]
fn nesting_regions_history_and_every_trigger_are_drawn() {
    let [mermaid, dot] = both(Robot::CHART);
    insta::assert_snapshot!("robot_mermaid", mermaid);
    insta::assert_snapshot!("robot_dot", dot);
}

#[test]
fn names_and_guards_stay_text() {
    let [mermaid, dot] = both(graph::CHART);
    insta::assert_snapshot!("awkward_mermaid", mermaid);
    insta::assert_snapshot!("awkward_dot", dot);
}

#[test]
fn a_table_shows_its_outputs() {
    for diagram in both(Turnstile::CHART) {
        assert!(diagram.contains("Coin / 25") && diagram.contains("Coin / -25"), "{diagram}");
    }
}

#[test]
fn each_region_at_the_top_has_an_initial_state_and_the_machine_has_none() {
    let [mermaid, dot] = both(Pair::CHART);
    assert_eq!((mermaid.matches("[*]").count(), dot.matches("width=0.12").count()), (2, 2));
}

#[cfg(feature = "serde")]
#[test]
fn a_chart_can_be_serialised() {
    use serde_json::json;
    let state = |name, is_initial| json!({ "name": name, "parent": null, "is_region": false, "is_initial": is_initial, "has_children": false });
    let chart = serde_json::to_value(Turnstile::CHART).unwrap();
    assert_eq!((&chart["name"], &chart["events"]), (&json!("Turnstile"), &json!(["Coin", "Push"])));
    assert_eq!(chart["states"], json!([state("Locked", true), state("Open", false)]));
    let coin = json!({
        "source": 0, "trigger": { "Event": 0 }, "target": 1,
        "guard": null, "output": "25", "reenter": false, "history": null,
    });
    assert_eq!(chart["transitions"][0], coin);
}
