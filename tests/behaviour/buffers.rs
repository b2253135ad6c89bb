//! `buffer`: events that come too early.

use std::hash::{BuildHasher, RandomState};

use fsm_runtime::chart::Buffering;
use fsm_runtime::{Outcome, StateMachine, stateful};

use crate::panic_message;

stateful! {
    #[derive(Debug, Clone, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    #[cfg_attr(feature = "bevy", derive(bevy_reflect::Reflect))]
    struct Cook { served: Vec<String> = Vec::new() }
    events { Order(String), Rush(String, u32), Close }
    clock u32;

    on Close => Closed;
    state Ready { on Order(dish) | Rush(dish, _) => Cooking { self.served.push(dish); } }
    state Cooking {
        buffer Order(dish) if !dish.is_empty();
        buffer Rush(_, patience) for patience;
        after 10 => Ready;
    }
    state Closed { after 1 => Ready; }
}

fn cook_with(orders: impl IntoIterator<Item = CookEvent>) -> Cook {
    let mut cook = Cook::new();
    cook.goto(Cook::Cooking);
    orders.into_iter().for_each(|order| assert_eq!(cook.send(order), Outcome::Queued));
    cook
}

fn order(dish: impl ToString) -> CookEvent {
    CookEvent::Order(dish.to_string())
}

fn rush(dish: &str, patience: u32) -> CookEvent {
    CookEvent::Rush(dish.to_owned(), patience)
}

#[test]
fn any_number_come_back_oldest_first() {
    let mut cook = cook_with((0..50).map(order));
    assert_eq!((cook.can(order("soup")), cook.send(order(""))), (false, Outcome::Ignored));
    cook.tick(500);
    assert_eq!(cook.served, (0..50).map(|dish| dish.to_string()).collect::<Vec<_>>());
}

#[test]
fn one_that_is_kept_again_has_its_first_deadline() {
    let mut cook = cook_with([order("stew"), rush("late", 19), rush("just", 20), order("pie")]);
    cook.tick(100);
    assert_eq!(cook.served, ["stew", "just", "pie"]);
}

#[test]
fn one_that_no_active_state_buffers_is_dropped() {
    let mut cook = cook_with([order("stew")]);
    cook.send(CookEvent::Close);
    cook.tick(100);
    assert_eq!((cook.served.len(), cook.state()), (0, CookState::Ready));
}

#[test]
fn they_count_in_clones_comparisons_hashes_and_debug() {
    let hasher = RandomState::new();
    let cooks = [vec![], vec![order("a")], vec![order("b")], vec![rush("a", 5)]].map(cook_with);
    for (position, cook) in cooks.iter().enumerate() {
        let same = |other: &Cook| {
            let by_debug = format!("{other:?}") == format!("{cook:?}");
            [other == cook, hasher.hash_one(other) == hasher.hash_one(cook), by_debug]
        };
        assert_eq!(same(&cook.clone()), [true; 3]);
        assert!(cooks[..position].iter().all(|other| same(other) == [false; 3]));
    }
}

#[cfg(feature = "serde")]
#[test]
fn they_are_saved() {
    let mut cook = cook_with((0..6).map(order).chain([rush("tea", 90)]));
    cook.tick(3);
    assert_eq!(serde_json::from_str::<Cook>(&serde_json::to_string(&cook).unwrap()).unwrap(), cook);
    assert_eq!(postcard::from_bytes::<Cook>(&postcard::to_allocvec(&cook).unwrap()).unwrap(), cook);
}

#[cfg(feature = "bevy")]
#[test]
fn they_are_reflected() {
    use bevy_reflect::{FromReflect, PartialReflect};
    for count in [2, 9] {
        let cook = cook_with((0..count).map(order).chain([rush("tea", 90)]));
        assert_eq!(cook.reflect_clone().unwrap().downcast_ref(), Some(&cook));
        assert_eq!(Cook::from_reflect(&cook), Some(cook));
    }
}

#[test]
fn a_window_of_whole_frames_holds_on_a_float_clock() {
    stateful! {
        struct Hopper { fall: f32, jumps: u32 = 0 }
        events { Jump }
        state Falling { buffer Jump for 0.1; after self.fall => Standing; }
        state Standing { on Jump => { self.jumps += 1; } }
    }
    for rate in [30, 60, 120, 240] {
        let jumps = [rate / 10, rate / 10 + 1].map(|frames| {
            let mut hopper = Hopper::new(frames as f32 / rate as f32);
            hopper.send(HopperEvent::Jump);
            (0..rate).for_each(|_| hopper.tick(1.0 / rate as f32));
            hopper.jumps
        });
        assert_eq!(jumps, [1, 0], "at {rate} Hz");
    }
}

#[test]
fn a_transition_in_any_region_goes_first_and_a_buffer_hides_those_further_out() {
    stateful! {
        struct Mech { log: Vec<&'static str> = Vec::new() }
        events { Fire, Dash, Cool }
        region Legs {
            on Dash => { self.log.push("dash"); }
            state Stuck { buffer Fire | Dash; on Cool => Free; }
            state Free;
        }
        region Arms { on Fire => { self.log.push("fire"); } }
    }
    let mut mech = Mech::new();
    let outcomes = [MechEvent::Dash, MechEvent::Fire, MechEvent::Cool].map(|event| mech.send(event));
    assert_eq!(outcomes, [Outcome::Queued, Outcome::Handled, Outcome::Transitioned]);
    assert_eq!(mech.log, ["fire", "dash"]);
}

#[test]
fn it_outlasts_a_state_that_is_only_passed_through_and_goes_before_a_queued_event() {
    #[derive(StateMachine, Default)]
    #[machine(
        events { Call(u8), Wake }
        context is_deaf: bool;
        state Asleep { buffer Call(_) if !is_deaf; on Wake => Stirring { self.send(Call(2)); } }
        state Stirring { sequence { wait until true; } done => Awake; }
        state Awake { sequence { loop { wait on Call(who); self.heard.push(who); } } }
    )]
    struct Porter {
        heard: Vec<u8>,
        #[state]
        state: PorterMachine,
    }
    let mut porter = Porter::default();
    porter.send(PorterEvent::Call(1), false);
    porter.send(PorterEvent::Wake, false);
    assert_eq!(porter.heard, [1, 2]);
}

#[test]
fn a_copy_machine_has_the_room_of_its_queue() {
    stateful! {
        #[derive(Clone, Copy)]
        struct Box;
        events { Coin }
        queue 2;
        state Shut { buffer Coin; }
    }
    let mut shut = Box::new();
    let message = panic_message(|| (0..3).for_each(|_| _ = shut.send(BoxEvent::Coin)));
    assert!(message.contains("`queue 4;`"), "{message}");
}

#[test]
fn the_chart_and_its_diagram_show_it() {
    let kept: Vec<_> = Cook::CHART.transitions.iter().filter_map(|row| row.buffer).collect();
    assert_eq!(kept, [Buffering::Open, Buffering::For("patience")]);
    assert!(Cook::CHART.dot().to_string().contains("buffer Rush for patience"));
}
