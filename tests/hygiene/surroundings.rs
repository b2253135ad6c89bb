//! Machines in functions and in `macro_rules!`, and `#[cfg]` on every kind of item.

use machines::{stateful, Outcome, StateMachine};

use crate::everything::{Bucket, BucketState, Knight, KnightEvent, KnightState, Light, LightEvent, Signal};

#[test]
fn the_machines_without_a_prelude_run() {
    let (mut knight, mut log) = (Knight::new(9), 0);
    assert_eq!(knight.send(KnightEvent::Jump, &mut log, 1), Outcome::Transitioned);
    knight.update(&mut log, 2);
    knight.tick(4, &mut log, 3);
    assert_eq!((knight.state(), log), (KnightState::Standing, 3));
    let mut bucket = Bucket::of('x');
    assert_eq!((bucket.send(Signal::Tip), bucket.state()), (Outcome::Transitioned, BucketState::Empty));
    assert_eq!(Light::INITIAL.output(LightEvent::Some), 1);
}

macro_rules! limited {
    ($(#[$meta:meta])* $vis:vis $name:ident: $kind:ty = $limit:expr, $event:ident => $target:ident, $($items:tt)*) => {
        stateful! {
            $(#[$meta])*
            $vis struct $name { count: $kind = $limit * 2 }
            events { $event, Reset }
            state Counting {
                field step: $kind = 1;
                on $event if self.count >= $limit * 3 => $target;
                on $event => { self.count += self.step; }
            }
            $($items)*
        }
    };
}

#[test]
fn a_machine_may_be_pieced_together_from_two_places() {
    limited! {
        #[derive(Clone)] pub(crate) Meter: u8 = 1 + 1, Bump => Full,
        state Full {
            field spare: u8 = self.count;
            on Reset if self.spare > 0 => Counting { self.count = self.spare - 6; }
        }
    }
    let mut meter = Meter::new().clone();
    let mut send = |event| (meter.send(event), meter.count).1;
    assert_eq!([MeterEvent::Bump, MeterEvent::Bump, MeterEvent::Bump, MeterEvent::Reset].map(&mut send), [5, 6, 6, 0]);
}

#[test]
fn cfg_works_on_every_kind_of_item() {
    stateful! {
        #[cfg_attr(test, derive(Clone))]
        struct Build { #[cfg(not(test))] gone: Missing, #[cfg(test)] kept: u8 = 1 }
        #[cfg(not(test))] context nothing: &Missing;
        #[cfg(not(test))] clock Missing;
        #[cfg(not(test))] component part: Missing = missing();
        events { #[cfg(not(test))] Gone(Missing), Next }
        #[cfg(not(test))] initial state Gone { field x: Missing = missing(); }
        state First(#[cfg(not(test))] gone: Missing, kept: u8 = 2) {
            #[cfg(not(test))] on Gone => Gone;
            #[cfg(not(test))] with part;
            #[cfg(not(test))] after 1 => Gone;
            #[cfg(all(test, not(any())))] on Next => Second;
            #[cfg(not(test))] fn sum(&self) -> Missing { missing() }
            #[cfg(test)] fn sum(&self, #[cfg(not(test))] gone: Missing) -> u8 { self.kept }
        }
        state Second { fn sum(&self) -> u8 { self.kept } }
    }
    #[cfg(test)]
    #[derive(Clone, Copy, StateMachine)]
    #[machine(crate = machines; events { Next, #[cfg(not(test))] Gone } #[cfg(not(test))] on Gone => Gone;)]
    enum Table {
        #[cfg(not(test))]
        Gone,
        #[cfg_attr(test, on(Next => Second))]
        First,
        Second,
    }
    let mut build = Build::new().clone();
    assert_eq!((build.sum(), build.send(BuildEvent::Next), build.sum()), (2, Outcome::Transitioned, 1));
    assert_eq!((BuildState::COUNT, Table::COUNT, Table::INITIAL.next(TableEvent::Next).name()), (2, 2, "Second"));
}

#[test]
fn the_users_names_are_not_the_macros() {
    const fn event() -> u8 {
        1
    }
    const fn rule() -> u8 {
        2
    }
    #[derive(Default, StateMachine)]
    #[machine(
        crate = machines;
        events { Go }
        context target: u8, dt: u8, state: u8;
        state Only {
            field given: u8 = event();
            on Go if rule() > target => { self.sum = self.given + dt + state; }
            after 1.0 => {}
        }
    )]
    struct Names {
        #[state]
        machine: NamesMachine,
        sum: u8,
    }
    let mut names = Names::default();
    assert_eq!((names.send(NamesEvent::Go, 1, 10, 100), names.sum), (Outcome::Handled, 111));
}
