//! Prints the hero's chart as a diagram.
//!
//! ```sh
//! cargo run --example diagram -- mermaid
//! cargo run --example diagram -- dot | dot -Tsvg > hero.svg
//! ```

use std::process::ExitCode;

#[allow(dead_code, reason = "this program draws the hero and never plays it")]
#[path = "hero/machine.rs"]
mod machine;

use machine::Hero;

fn main() -> ExitCode {
    match std::env::args().nth(1).as_deref() {
        None | Some("mermaid") => print!("{}", Hero::CHART.mermaid()),
        Some("dot") => print!("{}", Hero::CHART.dot()),
        Some(other) => {
            eprintln!("`{other}` is no format: write `mermaid` or `dot`");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
