//! A platformer's character as a table: `cargo run --example platformer [FILE]`.
//!
//! It plays a built-in script, or a file with the keys of one frame on each line. `-` is standard input, which is also
//! read if something is piped in.

mod script;

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use fsm_runtime::StateMachine;

#[derive(Debug, Clone, Copy, PartialEq, Eq, StateMachine)]
#[machine(
    events { Wait, Walk, Run, Jump, Land, Stop }
    priority Jump > Run > Walk > Stop > Land;
    output Option<u32> = None;
)]
enum Motion {
    #[on(Walk => Walking / Some(1), Run => Running / Some(3), Jump => Jumping / Some(10))]
    Idle,
    #[on(Run => Running / Some(3), Jump => Jumping / Some(10), Stop => Idle / Some(0))]
    Walking,
    #[on(Walk => Walking / Some(1), Jump => Jumping / Some(10), Stop => Idle / Some(0))]
    Running,
    #[on(Land => Idle / Some(0), Stop => Falling / Some(0))]
    Jumping,
    #[on(Land => Idle / Some(0))]
    Falling,
}

const BUILT_IN_SCRIPT: &str = "\
walk
walk run
wait
run jump walk
run
stop
land
walk
stop
";

const USAGE: &str = "usage: platformer [FILE]
Each line of FILE holds the keys of one frame, such as `run jump`. `-` is standard input.";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let input = match &arguments[..] {
        [] if is_anything_piped_in() => standard_input(),
        [] => {
            println!("This is the built-in script. To play your own, name a file, or `-` for standard input.\n");
            Ok(BUILT_IN_SCRIPT.into())
        }
        [flag] if flag == "-h" || flag == "--help" => {
            println!("{USAGE}\nThe keys are {}.", script::key_names());
            return ExitCode::SUCCESS;
        }
        [dash] if dash == "-" => standard_input(),
        [path] => std::fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display())),
        _ => Err(USAGE.to_owned()),
    };
    let frames = input.and_then(|bytes| script::parse(&script::decode(&bytes)));
    let played = frames.and_then(|frames| match play(&frames, &mut io::stdout().lock()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot print: {error}")),
        _ => Ok(()),
    });
    match played {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

fn standard_input() -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(|error| format!("cannot read standard input: {error}"))?;
    Ok(bytes)
}

/// Some shells and editors give a program a pipe that stays silent for ever, so this only waits a moment.
fn is_anything_piped_in() -> bool {
    if io::stdin().is_terminal() {
        return false;
    }
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(io::stdin().lock().fill_buf().is_ok_and(|bytes| !bytes.is_empty())));
    receiver.recv_timeout(Duration::from_millis(500)).unwrap_or(false)
}

fn play(frames: &[Vec<MotionEvent>], out: &mut impl Write) -> io::Result<()> {
    let (mut motion, mut speed) = (Motion::INITIAL, 0);
    writeln!(out, "frame  {:<20} {:<7} {:<8} speed", "keys", "chosen", "state")?;
    for (frame, keys) in (1..).zip(frames) {
        let chosen = Motion::highest(keys.iter().copied()).unwrap_or(MotionEvent::Wait);
        speed = motion.step(chosen).unwrap_or(speed);
        let keys = keys.iter().map(|key| key.name()).collect::<Vec<_>>().join(" ");
        writeln!(out, "{frame:>5}  {keys:<20} {chosen:<7} {:<8} {speed:>5}", motion.name())?;
    }
    Ok(())
}

#[test]
fn the_highest_key_of_a_frame_moves_the_character() {
    let mut out = Vec::new();
    play(&script::parse("walk jump run\nwalk\nland").unwrap(), &mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    let ends: Vec<Vec<_>> = out.lines().skip(1).map(|line| line[28..].split_whitespace().collect()).collect();
    assert_eq!(ends, [["Jump", "Jumping", "10"], ["Walk", "Jumping", "10"], ["Land", "Idle", "0"]]);
}

#[cfg(feature = "explore")]
#[test]
fn the_character_can_always_come_to_rest() {
    let report = fsm_test::Explorer::new(Motion::INITIAL).events(MotionEvent::ALL).can_always_reach(Motion::Idle);
    let report = report.run().unwrap();
    assert!(report.is_exhaustive() && report.never_taken().is_empty(), "{report}");
}
