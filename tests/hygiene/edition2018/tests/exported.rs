//! A mixin from another crate.
#![deny(warnings)]

machines::stateful! {
    struct Boar;
    context log: &mut i64;
    clock u32;
    state Angry { mixin fsm_hygiene_2018::everything::Frenzy(Charging, Calm); }
    state Calm;
}

#[test]
fn an_exported_mixin_is_found_by_its_path() {
    let (mut boar, mut log) = (Boar::new(), 0);
    boar.tick(2, &mut log);
    assert_eq!((boar.state(), log), (BoarState::Calm, 1));
}
