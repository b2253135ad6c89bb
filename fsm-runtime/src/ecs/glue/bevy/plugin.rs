//! The plugin.

use alloc::boxed::Box;
use core::fmt;
use core::marker::PhantomData;

use super::bevy_app::{App, Plugin, PostUpdate};
use super::bevy_ecs::prelude::*;
use super::bevy_ecs::query::IterQueryData;
use super::bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use super::bevy_ecs::system::SystemParam;
use super::context::{self, Courier, Lender, Systems};
use super::entity::Machine;
use super::{arrivals, bevy_ecs, sync};
use crate::Tick;

/// Runs [`sync()`] for `M` in `PostUpdate`, in the set [`MachineSync`]. Its methods ask for more, in any order.
///
/// It also gives a cloned machine its components, and removes those of a machine that another was inserted over.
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
    /// A machine is flagged as changed only if more than its clocks moved.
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

    /// Says where the machine's context comes from, for both [`ticking`](Self::ticking) and [`send`](super::send).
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
        let systems = move || (context::ticking(lender.clone()), context::sending(lender.clone()));
        Self { context: Some(Box::new(systems)), ..self }
    }
}

impl<M: Machine> Plugin for MachinePlugin<M> {
    fn build(&self, app: &mut App) {
        arrivals::watch::<M>(app);
        let (ticking, sending) = self.context.as_ref().map(|systems| systems()).unzip();
        if let Some(sending) = sending {
            let system = app.world_mut().register_boxed_system(sending);
            app.insert_resource(Courier::<M> { system, machine: PhantomData });
        }
        if !self.is_ticking {
            app.add_systems(self.schedule, sync::<M>.in_set(MachineSync));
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
        app.add_systems(self.schedule, (ticking, sync::<M>).chain().in_set(MachineSync));
    }
}

/// The systems of every [`MachinePlugin`]. Those ordered after it see the components of this frame's states.
#[derive(SystemSet, Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct MachineSync;
