//! The two systems that run a machine's steps, ticking and sending, both made from one declaration of its context.

use alloc::boxed::Box;
use alloc::format;
use core::any::Any;
use core::marker::PhantomData;
use core::time::Duration;

use super::bevy_ecs;
use super::bevy_ecs::entity_disabling::Disabled;
use super::bevy_ecs::prelude::*;
use super::bevy_ecs::query::{Allow, IterQueryData, QueryItem};
use super::bevy_ecs::system::{BoxedSystem, StaticSystemParam, SystemId, SystemParam, SystemParamItem};
use super::bevy_time::Time;
use super::entity::Machine;
use crate::ecs::hosting::{Delta, Job, Letter, Step};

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

/// An entity, and the content of a [`Letter`] for it.
type Mail = (In<Entity>, InMut<'static, dyn Any>);

/// The system that delivers events to an `M` with its context.
#[derive(Resource)]
pub(super) struct Courier<M: Machine> {
    pub system: SystemId<Mail, Result>,
    pub machine: PhantomData<M>,
}

pub(super) fn ticking<M: Machine, Shared: SystemParam + 'static, Own: IterQueryData + 'static>(
    lender: impl Lender<M, Shared, Own>,
) -> BoxedSystem {
    let system = move |time: Option<Res<Time>>,
                       mut shared: StaticSystemParam<Shared>,
                       mut all: Query<(&mut M, Own)>| {
        let delta = time.map(|time| time.delta()).or((!M::COUNTS_SECONDS).then_some(Duration::ZERO));
        let Some(delta) = delta.map(Delta::new) else {
            panic!("the clock of `{}` counts seconds, but there is no `Time`: add Bevy's `TimePlugin`", M::CHART.name)
        };
        all.iter_mut().for_each(|(machine, own)| {
            let mut ticked = Ticked { machine, has_changed: false };
            let job = Job::Tick { delta, has_changed: &mut ticked.has_changed };
            lender.fsm_lend(Step { machine: ticked.machine.bypass_change_detection(), job }, &mut shared, own);
        });
    };
    Box::new(IntoSystem::into_system(system))
}

/// Flags the machine when it is dropped, so that a tick which panics halfway is synced too.
struct Ticked<'w, M> {
    machine: Mut<'w, M>,
    has_changed: bool,
}

impl<M> Drop for Ticked<'_, M> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.has_changed {
            self.machine.set_changed();
        }
    }
}

pub(super) fn sending<M: Machine, Shared: SystemParam + 'static, Own: IterQueryData + 'static>(
    lender: impl Lender<M, Shared, Own>,
) -> BoxedSystem<Mail, Result> {
    let system = move |(In(entity), InMut(event)): (In<Entity>, InMut<dyn Any>),
                       mut shared: StaticSystemParam<Shared>,
                       mut all: Query<(&mut M, Own), Allow<Disabled>>|
          -> Result {
        let (mut machine, own) = all.get_mut(entity).map_err(|_| {
            format!("the `{}` of {entity} got no event: the entity lacks a component of its context", M::CHART.name)
        })?;
        lender.fsm_lend(Step { machine: &mut *machine, job: Job::Send(Letter(event)) }, &mut shared, own);
        Ok(())
    };
    Box::new(IntoSystem::into_system(system))
}

/// Makes the systems for a lender whose type is no longer known.
pub(super) type Systems = Box<dyn Fn() -> (BoxedSystem, BoxedSystem<Mail, Result>) + Send + Sync>;
