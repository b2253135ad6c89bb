use super::HeroEvent::{self, Dash, Draw, Halt, Hit, Land, Leap, Loose, Menu};
use super::{DASH, LEAP, Player, QUIVER, REEL, RELOAD, Tally, TimedPlayer};
use fsm_benches::judge::BY_HAND;

#[derive(Clone, Copy, PartialEq)]
enum Feet {
    Standing,
    Dashing,
    Leaping,
}

#[derive(Clone, Copy, PartialEq)]
enum Bow {
    Slung,
    Drawn,
    Reloading,
}

#[derive(Clone, Copy, PartialEq)]
enum Poise {
    Steady,
    Reeling,
}

/// In the menu the three enums keep their values, which is all the history that it needs.
#[derive(Clone, PartialEq)]
pub struct ByHand {
    tally: Tally,
    is_in_menu: bool,
    feet: Feet,
    bow: Bow,
    poise: Poise,
    feet_time: u32,
    bow_time: u32,
    poise_time: u32,
}

impl ByHand {
    fn exit_feet(&mut self) {
        if let Feet::Dashing = self.feet {
            self.tally.distance += 3;
        }
    }

    fn enter_feet(&mut self, feet: Feet) {
        (self.feet, self.feet_time) = (feet, 0);
        if let Feet::Leaping = feet {
            self.tally.leaps += 1;
        }
    }

    fn move_feet(&mut self, feet: Feet) {
        self.exit_feet();
        self.enter_feet(feet);
    }

    fn play(&mut self, event: HeroEvent) {
        match (self.feet, event) {
            (_, Menu) => {
                self.exit_feet();
                self.is_in_menu = true;
                return;
            }
            (Feet::Standing, Dash) => self.move_feet(Feet::Dashing),
            (Feet::Standing | Feet::Dashing, Leap) => self.move_feet(Feet::Leaping),
            (Feet::Dashing, Halt) | (Feet::Leaping, Land) => self.move_feet(Feet::Standing),
            _ => {}
        }
        match (self.bow, event) {
            (Bow::Slung, Draw) if self.tally.arrows > 0 => self.bow = Bow::Drawn,
            (Bow::Slung, Land) => self.tally.arrows = QUIVER,
            (Bow::Drawn, Loose) => {
                self.tally.arrows -= 1;
                (self.bow, self.bow_time) = (Bow::Reloading, 0);
            }
            (Bow::Drawn, Hit) | (Bow::Reloading, Halt) => self.bow = Bow::Slung,
            _ => {}
        }
        match (self.poise, event) {
            (Poise::Steady, Hit) => {
                self.tally.wounds += 1;
                (self.poise, self.poise_time) = (Poise::Reeling, 0);
            }
            (Poise::Reeling, Land) => self.poise = Poise::Steady,
            _ => {}
        }
    }
}

impl Player for ByHand {
    const NAME: &str = BY_HAND;

    fn spawn() -> Self {
        Self {
            tally: Tally::default(),
            is_in_menu: false,
            feet: Feet::Standing,
            bow: Bow::Slung,
            poise: Poise::Steady,
            feet_time: 0,
            bow_time: 0,
            poise_time: 0,
        }
    }

    #[inline]
    fn take(&mut self, event: HeroEvent) {
        if !self.is_in_menu {
            self.play(event);
        } else if let Menu | Dash | Leap = event {
            (self.is_in_menu, self.bow_time, self.poise_time) = (false, 0, 0);
            self.enter_feet(self.feet);
        }
    }

    fn tally(&self) -> Tally {
        self.tally
    }
}

impl TimedPlayer for ByHand {
    #[inline]
    fn advance(&mut self, frames: u32) {
        if self.is_in_menu {
            return;
        }
        self.feet_time += frames;
        self.bow_time += frames;
        self.poise_time += frames;
        match self.feet {
            Feet::Dashing if self.feet_time >= DASH => self.move_feet(Feet::Standing),
            Feet::Leaping if self.feet_time >= LEAP => self.move_feet(Feet::Standing),
            _ => {}
        }
        if matches!(self.bow, Bow::Reloading) && self.bow_time >= RELOAD {
            self.bow = Bow::Slung;
        }
        if matches!(self.poise, Poise::Reeling) && self.poise_time >= REEL {
            self.poise = Poise::Steady;
        }
    }
}
