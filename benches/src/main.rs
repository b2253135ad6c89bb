//! Compares this library with statig, smlang, rust-fsm and code written by hand, and ends with a table of ratios.
//!
//! `cargo run --release --manifest-path benches/Cargo.toml [SECTION]..`

mod compile;
mod crowds;
mod fighter;
mod frogs;
mod motion;
mod report;
mod steps;
mod timing;

use std::process::{Command, ExitCode, Stdio};

use report::Ratio;

type Section = fn() -> Vec<Ratio>;

const SECTIONS: [(&str, Section); 6] = [
    ("steps", steps::measure),
    ("send", fighter::measure),
    ("update", frogs::measure),
    ("crowds", crowds::measure_portable),
    ("simd", in_simd_build),
    ("compile", compile::measure),
];

fn main() -> ExitCode {
    if cfg!(debug_assertions) {
        eprintln!("the figures of a debug build mean nothing: add `--release`");
        return ExitCode::FAILURE;
    }
    if cfg!(feature = "simd") {
        crowds::measure_simd().iter().for_each(|ratio| println!("{ratio}"));
        return ExitCode::SUCCESS;
    }
    let (wanted, names): (Vec<String>, _) = (std::env::args().skip(1).collect(), SECTIONS.map(|(name, _)| name));
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no section `{unknown}`: choose from {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    let mut rows = Vec::new();
    for (name, measure) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            rows.extend(measure());
        }
    }
    println!("\n{}", report::HEADING);
    rows.iter().for_each(|row| println!("{row}"));
    ExitCode::SUCCESS
}

/// A feature holds for a whole program, so this builds and runs a second one, which prints its rows.
fn in_simd_build() -> Vec<Ratio> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--release", "--features", "simd", "--target-dir", "target/simd"]);
    let run = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).stderr(Stdio::inherit()).output().expect("cargo starts");
    assert!(run.status.success(), "the build with the feature `simd` failed");
    String::from_utf8_lossy(&run.stdout).lines().filter_map(Ratio::from_row).collect()
}
