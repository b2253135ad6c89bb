//! `fsm-fmt` is `cargo fmt`, and formats the state machines in the files too.
//!
//! `command` has rustfmt format the files, and `file` and `machines` replace each machine in its result. `find` locates
//! the machines, `outline` has the macro's parser read them, `layout` places their own words, and `fragments` has
//! rustfmt format the Rust among those.

mod command;
mod file;
mod find;
mod fragments;
mod freedom;
mod layout;
mod machines;
mod origin;
mod outline;
mod rustfmt;
mod skip;
mod source;
mod strings;
mod style;

use std::process::ExitCode;

fn main() -> ExitCode {
    match command::run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
