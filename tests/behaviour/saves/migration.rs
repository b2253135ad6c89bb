//! Old saves in machines that have changed.

use serde::{Deserialize, Serialize};
use serde_json::{json, to_value};

use super::formats::{through_all, through_json, through_text};

/// Declares a version of a machine.
macro_rules! version {
    ($name:ident $($items:tt)*) => {
        fsm_runtime::stateful! {
            #[derive(Debug, Serialize, Deserialize)]
            struct $name { fired: String = String::new() }
            clock u32;
            $($items)*
        }
    };
}

version!(Plain state Idle; state Busy;);

fn busy() -> Plain {
    Plain::builder().start_in(Plain::Busy).build()
}

#[test]
fn a_state_may_gain_a_timer_whose_delay_is_evaluated_at_the_next_tick() {
    version!(Timed state Busy { after 3 + self.fired.len() as u32 => Idle; } state Idle;);
    for mut timed in through_text::<Timed>(&busy()) {
        timed.fired.push_str("ab");
        timed.tick(4);
        assert_eq!(timed.state(), TimedState::Busy);
        timed.tick(1);
        assert_eq!(timed.state(), TimedState::Idle);
    }
}

#[test]
fn a_state_may_gain_children_regions_and_history() {
    version!(Grown
        events { Back }
        state Idle { on Back => deep history Busy; }
        state Busy {
            region Hands { state Carrying(pub load: u8 = 4); }
            region Feet { #[allow(unreachable_state)] state Running; initial state Walking; }
            on Back => Idle;
        }
    );
    for grown in through_text::<Grown>(&busy()) {
        let active: Vec<_> = grown.active().map(GrownState::name).collect();
        assert_eq!(active, ["Busy", "Hands", "Carrying", "Feet", "Walking"]);
        assert_eq!(grown.as_carrying().unwrap().load, 4);
    }
}

#[test]
fn a_state_may_gain_kept_fields_whether_or_not_it_is_active() {
    version!(One state Idle { keep field naps: u8 = 1; } state Busy;);
    version!(Two
        state Idle { pub keep field naps: u8 = 9; pub keep field dreams: u8 = 2; }
        state Busy { pub keep field jobs: u8 = 3; }
    );
    let mut old = One::new();
    old.goto(One::Busy);
    for mut new in through_text::<Two>(&old) {
        assert_eq!(new.as_busy().unwrap().jobs, 3);
        new.goto(Two::Idle);
        assert_eq!(new.as_idle().map(|idle| (idle.naps, idle.dreams)), Some((1, 2)));
    }
}

#[test]
fn a_machine_may_lose_fields_clocks_history_and_kept_values() {
    version!(Rich
        events { Back }
        state Idle { keep field naps: u8 = 1; state Dozing; on Back => Busy; }
        state Busy(effort: u8 = 2) { after 9 => history Idle; }
    );
    version!(Poor state Idle { state Dozing; } state Busy;);
    let mut rich = Rich::new();
    rich.send(RichEvent::Back);
    assert_eq!(through_text::<Poor>(&rich).map(|poor| poor.state()), [PoorState::Busy; 2]);
}

#[test]
fn timers_keep_their_own_delays_when_others_come_go_or_move() {
    version!(Old
        state Busy {
            after 1 => { self.fired.push('a'); }
            after 4 + self.fired.len() as u32 => { self.fired.push('b'); }
            after 5 => { self.fired.push('x'); }
            after 7 => Idle;
        }
        state Idle;
    );
    version!(Later
        state Busy {
            after 9 => Idle;
            after 1 if self.fired.len() < 9 => { self.fired.push('n'); }
            after 4+self.fired.len() as u32 => { self.fired.push('b'); }
            after 1 => { self.fired.push('a'); }
            after 6 => { self.fired.push('m'); }
        }
        state Idle;
    );
    let mut old = Old::new();
    old.tick(2);
    for mut new in through_text::<Later>(&old) {
        let frames = [3, 4, 5, 6].map(|_| {
            new.tick(1);
            new.fired.clone()
        });
        assert_eq!(frames, ["an", "anb", "anb", "anbm"]);
        new.tick(1);
        assert_eq!(new.state(), LaterState::Idle, "a pending delay outlives a change to its expression");
    }
}

#[test]
fn timers_that_are_written_alike_keep_their_order() {
    version!(Twins
        state Busy {
            after { self.fired.push('.'); self.fired.len() as u32 } => { self.fired.push('a'); }
            after { self.fired.push('.'); self.fired.len() as u32 } => { self.fired.push('b'); }
        }
    );
    let mut twins = Twins::new();
    twins.tick(1);
    for mut loaded in through_all::<Twins>(&twins) {
        loaded.tick(1);
        assert_eq!(loaded.fired, "..ab");
    }
}

#[test]
fn rename_and_alias_hold_wherever_a_state_is_named() {
    version!(Old
        events { Flip }
        state Out { region Way { state Far { keep field steps: u8 = 5; on Flip => In; } } }
        state In { on Flip => deep history Out; }
    );
    version!(Later
        events { Flip }
        #[serde(alias = "Out")]
        state Away {
            #[serde(rename = "Way")]
            region Path {
                #[allow(unreachable_state)]
                initial state Near;
                #[serde(alias = "Far")]
                #[allow(unreachable_state)]
                state Distant { #[serde(alias = "steps")] pub keep field paces: u8 = 0; on Flip => Home; }
            }
        }
        #[serde(rename = "In")]
        state Home { on Flip => deep history Away; }
    );
    let mut old = Old::new();
    assert_eq!(through_json::<Later>(&old).as_distant().unwrap().paces, 5);
    old.send(OldEvent::Flip);
    for mut new in through_text::<Later>(&old) {
        assert_eq!(to_value(&new).unwrap()["state"]["history"], json!({ "Way": "Distant" }));
        new.send(LaterEvent::Flip);
        assert_eq!(new.as_distant().unwrap().paces, 5);
    }
}

#[test]
fn default_works_on_a_field_and_on_a_state() {
    version!(ByField state Busy { #[serde(default)] pub field effort: u8 = 7; });
    version!(ByState
        #[serde(default, rename_all = "camelCase")]
        state Busy { pub field top_speed: u8 = 7; pub field letters: usize = self.fired.len() + 1; }
    );
    assert_eq!(through_json::<ByField>(&busy()).as_busy().unwrap().effort, 0);
    let loaded: ByState = through_json(&busy());
    let fields = json!({ "topSpeed": 7, "letters": 0 });
    assert_eq!(to_value(loaded).unwrap()["state"]["active"]["Busy"]["fields"], fields);
}

#[derive(Debug, Default, PartialEq)]
struct Socket(u8);

#[test]
fn skip_works_on_a_field_a_state_and_a_region() {
    version!(Client
        events { Pause }
        context _frame: u8;
        region Game {
            state Online {
                #[serde(skip)]
                state Dialling(#[serde(rename = "n")] line: Socket = Socket(1)) {
                    keep field spare: Socket = Socket(2);
                }
                on Pause => Offline;
            }
            state Offline(#[serde(skip)] pub last: Socket = Socket(3), pub tries: u8 = 4) {
                on Pause => history Online;
            }
        }
        #[serde(skip)]
        region Sound { state Silent(pub out: Socket = Socket(5)); #[allow(unreachable_state)] state Loud; }
    );
    let mut client = Client::new();
    let error = serde_json::to_string(&client).unwrap_err().to_string();
    assert!(error.contains("cannot be saved in `Dialling`"), "{error}");

    client.send(ClientEvent::Pause, 0);
    client.goto(Client::Loud, 0);
    let game = json!({ "active": { "Offline": { "fields": { "tries": 4 } } } });
    assert_eq!(to_value(&client).unwrap()["state"], json!({ "active": { "Game": game }, "history": {}, "kept": {} }));
    for loaded in through_all::<Client>(&client) {
        assert_eq!(loaded.as_offline().map(|offline| (&offline.last, offline.tries)), Some((&Socket(0), 4)));
        assert_eq!(loaded.as_silent().unwrap().out, Socket(5));
    }
}

#[test]
fn a_machine_that_gains_a_context_or_a_kept_component_does_not_start_again() {
    version!(Lent
        context _frame: u8;
        keep component speed: u8 = 1;
        fn init(&mut self) { self.fired.push('i'); }
        state Busy { with speed; }
    );
    for mut lent in through_text::<Lent>(&busy()) {
        lent.start(0);
        assert_eq!(lent.fired, "");
    }
}
