//! `every`.

use fsm_runtime::stateful;

use crate::panic_message;

#[test]
fn the_period_is_evaluated_after_each_round_even_a_skipped_one() {
    stateful! {
        struct Drum { period: u32 = 1, beats: Vec<u32> = Vec::new() }
        clock u32;
        state Playing {
            every { self.period *= 2; self.period } if self.period != 4 => { self.beats.push(self.state_time); }
        }
    }
    let mut drum = Drum::new();
    drum.tick(30);
    assert_eq!((drum.beats, drum.period), (vec![2, 14, 30], 32));
}

#[test]
fn each_counts_by_itself_and_ties_go_inwards_and_then_by_source() {
    stateful! {
        struct Band { log: String = String::new() }
        clock u32;
        every 4 => { self.log.push('m'); }
        state Playing {
            every 2 => { self.log.push('a'); }
            after 4 => { self.log.push('b'); self.state_time = 1; }
            every 4 => { self.log.push('c'); }
        }
    }
    let (mut long, mut short) = (Band::new(), Band::new());
    long.tick(8);
    (0..8).for_each(|_| short.tick(1));
    assert_eq!([long.log, short.log], ["aabcmabacm"; 2]);
}

#[test]
fn a_round_may_have_a_target_and_starts_afresh_with_its_state() {
    stateful! {
        struct Lamp { flashes: u32 = 0 }
        events { Reset }
        clock u32;
        state Blinking {
            every 3 => Flash;
            on Reset => Blinking;
            state Dark;
            state Flash { fn on_enter(&mut self) { self.flashes += 1; } after 1 => Dark; }
        }
    }
    let mut lamp = Lamp::new();
    lamp.tick(8);
    lamp.send(LampEvent::Reset);
    lamp.tick(2);
    assert_eq!(lamp.flashes, 2);
}

#[test]
fn a_period_of_zero_is_one_round_in_each_tick() {
    stateful! {
        struct Buzzer { period: f32, is_on: bool = true, buzzes: u32 = 0 }
        state Buzzing { every self.period if self.is_on => { self.buzzes += 1; } after 0.25 => {} }
    }
    for period in [0.0, -1.0] {
        let mut buzzer = Buzzer::new(period);
        let counts = [(true, 1.0), (true, 0.0), (false, 1.0), (true, 9.0)].map(|(is_on, dt)| {
            buzzer.is_on = is_on;
            buzzer.tick(dt);
            buzzer.buzzes
        });
        assert_eq!(counts, [1, 2, 2, 3]);
    }
}

#[test]
fn a_nan_period_panics_and_names_the_state() {
    stateful! { struct Buzzer; state Buzzing { every f32::NAN => {} } }
    assert_eq!(panic_message(Buzzer::new), "the delay of an `every` in `Buzzing` is NaN, in the machine `Buzzer`");
}

#[test]
fn a_tie_between_equally_deep_states_goes_to_the_first_state() {
    stateful! {
        struct Duet { log: String = String::new() }
        clock u32;
        region Left { every 9 => {} every 1 => { self.log.push('l'); } }
        region Right { after 1 => { self.log.push('r'); } }
    }
    let mut duet = Duet::new();
    duet.tick(1);
    assert_eq!(duet.log, "lr");
}
