//! Patterns, guards, actions, `can`, priority, and `TABLE` and `CHART`.

use fsm_runtime::chart::{History, Trigger};
use fsm_runtime::{Outcome, stateful};

stateful! {
    struct Shop {
        gold: u32 = 5, bag: Vec<String> = Vec::new(), unknown: Vec<ShopEvent> = Vec::new(), offer: Option<u32> = None
    }

    #[derive(Debug, PartialEq)]
    events { Buy(String, u32), Sell { item: String, price: u32 }, Gift(String), Haggle(u32), Leave }
    priority Leave > Buy;

    on Leave => Street;
    on other => { self.unknown.push(other); }

    state Counter {
        on Buy(mut item, price) if price <= self.gold => { item.push('!'); self.gold -= price; self.bag.push(item); }
        on Sell { price: 0, .. } => {}
        on Sell { item, price } if self.bag.contains(&item) => { self.gold += price; }
        on Haggle(bid @ 1..=9) if let Some(offer) = self.offer && bid < offer => Street;
        on Haggle(bid) => Street {
            if bid == 0 { return; }
            self.offer = Some(bid);
        }
        on Gift(ref note) if note.is_empty() => { self.send(Sell { item: note.clone(), price: 0 }); }
    }
    state Street { on Gift | Buy => Counter; }
}
use ShopEvent::{Buy, Gift, Haggle, Leave, Sell};

#[test]
fn patterns_and_guards_work_as_in_match() {
    let mut shop = Shop::new();
    let events =
        [Buy("axe".into(), 9), Buy("hat".into(), 2), Sell { item: "hat!".into(), price: 4 }, Gift(String::new())];
    assert_eq!(events.map(|event| shop.send(event)), [Outcome::Handled; 4]);
    assert_eq!((shop.gold, shop.bag, shop.unknown), (7, vec!["hat!".to_owned()], vec![Buy("axe".into(), 9)]));
}

#[test]
fn return_ends_the_action_and_not_the_transition() {
    let mut shop = Shop::new();
    assert_eq!((shop.send(Haggle(0)), shop.state(), shop.offer), (Outcome::Transitioned, ShopState::Street, None));
}

#[test]
fn a_guard_may_be_an_if_let() {
    let mut shop = Shop::builder().offer(Some(5)).build();
    shop.send(Haggle(3));
    assert_eq!((shop.state(), shop.offer), (ShopState::Street, Some(5)));
}

#[test]
fn highest_ranks_unlisted_events_lowest_and_lets_the_first_win_a_tie() {
    assert_eq!(Shop::highest([Haggle(1), Gift("a".into())]), Some(Haggle(1)));
    assert_eq!(Shop::highest([Haggle(1), Buy("a".into(), 1), Leave, Buy("b".into(), 1)]), Some(Leave));
    assert_eq!(Shop::highest([]), None);
}

enum Input {
    Unheard,
    Press(char),
    Back,
    Quit,
}

stateful! {
    struct Menu { is_locked: bool = false }
    events Input;

    state Open {
        on Back if !self.is_locked => Closed;
        state List { on Press('\n') => Detail; fn cancel(&mut self) { self.send(Back); self.goto(Detail); } }
        state Detail { on Back => {} after 2.0 => reenter history Open; }
    }
    priority Quit;
    state Closed { when self.is_locked => Open; on _ => List; }
}

#[test]
fn can_says_what_send_would_do_and_changes_nothing() {
    let mut menu = Menu::new();
    let enter = Input::Press('\n');
    assert!(menu.can(Input::Back) && menu.can(&enter) && menu.can(enter));
    assert!(!menu.can(Input::Press('x')) && !menu.can(Input::Unheard));
    menu.is_locked = true;
    assert_eq!((menu.can(Input::Back), menu.state()), (false, MenuState::List));
    assert!(matches!(Menu::highest([Input::Back, Input::Quit]), Some(Input::Quit)));
    menu.cancel();
    assert_eq!(menu.state(), MenuState::Detail);
}

#[test]
fn the_table_has_the_first_transition_tried_with_events_in_order_of_mention() {
    use MenuState::{Closed, Detail, List, Open};
    const TABLE: [[MenuState; 3]; 4] = Menu::TABLE;
    assert_eq!(Menu::CHART.events, ["Back", "Press", "Quit"]);
    assert_eq!(TABLE, [[Closed, Open, Open], [Closed, Detail, List], [Detail; 3], [List; 3]]);
}

#[test]
fn the_chart_lists_states_transitions_and_gotos() {
    let about = MenuState::ALL.map(<Menu as fsm_runtime::StateMachine>::describe);
    assert_eq!(about.map(|state| state.has_children), [true, false, false, false]);
    let states: Vec<_> = Menu::CHART.states.iter().map(|state| (state.name, state.parent, state.is_initial)).collect();
    assert_eq!(
        states,
        [("Open", None, true), ("List", Some(0), true), ("Detail", Some(0), false), ("Closed", None, false)]
    );
    let rows: Vec<_> =
        Menu::CHART.transitions.iter().map(|row| (row.source, row.trigger, row.guard, row.target)).collect();
    let expected = [
        (Some(0), Trigger::Event(0), Some("!self.is_locked"), Some(3)),
        (Some(1), Trigger::Event(1), None, Some(2)),
        (Some(2), Trigger::Event(0), None, None),
        (Some(2), Trigger::After("2.0"), None, Some(0)),
        (Some(3), Trigger::When, Some("self.is_locked"), Some(0)),
        (Some(3), Trigger::AnyEvent, None, Some(1)),
        (Some(1), Trigger::Goto("cancel"), None, Some(2)),
    ];
    assert_eq!(rows, expected);
    assert_eq!(
        (Menu::CHART.transitions[3].reenter, Menu::CHART.transitions[3].history),
        (true, Some(History::Shallow))
    );
}

#[test]
fn fieldless_events_have_names_and_numbers_and_may_derive_them_again() {
    stateful! {
        struct Bell;
        #[derive(Debug, Clone, Default)]
        events { Ring, #[default] Hush }
        state Still;
    }
    assert_eq!(BellEvent::ALL.map(|event| event.to_string()), ["Ring", "Hush"]);
    assert_eq!((BellEvent::from_index(1), BellEvent::from_index(2)), (Some(BellEvent::default()), None));
    assert_eq!(Bell::new().send(BellEvent::from_name("Ring").unwrap()), Outcome::Ignored);
}
