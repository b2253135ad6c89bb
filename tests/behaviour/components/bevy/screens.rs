//! A machine as a resource: `in_state` and `DespawnOnExit`.

use bevy_app::{App, Update};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use fsm_runtime::bevy::{DespawnOnExit, Entered, MachinePlugin, Resumed, Suspended, in_state, send_to_resource};
use fsm_runtime::stateful;

use self::ScreenState::*;
use super::{app_with, command};

stateful! {
    #[derive(Resource)]
    struct Screen;
    events { Start, Pause }
    journal;
    state Title { on Start => Game; }
    state Game { state Running { on Pause => Paused; } state Paused; }
}

stateful! {
    #[derive(Resource)]
    struct Weather;
    state Dry;
    state Wet;
}

fn app() -> App {
    let mut app = app_with((MachinePlugin::<Screen>::default(), MachinePlugin::<Weather>::default()));
    app.init_resource::<Screen>().init_resource::<Weather>();
    app
}

fn go(app: &mut App, state: ScreenState) {
    app.world_mut().resource_mut::<Screen>().goto(state);
}

fn spawn(app: &mut App, name: &'static str, mark: impl Bundle) {
    app.world_mut().spawn((Name::new(name), mark));
}

/// The names of the entities that are there after the next frame.
fn next_names(app: &mut App) -> String {
    app.update();
    let mut query = app.world_mut().query::<(&Name, Has<Disabled>)>();
    let mut names: Vec<_> = query.iter(app.world()).map(|(name, _)| name.as_str()).collect();
    names.sort_unstable();
    names.join(" ")
}

#[test]
fn a_system_runs_in_a_parent_once_the_observers_have_set_it_up() {
    #[derive(Resource)]
    struct Frames(u32);

    let mut app = app();
    app.add_observer(|on: On<Entered<Screen>>, mut commands: Commands| {
        if on.state == Game {
            commands.insert_resource(Frames(0));
        }
    });
    app.add_systems(Update, (|mut frames: ResMut<Frames>| frames.0 += 1).run_if(in_state(Game)));
    app.update();
    command(&mut app, |commands| commands.queue(send_to_resource(ScreenEvent::Start)));
    app.update();
    for state in [Running, Paused, Title] {
        go(&mut app, state);
        app.update();
    }
    app.world_mut().remove_resource::<Screen>();
    app.update();
    assert_eq!(app.world().resource::<Frames>().0, 3);
}

#[test]
fn entities_go_with_their_state_even_if_they_were_spawned_ahead_of_it() {
    let mut app = app();
    spawn(&mut app, "logo", (DespawnOnExit::new(Title), children![(Name::new("sparkle"), DespawnOnExit::new(Title))]));
    spawn(&mut app, "level", (DespawnOnExit::new(Game), Disabled));
    spawn(&mut app, "menu", DespawnOnExit::new(Paused));
    assert_eq!(next_names(&mut app), "level logo menu sparkle");
    for (state, names) in [(Game, "level menu"), (Paused, "level menu"), (Running, "level"), (Title, "")] {
        go(&mut app, state);
        assert_eq!(next_names(&mut app), names);
    }
}

#[test]
fn a_restart_despawns_the_old_visits_entities_and_not_the_new_ones() {
    let mut app = app();
    app.add_observer(|on: On<Entered<Screen>>, mut commands: Commands| {
        commands.spawn((Name::new(on.state.name()), DespawnOnExit::new(on.state)));
    });
    go(&mut app, Game);
    spawn(&mut app, "old", DespawnOnExit::new(Game));
    assert_eq!(next_names(&mut app), "Game Running old");
    go(&mut app, Game);
    spawn(&mut app, "new", DespawnOnExit::new(Game));
    assert_eq!(next_names(&mut app), "Game Running new");
    go(&mut app, Title);
    spawn(&mut app, "late", DespawnOnExit::new(Game));
    assert_eq!(next_names(&mut app), "Title");
}

#[test]
fn no_journal_is_needed() {
    let mut app = app();
    app.update();
    spawn(&mut app, "dust", DespawnOnExit::new(WeatherState::Dry));
    spawn(&mut app, "puddle", DespawnOnExit::new(WeatherState::Wet));
    app.world_mut().resource_mut::<Weather>().goto(Weather::Wet);
    assert_eq!(next_names(&mut app), "puddle");
    app.world_mut().resource_scope(|_, _: Mut<Weather>| {});
    assert_eq!(next_names(&mut app), "puddle");
    app.insert_resource(Weather::new());
    assert_eq!(next_names(&mut app), "");
}

#[test]
fn a_resource_that_is_replaced_or_removed_leaves_its_states() {
    let mut app = app();
    app.add_observer(|on: On<Entered<Screen>>, mut commands: Commands| {
        commands.spawn((Name::new(on.state.name()), DespawnOnExit::new(on.state)));
    });
    for _ in 0..2 {
        app.insert_resource(Screen::new());
        assert!(!app.world_mut().run_system_once(in_state(Title)).unwrap());
        assert_eq!(next_names(&mut app), "Title");
    }
    app.world_mut().remove_resource::<Screen>();
    assert_eq!(next_names(&mut app), "");
}

#[test]
fn a_child_follows_its_parents_machine() {
    stateful! {
        #[derive(Component)]
        struct Torch;
        journal;
        state Lit;
        state Out;
    }
    let mut app = app_with(MachinePlugin::<Torch>::default());
    let torches = ["a", "b", "c"].map(|name| {
        app.world_mut().spawn((Torch::new(), children![(Name::new(name), DespawnOnExit::new(TorchState::Lit))])).id()
    });
    app.world_mut().get_mut::<Torch>(torches[0]).unwrap().goto(Torch::Out);
    app.world_mut().get_mut::<Torch>(torches[1]).unwrap().goto(Torch::Lit);
    assert_eq!(next_names(&mut app), "c");
}

#[test]
fn a_suspended_state_keeps_its_entities_and_stops_its_systems() {
    stateful! {
        #[derive(Resource)]
        struct Menus;
        stack;
        journal;
        state Level;
        state Options;
    }
    let mut app = app_with(MachinePlugin::<Menus>::default());
    app.init_resource::<Menus>().add_observer(|on: On<Suspended<Menus>>, mut commands: Commands| {
        commands.spawn((Name::new(format!("dimmed-{}", on.state)), DespawnOnExit::new(MenusState::Options)));
    });
    app.add_observer(|on: On<Resumed<Menus>>, mut commands: Commands| {
        commands.spawn((Name::new(format!("back-{}", on.state)), DespawnOnExit::new(on.state)));
    });
    spawn(&mut app, "hero", DespawnOnExit::new(MenusState::Level));
    let mut after = |change: fn(&mut Menus)| {
        change(&mut app.world_mut().resource_mut());
        (next_names(&mut app), app.world_mut().run_system_once(in_state(MenusState::Level)).unwrap())
    };
    assert_eq!(after(|menus| menus.push(Menus::Options)), ("dimmed-Level hero".to_owned(), false));
    assert_eq!(after(Menus::pop), ("back-Level hero".to_owned(), true));
    assert_eq!(after(|menus| menus.goto(Menus::Options)), (String::new(), false));
}
