//! A machine with sequences, a stack and `every`, and a sample of it at each kind of wait.
//!
//! Fixtures of each save format are saves of these samples, so none of this may change.

use fsm_runtime::stateful;
use serde::{Deserialize, Serialize};

stateful! {
    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    pub struct Bard { pub coins: u32 = 0, pub beats: u32 = 0 }
    events { Rest, Resume, Clap }
    stack;
    every 4.0 => { self.beats += 100; }
    sequence { wait 5.0; self.coins += 1000; }

    sequence verse(lines: u8) {
        for line in 0..lines {
            wait 0.5;
            self.coins += u32::from(line);
        }
    }

    state Playing {
        keep field songs: u32 = 0;
        every 0.75 => { self.beats += 1; }
        after 1.0 => { self.songs += 1; }
        on Rest => push Resting;

        region Voice {
            sequence {
                let tip: Option<u32> = Some(7);
                wait verse(3);
                'bow: wait 1.0;
                wait on Clap;
                wait tick;
                self.coins += tip.unwrap_or(0);
            }
        }
        region Lute {
            state Tuning { after 2.0 => Strumming; }
            state Strumming(pace: u8 = 3) { sequence { wait until self.coins > u32::from(self.pace); } }
        }
    }
    state Resting {
        every 0.5 => { self.beats += 10; }
        on Resume => pop;
    }
}

/// A bard after each step of a concert. The times are exact in an `f32`.
pub fn samples() -> Vec<Bard> {
    use BardEvent::{Clap, Rest, Resume};
    let steps = [Ok(0.25), Ok(1.0), Err(Rest), Ok(0.75), Err(Resume), Ok(0.5), Ok(1.0), Err(Clap), Ok(2.0)];
    let mut bard = Bard::new();
    let mut samples = vec![bard.clone()];
    for step in steps {
        match step {
            Ok(dt) => bard.tick(dt),
            Err(event) => _ = bard.send(event),
        }
        samples.push(bard.clone());
    }
    samples
}
