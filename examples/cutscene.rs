//! A cutscene as one state with one sequence: two actors walk at once, say their lines, and the player has five
//! seconds to choose. It can be skipped at any moment with nothing left locked, and is saved half-way.
//!
//! Run it with `cargo run --example cutscene --features serde`.

use fsm_runtime::stateful;
use serde::{Deserialize, Serialize};

const FRAME: f32 = 1.0 / 60.0;
/// Paces in a second.
const SPEED: f32 = 4.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Actor {
    Pilgrim,
    Ferryman,
}

const GREETING: [(Actor, &str); 3] = [
    (Actor::Ferryman, "The river is high tonight."),
    (Actor::Pilgrim, "I must be across by dawn."),
    (Actor::Ferryman, "Then it will cost you your lantern."),
];

/// What the scene acts on.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
struct Stage {
    is_input_locked: bool,
    positions: [f32; 2],
    walking: Vec<Actor>,
    /// The text that is on the screen.
    bubble: Option<String>,
    transcript: Vec<String>,
}

impl Stage {
    fn show(&mut self, text: String) {
        self.transcript.push(text.clone());
        self.bubble = Some(text);
    }

    fn is_free(&self) -> bool {
        !self.is_input_locked && self.walking.is_empty() && self.bubble.is_none()
    }
}

stateful! {
    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    struct Story { has_paid: bool = false }
    events { Next, Choose(bool), Skip }
    context stage: &mut Stage;

    sequence walk(actor: Actor, goal: f32) {
        stage.walking.push(actor);
        // Whoever is cut short still ends up where the game expects them.
        defer {
            stage.walking.retain(|other| *other != actor);
            stage.positions[actor as usize] = goal;
        }
        while stage.positions[actor as usize] != goal {
            let dt = 'step: wait tick;
            let position = &mut stage.positions[actor as usize];
            *position = goal.clamp(*position - SPEED * dt, *position + SPEED * dt);
        }
    }

    sequence say(actor: Actor, line: String) {
        stage.show(format!("{actor:?}: {line}"));
        defer { stage.bubble = None; }
        'read: wait first {
            on Next => {}
            2.0 => {}
        }
    }

    sequence ask(question: String) -> Option<bool> {
        stage.show(question);
        defer { stage.bubble = None; }
        'answer: wait first {
            on Choose(answer) => Some(answer),
            5.0 => None,
        }
    }

    state Crossing {
        sequence {
            stage.is_input_locked = true;
            defer { stage.is_input_locked = false; }
            'meet: wait all { walk(Actor::Pilgrim, 6.0), walk(Actor::Ferryman, -2.0) }
            for (actor, line) in GREETING {
                'greet: wait say(actor, line.to_owned());
            }
            let answer = 'bargain: wait ask("Give up the lantern?".to_owned());
            self.has_paid = answer == Some(true);
            let reply = if self.has_paid { "Step in." } else { "Then swim." };
            'reply: wait say(Actor::Ferryman, reply.to_owned());
        }
        on Skip => Playing;
        done => Playing;
    }
    state Playing;
}

/// Plays for `frames`, as a player who agrees to the bargain as soon as it is offered.
fn play(story: &mut Story, stage: &mut Stage, frames: u32) {
    for _ in 0..frames {
        story.tick(FRAME, stage);
        story.send(StoryEvent::Choose(true), stage);
    }
}

fn main() {
    let mut story = Story::new();
    let mut stage = Stage::default();
    play(&mut story, &mut stage, 15);
    let save = serde_json::to_string(&(&story, &stage)).unwrap();
    println!("Saved while both walk: {save}\n");

    story.send(StoryEvent::Next, &mut stage);
    play(&mut story, &mut stage, 600);
    println!("{}", stage.transcript.join("\n"));
    assert!(story.is(StoryState::Playing) && story.has_paid && stage.is_free());

    let (mut loaded, mut loaded_stage): (Story, Stage) = serde_json::from_str(&save).unwrap();
    for _ in 0..600 {
        let mut skipped_stage = loaded_stage.clone();
        loaded.clone().send(StoryEvent::Skip, &mut skipped_stage);
        assert!(skipped_stage.is_free() && skipped_stage.positions == stage.positions);
        play(&mut loaded, &mut loaded_stage, 1);
    }
    assert_eq!((loaded, loaded_stage), (story, stage));
    println!("\nThe loaded scene played out the same, and a skip in any of its frames left nothing locked.");
}

#[test]
fn it_plays_loads_and_skips() {
    main();
}
