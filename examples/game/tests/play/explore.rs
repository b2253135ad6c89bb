//! Tries all that can happen to each machine, in any order.

use fsm_test::{Explorer, Report};
use lanternwood::body::Body;
use lanternwood::effects::Effects;
use lanternwood::enemies::bat::{Bat, BatState};
use lanternwood::enemies::beetle::{Beetle, BeetleState};
use lanternwood::enemies::components::Stimulus;
use lanternwood::geometry::Vec2;
use lanternwood::input::{Input, Key};
use lanternwood::lantern::{Lantern, LanternEvent, LanternState};
use lanternwood::level;
use lanternwood::player::{CHARGED_POWER, Player, PlayerEvent, PlayerState};
use lanternwood::toad::{Toad, ToadEvent, ToadState};

const STIMULI: [Stimulus; 4] =
    [Stimulus::Sees(Vec2::ZERO), Stimulus::Stopped, Stimulus::Struck(1), Stimulus::Struck(CHARGED_POWER)];

/// No machine reads the effects, so each move gets its own.
fn effects() -> Effects {
    Effects::new(0)
}

#[track_caller]
fn assert_all_was_seen(report: &Report) {
    assert!(report.is_exhaustive(), "{report}");
    assert!(report.never_entered().is_empty() && report.never_taken().is_empty(), "{report}");
}

#[test]
fn a_lantern_can_always_burn() {
    let explorer = Explorer::new(Lantern::new(Vec2::ZERO)).events(LanternEvent::ALL).ticks([1]);
    assert_all_was_seen(&explorer.can_always_reach(LanternState::Burning).run().unwrap());
}

#[test]
fn a_beetle_can_always_be_slain() {
    let explorer = Explorer::new(Beetle::new()).events(STIMULI).ticks([1]);
    assert_all_was_seen(&explorer.can_always_reach(BeetleState::Dead).run().unwrap());
}

#[test]
fn a_bat_can_always_be_slain() {
    let explorer = Explorer::new(Bat::new(Vec2::ZERO)).events(STIMULI).ticks([1]);
    assert_all_was_seen(&explorer.can_always_reach(BatState::Dead).run().unwrap());
}

#[derive(Debug, Clone, Copy)]
enum Prey {
    Near,
    /// Just outside the lair.
    OutOfReach,
    Fled,
}

impl Prey {
    fn body(self, toad: &Toad) -> Body {
        let distance = match self {
            Self::Near => 40.0,
            Self::OutOfReach => 230.0,
            Self::Fled => 1000.0,
        };
        Body::new(toad.body.feet - Vec2::new(distance, 0.0), Vec2::ZERO, 1.0)
    }
}

/// Many frames make one move. Stopping at each new state keeps the moves in step with the attacks.
fn let_the_toad_act(toad: &mut Toad, prey: Prey) {
    let prey = prey.body(toad);
    let state = toad.state();
    for _ in 0..30 {
        toad.update(&prey, &mut effects());
        if toad.state() != state {
            break;
        }
    }
}

#[test]
fn the_toad_can_always_be_beaten() {
    let bed = level::places(level::TOAD).next().unwrap();
    let report = Explorer::new(Toad::new(bed))
        .with_moves([Prey::Near, Prey::OutOfReach, Prey::Fled], let_the_toad_act)
        .with_moves([ToadEvent::Struck(1), ToadEvent::Struck(CHARGED_POWER), ToadEvent::Parried], |toad, event| {
            toad.send(event, &Prey::OutOfReach.body(toad), &mut effects())
        })
        // The floor of the lair is the same everywhere.
        .after_each_move(move |toad| toad.body.feet.x = bed.x)
        .always("it fights only while it has health", |toad| toad.health > 0 || !toad.is(ToadState::Awake))
        .always("a stagger has an attack to go back to", |toad| {
            toad.is(ToadState::Staggered) == toad.is_suspended(ToadState::Attacking)
        })
        .always("the tongue is in while it winds up", |toad| {
            toad.tongue().is_none() || toad.as_attacking().is_some_and(|attack| !attack.is_winding_up)
        })
        .always("it sleeps on the ground", |toad| !toad.is(ToadState::Asleep) || toad.body.is_on_ground())
        .can_always_reach(ToadState::Gone)
        .run()
        .unwrap();
    assert_all_was_seen(&report);
}

fn hold(player: &mut Player, keys: &[Key], frames: u32) {
    let mut input = Input { held: keys.to_vec(), pressed: keys.to_vec() };
    for _ in 0..frames {
        player.update(&input, &mut effects());
        input.pressed.clear();
    }
}

/// A body can be in more places than a search can see, so this one ends in random play.
#[test]
fn no_keys_break_the_player() {
    use Key::{Dash, Fire, Jump, Left, Parry, Right};
    let keys: [&[Key]; 7] = [&[], &[Left], &[Right], &[Right, Jump], &[Left, Jump], &[Dash], &[Parry]];
    let start = level::places(level::PLAYER).next().unwrap();
    let report = Explorer::new(Player::new(start))
        .with_moves(keys, |player, keys| hold(player, keys, 8))
        .with_move("charge", |player| hold(player, &[Fire], 40))
        .with_moves([PlayerEvent::Bounce, PlayerEvent::Hit { from: Vec2::ZERO }], |player, event| {
            player.send(event, &Input::default(), &mut effects())
        })
        .always("the last heart is the end", |player| player.is(PlayerState::Dead) == (player.hearts == 0))
        .always("a hurt player is shielded, and holds no bolt", |player| {
            !player.is(PlayerState::Hurt) || (player.is(PlayerState::Shielded) && !player.is(PlayerState::Drawn))
        })
        .always("the ground gives the dash back", |player| !player.is(PlayerState::Grounded) || player.has_dash)
        .always("nobody is inside rock", |player| !level::is_rock_at(player.body.centre()))
        .limit(1_000)
        .random_moves(5_000)
        .run()
        .unwrap();
    assert!(report.never_entered().is_empty(), "{report}");
}
