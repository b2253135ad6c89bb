//! An enemy that is lent the world as context: `cargo run --example guard`.

use fsm_runtime::stateful;

/// A corridor, with the player somewhere along it.
struct World {
    player: f32,
    player_is_hidden: bool,
}

impl World {
    fn is_seen_from(&self, x: f32) -> bool {
        !self.player_is_hidden && (self.player - x).abs() < 4.0
    }
}

stateful! {
    struct Guard { x: f32 = 0.0 }

    events { Noise(f32) }
    context world: &World, barks: &mut Vec<&'static str>;

    state Patrolling {
        // The guard goes on in the direction that it had when it was disturbed.
        keep field heading: f32 = 1.0;

        when world.is_seen_from(self.x) => Suspicious(world.player);
        on Noise(at) => Suspicious(at);

        fn update(&mut self, dt: f32, _world: &World) {
            self.x += self.heading * dt;
            if self.x * self.heading > 3.0 {
                self.heading = -self.heading;
            }
        }
    }

    state Suspicious(spot: f32) {
        after 1.0 if world.is_seen_from(self.x) => Chasing;
        after 3.0 => Patrolling { barks.push("Must have been the wind."); }

        fn on_enter(&mut self, barks: &mut Vec<&'static str>) {
            barks.push("Who's there?");
        }
        fn update(&mut self, dt: f32, _world: &World) {
            self.walk_to(self.spot, 0.5 * dt);
        }
    }

    state Chasing {
        field last_seen: f32 = world.player;

        // Seeing the player sets the clock back, so this is two seconds after losing sight.
        after 2.0 => Patrolling { barks.push("Lost them."); }

        fn on_enter(&mut self, barks: &mut Vec<&'static str>) {
            barks.push("Halt!");
        }
        fn update(&mut self, dt: f32, world: &World) {
            if world.is_seen_from(self.x) {
                self.last_seen = world.player;
                self.state_time = 0.0;
            }
            self.walk_to(self.last_seen, 2.0 * dt);
        }
    }
}

impl Guard {
    fn walk_to(&mut self, goal: f32, stride: f32) {
        self.x += (goal - self.x).clamp(-stride, stride);
    }
}

fn main() {
    const DT: f32 = 0.5;
    let (mut guard, mut barks) = (Guard::new(), Vec::new());
    for frame in 0..28_u8 {
        let time = f32::from(frame) * DT;
        let world = World { player: 5.0 + time * 0.25, player_is_hidden: time >= 6.0 };
        if frame == 18 {
            guard.send(GuardEvent::Noise(2.0), &world, &mut barks);
        }
        guard.update(DT, &world);
        guard.tick(DT, &world, &mut barks);
        println!("{time:4.1} s  x = {:5.2}  {:10}  {}", guard.x, guard.state(), barks.join(" "));
        barks.clear();
    }
}
