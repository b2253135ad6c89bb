//! What `sync` and `ticking` cost on 100,000 entities, next to a system written by hand that makes the same edits.

mod measure;
mod on_bevy;
mod on_hecs;
#[cfg(feature = "seldom_state")]
mod seldom;
mod ticking;
mod work;

use fsm_runtime::{bevy, hecs};
use measure::{Contender, race, scatter};
use work::{Guards, GuardsByHand, Markers, MarkersByHand};

fn main() {
    // `-- ticking` leaves out the rest.
    if std::env::args().all(|argument| argument != "ticking") {
        compare_syncs();
    }
    compare_ticking();
}

fn compare_syncs() {
    println!("| World | Changing | `sync`, µs | By hand, µs | Ratio | Notes |\n|---|---|---|---|---|---|");
    compare(
        "hecs, markers",
        on_hecs::crowd::<Markers>(hecs::sync::<Markers>),
        on_hecs::by_hand::<MarkersByHand>(),
        on_hecs::one_pass::<Markers>(),
    );
    compare(
        "hecs, guards",
        on_hecs::crowd::<Guards>(hecs::sync::<Guards>),
        on_hecs::by_hand::<GuardsByHand>(),
        on_hecs::one_pass::<Guards>(),
    );
    compare(
        "Bevy, markers",
        on_bevy::crowd::<Markers, _>(bevy::sync::<Markers>),
        on_bevy::by_hand::<MarkersByHand>(),
        on_bevy::one_pass::<Markers>(),
    );
    compare(
        "Bevy, guards",
        on_bevy::crowd::<Guards, _>(bevy::sync::<Guards>),
        on_bevy::by_hand::<GuardsByHand>(),
        on_bevy::one_pass::<Guards>(),
    );
    #[cfg(feature = "seldom_state")]
    compare_seldom_state();
    println!();
}

fn compare_ticking() {
    println!(
        "| Changing | `ticking`, µs | To a system that ticks the machines | To a system without machines | Allocations |"
    );
    println!("|---|---|---|---|---|");
    for (percent, rounds) in [(0, 301), (1, 301), (100, 11)] {
        let mut games = [ticking::plugin, ticking::own_system, ticking::by_hand].map(|game| game(percent));
        // The first frame gives every machine its component.
        games.iter_mut().for_each(|game| game.sync());
        let [ours, own_system, by_hand] =
            race(games.each_mut().map(|game| &mut **game as &mut dyn Contender), 0, rounds);
        let censuses = games.each_mut().map(|game| game.census());
        assert!(censuses.iter().all(|census| *census == censuses[0]), "all must make the same edits: {censuses:?}");
        let allocations = allocation_counter::measure(|| games[0].sync()).count_total;
        let (time, to_own, to_hand) = (ours.median(), ours.ratio_to(&own_system), ours.ratio_to(&by_hand));
        println!("| {percent}% | {time:.0} | {to_own:.2} | {to_hand:.2} | {allocations} |");
    }
}

fn compare(title: &str, mut ours: Box<dyn Contender>, mut by_hand: Box<dyn Contender>, mut pass: Box<dyn Contender>) {
    assert_eq!(scatter(&mut *ours), scatter(&mut *by_hand), "both must make the same edits");
    scatter(&mut *pass);

    let [own, baseline, one_pass] = race([&mut *ours, &mut *by_hand, &mut *pass], 0, 301);
    let allocations = allocation_counter::measure(|| ours.sync()).count_total;
    let notes = format!("{:.2} of one pass, {allocations} allocations", own.ratio_to(&one_pass));
    print_row(title, 0, &own, &baseline, &notes);

    for (percent, rounds) in [(1, 301), (100, 21)] {
        let [own, baseline] = race([&mut *ours, &mut *by_hand], percent, rounds);
        print_row(title, percent, &own, &baseline, "");
    }
    assert_eq!(ours.census(), by_hand.census(), "both must make the same edits");
}

#[cfg(feature = "seldom_state")]
fn compare_seldom_state() {
    let (mut theirs, mut by_hand) = (seldom::crowd(), on_bevy::by_hand::<MarkersByHand>());
    assert_eq!(scatter(&mut *theirs), scatter(&mut *by_hand), "both must make the same edits");
    for percent in [0, 1, 100] {
        let [own, baseline] = race([&mut *theirs, &mut *by_hand], percent, 5);
        print_row("seldom_state, markers", percent, &own, &baseline, "");
    }
}

fn print_row(title: &str, percent: usize, own: &measure::Samples, baseline: &measure::Samples, notes: &str) {
    let (ratio, own, baseline) = (own.ratio_to(baseline), own.median(), baseline.median());
    println!("| {title} | {percent}% | {own:.0} | {baseline:.0} | {ratio:.2} | {notes} |");
}
