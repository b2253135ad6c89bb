//! Any constant of a `Copy` type can be an output.

use fsm_runtime::StateMachine;

#[derive(Debug, Clone, Copy, PartialEq)]
struct Push(f32, f32);

#[derive(Debug, Clone, Copy, PartialEq, StateMachine)]
#[machine(events { Go } output Option<(Push, &'static str, Self)> = None;)]
enum Cart {
    #[on(Go => Rolling / Some((Push(Self::FORCE, -0.5), "off", Self::Parked)))]
    Parked,
    Rolling,
}

impl Cart {
    const FORCE: f32 = 2.0;
}

#[test]
fn an_output_may_be_compound_and_mention_self() {
    let (mut carts, mut outputs) = (Cart::ALL.repeat(40), [None; 80]);
    Cart::step_all_into(&mut carts, &[CartEvent::Go; 80], &mut outputs);
    assert_eq!(outputs.to_vec(), [Some((Push(2.0, -0.5), "off", Cart::Parked)), None].repeat(40));
}

#[test]
fn an_output_may_be_a_function() {
    #[derive(Clone, Copy, StateMachine)]
    #[machine(events { Flip } output fn(i32) -> i32 = core::convert::identity;)]
    enum Gate {
        #[on(Flip => Open / i32::abs)]
        Shut,
        Open,
    }
    let mut gate = Gate::Shut;
    assert_eq!([gate.step(GateEvent::Flip)(-3), gate.step(GateEvent::Flip)(-3)], [3, -3]);
}
