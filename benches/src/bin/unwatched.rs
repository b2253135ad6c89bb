//! Prints the times of the crowds of `watching`, which runs this in a build without the inspector.

#[allow(dead_code, reason = "only `watching` names the works")]
#[path = "watching/crowds.rs"]
mod crowds;

fn main() {
    println!("{:?}", crowds::times());
}
