//! Compares this library with others and with code written by hand, and prints a table of ratios.
//!
//! `cargo run --release --manifest-path benches/Cargo.toml [PART]..`
//!
//! A profile or a feature holds for a whole program, so each part is a run of one of the programs in `bin/`.

use std::process::{Command, ExitCode, Output};

use fsm_benches::report::HEADING;

/// A name, and the arguments of `cargo run`.
type Part = (&'static str, &'static str);

const USUAL: [Part; 8] = [
    ("frames", "--release --bin frames"),
    ("unoptimised", "--bin frames"),
    ("send", "--release --bin calls -- send"),
    ("update", "--release --bin calls -- update"),
    ("steps", "--release --bin tables -- steps"),
    ("crowds", "--release --bin tables -- crowds"),
    ("simd", "--release --bin tables --features simd -- crowds"),
    ("inspector", "--release --bin watching --features inspect"),
];

/// These time the compiler, and take minutes each.
const ON_REQUEST: [Part; 2] =
    [("compile", "--release --bin builds -- compile"), ("scale", "--release --bin builds -- scale")];

fn main() -> ExitCode {
    let all = [USUAL.as_slice(), &ON_REQUEST].concat();
    let mut parts = Vec::new();
    for wanted in std::env::args().skip(1) {
        let Some(part) = all.iter().find(|(name, _)| *name == wanted) else {
            let names: Vec<_> = all.iter().map(|(name, _)| *name).collect();
            eprintln!("there is no part `{wanted}`: choose from {}", names.join(", "));
            return ExitCode::FAILURE;
        };
        parts.push(*part);
    }
    if parts.is_empty() {
        parts.extend(USUAL);
    }

    println!("{HEADING}");
    let failures = parts.into_iter().filter(|part| !run(*part)).count();
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Prints a part's rows, and says whether it ran to its end. What criterion says on the way is left out.
fn run((name, arguments): Part) -> bool {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet"]).args(arguments.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR"));
    let Output { status, stdout, stderr } = cargo.output().expect("cargo starts");
    for row in String::from_utf8_lossy(&stdout).lines().filter(|line| line.starts_with('|')) {
        println!("{row}");
    }
    if !status.success() {
        eprintln!("the part `{name}` failed:");
        for line in String::from_utf8_lossy(&stderr).lines().filter(|line| !line.starts_with("Benchmarking")) {
            eprintln!("{line}");
        }
    }
    status.success()
}
