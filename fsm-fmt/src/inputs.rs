//! Which files to format, and in which edition.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

use crate::rustfmt::Rustfmt;

/// Each file by its canonical path, with its edition.
pub type Files = BTreeMap<PathBuf, Option<String>>;

/// The files among `paths`, and the Rust files in the folders among them.
pub fn at_paths(paths: &[PathBuf]) -> Result<Files> {
    // Cargo marks the folders that it builds in.
    let is_source = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !(is_hidden || entry.path().join("CACHEDIR.TAG").exists())
    };
    let mut files = Files::new();
    for path in paths {
        let root = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
        for entry in WalkDir::new(root).into_iter().filter_entry(is_source) {
            let entry = entry?;
            let is_rust = entry.depth() == 0 || entry.path().extension().is_some_and(|it| it == "rs");
            if entry.file_type().is_file() && is_rust {
                files.insert(entry.path().to_owned(), edition_of(entry.path())?);
            }
        }
    }
    Ok(files)
}

/// The edition of the package around `path`, if there is one.
pub fn edition_of(path: &Path) -> Result<Option<String>> {
    let mut is_inherited = false;
    for manifest in path.ancestors().map(|folder| folder.join("Cargo.toml")).filter(|manifest| manifest.is_file()) {
        let unreadable = || format!("cannot read {}", manifest.display());
        let table: toml::Table =
            fs::read_to_string(&manifest).with_context(unreadable)?.parse().with_context(unreadable)?;
        if let Some(package) = table.get("package").filter(|_| !is_inherited) {
            match package.get("edition").map_or(Some("2015"), toml::Value::as_str) {
                Some(edition) => return Ok(Some(edition.to_owned())),
                None => is_inherited = true,
            }
        }
        if let Some(shared) = table.get("workspace").and_then(|workspace| workspace.get("package")?.get("edition")) {
            return Ok(shared.as_str().map(str::to_owned));
        }
    }
    Ok(None)
}

/// The files that `cargo fmt` would format: in a workspace's root or with `all` every member's, and else the package's.
pub fn in_package(manifest: Option<&Path>, all: bool) -> Result<Files> {
    let located = cargo(&["locate-project"], manifest)?;
    let metadata = cargo(&["metadata", "--no-deps", "--format-version", "1"], manifest)?;
    let path = |value: &Value| PathBuf::from(value.as_str().unwrap_or_default());
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let takes_all = all || path(&located["root"]).parent() == Some(&path(&metadata["workspace_root"]));
    let packages =
        list(&metadata["packages"]).into_iter().filter(|it| takes_all || it["manifest_path"] == located["root"]);
    let targets: Vec<_> = packages.flat_map(|package| list(&package["targets"])).collect();
    let modules = |target: &Value| -> Result<Files> {
        let edition = target["edition"].as_str();
        let files = Rustfmt::new(&path(&target["src_path"]), edition).modules()?;
        files.iter().map(|file| Ok((file.canonicalize()?, edition.map(str::to_owned)))).collect()
    };
    // A file that several targets share has the edition of the first.
    Ok(targets.par_iter().map(modules).collect::<Result<Vec<_>>>()?.into_iter().rev().flatten().collect())
}

fn cargo(arguments: &[&str], manifest: Option<&Path>) -> Result<Value> {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments).args(manifest.iter().flat_map(|manifest| [Path::new("--manifest-path"), manifest]));
    let output = command.output().context("cannot run cargo: name the files or folders to format")?;
    if !output.status.success() {
        bail!("{}", String::from_utf8_lossy(&output.stderr).trim_end().trim_start_matches("error: "));
    }
    serde_json::from_slice(&output.stdout).context("cannot read cargo's answer")
}
