//! The formats that saves are tested in.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::knight::{Knight, assert_unnoticed};

pub fn through_json<T: DeserializeOwned>(machine: &impl Serialize) -> T {
    serde_json::from_str(&serde_json::to_string(machine).unwrap()).unwrap()
}

pub fn through_ron<T: DeserializeOwned>(machine: &impl Serialize) -> T {
    ron::from_str(&ron::to_string(machine).unwrap()).unwrap()
}

pub fn through_postcard<T: DeserializeOwned>(machine: &impl Serialize) -> T {
    postcard::from_bytes(&postcard::to_allocvec(machine).unwrap()).unwrap()
}

/// A save in each format, loaded.
pub fn through_all<T: DeserializeOwned>(machine: &impl Serialize) -> [T; 3] {
    [through_json(machine), through_ron(machine), through_postcard(machine)]
}

/// A save in each format that stores names, loaded.
pub fn through_text<T: DeserializeOwned>(machine: &impl Serialize) -> [T; 2] {
    [through_json(machine), through_ron(machine)]
}

#[test]
fn json_from_any_point_goes_on_exactly() {
    assert_unnoticed(through_json);
}

#[test]
fn ron_from_any_point_goes_on_exactly() {
    assert_unnoticed(through_ron);
}

#[test]
fn postcard_from_any_point_goes_on_exactly() {
    assert_unnoticed(through_postcard);
}

#[test]
fn the_order_of_keys_does_not_matter() {
    assert_unnoticed(|knight| through_json(&serde_json::to_value(knight).unwrap()));
}

#[test]
fn ron_may_name_its_structs() {
    let config = ron::ser::PrettyConfig::new().struct_names(true);
    assert_unnoticed(|knight| ron::from_str(&ron::ser::to_string_pretty(knight, config.clone()).unwrap()).unwrap());
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    Knight(Knight),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Knight(Knight),
}

#[derive(Serialize, Deserialize)]
struct Flattened {
    #[serde(flatten)]
    knight: Knight,
}

/// RON cannot give a newtype such as `Shield` from serde's buffer unless it is unwrapped, in a machine or not.
fn through_buffers<T: Serialize + DeserializeOwned>(file: &T) -> [T; 2] {
    let ron = ron::Options::default().with_default_extension(ron::extensions::Extensions::UNWRAP_NEWTYPES);
    [through_json(file), ron.from_str(&ron.to_string(file).unwrap()).unwrap()]
}

#[test]
fn a_machine_may_sit_where_serde_buffers_its_input() {
    assert_unnoticed(|&knight| {
        let tagged = through_buffers(&Tagged::Knight(knight)).map(|Tagged::Knight(loaded)| loaded);
        let untagged = through_buffers(&Untagged::Knight(knight)).map(|Untagged::Knight(loaded)| loaded);
        let flattened = through_buffers(&Flattened { knight }).map(|loaded: Flattened| loaded.knight);
        assert_eq!([tagged, untagged, flattened], [[knight; 2]; 3]);
        tagged[1]
    });
}
