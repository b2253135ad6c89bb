//! What the macros cost at compile time.

mod edits;
mod everyday;
mod project;
mod scale;
mod sources;

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("edit") => edits::measure(),
        Some("compile") => everyday::measure(),
        Some("scale") => scale::measure(),
        _ => panic!("choose `edit`, `compile` or `scale`"),
    }
}
