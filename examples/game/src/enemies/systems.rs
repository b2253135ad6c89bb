//! What each component does.

use fsm_runtime::hecs::Machine;
use fsm_runtime::{Receive, Tick};
use hecs::{Entity, World};

use super::components::{Flies, Inbox, Serial, Slain, Stimulus, Walks, Watches};
use crate::body::Body;
use crate::effects::{Effects, Stuff};

pub fn walk(world: &mut World) {
    for (body, Walks(speed), inbox) in world.query_mut::<(&mut Body, &Walks, &mut Inbox)>() {
        if body.is_at_wall(body.facing) || body.is_at_ledge() {
            body.facing = -body.facing;
            inbox.0.push(Stimulus::Stopped);
        }
        body.velocity.x = body.facing * speed;
        body.advance();
    }
}

pub fn fly(world: &mut World) {
    for (body, flies, inbox) in world.query_mut::<(&mut Body, &Flies, &mut Inbox)>() {
        let way = flies.to - body.centre();
        body.feet += way.at_most(flies.speed);
        if way.length() <= flies.speed {
            inbox.0.push(Stimulus::Stopped);
        }
    }
}

pub fn watch(world: &mut World, player: &Body) {
    for (body, Watches(range), inbox) in world.query_mut::<(&mut Body, &Watches, &mut Inbox)>() {
        if player.touches(body.centre(), *range) {
            body.facing = (player.feet.x - body.feet.x).signum();
            inbox.0.push(Stimulus::Sees(player.centre()));
        }
    }
}

/// Runs every machine of one kind for a frame, and gives its entity the components of its new states.
pub fn think<M>(world: &mut World)
where
    M: Machine + Receive<Stimulus> + Tick<u32>,
{
    for (machine, inbox) in world.query_mut::<(&mut M, &mut Inbox)>() {
        machine.tick(1);
        for stimulus in inbox.0.drain(..) {
            machine.send(stimulus);
        }
    }
    fsm_runtime::hecs::sync::<M>(world);
}

pub fn bury(world: &mut World, effects: &mut Effects) {
    let query = world.query_mut::<(&Serial, Entity, &Body)>().with::<&Slain>();
    let mut slain: Vec<_> = query.into_iter().map(|(serial, entity, body)| (*serial, entity, body.centre())).collect();
    slain.sort_by_key(|&(serial, ..)| serial);
    for (_, entity, at) in slain {
        effects.burst(Stuff::Blood, at, 26);
        world.despawn(entity).expect("the query has just found it");
    }
}
