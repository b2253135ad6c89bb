//! Who hits whom. What a hit does is up to the machine that gets it.

use hecs::{Satisfies, World};

use crate::body::Body;
use crate::effects::{Effects, Stuff};
use crate::enemies::components::{Harmful, Inbox, Serial, Stimulus, Vulnerable};
use crate::geometry::Vec2;
use crate::input::Input;
use crate::player::{Player, PlayerEvent, PlayerState};
use crate::toad::{Toad, ToadEvent, ToadState};

const BOLT_SIZE: Vec2 = Vec2::new(8.0, 8.0);
const GOB_SIZE: Vec2 = Vec2::new(4.0, 4.0);
const STOMP_POWER: u8 = 2;
const PARRY_POWER: u8 = 1;

pub fn fight(world: &mut World, player: &mut Player, input: &Input, effects: &mut Effects) {
    let query = world.query_mut::<(&Serial, &Body, &mut Inbox, Satisfies<&Harmful>)>().with::<&Vulnerable>();
    let mut enemies: Vec<_> = query.into_iter().collect();
    enemies.sort_by_key(|&(serial, ..)| *serial);

    for (_, body, inbox, is_harmful) in enemies {
        inbox.0.extend(take_bolts(body, effects).into_iter().map(Stimulus::Struck));
        if !player.body.touches(body.centre(), body.size) {
            continue;
        }
        let is_from_above = player.body.velocity.y > 0.0 && player.body.feet.y < body.centre().y + 1.0;
        if is_from_above && player.can(PlayerEvent::Bounce, input, effects) {
            player.send(PlayerEvent::Bounce, input, effects);
            inbox.0.push(Stimulus::Struck(STOMP_POWER));
            effects.burst(Stuff::Ember, player.body.feet, 8);
        } else if is_harmful && strike(player, body.centre(), input, effects) == Blow::Parried {
            inbox.0.push(Stimulus::Struck(PARRY_POWER));
        }
    }
}

pub fn duel(toad: &mut Toad, player: &mut Player, input: &Input, effects: &mut Effects) {
    if toad.is(ToadState::Asleep) || toad.is(ToadState::Awake) {
        for power in take_bolts(&toad.body, effects) {
            toad.send(ToadEvent::Struck(power), &player.body, effects);
        }
    }

    let is_touched = player.body.touches(toad.body.centre(), toad.body.size)
        || toad.tongue().is_some_and(|(middle, size)| player.body.touches(middle, size));
    if is_touched
        && toad.is(ToadState::Attacking)
        && strike(player, toad.body.centre(), input, effects) == Blow::Parried
    {
        toad.send(ToadEvent::Parried, &player.body, effects);
    }

    if let Some(gob) = effects.gobs.iter_mut().find(|gob| player.body.touches(gob.at, GOB_SIZE)) {
        gob.is_spent = true;
        strike(player, gob.at, input, effects);
    }
}

#[derive(PartialEq)]
enum Blow {
    Dealt,
    Parried,
}

fn strike(player: &mut Player, from: Vec2, input: &Input, effects: &mut Effects) -> Blow {
    if player.is(PlayerState::Parrying) {
        return Blow::Parried;
    }
    player.send(PlayerEvent::Hit { from }, input, effects);
    Blow::Dealt
}

/// Spends the bolts that touch a body, and gives the power of each.
fn take_bolts(body: &Body, effects: &mut Effects) -> Vec<u8> {
    let mut powers = Vec::new();
    for bolt in effects.bolts.iter_mut().filter(|bolt| body.touches(bolt.at, BOLT_SIZE)) {
        bolt.life = 0;
        powers.push(bolt.power);
    }
    powers
}
