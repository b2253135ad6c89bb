//! The machines at work: the player's active states and last transitions, and a count of the swarm.

use fsm_runtime::StateMachine;
use lanternwood::player::{Player, TRANSITIONS_KEPT};
use lanternwood::swarm::{FIREFLIES, Firefly, Swarm};

use super::canvas::Canvas;
use super::menus::panel;
use super::palette::{CREAM, FROST, GOLD, MIST, SLATE, mix};
use super::{WIDTH, fireflies, font};

const LEFT: i32 = WIDTH - 228;
const STATES_LEFT: i32 = LEFT + 32;
const TOP: i32 = 6;
const LINE: i32 = 7;
const COLUMN: i32 = 116;

pub fn draw(canvas: &mut Canvas, player: &Player, swarm: &Swarm) {
    panel(canvas, (LEFT - 4, TOP), (226, LINE * (TRANSITIONS_KEPT as i32 + 1) + 6));
    draw_active_states(canvas, player, TOP + 4);
    draw_census(canvas, swarm, TOP + 4 + LINE * 4 + 2);
    draw_transitions(canvas, player, TOP + 4);
}

/// Each region starts a line. The chart says which states are regions, so none is named here.
fn draw_active_states(canvas: &mut Canvas, player: &Player, mut y: i32) {
    font::write(canvas, LEFT, y, Player::CHART.name, FROST);
    let mut x = STATES_LEFT;
    for state in player.active() {
        let about = Player::describe(state);
        if about.is_region {
            y += LINE;
            font::write(canvas, LEFT, y, state.name(), MIST);
            x = STATES_LEFT;
        } else {
            x = font::write(canvas, x, y, state.name(), if about.has_children { CREAM } else { GOLD }) + 1;
        }
    }
}

fn draw_transitions(canvas: &mut Canvas, player: &Player, top: i32) {
    let left = LEFT + COLUMN + 7;
    font::write(canvas, left, top, "Last transitions", FROST);
    for (age, (from, to)) in (0..).zip(&player.transitions) {
        let colour = mix(CREAM, SLATE, age as f32 / TRANSITIONS_KEPT as f32);
        font::write(canvas, left, top + LINE * (age + 1), &format!("{from} > {to}"), colour);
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
