fsm_runtime::stateful! {
    struct Deep;
    state S1 {
    state S2 {
    state S3 {
    state S4 {
    state S5 {
    state S6 {
    state S7 {
    state S8 {
    state S9 {
    state S10 {
    state S11 {
    state S12 {
    state S13 {
    state S14 {
    state S15 {
    state S16 {
    state S17 {
    state S18 {
    state S19 {
    state S20 {
    state S21 {
    state S22 {
    state S23 {
    state S24 {
    state S25 {
    state S26 {
    state S27 {
    state S28 {
    state S29 {
    state S30 {
    state S31 {
    state S32 {
    state S33 {
    }}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}
}

fn main() {}
