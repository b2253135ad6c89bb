//! Anglers wait for a bite or give up, and land the fish unless the line snags: `wait first`, `wait all` and `defer`.

use fastrand::Rng;
use fsm_benches::judge::Targets;
use fsm_benches::scene::{Actor, Scene};

const BAIT: u32 = 50;
const STRUGGLE: u32 = 40;

#[derive(Debug, Default, PartialEq)]
pub struct Lake {
    lines: u32,
    hooked: u32,
}

impl Scene for Lake {
    const NAME: &str = "anglers";
    const WORK: &str = "anglers: races, joins and `defer`";
    const TARGETS: Targets = Targets { optimised: 1.4, unoptimised: Some(5.0) };

    type Ours = Angler;
    type ByHand = ByHand;
    type Event = AnglerEvent;
    type Summary = (bool, Rod);

    fn event(rng: &mut Rng) -> Option<AnglerEvent> {
        match rng.u32(..300) {
            0 | 1 => Some(AnglerEvent::Bite),
            2 => Some(AnglerEvent::Snag),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rod {
    patience: u32,
    reach: u32,
    line: u32,
    caught: u32,
    lost: u32,
}

impl Rod {
    fn random(rng: &mut Rng) -> Self {
        Self { patience: rng.u32(60..240), reach: rng.u32(40..200), line: 0, caught: 0, lost: 0 }
    }

    fn wind(&mut self, frames: u32) {
        self.line = self.line.saturating_sub(3 * frames);
    }
}

fsm_runtime::stateful! {
    pub struct Angler { rod: Rod }
    events { Bite, Snag }
    context lake: &mut Lake;
    clock u32;

    sequence reel_in() {
        while self.rod.line > 0 {
            let frames = wait tick;
            self.rod.wind(frames);
        }
    }

    sequence land() {
        lake.hooked += 1;
        defer { lake.hooked -= 1; }
        wait all { reel_in(), STRUGGLE }
    }

    state Baiting { after BAIT => Fishing; }
    state Fishing {
        sequence {
            self.rod.line = self.rod.reach;
            lake.lines += 1;
            defer { lake.lines -= 1; }
            wait first {
                on Bite => {}
                self.rod.patience => return,
            }
            wait first {
                land() => self.rod.caught += 1,
                on Snag => self.rod.lost += 1,
            }
        }
        done => Baiting;
    }
}

impl Actor<Lake> for Angler {
    fn spawn(rng: &mut Rng, lake: &mut Lake) -> Self {
        let mut angler = Self::new(Rod::random(rng));
        angler.start(lake);
        angler
    }

    #[inline(always)]
    fn take(&mut self, event: AnglerEvent, lake: &mut Lake) {
        self.send(event, lake);
    }

    #[inline(always)]
    fn advance(&mut self, lake: &mut Lake) {
        self.tick(1, lake);
    }

    fn summary(&self) -> (bool, Rod) {
        (self.is(AnglerState::Fishing), self.rod)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Baiting,
    Waiting,
    Landing,
}

pub struct ByHand {
    rod: Rod,
    phase: Phase,
    left: u32,
}

impl ByHand {
    fn begin(&mut self, phase: Phase, frames: u32) {
        self.phase = phase;
        self.left = frames;
    }

    fn pull_out(&mut self, lake: &mut Lake) {
        lake.hooked -= u32::from(self.phase == Phase::Landing);
        lake.lines -= 1;
        self.begin(Phase::Baiting, BAIT);
    }

    fn tick(&mut self, lake: &mut Lake) {
        if self.phase == Phase::Landing {
            self.rod.wind(1);
        }
        if self.left > 1 {
            self.left -= 1;
            return;
        }
        match self.phase {
            Phase::Baiting => {
                self.rod.line = self.rod.reach;
                lake.lines += 1;
                self.begin(Phase::Waiting, self.rod.patience);
            }
            Phase::Waiting => self.pull_out(lake),
            Phase::Landing if self.rod.line > 0 => {}
            Phase::Landing => {
                self.rod.caught += 1;
                self.pull_out(lake);
            }
        }
    }
}

impl Actor<Lake> for ByHand {
    fn spawn(rng: &mut Rng, _: &mut Lake) -> Self {
        Self { rod: Rod::random(rng), phase: Phase::Baiting, left: BAIT }
    }

    #[inline(always)]
    fn take(&mut self, event: AnglerEvent, lake: &mut Lake) {
        match (self.phase, event) {
            (Phase::Waiting, AnglerEvent::Bite) => {
                lake.hooked += 1;
                self.begin(Phase::Landing, STRUGGLE);
            }
            (Phase::Landing, AnglerEvent::Snag) => {
                self.rod.lost += 1;
                self.pull_out(lake);
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn advance(&mut self, lake: &mut Lake) {
        self.tick(lake);
    }

    fn summary(&self) -> (bool, Rod) {
        (self.phase != Phase::Baiting, self.rod)
    }
}
