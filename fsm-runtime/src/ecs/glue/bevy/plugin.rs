//! The plugin.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use super::arrival::note_first_claims;
use super::bevy_app::{App, Plugin, PostUpdate};
use super::bevy_ecs::prelude::*;
use super::bevy_ecs::query::IterQueryData;
use super::bevy_ecs::schedule::{InternedScheduleLabel, InternedSystemSet, ScheduleLabel};
use super::bevy_ecs::system::SystemParam;
use super::context::{self, Lender, Systems};
use super::entity::Machine;
use super::state::SyncState;
use super::ticks::TickCount;
use super::{bevy_ecs, sync};
use crate::Tick;
use crate::ecs::components::set::Set;

/// Runs [`sync()`] for `M` in `PostUpdate`, in the set [`MachineSet<M>`]. Its methods ask for more, in any order.
///
/// It also starts the machines that wait for their first step. Plugins in one schedule run in the order of their
/// adding.
pub struct MachinePlugin<M> {
    schedule: InternedScheduleLabel,
    is_ticking: bool,
    context: Option<Systems>,
    machine: PhantomData<fn() -> M>,
}

impl<M> Default for MachinePlugin<M> {
    fn default() -> Self {
        Self { schedule: PostUpdate.intern(), is_ticking: false, context: None, machine: PhantomData }
    }
}

impl<M> fmt::Debug for MachinePlugin<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(core::any::type_name::<Self>())
    }
}

impl<M: Machine> MachinePlugin<M> {
    /// Runs in `schedule` in place of `PostUpdate`. For a fixed timestep, that is `FixedPostUpdate`.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Ticks each machine before the sync: by `Res<Time>` if its clock counts seconds, and by one if whole frames.
    ///
    /// A machine that has arrived or changed since the last sync is synced first. A machine is flagged as changed only
    /// if more than its clocks moved. Whole frames stop while `Time<Virtual>` is paused.
    ///
    /// # Panics
    /// When the plugin is added, if the machine has a context and there is no [`with_context`](Self::with_context).
    /// At the first tick, if the clock counts seconds and the app has no `Time`.
    #[must_use]
    pub fn ticking<Time, Cx>(self) -> Self
    where
        M: Tick<Time, Cx>,
    {
        Self { is_ticking: true, ..self }
    }

    /// Says where the machine's context comes from: for its start, [`ticking`](Self::ticking) and
    /// [`send`](super::send).
    ///
    /// ```
    /// use bevy_app::App;
    /// use bevy_ecs::prelude::*;
    /// use fsm_runtime::bevy::{MachinePlugin, Step};
    /// use fsm_runtime::stateful;
    ///
    /// stateful! {
    ///     #[derive(Component)]
    ///     struct Bomb;
    ///     clock u32;
    ///     context commands: &mut Commands<'_, '_>, me: Entity;
    ///     state Lit { after 1 => { commands.entity(me).despawn(); } }
    /// }
    ///
    /// fn lend(step: Step<Bomb>, commands: &mut Commands, me: Entity) {
    ///     step.run((commands, me));
    /// }
    ///
    /// let mut app = App::new();
    /// app.add_plugins(MachinePlugin::default().with_context(lend).ticking());
    /// let bomb = app.world_mut().spawn(Bomb::new()).id();
    /// app.update();
    /// assert!(app.world().get_entity(bomb).is_err());
    /// ```
    #[must_use]
    pub fn with_context<Shared: SystemParam + 'static, Own: IterQueryData + 'static>(
        self,
        lender: impl Lender<M, Shared, Own>,
    ) -> Self {
        let systems = move || (context::ticking(lender.clone()), context::courier(lender.clone()));
        Self { context: Some(Box::new(systems)), ..self }
    }
}

impl<M: Machine> Plugin for MachinePlugin<M> {
    fn build(&self, app: &mut App) {
        let (ticking, courier) = self.context.as_ref().map(|systems| systems()).unzip();
        let courier = courier.map(|courier| app.world_mut().register_boxed_system(courier));
        let state = SyncState::<M>::of(app.world_mut());
        state.has_plugin = true;
        state.courier = courier;
        if M::Set::ROOM > 0 {
            app.add_observer(note_first_claims::<M>);
        }
        let set = MachineSet::<M>::default();
        add_in_order(app, self.schedule, set.intern());
        if !self.is_ticking {
            app.add_systems(self.schedule, sync::<M>.in_set(set));
            return;
        }
        let ticking = ticking.unwrap_or_else(|| {
            let name = M::CHART.name;
            assert!(
                !M::HAS_CONTEXT,
                "`{name}` has a context, so `ticking` needs `with_context` on its `MachinePlugin`"
            );
            context::ticking(context::lend_nothing::<M>)
        });
        app.init_resource::<TickCount<M>>();
        let systems = (sync_before_ticking::<M>, ticking.run_if(context::time_runs::<M>), sync::<M>);
        app.add_systems(self.schedule, systems.chain().in_set(set));
    }
}

/// A system of its own, so that users can still order theirs by `sync::<M>`.
fn sync_before_ticking<M: Machine>(world: &mut World) {
    sync::<M>(world);
}

/// The sets of the plugins that have been added, in that order, each with its schedule.
#[derive(Resource, Default)]
struct Added(Vec<(InternedScheduleLabel, InternedSystemSet)>);

fn add_in_order(app: &mut App, schedule: InternedScheduleLabel, set: InternedSystemSet) {
    let added = &mut app.world_mut().get_resource_or_init::<Added>().into_inner().0;
    let previous = added.iter().rfind(|(other, _)| *other == schedule).map(|(_, set)| *set);
    added.push((schedule, set));
    app.configure_sets(schedule, set.in_set(MachineSync));
    if let Some(previous) = previous {
        app.configure_sets(schedule, set.after(previous));
    }
}

/// The systems of every [`MachinePlugin`]. Those ordered after it see the components of this frame's states.
#[derive(SystemSet, Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct MachineSync;

/// The systems of the plugin for `M`, inside [`MachineSync`]: `.after(MachineSet::<Brain>::default())`.
#[derive(SystemSet)]
pub struct MachineSet<M: Machine>(PhantomData<fn() -> M>);

// Derives would ask the same of `M`.
impl<M: Machine> Default for MachineSet<M> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<M: Machine> Clone for MachineSet<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Machine> Copy for MachineSet<M> {}

impl<M: Machine> PartialEq for MachineSet<M> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<M: Machine> Eq for MachineSet<M> {}

impl<M: Machine> Hash for MachineSet<M> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<M: Machine> fmt::Debug for MachineSet<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MachineSet<{}>", M::CHART.name)
    }
}
