//! A machine of any size, and the searches through it.

use std::collections::{HashSet, VecDeque};

use fsm_test::Explorer;

pub const NAMES: [&str; 3] = ["plain search", "rule", "rule and goal"];

/// The situations for each value of `gold`: ten frames of the states, for each `x` and `hp`.
const FOR_EACH_COIN: usize = 10 * 25 * 4;

fsm_runtime::stateful! {
    #[derive(Debug, Clone, PartialEq, Eq, Hash)]
    struct Knight { purse: u32, gold: u32 = 0, x: u8 = 0, hp: u8 = 4 }

    events { Step, Loot, Strike, Hit }
    clock u32;

    state Standing {
        on Step => { self.x = (self.x + 1) % 25; }
        on Loot if self.x == 0 => { self.gold = (self.gold + 1) % self.purse; }
        on Strike => Striking;
        on Hit => Reeling { self.hp = if self.hp == 1 { 4 } else { self.hp - 1 }; }
    }
    state Striking {
        on Hit => Reeling;
        after 4 => Standing;
    }
    state Reeling { after 5 => Standing; }
}

fn is_alive(knight: &Knight) -> bool {
    knight.hp > 0
}

/// Searches a machine that should have so many `situations`, and gives how many it has.
pub fn run(name: &str, situations: usize) -> usize {
    let knight = Knight::new((situations / FOR_EACH_COIN) as u32);
    if name == NAMES[0] {
        return plain(knight);
    }
    let mut explorer = Explorer::new(knight).events(KnightEvent::ALL).ticks([1]).always("alive", is_alive);
    if name == NAMES[2] {
        explorer = explorer.can_always_reach(KnightState::Striking);
    }
    let report = explorer.limit(situations).run().expect("nothing is wrong");
    assert!(report.is_exhaustive());
    report.situations()
}

/// It checks the rule, but keeps no routes and notes nothing that it reaches.
fn plain(start: Knight) -> usize {
    let mut seen = HashSet::from([start.clone()]);
    let mut pending = VecDeque::from([start]);
    while let Some(knight) = pending.pop_front() {
        assert!(is_alive(&knight));
        for event in KnightEvent::ALL.map(Some).into_iter().chain([None]) {
            let mut next = knight.clone();
            match event {
                Some(event) => _ = next.send(event),
                None => next.tick(1),
            }
            if seen.insert(next.clone()) {
                pending.push_back(next);
            }
        }
    }
    seen.len()
}
