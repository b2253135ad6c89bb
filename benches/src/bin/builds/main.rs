//! What the macros cost at compile time.

mod everyday;
mod project;
mod scale;
mod sources;

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("compile") => everyday::measure(),
        Some("scale") => scale::measure(),
        _ => panic!("choose `compile` or `scale`"),
    }
}
