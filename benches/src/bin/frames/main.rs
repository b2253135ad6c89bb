//! Machines that use one or two features each, against the peers and code by hand.

mod boxer;
mod enemies;
mod frogs;
mod hero;

fn main() {
    enemies::measure();
    frogs::measure();
    hero::measure();
    boxer::measure();
}
