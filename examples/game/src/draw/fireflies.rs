//! The swarm, as one point of light for each machine.

use lanternwood::swarm::{Firefly, HOMES, Swarm};

use super::canvas::Canvas;
use super::palette::{Colour, rgb};

/// Fireflies share this many flight paths, which saves a sine for each.
const PATHS: usize = 251;

pub fn colour(firefly: Firefly) -> Colour {
    match firefly {
        Firefly::Dark => rgb(0x18a8c0),
        Firefly::Kindling => rgb(0xffb040),
        Firefly::Glowing => rgb(0xd0e838),
        Firefly::Fading => rgb(0x20e888),
        Firefly::Startled => rgb(0xff5aa0),
    }
}

pub fn draw(canvas: &mut Canvas, swarm: &Swarm) {
    let offsets: [_; PATHS] = std::array::from_fn(|path| {
        let angle = swarm.age as f32 * (0.012 + path as f32 * 0.0001) + path as f32;
        (angle.sin() * 5.0, (angle * 1.3).cos() * 3.0)
    });
    let lights = swarm.fireflies.iter().zip(&swarm.brightness);
    for ((home, (across, down)), (&firefly, &brightness)) in HOMES.iter().zip(offsets.iter().cycle()).zip(lights) {
        let reach = if firefly == Firefly::Startled { 3.0 } else { 1.0 };
        canvas.shine((home.x + across * reach) as i32, (home.y + down * reach) as i32, colour(firefly), brightness);
    }
}
