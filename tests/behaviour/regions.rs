//! What the random charts do not cover of regions and history: payloads, fields and sizes.

use fsm_runtime::stateful;

#[derive(Debug, PartialEq)]
struct Unique(u8);

stateful! {
    #[derive(Debug)]
    struct Duo { taken: Vec<Unique> = Vec::new() }
    events { Give(Unique), Rest }

    region Hands {
        state Open { on Give(gift) => Closed { self.taken.push(gift); } }
        state Closed { field grip: u8 = 3; }
    }
    region Face {
        state Blank { on Give(gift) if gift.0 > 1 => Smiling; }
        state Smiling;
    }
    region Feet;
}

#[test]
fn an_event_needs_no_clone_while_only_one_region_takes_its_payload() {
    let mut duo = Duo::new();
    duo.send(DuoEvent::Give(Unique(2)));
    assert_eq!((duo.state(), duo.is(DuoState::Smiling), &duo.taken[..]), (DuoState::Closed, true, &[Unique(2)][..]));
    assert_eq!(format!("{:?}", duo.state), "[Hands > Closed { grip: 3 }, Face > Smiling, Feet]");
}

#[test]
fn each_region_that_takes_a_payload_gets_its_own() {
    stateful! {
        struct Echo { heard: Vec<String> = Vec::new() }
        #[derive(Clone)]
        events { Shout(String) }
        on Shout(word) => { self.heard.push(word + " outside"); }
        region Cave { on Shout(word) => { self.heard.push(word + " in the cave"); } }
        region Field;
    }
    let mut echo = Echo::new();
    echo.send(EchoEvent::Shout("hey".into()));
    assert_eq!(echo.heard, ["hey in the cave", "hey outside"]);
}

stateful! {
    struct Player;
    events { Pause, Shallow, Deep }

    state Paused { on Shallow => history Playing; on Deep => deep history Playing; }
    state Playing {
        on Pause => Paused;
        state Walking;
        #[allow(unreachable_state)]
        state Riding(speed: u8 = 1) {
            keep field miles: u8 = 0;
            state Trot;
            state Gallop;
        }
    }
}

#[test]
fn history_restores_states_but_only_kept_fields() {
    use PlayerEvent::{Deep, Pause, Shallow};
    let mut player = Player::new();
    player.send(Deep);
    assert_eq!(player.state(), PlayerState::Walking);
    player.goto(Player::Riding(9));
    player.goto(Player::Gallop);
    player.as_riding_mut().unwrap().miles = 4;
    let seen = [Deep, Shallow, Deep].map(|resume| {
        player.send(Pause);
        player.send(resume);
        player.state()
    });
    assert_eq!(seen, [PlayerState::Gallop, PlayerState::Trot, PlayerState::Trot]);
    assert_eq!(player.as_riding().map(|riding| (riding.speed, riding.miles)), Some((1, 4)));
}

#[test]
fn the_modifiers_are_keywords_only_before_another_name() {
    stateful! {
        struct Book;
        events { Turn }
        state Cover { on Turn => history; }
        state history { on Turn => deep; }
        state deep { on Turn => reenter reenter; }
        state reenter;
    }
    let mut book = Book::new();
    let seen = [BookEvent::Turn; 3].map(|event| (book.send(event), book.state().name()).1);
    assert_eq!(seen, ["history", "deep", "reenter"]);
}
