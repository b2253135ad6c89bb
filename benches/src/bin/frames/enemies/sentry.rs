//! An enemy whose whole life is one sequence: a burst of shots, a walk, and a wait for the prey.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use fsm_runtime::stateful;

use super::{Enemy, Prey, Stats};
use fsm_benches::judge::{BY_HAND, OURS};

const SHOTS: u32 = 3;
const RELOAD: f32 = 0.5;
const STRIDES: u32 = 8;
const SIGHT: i32 = 300;

stateful! {
    pub struct Sentry { stats: Stats }
    context prey: &Prey;

    state Guarding {
        sequence {
            loop {
                wait self.stats.pause;
                for _ in 0..SHOTS {
                    self.stats.attacks += 1;
                    wait RELOAD;
                }
                for _ in 0..STRIDES {
                    wait tick;
                    self.stats.x = (self.stats.x + 1) % 1000;
                }
                wait until prey.is_within(SIGHT, self.stats.x);
            }
        }
    }
}

impl Enemy for Sentry {
    const NAME: &str = OURS;

    fn spawn(stats: Stats) -> Self {
        Self::new(stats)
    }

    #[inline]
    fn advance(&mut self, dt: f32, prey: &Prey) {
        self.tick(dt, prey);
    }

    fn summary(&self) -> (usize, Stats) {
        (0, self.stats)
    }
}

enum Step {
    Pausing,
    Shooting,
    Walking,
    Watching,
}

pub struct ByHand {
    stats: Stats,
    step: Step,
    left: f32,
    count: u32,
}

impl ByHand {
    fn watch(&mut self, prey: &Prey) {
        if matches!(self.step, Step::Watching) && prey.is_within(SIGHT, self.stats.x) {
            (self.step, self.count, self.left) = (Step::Pausing, 0, self.stats.pause);
        }
    }
}

impl Enemy for ByHand {
    const NAME: &str = BY_HAND;

    fn spawn(stats: Stats) -> Self {
        Self { stats, step: Step::Pausing, left: stats.pause, count: 0 }
    }

    #[inline]
    fn advance(&mut self, dt: f32, prey: &Prey) {
        self.watch(prey);
        match self.step {
            Step::Pausing | Step::Shooting => {
                self.left -= dt;
                while self.left <= 0.0 {
                    if self.count == SHOTS {
                        (self.step, self.count) = (Step::Walking, 0);
                        break;
                    }
                    (self.step, self.count, self.left) = (Step::Shooting, self.count + 1, self.left + RELOAD);
                    self.stats.attacks += 1;
                }
            }
            Step::Walking => {
                (self.stats.x, self.count) = ((self.stats.x + 1) % 1000, self.count + 1);
                if self.count == STRIDES {
                    self.step = Step::Watching;
                    self.watch(prey);
                }
            }
            Step::Watching => {}
        }
    }

    fn summary(&self) -> (usize, Stats) {
        (0, self.stats)
    }
}

/// What a future shares with the game.
struct Shared {
    stats: Cell<Stats>,
    prey: Cell<Prey>,
    /// The time of this frame that no delay has used.
    rest: Cell<f32>,
}

impl Shared {
    async fn next_frame(&self) {
        let mut has_waited = false;
        poll_fn(|_| if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }).await;
    }

    async fn delay(&self, mut left: f32) {
        poll_fn(|_| {
            left -= self.rest.take();
            if left > 0.0 { Poll::Pending } else { Poll::Ready(()) }
        })
        .await;
        self.rest.set(-left);
    }

    async fn live(self: Rc<Self>) {
        loop {
            self.delay(self.stats.get().pause).await;
            for _ in 0..SHOTS {
                self.stats.update(|stats| Stats { attacks: stats.attacks + 1, ..stats });
                self.delay(RELOAD).await;
            }
            for _ in 0..STRIDES {
                self.next_frame().await;
                self.stats.update(|stats| Stats { x: (stats.x + 1) % 1000, ..stats });
            }
            self.rest.set(0.0);
            while !self.prey.get().is_within(SIGHT, self.stats.get().x) {
                self.next_frame().await;
            }
        }
    }
}

pub struct Boxed(Rc<Shared>, Pin<Box<dyn Future<Output = ()>>>);

impl Enemy for Boxed {
    const NAME: &str = "boxed future";

    fn spawn(stats: Stats) -> Self {
        let shared = Rc::new(Shared { stats: stats.into(), prey: Prey { x: 0 }.into(), rest: 0.0.into() });
        Self(shared.clone(), Box::pin(shared.live()))
    }

    #[inline]
    fn advance(&mut self, dt: f32, prey: &Prey) {
        self.0.prey.set(*prey);
        self.0.rest.set(dt);
        _ = self.1.as_mut().poll(&mut Context::from_waker(Waker::noop()));
    }

    fn summary(&self) -> (usize, Stats) {
        (0, self.0.stats.get())
    }
}
