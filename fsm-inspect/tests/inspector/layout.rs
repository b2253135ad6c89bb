//! Every state and transition has its place in the chart, and none lies over another.

use fsm_inspect::{Inspect, Inspector};
use fsm_runtime::stateful;
use serde_json::Value;

use crate::reading::{Recording, at, items};

stateful! {
    struct Tangle;
    events { A, B, C }
    stack;
    on C => Far;
    on B => {}

    state Near {
        on A => Deep;
        region Left {
            on B => Outer;
            state Outer {
                on A => history Outer;
                state AStateWithAVeryLongNameAroundAShortOne {
                    state Deep { on A => Far; on B => Near; on C => Other; }
                }
            }
            state Beside { on A | B => Deep; }
        }
        region Right { state Other { after 1.0 => Beside; } }
    }
    state Far { on A => push Near; on B => pop; sequence { wait 1.0; } }
    #[allow(unreachable_state)]
    final state Unreached;
}

stateful! {
    struct Single;
    state Alone;
}

/// The left, top, right and bottom.
fn edges(rect: &Value) -> [f64; 4] {
    let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| rect[name].as_f64().unwrap_or(0.0));
    [x, y, x + width, y + height]
}

fn overlap(a: &Value, b: &Value) -> bool {
    let (a, b) = (edges(a), edges(b));
    a[0].max(b[0]) + 0.01 < a[2].min(b[2]) && a[1].max(b[1]) + 0.01 < a[3].min(b[3])
}

fn contains(outer: &Value, inner: &Value) -> bool {
    let (outer, inner) = (edges(outer), edges(inner));
    (0..2).all(|axis| outer[axis] <= inner[axis] + 0.01 && inner[axis + 2] <= outer[axis + 2] + 0.01)
}

fn check(mut machine: impl Inspect) {
    let mut inspector = Inspector::new();
    inspector.watch("it", &mut machine);
    inspector.end_frame();
    let recording = Recording::of(&inspector);
    let kind = recording.kind("it");
    let layout = &recording.0["layouts"][0][1];
    let boxes: Vec<_> = items(&layout["boxes"]).collect();
    let labels: Vec<_> = items(&layout["labels"]).collect();
    assert_eq!(boxes.len(), items(&kind["states"]).count());

    let parent = |rect: &Value| &at(&kind["states"], &rect["state"])["parent"];
    for (position, own) in boxes.iter().enumerate() {
        let around = boxes[..position].iter().find(|other| other["state"] == *parent(own));
        assert!(contains(around.unwrap_or(&layout), own), "{own}");
        assert!(!boxes[..position].iter().any(|other| parent(other) == parent(own) && overlap(own, other)), "{own}");
    }
    for (position, own) in labels.iter().enumerate() {
        assert!(!labels[..position].iter().any(|other| overlap(own, other)), "{own}");
        assert!(boxes.iter().all(|state| contains(state, own) || !overlap(state, own)), "{own}");
    }
    let mut rows: Vec<_> =
        labels.iter().flat_map(|label| items(&label["rows"])).map(|row| row.as_u64().unwrap()).collect();
    rows.sort_unstable();
    assert_eq!(rows, (0..items(&kind["transitions"]).count() as u64).collect::<Vec<_>>());

    for arrow in items(&layout["arrows"]) {
        let target = &at(&kind["transitions"], &arrow["rows"][0])["target"];
        let [left, top, right, bottom] = edges(boxes.iter().find(|rect| rect["state"] == *target).unwrap());
        let [x, y] = [0, 1].map(|axis| items(&arrow["points"]).next_back().unwrap()[axis].as_f64().unwrap());
        let depth = (x - left).min(right - x).min(y - top).min(bottom - y);
        assert!(depth.abs() < 1.5, "{arrow} ends {depth} inside its target");
    }
}

#[test]
fn arrows_may_cross_any_border() {
    check(Tangle::new());
}

#[test]
fn one_state_is_a_chart() {
    check(Single::new());
}
