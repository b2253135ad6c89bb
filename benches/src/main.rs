//! Compares this library with others and with code written by hand, and prints the tables of `docs/performance.md`.
//!
//! `cargo run --release --manifest-path benches/Cargo.toml [PART]..`
//!
//! A profile or a feature holds for a whole program, so each part runs some of the programs in `bin/`.

use std::process::{Command, ExitCode, Output};

use fsm_benches::{judge, report};

/// A name, and how to get its table.
type Part = (&'static str, Table);

#[derive(Clone, Copy)]
enum Table {
    /// These programs run with and without optimisation.
    InBothProfiles(&'static [&'static str]),
    /// A program runs optimised, with these arguments for `cargo run`.
    Optimised(&'static str),
}

const USUAL: &[Part] = &[
    ("scenes", Table::InBothProfiles(&["scenes", "poses"])),
    ("frames", Table::InBothProfiles(&["frames"])),
    ("inspector", Table::Optimised("--bin watching --features inspect")),
    ("explore", Table::Optimised("--bin explore --features explore")),
    ("steps", Table::Optimised("--bin tables -- steps")),
    ("crowds", Table::Optimised("--bin tables -- crowds")),
    ("simd", Table::Optimised("--bin tables --features simd -- crowds")),
];

/// These time the compiler, and take a minute or more each.
const ON_REQUEST: &[Part] = &[
    ("edit", Table::Optimised("--bin builds -- edit")),
    ("compile", Table::Optimised("--bin builds -- compile")),
    ("scale", Table::Optimised("--bin builds -- scale")),
];

fn main() -> ExitCode {
    let all = [USUAL, ON_REQUEST].concat();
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

    let mut code = ExitCode::SUCCESS;
    for (name, table) in parts {
        println!("\n{name}\n");
        if let Err(message) = print(table) {
            eprintln!("the part `{name}` failed:\n{message}");
            code = ExitCode::FAILURE;
        }
    }
    code
}

fn print(table: Table) -> Result<(), String> {
    match table {
        Table::InBothProfiles(programs) => {
            println!("{}", judge::HEADING);
            for program in programs {
                let optimised = rows(&format!("--release --bin {program}"))?;
                for (row, unoptimised) in optimised.iter().zip(rows(&format!("--bin {program}"))?) {
                    println!("{row}{}|", unoptimised.split('|').nth(3).expect("a row has a ratio"));
                }
            }
        }
        Table::Optimised(arguments) => {
            println!("{}\n{}", report::HEADING, rows(&format!("--release {arguments}"))?.join("\n"));
        }
    }
    Ok(())
}

/// The rows that a program prints, or why it failed. What criterion says on the way is left out.
fn rows(arguments: &str) -> Result<Vec<String>, String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet"]).args(arguments.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR"));
    let Output { status, stdout, stderr } = cargo.output().expect("cargo starts");
    if !status.success() {
        let stderr = String::from_utf8_lossy(&stderr);
        return Err(stderr.lines().filter(|line| !line.starts_with("Benchmarking")).collect::<Vec<_>>().join("\n"));
    }
    Ok(String::from_utf8_lossy(&stdout).lines().filter(|line| line.starts_with('|')).map(str::to_owned).collect())
}
