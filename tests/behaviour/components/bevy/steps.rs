//! What the plugin and a lender do with steps: starts, pauses, slow motion and methods.

use std::time::Duration;

use bevy_app::{App, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy, Virtual};
use fsm_runtime::bevy::{MachinePlugin, MachineSet, Step, TickCount, send};
use fsm_runtime::{StateMachine, stateful};

use super::{app_with, command};
use crate::components::fixtures::{Badge, Brain, Speed};

#[derive(Component)]
struct Pace(f32);

stateful! {
    #[derive(Component)]
    struct Boxer { is_tired: bool = false }
    events { Punch, Wink }
    clock u32;
    when self.is_tired => Jab { self.is_tired = false; }
    state Ready { on Punch => Jab; }
    state Jab { component fist: Speed = Speed(1); after 4 => Ready; }
}

fn tell(app: &mut App, boxer: Entity, event: BoxerEvent) {
    command(app, |commands| _ = commands.entity(boxer).queue(send(event)));
}

/// For how many of the next twenty frames a punch is out.
fn frames_of_a_punch(app: &mut App, boxer: Entity) -> usize {
    tell(app, boxer, BoxerEvent::Punch);
    let is_out = |_: &u8| {
        let is_out = app.world().entity(boxer).contains::<Speed>();
        app.update();
        is_out
    };
    (0..20).filter(is_out).count()
}

#[test]
fn a_lender_scales_whole_frames_and_lets_events_through() {
    fn lend(step: Step<Boxer>, (): &mut (), pace: &Pace) {
        step.scaled(pace.0).run(());
    }
    let frames = [1.0, 2.0, 0.5, 0.25, 0.0].map(|pace| {
        let mut app = app_with(MachinePlugin::default().with_context(lend).ticking());
        let boxer = app.world_mut().spawn((Boxer::new(), Pace(pace))).id();
        frames_of_a_punch(&mut app, boxer)
    });
    assert_eq!(frames, [4, 2, 8, 16, 20]);
}

#[test]
fn scaled_frames_replay_alike_once_the_count_is_rolled_back() {
    fn lend(step: Step<Boxer>, (): &mut (), (): ()) {
        step.scaled(0.25).run(());
    }
    let mut app = app_with(MachinePlugin::default().with_context(lend).ticking());
    let boxer = app.world_mut().spawn(Boxer::new()).id();
    app.update();
    let count = *app.world().resource::<TickCount<Boxer>>();
    assert_eq!(frames_of_a_punch(&mut app, boxer), 15);
    app.update();
    assert_eq!(frames_of_a_punch(&mut app, boxer), 14);
    app.insert_resource(count);
    assert_eq!(frames_of_a_punch(&mut app, boxer), 15);
}

#[test]
fn whole_frames_stop_while_virtual_time_is_paused() {
    let mut app = app_with((TimePlugin, MachinePlugin::<Boxer>::default().ticking()));
    let boxer = app.world_mut().spawn(Boxer::new()).id();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert_eq!(frames_of_a_punch(&mut app, boxer), 20);
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    assert_eq!(frames_of_a_punch(&mut app, boxer), 4);
}

#[test]
fn an_event_flags_the_machine_only_if_something_ran() {
    let mut app = app_with(MachinePlugin::<Boxer>::default());
    let boxer = app.world_mut().spawn(Boxer::new()).id();
    let flagged = [false, true].map(|is_tired| {
        app.world_mut().get_mut::<Boxer>(boxer).unwrap().is_tired = is_tired;
        app.update();
        let last_changed = |app: &App| app.world().entity(boxer).get_ref::<Boxer>().unwrap().last_changed();
        let before = last_changed(&app);
        tell(&mut app, boxer, BoxerEvent::Wink);
        last_changed(&app) != before
    });
    assert_eq!(flagged, [false, true]);
}

#[test]
fn a_lender_scales_seconds_and_calls_a_states_method_with_the_context() {
    stateful! {
        #[derive(Component)]
        struct Snail { way: f32 = 0.0 }
        context badge: &Badge;
        state Crawling {
            fn crawl(&mut self, dt: f32, badge: &Badge) { self.way += dt * badge.0 as f32; }
            after 0.25 => Resting;
        }
        state Resting;
    }
    fn lend(step: Step<Snail>, (): &mut (), badge: &Badge) {
        let mut step = step.scaled(0.5);
        if step.is_tick() {
            let dt = step.delta().as_secs_f32();
            step.call(|snail| snail.crawl(dt, badge));
        }
        step.run((badge,));
    }
    let mut app = app_with((TimePlugin, MachinePlugin::default().with_context(lend).ticking()));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(125)));
    let snail = app.world_mut().spawn((Snail::new(), Badge(8))).id();
    (0..10).for_each(|_| app.update());
    assert_eq!(app.world().get::<Snail>(snail).unwrap().way, 2.0);
}

#[test]
fn the_plugin_starts_a_machine_as_soon_as_its_context_is_there() {
    stateful! {
        #[derive(Component)]
        struct Chest { gold: i32 = 0 }
        context badge: &Badge, speed: &Speed;
        state Shut {
            component slide: Speed = Speed(2);
            fn on_enter(&mut self, badge: &Badge, speed: &Speed) { self.gold += badge.0 * speed.0; }
        }
    }
    fn lend(step: Step<Chest>, (): &mut (), context: (&Badge, &Speed)) {
        step.run(context);
    }
    let mut app = app_with(MachinePlugin::default().with_context(lend));
    let chest = app.world_mut().spawn(Chest::new()).id();
    (0..2).for_each(|_| app.update());
    app.world_mut().entity_mut(chest).insert(Badge(3));
    (0..2).for_each(|_| app.update());
    assert_eq!(app.world().get::<Chest>(chest).unwrap().gold, 6);
}

#[test]
fn the_plugin_starts_a_derived_machine() {
    #[derive(Component, Default, StateMachine)]
    #[machine(state Shut { fn on_enter(&mut self) { self.slams += 1; } })]
    struct Door {
        #[state]
        state: DoorMachine,
        slams: u8,
    }
    let mut app = app_with(MachinePlugin::<Door>::default());
    let door = app.world_mut().spawn(Door::default()).id();
    (0..2).for_each(|_| app.update());
    assert_eq!(app.world().get::<Door>(door).unwrap().slams, 1);
}

#[test]
fn plugins_run_in_the_order_that_they_were_added_and_a_system_fits_between() {
    #[derive(Resource)]
    struct Between(usize);

    let mut app = app_with((MachinePlugin::<Boxer>::default().ticking(), MachinePlugin::<Brain>::default()));
    let count = |speeds: Query<&Speed>, mut between: ResMut<Between>| between.0 = speeds.count();
    app.insert_resource(Between(0));
    app.add_systems(PostUpdate, count.after(MachineSet::<Boxer>::default()).before(MachineSet::<Brain>::default()));
    let strict = ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() };
    app.edit_schedule(PostUpdate, |schedule| _ = schedule.set_build_settings(strict.clone()));
    app.world_mut().spawn(Brain::new());
    app.world_mut().spawn(Boxer::builder().start_in(Boxer::Jab).build());
    app.update();
    assert_eq!(app.world().resource::<Between>().0, 1);
}
