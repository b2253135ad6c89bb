//! The values that `keep component`s hold outlive changes to the machine.

use std::fmt::Debug;

use fsm_runtime::Holds;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, to_value};

use super::formats::{through_all, through_json, through_text};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Key(Option<u8>);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Marker;

struct Entity<C>(Option<C>);

impl<C> Holds<C> for Entity<C> {
    fn insert(&mut self, component: C) {
        self.0 = Some(component);
    }

    fn remove(&mut self) -> Option<C> {
        self.0.take()
    }

    fn contains(&self) -> bool {
        self.0.is_some()
    }
}

macro_rules! version {
    ($name:ident $($items:tt)*) => {
        fsm_runtime::stateful! {
            #[derive(Debug, PartialEq, Serialize, Deserialize)]
            struct $name;
            state Asleep;
            $($items)*
        }
    };
}

/// A machine that is asleep, and that left each of these states with this value on its entity.
macro_rules! holding {
    ($name:ident $(, $state:ident: $value:expr)*) => {{
        let (mut machine, mut entity) = ($name::new(), Entity(None));
        $(
            machine.goto($name::$state);
            machine.sync(&mut entity);
            entity.0 = Some($value);
            machine.goto($name::Asleep);
            machine.sync(&mut entity);
        )*
        machine
    }};
}

#[track_caller]
fn assert_becomes<T: DeserializeOwned + PartialEq + Debug>(old: &impl Serialize, new: &T) {
    through_text::<T>(old).iter().for_each(|loaded| assert_eq!(loaded, new));
}

fn format_1(held: &Value) -> Value {
    json!({ "state": { "active": { "Asleep": {} }, "held": held } })
}

version!(One state Awake { keep component key: u8 = 7; });
version!(Two state Alert { keep component key: u8 = 9; } state Awake { keep component key: u8 = 7; });

#[test]
fn namesakes_may_come_and_go() {
    version!(Shared keep component key: u8 = 9; state Alert { with key; } state Awake { keep component key: u8 = 7; });
    assert_becomes(&holding!(One, Awake: 3), &holding!(Two, Awake: 3));
    assert_becomes(&holding!(One, Awake: 3), &holding!(Shared, Awake: 3));
    assert_becomes(&One::new(), &Two::new());
    assert_becomes(&holding!(Two, Awake: 3, Alert: 4), &holding!(One, Awake: 3));
    assert_becomes(&holding!(Two, Alert: 4), &One::new());
    assert_becomes(&holding!(Shared, Awake: 3, Alert: 4), &holding!(One, Awake: 3));
    assert_becomes(&holding!(Shared, Awake: 3), &holding!(One, Awake: 3));
    assert_becomes(&holding!(Shared, Alert: 4), &holding!(Shared, Alert: 4));
}

#[test]
fn a_component_or_its_state_may_be_renamed() {
    version!(Renamed
        #[serde(alias = "Alert")]
        state Wary { #[serde(alias = "key")] keep component pass: u8 = 9; }
        #[serde(rename = "Awake")]
        state Up { keep component key: u8 = 7; }
        state Other { keep component key: u8 = 8; }
    );
    let renamed = holding!(Renamed, Up: 3, Wary: 4);
    assert_becomes(&holding!(Two, Awake: 3, Alert: 4), &renamed);
    assert_eq!(through_json::<Renamed>(&format_1(&json!({ "key_in_awake": 3, "key_in_alert": 4 }))), renamed);
    assert_becomes(&holding!(Renamed, Up: 3), &holding!(Two, Awake: 3));
}

#[test]
fn one_without_a_namesake_may_move() {
    version!(Moved keep component key: u8 = 7; state Alert { with key; });
    assert_becomes(&holding!(One, Awake: 3), &holding!(Moved, Alert: 3));
}

#[test]
fn format_1_cannot_choose_between_new_namesakes() {
    version!(Told
        state Alert { keep component key: u8 = 9; }
        state Awake { #[serde(alias = "key")] keep component key: u8 = 7; }
    );
    let save = format_1(&json!({ "key": 3 }));
    let error = Two::deserialize(&save).unwrap_err().to_string();
    assert!(error.contains(r#"put `#[serde(alias = "key")]` on the one"#), "{error}");
    assert_eq!(through_json::<Told>(&save), holding!(Told, Awake: 3));
    assert_eq!(through_json::<Two>(&format_1(&json!({ "key": null }))), Two::new());
}

#[test]
fn a_value_that_is_written_as_null_is_kept() {
    version!(Keyed state Awake { keep component key: Key = Key(Some(7)); });
    version!(Marked state Awake { keep component marker: Marker = Marker; });
    let (keyed, marked) = (holding!(Keyed, Awake: Key(None)), holding!(Marked, Awake: Marker));
    assert!(through_all::<Keyed>(&keyed).iter().all(|loaded| *loaded == keyed && *loaded != Keyed::new()));
    assert!(through_all::<Marked>(&marked).iter().all(|loaded| *loaded == marked && *loaded != Marked::new()));
    assert_becomes(&Keyed::new(), &Keyed::new());
}

#[test]
fn attributes_apply_to_the_option() {
    fn save<W: serde::Serializer>(held: &Option<u8>, to: W) -> Result<W::Ok, W::Error> {
        held.map_or(-1, i16::from).serialize(to)
    }
    fn load<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<u8>, D::Error> {
        i16::deserialize(from).map(|number| u8::try_from(number).ok())
    }
    version!(Custom state Awake {
        #[serde(rename = "k", serialize_with = "save", deserialize_with = "load")]
        keep component key: u8 = 7;
    });
    for (custom, held) in [(Custom::new(), json!({ "k": -1 })), (holding!(Custom, Awake: 3), json!({ "Awake.k": 3 }))] {
        assert_eq!(to_value(&custom).unwrap()["state"]["held"], held);
        assert_becomes(&custom, &custom);
    }
}
