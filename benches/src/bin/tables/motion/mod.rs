//! The platformer's table of 5 states and 6 events, written five ways. Each step gives a speed of one byte.

mod by_hand;
mod with_rust_fsm;
mod with_smlang;
mod with_statig;

pub use by_hand::ByHand;
use fsm_benches::timing::random;
use fsm_runtime::StateMachine;
pub use with_rust_fsm::RustFsm;
pub use with_smlang::Smlang;
pub use with_statig::Statig;

pub trait Mover {
    const NAME: &str;
    /// The library's own type for events.
    type Event;

    fn new() -> Self;
    fn event(event: MotionEvent) -> Self::Event;
    fn step(&mut self, event: &Self::Event) -> u8;
    fn state_index(&self) -> usize;

    fn events(events: &[MotionEvent]) -> Vec<Self::Event> {
        events.iter().copied().map(Self::event).collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, StateMachine)]
#[machine(
    events { Wait, Walk, Run, Jump, Land, Stop }
    output u8 = 0;
)]
pub enum Motion {
    #[on(Walk => Walking / 1, Run => Running / 3, Jump => Jumping / 10)]
    Idle,
    #[on(Run => Running / 3, Jump => Jumping / 10, Stop => Idle)]
    Walking,
    #[on(Walk => Walking / 1, Jump => Jumping / 10, Stop => Idle)]
    Running,
    #[on(Land => Idle, Stop => Falling)]
    Jumping,
    #[on(Land => Idle)]
    Falling,
}

impl Mover for Motion {
    const NAME: &str = "fsm-runtime";
    type Event = MotionEvent;

    fn new() -> Self {
        Self::INITIAL
    }

    fn event(event: MotionEvent) -> MotionEvent {
        event
    }

    #[inline]
    fn step(&mut self, event: &MotionEvent) -> u8 {
        Motion::step(self, *event)
    }

    fn state_index(&self) -> usize {
        self.index()
    }
}

pub fn check_that_all_agree() {
    fn trace<M: Mover>() -> Vec<(u8, usize)> {
        let (mut machine, events) = (M::new(), M::events(&random(1, &MotionEvent::ALL, 10_000)));
        events.iter().map(|event| (machine.step(event), machine.state_index())).collect()
    }
    fn check<M: Mover>() {
        assert!(trace::<M>() == trace::<Motion>(), "{} gives other results", M::NAME);
    }
    check::<ByHand>();
    check::<RustFsm>();
    check::<Smlang>();
    check::<Statig>();
}
