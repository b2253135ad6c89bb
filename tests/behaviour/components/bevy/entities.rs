//! `#[entities]`.

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use fsm_runtime::{StateMachine, stateful};

fn entity(number: u32) -> Entity {
    Entity::from_raw_u32(number).unwrap()
}

/// Adds 10 to the number of each entity, so that mapping one twice shows.
fn map(machine: &mut impl Component) {
    let mut mapper: EntityHashMap<_> = (0..100).map(|number| (entity(number), entity(number + 10))).collect();
    Component::map_entities(machine, &mut mapper);
}

stateful! {
    #[derive(Component)]
    struct Wolf<T: Default + Send + Sync + 'static> { #[entities] den: Entity = entity(1) }

    state Asleep;
    state Hunting(#[entities] prey: Entity = entity(2), unmarked: Entity = entity(3)) {
        region Legs {
            state Running { #[entities] keep field pack: Vec<Entity> = vec![entity(4)]; field pace: T = T::default(); }
        }
        region Jaws {
            #[derive(MapEntities)]
            state Biting { #[entities] field held: Option<Entity> = Some(entity(5)); }
        }
    }
}

#[test]
fn arguments_and_fields_are_mapped_once_at_any_depth() {
    let mut wolf = Wolf::<u8>::builder().start_in(WolfState::Hunting).build();
    map(&mut wolf);
    let (hunting, running) = (wolf.as_hunting().unwrap(), wolf.as_running().unwrap());
    let found = [wolf.den, hunting.prey, hunting.unmarked, running.pack[0], wolf.as_biting().unwrap().held.unwrap()];
    assert_eq!((found, running.pace), ([11, 12, 3, 14, 15].map(entity), 0));
}

#[test]
fn a_kept_field_is_mapped_between_visits() {
    let mut wolf = Wolf::<u8>::builder().start_in(WolfState::Hunting).build();
    wolf.goto(WolfState::Asleep);
    map(&mut wolf);
    wolf.goto(WolfState::Hunting);
    assert_eq!(wolf.as_running().unwrap().pack, [entity(14)]);
}

#[test]
fn a_target_that_waits_for_the_context_is_mapped() {
    stateful! {
        #[derive(Component)]
        struct Arrow;
        context wind: u32;
        state Nocked { field drift: u32 = 0; fn on_enter(&mut self, wind: u32) { self.drift += wind; } }
        state Flying(#[entities] target: Entity);
    }
    let mut arrow = Arrow::builder().start_in(Arrow::Flying(entity(1))).build();
    map(&mut arrow);
    arrow.start(0);
    assert_eq!(arrow.as_flying().unwrap().target, entity(11));
}

#[test]
fn held_components_are_mapped_by_whichever_trait_they_have() {
    #[derive(Component)]
    struct Aim(#[entities] Entity);
    #[derive(Component)]
    struct Leash(Entity);

    impl MapEntities for Leash {
        fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
            self.0.map_entities(mapper);
        }
    }

    stateful! {
        #[derive(Component)]
        struct Hound;
        state Out {
            #[entities] keep component aim: Aim = Aim(entity(1));
            #[entities] keep component leash: Leash = Leash(entity(2));
        }
    }
    let (mut world, mut hound) = (World::new(), Hound::new());
    let mut holder = world.spawn_empty();
    hound.sync(&mut holder);
    hound.detach(&mut holder);
    map(&mut hound);
    hound.sync(&mut holder);
    assert_eq!([holder.get::<Aim>().unwrap().0, holder.get::<Leash>().unwrap().0], [11, 12].map(entity));
}

#[test]
fn the_derive_marks_its_state_field() {
    #[derive(Component, Default, StateMachine)]
    #[machine(state Idle; state Following(#[entities] leader: Entity);)]
    struct Duckling {
        #[state]
        #[entities]
        state: DucklingMachine,
    }
    let mut duckling = Duckling::default();
    duckling.goto(Duckling::Following(entity(1)));
    map(&mut duckling);
    assert_eq!(duckling.as_following().unwrap().leader, entity(11));
}

#[test]
fn a_resource_derives_map_entities_too() {
    stateful! {
        #[derive(Resource, MapEntities)]
        struct Camera;
        state Tracking(#[entities] hero: Entity = entity(1));
    }
    let mut camera = Camera::new();
    map(&mut camera);
    assert_eq!(camera.as_tracking().unwrap().hero, entity(11));
}

#[test]
fn locals_and_parameters_are_mapped_while_a_sequence_waits() {
    stateful! {
        #[derive(Component)]
        struct Courier { met: Vec<Entity> = Vec::new() }
        clock u32;

        sequence visit(#[entities] host: Entity) { wait 1; self.met.push(host); }
        state Out {
            sequence {
                #[entities] let sender: Entity = entity(1);
                let unmarked: Entity = entity(2);
                wait visit(entity(3));
                wait 1;
                self.met.extend([sender, unmarked]);
            }
        }
    }
    let mut courier = Courier::new();
    for _ in 0..2 {
        map(&mut courier);
        courier.tick(1);
    }
    assert_eq!(courier.met, [13, 21, 2].map(entity));
}

#[test]
fn suspended_states_are_mapped_in_every_stack() {
    stateful! {
        #[derive(Component)]
        struct Shepherd;
        stack;
        state Working {
            stack;
            state Herding(#[entities] sheep: Entity = entity(1));
            state Chasing(#[entities] wolf: Entity = entity(2));
        }
        state Stunned(#[entities] by: Entity = entity(3));
    }
    let mut shepherd = Shepherd::new();
    shepherd.push(ShepherdState::Chasing);
    shepherd.push(ShepherdState::Stunned);
    map(&mut shepherd);
    let found =
        [shepherd.as_herding().unwrap().sheep, shepherd.as_chasing().unwrap().wolf, shepherd.as_stunned().unwrap().by];
    assert_eq!(found, [11, 12, 13].map(entity));
}

#[test]
fn a_derived_struct_that_would_map_nothing_is_refused() {
    let expansion = |mark| {
        let options = fsm_macros_core::Options { bevy: true, ..Default::default() };
        let input = quote::quote! {
            #[machine(state Chase { #[entities] field prey: Entity = Entity::PLACEHOLDER; })]
            struct Dog { #[state] #mark state: DogMachine }
        };
        fsm_macros_core::expand::derive(input, options).to_string()
    };
    assert!(expansion(None).contains("add `#[entities]` to it"));
    assert!(!expansion(Some(quote::quote!(#[entities]))).contains("compile_error"));
}
