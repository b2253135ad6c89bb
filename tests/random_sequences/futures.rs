//! Waits as futures, with a `select`, a `join`, drop guards, and an executor that keeps to the manual's order.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// What a poll is for.
#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Run,
    /// A loser goes on once, but starts no named sequence and comes back from none.
    Pay,
    /// Each wait only says that it is there, and whether its condition holds or it would take this event.
    Look(Option<u32>),
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Delay(u32),
    Until,
    Hit,
    Tick,
}

/// A wait that is no named sequence.
struct Leaf {
    kind: Kind,
    waited: Cell<u32>,
    /// Whether its condition holds, it takes the event at hand, or the tick that is running began after it.
    is_due: Cell<bool>,
    woken_with: Cell<Option<u32>>,
}

/// What both forms of the code see.
#[derive(Default)]
pub struct World {
    pub notes: RefCell<Vec<u32>>,
    pub signal: Cell<u32>,
    burnt: Cell<u32>,
    mode: Cell<Mode>,
    seen: RefCell<Vec<Rc<Leaf>>>,
}

pub struct Arm<'a> {
    future: Pin<Box<dyn Future<Output = u32> + 'a>>,
    is_call: bool,
    /// Whether earlier arms can still come to their end once this one has won.
    waits_its_turn: bool,
}

impl Future for Arm<'_> {
    type Output = u32;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<u32> {
        self.future.as_mut().poll(context)
    }
}

impl Arm<'_> {
    fn try_finish(&mut self) -> Option<u32> {
        match self.future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(value) => Some(value),
            Poll::Pending => None,
        }
    }
}

/// Arms that are dropped last first.
struct Arms<'a>(Vec<Arm<'a>>);

impl Drop for Arms<'_> {
    fn drop(&mut self) {
        while self.0.pop().is_some() {}
    }
}

/// Runs its code when it is dropped.
pub struct Defer<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for Defer<F> {
    fn drop(&mut self) {
        self.0();
    }
}

impl World {
    pub fn note(&self, value: u32) {
        self.notes.borrow_mut().push(value);
    }

    pub fn signal(&self) -> u32 {
        self.signal.get()
    }

    /// False after a while, which ends every loop.
    pub fn burn(&self) -> bool {
        self.burnt.replace(self.burnt.get() + 1) < 20
    }

    fn leaf<'a>(&'a self, kind: Kind, is_due: impl Fn(Option<u32>) -> Option<bool> + 'a) -> Arm<'a> {
        let leaf = Rc::new(Leaf { kind, waited: Cell::new(0), is_due: Cell::new(false), woken_with: Cell::new(None) });
        let future = poll_fn(move |_| {
            if let Mode::Look(event) = self.mode.get() {
                leaf.is_due.set(is_due(event).unwrap_or(leaf.is_due.get()));
                self.seen.borrow_mut().push(leaf.clone());
            }
            leaf.woken_with.get().map_or(Poll::Pending, Poll::Ready)
        });
        Arm { future: Box::pin(future), is_call: false, waits_its_turn: matches!(kind, Kind::Delay(_)) }
    }

    pub fn delay(&self, delay: u32) -> Arm<'_> {
        self.leaf(Kind::Delay(delay), |_| None)
    }

    pub fn until<'a>(&'a self, condition: impl Fn() -> bool + 'a) -> Arm<'a> {
        self.leaf(Kind::Until, move |_| Some(condition()))
    }

    pub fn tick(&self) -> Arm<'_> {
        self.leaf(Kind::Tick, |_| None)
    }

    pub fn hit<'a>(&'a self, guard: impl Fn(u32) -> bool + 'a) -> Arm<'a> {
        self.leaf(Kind::Hit, move |event| event.map(&guard))
    }

    pub fn call<'a>(&'a self, sequence: impl Future<Output = u32> + 'a) -> Arm<'a> {
        let turn = || poll_fn(|_| if self.mode.get() == Mode::Run { Poll::Ready(()) } else { Poll::Pending });
        let future = async move {
            turn().await;
            let result = sequence.await;
            turn().await;
            result
        };
        Arm { future: Box::pin(future), is_call: true, waits_its_turn: true }
    }

    pub async fn join(&self, arms: Vec<Arm<'_>>) -> Vec<u32> {
        let mut results = vec![None; arms.len()];
        let mut arms = Arms(arms);
        poll_fn(|_| {
            for (arm, result) in arms.0.iter_mut().zip(&mut results) {
                *result = result.or_else(|| arm.try_finish());
            }
            results.iter().copied().collect::<Option<_>>().map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }

    /// The position and the value of the arm that wins.
    pub async fn select(&self, arms: Vec<Arm<'_>>) -> (usize, u32) {
        let first_over =
            |arms: &mut [Arm]| arms.iter_mut().enumerate().find_map(|(at, arm)| Some((at, arm.try_finish()?)));
        let mut arms = Arms(arms);
        let mut won = poll_fn(|_| first_over(&mut arms.0).map_or(Poll::Pending, Poll::Ready)).await;
        let mut over = vec![won.0];
        loop {
            let mut losers = arms.0.iter_mut().enumerate().filter(|(at, arm)| arm.is_call && !over.contains(at));
            if !losers.any(|(_, loser)| self.pay(loser)) {
                return won;
            }
            if arms.0[won.0].waits_its_turn && self.mode.get() == Mode::Run {
                won = first_over(&mut arms.0[..won.0]).unwrap_or(won);
                over.push(won.0);
            }
        }
    }

    /// Lets the first tick in `loser` that is owed time go on, and says whether there was one.
    fn pay(&self, loser: &mut Arm) -> bool {
        let leaves = self.look(loser, None);
        let Some(tick) = leaves.iter().find(|leaf| leaf.kind == Kind::Tick && leaf.waited.get() > 0) else {
            return false;
        };
        tick.woken_with.set(Some(tick.waited.get()));
        let mode = self.mode.replace(Mode::Pay);
        assert!(loser.try_finish().is_none());
        self.mode.set(mode);
        true
    }

    /// The waits in `arm`, in the order that they are written.
    fn look(&self, arm: &mut Arm, event: Option<u32>) -> Vec<Rc<Leaf>> {
        let mode = self.mode.replace(Mode::Look(event));
        assert!(arm.try_finish().is_none());
        self.mode.set(mode);
        self.seen.take()
    }
}

/// Takes a sequence through steps.
pub struct Executor<'a> {
    pub world: &'a World,
    /// `None` once it has ended or been dropped.
    pub sequence: Option<Arm<'a>>,
}

impl Executor<'_> {
    fn run(&mut self) {
        self.sequence.take_if(|sequence| sequence.try_finish().is_some());
    }

    fn leaves(&mut self, event: Option<u32>) -> Vec<Rc<Leaf>> {
        self.sequence.as_mut().map(|sequence| self.world.look(sequence, event)).unwrap_or_default()
    }

    /// Goes on with the first wait of this kind that is due, and says whether there was one.
    fn wake_first(&mut self, kind: Kind, event: Option<u32>) -> bool {
        let leaves = self.leaves(None);
        let Some(leaf) = leaves.iter().find(|leaf| leaf.kind == kind && leaf.is_due.get()) else { return false };
        leaf.woken_with.set(event.or(Some(leaf.waited.get())));
        self.run();
        true
    }

    pub fn settle(&mut self) {
        self.run();
        while self.wake_first(Kind::Until, None) {}
    }

    pub fn hit(&mut self, power: u32) {
        self.settle();
        self.leaves(Some(power));
        while self.wake_first(Kind::Hit, Some(power)) {}
        self.settle();
    }

    pub fn tick(&mut self, mut rest: u32) {
        self.settle();
        self.leaves(None).iter().filter(|leaf| leaf.kind == Kind::Tick).for_each(|tick| tick.is_due.set(true));
        loop {
            let leaves = self.leaves(None);
            let left =
                |leaf: &Leaf| if let Kind::Delay(delay) = leaf.kind { delay - leaf.waited.get() } else { u32::MAX };
            let next = leaves.iter().min_by_key(|leaf| left(leaf)).filter(|leaf| left(leaf) <= rest);
            let passed = next.map_or(rest, |leaf| left(leaf));
            leaves.iter().for_each(|leaf| leaf.waited.set(leaf.waited.get() + passed));
            rest -= passed;
            let Some(next) = next else { break };
            next.woken_with.set(Some(0));
            self.settle();
        }
        while self.wake_first(Kind::Tick, None) {
            self.settle();
        }
    }
}
