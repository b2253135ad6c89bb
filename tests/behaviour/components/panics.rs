//! After a panic in the user's code, the next `sync` does the rest.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_runtime::stateful;

use super::fixtures::{Badge, Recorder, Shield, Speed};

stateful! {
    struct Fragile { breaks_in: &'static str = "" }

    keep component shield: Shield = Shield(2);
    component walk: Speed = Speed(self.survive("value"));
    keep component badge: Badge = Badge(3);

    #[on_remove(walk)]
    fn forget(&mut self, _old: Speed) { self.survive("on_remove"); }

    fn survive(&self, place: &str) -> i32 {
        assert_ne!(self.breaks_in, place);
        1
    }

    state Bare;
    state Dressed { with shield, walk, badge; }
    state Outer {
        fn on_enter(&mut self) { self.survive("on_enter"); }
        state Inner {
            field speed: i32 = { assert_ne!(self.breaks_in, "field"); 6 };
            component dash: Speed = Speed(self.speed);
        }
    }
}
use FragileState::*;

fn break_in(place: &'static str, machine: &mut Fragile, work: impl FnOnce(&mut Fragile)) {
    machine.breaks_in = place;
    assert!(catch_unwind(AssertUnwindSafe(|| work(machine))).is_err());
    machine.breaks_in = "";
}

fn worn() -> (Fragile, Recorder) {
    let (mut machine, mut entity) = (Fragile::new(), Recorder::default());
    entity.after(&mut machine, &[Dressed]);
    entity.set(Shield(20));
    entity.set(Badge(30));
    machine.goto(Bare);
    (machine, entity)
}

#[test]
fn in_a_value() {
    let (mut machine, mut entity) = worn();
    entity.after(&mut machine, &[]);
    machine.goto(Dressed);
    break_in("value", &mut machine, |machine| machine.sync(&mut entity));
    assert_eq!(entity.edits(), "+Shield(20)");
    assert_eq!(entity.after(&mut machine, &[]), "+Speed(1) +Badge(30)");
}

#[test]
fn in_on_remove() {
    let (mut machine, mut entity) = worn();
    break_in("on_remove", &mut machine, |machine| machine.sync(&mut entity));
    assert_eq!(entity.edits(), "-Shield -Speed");
    assert_eq!(entity.after(&mut machine, &[]), "-Badge");
    assert_eq!(entity.after(&mut machine, &[Dressed]), "+Shield(20) +Speed(1) +Badge(30)");
}

#[test]
fn in_a_resync() {
    let (mut machine, mut entity) = worn();
    entity.set(Speed(5));
    break_in("on_remove", &mut machine, |machine| machine.resync(&mut entity));
    entity.edits();
    entity.lose::<Badge>();
    assert_eq!(entity.after(&mut machine, &[Dressed]), "+Shield(20) +Speed(1) +Badge(3)");
}

#[test]
fn an_entry_whose_hook_panics_still_renews_providers() {
    let (mut machine, mut entity) = (Fragile::new(), Recorder::default());
    entity.after(&mut machine, &[Outer]);
    break_in("on_enter", &mut machine, |machine| machine.goto(Outer));
    assert_eq!(entity.after(&mut machine, &[]), "-Speed +Speed(6)");
}

#[test]
fn an_entry_that_never_happened_renews_nothing() {
    let (mut machine, mut entity) = (Fragile::new(), Recorder::default());
    entity.after(&mut machine, &[Outer]);
    break_in("field", &mut machine, |machine| machine.goto(Outer));
    assert_eq!(entity.after(&mut machine, &[]), "");
}
