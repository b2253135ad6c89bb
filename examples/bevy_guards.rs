//! Guards in a Bevy app without a window: `cargo run --example bevy_guards --features bevy`.
//!
//! They patrol on a fixed timestep, raise a shield that keeps its damage between visits, and flee once it breaks. The
//! siege is a second machine, kept as a resource. It ends when a guard flees, and its archers go with it.

use std::ops::Range;

use bevy_app::{App, FixedPostUpdate, FixedUpdate, Startup};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use fsm_runtime::bevy::{DespawnOnExit, Entered, MachinePlugin, Step, in_state, send, send_to_resource};
use fsm_runtime::stateful;

#[derive(Component)]
struct Position(f32);
#[derive(Component)]
struct Speed(f32);
#[derive(Component)]
struct Shield(u32);
#[derive(Component)]
struct DroppedShield;
/// Shoots at whoever is between these positions.
#[derive(Component)]
struct Archer(Range<f32>);

stateful! {
    #[derive(Component)]
    struct Brain {
        pace: f32,
        armour: u32,
    }
    events { Shot }
    context commands: &mut Commands<'_, '_>, position: &Position, shield: Option<&Shield>;

    component walk: Speed = Speed(self.pace);
    keep component raised: Shield = Shield(self.armour);

    // A guard who has turned round goes on that way.
    #[on_remove(walk)]
    fn remember(&mut self, old: Speed) {
        self.pace = old.0;
    }

    state Patrol {
        with walk;
        on Shot => Guard;
    }
    state Guard {
        with walk, raised;
        on Shot if shield.is_some_and(|shield| shield.0 == 0) => Flee {
            commands.spawn((DroppedShield, Position(position.0)));
        }
        on Shot => { self.state_time = 0.0; }
        after 1.0 => Patrol;
    }
    state Flee { component sprint: Speed = Speed(-6.0); }
}

/// All the glue that `Brain` needs, for its start, its ticks and its events.
fn lend(step: Step<Brain>, commands: &mut Commands, (position, shield): (&Position, Option<&Shield>)) {
    step.run((commands, position, shield));
}

stateful! {
    #[derive(Resource)]
    struct Siege;
    events { Rout }

    state Calm { after 0.5 => Raging; }
    state Raging { on Rout => Over; }
    state Over;
}

fn post_guards(mut commands: Commands) {
    commands.spawn((Name::new("North"), Position(0.0), Brain::new(2.0, 3)));
    commands.spawn((Name::new("South"), Position(0.0), Brain::new(3.0, 9)));
}

fn bring_archers(on: On<Entered<Siege>>, mut commands: Commands) {
    println!("the siege enters {}", on.state);
    if on.state == SiegeState::Raging {
        commands.spawn((Archer(2.0..6.0), DespawnOnExit::new(SiegeState::Raging)));
    }
}

fn watch_guards(on: On<Entered<Brain>>, guards: Query<(&Name, &Position)>, mut commands: Commands) -> Result {
    let (name, position) = guards.get(on.entity)?;
    println!("{name} enters {} at {}", on.state, position.0);
    if on.state == BrainState::Flee {
        commands.queue(send_to_resource(SiegeEvent::Rout));
    }
    Ok(())
}

fn shoot(archer: Single<&Archer>, guards: Query<(Entity, &Position, Option<&mut Shield>)>, mut commands: Commands) {
    for (guard, position, shield) in guards {
        if archer.0.contains(&position.0) {
            if let Some(mut shield) = shield {
                shield.0 = shield.0.saturating_sub(1);
            }
            commands.entity(guard).queue(send(BrainEvent::Shot));
        }
    }
}

fn walk(time: Res<Time>, walkers: Query<(&mut Position, &mut Speed)>) {
    for (mut position, mut speed) in walkers {
        position.0 += speed.0 * time.delta_secs();
        if position.0 >= 7.0 {
            speed.0 = -speed.0.abs();
        }
    }
}

fn main() {
    let mut app = App::new();
    app.add_plugins((
        TimePlugin,
        MachinePlugin::<Brain>::default().with_context(lend).ticking().in_schedule(FixedPostUpdate),
        MachinePlugin::<Siege>::default().ticking().in_schedule(FixedPostUpdate),
    ))
    .insert_resource(Time::<Fixed>::from_hz(8.0))
    // Each frame takes two fixed steps, however long it really took, so every run is the same.
    .insert_resource(TimeUpdateStrategy::FixedTimesteps(2))
    .init_resource::<Siege>()
    .add_observer(bring_archers)
    .add_observer(watch_guards)
    .add_systems(Startup, post_guards)
    .add_systems(FixedUpdate, (shoot.run_if(in_state(SiegeState::Raging)), walk).chain());
    for _ in 0..12 {
        app.update();
    }
    let world = app.world_mut();
    let archers = world.query::<&Archer>().iter(world).count();
    let shields = world.query::<&DroppedShield>().iter(world).count();
    println!("archers left: {archers}, broken shields: {shields}");
}
