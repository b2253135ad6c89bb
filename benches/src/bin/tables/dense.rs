//! A table of 16 states and 16 events in which every cell is a transition.

use fsm_runtime::StateMachine;

#[rustfmt::skip]
#[derive(Debug, Clone, Copy, PartialEq, Eq, StateMachine)]
#[machine(events { A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P })]
pub enum Dense {
    #[on(A => S7, B => S9, C => S3, D => S12, E => S15, F => S4, G => S2, H => S2,
         I => S0, J => S12, K => S9, L => S1, M => S7, N => S11, O => S8, P => S5)]
    S0,
    #[on(A => S3, B => S8, C => S6, D => S0, E => S8, F => S8, G => S6, H => S5,
         I => S9, J => S9, K => S11, L => S2, M => S10, N => S12, O => S7, P => S5)]
    S1,
    #[on(A => S7, B => S15, C => S8, D => S2, E => S9, F => S0, G => S9, H => S9,
         I => S6, J => S13, K => S13, L => S9, M => S13, N => S14, O => S5, P => S7)]
    S2,
    #[on(A => S9, B => S8, C => S1, D => S2, E => S1, F => S14, G => S8, H => S15,
         I => S10, J => S4, K => S6, L => S2, M => S13, N => S6, O => S14, P => S8)]
    S3,
    #[on(A => S5, B => S11, C => S13, D => S10, E => S6, F => S10, G => S3, H => S1,
         I => S7, J => S8, K => S7, L => S3, M => S10, N => S5, O => S9, P => S14)]
    S4,
    #[on(A => S0, B => S1, C => S11, D => S2, E => S9, F => S10, G => S0, H => S10,
         I => S9, J => S10, K => S4, L => S13, M => S2, N => S9, O => S6, P => S14)]
    S5,
    #[on(A => S9, B => S4, C => S8, D => S12, E => S5, F => S10, G => S0, H => S11,
         I => S1, J => S14, K => S5, L => S11, M => S11, N => S9, O => S3, P => S14)]
    S6,
    #[on(A => S6, B => S13, C => S6, D => S3, E => S1, F => S1, G => S1, H => S5,
         I => S4, J => S1, K => S15, L => S7, M => S10, N => S1, O => S3, P => S9)]
    S7,
    #[on(A => S13, B => S6, C => S15, D => S6, E => S7, F => S14, G => S13, H => S15,
         I => S1, J => S7, K => S13, L => S14, M => S7, N => S13, O => S6, P => S15)]
    S8,
    #[on(A => S6, B => S1, C => S1, D => S8, E => S8, F => S7, G => S6, H => S7,
         I => S13, J => S8, K => S4, L => S10, M => S1, N => S10, O => S3, P => S12)]
    S9,
    #[on(A => S1, B => S15, C => S12, D => S2, E => S13, F => S6, G => S5, H => S10,
         I => S9, J => S15, K => S10, L => S13, M => S6, N => S8, O => S10, P => S12)]
    S10,
    #[on(A => S15, B => S2, C => S8, D => S6, E => S1, F => S12, G => S4, H => S8,
         I => S1, J => S5, K => S14, L => S15, M => S12, N => S12, O => S6, P => S0)]
    S11,
    #[on(A => S6, B => S5, C => S0, D => S8, E => S3, F => S12, G => S12, H => S7,
         I => S1, J => S6, K => S5, L => S10, M => S15, N => S14, O => S0, P => S2)]
    S12,
    #[on(A => S1, B => S3, C => S15, D => S8, E => S4, F => S1, G => S11, H => S2,
         I => S0, J => S9, K => S11, L => S2, M => S2, N => S14, O => S12, P => S6)]
    S13,
    #[on(A => S9, B => S12, C => S7, D => S15, E => S12, F => S3, G => S2, H => S3,
         I => S11, J => S13, K => S13, L => S14, M => S2, N => S6, O => S9, P => S15)]
    S14,
    #[on(A => S13, B => S3, C => S5, D => S11, E => S5, F => S5, G => S4, H => S10,
         I => S15, J => S10, K => S8, L => S0, M => S5, N => S0, O => S9, P => S3)]
    S15,
}
