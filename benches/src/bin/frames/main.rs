//! What a frame of a game costs with timers, conditions and regions. Built without optimisation, it has other targets.

mod animation;
mod ball;
mod boxer;
mod enemies;
mod hero;
mod judge;

fn main() {
    enemies::measure();
    hero::measure();
    boxer::measure();
    animation::measure();
    if judge::IS_OPTIMISED {
        enemies::measure_sizes();
        hero::measure_size();
        ball::measure_size();
    }
}
