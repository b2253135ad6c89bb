//! `send` on a machine with guards, hooks and actions: flat, and three levels deep.
//!
//! Code this short and branchy is up to half again as slow in one place in memory as in another. So each contender is
//! compiled eight times, and its figure is the mean.

use std::hint::black_box;

use fsm_benches::report::{self, Figure};
use fsm_benches::timing::{contender, cycle, race, random};

/// Too many for a branch predictor to learn.
const EVENTS: usize = 250_000;

/// `Fighter` for a library's machine, from how it is made and how it takes an input.
macro_rules! fighter {
    ($machine:ty, $create:expr, |$this:ident, $input:ident| $take:expr) => {
        impl Fighter for $machine {
            fn create() -> Self {
                $create
            }

            #[inline]
            fn take(&mut self, $input: Input) {
                let $this = self;
                $take;
            }

            fn body(&self) -> &Body {
                &self.body
            }
        }
    };
}

macro_rules! copies {
    ($($copy:ident)*) => {
        $(
            #[path = "."]
            #[allow(clippy::duplicate_mod, reason = "each copy has a place of its own")]
            mod $copy {
                pub mod flat;
                pub mod helpers;
                pub mod nested;
            }
        )*

        const FLAT: [Rivals; COPIES] = [$(rivals::<$copy::flat::Ours, $copy::flat::Statig, $copy::flat::ByHand>()),*];
        const HELPERS: [Rivals; COPIES] =
            [$(rivals::<$copy::helpers::Ours, $copy::flat::Statig, $copy::flat::ByHand>()),*];
        const NESTED: [Rivals; COPIES] =
            [$(rivals::<$copy::nested::Ours, $copy::nested::Statig, $copy::nested::ByHand>()),*];
    };
}

const COPIES: usize = 8;
copies!(first second third fourth fifth sixth seventh eighth);

/// Ours, statig's and the one by hand.
type Rivals = [fn(&[Input]) -> Body; 3];

const fn rivals<Ours: Fighter, Statig: Fighter, ByHand: Fighter>() -> Rivals {
    [play::<Ours>, play::<Statig>, play::<ByHand>]
}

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

pub fn measure() {
    use Input::{Hit, Jump, Land, Rest, Stop, Walk};
    let random = random(3, &[Walk, Stop, Jump, Land, Hit(2), Hit(9), Rest], EVENTS);
    let cyclic = cycle(&[Walk, Jump, Hit(2), Land, Walk, Stop, Hit(9), Rest], EVENTS);
    for (order, inputs) in [("random events", random), ("events in a cycle", cyclic)] {
        for (shape, copies) in [("flat", FLAT), ("3 levels", NESTED), ("flat with helpers", HELPERS)] {
            compare(&format!("`send`, {shape}, {order}"), copies, &inputs);
        }
    }
}

fn play<F: Fighter>(inputs: &[Input]) -> Body {
    // Without something of its own, a copy would be merged with the others.
    black_box(std::any::type_name::<F>());
    let mut fighter = F::create();
    // Behind a reference that the optimiser knows nothing of, as in a game.
    let fighter = black_box(&mut fighter);
    black_box(inputs).iter().for_each(|input| fighter.take(*input));
    fighter.body().clone()
}

fn compare(work: &str, copies: [Rivals; COPIES], inputs: &[Input]) {
    const NAMES: [&str; 3] = ["fsm-runtime", "statig", "match by hand"];
    let plays = copies.as_flattened();
    assert!(plays.iter().all(|play| play(inputs) == plays[0](inputs)), "the contenders give other results");
    let contenders = std::array::from_fn(|at| contender(NAMES[at % 3], move || plays[at](inputs)));
    let times: [Figure; 3 * COPIES] = race(work, EVENTS, contenders);
    let [ours, statig, by_hand] = NAMES.map(|name| {
        let total: f64 = times.iter().filter(|time| time.name == name).map(|time| time.value).sum();
        Figure { name, value: total / COPIES as f64, ..times[0] }
    });
    report::cost(work, ours, statig, Some(1.0));
    report::cost(work, ours, by_hand, Some(1.15));
}
