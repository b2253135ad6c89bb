use super::{DASH, LEAP, Player, QUIVER, REEL, RELOAD, Tally, TimedPlayer};
use fsm_benches::judge::OURS;

fsm_runtime::stateful! {
    #[derive(Clone, PartialEq)]
    pub struct Hero { tally: Tally = Tally::default() }
    events { Dash, Halt, Leap, Land, Draw, Loose, Hit, Menu }
    clock u32;

    state Playing {
        on Menu => InMenu;

        region Feet {
            state Standing {
                on Dash => Dashing;
                on Leap => Leaping;
            }
            state Dashing {
                fn on_exit(&mut self) { self.tally.distance += 3; }
                on Halt => Standing;
                on Leap => Leaping;
                after DASH => Standing;
            }
            state Leaping {
                fn on_enter(&mut self) { self.tally.leaps += 1; }
                on Land => Standing;
                after LEAP => Standing;
            }
        }
        region Bow {
            state Slung {
                on Draw if self.tally.arrows > 0 => Drawn;
                on Land => { self.tally.arrows = QUIVER; }
            }
            state Drawn {
                on Loose => Reloading { self.tally.arrows -= 1; }
                on Hit => Slung;
            }
            state Reloading {
                on Halt => Slung;
                after RELOAD => Slung;
            }
        }
        region Poise {
            state Steady { on Hit => Reeling { self.tally.wounds += 1; } }
            state Reeling {
                on Land => Steady;
                after REEL => Steady;
            }
        }
    }
    state InMenu { on Menu | Dash | Leap => deep history Playing; }
}

impl Player for Hero {
    const NAME: &str = OURS;

    fn spawn() -> Self {
        Self::new()
    }

    #[inline(always)]
    fn take(&mut self, event: HeroEvent) {
        self.send(event);
    }

    fn tally(&self) -> Tally {
        self.tally
    }
}

impl TimedPlayer for Hero {
    #[inline(always)]
    fn advance(&mut self, frames: u32) {
        self.tick(frames);
    }
}
