//! What observers and `DespawnOnExit` make of visits, with and without `journal;`.

use std::any::TypeId;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy_reflect::{Reflect, TypeRegistry};
use fsm_runtime::bevy::{DespawnOnExit, Entered, Exited, Machine, MachinePlugin, Resumed, Suspended, send};
use fsm_runtime::stateful;
use serde::de::DeserializeSeed;

use super::{app_with, command};

#[derive(Resource, Default)]
struct Heard(Vec<String>);

fn listening<M: Machine>(plugin: MachinePlugin<M>) -> App {
    let mut app = app_with(plugin);
    app.init_resource::<Heard>();
    app.add_observer(|on: On<Entered<M>>, heard: ResMut<Heard>| {
        hear::<M>(heard, if on.is_restored { '=' } else { '+' }, on.state);
    });
    app.add_observer(|on: On<Exited<M>>, heard: ResMut<Heard>| hear::<M>(heard, '-', on.state));
    app.add_observer(|on: On<Suspended<M>>, heard: ResMut<Heard>| hear::<M>(heard, '(', on.state));
    app.add_observer(|on: On<Resumed<M>>, heard: ResMut<Heard>| hear::<M>(heard, ')', on.state));
    app
}

fn hear<M: Machine>(mut heard: ResMut<Heard>, sign: char, state: M::State) {
    heard.0.push(format!("{sign}{}", M::describe(state).name));
}

fn heard(app: &mut App) -> String {
    std::mem::take(&mut app.world_mut().resource_mut::<Heard>().0).join(" ")
}

fn next_frame(app: &mut App) -> String {
    app.update();
    heard(app)
}

/// The same tests for a machine with these further items. `$brief` is what it says of a state that came and went.
macro_rules! tests {
    ($module:ident, $brief:literal, $($items:tt)*) => {
        mod $module {
            use super::*;

            stateful! {
                #[derive(Component, Clone)]
                #[allow(unreachable_state)]
                pub struct Lamp;
                events { Light, Restart }
                stack;
                $($items)*
                on Light => Lit;
                on Restart => { *self = Self::new(); }
                state Dark;
                state Lit { state Dim; state Bright; }
                state Covered;
            }
            use LampState::*;

            fn lit() -> (App, Entity) {
                let mut app = listening(MachinePlugin::<Lamp>::default());
                let lamp = app.world_mut().spawn(Lamp::builder().start_in(Lit).build()).id();
                assert_eq!(next_frame(&mut app), "+Lit +Dim");
                (app, lamp)
            }

            fn after(app: &mut App, lamp: Entity, change: impl FnOnce(&mut Lamp)) -> String {
                change(&mut app.world_mut().get_mut(lamp).unwrap());
                next_frame(app)
            }

            fn go(app: &mut App, lamp: Entity, state: LampState) {
                app.world_mut().get_mut::<Lamp>(lamp).unwrap().goto(state);
            }

            fn mark(app: &mut App, parent: Entity, state: LampState) -> Entity {
                let marked = app.world_mut().spawn(DespawnOnExit::new(state)).id();
                app.world_mut().entity_mut(parent).add_child(marked);
                marked
            }

            fn survivors<const N: usize>(app: &mut App, entities: [Entity; N]) -> [bool; N] {
                app.update();
                entities.map(|entity| app.world().get_entity(entity).is_ok())
            }

            #[test]
            fn steps_are_announced_in_the_order_of_their_hooks() {
                let (mut app, lamp) = lit();
                assert_eq!(after(&mut app, lamp, |lamp| lamp.goto(Lit)), "-Dim -Lit +Lit +Dim");
                assert_eq!(after(&mut app, lamp, |lamp| lamp.push(Covered)), "(Dim (Lit +Covered");
                assert_eq!(after(&mut app, lamp, Lamp::pop), "-Covered )Lit )Dim");
                after(&mut app, lamp, |lamp| lamp.push(Covered));
                assert_eq!(after(&mut app, lamp, |lamp| lamp.goto(Dark)), "-Covered -Dim -Lit +Dark");
                go(&mut app, lamp, Covered);
                assert_eq!(after(&mut app, lamp, |lamp| lamp.goto(Dark)), concat!("-Dark", $brief, " +Dark"));
            }

            #[test]
            fn a_copy_is_announced_by_the_difference_and_a_new_machine_in_full() {
                let (mut app, lamp) = lit();
                let snapshot = app.world().get::<Lamp>(lamp).unwrap().clone();
                after(&mut app, lamp, |lamp| lamp.goto(Bright));
                assert_eq!(after(&mut app, lamp, |lamp| lamp.clone_from(&snapshot)), "-Bright =Dim");
                assert_eq!(after(&mut app, lamp, |lamp| lamp.clone_from(&snapshot)), "");
                assert_eq!(after(&mut app, lamp, |lamp| *lamp = Lamp::new()), "-Dim -Lit +Dark");
                assert_eq!(after(&mut app, lamp, |lamp| _ = lamp.send(LampEvent::Restart)), "-Dark +Dark");
                app.world_mut().entity_mut(lamp).remove::<Lamp>();
                assert_eq!(next_frame(&mut app), "-Dark");
            }

            #[test]
            fn clones_of_a_machine_that_plays_elsewhere_are_copies_and_those_of_a_prefab_are_new() {
                let (mut app, lamp) = lit();
                let mut elsewhere = Lamp::new();
                elsewhere.goto(Bright);
                for expected in ["-Dim =Bright", ""] {
                    assert_eq!(after(&mut app, lamp, |lamp| lamp.clone_from(&elsewhere)), expected);
                }
                app.world_mut().spawn_batch(vec![Lamp::new(); 2]);
                assert_eq!(next_frame(&mut app), "+Dark +Dark");
            }

            #[test]
            fn a_clone_arrives_with_its_stack() {
                let (mut app, lamp) = lit();
                after(&mut app, lamp, |lamp| lamp.push(Covered));
                app.world_mut().entity_mut(lamp).clone_and_spawn();
                assert_eq!(next_frame(&mut app), "=Lit =Dim (Dim (Lit =Covered");
            }

            #[test]
            fn observers_that_send_for_ever_do_not_hang_the_frame() {
                let (mut app, lamp) = lit();
                app.add_observer(|on: On<Entered<Lamp>>, mut commands: Commands| {
                    if on.state == Lit {
                        commands.entity(on.entity).queue(send(LampEvent::Light));
                    }
                });
                command(&mut app, |commands| _ = commands.entity(lamp).queue(send(LampEvent::Light)));
                let chain = ["-Dim -Lit +Lit +Dim"; 16].join(" ");
                assert_eq!([heard(&mut app), next_frame(&mut app)], [&*chain; 2]);
            }

            #[test]
            fn each_mark_goes_with_its_own_visit_however_many_there_are_in_a_frame() {
                let (mut app, lamp) = lit();
                let flames = [(); 3].map(|()| {
                    go(&mut app, lamp, Lit);
                    mark(&mut app, lamp, Lit)
                });
                assert_eq!(survivors(&mut app, flames), [false, false, true]);
            }

            #[test]
            fn a_mark_goes_with_a_state_that_came_and_went() {
                let (mut app, lamp) = lit();
                let marks = [Covered, Bright].map(|state| mark(&mut app, lamp, state));
                go(&mut app, lamp, Covered);
                go(&mut app, lamp, Dark);
                assert_eq!(survivors(&mut app, marks), [false, true]);
            }

            #[test]
            fn a_mark_that_comes_just_after_an_event_has_ended_its_state_goes_too() {
                let (mut app, lamp) = lit();
                command(&mut app, |commands| _ = commands.entity(lamp).queue(send(LampEvent::Restart)));
                let late = mark(&mut app, lamp, Lit);
                app.update();
                let ahead = mark(&mut app, lamp, Lit);
                assert_eq!(survivors(&mut app, [late, ahead]), [false, true]);
            }

            #[test]
            fn a_mark_follows_the_nearest_ancestor_with_a_machine() {
                let (mut app, lamp) = lit();
                let arm = app.world_mut().spawn_empty().id();
                let inner = app.world_mut().spawn((Lamp::builder().start_in(Lit).build(), ChildOf(arm))).id();
                let marks = [arm, inner].map(|parent| mark(&mut app, parent, Lit));
                app.world_mut().entity_mut(lamp).add_child(arm);
                go(&mut app, lamp, Lit);
                assert_eq!(survivors(&mut app, marks), [false, true]);
            }
        }
    };
}

tests!(without_journal, "",);
tests!(with_journal, " +Covered -Covered", journal;);

#[test]
fn reading_the_journal_does_not_silence_the_observers() {
    use with_journal::{Lamp, LampEvent, LampState};
    let mut app = listening(MachinePlugin::<Lamp>::default());
    let lamp = app.world_mut().spawn(Lamp::new()).id();
    for first in ["+Dark ", ""] {
        let mut machine = app.world_mut().get_mut::<Lamp>(lamp).unwrap();
        machine.goto(LampState::Covered);
        machine.goto(LampState::Dark);
        assert!(machine.journal().count() >= 4 && machine.journal().count() == 0);
        assert_eq!(next_frame(&mut app), format!("{first}-Dark +Covered -Covered +Dark"));
    }
    command(&mut app, |commands| _ = commands.entity(lamp).queue(send(LampEvent::Light)));
    assert_eq!(heard(&mut app), "-Dark +Lit +Dim");
    assert_eq!(app.world_mut().get_mut::<Lamp>(lamp).unwrap().journal().count(), 3);
}

#[test]
fn an_unread_journal_does_not_grow_under_the_plugin() {
    use with_journal::{Lamp, LampEvent};

    #[derive(Component)]
    struct Hidden;

    let mut app = app_with(MachinePlugin::<Lamp>::default());
    app.world_mut().register_disabling_component::<Hidden>();
    let lamps = [app.world_mut().spawn(Lamp::new()).id(), app.world_mut().spawn((Lamp::new(), Hidden)).id()];
    for _ in 0..50 {
        for lamp in lamps {
            command(&mut app, |commands| _ = commands.entity(lamp).queue(send(LampEvent::Light)));
        }
        app.update();
    }
    assert_eq!(lamps.map(|lamp| app.world_mut().get_mut::<Lamp>(lamp).unwrap().journal().count()), [0, 4]);
}

#[test]
fn a_mark_that_comes_back_by_reflection_still_despawns_its_entity() {
    stateful! {
        #[derive(Resource, Reflect)]
        struct Stage;
        state Cave;
        state Field;
    }
    let mut registry = TypeRegistry::new();
    registry.register::<DespawnOnExit<Stage>>();
    let text = ron::to_string(&ReflectSerializer::new(&DespawnOnExit::new(StageState::Cave), &registry)).unwrap();
    let mark =
        ReflectDeserializer::new(&registry).deserialize(&mut ron::Deserializer::from_str(&text).unwrap()).unwrap();

    let mut app = app_with(MachinePlugin::<Stage>::default());
    app.init_resource::<Stage>();
    let component = registry.get_type_data::<ReflectComponent>(TypeId::of::<DespawnOnExit<Stage>>()).unwrap();
    let bat = app.world_mut().spawn_empty().id();
    component.insert(&mut app.world_mut().entity_mut(bat), &*mark, &registry);
    app.update();
    assert!(app.world().get_entity(bat).is_ok());
    app.world_mut().resource_mut::<Stage>().goto(Stage::Field);
    app.update();
    assert!(app.world().get_entity(bat).is_err());
}
