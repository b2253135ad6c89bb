//! A table of 5 states and 5 events in which every cell does something: too many for crowds to go by comparisons.

use fsm_runtime::StateMachine;

/// The output is the glow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, StateMachine)]
#[machine(
    events { Calm, Breeze, Gust, Drizzle, Downpour }
    output u8 = 0;
    on Downpour => Cold / 5;
)]
pub enum Ember {
    #[on(Gust => Smoking / 20, _ => Cold / 5)]
    Cold,
    #[on(Breeze | Gust => Glowing / 80, Calm => Smoking / 20, Drizzle => Cold / 5)]
    Smoking,
    #[on(Gust => Blazing / 250, Calm | Breeze => Glowing / 110, Drizzle => Smoking / 20)]
    Glowing,
    #[on(Breeze | Gust => Blazing / 200, Calm | Drizzle => Dying / 140)]
    Blazing,
    #[on(Gust => Glowing / 80, Calm | Breeze => Dying / 50, Drizzle => Smoking / 20)]
    Dying,
}

pub fn step_by_hand(ember: &mut Ember, event: EmberEvent) -> u8 {
    use Ember::{Blazing, Cold, Dying, Glowing, Smoking};
    use EmberEvent::{Breeze, Calm, Downpour, Drizzle, Gust};
    let (next, glow) = match (*ember, event) {
        (Cold, Gust) | (Smoking, Calm) | (Glowing | Dying, Drizzle) => (Smoking, 20),
        (_, Downpour) | (Cold, _) | (Smoking, Drizzle) => (Cold, 5),
        (Smoking, Breeze | Gust) | (Dying, Gust) => (Glowing, 80),
        (Glowing, Gust) => (Blazing, 250),
        (Glowing, Calm | Breeze) => (Glowing, 110),
        (Blazing, Breeze | Gust) => (Blazing, 200),
        (Blazing, Calm | Drizzle) => (Dying, 140),
        (Dying, Calm | Breeze) => (Dying, 50),
    };
    *ember = next;
    glow
}
