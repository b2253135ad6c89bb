//! Random sequences do what the same code does as an `async fn` that is polled by hand, whatever happens to the
//! machine between its steps.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use fastrand::Rng;
use fsm_runtime::{Receive, Tick};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug)]
enum Step {
    Tick(u32),
    Hit(u32),
}

enum Event {
    Hit(u32),
}

/// What both forms of the code see, and the futures that stand for waits.
#[derive(Default)]
struct World {
    notes: RefCell<Vec<u32>>,
    signal: Cell<u32>,
    burnt: Cell<u32>,
    /// The step that the future is being polled for.
    step: Cell<Option<Step>>,
    /// What is left of its `dt`, as long as only delays have gone on in it.
    rest: Cell<Option<u32>>,
    /// Whether the step has yet to begin, since a condition was true at its start.
    is_fresh: Cell<bool>,
}

impl World {
    fn note(&self, value: u32) {
        self.notes.borrow_mut().push(value);
    }

    fn signal(&self) -> u32 {
        self.signal.get()
    }

    /// False after a while, which ends every loop.
    fn burn(&self) -> bool {
        self.burnt.replace(self.burnt.get() + 1) < 20
    }

    async fn next_step(&self) -> Step {
        if !self.is_fresh.take() {
            self.step.set(None);
        }
        poll_fn(|_| self.step.get().map_or(Poll::Pending, Poll::Ready)).await
    }

    async fn delay(&self, mut delay: u32) {
        loop {
            match self.rest.take() {
                Some(rest) if rest >= delay => return self.rest.set(Some(rest - delay)),
                rest => delay -= rest.unwrap_or(0),
            }
            if let Step::Tick(dt) = self.next_step().await {
                self.rest.set(Some(dt));
            }
        }
    }

    async fn until(&self, condition: impl Fn() -> bool) {
        while !condition() {
            self.rest.set(None);
            self.is_fresh.set(false);
            self.next_step().await;
            self.is_fresh.set(true);
        }
    }

    async fn tick(&self) -> u32 {
        let owed = self.rest.take().unwrap_or(0);
        loop {
            if let Step::Tick(dt) = self.next_step().await {
                return owed + dt;
            }
        }
    }

    async fn hit(&self, guard: impl Fn(u32) -> bool) -> u32 {
        self.rest.set(None);
        loop {
            match self.next_step().await {
                Step::Hit(power) if guard(power) => return power,
                _ => {}
            }
        }
    }
}

fn length(text: &str) -> u32 {
    text.len() as u32
}

trait Case: Clone + PartialEq + std::fmt::Debug + Default {
    fn start(&mut self, world: &World);
    fn has_ended(&self) -> bool;
    fn reloaded(&self, is_text: bool) -> Self;
    async fn plain(world: &World);
}

fn compare<M>(seed: u64)
where
    M: Case + for<'w> Tick<u32, (&'w World,)> + for<'w> Receive<Event, (&'w World,)>,
{
    let (mut rng, mut machine, ours, theirs) = (Rng::with_seed(seed), M::default(), World::default(), World::default());
    let (mut future, mut has_ended) = (pin!(M::plain(&theirs)), false);
    Case::start(&mut machine, &ours);
    for _ in 0..80 {
        has_ended = has_ended || future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready();
        assert_eq!((&ours.notes, machine.has_ended()), (&theirs.notes, has_ended), "seed {seed}, at {machine:?}");
        let copy = if rng.bool() { machine.clone() } else { machine.reloaded(rng.bool()) };
        assert_eq!(copy, machine);
        machine = copy;

        let (step, signal) =
            (if rng.u32(..3) == 0 { Step::Hit(rng.u32(..5)) } else { Step::Tick(rng.u32(..5)) }, rng.u32(..3));
        ours.signal.set(signal);
        theirs.signal.set(signal);
        theirs.step.set(Some(step));
        match step {
            Step::Tick(dt) => machine.tick_with(dt, (&ours,)),
            Step::Hit(power) => _ = machine.send_with(Event::Hit(power), (&ours,)),
        }
    }
}

macro_rules! case {
    ($name:ident $world:ident { $($sequences:tt)* } { $($functions:tt)* }) => {
        #[allow(unused, clippy::all, reason = "the code is random")]
        mod $name {
            use super::*;

            fsm_runtime::stateful! {
                #[derive(Debug, Clone, PartialEq)]
                #[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
                struct Machine { shared: u32 = 1 }
                events Event;
                clock u32;
                context $world: &World;
                state Running { field own: u32 = 2; done => Ended; $($sequences)* }
                final state Ended;
            }

            struct Plain { shared: u32, own: u32 }

            impl Plain {
                fn touch(&mut self) { self.shared = (self.shared + 1) % 5; }
                $($functions)*
            }

            impl Machine {
                fn touch(&mut self) { self.shared = (self.shared + 1) % 5; }
            }

            impl Case for Machine {
                fn start(&mut self, world: &World) { self.start(world) }
                fn has_ended(&self) -> bool { self.is_done() }
                #[cfg(feature = "serde")]
                fn reloaded(&self, is_text: bool) -> Self {
                    match is_text {
                        true => serde_json::from_value(serde_json::to_value(self).unwrap()).unwrap(),
                        false => postcard::from_bytes(&postcard::to_allocvec(self).unwrap()).unwrap(),
                    }
                }
                #[cfg(not(feature = "serde"))]
                fn reloaded(&self, _: bool) -> Self { self.clone() }
                async fn plain(world: &World) { Plain { shared: 1, own: 2 }.run(world).await }
            }

            #[test]
            fn does_what_a_future_does() {
                (0..20).for_each(compare::<Machine>);
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));
