//! Table machines, alone and in crowds.

mod crowds;
mod embers;
mod motion;
mod steps;

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("steps") => steps::measure(),
        Some("crowds") => crowds::measure(),
        _ => panic!("choose `steps` or `crowds`"),
    }
}
