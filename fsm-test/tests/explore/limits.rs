//! What happens when there is too much to see.

use fsm_test::Explorer;

use crate::{assert_says, lift};

#[derive(Debug, Clone, Default)]
struct Climber {
    height: u32,
    coins: u32,
    has_fallen: bool,
}

fn climber() -> Explorer<Climber> {
    Explorer::new(Climber::default())
        .with_move("climb", |it| it.height += u32::from(!it.has_fallen))
        .with_move("slip", |it| it.height /= 2)
        .with_move("collect", |it| it.coins += u32::from(!it.has_fallen))
        .limit(200)
        .random_moves(20_000)
}

#[test]
fn the_limit_is_the_most_that_is_still_exhaustive() {
    assert!(lift().limit(10).run().unwrap().is_exhaustive());
    let report = lift().limit(9).random_moves(50).run().unwrap();
    assert!(!report.is_exhaustive());
    assert_says(report, &["not exhaustive", "50 moves at random"]);
}

#[test]
fn random_play_finds_what_lies_beyond_and_shortens_it() {
    let explorer = climber().always("it stays low or poor", |it| it.height < 150 || it.coins < 2);
    let failure = explorer.run().unwrap_err();
    let count = |name| failure.moves().iter().filter(|it| *it == name).count();
    assert_eq!([count("climb"), count("slip"), count("collect")], [150, 0, 2]);
    assert_says(&failure, &["there may be a shorter way"]);
    assert_eq!(explorer.run().unwrap_err().moves(), failure.moves());
    assert!(explorer.random_moves(0).run().is_ok_and(|report| !report.is_exhaustive()));
}

#[test]
fn a_panic_is_shortened_though_its_message_changes() {
    let explorer = climber().with_move("look down", |it| assert!(it.height < 60, "dizzy with {it:?}"));
    let failure = explorer.run().unwrap_err();
    assert_eq!(failure.moves().len(), 61);
    assert_says(failure, &["dizzy with Climber { height: 60, coins: 0"]);
}

#[test]
fn a_goal_beyond_the_limit_is_no_dead_end() {
    let report = climber().can_always("get to the top", |it| it.height == 1_000_000).run().unwrap();
    assert!(!report.is_exhaustive());
}

#[test]
fn a_dead_end_is_reported_wherever_it_can_be_proved() {
    for height in [2, 80] {
        let explorer = climber()
            .with_move("let go", move |it| it.has_fallen |= it.height >= height)
            .can_always("stand", |it| !it.has_fallen);
        let failure = explorer.run().unwrap_err();
        assert_eq!(failure.moves().len(), height as usize + 1, "{failure}");
        assert_says(failure, &["no way to stand"]);
    }
}

#[test]
fn a_log_that_grows_ends_the_search_early() {
    let line = "a".repeat(100_000);
    let explorer = Explorer::new(String::new()).with_move("write", move |log| log.push_str(&line));
    let report = explorer.random_moves(0).run().unwrap();
    assert!(!report.is_exhaustive() && report.situations() < 50);
    assert_says(report, &["the length of their `Debug`"]);
}

#[test]
fn what_only_grows_can_be_cleared_after_each_move() {
    let explorer = climber().after_each_move(|it| it.coins = 0).after_each_move(|it| it.height = it.height.min(9));
    let report = explorer.run().unwrap();
    assert_eq!((report.is_exhaustive(), report.situations()), (true, 10));
}
