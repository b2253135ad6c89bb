//! A whole frame on Bevy: every agent's timer runs, and those that come due swap one marker for another.

use std::time::Duration;

use bevy_app::{App, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_time::Time;
use fsm_runtime::bevy::{MachinePlugin, MachineSync};
use fsm_runtime::stateful;

use crate::measure::{Contender, ENTITIES};
use crate::work::{Fleeing, Patrolling, Position};

/// In seconds. Its multiples are exact, so all contenders change state in the same frame.
const FRAME: f32 = 1.0 / 64.0;

stateful! {
    #[derive(Component)]
    struct Sentry { shift: f32 }
    state Patrol { component patrolling: Patrolling = Patrolling; after self.shift => Flee; }
    state Flee { component fleeing: Fleeing = Fleeing; after self.shift => Patrol; }
}

#[derive(Component)]
struct SentryByHand {
    flees: bool,
    time: f32,
    shift: f32,
}

struct Game(App);

/// `agent` gets the time between its changes of state, and how much of that has passed.
fn game<B: Bundle>(mut app: App, percent: usize, agent: impl Fn(f32, f32) -> B) -> Box<dyn Contender> {
    let shift = if percent == 0 { f32::MAX } else { FRAME * 100.0 / percent as f32 };
    for index in 0..ENTITIES {
        app.world_mut().spawn((agent(shift, FRAME * (index % 100) as f32 % shift), Position::default()));
    }
    app.init_resource::<Time>().world_mut().resource_mut::<Time>().advance_by(Duration::from_secs_f32(FRAME));
    Box::new(Game(app))
}

fn sentry(shift: f32, passed: f32) -> Sentry {
    let mut sentry = Sentry::new(shift);
    sentry.tick(passed);
    sentry
}

pub fn plugin(percent: usize) -> Box<dyn Contender> {
    let mut app = App::new();
    app.add_plugins(MachinePlugin::<Sentry>::default().ticking());
    game(app, percent, sentry)
}

/// The same machines, ticked by a system of the user's.
pub fn own_system(percent: usize) -> Box<dyn Contender> {
    let tick = |time: Res<Time>, mut sentries: Query<&mut Sentry>| {
        let dt = time.delta_secs();
        sentries.iter_mut().for_each(|mut sentry| sentry.tick(dt));
    };
    let mut app = App::new();
    app.add_plugins(MachinePlugin::<Sentry>::default()).add_systems(PostUpdate, tick.before(MachineSync));
    game(app, percent, sentry)
}

/// No machine at all: one exclusive system that counts and edits.
pub fn by_hand(percent: usize) -> Box<dyn Contender> {
    let mut changes = Vec::new();
    let system = move |world: &mut World, sentries: &mut QueryState<(Entity, &mut SentryByHand)>| {
        let dt = world.resource::<Time>().delta_secs();
        sentries.iter_mut(world).for_each(|(entity, mut sentry)| {
            sentry.time += dt;
            if sentry.time >= sentry.shift {
                sentry.time -= sentry.shift;
                sentry.flees = !sentry.flees;
                changes.push((entity, sentry.flees));
            }
        });
        for (entity, flees) in changes.drain(..) {
            let mut entity = world.entity_mut(entity);
            if flees {
                entity.take::<Patrolling>().unwrap();
                entity.insert(Fleeing);
            } else {
                entity.take::<Fleeing>().unwrap();
                entity.insert(Patrolling);
            }
        }
    };
    let mut app = App::new();
    app.add_systems(PostUpdate, system);
    game(app, percent, |shift, time| (SentryByHand { flees: false, time, shift }, Patrolling))
}

impl Contender for Game {
    /// The timers choose who changes.
    fn advance(&mut self, _: &[usize]) {
        self.0.world_mut().clear_trackers();
    }

    fn sync(&mut self) {
        self.0.world_mut().run_schedule(PostUpdate);
    }

    fn census(&mut self) -> [u64; 3] {
        let world = self.0.world_mut();
        [world.query::<&Fleeing>().iter(world).count() as u64, 0, 0]
    }
}
