//! Sending from `Commands`, and a context that is declared once.

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use fsm_runtime::bevy::{MachinePlugin, Step, send};
use fsm_runtime::stateful;

use super::{app_with, command, panic_message};
use crate::components::fixtures::{Shield, Speed};

#[derive(Resource)]
struct Wind(i32);

stateful! {
    #[derive(Component)]
    struct Kite;
    events { Tug(i32), Cut }
    clock u32;
    context commands: &mut Commands<'_, '_>, wind: &Wind, me: Entity, speed: &mut Speed, shield: Option<&Shield>;

    state Flying {
        after 1 => { speed.0 += wind.0; }
        on Tug(force) if shield.is_none() => { speed.0 += force; commands.entity(me).queue(send(KiteEvent::Cut)); }
        on Cut => Falling;
    }
    state Falling;
}

fn lend(
    step: Step<Kite>,
    (commands, wind): &mut (Commands, Res<Wind>),
    (me, mut speed, shield): (Entity, Mut<Speed>, Option<&Shield>),
) {
    step.run((commands, wind, me, &mut speed, shield));
}

fn windy() -> App {
    let mut app = app_with(MachinePlugin::default().ticking().with_context(lend));
    app.insert_resource(Wind(10));
    app
}

fn look(app: &App, kite: Entity) -> (KiteState, i32) {
    (app.world().get::<Kite>(kite).unwrap().state(), app.world().get::<Speed>(kite).unwrap().0)
}

#[test]
fn one_function_serves_ticks_and_events_which_may_send_more() {
    let mut app = windy();
    let plain = app.world_mut().spawn((Kite::new(), Speed(0))).id();
    let shielded = app.world_mut().spawn((Kite::new(), Speed(0), Shield(1))).id();
    app.update();
    app.world_mut().entity_mut(plain).insert(Disabled);
    for kite in [plain, shielded] {
        command(&mut app, |commands| _ = commands.entity(kite).queue(send(KiteEvent::Tug(3))));
    }
    assert_eq!([plain, shielded].map(|kite| look(&app, kite)), [(KiteState::Falling, 13), (KiteState::Flying, 10)]);
}

#[test]
fn an_observer_can_send() {
    let mut app = windy();
    app.add_observer(|on: On<Add<Shield>>, mut commands: Commands| {
        commands.entity(on.entity).queue(send(KiteEvent::Cut));
    });
    let kite = app.world_mut().spawn((Kite::new(), Speed(0), Shield(1))).id();
    app.world_mut().flush();
    assert_eq!(look(&app, kite), (KiteState::Falling, 0));
}

fn failure_of_sending(mut app: App, bundle: impl Bundle) -> Option<String> {
    send(KiteEvent::Cut).apply(app.world_mut().spawn(bundle)).err().map(|error| error.to_string())
}

#[test]
fn an_event_fails_only_if_a_machine_misses_it() {
    assert_eq!(failure_of_sending(windy(), Speed(0)), None);
    assert!(failure_of_sending(windy(), Kite::new()).unwrap().contains("lacks a component of its context"));
    assert!(failure_of_sending(App::new(), (Kite::new(), Speed(0))).unwrap().contains("needs `with_context`"));
}

#[test]
fn ticking_without_the_context_is_refused_at_once() {
    let message = panic_message(|| drop(app_with(MachinePlugin::<Kite>::default().ticking())));
    assert_eq!(message, "`Kite` has a context, so `ticking` needs `with_context` on its `MachinePlugin`");
}

#[test]
fn machines_that_share_their_events_are_named_and_need_no_plugin() {
    enum Signal {
        Say(String),
    }
    stateful! {
        #[derive(Component)]
        struct Parrot<T: Default + Send + Sync + 'static> { heard: String = String::new(), _perch: T = T::default() }
        events Signal;
        state Listening { on Say(word) => { self.heard = word; } }
    }

    let mut app = App::new();
    let entity = app.world_mut().spawn((Parrot::<u8>::new(), Parrot::<u16>::new())).id();
    command(&mut app, |commands| _ = commands.entity(entity).queue(send::<Parrot<u8>>(Signal::Say("hi".into()))));
    let entity = app.world().entity(entity);
    assert_eq!((&*entity.get::<Parrot<u8>>().unwrap().heard, &*entity.get::<Parrot<u16>>().unwrap().heard), ("hi", ""));
}
