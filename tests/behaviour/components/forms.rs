//! Components together with the rest of the language.

use std::fmt::Debug;

use fsm_runtime::{Provide, StateMachine, stateful};

use super::fixtures::{Recorder, Shield, Speed};

#[test]
fn a_derived_machine_syncs_before_it_starts() {
    #[derive(Default, StateMachine)]
    #[machine(
        fn init(&mut self) { self.started = true; }
        state Closed { component bolt: Shield = Shield(self.strength); }
    )]
    struct Door {
        #[state]
        state: DoorMachine,
        strength: i32,
        started: bool,
    }
    let (mut door, mut entity) = (Door { strength: 4, ..Door::default() }, Recorder::default());
    assert_eq!((entity.after(&mut door, &[]).as_str(), door.started), ("+Shield(4)", false));
    door.start();
    assert_eq!((entity.after(&mut door, &[]).as_str(), door.started), ("", true));
}

#[test]
fn a_machine_with_a_context_syncs_without_it() {
    stateful! {
        struct Cart;
        context slope: i32;
        state Parked { component brake: Shield = Shield(1); }
        state Rolling { field speed: i32 = slope * 2; component roll: Speed = Speed(self.speed); }
    }
    let (mut cart, mut entity) = (Cart::builder().start_in(Cart::Rolling).build(), Recorder::default());
    cart.sync(&mut entity);
    cart.start(3);
    cart.sync(&mut entity);
    assert_eq!(entity.edits(), "+Shield(1) -Shield +Speed(6)");
}

#[test]
fn within_a_step_sync_sees_the_states_that_are_still_active() {
    stateful! {
        struct Actor;
        state First {
            component walk: Speed = Speed(1);
            fn act(&mut self, entity: &mut Recorder) {
                self.goto(Second);
                self.sync(entity);
            }
        }
        state Second { component shield: Shield = Shield(2); }
    }
    let (mut actor, mut entity) = (Actor::new(), Recorder::default());
    actor.act(&mut entity);
    assert_eq!(entity.edits(), "+Speed(1)");
    assert_eq!(entity.after(&mut actor, &[]), "-Speed +Shield(2)");
}

#[test]
fn a_helper_that_changes_the_state_during_a_sync_is_caught_up_with() {
    stateful! {
        struct Actor;
        #[on_remove(walk)]
        fn stop(&mut self, _old: Speed) { self.faint(); }
        state First { component walk: Speed = Speed(1); }
        state Second(power: i32 = 2) { component shield: Shield = Shield(self.power); }
        state Third { component crawl: Speed = Speed(3); }
    }
    impl Actor {
        fn faint(&mut self) {
            self.goto(Self::Third);
        }
    }
    let (mut actor, mut entity) = (Actor::new(), Recorder::default());
    entity.after(&mut actor, &[]);
    assert_eq!(entity.after(&mut actor, &[ActorState::Second]), "-Speed");
    assert_eq!(entity.after(&mut actor, &[]), "+Speed(3)");
}

#[test]
fn generics_reach_components() {
    stateful! {
        #[derive(Clone, PartialEq)]
        struct Carrier<'a, T: Clone, const N: usize> where T: Debug { cargo: &'a T }
        keep component load: [T; N] = std::array::from_fn(|_| self.cargo.clone());
        state Loaded { with load; component walk: Speed = Speed(1); }
        state Empty;
    }
    let (mut carrier, mut entity) = (Carrier::<_, 2>::new(&'x'), Recorder::default());
    assert_eq!(entity.after(&mut carrier, &[]), "+['x', 'x'] +Speed(1)");
    entity.set(['y', 'z']);
    entity.after(&mut carrier, &[CarrierState::Empty]);
    assert_eq!(entity.after(&mut carrier.clone(), &[CarrierState::Loaded]), "+['y', 'z'] +Speed(1)");
}

#[deny(private_bounds, private_interfaces)]
mod secretive {
    #[derive(Debug)]
    struct Secret;

    fsm_runtime::stateful! {
        pub struct Spy;
        state Hiding { keep component secret: Secret = Secret; }
    }
}

#[test]
fn a_public_machine_may_have_private_components() {
    let mut entity = Recorder::default();
    secretive::Spy::new().sync(&mut entity);
    assert_eq!(entity.edits(), "+Secret");
}

#[test]
fn a_replaced_sync_stays_on_its_trait() {
    stateful! {
        struct Player;
        fn sync(&self) -> &'static str { "over the network" }
        state Walking { component walk: Speed = Speed(1); }
    }
    let (mut player, mut entity) = (Player::new(), Recorder::default());
    assert_eq!(player.sync(), "over the network");
    Provide::sync(&mut player, &mut entity);
    player.detach(&mut entity);
    assert_eq!(entity.edits(), "+Speed(1) -Speed");
}

#[test]
fn providers_beyond_the_first_byte_of_the_record_work_behind_a_macro() {
    macro_rules! gears {
        ($($state:ident $speed:expr),*) => {
            stateful! {
                struct Gearbox;
                $(state $state { component gear: Speed = Speed($speed); })*
                state Parked { component r#box: Shield = Shield(0); }
            }
        };
    }
    gears!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9);
    let (mut gearbox, mut entity) = (Gearbox::new(), Recorder::default());
    assert_eq!(entity.after(&mut gearbox, &[GearboxState::Parked]), "+Shield(0)");
    assert_eq!(entity.after(&mut gearbox, &[GearboxState::J]), "-Shield +Speed(9)");
    for (speed, gear) in GearboxState::ALL[..10].iter().enumerate() {
        assert_eq!(entity.after(&mut gearbox, &[*gear, *gear]), format!("-Speed +Speed({speed})"));
    }
}

// With `tracing` the queue holds pointers, whose padding hides the record.
#[cfg(not(feature = "tracing"))]
#[test]
fn the_record_of_up_to_eight_providers_takes_three_bytes() {
    stateful! {
        struct Plain;
        state Up;
        state Down;
    }
    stateful! {
        struct Providing;
        state Up { component walk: Speed = Speed(1); }
        state Down { component shield: Shield = Shield(1); }
    }
    assert_eq!(size_of_val(&Providing::new()) - size_of_val(&Plain::new()), 3);
}
