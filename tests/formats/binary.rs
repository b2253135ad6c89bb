//! Saves in bincode, bitcode, postcard, CBOR and MessagePack.

use std::fmt::Debug;

use fsm_runtime::stateful;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::bard::{self, Bard};
use crate::knight::{Game, Knight};

#[derive(Debug, Clone, Copy)]
enum Format {
    Bincode,
    Bitcode,
    Postcard,
    MessagePack,
    NamedMessagePack,
    Cbor,
}

use Format::{Bincode, Bitcode, Cbor, MessagePack, NamedMessagePack, Postcard};

const FORMATS: [Format; 6] = [Bincode, Bitcode, Postcard, MessagePack, NamedMessagePack, Cbor];

impl Format {
    fn save(self, value: &impl Serialize) -> Vec<u8> {
        match self {
            Bincode => bincode::serialize(value).unwrap(),
            Bitcode => bitcode::serialize(value).unwrap(),
            Postcard => postcard::to_allocvec(value).unwrap(),
            MessagePack => rmp_serde::to_vec(value).unwrap(),
            NamedMessagePack => rmp_serde::to_vec_named(value).unwrap(),
            Cbor => {
                let mut bytes = Vec::new();
                ciborium::into_writer(value, &mut bytes).unwrap();
                bytes
            }
        }
    }

    fn load<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, String> {
        match self {
            Bincode => bincode::deserialize(bytes).map_err(|error| error.to_string()),
            Bitcode => bitcode::deserialize(bytes).map_err(|error| error.to_string()),
            Postcard => postcard::from_bytes(bytes).map_err(|error| error.to_string()),
            MessagePack | NamedMessagePack => rmp_serde::from_slice(bytes).map_err(|error| error.to_string()),
            Cbor => ciborium::from_reader(bytes).map_err(|error| error.to_string()),
        }
    }

    fn has_names(self) -> bool {
        matches!(self, NamedMessagePack | Cbor)
    }

    /// The path of the bards in save format 1 or 3.
    fn fixture(self, save_format: u8) -> String {
        let ending = match self {
            Bincode => "bincode",
            Bitcode => "bitcode",
            Postcard => "postcard",
            MessagePack => "msgpack",
            NamedMessagePack => "named.msgpack",
            Cbor => "cbor",
        };
        format!("{}/../fixtures/save-format-{save_format}/bards.{ending}", env!("CARGO_MANIFEST_DIR"))
    }
}

fn knights() -> Vec<Knight> {
    let mut game = Game::default();
    let played = (0..150).map(|frame| {
        game.play(frame);
        game.knight
    });
    let waiting = [Knight::builder().start_in(Knight::Dead(0.3)), Knight::builder().start_in(Knight::Paused)];
    played.chain(waiting.map(|builder| builder.build())).collect()
}

#[track_caller]
fn assert_comes_back<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    for format in FORMATS {
        assert_eq!(format.load::<T>(&format.save(value)).as_ref(), Ok(value), "{format:?}");
    }
}

#[test]
fn a_list_of_machines_in_different_states_comes_back() {
    assert_comes_back(&knights());
    assert_comes_back(&bard::samples());
}

#[test]
fn buffered_events_come_back() {
    stateful! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        struct Boxer;
        events { Jab, Hook(u8) }
        state Reeling { buffer Jab for 0.3; buffer Hook(_); after 1.0 => Ready; }
        state Ready { on _ => {} }
    }
    let boxers = [0.0, 0.1, 0.5, 2.0].map(|time| {
        let mut boxer = Boxer::new();
        boxer.send(BoxerEvent::Jab);
        boxer.send(BoxerEvent::Hook(3));
        boxer.tick(time);
        boxer
    });
    assert_comes_back(&boxers);
    assert_eq!(serde_json::from_str::<[Boxer; 4]>(&serde_json::to_string(&boxers).unwrap()).unwrap(), boxers);
}

#[test]
fn each_arm_of_a_race_comes_back_and_goes_on() {
    stateful! {
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        struct Duel { log: Vec<u32> = Vec::new() }
        events { Parry }
        clock u32;
        sequence lunge(time: u32) -> u32 { wait first { time => time, on Parry => 0 } }
        state Fencing { sequence {
            wait all { near = lunge(1), far = lunge(3), 2, tick }
            wait first { until self.log.len() > 9 => {} last = lunge(2) => self.log.extend([near, far, last]) }
        } }
    }
    let duels: Vec<_> = (0..6)
        .map(|frames| {
            let mut duel = Duel::new();
            (0..frames).for_each(|_| duel.tick(1));
            duel
        })
        .collect();
    assert_comes_back(&duels);
    for format in FORMATS {
        for mut loaded in format.load::<Vec<Duel>>(&format.save(&duels)).unwrap() {
            (0..5).for_each(|_| loaded.tick(1));
            assert_eq!(loaded.log, [1, 3, 2], "{format:?}");
        }
    }
}

#[test]
fn a_clock_keeps_what_its_f32_cannot_show() {
    let mut bard = Bard::new();
    let frames = (0..200).map(|frame| {
        bard.tick(1.0 / 60.0);
        if frame == 170 {
            bard.send(bard::BardEvent::Clap);
        }
        bard.clone()
    });
    let frames: Vec<_> = frames.collect();
    assert_comes_back(&frames);
    assert_eq!(serde_json::from_str::<Vec<Bard>>(&serde_json::to_string(&frames).unwrap()).unwrap(), frames);
}

#[test]
fn the_fixtures_load_and_format_3_is_written_like_its_own() {
    for format in FORMATS {
        let newest = std::fs::read(format.fixture(3)).unwrap();
        assert_eq!(format.load(&newest), Ok(bard::samples()), "{format:?}");
        assert_eq!(format.save(&bard::samples()), newest, "{format:?}");
    }
    // bitcode could not write a timer in format 1.
    for format in [Bincode, Postcard, MessagePack, NamedMessagePack, Cbor] {
        assert_eq!(format.load(&std::fs::read(format.fixture(1)).unwrap()), Ok(bard::samples()), "{format:?}");
    }
}

#[test]
fn what_bitcode_could_write_in_format_1_loads() {
    stateful! {
        #[derive(Deserialize)]
        struct Lamp;
        state Dark;
        state Lit(pub watts: u8 = 40);
    }
    assert_eq!(bitcode::deserialize::<Lamp>(&[1, 1, 60]).unwrap().as_lit().unwrap().watts, 60);
}

#[test]
fn a_macro_that_reads_a_local_does_not_spoil_a_save_in_format_1() {
    macro_rules! look {
        ($value:expr) => {
            let _ = &$value;
        };
    }
    stateful! {
        #[derive(Deserialize)]
        struct Tally { n: u32 = 0 }
        clock u32;
        state Adding { sequence { let a: u32 = 1; let b: u32 = 2; look!(a); wait 1; self.n = a * 10 + b; } }
    }
    let mut loaded: Tally = Postcard.load(&[0, 1, 0, 1, 153, 164, 167, 199, 1, 3, 0, 1, 1, 2, 2, 1, 0]).unwrap();
    loaded.tick(1);
    assert_eq!(loaded.n, 12);
}

#[test]
fn serde_may_buffer_a_binary_save() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "version")]
    enum File {
        One { bards: Vec<Bard> },
    }
    let file = File::One { bards: bard::samples() };
    for format in [MessagePack, NamedMessagePack, Cbor] {
        assert_eq!(format.load::<File>(&format.save(&file)).as_ref(), Ok(&file), "{format:?}");
    }
}

macro_rules! version {
    ($name:ident: $derive:ident { $($fields:tt)* } $($items:tt)*) => {
        stateful! {
            #[derive($derive)]
            struct $name { $($fields)* }
            clock u32;
            $($items)*
        }
    };
}

#[test]
fn another_layout_is_an_error_unless_the_save_has_names() {
    version!(Old: Serialize { hp: u8 = 1, gold: u8 = 2 } state Dead; initial state Won;);
    version!(Swapped: Deserialize { hp: u8 = 0, gold: u8 = 0 } state Won; state Dead;);
    version!(Timed: Deserialize { gold: u8 = 0, hp: u8 = 0 } after 9 => Dead; state Dead; state Won;);
    for format in FORMATS {
        let save = format.save(&Old::new());
        let swapped = format.load::<Swapped>(&save).map(|game| (game.state().name(), game.hp, game.gold));
        let timed = format.load::<Timed>(&save).map(|game| (game.state().name(), game.hp, game.gold));
        let expected = format.has_names().then_some(("Won", 1, 2));
        assert_eq!([swapped.ok(), timed.ok()], [expected; 2], "{format:?}");
    }
}

#[test]
fn every_format_outlives_tuning_and_new_labels() {
    version!(Old: Serialize { gold: u32 = 0 }
        state Quest { after 2 => { self.gold += 1; } sequence { wait 1; self.gold += 10; wait 5; self.gold += 100; } }
    );
    version!(Tuned: Deserialize { gold: u32 = 0 }
        state Quest {
            'tip: after 2 => { self.gold += 2; }
            sequence { 'a: wait 4; self.gold += 20; 'b: wait 6; self.gold += 200; }
        }
    );
    let mut old = Old::new();
    old.tick(3);
    for format in FORMATS {
        let mut tuned: Tuned = format.load(&format.save(&old)).unwrap();
        tuned.tick(3);
        assert_eq!(tuned.gold, 211, "{format:?}");
    }
}

#[test]
fn a_cut_off_save_is_an_error() {
    for format in FORMATS {
        let save = format.save(&bard::samples()[3..5].to_vec());
        assert!((0..save.len()).all(|end| format.load::<Vec<Bard>>(&save[..end]).is_err()), "{format:?}");
    }
}

#[test]
fn a_garbled_save_never_panics_and_a_false_length_takes_no_memory() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut loaded = 0;
    for format in FORMATS {
        for save in bard::samples().iter().map(|bard| format.save(bard)) {
            for _ in 0..150 {
                let mut garbled = save.clone();
                let at = random.usize(..save.len());
                // These begin a huge length in one format or another.
                let byte = [0xff, 0x7f, 0xdd, 0xdf, 0x9b, 0xbb, random.u8(..), random.u8(..4)][random.usize(..8)];
                garbled[at..].iter_mut().take(random.usize(1..5)).for_each(|place| *place = byte);
                let mut result = None;
                let memory = allocation_counter::measure(|| result = format.load::<Bard>(&garbled).ok());
                assert!(memory.bytes_max < 100_000, "{format:?} took {} bytes for {garbled:?}", memory.bytes_max);
                if let Some(bard) = result {
                    assert_eq!(format!("{:?}", format.load::<Bard>(&format.save(&bard)).unwrap()), format!("{bard:?}"));
                    loaded += 1;
                }
            }
        }
    }
    assert!(loaded > 300, "only {loaded} garbled saves loaded, which tests too little");
}
