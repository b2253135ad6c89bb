//! Miners dig, haul, flee from gas, shelter from rocks and sleep: sequences, a stack, `when`, helpers and a context.

use fastrand::Rng;
use fsm_benches::judge::Targets;
use fsm_benches::scene::{Actor, DT, Scene};

const CART: f32 = 0.0;
const PACE: f32 = 32.0;
const SWINGS: u8 = 4;
const SWING: f32 = 0.375;
const UNLOAD: f32 = 0.5;
const SHELTER: f32 = 0.25;
const SLEEP: f32 = 2.0;
const STRENGTH: u32 = 14;

#[derive(Debug, PartialEq)]
pub struct Mine {
    dt: f32,
    /// Where a cloud is, which drifts along the tunnel and far beyond it.
    gas: f32,
    ore: u64,
}

impl Default for Mine {
    fn default() -> Self {
        Self { dt: DT, gas: 40.0, ore: 0 }
    }
}

impl Scene for Mine {
    const NAME: &str = "miners";
    const WORK: &str = "miners: sequences, a stack, helpers and a context";
    const TARGETS: Targets = Targets { optimised: 1.4, unoptimised: Some(5.0) };

    type Ours = Miner;
    type ByHand = ByHand;
    type Event = MinerEvent;
    type Summary = (MinerState, Body);

    fn event(rng: &mut Rng) -> Option<MinerEvent> {
        (rng.u32(..300) == 0).then(|| MinerEvent::Rockfall(rng.u32(1..4)))
    }

    fn change(&mut self) {
        self.gas = (self.gas + 0.25) % 120.0;
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Body {
    x: f32,
    seam: f32,
    pause: f32,
    strength: u32,
    load: u32,
}

impl Body {
    fn random(rng: &mut Rng) -> Self {
        let seam = f32::from(rng.u8(5..40));
        Self { x: CART, seam, pause: f32::from(rng.u8(30..130)) * DT, strength: rng.u32(1..=STRENGTH), load: 0 }
    }
}

/// Both sides have the same helpers. They take all of `self`, which a machine pays more for than for a field.
macro_rules! helpers {
    ($miner:ty) => {
        impl $miner {
            fn smells_gas(&self, mine: &Mine) -> bool {
                (mine.gas - self.body.x).abs() < 0.5
            }

            fn is_spent(&self) -> bool {
                self.body.strength == 0
            }

            fn walk(&mut self, goal: f32, dt: f32) {
                self.body.x += (goal - self.body.x).clamp(-PACE * dt, PACE * dt);
            }

            fn tire(&mut self, effort: u32) {
                self.body.strength = self.body.strength.saturating_sub(effort);
            }

            fn dig(&mut self) {
                self.body.load += 1;
                self.tire(1);
            }

            fn unload(&mut self, mine: &mut Mine) {
                mine.ore += u64::from(std::mem::take(&mut self.body.load));
            }
        }
    };
}
helpers!(Miner);
helpers!(ByHand);

fsm_runtime::stateful! {
    pub struct Miner { body: Body }
    #[derive(Clone, Copy)]
    events { Rockfall(u32) }
    context mine: &mut Mine;

    sequence walk_to(goal: f32) {
        while self.body.x != goal {
            let dt = wait tick;
            self.walk(goal, dt);
        }
    }

    state Awake {
        stack;
        when self.is_spent() => Sleeping;

        state Working {
            on Rockfall(bruise) => push Sheltering { self.tire(bruise); }

            state Resting { after self.body.pause => Digging; }
            state Digging {
                sequence {
                    wait walk_to(self.body.seam);
                    for _ in 0..SWINGS {
                        wait SWING;
                        self.dig();
                    }
                }
                when self.smells_gas(mine) => Hauling;
                done => Hauling;
            }
            state Hauling {
                sequence {
                    wait walk_to(CART);
                    wait UNLOAD;
                    self.unload(mine);
                }
                done => Resting;
            }
        }
        state Sheltering { after SHELTER => pop; }
    }
    state Sleeping { after SLEEP => Awake { self.body.strength = STRENGTH; } }
}

impl Actor<Mine> for Miner {
    fn spawn(rng: &mut Rng, mine: &mut Mine) -> Self {
        let mut miner = Self::new(Body::random(rng));
        miner.start(mine);
        miner
    }

    #[inline(always)]
    fn take(&mut self, event: MinerEvent, mine: &mut Mine) {
        self.send(event, mine);
    }

    #[inline(always)]
    fn advance(&mut self, mine: &mut Mine) {
        self.tick(mine.dt, mine);
    }

    fn summary(&self) -> (MinerState, Body) {
        (self.state(), self.body)
    }
}

#[derive(Clone, Copy)]
enum Job {
    Resting,
    WalkingIn,
    Swinging,
    WalkingOut,
    Unloading,
    Sheltering,
    Sleeping,
}

pub struct ByHand {
    body: Body,
    job: Job,
    left: f32,
    swings: u8,
    /// What `job` and `left` were when the rocks fell.
    interrupted_job: Job,
    interrupted_left: f32,
}

impl ByHand {
    fn begin(&mut self, job: Job, seconds: f32) {
        self.job = job;
        self.left = seconds;
    }

    fn is_over(&mut self, dt: f32) -> bool {
        self.left -= dt;
        self.left <= 0.0
    }

    fn walk_in(&mut self, mine: &Mine) {
        if self.smells_gas(mine) {
            self.walk_out();
        } else if self.body.x == self.body.seam {
            self.swings = SWINGS;
            self.begin(Job::Swinging, SWING);
        } else {
            self.job = Job::WalkingIn;
        }
    }

    fn walk_out(&mut self) {
        if self.body.x == CART { self.begin(Job::Unloading, UNLOAD) } else { self.job = Job::WalkingOut }
    }

    fn sniff(&mut self, mine: &Mine) {
        if matches!(self.job, Job::WalkingIn | Job::Swinging) && self.smells_gas(mine) {
            self.walk_out();
        }
    }

    fn swing(&mut self) {
        self.dig();
        self.swings -= 1;
        if self.is_spent() {
            self.begin(Job::Sleeping, SLEEP);
        } else if self.swings == 0 {
            self.walk_out();
        } else {
            self.left = SWING;
        }
    }

    fn tick(&mut self, dt: f32, mine: &mut Mine) {
        self.sniff(mine);
        match self.job {
            Job::WalkingIn => {
                self.walk(self.body.seam, dt);
                self.walk_in(mine);
            }
            Job::WalkingOut => {
                self.walk(CART, dt);
                self.walk_out();
            }
            _ => {
                if self.is_over(dt) {
                    self.go_on(mine);
                }
            }
        }
    }

    fn go_on(&mut self, mine: &mut Mine) {
        match self.job {
            Job::Resting => self.walk_in(mine),
            Job::Swinging => self.swing(),
            Job::Unloading => {
                self.unload(mine);
                self.begin(Job::Resting, self.body.pause);
            }
            Job::Sheltering => {
                self.begin(self.interrupted_job, self.interrupted_left);
                self.sniff(mine);
            }
            Job::Sleeping => {
                self.body.strength = STRENGTH;
                self.begin(Job::Resting, self.body.pause);
            }
            Job::WalkingIn | Job::WalkingOut => {}
        }
    }
}

impl Actor<Mine> for ByHand {
    fn spawn(rng: &mut Rng, _: &mut Mine) -> Self {
        let body = Body::random(rng);
        let job = Job::Resting;
        Self { body, job, left: body.pause, swings: 0, interrupted_job: job, interrupted_left: 0.0 }
    }

    #[inline(always)]
    fn take(&mut self, MinerEvent::Rockfall(bruise): MinerEvent, mine: &mut Mine) {
        if matches!(self.job, Job::Sheltering | Job::Sleeping) {
            return;
        }
        self.sniff(mine);
        self.tire(bruise);
        self.interrupted_job = self.job;
        self.interrupted_left = self.left;
        if self.is_spent() { self.begin(Job::Sleeping, SLEEP) } else { self.begin(Job::Sheltering, SHELTER) }
    }

    #[inline(always)]
    fn advance(&mut self, mine: &mut Mine) {
        self.tick(mine.dt, mine);
    }

    fn summary(&self) -> (MinerState, Body) {
        let state = match self.job {
            Job::Resting => MinerState::Resting,
            Job::WalkingIn | Job::Swinging => MinerState::Digging,
            Job::WalkingOut | Job::Unloading => MinerState::Hauling,
            Job::Sheltering => MinerState::Sheltering,
            Job::Sleeping => MinerState::Sleeping,
        };
        (state, self.body)
    }
}
