//! The formats that saves are tested in.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::knight::assert_unnoticed;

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

#[test]
fn a_machine_may_sit_where_serde_buffers_its_input() {
    #[derive(Serialize, serde::Deserialize)]
    #[serde(tag = "kind")]
    enum Actor {
        Knight(super::knight::Knight),
    }
    assert_unnoticed(|knight| {
        let Actor::Knight(loaded) = through_json(&Actor::Knight(*knight));
        loaded
    });
}
