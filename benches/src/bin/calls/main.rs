//! `send` and methods on machines without timers, `when` or regions.

mod fighter;
mod frogs;

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("send") => fighter::measure(),
        Some("update") => frogs::measure(),
        _ => panic!("choose `send` or `update`"),
    }
}
