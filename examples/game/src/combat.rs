//! Who hits whom. What a hit does is up to the machine that gets it.

use hecs::{Satisfies, World};

use crate::body::Body;
use crate::effects::{Effects, Stuff};
use crate::enemies::components::{Harmful, Inbox, Serial, Stimulus, Vulnerable};
use crate::geometry::Vec2;
use crate::input::Input;
use crate::player::{Player, PlayerEvent};

const BOLT_SIZE: Vec2 = Vec2::new(8.0, 8.0);
const STOMP_POWER: u8 = 2;

pub fn fight(world: &mut World, player: &mut Player, input: &Input, effects: &mut Effects) {
    let query = world.query_mut::<(&Serial, &Body, &mut Inbox, Satisfies<&Harmful>)>().with::<&Vulnerable>();
    let mut enemies: Vec<_> = query.into_iter().collect();
    enemies.sort_by_key(|&(serial, ..)| *serial);

    for (_, body, inbox, is_harmful) in enemies {
        for bolt in effects.bolts.iter_mut().filter(|bolt| body.touches(bolt.at, BOLT_SIZE)) {
            inbox.0.push(Stimulus::Struck(bolt.power));
            bolt.life = 0;
        }
        if !player.body.touches(body.centre(), body.size) {
            continue;
        }
        let is_from_above = player.body.velocity.y > 0.0 && player.body.feet.y < body.centre().y + 1.0;
        if is_from_above && player.can(PlayerEvent::Bounce, input, effects) {
            player.send(PlayerEvent::Bounce, input, effects);
            inbox.0.push(Stimulus::Struck(STOMP_POWER));
            effects.burst(Stuff::Ember, player.body.feet, 8);
        } else if is_harmful {
            player.send(PlayerEvent::Hit { from: body.centre() }, input, effects);
        }
    }
}
