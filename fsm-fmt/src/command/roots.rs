//! Finds the crate that a file belongs to, since `cargo fmt` formats it with the settings of that crate's root.

use std::collections::hash_map::{Entry, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::cargo;
use super::options::Options;
use crate::file::UNNAMED;
use crate::rustfmt::Rustfmt;

/// What cargo has said about each manifest. One of a workspace may have no package.
#[derive(Default)]
pub struct Roots(HashMap<PathBuf, Vec<Package>>);

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    manifest_path: PathBuf,
    edition: String,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    src_path: PathBuf,
    edition: String,
}

impl Roots {
    /// rustfmt as it runs on the crate of `file`, which is its own root if none declares it.
    pub fn rustfmt_for(&mut self, file: &Path, options: &Options) -> Result<Rustfmt> {
        let manifest = file.ancestors().map(|folder| folder.join("Cargo.toml")).find(|path| path.is_file());
        let packages = match manifest.clone().map(|manifest| self.0.entry(manifest)) {
            Some(Entry::Occupied(known)) => &known.into_mut()[..],
            Some(Entry::Vacant(new)) => {
                let packages = packages(new.key())?;
                &new.insert(packages)[..]
            }
            None => &[],
        };
        let targets = || packages.iter().flat_map(|package| &package.targets);
        let target = targets().find(|it| it.src_path == file).or_else(|| targets().find(|it| it.leads_to(file)));
        let package = packages.iter().find(|it| Some(&it.manifest_path) == manifest.as_ref()).or(packages.first());
        let edition = target.map(|it| &*it.edition).or(package.map(|it| &*it.edition));
        Ok(Rustfmt::new(target.map_or(file, |it| &it.src_path).to_owned(), options.settings(edition)))
    }
}

impl Target {
    /// Whether its root declares the module that is or holds `file`. To ask rustfmt would be to format the whole crate.
    fn leads_to(&self, file: &Path) -> bool {
        let below = self.src_path.parent().and_then(|folder| file.strip_prefix(folder).ok());
        let Some(first) = below.and_then(|path| path.iter().next()?.to_str()) else { return false };
        if first == UNNAMED {
            return self.src_path.ends_with("lib.rs") || self.src_path.ends_with("main.rs");
        }
        let module = first.trim_end_matches(".rs");
        let root = fs::read_to_string(&self.src_path).unwrap_or_default();
        let declarations = [format!("mod {module};"), format!("mod {module} {{"), format!("path = \"{first}")];
        declarations.iter().any(|it| root.contains(it))
    }
}

fn packages(manifest: &Path) -> Result<Vec<Package>> {
    let mut command = cargo();
    command.args(["metadata", "--no-deps", "--format-version", "1", "--manifest-path"]).arg(manifest);
    let output = command.output().context("cannot run cargo")?;
    let message = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", message.trim_end().trim_start_matches("error: "));
    let metadata: Metadata = serde_json::from_slice(&output.stdout).context("cannot read cargo's answer")?;
    Ok(metadata.packages)
}
