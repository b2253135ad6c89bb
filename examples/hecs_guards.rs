//! Guards in a hecs world: `cargo run --example hecs_guards --features hecs`.
//!
//! They patrol, raise a shield that keeps its damage between visits, and flee once it breaks. Only `think` knows of
//! the machine. The other systems query the components.

use fsm_runtime::stateful;
use hecs::World;

struct Name(&'static str);
struct Position(i32);
struct Speed(i32);
struct Shield(u32);

/// Arrows fall between these positions.
const DANGER: std::ops::Range<i32> = 2..4;

stateful! {
    struct Brain {
        pace: i32,
        armour: u32,
    }
    clock u32;
    events { Alarm, Broken }

    component walk: Speed = Speed(self.pace);
    keep component shield: Shield = Shield(self.armour);

    // A guard who has turned round goes on that way.
    #[on_remove(walk)]
    fn remember(&mut self, old: Speed) {
        self.pace = old.0;
    }

    state Patrol {
        with walk;
        on Alarm => Guard;
    }
    state Guard {
        with walk, shield;
        on Broken => Flee;
        after 2 => Patrol;
    }
    state Flee { component sprint: Speed = Speed(-3); }
}

fn think(world: &mut World) {
    for (brain, position, shield) in world.query_mut::<(&mut Brain, &Position, Option<&Shield>)>() {
        brain.tick(1);
        if shield.is_some_and(|shield| shield.0 == 0) {
            brain.send(BrainEvent::Broken);
        } else if DANGER.contains(&position.0) {
            brain.send(BrainEvent::Alarm);
        }
    }
}

fn shoot(world: &mut World) {
    for (position, shield) in world.query_mut::<(&Position, &mut Shield)>() {
        if DANGER.contains(&position.0) {
            shield.0 = shield.0.saturating_sub(1);
        }
    }
}

fn walk(world: &mut World) {
    for (position, speed) in world.query_mut::<(&mut Position, &mut Speed)>() {
        position.0 += speed.0;
        if position.0 >= 5 {
            speed.0 = -speed.0.abs();
        }
    }
}

fn report(world: &mut World, frame: u32) {
    for (name, position, speed, shield) in world.query_mut::<(&Name, &Position, &Speed, Option<&Shield>)>() {
        let shield = shield.map(|shield| format!(", shield {}", shield.0)).unwrap_or_default();
        println!("{frame:2} {}: at {}, speed {}{shield}", name.0, position.0, speed.0);
    }
}

fn main() {
    let mut world = World::new();
    world.spawn((Name("Ada"), Position(0), Brain::new(1, 3)));
    world.spawn((Name("Bob"), Position(0), Brain::new(1, 9)));
    for frame in 1..=11 {
        think(&mut world);
        fsm_runtime::hecs::sync::<Brain>(&mut world);
        report(&mut world, frame);
        shoot(&mut world);
        walk(&mut world);
    }
}
