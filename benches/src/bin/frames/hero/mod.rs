//! A hero with three regions, timers and history: `send` and `tick`.

mod by_hand;
mod ours;
mod with_sml;

use std::hint::black_box;

use by_hand::ByHand;
use fsm_benches::timing::{Contender, contender, random, timed};
use ours::{Hero, HeroEvent};
use with_sml::Sml;

use fsm_benches::judge::{Targets, check_that_they_agree, compare};

const EVENTS: usize = 50_000;
const HEROES: usize = 1000;
const FRAMES: usize = 16;

const DASH: u32 = 20;
const LEAP: u32 = 35;
const RELOAD: u32 = 25;
const REEL: u32 = 40;
const QUIVER: u32 = 3;

/// Every hook and action leaves its mark here.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Tally {
    distance: u32,
    leaps: u32,
    arrows: u32,
    wounds: u32,
}

trait Player: 'static {
    const NAME: &str;

    fn spawn() -> Self;
    fn take(&mut self, event: HeroEvent);
    fn tally(&self) -> Tally;
}

/// A player with timers, which sml does not have.
trait TimedPlayer: Player + Clone {
    fn advance(&mut self, frames: u32);
}

pub fn measure() {
    let events = random(6, &HeroEvent::ALL, EVENTS);
    let ours = trace::<Hero>(&events, |_, _| {});
    check_that_they_agree(ByHand::NAME, &ours, &trace::<ByHand>(&events, |_, _| {}));
    check_that_they_agree(Sml::NAME, &ours, &trace::<Sml>(&events, |_, _| {}));
    check_that_they_agree(ByHand::NAME, &trace::<Hero>(&events, wait), &trace::<ByHand>(&events, wait));

    let targets = |optimised, unoptimised| Targets { optimised, unoptimised: Some(unoptimised) };
    let work = |call| format!("`{call}`, a hero with 3 regions and history");
    compare::<Hero, ByHand, _>(
        &work("tick"),
        HEROES * FRAMES,
        targets(1.0, 4.0),
        [ticking::<Hero>(), ticking::<ByHand>()],
    );
    let contenders = [sending::<Hero>(&events), sending::<ByHand>(&events), sending::<Sml>(&events)];
    compare::<Hero, ByHand, _>(&work("send"), EVENTS, targets(1.5, 6.0), contenders);
}

fn wait<P: TimedPlayer>(player: &mut P, turn: usize) {
    (0..turn % 23).for_each(|_| player.advance(1));
}

fn trace<P: Player>(events: &[HeroEvent], between: impl Fn(&mut P, usize)) -> Vec<Tally> {
    let mut player = P::spawn();
    let turn = |(turn, event): (usize, &HeroEvent)| {
        player.take(*event);
        between(&mut player, turn);
        player.tally()
    };
    events.iter().enumerate().map(turn).collect()
}

fn sending<P: Player>(events: &[HeroEvent]) -> Contender<'_> {
    let mut player = P::spawn();
    contender(P::NAME, move || {
        for event in events {
            // Each event finds the hero in memory, as in a game.
            black_box(&mut player).take(*event);
        }
    })
}

/// Gives each player a few events, which start their timers.
fn stir<P: Player>(players: &mut [P], rng: &mut fastrand::Rng) {
    for player in players {
        (0..3).for_each(|_| player.take(HeroEvent::ALL[rng.usize(..HeroEvent::COUNT)]));
    }
}

fn party<P: TimedPlayer>() -> Vec<P> {
    let (mut players, mut rng) = (vec![P::spawn(); HEROES], fastrand::Rng::with_seed(7));
    for _ in 0..5 {
        stir(&mut players, &mut rng);
        players.iter_mut().for_each(|player| wait(player, rng.usize(..)));
    }
    players
}

fn ticking<P: TimedPlayer>() -> Contender<'static> {
    let (mut players, mut rng) = (party::<P>(), fastrand::Rng::with_seed(8));
    let turn = move || {
        stir(&mut players, &mut rng);
        timed(|| {
            for _ in 0..FRAMES {
                let frames = black_box(1);
                for player in black_box(&mut players) {
                    player.advance(frames);
                }
            }
        })
    };
    (P::NAME, Box::new(turn))
}
