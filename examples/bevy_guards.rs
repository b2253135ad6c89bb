//! Guards in a Bevy app without a window: `cargo run --example bevy_guards --features bevy`.
//!
//! They patrol, raise a shield that keeps its damage between visits, and flee once it breaks. Only `think` knows of
//! the machine. The other systems query the components.

use bevy_app::{App, PostUpdate, Startup, Update};
use bevy_ecs::prelude::*;
use fsm_runtime::bevy::{MachinePlugin, MachineSync};
use fsm_runtime::stateful;

#[derive(Component)]
struct Position(f32);
#[derive(Component)]
struct Speed(f32);
#[derive(Component)]
struct Shield(u32);
#[derive(Component)]
struct DroppedShield;

/// Stands in for Bevy's own `Time`, so that every run is the same.
#[derive(Resource)]
struct Time {
    delta_secs: f32,
}

/// Arrows fall between these positions.
const DANGER: std::ops::Range<f32> = 2.0..4.0;

stateful! {
    #[derive(Component)]
    struct Brain { pace: f32, armour: u32 }
    context commands: &mut Commands<'_, '_>, position: &Position, shield: Option<&Shield>;

    component walk: Speed = Speed(self.pace);
    keep component raised: Shield = Shield(self.armour);

    // A guard who has turned round goes on that way.
    #[on_remove(walk)]
    fn remember(&mut self, old: Speed) { self.pace = old.0; }

    state Patrol {
        with walk;
        when DANGER.contains(&position.0) => Guard;
    }
    state Guard {
        with walk, raised;
        when shield.is_some_and(|shield| shield.0 == 0) => Flee {
            commands.spawn((DroppedShield, Position(position.0)));
        }
        after 1.0 if !DANGER.contains(&position.0) => Patrol;
    }
    state Flee { component sprint: Speed = Speed(-6.0); }
}

fn spawn(mut commands: Commands) {
    commands.spawn((Name::new("Ada"), Position(0.0), Brain::new(2.0, 3)));
    commands.spawn((Name::new("Bob"), Position(0.0), Brain::new(2.0, 9)));
}

fn think(time: Res<Time>, mut commands: Commands, guards: Query<(&mut Brain, &Position, Option<&Shield>)>) {
    for (mut brain, position, shield) in guards {
        brain.tick(time.delta_secs, &mut commands, position, shield);
    }
}

fn shoot(shields: Query<(&Position, &mut Shield)>) {
    for (position, mut shield) in shields {
        if DANGER.contains(&position.0) {
            shield.0 = shield.0.saturating_sub(1);
        }
    }
}

fn walk(time: Res<Time>, walkers: Query<(&mut Position, &mut Speed)>) {
    for (mut position, mut speed) in walkers {
        position.0 += speed.0 * time.delta_secs;
        if position.0 >= 5.0 {
            speed.0 = -speed.0.abs();
        }
    }
}

fn report(
    guards: Query<(&Name, &Position, &Speed, Option<&Shield>)>,
    dropped: Query<&Position, Added<DroppedShield>>,
    mut frame: Local<u32>,
) {
    *frame += 1;
    for (name, position, speed, shield) in guards {
        let shield = shield.map(|shield| format!(", shield {}", shield.0)).unwrap_or_default();
        println!("{:2} {name}: at {}, speed {}{shield}", *frame, position.0, speed.0);
    }
    for position in dropped {
        println!("{:2} a broken shield lies at {}", *frame, position.0);
    }
}

fn main() {
    let mut app = App::new();
    app.add_plugins(MachinePlugin::<Brain>::default())
        .insert_resource(Time { delta_secs: 0.5 })
        .add_systems(Startup, spawn)
        .add_systems(Update, (shoot, walk, think).chain())
        .add_systems(PostUpdate, report.after(MachineSync));
    for _ in 0..11 {
        app.update();
    }
}
