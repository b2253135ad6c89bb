//! `send` on 20 states side by side with 100 transitions, which all have an action, and some a guard.

use std::hint::black_box;

use fsm_benches::timing::{Contender, contender, random};
use statig::prelude::*;

use fsm_benches::judge::{BY_HAND, OURS, Targets, check_that_they_agree, compare};

const EVENTS: usize = 50_000;

/// What the guards read and the actions change.
type Gauges = [u32; 4];

// `build.rs` writes the same machine three ways: `Boxer`, `ByHand` and statig's `Shared`.
include!(concat!(env!("OUT_DIR"), "/boxer.rs"));

pub fn measure() {
    const GAUGES: Gauges = [3, 1, 4, 1];
    let events = random(9, &BoxerEvent::ALL, EVENTS);
    let mut ours = Boxer::new(GAUGES);
    let mut by_hand = ByHand { gauges: GAUGES, stance: Stance::S0 };
    let mut statig = Shared { gauges: GAUGES }.uninitialized_state_machine().init();

    let expected = trace(&mut ours, &events, Boxer::send, |boxer| boxer.gauges);
    check_that_they_agree(BY_HAND, &expected, &trace(&mut by_hand, &events, ByHand::send, |boxer| boxer.gauges));
    let of_statig = trace(&mut statig, &events, |boxer, event| boxer.handle(&event), |boxer| boxer.gauges);
    check_that_they_agree("statig", &expected, &of_statig);

    let contenders = [
        sending(OURS, ours, &events, Boxer::send),
        sending(BY_HAND, by_hand, &events, ByHand::send),
        sending("statig", statig, &events, |boxer, event| boxer.handle(&event)),
    ];
    compare::<Boxer, ByHand, _>(
        "`send`, 100 flat transitions",
        EVENTS,
        Targets { optimised: 1.15, unoptimised: Some(4.0) },
        contenders,
    );
}

fn trace<B, R>(
    boxer: &mut B,
    events: &[BoxerEvent],
    send: impl Fn(&mut B, BoxerEvent) -> R,
    gauges: impl Fn(&B) -> Gauges,
) -> Vec<Gauges> {
    let turn = |event: &BoxerEvent| {
        send(boxer, *event);
        gauges(boxer)
    };
    events.iter().map(turn).collect()
}

fn sending<'a, B: 'a, R>(
    name: &'static str,
    mut boxer: B,
    events: &'a [BoxerEvent],
    send: impl Fn(&mut B, BoxerEvent) -> R + 'a,
) -> Contender<'a> {
    contender(name, move || {
        for event in events {
            // Each event finds the boxer in memory, as in a game.
            send(black_box(&mut boxer), *event);
        }
    })
}
