//! Two players fight over a slow network. Each guesses that the other does nothing, and when an input arrives late,
//! rewinds to a copy from that frame and plays forward again. Both end with the same checksum.

use std::hash::{DefaultHasher, Hash, Hasher};

use fsm_runtime::stateful;

const FRAMES: usize = 240;

stateful! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    struct Fighter { hp: i32 = 100 }

    #[derive(Debug, Clone, Copy)]
    events { Punch, Block, Hit(i32) }
    // Whole frames add up the same on every computer.
    clock u32;

    /// The damage that this frame deals, once for each punch.
    fn strike(&mut self) -> Option<i32> {
        None
    }

    state Fighting {
        when self.hp <= 0 => KnockedOut;
        on Hit(damage) => Stunned { self.hp -= damage; }

        state Neutral {
            on Punch => Windup;
            on Block => Blocking;
        }
        state Windup { after 4 => Striking; }
        state Striking {
            keep field combo: i32 = 0;
            fn strike(&mut self) -> Option<i32> {
                self.combo = (self.combo + 1) % 3;
                self.goto(Recovering);
                Some(5 + self.combo)
            }
        }
        state Recovering { after 7 => Neutral; }
        state Blocking {
            on Hit(_) => { self.hp -= 1; }
            after 10 => Neutral;
        }
        state Stunned { after 9 => Neutral; }
    }
    final state KnockedOut;
}

/// All of the game. It is `Copy`, so a snapshot is an assignment.
type Fight = [Fighter; 2];

/// What each player pressed in one frame.
type Inputs = [Option<FighterEvent>; 2];

fn advance(fight: &mut Fight, inputs: Inputs) {
    for (fighter, input) in fight.iter_mut().zip(inputs) {
        if let Some(event) = input {
            fighter.send(event);
        }
        fighter.tick(1);
    }
    let [first, second] = fight.each_mut().map(Fighter::strike);
    for (fighter, damage) in fight.iter_mut().zip([second, first]) {
        if let Some(damage) = damage {
            fighter.send(FighterEvent::Hit(damage));
        }
    }
}

/// Stands in for a person with a gamepad.
fn pressed(player: usize, frame: usize) -> Option<FighterEvent> {
    match (frame + 5 * player) % (19 + 4 * player) {
        0 => Some(FighterEvent::Punch),
        14 => Some(FighterEvent::Block),
        _ => None,
    }
}

/// One player's computer.
#[derive(Default)]
struct Peer {
    fight: Fight,
    /// For each frame so far, the fight before it, and the inputs as far as they are known.
    past: Vec<(Fight, Inputs)>,
    replayed: usize,
}

impl Peer {
    fn play(&mut self, player: usize, input: Option<FighterEvent>) {
        let mut inputs = [None; 2];
        inputs[player] = input;
        self.past.push((self.fight, inputs));
        advance(&mut self.fight, inputs);
    }

    fn receive_late(&mut self, frame: usize, player: usize, event: FighterEvent) {
        self.past[frame].1[player] = Some(event);
        self.fight = self.past[frame].0;
        for (snapshot, inputs) in &mut self.past[frame..] {
            *snapshot = self.fight;
            advance(&mut self.fight, *inputs);
            self.replayed += 1;
        }
    }
}

fn checksum(fight: &Fight) -> u64 {
    let mut hasher = DefaultHasher::new();
    fight.hash(&mut hasher);
    hasher.finish()
}

fn main() {
    let mut without_lag = Fight::default();
    (0..FRAMES).for_each(|frame| advance(&mut without_lag, [pressed(0, frame), pressed(1, frame)]));
    println!("without lag: {without_lag:?}\n  checksum {:016x}", checksum(&without_lag));

    for (player, other, lag) in [(0, 1, 3), (1, 0, 8)] {
        let mut peer = Peer::default();
        for frame in 0..FRAMES + lag {
            if frame < FRAMES {
                peer.play(player, pressed(player, frame));
            }
            if let Some(sent) = frame.checked_sub(lag)
                && let Some(event) = pressed(other, sent)
            {
                peer.receive_late(sent, other, event);
            }
        }
        println!("player {player} heard {lag} frames late, and replayed {} frames", peer.replayed);
        println!("  checksum {:016x}", checksum(&peer.fight));
        assert_eq!(checksum(&peer.fight), checksum(&without_lag));
    }
}

#[cfg(feature = "explore")]
#[test]
fn a_fight_can_always_be_ended() {
    let buttons = [None, Some(FighterEvent::Punch), Some(FighterEvent::Block)];
    let inputs = buttons.into_iter().flat_map(|first| buttons.map(|second| [first, second]));
    let mut fight = [Fighter::new(); 2];
    fight[0].hp = 7;
    fight[1].hp = 1;
    let report = fsm_test::Explorer::new(fight)
        .with_moves(inputs, advance)
        .always("nobody fights without health", |fight| fight.iter().all(|it| it.hp > 0 || it.is_done()))
        .can_always("end the fight", |fight| fight.iter().any(Fighter::is_done))
        .run()
        .unwrap();
    assert!(report.is_exhaustive() && report.never_taken().is_empty(), "{report}");
}
