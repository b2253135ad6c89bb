//! Saves through TOML, MessagePack, serde-json-core, and serde_json with `arbitrary_precision`.

#[path = "../behaviour/saves/bard.rs"]
mod bard;
mod binary;
#[path = "../behaviour/saves/knight.rs"]
mod knight;

use fsm_runtime::stateful;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use knight::{Knight, assert_unnoticed};

/// serde reads this into a buffer before it reads the machine.
#[derive(Serialize, Deserialize)]
#[serde(tag = "version")]
enum File {
    One(Knight),
}

fn through_toml<T: DeserializeOwned>(machine: &impl Serialize) -> T {
    toml::from_str(&toml::to_string(machine).unwrap()).unwrap()
}

fn through_named_messagepack<T: DeserializeOwned>(machine: &impl Serialize) -> T {
    rmp_serde::from_slice(&rmp_serde::to_vec_named(machine).unwrap()).unwrap()
}

fn through_json_core<T: DeserializeOwned>(machine: &impl Serialize) -> Result<T, serde_json_core::de::Error> {
    let mut buffer = [0; 2000];
    let length = serde_json_core::to_slice(machine, &mut buffer).unwrap();
    serde_json_core::from_slice(&buffer[..length]).map(|(loaded, _)| loaded)
}

stateful! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Lift { trips: u8 = 0 }
    events { Call, Halt }
    context _floor: u8;
    clock u32;

    state Running {
        on Halt => Halted;
        state Idle { on Call => Moving; }
        state Moving(speed: u8 = 2) {
            keep field starts: u8 = 0;
            after 1 => { self.trips += 1; self.starts += self.speed; }
            after 3 => Idle;
        }
    }
    state Halted { on Halt => history Running; }
}

/// Lifts that wait to start in each way, and one at each point of a day.
fn lifts() -> Vec<Lift> {
    let builders = [Lift::builder().start_in(Lift::Halted), Lift::builder().start_in(Lift::Moving(5))];
    let by_name = Lift::builder().start_in(LiftState::Moving);
    let running = (0..7).map(|steps| {
        let mut lift = Lift::new();
        for step in 0..steps {
            match step {
                0 => drop(lift.send(LiftEvent::Call, 0)),
                2 | 4 => drop(lift.send(LiftEvent::Halt, 0)),
                _ => lift.tick(2, 0),
            }
        }
        lift
    });
    builders.into_iter().chain([by_name]).map(|builder| builder.build()).chain(running).collect()
}

#[test]
fn toml_goes_on_exactly() {
    assert_unnoticed(through_toml);
    bard::samples().iter().for_each(|bard| assert_eq!(through_toml::<bard::Bard>(bard), *bard));
    lifts().iter().for_each(|lift| assert_eq!(through_toml::<Lift>(lift), *lift));
}

#[test]
fn json_with_arbitrary_precision_goes_on_exactly() {
    assert_unnoticed(|&knight| {
        let direct: Knight = serde_json::from_str(&serde_json::to_string(&knight).unwrap()).unwrap();
        assert_eq!(direct, knight);
        serde_json::from_value(serde_json::to_value(knight).unwrap()).unwrap()
    });
    for lift in lifts() {
        assert_eq!(serde_json::from_str::<Lift>(&serde_json::to_string(&lift).unwrap()).unwrap(), lift);
    }
}

#[test]
fn serde_json_core_loads_all_but_float_clocks() {
    lifts().iter().for_each(|lift| assert_eq!(through_json_core::<Lift>(lift).unwrap(), *lift));
    assert_eq!(through_json_core::<Knight>(&Knight::new()), Err(serde_json_core::de::Error::AnyIsUnsupported));
}

#[test]
fn messagepack_goes_on_exactly_in_each_mode() {
    assert_unnoticed(|&knight| {
        let File::One(buffered) = through_named_messagepack(&File::One(knight));
        assert_eq!([buffered, through_named_messagepack(&knight)], [knight; 2]);
        rmp_serde::from_slice(&rmp_serde::to_vec(&knight).unwrap()).unwrap()
    });
    for lift in lifts() {
        let mut bytes = Vec::new();
        lift.serialize(&mut rmp_serde::Serializer::new(&mut bytes).with_human_readable()).unwrap();
        let loaded = Lift::deserialize(&mut rmp_serde::Deserializer::from_read_ref(&bytes).with_human_readable());
        assert_eq!(loaded.unwrap(), lift);
    }
}

#[test]
fn only_messagepack_with_names_outlives_changes() {
    stateful! {
        #[derive(Serialize)]
        struct Old;
        state Idle(naps: u8 = 4);
    }
    stateful! {
        #[derive(Debug, Deserialize)]
        struct Later;
        state Busy;
        initial state Idle(pub naps: u8 = 0) { after 1.0 => Busy; }
    }
    assert_eq!(through_named_messagepack::<Later>(&Old::new()).as_idle().unwrap().naps, 4);
    assert!(rmp_serde::from_slice::<Later>(&rmp_serde::to_vec(&Old::new()).unwrap()).is_err());
}
