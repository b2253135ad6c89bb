//! Streams and crowds give what single steps give.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_runtime::StateMachine;

/// Compares `run`, `step_all`, `step_all_into` and `broadcast` with `next` and `output`, on seeded input.
macro_rules! assert_agrees_with_next {
    ($machine:ident, $event:ident) => {
        let mut rng = fastrand::Rng::with_seed(7);
        for length in [0, 1, 31, 32, 33, 63, 64, 65, 127, 128, 129, 1000] {
            let start: Vec<_> = (0..length).map(|_| $machine::ALL[rng.usize(..$machine::COUNT)]).collect();
            let events: Vec<_> = (0..length).map(|_| $event::ALL[rng.usize(..$event::COUNT)]).collect();
            let steps = start.iter().zip(&events).map(|(state, event)| (state.next(*event), state.output(*event)));
            let expected: (Vec<_>, Vec<_>) = steps.unzip();

            let mut states = start.clone();
            $machine::step_all(&mut states, &events);
            assert_eq!(states, expected.0);

            let (mut states, mut outputs) = (start.clone(), vec![Default::default(); length]);
            $machine::step_all_into(&mut states, &events, &mut outputs);
            assert_eq!((states, outputs), expected);

            let (mut states, event) = (start.clone(), $event::ALL[length % $event::COUNT]);
            $machine::broadcast(&mut states, event);
            assert_eq!(states, start.iter().map(|state| state.next(event)).collect::<Vec<_>>());

            let mut state = $machine::INITIAL;
            state.run(&events);
            assert_eq!(state, events.iter().copied().fold($machine::INITIAL, $machine::next));
        }
    };
}
pub(super) use assert_agrees_with_next;

#[derive(Debug, Default, Clone, Copy, PartialEq)]
enum Sound {
    #[default]
    Silence,
    Bleat,
    Munch,
}

#[derive(Debug, Clone, Copy, PartialEq, StateMachine)]
#[machine(events { Wait, Grass, Wolf } output Sound = Sound::Silence; on Wolf => Fleeing / Sound::Bleat;)]
enum Sheep {
    #[on(Grass => Grazing / Sound::Munch)]
    Idle,
    #[on(Grass => Grazing / Sound::Munch, Wait => Idle)]
    Grazing,
    #[on(Wait => Idle, Wolf => {})]
    Fleeing,
}

#[test]
fn a_flock_does_what_each_sheep_would() {
    assert_agrees_with_next!(Sheep, SheepEvent);
}

#[test]
fn slices_of_unequal_length_panic_before_anything_changes() {
    let (mut flock, mut sounds) = ([Sheep::Idle; 100], [Sound::Silence; 99]);
    let message = |attempt: &mut dyn FnMut()| {
        *catch_unwind(AssertUnwindSafe(attempt)).expect_err("the lengths differ").downcast::<String>().unwrap()
    };
    let too_many = message(&mut || Sheep::step_all(&mut flock, &[SheepEvent::Wolf; 101]));
    let too_few = message(&mut || Sheep::step_all_into(&mut flock, &[SheepEvent::Wolf; 100], &mut sounds));
    assert!(too_many.ends_with("the same length: 100 states, but 101 events"), "{too_many}");
    assert!(too_few.ends_with("the same length: 100 states, but 99 outputs"), "{too_few}");
    assert_eq!((flock, sounds), ([Sheep::Idle; 100], [Sound::Silence; 99]));
}
