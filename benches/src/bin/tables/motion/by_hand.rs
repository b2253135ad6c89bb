use super::{MotionEvent, Mover};

#[derive(Clone, Copy)]
pub enum ByHand {
    Idle,
    Walking,
    Running,
    Jumping,
    Falling,
}

impl Mover for ByHand {
    const NAME: &str = "match by hand";
    type Event = MotionEvent;

    fn new() -> Self {
        Self::Idle
    }

    fn event(event: MotionEvent) -> MotionEvent {
        event
    }

    #[inline]
    fn step(&mut self, event: &MotionEvent) -> u8 {
        use MotionEvent::{Jump, Land, Run, Stop, Walk};
        let (next, speed) = match self {
            Self::Idle => match event {
                Walk => (Self::Walking, 1),
                Run => (Self::Running, 3),
                Jump => (Self::Jumping, 10),
                _ => return 0,
            },
            Self::Walking => match event {
                Run => (Self::Running, 3),
                Jump => (Self::Jumping, 10),
                Stop => (Self::Idle, 0),
                _ => return 0,
            },
            Self::Running => match event {
                Walk => (Self::Walking, 1),
                Jump => (Self::Jumping, 10),
                Stop => (Self::Idle, 0),
                _ => return 0,
            },
            Self::Jumping => match event {
                Land => (Self::Idle, 0),
                Stop => (Self::Falling, 0),
                _ => return 0,
            },
            Self::Falling => match event {
                Land => (Self::Idle, 0),
                _ => return 0,
            },
        };
        *self = next;
        speed
    }

    fn state_index(&self) -> usize {
        *self as usize
    }
}
