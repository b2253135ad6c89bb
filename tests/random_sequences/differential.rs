//! Random sequences do what the same code does as an `async fn`, whatever happens to the
//! machine between its steps.

mod futures;

use std::cell::Cell;

use fastrand::Rng;
use fsm_runtime::{Receive, Tick};
use futures::{Defer, Executor, World};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

#[derive(Clone)]
enum Event {
    Hit(u32),
    Leave,
}

const LIST: [u32; 3] = [4, 0, 2];

fn length(text: &str) -> u32 {
    text.len() as u32
}

trait Case: Clone + PartialEq + std::fmt::Debug + Default {
    fn start(&mut self, world: &World);
    fn has_ended(&self) -> bool;
    fn reloaded(&self, is_text: bool) -> Self;
    async fn plain(world: &World) -> u32;
}

fn compare<M>(seed: u64)
where
    M: Case + for<'w> Tick<u32, (&'w World,)> + for<'w> Receive<Event, (&'w World,)>,
{
    let mut rng = Rng::with_seed(seed);
    let ours = World::default();
    let theirs = World::default();
    let mut machine = M::default();
    let mut executor = Executor { world: &theirs, sequence: Some(theirs.call(M::plain(&theirs))) };
    Case::start(&mut machine, &ours);
    executor.settle();
    for _ in 0..80 {
        assert_eq!(ours.notes, theirs.notes, "seed {seed}, at {machine:?}");
        assert_eq!(machine.has_ended(), executor.sequence.is_none(), "seed {seed}, at {machine:?}");
        let copy = if rng.bool() { machine.clone() } else { machine.reloaded(rng.bool()) };
        assert_eq!(copy, machine);
        machine = copy;

        ours.signal.set(rng.u32(..3));
        theirs.signal.set(ours.signal());
        let amount = rng.u32(..5);
        match rng.u32(..40) {
            0 => {
                _ = machine.send_with(Event::Leave, (&ours,));
                executor.settle();
                executor.sequence = None;
            }
            1..14 => {
                _ = machine.send_with(Event::Hit(amount), (&ours,));
                executor.hit(amount);
            }
            _ => {
                machine.tick_with(amount, (&ours,));
                executor.tick(amount);
            }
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
                #[allow(unused_sequence)]
                struct Machine { shared: u32 = 1 }
                events Event;
                clock u32;
                context $world: &World;
                state Running { field own: u32 = 2; on Leave => Ended; done => Ended; $($sequences)* }
                final state Ended;
            }

            struct Plain { shared: Cell<u32>, own: Cell<u32> }

            impl Plain {
                fn touch(&self) { self.shared.set((self.shared.get() + 1) % 5); }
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
                async fn plain(world: &World) -> u32 {
                    Plain { shared: Cell::new(1), own: Cell::new(2) }.run(world).await;
                    0
                }
            }

            #[test]
            fn does_what_a_future_does() {
                (0..40).for_each(compare::<Machine>);
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));
