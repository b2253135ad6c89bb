//! Values, and the limits on them.

use std::fmt;

use fsm_inspect::Inspector;
use fsm_runtime::stateful;

use crate::reading::{Recording, items, page};

struct Opaque;

/// Its `Debug` never ends.
struct Endless;

impl fmt::Debug for Endless {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        loop {
            f.write_str("ä\n")?;
        }
    }
}

stateful! {
    struct Chest { lock: Opaque = Opaque, gold: Endless = Endless, label: &'static str = "</script><!--" }
    clock u32;
    state Shut {
        field knocks: u8 = 2;
        after 10 => Shut;
    }
}

#[test]
fn a_value_is_its_debug_or_its_type_and_a_huge_one_is_cut() {
    let mut inspector = Inspector::new();
    let mut chest = Chest::new();
    chest.tick(3);
    inspector.watch("<b>", &mut chest);
    inspector.end_frame();
    let recording = Recording::of(&inspector);
    let gold = "ä ".repeat(333) + "…";
    let expected = ["<inspector::values::Opaque>", &gold, "\"</script><!--\"", "2", "3", "10", "7"];
    assert_eq!(recording.values("<b>"), expected);
    assert_eq!(page(&inspector).matches("</script>").count(), 2);
}

stateful! {
    struct Counter;
    events { Count(u32) }
    clock u32;
    state Even { on Count(number) if number % 2 == 1 => Odd; after 7 => Odd; }
    state Odd { after 3 => Even; }
}

#[test]
fn the_recording_stays_within_its_limit_by_dropping_the_oldest_frames() {
    const LIMIT: usize = 400_000;
    let mut inspector = Inspector::with_memory_limit(LIMIT);
    let mut counters = [Counter::new(), Counter::new()];
    let used = allocation_counter::measure(|| {
        for frame in 0..5000 {
            counters.iter_mut().for_each(|counter| counter.tick(1));
            counters[0].send(CounterEvent::Count(frame));
            inspector.watch("steady", &mut counters[0]);
            inspector.watch(format_args!("brief {}", frame / 5), &mut counters[1]);
            inspector.end_frame();
        }
    });
    assert!((LIMIT / 2..LIMIT).contains(&(used.bytes_max as usize)), "{used:?}");

    let recording = Recording::of(&inspector);
    let first = recording.0["first"].as_u64().unwrap();
    let frames: Vec<_> =
        items(&recording.track("steady")["entries"]).map(|entry| entry["frame"].as_u64().unwrap()).collect();
    assert!(first > 4000);
    assert_eq!(frames, (first..=5000).collect::<Vec<_>>());
    assert!(recording.names().contains(&"brief 999") && !recording.names().contains(&"brief 0"));
}

#[test]
fn a_page_that_cannot_be_written_is_an_error_that_names_it() {
    let error = Inspector::new().write_page("no such folder/page.html").unwrap_err();
    assert!(error.to_string().contains("no such folder/page.html"), "{error}");
}
