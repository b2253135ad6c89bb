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
    #[derive(Debug, Clone)]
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

#[cfg(feature = "explore")]
#[test]
fn the_guard_always_gets_back_to_its_patrol() {
    let frame = |player, player_is_hidden| {
        move |guard: &mut Guard| {
            let world = World { player, player_is_hidden };
            guard.update(0.5, &world);
            guard.tick(0.5, &world, &mut Vec::new());
        }
    };
    let nobody = || World { player: 0.0, player_is_hidden: true };
    let report = fsm_test::Explorer::new(Guard::new())
        .with_move("a quiet frame", frame(0.0, true))
        .with_move("a frame with the player at 6", frame(6.0, false))
        .with_move("a noise at -2", move |guard| guard.send(GuardEvent::Noise(-2.0), &nobody(), &mut Vec::new()))
        .always("it stays in the corridor", |guard| guard.x.abs() <= 8.0)
        .can_always("patrol the middle", |guard| guard.is(GuardState::Patrolling) && guard.x.abs() < 1.0)
        .run()
        .unwrap();
    assert!(report.is_exhaustive() && report.never_taken().is_empty(), "{report}");
}
