//! A scene is a crowd that gets events and ticks, frame after frame. It is written twice: as machines and by hand.

mod callgrind;
mod stage;

use std::fmt::Debug;
use std::process::ExitCode;

use fastrand::Rng;

use crate::judge::{self, BY_HAND, OURS, Targets};
use crate::timing::{contender, race};
use stage::Stage;

/// The length of a frame. It is a power of two, so that a countdown by hand does not round.
pub const DT: f32 = 1.0 / 64.0;

/// How many frames are timed at once.
const FRAMES: usize = 4;

/// What a crowd shares.
pub trait Scene: Default + PartialEq + Debug + 'static {
    /// What the scene is called on the command line.
    const NAME: &str;
    const WORK: &str;
    const TARGETS: Targets;
    const CROWD: usize = 10_000;

    type Ours: Actor<Self>;
    type ByHand: Actor<Self>;
    type Event: Copy;
    /// All that a game could see of an actor.
    type Summary: PartialEq + Debug;

    /// What happens to one actor before one frame.
    fn event(_: &mut Rng) -> Option<Self::Event> {
        None
    }

    /// What the rest of the game does between frames.
    fn change(&mut self) {}
}

/// One of a crowd. Implementations are `#[inline(always)]`, or the call would flatter the unoptimised ratios.
pub trait Actor<S: Scene>: 'static {
    fn spawn(rng: &mut Rng, scene: &mut S) -> Self;
    fn take(&mut self, _: S::Event, _: &mut S) {}
    fn advance(&mut self, scene: &mut S);
    fn summary(&self) -> S::Summary;
}

/// What to do with a scene.
#[derive(Clone, Copy)]
pub enum Task {
    Time,
    Count,
    /// Plays one side, for callgrind to watch.
    Play(Side),
}

#[derive(Clone, Copy)]
pub enum Side {
    Ours,
    ByHand,
}

/// A scene's name, and what runs it.
pub type Entry = (&'static str, fn(Task));

pub fn entry<S: Scene>() -> Entry {
    (S::NAME, run::<S>)
}

/// Runs the scenes that the command line names, or all: `[--count] [SCENE]..`.
pub fn main(scenes: &[Entry]) -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let (task, wanted) = match arguments.as_slice() {
        ["--count", wanted @ ..] => (Task::Count, wanted),
        ["--play", "ours", wanted @ ..] => (Task::Play(Side::Ours), wanted),
        ["--play", "by-hand", wanted @ ..] => (Task::Play(Side::ByHand), wanted),
        wanted => (Task::Time, wanted),
    };
    let names: Vec<_> = scenes.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(name)) {
        eprintln!("there is no scene `{unknown}`: choose from {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    for (name, run) in scenes {
        if wanted.is_empty() || wanted.contains(name) {
            run(task);
        }
    }
    ExitCode::SUCCESS
}

fn run<S: Scene>(task: Task) {
    match task {
        Task::Time => {
            check_that_the_sides_agree::<S>();
            time::<S>();
        }
        Task::Count => {
            check_that_the_sides_agree::<S>();
            callgrind::compare::<S>();
        }
        Task::Play(Side::Ours) => callgrind::play::<S, S::Ours>(),
        Task::Play(Side::ByHand) => callgrind::play::<S, S::ByHand>(),
    }
}

fn check_that_the_sides_agree<S: Scene>() {
    const CROWD: usize = 200;
    const LENGTH: usize = 3000;

    let mut ours = Stage::<S, S::Ours>::new(CROWD);
    let mut by_hand = Stage::<S, S::ByHand>::new(CROWD);
    for frame in 0..LENGTH {
        ours.play(1);
        by_hand.play(1);
        for (at, (ours, by_hand)) in ours.crowd.iter().zip(&by_hand.crowd).enumerate() {
            assert_eq!(ours.summary(), by_hand.summary(), "{}: actor {at} after frame {frame}", S::NAME);
        }
        assert_eq!(ours.scene, by_hand.scene, "{}: after frame {frame}", S::NAME);
    }
}

fn time<S: Scene>() {
    let mut ours = Stage::<S, S::Ours>::out_of_step(S::CROWD);
    let mut by_hand = Stage::<S, S::ByHand>::out_of_step(S::CROWD);
    let contenders = [contender(OURS, || ours.play(FRAMES)), contender(BY_HAND, || by_hand.play(FRAMES))];
    judge::compare::<S::Ours, S::ByHand, _>(S::WORK, S::CROWD * FRAMES, S::TARGETS, contenders);
}

/// The nanoseconds of one machine in one frame.
pub fn time_machines<S: Scene>() -> f64 {
    let mut ours = Stage::<S, S::Ours>::out_of_step(S::CROWD);
    race(S::NAME, S::CROWD * FRAMES, [contender(OURS, || ours.play(FRAMES))])[0].value
}
