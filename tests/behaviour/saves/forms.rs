//! Each form of machine, and each kind of declaration, can be saved.

use fsm_runtime::{StateMachine, stateful};
use serde::{Deserialize, Serialize};
use serde_json::{json, to_value};

use super::formats::{through_all, through_json};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, StateMachine)]
#[machine(events { Flip })]
enum Switch {
    #[on(Flip => On)]
    Off,
    #[on(Flip => Off)]
    #[serde(rename = "lit")]
    On,
}

#[test]
fn a_table_is_saved_as_the_enum_that_it_is() {
    let switch = Switch::INITIAL.next(SwitchEvent::Flip);
    assert_eq!(to_value(switch).unwrap(), json!("lit"));
    assert_eq!(through_all::<Switch>(&switch), [Switch::On; 3]);
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize, StateMachine)]
#[machine(
    derive(Debug, PartialEq, Serialize, Deserialize);
    events { Open }
    fn init(&mut self) { self.inits += 1; }
    state Closed { on Open => Opened; }
    state Opened { after 2.0 => Closed; }
)]
struct Door {
    #[state]
    machine: DoorMachine,
    inits: u32,
}

#[test]
fn a_derived_machine_starts_once_whenever_it_is_saved() {
    let mut door = Door::default();
    assert_eq!(to_value(&door.machine).unwrap(), json!({ "active": { "Closed": {} }, "started": false }));
    for _ in 0..2 {
        for mut loaded in through_all::<Door>(&door) {
            assert_eq!(loaded, door);
            loaded.tick(0.0);
            assert_eq!(loaded.inits, 1);
        }
        door.send(DoorEvent::Open);
    }
}

stateful! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Lamp;
    state r#Dark;
    state Lit(pub r#type: u8 = 1);
}

#[test]
fn a_save_holds_nothing_that_the_machine_does_not_use() {
    assert_eq!(to_value(Lamp::new()).unwrap(), json!({ "state": { "active": { "Dark": {} } } }));
    let lit = Lamp::builder().start_in(Lamp::Lit(4)).build();
    assert_eq!(to_value(&lit).unwrap(), json!({ "state": { "active": { "Lit": { "fields": { "type": 4 } } } } }));
    let format = [0, 131, 254, 255, 255, 15];
    let layout = [223, 188, 162, 151, 9];
    assert_eq!(postcard::to_allocvec(&lit).unwrap(), [&format[..], &layout, &[1, 1, 4]].concat());
}

stateful! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Crate<'a, T: Clone + Default, const N: usize> where T: PartialEq { label: std::borrow::Cow<'a, str> }
    context scale: u8;
    keep component weight: u8 = 3;

    region Lid {
        state Empty { keep field r#loop: usize = N; }
        state Full(pub item: T, r#for: u8 = 2) { keep field last: Option<T> = None; }
    }
    region Seal {}
}

#[test]
fn generics_raw_names_and_a_waiting_start_are_saved() {
    type Boxed = Crate<'static, String, 5>;
    let mut waiting = Boxed::builder("tea".into()).start_in(Boxed::Full("cup".into(), 7)).build();
    assert_eq!(to_value(&waiting).unwrap()["state"]["start_in"], json!({ "Full": { "item": "cup", "for": 7 } }));
    let loaded = through_all::<Boxed>(&waiting);
    waiting.start(1);
    let all = json!({ "Empty.loop": true, "Full.last": true });
    assert_eq!(to_value(&waiting).unwrap()["state"]["kept"], json!({ "Empty": { "loop": 5 }, "_all": all }));
    for mut loaded in loaded {
        loaded.start(1);
        assert_eq!(loaded.as_full().unwrap().item, "cup");
        assert_eq!(loaded, waiting);
    }
    assert!(through_all::<Boxed>(&waiting).iter().all(|loaded| *loaded == waiting));
}

#[derive(Default)]
struct Unsaveable;

stateful! {
    #[derive(Serialize, Deserialize)]
    #[serde(bound = "")]
    struct Tagged<T: Default>;
    state Only { #[serde(skip)] field _tag: T = T::default(); pub field count: u8 = 3; }
}

#[test]
fn a_type_parameter_that_is_not_saved_needs_no_serde() {
    let mut tagged = Tagged::<Unsaveable>::new();
    tagged.as_only_mut().unwrap().count = 8;
    assert_eq!(through_json::<Tagged<Unsaveable>>(&tagged).as_only().unwrap().count, 8);
}

mod reexported {
    pub use serde as serialisation;

    fsm_runtime::stateful! {
        #[derive(Debug, PartialEq, serialisation::Serialize, serialisation::Deserialize)]
        #[serde(crate = "self::serialisation", rename_all = "UPPERCASE")]
        pub struct Kettle { pub litres: u8 = 1 }
        state Cold { keep field boils: u8 = 0; }
    }
}

#[test]
fn the_structs_own_options_apply_to_the_struct() {
    let kettle = reexported::Kettle::new();
    let kept = json!({ "_all": { "Cold.boils": true } });
    let state = json!({ "active": { "Cold": { "fields": { "boils": 0 } } }, "kept": kept });
    assert_eq!(to_value(&kettle).unwrap(), json!({ "LITRES": 1, "STATE": state }));
    assert_eq!(through_json::<reexported::Kettle>(&kettle), kettle);
}

stateful! {
    #[derive(Serialize)]
    struct Writer;
    state Writing { keep field pages: u8 = 2; after 1.0 => Writing; }
}

stateful! {
    #[derive(Deserialize)]
    struct Reader;
    state Writing { pub keep field pages: u8 = 0; after 1.0 => Writing; }
}

#[test]
fn either_derive_works_alone() {
    assert!(through_all::<Reader>(&Writer::new()).iter().all(|reader| reader.as_writing().unwrap().pages == 2));
}
