//! Enums that choose their own discriminants.

use fsm_runtime::StateMachine;
use seq_macro::seq;

use super::crowds::assert_agrees_with_next;

macro_rules! rings {
    ($($test:ident: $repr:ident = [$a:expr, $b:expr, $c:expr];)*) => {$(
        #[test]
        fn $test() {
            #[derive(Debug, Clone, Copy, PartialEq, StateMachine)]
            #[machine(events { Turn, Back } output u8 = 0;)]
            #[repr($repr)]
            enum Ring {
                #[on(Turn => B / 1)]
                A = $a,
                #[on(Turn => C / 2, Back => A)]
                B = $b,
                #[on(Turn => A / 3, Back => B)]
                C = $c,
            }
            const INDICES: [usize; 3] = [Ring::A.index(), Ring::B.index(), Ring::C.index()];
            assert_eq!(INDICES, [0, 1, 2]);
            assert_eq!(Ring::ALL.map(|ring| ring.next(RingEvent::Turn)), [Ring::B, Ring::C, Ring::A]);
            assert_agrees_with_next!(Ring, RingEvent);
        }
    )*};
}

rings! {
    in_order: u8 = [0, 1, 2];
    in_order_and_wide: u32 = [0, 1, 2];
    out_of_order: u8 = [2, 0, 1];
    negative: i8 = [-1, 127, -128];
    with_the_same_low_byte: i32 = [512, -256, 0];
    at_the_ends_of_their_type: u128 = [u128::MAX, 0, 1 << 127];
}

seq!(N in 0..300 {
    #[derive(Debug, Clone, Copy, PartialEq, StateMachine)]
    #[machine(events { Stay, Home } output u16 = 0; on Home => S299;)]
    #[allow(clippy::identity_op, reason = "the first N is 0")]
    enum Scattered {
        #(
            #[on(Stay => S~N / N)]
            #[allow(dead_code)]
            S~N = (N + 5) * 7919 % 10007 - 5000,
        )*
    }
});

#[test]
fn hundreds_in_no_order() {
    for (index, state) in Scattered::ALL.into_iter().enumerate() {
        assert_eq!((state.index(), usize::from(state.output(ScatteredEvent::Stay))), (index, index));
    }
    assert_agrees_with_next!(Scattered, ScatteredEvent);
}
