//! The two pieces of work, each as a machine and as the code that one would write without it.

use bevy_ecs::prelude::Component;
use fsm_runtime::stateful;

#[derive(Component)]
pub struct Patrolling;
#[derive(Component)]
pub struct Fleeing;
#[derive(Component)]
pub struct Speed(pub u32);
#[derive(Component)]
pub struct Shield(pub u32);

/// What every entity has besides, which moves with it at each edit.
#[derive(Component, Default)]
pub struct Position(#[expect(dead_code, reason = "only its size matters")] [f32; 3]);

/// Something that goes round a cycle of states.
pub trait Agent: Component<Mutability = bevy_ecs::component::Mutable> + Default {
    fn advance(&mut self);
    fn is_fleeing(&self) -> bool;
}

stateful! {
    /// One marker gives way to another: the least work for each change, so the most overhead.
    #[derive(Component)]
    pub struct Markers;
    events { Next }

    state Patrol { component patrolling: Patrolling = Patrolling; on Next => Flee; }
    state Flee { component fleeing: Fleeing = Fleeing; on Next => Patrol; }
}

stateful! {
    /// A shared provider, a swap, a kept value and an `#[on_remove]`.
    #[derive(Component)]
    pub struct Guards { pace: u32 = 1 }
    events { Next }

    component walk: Speed = Speed(self.pace);
    keep component shield: Shield = Shield(2);

    #[on_remove(walk)]
    fn remember(&mut self, old: Speed) { self.pace = old.0; }

    state Patrol { with walk; on Next => Guard; }
    state Guard { with walk, shield; on Next => Flee; }
    state Flee { component sprint: Speed = Speed(9); on Next => Patrol; }
}

impl Agent for Markers {
    fn advance(&mut self) {
        self.send(MarkersEvent::Next);
    }

    fn is_fleeing(&self) -> bool {
        self.is(MarkersState::Flee)
    }
}

impl Agent for Guards {
    fn advance(&mut self) {
        self.send(GuardsEvent::Next);
    }

    fn is_fleeing(&self) -> bool {
        self.is(GuardsState::Flee)
    }
}

/// The calls that code written by hand makes on an entity of either ECS.
pub trait Edit {
    fn insert<C: Component>(&mut self, component: C);
    fn take<C: Component>(&mut self) -> C;
    fn update<A: Agent>(&mut self, change: impl FnOnce(&mut A));
}

/// An agent whose system is written by hand. It reads all that it can during the scan, to save looking it up again.
pub trait ByHand: Agent {
    type Change: Send + Sync;

    fn take_change(&mut self) -> Option<Self::Change>;
    fn apply(change: Self::Change, entity: &mut impl Edit);
}

#[derive(Component, Default)]
pub struct MarkersByHand {
    flees: bool,
    shown: Option<bool>,
}

impl Agent for MarkersByHand {
    fn advance(&mut self) {
        self.flees = !self.flees;
    }

    fn is_fleeing(&self) -> bool {
        self.flees
    }
}

impl ByHand for MarkersByHand {
    type Change = Option<bool>;

    fn take_change(&mut self) -> Option<Option<bool>> {
        (self.shown != Some(self.flees)).then(|| self.shown.replace(self.flees))
    }

    fn apply(was_fleeing: Option<bool>, entity: &mut impl Edit) {
        match was_fleeing {
            None => entity.insert(Patrolling),
            Some(false) => {
                entity.take::<Patrolling>();
                entity.insert(Fleeing);
            }
            Some(true) => {
                entity.take::<Fleeing>();
                entity.insert(Patrolling);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Duty {
    Patrol,
    Guard,
    Flee,
}

#[derive(Component)]
pub struct GuardsByHand {
    duty: Duty,
    shown: Option<Duty>,
    pace: u32,
    shield: Option<Shield>,
}

impl Default for GuardsByHand {
    fn default() -> Self {
        Self { duty: Duty::Patrol, shown: None, pace: 1, shield: None }
    }
}

impl Agent for GuardsByHand {
    fn advance(&mut self) {
        self.duty = match self.duty {
            Duty::Patrol => Duty::Guard,
            Duty::Guard => Duty::Flee,
            Duty::Flee => Duty::Patrol,
        };
    }

    fn is_fleeing(&self) -> bool {
        self.duty == Duty::Flee
    }
}

pub enum GuardChange {
    Start(Speed),
    Raise(Shield),
    Run,
    SlowDown(Speed),
}

impl ByHand for GuardsByHand {
    type Change = GuardChange;

    fn take_change(&mut self) -> Option<GuardChange> {
        (self.shown != Some(self.duty)).then(|| match self.shown.replace(self.duty) {
            None => GuardChange::Start(Speed(self.pace)),
            Some(Duty::Patrol) => GuardChange::Raise(self.shield.take().unwrap_or(Shield(2))),
            Some(Duty::Guard) => GuardChange::Run,
            Some(Duty::Flee) => GuardChange::SlowDown(Speed(self.pace)),
        })
    }

    fn apply(change: GuardChange, entity: &mut impl Edit) {
        match change {
            GuardChange::Start(speed) => entity.insert(speed),
            GuardChange::Raise(shield) => entity.insert(shield),
            GuardChange::Run => {
                let (speed, shield) = (entity.take::<Speed>(), entity.take());
                entity.update(|guard: &mut Self| (guard.pace, guard.shield) = (speed.0, Some(shield)));
                entity.insert(Speed(9));
            }
            GuardChange::SlowDown(speed) => {
                entity.take::<Speed>();
                entity.insert(speed);
            }
        }
    }
}
