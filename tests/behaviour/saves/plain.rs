//! The types that do without serde's derives behave as if they had them.

use std::fmt::Debug;

use fsm_runtime::stateful;
use serde::de::value::{Error, MapAccessDeserializer, MapDeserializer};
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};

stateful! {
    #[derive(Debug, Serialize, Deserialize)]
    struct Bat;
    state Hanging { field naps: u8 = 0; }
    state Flying {
        field height: u8 = 0;
        field prey: Option<u8> = None;
        field r#type: bool = false;
    }
}

/// The same types, with the derives.
mod derived {
    use serde::{Deserialize, Serialize};

    #[derive(Debug, Serialize, Deserialize)]
    pub enum BatState {
        Hanging,
        Flying,
    }

    #[derive(Debug, Serialize, Deserialize)]
    #[serde(rename = "Fields")]
    pub struct BatHangingFields {
        naps: u8,
    }

    #[derive(Debug, Serialize, Deserialize)]
    #[serde(rename = "Fields")]
    pub struct BatFlyingFields {
        height: u8,
        prey: Option<u8>,
        r#type: bool,
    }
}

const JSON: &[&str] = &[
    r#"{"height": 1, "prey": 2, "type": true, "naps": 3}"#,
    r#"{"type": true, "wings": [1, {}], "height": 1}"#,
    r#"{"height": 1, "prey": null, "prey": 2}"#,
    r#"{"naps": 1, "naps": "many", "type": true}"#,
    r#"{"height": -1, "naps": true}"#,
    r#"{"": 1, "height": 1}"#,
    r#"{"Flying": null}"#,
    r#"{"Flying": 1}"#,
    "{}",
    "[]",
    "[1]",
    "[1, 2]",
    "[1, 2, true]",
    "[1, 2, true, 4]",
    r#""Hanging""#,
    r#""Flying""#,
    r#""Swimming""#,
    "1",
];
const RON: &[&str] = &["Fields(height: 1, type: true, naps: 2)", "Other(naps: 2)", "()", "Flying", "Flying(1)", "Fly"];
const BINARY: &[&[u8]] = &[&[], &[0], &[1], &[2], &[7, 0, 1], &[7, 1, 9, 0], &[7, 1, 9]];

/// What a map of one entry gives, as a struct and as a variant.
fn by_key<'de, T: DeserializeOwned + Debug>(key: impl IntoDeserializer<'de, Error> + Copy) -> String {
    let as_struct = T::deserialize(MapDeserializer::new([(key, 7u8)].into_iter()));
    let as_variant = T::deserialize(MapAccessDeserializer::new(MapDeserializer::new([(key, ())].into_iter())));
    format!("{as_struct:?} {as_variant:?}")
}

/// The value or the error for each input.
fn readings<T: DeserializeOwned + Debug>() -> Vec<String> {
    let mut all = Vec::new();
    all.extend(JSON.iter().map(|text| format!("{:?}", serde_json::from_str::<T>(text))));
    all.extend(RON.iter().map(|text| format!("{:?}", ron::from_str::<T>(text))));
    all.extend(BINARY.iter().map(|bytes| format!("{:?}", postcard::from_bytes::<T>(bytes))));
    all.extend([0, 1, 2, 3, u64::MAX].map(by_key::<T>));
    all.extend([&b"naps"[..], b"height", b"Flying", b"Fly", b"Fl\xffy"].map(by_key::<T>));
    all.push(by_key::<T>(true));
    all
}

#[test]
fn fields_are_read_as_the_derive_reads_them() {
    assert_eq!(readings::<BatHangingFields>(), readings::<derived::BatHangingFields>());
    assert_eq!(readings::<BatFlyingFields>(), readings::<derived::BatFlyingFields>());
}

#[test]
fn states_are_read_as_the_derive_reads_them() {
    assert_eq!(readings::<BatState>(), readings::<derived::BatState>());
}

#[test]
fn states_are_written_as_the_derive_writes_them() {
    fn writings(state: impl Serialize) -> (String, Vec<u8>) {
        (serde_json::to_string(&state).unwrap(), postcard::to_allocvec(&state).unwrap())
    }
    assert_eq!(writings(BatState::Hanging), writings(derived::BatState::Hanging));
    assert_eq!(writings(BatState::Flying), writings(derived::BatState::Flying));
}
