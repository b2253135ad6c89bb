//! `cargo build` after a line has been added to a game's player.

use std::path::Path;

use fsm_benches::report;

use crate::project::{OURS, Project, race};

const PLAYER: &str = include_str!("player.rs");
const ROUNDS: usize = 6;

/// With the path of another checkout in `AGAINST`, the same is built with that too.
pub fn measure() {
    let work = "`cargo build` after an edit, a player with saves";
    let ours = || Project::program_with_serde(OURS, PLAYER.to_owned());
    let projects = [ours(), Project::program_with_serde("the same without saves", without_saves())];
    let [with_saves, without] = race(ROUNDS, projects, Project::build_after_an_edit);
    report::cost(work, with_saves, without, None);

    if let Some(checkout) = std::env::var_os("AGAINST") {
        let other = Project::program_against(Path::new(&checkout), "the other checkout", PLAYER.to_owned());
        let [ours, other] = race(ROUNDS, [ours(), other], Project::build_after_an_edit);
        report::cost(work, ours, other, None);
    }
}

fn without_saves() -> String {
    let lines = PLAYER.lines().filter(|line| !line.contains("serde") && !line.contains("loaded"));
    lines.collect::<Vec<_>>().join("\n").replace(", Serialize, Deserialize", "")
}
