//! Random steps, assignments, insertions, clones, loads and restarts. Each entity must follow its machine.

use fsm_runtime::{Control, Receive, StateMachine, stateful};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Each holds the name of its provider.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Gait(char);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Weapon(char);

pub type Gear = (Option<Gait>, Option<Weapon>);

#[derive(Clone, Copy)]
pub enum Order {
    Stun,
    Nap,
    Recover,
    Restart,
}

pub trait Hunter: Receive<Order> + Control + Clone + Default + Serialize + DeserializeOwned {
    fn is_paused(&self, state: Self::State) -> bool;
}

macro_rules! hunter {
    ($name:ident, $($journal:tt)*) => {
        stateful! {
            #[derive(Clone, Serialize, Deserialize)]
            #[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
            #[allow(unreachable_state)]
            pub struct $name;
            events Order;
            stack;
            $($journal)*
            component walk: Gait = Gait('w');
            keep component bow: Weapon = Weapon('b');
            on Stun => push Stunned;
            on Recover => pop;
            on Restart => { *self = Self::new(); }

            state Roam { with walk; }
            state Hunt {
                with walk;
                region Legs {
                    stack;
                    on Nap => push Lie;
                    state Stalk;
                    state Chase { component run: Gait = Gait('r'); }
                    state Lie { #[fresh] component still: Gait = Gait('s'); }
                }
                region Arms {
                    state Aim { with bow; }
                    state Stab { component knife: Weapon = Weapon('k'); }
                }
            }
            state Stunned;
        }

        impl Hunter for $name {
            fn is_paused(&self, state: Self::State) -> bool {
                self.is_suspended(state)
            }
        }
    };
}
hunter!(Plain,);
#[cfg(feature = "bevy")]
hunter!(Noting, journal;);

fn called_for<M: StateMachine>(machine: &M) -> Gear {
    let mut gear = (None, None);
    for state in machine.active() {
        match M::describe(state).name {
            "Roam" | "Hunt" => gear.0 = Some(Gait('w')),
            "Chase" => gear.0 = Some(Gait('r')),
            "Lie" => gear.0 = Some(Gait('s')),
            "Aim" => gear.1 = Some(Weapon('b')),
            "Stab" => gear.1 = Some(Weapon('k')),
            _ => {}
        }
    }
    gear
}

/// A world whose entities are numbered in the order of their spawning.
pub trait Stage<M: Hunter>: Default {
    /// Whether the world tells of a spawn. If not, it cannot know of a machine that is replaced before its first sync.
    const SEES_SPAWNS: bool;

    fn spawn(&mut self, machine: M, gear: Gear);
    fn insert(&mut self, entity: usize, machine: M);
    fn edit(&mut self, entity: usize, edit: impl FnOnce(&mut M));
    fn machine(&self, entity: usize) -> M;
    fn gear(&self, entity: usize) -> Gear;
    fn sync(&mut self);

    fn send(&mut self, entity: usize, order: Order) {
        self.edit(entity, |machine| _ = machine.send(order));
    }

    /// Checks what else the world promises, and then that it can part with its machines.
    fn check_entity(&self, _entity: usize) {}
    fn finish(self) {}
}

pub fn check<M: Hunter, S: Stage<M>>() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut stage = S::default();
        stage.spawn(M::default(), (None, None));
        let mut count = 1;
        let mut snapshots = vec![M::default()];
        for frame in 0..60 {
            // A save of a machine with its components is true only just after a sync.
            if frame % 10 == 1 {
                let original = random.usize(..count);
                let gear = if random.bool() { stage.gear(original) } else { (None, None) };
                stage.spawn(copy(&stage.machine(original), &mut random), gear);
                count += 1;
                if !S::SEES_SPAWNS {
                    let order = if random.bool() { Order::Restart } else { Order::Stun };
                    stage.send(count - 1, order);
                    stage.sync();
                }
            }
            for _ in 0..random.usize(..4 * count) {
                meddle(&mut stage, random.usize(..count), &mut snapshots, &mut random);
            }
            stage.sync();
            for entity in 0..count {
                let expected = called_for(&stage.machine(entity));
                assert_eq!(stage.gear(entity), expected, "seed {seed}, frame {frame}, entity {entity}");
                stage.check_entity(entity);
            }
        }
        stage.finish();
    }
}

/// A clone or a load.
fn copy<M: Hunter>(machine: &M, random: &mut fastrand::Rng) -> M {
    if random.bool() {
        machine.clone()
    } else {
        postcard::from_bytes(&postcard::to_allocvec(machine).unwrap()).unwrap()
    }
}

fn meddle<M: Hunter>(stage: &mut impl Stage<M>, entity: usize, snapshots: &mut Vec<M>, random: &mut fastrand::Rng) {
    let state = *random.choice(M::STATES).unwrap();
    let order = random.choice([Order::Stun, Order::Nap, Order::Recover, Order::Recover, Order::Restart]).unwrap();
    let snapshot = &snapshots[random.usize(..snapshots.len())];
    let other = if random.u8(..4) == 0 { M::default() } else { copy(snapshot, random) };
    match random.u8(..12) {
        0 => stage.edit(entity, |machine| *machine = other),
        1 => stage.edit(entity, |machine| machine.clone_from(snapshot)),
        2 => stage.insert(entity, other),
        3 => snapshots.push(stage.machine(entity)),
        4 | 5 => stage.send(entity, order),
        6 | 7 => stage.edit(entity, |machine| _ = machine.send(order)),
        _ => stage.edit(entity, |machine| machine.try_goto(state).unwrap()),
    }
}

#[cfg(feature = "hecs")]
mod on_hecs {
    use hecs::{Entity, World};

    use super::super::random::put;
    use super::{Gait, Gear, Plain, Stage, Weapon};

    #[derive(Default)]
    struct HecsStage {
        world: World,
        entities: Vec<Entity>,
    }

    impl Stage<Plain> for HecsStage {
        const SEES_SPAWNS: bool = false;

        fn spawn(&mut self, machine: Plain, (gait, weapon): Gear) {
            let entity = self.world.spawn((machine,));
            self.entities.push(entity);
            let entity = &mut fsm_runtime::hecs::EntityMut::new(&mut self.world, entity);
            put(entity, gait);
            put(entity, weapon);
        }

        fn insert(&mut self, entity: usize, machine: Plain) {
            self.world.insert_one(self.entities[entity], machine).unwrap();
        }

        fn edit(&mut self, entity: usize, edit: impl FnOnce(&mut Plain)) {
            edit(self.world.query_one_mut::<&mut Plain>(self.entities[entity]).unwrap());
        }

        fn machine(&self, entity: usize) -> Plain {
            Plain::clone(&self.world.get::<&Plain>(self.entities[entity]).unwrap())
        }

        fn gear(&self, entity: usize) -> Gear {
            let entity = self.world.entity(self.entities[entity]).unwrap();
            (entity.get::<&Gait>().map(|gait| *gait), entity.get::<&Weapon>().map(|weapon| *weapon))
        }

        fn sync(&mut self) {
            fsm_runtime::hecs::sync::<Plain>(&mut self.world);
        }
    }

    #[test]
    fn each_entity_has_just_the_components_of_its_states() {
        super::check::<Plain, HecsStage>();
    }
}
