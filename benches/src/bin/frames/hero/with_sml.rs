//! sml has no timers, so this hero only takes events. Its history does not restore regions, so a flag beside the
//! machine stands for the menu, and two more events run the hooks of leaving and coming back.

use std::cell::Cell;
use std::rc::Rc;

use super::{HeroEvent, Player, QUIVER, Tally};

pub struct Dash;
pub struct Halt;
pub struct Leap;
pub struct Land;
pub struct Draw;
pub struct Loose;
pub struct Hit;
pub struct Pause;
pub struct Resume;
/// Never sent. A machine with regions compiles only if it has a final state.
pub struct Fall;

sml::sml! {
    Archer {
        *"standing"_s + event<Dash> = "dashing"_s,
         "standing"_s + event<Leap> = "leaping"_s,
         "dashing"_s + on_exit<_> / end_dash,
         "dashing"_s + event<Pause> / pause_dash,
         "dashing"_s + event<Halt> = "standing"_s,
         "dashing"_s + event<Leap> = "leaping"_s,
         "leaping"_s + on_entry<_> / start_leap,
         "leaping"_s + event<Resume> / resume_leap,
         "leaping"_s + event<Land> = "standing"_s,

        *"slung"_s + event<Draw> [has_arrows] = "drawn"_s,
         "slung"_s + event<Land> / refill,
         "drawn"_s + event<Loose> / shoot = "reloading"_s,
         "drawn"_s + event<Hit> = "slung"_s,
         "reloading"_s + event<Halt> = "slung"_s,

        *"steady"_s + event<Hit> / wound = "reeling"_s,
         "reeling"_s + event<Land> = "steady"_s,
         "reeling"_s + event<Fall> = X,
    }
}

/// An sml machine never shows its context, so its owner keeps a second handle.
#[derive(Clone, Default)]
pub struct Context(Rc<Cell<Tally>>);

impl Context {
    #[inline]
    fn change(&self, change: impl FnOnce(&mut Tally)) -> Result<(), ()> {
        let mut tally = self.0.get();
        change(&mut tally);
        self.0.set(tally);
        Ok(())
    }
}

impl ArcherStateMachineContext for Context {
    fn end_dash(&mut self) -> Result<(), ()> {
        self.change(|tally| tally.distance += 3)
    }

    fn start_leap(&mut self) -> Result<(), ()> {
        self.change(|tally| tally.leaps += 1)
    }

    fn pause_dash(&mut self, _: &Pause) -> Result<(), ()> {
        self.end_dash()
    }

    fn resume_leap(&mut self, _: &Resume) -> Result<(), ()> {
        self.start_leap()
    }

    fn has_arrows(&self, _: &Draw) -> Result<bool, ()> {
        Ok(self.0.get().arrows > 0)
    }

    fn refill(&mut self, _: &Land) -> Result<(), ()> {
        self.change(|tally| tally.arrows = QUIVER)
    }

    fn shoot(&mut self, _: &Loose) -> Result<(), ()> {
        self.change(|tally| tally.arrows -= 1)
    }

    fn wound(&mut self, _: &Hit) -> Result<(), ()> {
        self.change(|tally| tally.wounds += 1)
    }
}

pub struct Sml {
    machine: ArcherStateMachine<Context>,
    context: Context,
    is_in_menu: bool,
}

impl Player for Sml {
    const NAME: &str = "stateforward-sml";

    fn spawn() -> Self {
        let context = Context::default();
        Self { machine: ArcherStateMachine::new(context.clone()), context, is_in_menu: false }
    }

    #[inline]
    fn take(&mut self, event: HeroEvent) {
        // An event that no state takes is an error here.
        let _ = match event {
            HeroEvent::Menu | HeroEvent::Dash | HeroEvent::Leap if self.is_in_menu => {
                self.is_in_menu = false;
                self.machine.process_event(Resume)
            }
            _ if self.is_in_menu => return,
            HeroEvent::Menu => {
                self.is_in_menu = true;
                self.machine.process_event(Pause)
            }
            HeroEvent::Dash => self.machine.process_event(Dash),
            HeroEvent::Halt => self.machine.process_event(Halt),
            HeroEvent::Leap => self.machine.process_event(Leap),
            HeroEvent::Land => self.machine.process_event(Land),
            HeroEvent::Draw => self.machine.process_event(Draw),
            HeroEvent::Loose => self.machine.process_event(Loose),
            HeroEvent::Hit => self.machine.process_event(Hit),
        };
    }

    fn tally(&self) -> Tally {
        self.context.0.get()
    }
}
