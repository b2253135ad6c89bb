//! Outside data lent to a machine.

use std::fmt::Write;

use fsm_runtime::{Receive, stateful};

struct Map<'a> {
    costs: &'a [u32],
}

stateful! {
    #[derive(Debug, Clone, PartialEq)]
    struct Scout { is_tired: bool = false }
    events { Walk(usize) }
    clock u32;
    context out: &mut dyn Write, map: &Map<'_>, day: u8;

    fn init(&mut self, out: &mut dyn Write, day: u8) { write!(out, "init on day {day};").unwrap(); }
    fn recall(&mut self, _out: &mut dyn Write, map: &Map<'_>, day: u8) { self.goto(Camp); self.tick(map.costs[0]); }

    when self.is_tired && day > 0 => Camp;

    state Camp {
        on Walk(to) if to < map.costs.len() => Trail(to) { write!(out, "off on day {day};").unwrap(); }
        fn on_enter(&mut self, _day: u8, out: &mut dyn Write) { write!(out, "camp;").unwrap(); }
    }
    state Trail(to: usize) {
        field cost: u32 = map.costs[self.to];
        after self.cost + u32::from(day) => Camp;
        fn on_enter(&mut self, out: &mut dyn Write) { write!(out, "trail of {};", self.cost).unwrap(); }
        fn stumble(&mut self) { self.is_tired = true; }
        fn hurry(&mut self, day: u8, by: u32, map: &Map<'_>, out: &mut dyn Write) {
            let can_walk = self.can(Walk(0));
            write!(out, "hurry {can_walk} on day {day};").unwrap();
            self.tick(by);
            self.try_goto(Camp).unwrap();
        }
    }
}

const MAP: Map<'static> = Map { costs: &[2, 7] };

#[test]
fn the_first_hooks_wait_for_the_context() {
    let (mut scout, mut out) = (Scout::new(), String::new());
    assert!(scout.can(ScoutEvent::Walk(1), &mut out, &MAP, 1) && !scout.can(ScoutEvent::Walk(2), &mut out, &MAP, 1));
    scout.send_with(ScoutEvent::Walk(1), (&mut out, &MAP, 1));
    assert_eq!(out, "init on day 1;camp;off on day 1;trail of 7;");
}

#[test]
fn start_in_waits_too_and_is_cloned_and_compared() {
    let (scout, mut out) = (Scout::builder().start_in(Scout::Trail(0)).build(), String::new());
    assert_ne!(scout, Scout::new());
    let mut clone = scout.clone();
    clone.start(&mut out, &MAP, 3);
    assert_eq!((&*out, clone.state()), ("init on day 3;trail of 2;", ScoutState::Trail));
}

fn on_the_trail() -> (Scout, String) {
    let mut scout = Scout::new();
    scout.goto(Scout::Trail(1), &mut String::new(), &MAP, 1);
    (scout, String::new())
}

#[test]
fn delays_see_the_context_of_the_entry() {
    let (mut scout, mut out) = on_the_trail();
    let seen = [7, 1].map(|dt| (scout.tick(dt, &mut out, &MAP, 50), scout.state()).1);
    assert_eq!(seen, [ScoutState::Trail, ScoutState::Camp]);
}

#[test]
fn a_method_without_the_context_leaves_when_to_the_next_step() {
    let (mut scout, mut out) = on_the_trail();
    scout.stumble();
    assert_eq!(scout.state(), ScoutState::Trail);
    scout.tick(0, &mut out, &MAP, 1);
    assert_eq!(scout.state(), ScoutState::Camp);
}

#[test]
fn calls_inside_the_macro_never_repeat_the_context() {
    let (mut scout, mut out) = on_the_trail();
    scout.hurry(2, 8, &MAP, &mut out);
    scout.recall(&mut out, &MAP, 2);
    assert_eq!(out, "hurry false on day 2;camp;camp;");
}

#[test]
fn a_request_made_in_a_step_without_the_context_is_not_lost() {
    stateful! {
        struct Courier;
        context parcels: &mut u8;
        state Waiting { fn improvise(&mut self) { self.set_out(); } }
        state Riding { fn on_enter(&mut self, parcels: &mut u8) { *parcels += 1; } }
        state Home;
    }
    impl Courier {
        fn set_out(&mut self) {
            self.goto(Courier::Riding, &mut 0);
        }
    }
    let (mut courier, mut parcels) = (Courier::new(), 0);
    courier.start(&mut parcels);
    courier.improvise();
    courier.goto(Courier::Home, &mut parcels);
    assert_eq!((parcels, courier.state()), (1, CourierState::Home));
}

#[test]
fn code_from_any_macro_sees_the_context_by_name() {
    macro_rules! enemy {
        ({ $($shared:tt)* } $($own:tt)*) => {
            stateful! {
                struct Bat;
                events { Hit, Echo(u8) }
                context sounds: &mut Vec<String>, volume: u8;
                on Hit => { sounds.push("hit".into()); $($shared)* sounds.push("done".into()); }
                $($own)*
            }
        };
    }
    enemy! {
        { let pitch = 2; sounds.push(format!("{volume}")); sounds.push(format!("{volume}:{pitch}")); }
        state Roost { on Echo(volume) if volume > 5 => Fly(volume); }
        state Fly(height: u8) {
            field speed: u8 = volume + self.height;
            on Echo(_) if volume > 0 => { sounds.push(self.speed.to_string()); }
        }
    }
    let (mut bat, mut sounds) = (Bat::new(), Vec::new());
    for event in [BatEvent::Hit, BatEvent::Echo(7), BatEvent::Echo(0)] {
        bat.send(event, &mut sounds, 1);
    }
    assert_eq!(sounds, ["hit", "1", "1:2", "done", "8"]);
    assert_eq!(bat.as_fly().unwrap().height, 7);
}

#[test]
fn a_first_initialiser_may_have_a_variable_named_like_the_context() {
    stateful! {
        struct Adder { base: u8 = { let step = 1; step + 1 } }
        context step: &u8;
        state Idle { field sums: Vec<u8> = vec![[self.base, 3].iter().map(|step| step * 2).sum()]; }
    }
    let mut adder = Adder::new();
    adder.goto(Adder::Idle, &9);
    assert_eq!(adder.as_idle().unwrap().sums, [10]);
}

#[test]
#[deny(unused_variables)]
fn a_context_that_only_a_request_needs_counts_as_used() {
    stateful! {
        struct Owl;
        context hoots: &mut u8;
        state Swoop { fn land(&mut self, hoots: &mut u8) { self.goto(Roost) } }
        state Roost { fn on_enter(&mut self, hoots: &mut u8) { *hoots += 1 } }
    }
    let mut hoots = 0;
    Owl::new().land(&mut hoots);
    assert_eq!(hoots, 1);
}
