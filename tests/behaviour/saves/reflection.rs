//! Derived `Reflect`.

use bevy_reflect::serde::{TypedReflectDeserializer, TypedReflectSerializer};
use bevy_reflect::{FromReflect, GetPath, PartialReflect, Reflect, ReflectFromReflect, ReflectMut, TypeRegistry};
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

/// Checks `value` and all inside it as an inspector relies on them, and counts them.
fn inspect(value: &mut dyn PartialReflect, registry: &TypeRegistry) -> usize {
    let (info, path) = (value.get_represented_type_info().unwrap(), value.reflect_type_path().to_owned());
    assert_eq!((info.kind(), info.type_path()), (value.reflect_kind(), &*path));
    let registration = registry.get_with_type_path(&path).unwrap();
    assert_eq!(registration.type_id(), info.type_id(), "another type has the path {path}");
    let dynamic = value.to_dynamic().unwrap();
    assert_eq!(value.reflect_partial_eq(&*dynamic), Some(true), "{path}");
    value.try_apply(&*dynamic).unwrap();
    if path.starts_with("fsm_runtime") {
        assert!(registration.data::<ReflectFromReflect>().unwrap().from_reflect(&*dynamic).is_some());
        assert!(value.try_apply(&'x').is_err());
    }
    let inside = |field: Option<&mut dyn PartialReflect>| inspect(field.unwrap(), registry);
    1 + match value.reflect_mut() {
        ReflectMut::Struct(value) => {
            let names = info.as_struct().unwrap().field_names();
            assert!(value.field_len() == names.len() && names.iter().all(|name| value.field_mut(name).is_some()));
            (0..value.field_len()).map(|at| inside(value.field_at_mut(at))).sum()
        }
        ReflectMut::TupleStruct(value) => (0..value.field_len()).map(|at| inside(value.field_mut(at))).sum(),
        ReflectMut::Enum(value) => (0..value.field_len()).map(|at| inside(value.field_at_mut(at))).sum(),
        ReflectMut::Array(value) => (0..value.len()).map(|at| inside(value.get_mut(at))).sum(),
        _ => 0,
    }
}

stateful! {
    #[derive(Reflect)]
    struct Drummer { beats: u32 = 0 }
    stack;
    state Playing {
        every 1.0 => { self.beats += 1; }
        sequence {
            for bar in 0..4_u32 {
                wait 2.0;
                self.beats += bar;
            }
        }
    }
    state Resting;
}

#[test]
fn an_inspector_can_edit_every_field_of_machines_that_share_a_registry() {
    let mut registry = TypeRegistry::new();
    registry.register::<(Knight, Pouch<u8>, Pouch<u32>, Hatch, Drummer)>();
    let mut full = Pouch::<u32>::new();
    full.send(PouchEvent::Fill(Unreflected), 0);
    let mut resting = Drummer::new();
    resting.push(Drummer::Resting);
    let machines: [&mut dyn PartialReflect; 5] =
        [&mut Knight::new(), &mut Pouch::<u8>::new(), &mut full, &mut Hatch::default(), &mut resting];
    for machine in machines {
        assert!(inspect(machine, &registry) >= 5);
    }
}

#[test]
fn registering_a_machine_registers_its_state_enum() {
    let mut registry = TypeRegistry::new();
    registry.register::<Hatch>();
    assert!(registry.contains(std::any::TypeId::of::<HatchState>()));
}

#[test]
fn a_scene_says_whether_the_machine_has_started() {
    let mut registry = TypeRegistry::new();
    registry.register::<Hatch>();
    let text = ron::to_string(&TypedReflectSerializer::new(&Hatch::default(), &registry)).unwrap();
    assert_eq!(text, "(state:(active:Shut,queue:(started:false)),slams:0)");
}
