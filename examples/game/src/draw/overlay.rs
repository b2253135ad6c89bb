//! The machines at work: the active states, the latest notes from the journals, and a count of the swarm.

use fsm_runtime::StateMachine;
use lanternwood::log::{LINES_KEPT, Log};
use lanternwood::scene::Scene;
use lanternwood::swarm::{FIREFLIES, Firefly, Swarm};

use super::canvas::Canvas;
use super::menus::panel;
use super::palette::{CREAM, FROST, GOLD, MIST, SLATE, mix};
use super::{WIDTH, fireflies, font};

const LEFT: i32 = WIDTH - 260;
const STATES_LEFT: i32 = LEFT + 32;
const TOP: i32 = 6;
const LINE: i32 = 7;
const COLUMN: i32 = 116;

pub fn draw(canvas: &mut Canvas, scene: &Scene, swarm: &Swarm, log: &Log) {
    panel(canvas, (LEFT - 4, TOP), (258, LINE * LINES_KEPT as i32 + 13));
    draw_active_states(canvas, &scene.player, TOP + 4);
    draw_active_states(canvas, &scene.toad, TOP + 4 + LINE * 4);
    draw_census(canvas, swarm, TOP + 4 + LINE * 5 + 2);
    draw_log(canvas, log, TOP + 4);
}

/// Each region starts a line. The chart says which states are regions, so none is named here.
fn draw_active_states<M: StateMachine>(canvas: &mut Canvas, machine: &M, mut y: i32) {
    font::write(canvas, LEFT, y, M::CHART.name, FROST);
    let mut x = STATES_LEFT;
    for state in machine.active() {
        let about = M::describe(state);
        if about.is_region {
            y += LINE;
            font::write(canvas, LEFT, y, about.name, MIST);
            x = STATES_LEFT;
        } else {
            x = font::write(canvas, x, y, about.name, if about.has_children { CREAM } else { GOLD }) + 1;
        }
    }
}

fn draw_log(canvas: &mut Canvas, log: &Log, top: i32) {
    let left = LEFT + COLUMN + 27;
    font::write(canvas, left, top, "Journal", FROST);
    for (age, line) in (0..).zip(&log.lines) {
        let colour = mix(CREAM, SLATE, age as f32 / LINES_KEPT as f32);
        font::write(canvas, left, top + LINE * (age + 1), line, colour);
    }
}

/// A bar that gives each state its share of the fireflies.
fn draw_census(canvas: &mut Canvas, swarm: &Swarm, top: i32) {
    let mut counts = [0; Firefly::COUNT];
    for firefly in &swarm.fireflies {
        counts[firefly.index()] += 1;
    }
    font::write(canvas, LEFT, top, &format!("{FIREFLIES} fireflies"), FROST);
    let mut counted = 0;
    for (firefly, count) in Firefly::ALL.into_iter().zip(counts) {
        let start = counted * COLUMN / FIREFLIES as i32;
        canvas.fill((LEFT + start, top + LINE), (COLUMN - start, 3), fireflies::colour(firefly), 1.0);
        counted += count;
    }
}
