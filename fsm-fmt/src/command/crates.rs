//! Stands in for rustfmt under `cargo fmt`, which passes the roots of crates and then the flags.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use super::options::Options;
use super::output::{self, Change};
use crate::file::File;
use crate::find::may_have_machines;
use crate::rustfmt::{self, Modules, Rustfmt};

pub fn format(mut arguments: Vec<OsString>) -> Result<bool> {
    let editions: Vec<_> = (0..arguments.len()).filter(|&at| arguments[at] == "--edition").collect();
    // Only a question for rustfmt, such as `--help`, comes without one.
    let Some(&packages_edition) = editions.first() else { return rustfmt::hand_over(&arguments) };
    if editions.len() > 1 {
        arguments.drain(packages_edition..packages_edition + 2);
    }
    let options = Options::read(&arguments)?;
    if options.wants_report() {
        return rustfmt::hand_over(&arguments);
    }

    let crates = options.files.par_iter().map(|root| Crate::read(root, &options)).collect::<Result<Vec<_>>>()?;
    if !crates.iter().flat_map(|it| &it.modules.files).any(|(_, text)| may_have_machines(text)) {
        return rustfmt::hand_over(&arguments);
    }
    let changes: Vec<_> = crates.par_iter().map(Crate::changes).collect();
    let mut seen = BTreeSet::new();
    let mut succeeded = true;
    for (krate, changes) in crates.iter().zip(changes) {
        for ((path, _), change) in krate.modules.files.iter().zip(changes) {
            // Crates may share a module.
            if seen.insert(path.canonicalize()?) {
                succeeded &= output::finish_file(path, change, &options);
            }
        }
        succeeded &= krate.pass_on_messages()?;
    }
    Ok(succeeded)
}

struct Crate {
    rustfmt: Rustfmt,
    modules: Modules,
}

impl Crate {
    fn read(root: &Path, options: &Options) -> Result<Self> {
        let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let rustfmt = Rustfmt::new(root, options.settings(None));
        Ok(Self { modules: rustfmt.modules()?, rustfmt })
    }

    fn changes(&self) -> Vec<Result<Change>> {
        let change = |(path, frame): &(PathBuf, String)| {
            let original = fs::read_to_string(path)?;
            let formatted = File::new(path, &self.rustfmt).format(&original, frame)?;
            Ok(Change { original, formatted })
        };
        self.modules.files.par_iter().map(change).collect()
    }

    /// Prints what rustfmt has to say, and tells whether it succeeded.
    fn pass_on_messages(&self) -> Result<bool> {
        // It may have complained of spaces at the ends of a machine's lines, which are gone by now.
        let again = (!self.modules.succeeded).then(|| self.rustfmt.modules()).transpose()?;
        let modules = again.as_ref().unwrap_or(&self.modules);
        eprint!("{}", modules.messages);
        Ok(modules.succeeded)
    }
}
