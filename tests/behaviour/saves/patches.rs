//! Something left over beside something new is an error, which names the attribute that mends it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, to_value};

/// Declares a version of a machine that is saved, or one that loads it.
macro_rules! version {
    ($name:ident: $derive:ident, $($items:tt)*) => {
        fsm_runtime::stateful! {
            #[derive($derive)]
            #[allow(unreachable_state, dead_code)]
            struct $name { pub gold: u32 = 0 }
            clock u32;
            $($items)*
        }
    };
}

/// The save of a machine with these items, after some time.
macro_rules! saved {
    ($time:expr, $($items:tt)*) => {{
        version!(Old: Serialize, $($items)*);
        let mut old = Old::new();
        old.tick($time);
        to_value(&old).unwrap()
    }};
}

/// The gold of a machine with these items, long after it has loaded a save, or else the error.
macro_rules! played {
    ($save:expr, $($items:tt)*) => {{
        version!(Later: Deserialize, $($items)*);
        load::<Later>($save).map(|mut later| {
            later.tick(50);
            later.gold
        })
    }};
}

fn load<T: DeserializeOwned>(save: &Value) -> Result<T, String> {
    serde_json::from_str(&save.to_string()).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused(result: Result<u32, String>, words: &[&str]) {
    let error = result.unwrap_err();
    assert!(words.iter().all(|word| error.contains(word)), "{error}");
}

#[test]
fn a_choice_among_timers_is_an_error_until_the_new_one_is_marked() {
    let save = &saved!(5, state Siege { after 2 => { self.gold += 1; } after 4 => { self.gold += 1; } });
    let waves = played!(save,
        state Siege { after 3 => { self.gold += 1; } after 5 => { self.gold += 1; } after 7 => { self.gold += 1; } }
    );
    assert_refused(waves, &["`Siege`", "#[serde(default)]", "label"]);
    let marked = played!(save, state Siege {
        after 3 => { self.gold += 1; }
        #[serde(default)] after 5 => { self.gold += 1; }
        after 7 => { self.gold += 1; }
    });
    assert_eq!(marked, Ok(3));
}

#[test]
fn a_timer_that_was_new_is_known_like_any_other_in_later_saves() {
    let save = &saved!(5, state Quest { #[serde(default)] after 2 => { self.gold += 100; } });
    assert_eq!(played!(save, state Quest { #[serde(default)] after 2 => { self.gold += 120; } }), Ok(100));
}

#[test]
fn raised_rewards_are_not_taken_for_each_other() {
    let save = &saved!(3, state Quest { after 2 => { self.gold += 100; } after 9 => { self.gold += 120; } });
    let raised = played!(save, state Quest { after 2 => { self.gold += 120; } after 9 => { self.gold += 150; } });
    assert_eq!(raised, Ok(250));
}

#[test]
fn a_timer_with_another_label_or_state_needs_an_alias() {
    let save = &saved!(5, state Quest { 'tip: after 2 => { self.gold += 1; } });
    assert_refused(played!(save, state Quest { 'pay: after 2 => { self.gold += 1; } }), &[r#"alias = "tip""#]);
    let moved = played!(save, #[serde(alias = "tip")] 'pay: after 2 => { self.gold += 1; } state Quest;);
    assert_eq!(moved, Ok(1));
}

#[test]
fn a_kept_field_with_another_name_or_state_needs_an_alias() {
    let save = &saved!(2,
        state Shop { keep field bank: u32 = 0; after 1 => Wild { self.bank = 100; } }
        state Wild;
    );
    assert_eq!(save["state"]["kept"], json!({ "Shop": { "bank": 100 }, "_all": { "Shop.bank": true } }));
    let mut older = save.clone();
    older["state"]["kept"] = json!({ "Shop": { "bank": 100 } });

    version!(Renamed: Deserialize, state Shop { pub keep field savings: u32 = 0; } state Wild;);
    version!(Moved: Deserialize,
        state Wild;
        state Bank { #[serde(alias = "Shop.bank")] pub keep field savings: u32 = 0; pub keep field fee: u32 = 3; }
        state Shop;
    );
    for save in [save, &older] {
        assert_refused(load::<Renamed>(save).map(|it| it.gold), &["Shop.savings", r#"alias = "bank""#]);
        let mut moved: Moved = load(save).unwrap();
        moved.goto(Moved::Bank);
        assert_eq!(moved.as_bank().map(|bank| (bank.savings, bank.fee)), Some((100, 3)));
    }
    assert_eq!(played!(save, state Wild;), Ok(0), "removing alone is harmless");
}

#[test]
fn a_kept_field_that_was_never_visited_is_not_left_over() {
    let save = &saved!(0, state Wild; state Shop { keep field _bank: u32 = 0; });
    assert_eq!(played!(save, state Wild; state Shop { keep field _savings: u32 = 0; }), Ok(0));
}

#[test]
fn a_wait_in_another_number_of_loops_does_not_fit() {
    let save = &saved!(1, state Tale { sequence { for _ in 0..3 { 'a: wait 2; self.gold += 1; } } });
    let outside = played!(save, state Tale { sequence { 'a: wait 2; self.gold += 1; } });
    assert_refused(outside, &["`Tale`", "number of `for`s"]);
}

#[test]
fn a_gained_state_whose_entry_has_code_does_not_fit() {
    let save = &saved!(1, state Boss;);
    let hook = played!(save, state Boss { state Fight { fn on_enter(&mut self) { self.gold += 1; } } });
    assert_refused(hook, &["`Fight`", "sequence {"]);
    assert_eq!(played!(save, state Boss { state Fight { sequence { self.gold += 1; } } }), Ok(1));
}

#[test]
fn a_renamed_keep_component_needs_an_alias() {
    let save = &json!({ "gold": 0, "state": { "active": { "Off": {} }, "held": { "On.key": 3 } } });
    assert_refused(played!(save, state Off; state On { keep component pass: u8 = 1; }), &[r#"alias = "key""#]);
}

/// The bytes and the text here were written in formats 1 and 2.
#[test]
fn older_saves_outlive_new_labels_and_lack_what_was_not_stored() {
    version!(Vault: Deserialize,
        state Open { sequence { let _lock: u8 = 1; let loot: u32 = 9; 'a: wait 2; 'b: wait 3; self.gold += loot; } }
    );
    let text = r##"{"gold":0,"state":{"active":{"Open":{"sequence":{
        "#2 of 758c32ff":{"loot":9,"(delay)":{"length":3,"elapsed":1}}}}}}}"##;
    let bytes = [0, 1, 0, 1, 182, 141, 175, 195, 14, 2, 0, 9, 1, 3, 1];
    for mut vault in [serde_json::from_str::<Vault>(text).unwrap(), postcard::from_bytes(&bytes).unwrap()] {
        vault.tick(2);
        assert_eq!(vault.gold, 9);
    }
    fsm_runtime::stateful! {
        #[derive(Deserialize)]
        struct Wolf;
        stack;
        state Run { component pace: u8 = 1; }
        state Sit;
    }
    assert!(postcard::from_bytes::<Wolf>(&[1, 1, 0, 1, 1]).unwrap().is_suspended(WolfState::Run));
}
