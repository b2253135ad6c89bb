//! Systems and entities that belong to a state.

use alloc::vec::Vec;
use core::fmt;

use super::bevy_ecs;
use super::bevy_ecs::entity_disabling::Disabled;
use super::bevy_ecs::lifecycle::HookContext;
use super::bevy_ecs::prelude::*;
use super::bevy_ecs::query::Allow;
use super::bevy_ecs::resource::IsResource;
use super::bevy_ecs::system::SystemState;
use super::bevy_ecs::world::DeferredWorld;
use super::entity::Machine;
use crate::Change;
use crate::ecs::hosting::StateOf;

/// A run condition: the resource `M` is there, and `state` is active in it. The states around an active state are too.
///
/// With `journal;` it turns true only once the observers of [`Entered`](super::Entered) have set the state up.
///
/// ```
/// use bevy_app::{App, Update};
/// use bevy_ecs::prelude::*;
/// use fsm_runtime::bevy::in_state;
/// use fsm_runtime::stateful;
///
/// stateful! {
///     #[derive(Resource)]
///     struct Screen;
///     state Title;
///     state Playing;
/// }
///
/// let mut app = App::new();
/// app.init_resource::<Screen>();
/// app.add_systems(Update, (|| -> () { panic!("not on the title") }).run_if(in_state(ScreenState::Playing)));
/// app.update();
/// ```
pub fn in_state<M: Machine + Resource>(state: impl StateOf<M>) -> impl Fn(Option<Res<M>>) -> bool + Clone {
    let state = state.fsm_state();
    move |machine| {
        let awaits_observers =
            |note: &Change<_>| matches!(*note, Change::Entered(new) | Change::Resumed(new) if is_same::<M>(new, state));
        machine.is_some_and(|machine| machine.is(state) && !machine.fsm_notes().iter().any(awaits_observers))
    }
}

/// `StateMachine::State` need not be `PartialEq`, and no two states of a machine have one name.
fn is_same<M: Machine>(a: M::State, b: M::State) -> bool {
    M::describe(a).name == M::describe(b).name
}

/// Has its entity despawned by the first sync after a state of `M` is left. A suspended state has not been left.
///
/// The machine is the resource `M`, or else the `M` of the entity's parent. The entity may be spawned before the state
/// is entered. Without `journal;`, a state that is left and entered again between two syncs does not count as left.
#[derive(Component)]
#[component(on_insert = Self::look_at_machine)]
pub struct DespawnOnExit<M: Machine> {
    state: M::State,
    /// Whether the state has been seen to last while the entity was there.
    has_seen_state: bool,
    /// How many exits from the state that are still in the journal came before the entity did.
    earlier_exits: usize,
}

impl<M: Machine> DespawnOnExit<M> {
    /// Ties the entity to `state`, which may be a parent or a region.
    pub fn new(state: impl StateOf<M>) -> Self {
        Self { state: state.fsm_state(), has_seen_state: false, earlier_exits: 0 }
    }

    fn look_at_machine(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        let Some(state) = world.get::<Self>(entity).map(|mark| mark.state) else { return };
        let machine = machine_of::<M>(&world, world.get(entity));
        let is_exit = |note: &&Change<_>| matches!(**note, Change::Exited(left) if is_same::<M>(left, state));
        let earlier_exits = machine.map_or(0, |machine| machine.fsm_notes().iter().filter(is_exit).count());
        let has_seen_state = lasts(machine, state);
        if let Some(mut mark) = world.get_mut::<Self>(entity) {
            *mark = Self { state, has_seen_state, earlier_exits };
        }
    }
}

impl<M: Machine> Clone for DespawnOnExit<M> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<M: Machine> fmt::Debug for DespawnOnExit<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DespawnOnExit({})", M::describe(self.state).name)
    }
}

/// The machine that an entity with this parent belongs to.
fn machine_of<'w, M: Machine>(world: &'w World, parent: Option<&ChildOf>) -> Option<&'w M> {
    let resource = world.component_id::<M>().and_then(|id| world.resource_entities().get(id));
    world.get(resource.or(parent.map(ChildOf::parent))?)
}

fn lasts<M: Machine>(machine: Option<&M>, state: M::State) -> bool {
    machine.is_some_and(|machine| machine.is(state) || machine.fsm_is_suspended(state))
}

type Marked<M> = QueryState<(Entity, &'static DespawnOnExit<M>, Option<&'static ChildOf>), Allow<Disabled>>;

/// Despawns the entities whose state is over.
pub(super) struct Sweeper<M: Machine> {
    resource: SystemState<Query<'static, 'static, Ref<'static, M>, With<IsResource>>>,
    marked: Marked<M>,
    found: Vec<Entity>,
}

impl<M: Machine> Sweeper<M> {
    pub fn new(world: &mut World) -> Self {
        Self { resource: SystemState::new(world), marked: QueryState::new(world), found: Vec::new() }
    }

    /// Acts on a note that the machine in `owner` has left `state`.
    pub fn exited(&mut self, world: &mut World, owner: Entity, state: M::State) {
        if world.get::<IsResource>(owner).is_some() {
            self.found.extend(self.marked.iter(world).map(|(entity, ..)| entity));
        } else if let Some(children) = world.get::<Children>(owner) {
            self.found.extend(children);
        }
        let is_back = lasts(world.get::<M>(owner), state);
        self.despawn_found(world, |mark| {
            if !is_same::<M>(mark.state, state) {
                return false;
            }
            // An entity that came after this exit belongs to a later visit, if there is one.
            let is_of_later_visit = is_back && mark.earlier_exits > 0;
            mark.earlier_exits = mark.earlier_exits.saturating_sub(1);
            !is_of_later_visit
        });
    }

    /// Finds the exits that no note tells of: the machine has no journal, or it has been replaced or removed.
    pub fn sweep(&mut self, world: &mut World) {
        if self.resource.get(world).is_ok_and(|resource| resource.single().is_ok_and(|machine| !machine.is_changed())) {
            return;
        }
        let marked = self.marked.iter(world);
        let outdated = marked
            .filter(|(_, mark, parent)| mark.has_seen_state != lasts(machine_of::<M>(world, *parent), mark.state));
        self.found.extend(outdated.map(|(entity, ..)| entity));
        self.despawn_found(world, |mark| core::mem::replace(&mut mark.has_seen_state, true));
    }

    fn despawn_found(&mut self, world: &mut World, mut is_over: impl FnMut(&mut DespawnOnExit<M>) -> bool) {
        for entity in self.found.drain(..) {
            // It may have gone with its parent.
            if world.get_mut(entity).is_some_and(|mut mark| is_over(&mut mark)) {
                world.despawn(entity);
            }
        }
    }
}
