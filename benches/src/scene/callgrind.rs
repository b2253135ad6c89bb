//! Counts a scene's instructions. Unlike its time, that is the same in every run.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use super::stage::Stage;
use super::{Actor, Scene};
use crate::judge::{BY_HAND, OURS};
use crate::report::{self, Figure};

const CROWD: usize = 200;
const FRAMES: usize = 500;

pub fn compare<S: Scene>() {
    let ours = count(S::NAME, "ours", OURS);
    let by_hand = count(S::NAME, "by-hand", BY_HAND);
    report::cost(S::WORK, ours, by_hand, None);
}

/// Runs this program again under callgrind, and leaves the profile in `target/callgrind`.
fn count(scene: &str, side: &str, name: &'static str) -> Figure {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/callgrind");
    std::fs::create_dir_all(&folder).expect("the target folder is writable");
    let profile = folder.join(format!("{scene}.{side}"));

    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--quiet", "--tool=callgrind", "--toggle-collect=*::callgrind::counted"]);
    valgrind.arg(format!("--callgrind-out-file={}", profile.display()));
    valgrind.arg(std::env::current_exe().expect("this program has a path")).args(["--play", side, scene]);
    assert!(valgrind.status().expect("valgrind is installed").success(), "`{scene}` failed under valgrind");

    let profile = std::fs::read_to_string(profile).expect("callgrind saves its profile");
    let total = profile.lines().find_map(|line| line.strip_prefix("totals: ")?.parse::<f64>().ok());
    Figure { name, value: total.expect("the profile has a total") / (CROWD * FRAMES) as f64, unit: "instructions" }
}

pub fn play<S: Scene, A: Actor<S>>() {
    let mut stage = Stage::<S, A>::out_of_step(CROWD);
    counted(&mut || stage.play(FRAMES));
}

/// Callgrind counts what runs within the function of this name. The last line keeps the call from becoming a jump.
#[inline(never)]
fn counted(work: &mut dyn FnMut()) {
    black_box(work)();
    black_box(());
}
