//! Components that are required, or that two machines on one entity provide.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_reflect::{FromReflect, PartialReflect, Reflect};
use fsm_runtime::Control;
use fsm_runtime::bevy::{Machine, MachinePlugin, detach, resync};
use fsm_runtime::stateful;

use super::app_with;
use crate::components::fixtures::{Brain, BrainState, Speed};

#[derive(Component, Default, Debug, Clone, Copy, PartialEq)]
struct Opacity(u8);

#[derive(Component)]
#[require(Opacity)]
struct Sprite;

stateful! {
    #[derive(Component, Clone, Reflect)]
    struct Status;
    state Fine;
    state Slowed { component slow: Speed = Speed(0); }
    state Faded { component faint: Opacity = Opacity(1); }
    state Disguised { component dim: Opacity = Opacity(2); component mask: Sprite = Sprite; }
}
use StatusState::*;

fn loaded(state: StatusState) -> Status {
    Status::from_reflect(&*Status::builder().start_in(state).build().to_dynamic().unwrap()).unwrap()
}

struct Scene(App, Entity);

impl Scene {
    fn new(bundle: impl Bundle) -> Self {
        let mut app = app_with((MachinePlugin::<Brain>::default(), MachinePlugin::<Status>::default()));
        let entity = app.world_mut().spawn(bundle).id();
        app.update();
        Self(app, entity)
    }

    fn entity(&mut self) -> EntityWorldMut<'_> {
        self.0.world_mut().entity_mut(self.1)
    }

    fn go<M: Machine + Control>(&mut self, state: M::State) -> &mut Self {
        self.entity().get_mut::<M>().unwrap().try_goto(state).unwrap();
        self.0.update();
        self
    }

    fn speed(&mut self) -> Option<i32> {
        self.entity().get().map(|Speed(speed)| *speed)
    }

    fn opacity(&mut self) -> Option<u8> {
        self.entity().get().map(|Opacity(opacity)| *opacity)
    }
}

#[test]
fn a_required_component_goes_back_to_its_value_and_any_other_goes() {
    let mut scene = Scene::new((Status::new(), Sprite, Opacity(7), Speed(7)));
    assert_eq!(scene.go::<Status>(Faded).opacity(), Some(1));
    assert_eq!(scene.go::<Status>(Faded).go::<Status>(Slowed).opacity(), Some(7));
    assert_eq!(scene.go::<Status>(Fine).speed(), None);
    resync::<Status>(scene.entity());
    assert_eq!(scene.opacity(), Some(7));
}

#[test]
fn the_default_that_bevy_adds_does_not_pass_for_the_providers_value() {
    for status in [Status::builder().start_in(Faded).build(), loaded(Faded)] {
        let mut scene = Scene::new((status, Sprite));
        assert_eq!(scene.opacity(), Some(1));
        assert_eq!(scene.go::<Status>(Fine).opacity(), Some(0));
    }
}

#[test]
fn a_required_component_that_was_loaded_keeps_its_value_and_then_gets_the_default() {
    let mut scene = Scene::new((loaded(Faded), Sprite, Opacity(5)));
    assert_eq!(scene.opacity(), Some(5));
    assert_eq!(scene.go::<Status>(Fine).opacity(), Some(0));
}

#[test]
fn a_component_goes_together_with_the_one_that_required_it() {
    let mut scene = Scene::new(Status::new());
    assert_eq!(scene.go::<Status>(Disguised).opacity(), Some(2));
    assert_eq!(scene.go::<Status>(Fine).opacity(), None);
}

#[test]
fn the_other_machines_value_comes_back_as_it_was() {
    let mut scene = Scene::new((Brain::new(), Status::new()));
    scene.entity().insert(Speed(4));
    assert_eq!(scene.go::<Status>(Slowed).speed(), Some(0));
    assert_eq!(scene.go::<Status>(Fine).speed(), Some(4));
    scene.go::<Status>(Slowed);
    detach::<Status>(scene.entity());
    assert_eq!(scene.speed(), Some(4));
}

#[test]
fn a_machine_that_is_covered_takes_back_its_own_value_and_no_other() {
    let mut scene = Scene::new((Brain::new(), Status::new()));
    scene.entity().insert(Speed(4));
    assert_eq!(scene.go::<Status>(Slowed).go::<Brain>(BrainState::Asleep).speed(), Some(0));
    assert_eq!(scene.entity().get::<Brain>().unwrap().pace, 4);
    assert_eq!(scene.go::<Status>(Fine).speed(), None);
}

#[test]
fn the_latest_provider_shows() {
    let mut scene = Scene::new((Brain::new(), Status::new()));
    assert_eq!(scene.go::<Status>(Slowed).go::<Brain>(BrainState::Flee).speed(), Some(9));
    assert_eq!(scene.go::<Brain>(BrainState::Asleep).speed(), Some(0));
}

#[test]
fn in_a_clone_the_machine_that_stays_makes_its_value_anew() {
    let mut scene = Scene::new((Brain::new(), Status::new()));
    let original = scene.go::<Status>(Slowed).1;
    let leave: [fn(&mut Scene) -> &mut Scene; 2] =
        [|scene| scene.go::<Status>(Fine), |scene| scene.go::<Brain>(BrainState::Asleep)];
    for (leave, speed) in leave.into_iter().zip([1, 0]) {
        scene.1 = scene.0.world_mut().entity_mut(original).clone_and_spawn();
        scene.0.update();
        assert_eq!(scene.speed(), Some(0));
        assert_eq!(leave(&mut scene).speed(), Some(speed));
    }
}

#[test]
fn a_machine_that_arrives_later_does_not_take_the_others_value_for_its_own() {
    let mut scene = Scene::new(Brain::new());
    scene.entity().insert(loaded(Slowed));
    scene.0.update();
    assert_eq!(scene.speed(), Some(0));
    assert_eq!(scene.go::<Status>(Fine).speed(), Some(1));
}
