//! Formats single files and standard input, each as `cargo fmt` would within its crate.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::options::Options;
use super::output::{self, Change};
use super::roots::Roots;
use crate::file::{File, UNNAMED};
use crate::rustfmt::Rustfmt;

pub fn format_input(paths: &[PathBuf], options: &Options) -> Result<bool> {
    ensure!(paths.len() <= 1, "`--stdin` takes at most one path");
    let name = paths.first().map_or(Path::new(UNNAMED), PathBuf::as_path);
    let path = name.canonicalize().or_else(|_| path::absolute(name))?;
    let original = io::read_to_string(io::stdin()).context("cannot read standard input")?;
    let change = format(original, name, &path, &Roots::default().rustfmt_for(&path, options)?)?;
    if options.check {
        change.print_difference(name, options)?;
    } else {
        io::stdout().write_all(change.formatted.text.as_bytes())?;
    }
    Ok(change.report(name, options))
}

pub fn format_files(paths: &[PathBuf], options: &Options) -> Result<bool> {
    ensure!(!options.wants_report(), "with paths, `--emit` takes only `files` and `stdout`");
    let mut roots = Roots::default();
    let with_rustfmt = |path: PathBuf| Ok((roots.rustfmt_for(&path, options)?, path));
    let files = files_at(paths)?.into_iter().map(with_rustfmt).collect::<Result<Vec<_>>>()?;
    // So that a missing rustfmt is one message, not one for each file.
    if let Some((rustfmt, _)) = files.first() {
        rustfmt.style()?;
    }
    let here = env::current_dir()?.canonicalize()?;
    let change = |(rustfmt, path): &(Rustfmt, PathBuf)| {
        let name = path.strip_prefix(&here).unwrap_or(path).to_owned();
        let original = fs::read_to_string(path).map_err(Into::into);
        (original.and_then(|original| format(original, &name, path, rustfmt)), name)
    };
    let mut succeeded = true;
    for (change, name) in files.par_iter().map(change).collect::<Vec<_>>() {
        succeeded &= output::finish_file(&name, change, options);
    }
    Ok(succeeded)
}

fn format(original: String, name: &Path, path: &Path, rustfmt: &Rustfmt) -> Result<Change> {
    let file = File::new(path, rustfmt);
    // rustfmt gets the file as its standard input.
    let named = |error| anyhow!(format!("{error:#}").replace("<stdin>", &name.to_string_lossy()));
    let frame = file.frame(&original).map_err(named)?;
    Ok(Change { formatted: file.format(&original, &frame)?, original })
}

/// The files among `paths`, and the Rust files in the folders among them, by their canonical paths.
fn files_at(paths: &[PathBuf]) -> Result<BTreeSet<PathBuf>> {
    // Cargo marks the folders that it builds in.
    let is_source = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !(is_hidden || entry.path().join("CACHEDIR.TAG").exists())
    };
    let mut files = BTreeSet::new();
    for path in paths {
        let root = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
        for entry in WalkDir::new(root).into_iter().filter_entry(is_source) {
            let entry = entry?;
            let is_rust = entry.depth() == 0 || entry.path().extension().is_some_and(|it| it == "rs");
            if entry.file_type().is_file() && is_rust {
                files.insert(entry.into_path());
            }
        }
    }
    Ok(files)
}
