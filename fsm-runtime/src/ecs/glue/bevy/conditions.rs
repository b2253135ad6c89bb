//! Systems that belong to a state.

use super::bevy_ecs::prelude::*;
use super::bevy_ecs::resource::IsResource;
use super::entity::{Machine, Seen};
use super::state::SyncState;
use crate::ecs::components::set::Set;
use crate::ecs::hosting::StateOf;
use crate::ecs::trail::Provenance;

/// What has been announced of the resource `M`.
type Announced<'w, 's, M> = (Option<Res<'w, SyncState<M>>>, Query<'w, 's, &'static Seen<M>, With<IsResource>>);

/// A run condition: the resource `M` is there, and `state` is active in it. The states around an active state are too.
///
/// It turns true only once the observers of [`Entered`](super::Entered) have set the state up, if anything syncs `M`.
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
pub fn in_state<M: Machine + Resource>(
    state: impl StateOf<M>,
) -> impl Fn(Option<Res<M>>, Announced<M>) -> bool + Clone {
    let state = state.fsm_state();
    move |machine, (syncs, seen)| {
        let Some(machine) = machine.filter(|machine| machine.is(state)) else { return false };
        let will_be_announced = syncs.is_some_and(|syncs| {
            (syncs.has_plugin || syncs.round > 0) && (machine.fsm_has_started() || syncs.starts_machines())
        });
        !will_be_announced || seen.single().is_ok_and(|seen| is_announced(&*machine, seen, M::fsm_position(state)))
    }
}

/// Whether the present visit to the active state at `position` is the one that the observers have heard of.
fn is_announced<M: Machine>(machine: &M, seen: &Seen<M>, position: usize) -> bool {
    let is_later_visit = machine.fsm_trail().copied().is_some_and(|mut trail| {
        let (provenance, left) = trail.take();
        provenance == Provenance::New || left.has(position)
    });
    seen.status.active.has(position) && !is_later_visit
}
