//! `ticking` and `in_schedule`.

use std::time::Duration;

use bevy_app::{App, FixedPostUpdate, FixedUpdate, Last, PostUpdate};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use fsm_runtime::bevy::{DespawnOnExit, Machine, MachinePlugin, detach, resync, send};
use fsm_runtime::{StateMachine, Tick, stateful};

use super::{app_with, command, panic_message};
use crate::components::fixtures::Speed;

stateful! {
    #[derive(Component)]
    struct Dancer { steps: u32 = 0 }
    clock u32;
    journal;
    state Still { after 2 => { self.steps += 1; } after 5 => Spin; }
    state Spin { component spin: Speed = Speed(1); after 3 => Still; }
}

#[derive(Resource, Default)]
struct Log(Vec<usize>);

#[test]
fn fixed_systems_see_each_state_for_as_long_at_any_frame_rate() {
    for ticks_in_a_frame in [1, 4, 16] {
        let plugin = MachinePlugin::<Dancer>::default().ticking().in_schedule(FixedPostUpdate);
        let mut app = app_with((TimePlugin, plugin));
        app.insert_resource(TimeUpdateStrategy::FixedTimesteps(ticks_in_a_frame)).init_resource::<Log>();
        app.add_systems(FixedUpdate, |spinning: Query<&Speed>, mut log: ResMut<Log>| log.0.push(spinning.count()));
        app.world_mut().spawn(Dancer::new());
        // The first frame takes no time.
        (0..=16 / ticks_in_a_frame).for_each(|_| app.update());
        assert_eq!(app.world().resource::<Log>().0, [0, 0, 0, 0, 0, 1, 1, 1].repeat(2));
    }
}

#[test]
fn a_machine_is_flagged_only_when_more_than_its_clocks_moved() {
    let mut app = app_with(MachinePlugin::<Dancer>::default().ticking());
    app.init_resource::<Log>().world_mut().spawn(Dancer::new());
    app.add_systems(Last, |changed: Query<(), Changed<Dancer>>, mut log: ResMut<Log>| log.0.push(changed.count()));
    (0..9).for_each(|_| app.update());
    assert_eq!(app.world().resource::<Log>().0, [1, 1, 0, 0, 1, 0, 0, 1, 0]);
}

#[test]
fn a_frame_in_which_nothing_changes_allocates_nothing() {
    let mut app = app_with(MachinePlugin::<Dancer>::default().ticking());
    app.edit_schedule(PostUpdate, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
    let dancer = app.world_mut().spawn((Dancer::new(), children![DespawnOnExit::new(DancerState::Still)])).id();
    let allocations = [(); 5].map(|()| allocation_counter::measure(|| app.world_mut().run_schedule(PostUpdate)));
    assert_eq!((allocations[2].count_total, allocations[3].count_total), (0, 0));
    assert!(allocations[0].count_total > 0 && app.world().entity(dancer).contains::<Speed>());
}

/// The states after each of two frames that take a quarter of a second.
fn two_frames<M: Machine + Tick<T> + Default, T>() -> [&'static str; 2] {
    let mut app = app_with(MachinePlugin::<M>::default().ticking());
    app.init_resource::<Time>().world_mut().resource_mut::<Time>().advance_by(Duration::from_millis(250));
    let entity = app.world_mut().spawn(M::default()).id();
    [(); 2].map(|()| {
        app.update();
        M::describe(app.world().get::<M>(entity).unwrap().state()).name
    })
}

#[test]
fn each_type_of_clock_gets_its_own_unit() {
    macro_rules! check {
        ($($clock:ty: $delay:expr),*) => {$({
            stateful! {
                #[derive(Component)]
                struct Fuse;
                clock $clock;
                state Lit { after $delay => Spent; }
                state Spent;
            }
            assert_eq!(two_frames::<Fuse, _>(), ["Lit", "Spent"]);
        })*};
    }
    check!(f32: 0.5, f64: 0.5, Duration: Duration::from_millis(500), u32: 2, u64: 2);
}

#[test]
fn seconds_without_time_name_the_missing_plugin() {
    stateful! {
        #[derive(Component)]
        struct Fuse;
        state Lit { after 1.0 => Lit; }
    }
    let mut app = app_with(MachinePlugin::<Fuse>::default().ticking());
    assert!(panic_message(|| app.update()).contains("TimePlugin"));
}

#[test]
fn a_disabled_machine_stands_still() {
    let mut app = app_with(MachinePlugin::<Dancer>::default().ticking());
    let dancers = [app.world_mut().spawn(Dancer::new()).id(), app.world_mut().spawn((Dancer::new(), Disabled)).id()];
    (0..2).for_each(|_| app.update());
    assert_eq!(dancers.map(|dancer| app.world().get::<Dancer>(dancer).unwrap().steps), [1, 0]);
}

#[test]
fn a_table_has_a_plugin_and_commands_too() {
    #[derive(Component, Debug, Clone, Copy, PartialEq, StateMachine)]
    #[machine(events { Flip })]
    enum Lamp {
        #[on(Flip => On)]
        Off,
        On,
    }

    let mut app: App = app_with(MachinePlugin::<Lamp>::default());
    let lamp = app.world_mut().spawn((Lamp::Off, children![DespawnOnExit::new(Lamp::Off)])).id();
    app.update();
    assert!(app.world().entity(lamp).contains::<Children>());
    command(&mut app, |commands| _ = commands.entity(lamp).queue(send(LampEvent::Flip)).queue(resync::<Lamp>));
    app.update();
    assert_eq!((app.world().get(lamp), app.world().entity(lamp).contains::<Children>()), (Some(&Lamp::On), false));
    command(&mut app, |commands| _ = commands.entity(lamp).queue(detach::<Lamp>));
    assert_eq!(app.world().get::<Lamp>(lamp), None);
}
