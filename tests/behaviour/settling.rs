//! The order in which a step does what is waiting, and how much can wait.

use fsm_runtime::{Outcome, stateful};

use crate::panic_message;

#[test]
fn a_condition_that_turned_true_goes_before_any_kind_of_step() {
    stateful! {
        struct Diver { air: u32 = 1, log: Vec<&'static str> = Vec::new() }
        events { Kick }
        clock u32;
        state Swimming {
            when self.air == 0 => Drowned;
            on Kick => { self.log.push("event"); }
            after 1 => { self.log.push("timer"); }
            fn look(&mut self) { self.log.push("method"); }
        }
        state Drowned { fn on_enter(&mut self) { self.log.push("drowned"); } }
        #[allow(unreachable_state)]
        state Ashore;
    }
    let steps: [fn(&mut Diver); 4] =
        [|it| _ = it.send(DiverEvent::Kick), |it| it.tick(1), Diver::look, |it| it.goto(Diver::Ashore)];
    for step in steps {
        let mut diver = Diver::new();
        diver.air = 0;
        assert!(diver.can(DiverEvent::Kick));
        step(&mut diver);
        assert_eq!(diver.log, ["drowned"]);
    }
}

#[test]
fn a_step_without_code_asks_twice_only_what_may_read_a_clock() {
    stateful! {
        struct Sentry;
        events { Rustle }
        context asked: &mut [u32; 4];
        clock u32;
        fn age(&self) -> u32 { self.state_time }
        state Watching {
            when { asked[0] += 1; false } => Gone;
            when { asked[1] += 1; self.state_time > 99 } => Gone;
            when { asked[2] += 1; self.age() > 3 } => Gone;
            sequence { wait until { asked[3] += 1; false }; }
        }
        state Gone;
    }
    let mut sentry = Sentry::new();
    sentry.start(&mut [0; 4]);
    let (mut in_a_tick, mut for_an_event) = ([0; 4], [0; 4]);
    sentry.tick(1, &mut in_a_tick);
    sentry.send(SentryEvent::Rustle, &mut for_an_event);
    assert_eq!((in_a_tick, for_an_event), ([1, 2, 2, 1], [1; 4]));
    sentry.tick(3, &mut [0; 4]);
    assert_eq!(sentry.state(), SentryState::Gone);
}

#[test]
fn a_when_whose_target_is_active_hides_a_later_one_that_reads_the_clock() {
    stateful! {
        struct Ghost { hp: u32 = 0 }
        clock u32;
        when self.hp == 0 => Dead;
        when self.state_time > 1 => Bored;
        state Dead;
        state Bored { fn on_enter(&mut self) { panic!("the dead are not bored") } }
    }
    let mut ghost = Ghost::new();
    ghost.tick(5);
    assert_eq!(ghost.state(), GhostState::Dead);
}

#[test]
fn settling_follows_its_order() {
    stateful! {
        struct Stage { log: Vec<&'static str> = Vec::new(), is_lit: bool = false }
        events { Early, Wanted, Unwanted }
        on Early => { self.log.push("event before the goto"); self.is_lit = true; }
        on Wanted => { self.log.push("event"); }
        region Script {
            state Idle { fn go(&mut self) { self.send(Early); self.goto(Acting); self.send(Wanted); self.send(Unwanted); } }
            state Acting {
                fn on_enter(&mut self) { self.log.push("goto"); }
                sequence { self.log.push("start"); wait until true; self.log.push("until"); }
                done => Bowing { self.log.push("done"); }
            }
            state Bowing { on Unwanted => { self.log.push("last event"); } }
        }
        region Lights {
            state Dark { when self.is_lit => Lit { self.log.push("when"); } }
            state Lit;
        }
    }
    let mut stage = Stage::new();
    stage.go();
    assert_eq!(stage.log, ["event before the goto", "goto", "when", "start", "event", "until", "done", "last event"]);
}

#[test]
fn a_queued_event_is_offered_again_only_after_code_has_run() {
    stateful! {
        struct Door;
        events { Knock }
        context offers: &mut u32;
        on Knock if { *offers += 1; false } => {}
        state Shut {
            fn knock(&mut self, offers: &mut u32) { self.send(Knock); self.send(Knock); }
            sequence { wait until false; }
        }
    }
    let mut offers = 0;
    Door::new().knock(&mut offers);
    assert_eq!(offers, 2);
}

#[test]
fn a_queued_tick_settles_though_a_goto_waits_behind_it() {
    stateful! {
        struct Oven { log: Vec<&'static str> = Vec::new() }
        clock u32;
        state On {
            fn bake(&mut self) { self.tick(5); self.goto(Off); }
            state Cold { fn hurry(&mut self) { self.tick(1); self.goto(Off); } after 1 => Warm; }
            state Warm { when true => Hot; }
            state Hot { after 1 => { self.log.push("baked"); } }
        }
        state Off;
    }
    let (mut baking, mut hurried) = (Oven::new(), Oven::new());
    baking.bake();
    hurried.hurry();
    assert_eq!((baking.state(), baking.log, hurried.state()), (OvenState::Off, vec!["baked"], OvenState::Hot));
}

#[test]
fn pushes_and_pops_outlast_a_pop_and_gotos_do_not() {
    stateful! {
        struct Menus;
        stack;
        state Play;
        state Pause;
        state Sound;
        state Keys {
            fn close_all(&mut self) { for _ in 0..3 { self.pop(); } }
            fn swap(&mut self) { self.pop(); self.goto(Play); self.push(Help); }
        }
        state Help;
    }
    use MenusState::*;
    let stacks = [Menus::close_all, Menus::swap].map(|method| {
        let mut menus = Menus::new();
        [Pause, Sound, Keys].into_iter().for_each(|menu| menus.push(menu));
        method(&mut menus);
        (MenusState::ALL.into_iter().filter(|state| menus.is_suspended(*state)).collect(), menus.state())
    });
    assert_eq!(stacks, [(vec![], Play), (vec![Play, Pause, Sound], Help)]);
}

stateful! {
    #[derive(Default)]
    struct Wall { hits: Vec<u32> = Vec::new(), entries: u32 = 0 }
    events { Hit(u32) }
    state Standing {
        on Hit(by) => Shaking { self.hits.push(by); }
        fn collide(&mut self, count: u32) {
            for by in 0..count { self.send(Hit(by)); self.goto(Still); }
        }
        fn escape(&mut self, out: &mut Vec<Self>) { self.send(Hit(7)); out.push(std::mem::take(self)); }
        state Still { fn on_enter(&mut self) { self.entries += 1; } }
        state Shaking;
    }
}

/// It would take hours if each transition searched the queue.
#[test]
fn the_default_queue_takes_a_long_backlog_in_order() {
    let mut wall = Wall::new();
    wall.collide(200_000);
    assert!(wall.hits.iter().copied().eq(0..200_000));
    assert_eq!(wall.entries, 200_001);
}

#[test]
fn a_fixed_queue_goes_round() {
    stateful! {
        struct Relay { seen: Vec<u32> = Vec::new() }
        events { Pass(u32) }
        queue 3;
        on Pass(n) => { self.seen.push(n); if n < 20 { self.send(Pass(n + 3)); } }
        state Running { fn go(&mut self) { for n in 0..3 { self.send(Pass(n)); } } }
    }
    let mut relay = Relay::new();
    relay.go();
    assert!(relay.seen.into_iter().eq(0..23));
}

#[test]
fn a_machine_that_was_moved_out_of_its_step_goes_on_with_its_requests() {
    let mut out = Vec::new();
    Wall::new().escape(&mut out);
    assert_eq!(out[0].send(WallEvent::Hit(8)), Outcome::Transitioned);
    assert_eq!(out[0].hits, [7, 8]);
}

#[test]
fn one_that_is_back_at_its_old_address_says_so_when_a_million_requests_wait() {
    let (mut wall, mut out) = (Wall::new(), Vec::new());
    wall.escape(&mut out);
    wall = out.remove(0);
    let message = panic_message(|| (0..1_000_000).for_each(|by| _ = wall.send(WallEvent::Hit(by))));
    assert!(message.contains("mem::take"), "{message}");
}
