//! No ordinary step of any form allocates. This is a program of its own because it replaces the allocator.

use std::hint::black_box;

use fsm_runtime::{StateMachine, stateful};

fn allocations(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

#[test]
fn the_counter_sees_an_allocation() {
    assert_eq!(allocations(|| drop(black_box(Box::new(1)))), 1);
}

stateful! {
    struct Knight { hp: i32 = 10, steps: u32 = 0 }
    events { Hit(i32), Swing, Pause }

    state Alive {
        when self.hp <= 0 => Dead(3);
        on Hit(damage) => { self.hp -= damage; }
        on Pause => Paused;

        region Legs {
            state Standing { fn update(&mut self) { self.goto(Walking); self.send(Swing); } }
            state Walking { fn on_enter(&mut self) { self.steps += 1; } }
        }
        region Arms {
            state Ready { on Swing => Swinging; }
            state Swinging { after 0.5 => Ready; }
        }
    }
    state Paused { on Pause => deep history Alive; }
    state Dead(coins: u32);
}

#[test]
fn a_class_does_not_allocate() {
    let life = || {
        let mut knight = Knight::new();
        knight.update();
        assert!(knight.is(KnightState::Swinging));
        knight.tick(1.0);
        for event in [KnightEvent::Pause, KnightEvent::Pause, KnightEvent::Hit(10)] {
            knight.send(event);
        }
        assert_eq!((knight.state(), knight.steps), (KnightState::Dead, 2));
        assert_eq!(knight.as_dead().map(|dead| dead.coins), Some(3));
        knight.goto(Knight::Paused);
    };
    assert_eq!(allocations(life), 0);
}

stateful! {
    #[derive(Clone)]
    struct Archer { arrows: u32 = 9 }
    events { Pause }
    stack;

    sequence draw() { wait tick; wait 0.5; }

    state Shooting {
        on Pause => push Paused;
        sequence { for _ in 0..3 { wait draw(); self.arrows -= 1; } }
        done => Spent;
    }
    state Paused { every 1.0 => { self.arrows += 1; } on Pause => pop; }
    final state Spent;
}

#[test]
fn sequences_and_stacks_do_not_allocate() {
    let volley = || {
        let mut archer = Archer::new();
        archer.tick(1.0);
        archer.send(ArcherEvent::Pause);
        archer.tick(2.0);
        let mut copy = archer.clone();
        copy.send(ArcherEvent::Pause);
        (0..5).for_each(|_| copy.tick(0.5));
        assert_eq!((archer.arrows, copy.arrows, copy.is_done()), (11, 8, true));
    };
    assert_eq!(allocations(volley), 0);
}

stateful! {
    #[derive(Clone)]
    struct Bell { rings: u32 = 0 }
    events { Ring }
    state Ringing { buffer Ring for 9.0; after 1.0 => Still; }
    state Still {
        on Ring => { self.rings += 1; }
        fn peal(&mut self, count: u32) { for _ in 0..count { self.send(Ring); } }
    }
}

#[test]
fn only_a_long_backlog_allocates_and_only_the_first_time() {
    let mut bell = Bell::new();
    let ordinary = || {
        (0..4).for_each(|_| _ = bell.send(BellEvent::Ring));
        bell = bell.clone();
        bell.tick(1.0);
        bell.peal(4);
    };
    assert_eq!(allocations(ordinary), 0);
    assert!(allocations(|| bell.peal(100)) > 0);
    assert_eq!((allocations(|| bell.peal(100)), bell.rings), (0, 208));
}

#[derive(Default, StateMachine)]
#[machine(events { Push } state Shut { on Push => Open { self.pushes += 1; } } state Open;)]
struct Door {
    #[state]
    state: DoorMachine,
    pushes: u32,
}

#[test]
fn a_derived_struct_does_not_allocate() {
    let mut door = Door::default();
    assert_eq!(allocations(|| _ = door.send(DoorEvent::Push)), 0);
    assert_eq!((door.state(), door.pushes), (DoorState::Open, 1));
}

#[derive(Debug, Clone, Copy, PartialEq, StateMachine)]
#[machine(events { Flip } output u8 = 0;)]
enum Lamp {
    #[on(Flip => On / 1)]
    Off,
    #[on(Flip => Off)]
    On,
}

#[test]
fn a_table_does_not_allocate() {
    let (mut lamps, events, mut outputs) = ([Lamp::Off; 200], [LampEvent::Flip; 200], [0; 200]);
    let steps = || {
        Lamp::step_all_into(&mut lamps, &events, &mut outputs);
        Lamp::step_all(&mut lamps, &events);
        Lamp::broadcast(&mut lamps, LampEvent::Flip);
        lamps[0].run(&events);
        lamps[0].step(LampEvent::Flip);
        lamps[0].send(LampEvent::Flip);
    };
    assert_eq!(allocations(steps), 0);
    assert_eq!((lamps, outputs), ([Lamp::On; 200], [1; 200]));
}

fsm_runtime::stateful! {
    #[derive(Clone)]
    struct Duet { steps: u32 = 0 }
    events { Stop }
    sequence walk() { defer { self.steps += 100; } for _ in [1, 2, 3] { wait tick; self.steps += 1; } }
    sequence both() { wait all { walk(), walk() } }
    state Dancing { sequence { loop { wait first { both(), on Stop => break } } } }
}

#[test]
fn arms_and_defers_do_not_allocate() {
    let mut duet = Duet::new();
    let steps = || {
        (0..4).for_each(|_| duet.tick(1.0));
        duet = duet.clone();
        duet.send(DuetEvent::Stop);
    };
    assert_eq!(allocations(steps), 0);
    assert_eq!(duet.steps, 408);
}
