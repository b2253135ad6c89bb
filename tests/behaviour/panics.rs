//! After any panic a machine is in the old states or the new, and can be used.

use fsm_runtime::stateful;

use crate::panic_message;

fn trip(fault: &str, at: &str) -> u8 {
    assert!(fault != at, "fault in {at}");
    0
}

stateful! {
    struct Vault { fault: &'static str = "", echoes: u32 = 0 }
    events { Cycle, Echo }

    on Echo => { self.echoes += 1; }
    fn on_transition(&mut self) { trip(self.fault, "on_transition"); }

    state Open(turn: u8 = 0) {
        keep field gold: Vec<u8> = vec![1];
        on Cycle if trip(self.fault, "guard") == 0 => Open(self.turn + 1 + trip(self.fault, "argument")) {
            self.send(Echo);
            trip(self.fault, "action");
        }
        fn on_exit(&mut self) { trip(self.fault, "on_exit"); }
        fn on_enter(&mut self) { trip(self.fault, "on_enter"); }
        state Inner { field _lock: u8 = trip(self.fault, "initialiser"); }
    }
}

#[test]
fn the_states_change_all_at_once_and_requests_are_dropped() {
    let faults = [
        ("guard", 0),
        ("on_exit", 0),
        ("action", 0),
        ("argument", 0),
        ("on_transition", 0),
        ("initialiser", 0),
        ("on_enter", 1),
    ];
    for (fault, turn) in faults {
        let mut vault = Vault::new();
        vault.as_open_mut().unwrap().gold.push(2);
        vault.fault = fault;
        assert_eq!(panic_message(|| vault.send(VaultEvent::Cycle)), format!("fault in {fault}"));
        assert_eq!(vault.as_open().map(|open| (open.turn, &open.gold[..])), Some((turn, &[1, 2][..])), "{fault}");
        vault.fault = "";
        vault.send(VaultEvent::Cycle);
        assert_eq!((vault.as_open().unwrap().turn, vault.echoes), (turn + 1, 1), "{fault}");
    }
}

#[test]
fn a_field_that_panics_as_it_is_dropped_leaves_the_new_state() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("boom");
        }
    }
    stateful! {
        struct Plain;
        state Armed { field _bomb: Bomb = Bomb; }
        state Safe;
    }
    stateful! {
        struct Keeper;
        state Armed { field _bomb: Bomb = Bomb; keep field _count: u8 = 0; }
        state Safe;
    }
    let (mut plain, mut keeper) = (Plain::new(), Keeper::new());
    assert_eq!([panic_message(|| plain.goto(Plain::Safe)), panic_message(|| keeper.goto(Keeper::Safe))], ["boom"; 2]);
    assert_eq!((plain.state(), keeper.state()), (PlainState::Safe, KeeperState::Safe));
}

stateful! {
    struct Chain { rest: u32 = 0 }
    events { Pull, Spin }
    queue 1;

    on Spin => { self.send(Spin); }

    state Slack { fn flood(&mut self) { self.send(Pull); self.send(Pull); } on Pull => Left; }
    state Left { fn on_enter(&mut self) { if self.rest > 0 { self.rest -= 1; self.goto(Right) } } }
    state Right { fn on_enter(&mut self) { self.rest -= 1; self.goto(Left) } }
}

#[test]
fn a_full_queue_names_the_machine_and_the_setting() {
    let mut chain = Chain::new();
    let expected =
        "the queue of `Chain` is full: a step made more requests than `queue 1;` allows. Write `queue 2;` or more";
    assert_eq!((panic_message(|| chain.flood()), chain.state()), (expected.to_owned(), ChainState::Slack));
}

#[test]
fn a_long_chain_is_fine_and_an_endless_one_names_only_its_loop() {
    let mut chain = Chain::builder().rest(999_998).build();
    chain.send(ChainEvent::Pull);
    assert_eq!(chain.rest, 0);
    let mut chain = Chain::builder().rest(1_000_002).build();
    let message = panic_message(|| chain.send(ChainEvent::Pull));
    assert!(message.contains("`Left`") && message.contains("`Right`") && !message.contains("Slack"), "{message}");
}

#[test]
fn events_that_send_each_other_are_a_loop_too() {
    let mut chain = Chain::new();
    assert!(panic_message(|| chain.send(ChainEvent::Spin)).contains("endless"));
    chain.send(ChainEvent::Pull);
    assert_eq!(chain.state(), ChainState::Left);
}

#[test]
fn a_panic_caught_within_a_step_leaves_that_step_intact() {
    stateful! {
        struct Net;
        state High {
            fn slip(&mut self) { panic!("slip"); }
            fn cross(&mut self) { self.goto(Low); panic_message(|| self.slip()); assert!(self.is(High)); }
        }
        state Low;
    }
    let mut net = Net::new();
    net.cross();
    assert_eq!(net.state(), NetState::Low);
}
