//! The two systems that run a machine's steps, both made from one declaration of its context.

use alloc::boxed::Box;
use alloc::format;
use core::any::Any;
use core::time::Duration;

use super::bevy_ecs::entity_disabling::Disabled;
use super::bevy_ecs::prelude::*;
use super::bevy_ecs::query::{Allow, IterQueryData, QueryItem};
use super::bevy_ecs::system::{BoxedSystem, StaticSystemParam, SystemId, SystemParam, SystemParamItem};
use super::bevy_time::{Time, Virtual};
use super::entity::Machine;
use super::state::SyncState;
use super::ticks::TickCount;
use crate::ecs::step::{Delta, Job, Letter, Step};

/// A function that gives a machine its context: `fn(Step<M>, &mut Shared, Own)`.
///
/// `Shared` is a system parameter or a tuple of them. `Own` is what a query gives of the machine's entity, so a
/// component to change is a `Mut<T>`. See [`with_context`](super::MachinePlugin::with_context).
#[diagnostic::on_unimplemented(
    message = "this cannot give `{M}` its context",
    label = "expected a function like `fn lend(step: Step<{M}>, commands: &mut Commands, position: &Position)`",
    note = "the second parameter is `&mut` of a system parameter, and the third is query data: each may be a tuple",
    note = "for a component to change, write `Mut<T>` and not `&mut T`"
)]
pub trait Lender<M, Shared: SystemParam, Own: IterQueryData>: Clone + Send + Sync + 'static {
    #[doc(hidden)]
    fn fsm_lend(&self, step: Step<'_, M>, shared: &mut SystemParamItem<Shared>, own: QueryItem<Own>);
}

// As with Bevy's systems, the first `Fn` infers the types, and the second is the one that is called.
#[diagnostic::do_not_recommend]
impl<M, Shared: SystemParam, Own: IterQueryData, F> Lender<M, Shared, Own> for F
where
    F: Fn(Step<'_, M>, &mut Shared, Own) + Fn(Step<'_, M>, &mut SystemParamItem<Shared>, QueryItem<Own>),
    F: Clone + Send + Sync + 'static,
{
    #[inline(always)]
    fn fsm_lend(&self, step: Step<'_, M>, shared: &mut SystemParamItem<Shared>, own: QueryItem<Own>) {
        #[inline(always)]
        fn call<A, B, C>(function: impl Fn(A, B, C), a: A, b: B, c: C) {
            function(a, b, c);
        }
        call(self, step, shared, own);
    }
}

/// The lender of a machine without context.
#[inline(always)]
pub(super) fn lend_nothing<M: Machine>(step: Step<'_, M>, (): &mut (), (): ()) {
    M::fsm_run_alone(step);
}

/// An entity, and for it the content of a [`Letter`], or [`Start`].
type Mail = (In<Entity>, InMut<'static, dyn Any>);

struct Start;

/// The system that runs one step other than a tick. It says whether the machine changed, unless it lacks the context.
pub(super) type Courier = SystemId<Mail, Option<bool>>;

pub(super) fn ticking<M: Machine, Shared: SystemParam + 'static, Own: IterQueryData + 'static>(
    lender: impl Lender<M, Shared, Own>,
) -> BoxedSystem {
    let system = move |time: Option<Res<Time>>,
                       mut ticks: ResMut<TickCount<M>>,
                       mut shared: StaticSystemParam<Shared>,
                       mut all: Query<(&mut M, Own)>| {
        let Some(duration) = time.map(|time| time.delta()).or((!M::COUNTS_SECONDS).then_some(Duration::ZERO)) else {
            panic!("the clock of `{}` counts seconds, but there is no `Time`: add Bevy's `TimePlugin`", M::CHART.name)
        };
        let delta = Delta::new(duration, ticks.advance());
        all.iter_mut().for_each(|(machine, own)| {
            run(machine, Job::Tick(delta), |step| lender.fsm_lend(step, &mut shared, own));
        });
    };
    Box::new(IntoSystem::into_system(system))
}

/// A run condition for ticking. A pause begins with the first frame that takes no time, as it does for seconds.
pub(super) fn time_runs<M: Machine>(time: Option<Res<Time>>, virtual_time: Option<Res<Time<Virtual>>>) -> bool {
    let is_paused = virtual_time.is_some_and(|time| time.is_paused());
    M::COUNTS_SECONDS || !is_paused || time.is_some_and(|time| !time.delta().is_zero())
}

/// Hands `lend` a step, and flags the machine only if that changes it.
#[inline(always)]
fn run<M>(machine: Mut<M>, job: Job<'_>, lend: impl FnOnce(Step<'_, M>)) -> bool {
    let mut lent = Lent { machine, has_changed: false };
    lend(Step { machine: lent.machine.bypass_change_detection(), job, has_changed: &mut lent.has_changed });
    lent.has_changed
}

/// Flags the machine when it is dropped, so that a step which panics halfway is synced too.
struct Lent<'w, M> {
    machine: Mut<'w, M>,
    has_changed: bool,
}

impl<M> Drop for Lent<'_, M> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.has_changed {
            self.machine.set_changed();
        }
    }
}

pub(super) fn courier<M: Machine, Shared: SystemParam + 'static, Own: IterQueryData + 'static>(
    lender: impl Lender<M, Shared, Own>,
) -> BoxedSystem<Mail, Option<bool>> {
    let system = move |(In(entity), InMut(mail)): (In<Entity>, InMut<dyn Any>),
                       mut shared: StaticSystemParam<Shared>,
                       mut all: Query<(&mut M, Own), Allow<Disabled>>|
          -> Option<bool> {
        let (machine, own) = all.get_mut(entity).ok()?;
        let job = if mail.is::<Start>() { Job::Start } else { Job::Send(Letter(mail)) };
        Some(run(machine, job, |step| lender.fsm_lend(step, &mut shared, own)))
    };
    Box::new(IntoSystem::into_system(system))
}

/// Makes the systems for a lender whose type is no longer known.
pub(super) type Systems = Box<dyn Fn() -> (BoxedSystem, BoxedSystem<Mail, Option<bool>>) + Send + Sync>;

/// Sends `event` to the `M` of `entity`, if there is one, and says whether that changed it.
pub(super) fn send<M: Machine>(world: &mut World, entity: Entity, event: Letter<'_>) -> Result<bool> {
    let courier = SyncState::<M>::of(world).courier;
    let Some(machine) = world.get_mut::<M>(entity) else { return Ok(false) };
    let name = M::CHART.name;
    match courier {
        Some(courier) => world.run_system_with(courier, (entity, event.0))?.ok_or_else(|| {
            format!("the `{name}` of {entity} got no event: the entity lacks a component of its context").into()
        }),
        None if M::HAS_CONTEXT => {
            Err(format!("`{name}` has a context, so sending to it needs `with_context` on its `MachinePlugin`").into())
        }
        None => Ok(run(machine, Job::Send(event), M::fsm_run_alone)),
    }
}

/// Starts the `M` of `entity`, if its context can be had yet.
pub(super) fn start<M: Machine>(world: &mut World, entity: Entity) {
    if let Some(courier) = SyncState::<M>::of(world).courier {
        // A resource of the context may come later, so the caller tries again. Ticks and events report what is missing.
        _ = world.run_system_with(courier, (entity, &mut Start));
    } else if let Some(machine) = world.get_mut::<M>(entity) {
        run(machine, Job::Start, M::fsm_run_alone);
    }
}
