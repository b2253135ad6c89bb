//! What the compiler says to users. `TRYBUILD=overwrite` rewrites the expected output.

#[path = "../expansion/large.rs"]
mod large;

use std::path::Path;

#[test]
fn mistakes_are_reported_on_the_token_at_fault() {
    trybuild::TestCases::new().compile_fail("cases/*.rs");
}

/// trybuild goes beyond `cargo check` only in a run that has a case to pass, so these two share one.
#[test]
fn input_at_the_limits_runs_and_a_build_finds_what_a_check_cannot() {
    let source = format!(
        "#![deny(warnings)]
        fsm_runtime::stateful! {{ struct Wide; {wide} }}
        fsm_runtime::stateful! {{ struct Deep; {deep} }}
        fsm_runtime::stateful! {{ struct Grid; {grid} }}
        fsm_runtime::stateful! {{ struct Switches; {switches} }}
        fsm_runtime::stateful! {{ #[derive(Clone)] struct Chain; {chain} }}
        fn main() {{
            let mut chain = Chain::new();
            chain.tick(1.0);
            std::thread::spawn(move || drop(chain)).join().unwrap();
            assert_eq!((SwitchesState::COUNT, Switches::new().state()), (150, SwitchesState::S1));
            let mut wide = Wide::new();
            (0..4095).for_each(|step| _ = wide.send(WideEvent::ALL[step % 1024]));
            assert_eq!(wide.state(), WideState::S4095);
            let mut deep = Deep::new();
            deep.goto(Deep::S0);
            assert_eq!((deep.active().count(), deep.total()), (32, 32));
            let mut grid = Grid::new();
            grid.send(GridEvent::Next);
            assert!(grid.is(GridState::R0S1) && grid.is(GridState::R7S1));
        }}",
        wide = large::ring(4096, 1024),
        chain = large::chain(50, "wait next();"),
        deep = large::nest(32),
        switches = large::conditional(300),
        grid = large::regions(8, 8),
    );
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("limits.rs");
    std::fs::write(&path, source).unwrap();
    let cases = trybuild::TestCases::new();
    cases.pass(path);
    cases.compile_fail("built/*.rs");
}
