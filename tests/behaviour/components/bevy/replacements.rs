//! The random replacements on Bevy, where the observers and `DespawnOnExit` must keep up too.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use bevy_app::App;
use bevy_ecs::prelude::*;
use fsm_runtime::bevy::{
    DespawnOnExit, Entered, EventOf, Exited, Machine, MachinePlugin, Resumed, StateOf, Suspended, detach, send,
};

use super::{app_with, command};
use crate::components::random::put;
use crate::components::replacements::{Gear, Hunter, Noting, Order, Plain, Stage, check};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Visit {
    Active,
    Suspended,
}

/// The visits that have been announced and have not ended.
#[derive(Component, Default)]
struct Visits(BTreeMap<&'static str, Visit>);

/// Checks that `state` was as `before`, and that its parent outlasts it.
fn hear<M: Machine>(visits: &mut Visits, state: M::State, before: &[Option<Visit>], after: Option<Visit>) {
    let node = M::describe(state);
    let found = match after {
        Some(visit) => visits.0.insert(node.name, visit),
        None => visits.0.remove(node.name),
    };
    assert!(before.contains(&found), "`{}` went from {found:?} to {after:?}", node.name);
    assert!(node.parent.is_none_or(|parent| visits.0.contains_key(M::CHART.states[parent].name)));
}

struct BevyStage<M> {
    app: App,
    entities: Vec<Entity>,
    machine: PhantomData<M>,
}

impl<M: Machine<State: StateOf<M>>> Default for BevyStage<M> {
    fn default() -> Self {
        use Visit::{Active, Suspended as Paused};
        let mut app = app_with(MachinePlugin::<M>::default());
        app.add_observer(|on: On<Entered<M>>, mut all: Query<&mut Visits>, mut commands: Commands| {
            hear::<M>(&mut all.get_mut(on.entity).unwrap(), on.state, &[None], Some(Active));
            commands
                .entity(on.entity)
                .with_child((Name::new(M::describe(on.state).name), DespawnOnExit::new(on.state)));
        });
        app.add_observer(|on: On<Exited<M>>, mut all: Query<&mut Visits>| {
            hear::<M>(&mut all.get_mut(on.entity).unwrap(), on.state, &[Some(Active), Some(Paused)], None);
        });
        app.add_observer(|on: On<Suspended<M>>, mut all: Query<&mut Visits>| {
            hear::<M>(&mut all.get_mut(on.entity).unwrap(), on.state, &[Some(Active)], Some(Paused));
        });
        app.add_observer(|on: On<Resumed<M>>, mut all: Query<&mut Visits>| {
            hear::<M>(&mut all.get_mut(on.entity).unwrap(), on.state, &[Some(Paused)], Some(Active));
        });
        Self { app, entities: Vec::new(), machine: PhantomData }
    }
}

impl<M: Machine<State: StateOf<M>> + Hunter> Stage<M> for BevyStage<M>
where
    Order: EventOf<M>,
{
    const SEES_SPAWNS: bool = true;

    fn spawn(&mut self, machine: M, (gait, weapon): Gear) {
        let mut entity = self.app.world_mut().spawn((machine, Visits::default()));
        put(&mut entity, gait);
        put(&mut entity, weapon);
        self.entities.push(entity.id());
    }

    fn insert(&mut self, entity: usize, machine: M) {
        self.app.world_mut().entity_mut(self.entities[entity]).insert(machine);
    }

    fn edit(&mut self, entity: usize, edit: impl FnOnce(&mut M)) {
        edit(&mut self.app.world_mut().get_mut(self.entities[entity]).unwrap());
    }

    fn send(&mut self, entity: usize, order: Order) {
        command(&mut self.app, |commands| _ = commands.entity(self.entities[entity]).queue(send::<M>(order)));
    }

    fn machine(&self, entity: usize) -> M {
        self.app.world().get::<M>(self.entities[entity]).unwrap().clone()
    }

    fn gear(&self, entity: usize) -> Gear {
        let entity = self.app.world().entity(self.entities[entity]);
        (entity.get().copied(), entity.get().copied())
    }

    fn sync(&mut self) {
        self.app.update();
    }

    fn check_entity(&self, entity: usize) {
        let machine = self.machine(entity);
        let active = machine.active().map(|state| (state, Visit::Active));
        let paused =
            M::STATES.iter().filter(|state| machine.is_paused(**state)).map(|state| (*state, Visit::Suspended));
        let lasting: BTreeMap<_, _> = active.chain(paused).map(|(at, visit)| (M::describe(at).name, visit)).collect();
        let world = self.app.world();
        let entity = world.entity(self.entities[entity]);
        assert_eq!(entity.get::<Visits>().unwrap().0, lasting);

        let children = entity.get::<Children>().unwrap().iter();
        let mut names: Vec<_> = children.map(|child| world.get::<Name>(child).unwrap().as_str()).collect();
        names.sort_unstable();
        assert_eq!(names, lasting.into_keys().collect::<Vec<_>>());
    }

    fn finish(mut self) {
        self.entities.iter().for_each(|entity| detach::<M>(self.app.world_mut().entity_mut(*entity)));
        self.app.update();
        for (number, entity) in self.app.world().entity(&self.entities[..]).into_iter().enumerate() {
            assert_eq!(self.gear(number), (None, None));
            assert!(entity.get::<Visits>().unwrap().0.is_empty() && !entity.contains::<Children>());
        }
    }
}

#[test]
fn each_entity_follows_its_machine_and_each_entry_has_one_exit() {
    check::<Plain, BevyStage<Plain>>();
}

#[test]
fn so_it_is_with_a_journal() {
    check::<Noting, BevyStage<Noting>>();
}
