//! Derived `Reflect`.

use bevy_reflect::serde::{TypedReflectDeserializer, TypedReflectSerializer};
use bevy_reflect::{FromReflect, GetPath, PartialReflect, Reflect, TypeRegistry};
use fsm_runtime::{StateMachine, stateful};
use serde::de::DeserializeSeed;

use super::knight::{Game, Knight, KnightEvent, Shield, assert_unnoticed};

#[test]
fn each_kind_of_reflected_copy_goes_on_exactly() {
    assert_unnoticed(|knight| knight.reflect_clone_and_take().unwrap());
    assert_unnoticed(|knight| Knight::from_reflect(knight).unwrap());
    assert_unnoticed(|knight| Knight::from_reflect(&*knight.to_dynamic().unwrap()).unwrap());
    assert_unnoticed(|knight| {
        let mut other = Knight::new();
        other.apply(knight);
        other
    });
}

#[test]
fn a_machine_survives_the_serialiser_of_scenes() {
    let mut registry = TypeRegistry::new();
    registry.register::<Knight>();
    assert_unnoticed(|knight| {
        let text = ron::to_string(&TypedReflectSerializer::new(knight, &registry)).unwrap();
        let mut reader = ron::Deserializer::from_str(&text).unwrap();
        let dynamic = TypedReflectDeserializer::of::<Knight>(&registry).deserialize(&mut reader).unwrap();
        Knight::from_reflect(&*dynamic).unwrap()
    });
}

#[test]
fn a_machine_that_was_applied_to_puts_its_entity_right() {
    let (mut guarding, mut other) = (Game::default(), Game::default());
    guarding.knight.send(KnightEvent::Guard, &mut guarding.log);
    guarding.knight.sync(&mut guarding.arm);
    other.knight.sync(&mut other.arm);
    other.knight.apply(&guarding.knight);
    other.knight.sync(&mut other.arm);
    assert_eq!(other.arm.0, Some(Shield(9)));
}

struct Unreflected;

stateful! {
    #[derive(Reflect)]
    struct Pouch<T: Default>;
    events { Fill(Unreflected) }
    context _frame: u8;
    keep component weight: u8 = 1;
    state Empty { keep field fills: u8 = 0; on Fill(_) => Full; }
    state Full { pub field item: T = T::default(); after 2.0 => Empty; }
}

#[test]
fn the_active_states_fields_and_clocks_can_be_read_and_edited() {
    let mut pouch = Pouch::<u32>::new();
    assert!(pouch.path::<u32>("state.active.fields.item").is_err());
    pouch.send(PouchEvent::Fill(Unreflected), 0);
    pouch.tick(0.5, 0);
    *pouch.path_mut::<u32>("state.active.fields.item").unwrap() = 7;
    assert_eq!(pouch.path::<f32>("state.active.clock.state_time"), Ok(&0.5));
    let copy: Pouch<u32> = pouch.reflect_clone_and_take().unwrap();
    assert_eq!(copy.as_full().unwrap().item, 7);
}

#[derive(Default, Reflect, StateMachine)]
#[machine(
    derive(Reflect);
    state Shut { fn on_enter(&mut self) { self.slams += 1; } }
)]
struct Hatch {
    #[state]
    state: HatchMachine,
    slams: u8,
}

#[test]
fn a_derived_machine_starts_once_whenever_it_is_copied() {
    let mut hatch = Hatch::default();
    for _ in 0..2 {
        hatch = Hatch::from_reflect(&*hatch.to_dynamic().unwrap()).unwrap();
        hatch.start();
        assert_eq!(hatch.slams, 1);
    }
}
