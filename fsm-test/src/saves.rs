//! The file of recorded saves. It is JSON, with each save on a line of its own.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use fsm_runtime::probe::Source;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::panics::catch;
use crate::route::Start;

const FORMAT: &str = "fsm-test saves 1";

pub type Load<M> = fn(&str) -> serde_json::Result<M>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File<'a> {
    format: String,
    #[serde(borrow)]
    saves: Vec<Entry<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry<'a> {
    /// The states that it is in.
    states: String,
    /// How play got there.
    #[serde(default)]
    moves: String,
    #[serde(borrow)]
    save: &'a RawValue,
}

/// Collects a save of each place.
pub struct Recorder<M> {
    save: fn(&M) -> serde_json::Result<Box<RawValue>>,
    /// Each line, or why there is none.
    lines: Vec<Result<String, String>>,
    /// The states of tables that have a save, by the address of their source.
    visited: HashSet<(usize, usize)>,
}

impl<M> Recorder<M> {
    pub fn new() -> Self
    where
        M: Serialize,
    {
        Self { save: serde_json::value::to_raw_value, lines: Vec::new(), visited: HashSet::new() }
    }

    pub fn emptied(&mut self) -> &mut Self {
        self.lines.clear();
        self.visited.clear();
        self
    }

    pub fn is_first_visit(&mut self, source: &'static Source, state: usize) -> bool {
        self.visited.insert((std::ptr::from_ref(source).addr(), state))
    }

    pub fn add(&mut self, machine: &M, states: String, moves: String) {
        let failed = format!("in {states}, after the moves [{moves}]");
        let line = attempt(|| serde_json::to_string(&Entry { states, moves, save: &(self.save)(machine)? }));
        self.lines.push(line.map_err(|reason| format!("{failed}: {reason}")));
    }

    /// Sorts the lines by their states, so that a change to a machine changes few of them.
    pub fn write(self, path: &Path) -> Result<(), String> {
        let name = path.display();
        let lines: Result<Vec<_>, _> = self.lines.into_iter().collect();
        let mut lines = lines.map_err(|reason| format!("a save for {name} cannot be made {reason}"))?;
        lines.sort();
        let text = format!("{{\"format\":\"{FORMAT}\",\"saves\":[\n{}\n]}}\n", lines.join(",\n"));
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        folder.and_then(|()| fs::write(path, text)).map_err(|error| format!("{name} cannot be written: {error}"))
    }
}

/// Runs the user's `Serialize` or `Deserialize`.
fn attempt<R>(code: impl FnOnce() -> serde_json::Result<R>) -> Result<R, String> {
    catch(code).map_err(|panic| panic.to_string())?.map_err(|error| {
        // The position counts within the one save, and would be taken for one in the file.
        let reason = error.to_string();
        let position = format!(" at line {} column {}", error.line(), error.column());
        reason.strip_suffix(&position).unwrap_or(&reason).to_owned()
    })
}

/// The saves of all files, or else all that is wrong with them.
pub fn load_all<M>(files: &[(PathBuf, Load<M>)]) -> Result<Vec<Start<M>>, String> {
    let mut starts = Vec::new();
    let mut faults = Vec::new();
    for (path, load) in files {
        match load_file(path, *load) {
            Ok(loaded) => starts.extend(loaded),
            Err(fault) => faults.push(fault),
        }
    }
    if faults.is_empty() { Ok(starts) } else { Err(faults.join("\n")) }
}

fn load_file<M>(path: &Path, load: Load<M>) -> Result<Vec<Start<M>>, String> {
    let name = path.display();
    let text = fs::read_to_string(path).map_err(|error| format!("the saves in {name} cannot be read: {error}"))?;
    let text = text.trim_start_matches('\u{feff}');
    let entries = parse(text).map_err(|reason| format!("{name} is not a file of recorded saves: {reason}"))?;

    let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let mut starts = Vec::new();
    let mut faults = Vec::new();
    for Entry { states, save, .. } in &entries {
        let offset = save.get().as_ptr().addr() - text.as_ptr().addr();
        let line = 1 + line_ends.partition_point(|end| *end < offset);
        let label = format!("{name}:{line}, made in {states}");
        match attempt(|| load(save.get())) {
            Ok(machine) => starts.push(Start { machine, save: Some(label) }),
            Err(reason) => faults.push(format!("\n  {label}: {reason}")),
        }
    }
    if faults.is_empty() {
        return Ok(starts);
    }
    Err(format!("saves in {name} do not load, {} of {}:{}", faults.len(), entries.len(), faults.concat()))
}

fn parse(text: &str) -> Result<Vec<Entry<'_>>, String> {
    if text.trim().is_empty() {
        return Err("it is empty".to_owned());
    }
    let file: File = serde_json::from_str(text).map_err(|error| error.to_string())?;
    if file.format != FORMAT {
        return Err(format!("its format is {:?}, and this version reads {FORMAT:?}", file.format));
    }
    if file.saves.is_empty() {
        return Err("its list of saves is empty".to_owned());
    }
    Ok(file.saves)
}
