//! `mixin!` and the item `mixin`.

use fsm_runtime::{StateMachine, mixin, stateful};

mod parts {
    use fsm_runtime::mixin;

    mixin! {
        /// Takes damage, and then goes back to `Home`.
        pub(crate) Mortal(Home, stun) {
            on Hit(damage) if damage >= self.hp => Dead { sounds.push("death"); }
            on Hit(damage) => Hurt(damage);
            state Hurt(by: i32) {
                fn on_enter(&mut self) { self.hp -= self.by; }
                after stun * 2 => Home;
            }
            state Dead { on _ => {} }
        }
    }

    mixin! {
        pub Swing(Raise, Strike, Next) {
            state Raise { after 1 => Strike; }
            state Strike { after 1 => Next; }
        }
    }
}

#[test]
fn a_mixin_uses_the_machines_fields_events_context_and_states() {
    stateful! {
        struct Bat { hp: i32 = 5 }
        events { Hit(i32) }
        context sounds: &mut Vec<&'static str>;
        clock u32;
        mixin parts::Mortal(Roosting, self.hp as u32 - 1);
        state Roosting;
    }
    let (mut bat, mut sounds) = (Bat::new(), Vec::new());
    assert_eq!((bat.state(), BatState::ALL[0]), (BatState::Roosting, BatState::Hurt));
    bat.send(BatEvent::Hit(1), &mut sounds);
    // The argument is one operand: the delay is (4 - 1) * 2.
    bat.tick(5, &mut sounds);
    assert_eq!(bat.state(), BatState::Hurt);
    bat.tick(1, &mut sounds);
    assert_eq!(bat.state(), BatState::Roosting);
    bat.send(BatEvent::Hit(4), &mut sounds);
    assert_eq!((bat.state(), sounds), (BatState::Dead, vec!["death"]));
}

#[test]
fn a_derive_includes_one_mixin_twice_under_other_names() {
    use parts::Swing;

    #[derive(Default, StateMachine)]
    #[machine(
        clock u32;
        state Club { mixin Swing(RaiseClub, Smash, Fist(2)); }
        state Fist(force: u8) { mixin parts::Swing(RaiseFist, Punch, Club); }
    )]
    struct Ogre(#[state] OgreMachine);

    let mut ogre = Ogre::default();
    ogre.tick(3);
    assert_eq!((ogre.state(), ogre.as_fist().map(|fist| fist.force)), (OgreState::Punch, Some(2)));
    ogre.tick(1);
    assert_eq!(ogre.state(), OgreState::RaiseClub);
}

#[test]
fn the_initial_state_is_the_one_that_came_through_the_fewest_mixins() {
    mixin! { Inner(Name) { state Name; } }
    mixin! { Outer(First, Second) { mixin Inner(First); state Second; } }
    mixin! { Marked { initial state Chosen; } }
    stateful! {
        struct Nest;
        region Own { mixin Outer(A, B); state C; }
        region Borrowed { mixin Outer(D, E); }
        region Explicit { state F; mixin Marked; }
    }
    let nest = Nest::new();
    assert!(nest.is(NestState::C) && nest.is(NestState::E) && nest.is(NestState::Chosen));
}

#[test]
fn an_argument_may_name_a_field_a_variable_an_event_or_another_mixin() {
    mixin! { Counter(total, Event, amount) { on Event(size) => { self.total += amount; } } }
    mixin! { Through(Other) { events { Coin(u32) } mixin Other(gold, Coin, if size > 1 { size } else { 100 }); } }
    stateful! {
        struct Purse { gold: u32 = 0 }
        mixin Through(Counter);
        state Open;
    }
    let mut purse = Purse::new();
    purse.send(PurseEvent::Coin(1));
    purse.send(PurseEvent::Coin(5));
    assert_eq!(purse.gold, 105);
}

#[test]
fn conditions_work_on_around_and_inside_a_mixin() {
    mixin! { #[cfg(not(test))] Mode { state Release; } }
    mixin! { #[cfg(test)] Mode { #[cfg(any())] state Never; #[cfg(all())] state Test; } }
    stateful! {
        struct Build;
        #[cfg(not(test))]
        mixin nowhere::Missing;
        #[cfg(test)]
        mixin Mode;
    }
    assert_eq!(BuildState::ALL, [BuildState::Test]);
}

#[test]
fn a_mixins_code_may_define_macros_and_print_its_variables() {
    mixin! {
        Talker(outer) {
            fn say(&self, word: &str) -> String {
                macro_rules! twice { ($($part:expr),*) => { [$($part, $part),*].concat() }; }
                'outer: { break 'outer format!("{word} {}", twice!(self.name, outer)) }
            }
        }
    }
    stateful! { struct Parrot { name: &'static str = "a" } state Perched { mixin Talker("b"); } }
    assert_eq!(Parrot::new().say("hello"), "hello aabb");
}

#[test]
fn a_macro_may_write_the_mixin_or_the_item() {
    macro_rules! enemy {
        ($part:path, $delay:expr) => {
            stateful! { struct Moth; clock u32; mixin $part(Resting); mixin Later; }
            mixin! { Later { state Resting { after $delay * 2 => Flying; } } }
        };
    }
    mixin! { Flight(Next) { state Flying { after 1 => Next; } } }
    enemy!(Flight, 1 + 1);
    let mut moth = Moth::new();
    moth.tick(4);
    assert_eq!(moth.state(), MothState::Resting);
    moth.tick(1);
    assert_eq!(moth.state(), MothState::Flying);
}

#[test]
fn mixins_of_one_name_live_in_different_modules() {
    mixin! { Part { state Outside; } }
    mod inner {
        fsm_runtime::mixin! { pub(super) Part { state Inside; } }
    }
    stateful! { struct Both; mixin inner::Part; mixin Part; }
    assert_eq!(BothState::ALL, [BothState::Inside, BothState::Outside]);
}

#[test]
fn a_hundred_mixins_fit_the_default_recursion_limit() {
    seq_macro::seq!(N in 0..100 {
        #(mixin! { Part~N { state S~N; } })*
        stateful! { struct Many; #(mixin Part~N;)* }
    });
    assert_eq!((ManyState::COUNT, Many::new().state()), (100, ManyState::S0));
}
