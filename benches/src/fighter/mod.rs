//! `send` on a machine with guards, hooks and actions: flat, and three levels deep.

mod flat;
mod helpers;
mod nested;

use std::hint::black_box;

use crate::report::Ratio;
use crate::timing::{Contender, contender, cycle, race, random};

const EVENTS: usize = 500_000;

#[derive(Clone, Copy)]
pub enum Input {
    Walk,
    Stop,
    Jump,
    Land,
    Hit(u8),
    Rest,
}

/// What the machines act on. statig runs an action before the exits, so the results do not depend on that order.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Body {
    stamina: u32,
    damage: u32,
    distance: u32,
    sounds: [u32; 8],
}

impl Body {
    fn can_jump(&self) -> bool {
        self.stamina >= 3
    }

    fn jump(&mut self) {
        self.stamina -= 3;
        self.distance += 2;
    }

    fn rest(&mut self) {
        self.stamina = (self.stamina + 5).min(20);
    }

    fn hurt(&mut self, damage: u8) {
        self.damage += u32::from(damage);
    }

    /// Stands for a call into the rest of a game.
    #[inline(never)]
    fn play(&mut self, sound: usize) {
        self.sounds[sound] += 1;
    }
}

trait Fighter: 'static {
    fn create() -> Self;
    fn take(&mut self, input: Input);
    fn body(&self) -> &Body;
}

pub fn measure() -> Vec<Ratio> {
    use Input::{Hit, Jump, Land, Rest, Stop, Walk};
    let random = random(3, &[Walk, Stop, Jump, Land, Hit(2), Hit(9), Rest], EVENTS);
    let cyclic = cycle(&[Walk, Jump, Hit(2), Land, Walk, Stop, Hit(9), Rest], EVENTS);
    [
        compare::<flat::Ours, flat::Statig, flat::ByHand>("`send`, flat, random events", &random),
        compare::<nested::Ours, nested::Statig, nested::ByHand>("`send`, 3 levels, random events", &random),
        compare::<helpers::Ours, flat::Statig, flat::ByHand>("`send`, flat with helpers, random events", &random),
        compare::<flat::Ours, flat::Statig, flat::ByHand>("`send`, flat, events in a cycle", &cyclic),
        compare::<nested::Ours, nested::Statig, nested::ByHand>("`send`, 3 levels, events in a cycle", &cyclic),
        compare::<helpers::Ours, flat::Statig, flat::ByHand>("`send`, flat with helpers, events in a cycle", &cyclic),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn play<F: Fighter>(inputs: &[Input]) -> Body {
    let mut fighter = F::create();
    // Behind a reference that the optimiser knows nothing of, as in a game.
    let fighter = black_box(&mut fighter);
    black_box(inputs).iter().for_each(|input| fighter.take(*input));
    fighter.body().clone()
}

fn playing<'a, F: Fighter>(name: &'static str, inputs: &'a [Input]) -> Contender<'a> {
    contender(name, move || play::<F>(inputs))
}

fn compare<Ours: Fighter, Statig: Fighter, ByHand: Fighter>(work: &str, inputs: &[Input]) -> [Ratio; 2] {
    assert_eq!(play::<Ours>(inputs), play::<Statig>(inputs));
    assert_eq!(play::<Ours>(inputs), play::<ByHand>(inputs));
    let contenders = [
        playing::<Ours>("fsm-runtime", inputs),
        playing::<Statig>("statig", inputs),
        playing::<ByHand>("match by hand", inputs),
    ];
    let [ours, statig, by_hand] = race(work, EVENTS, contenders);
    [Ratio::cost(work, ours, statig, Some(1.0)), Ratio::cost(work, ours, by_hand, Some(1.15))]
}
