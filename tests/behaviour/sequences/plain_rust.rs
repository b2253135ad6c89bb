//! Code that would be easy to cut wrongly means what it does in a function.

use fsm_runtime::{mixin, stateful};

use super::arms::stage;

#[test]
fn a_counter_has_one_type_in_the_code_and_in_conditions() {
    stateful! {
        struct Drummer { bytes: Vec<u8> = Vec::new(), sizes: Vec<usize> = Vec::new() }
        events { Beat(u16) }
        state Drumming { sequence {
            for byte in 0..1 { self.bytes.push(byte); wait until size_of_val(&byte) == 1; }
            for beat in 0..1 { wait on Beat(heard) if heard == beat; self.sizes.push(size_of_val(&beat)); }
        } }
    }
    let mut drummer = Drummer::new();
    drummer.send(DrummerEvent::Beat(0));
    assert_eq!(drummer.sizes, [2]);
}

#[test]
fn only_a_format_string_captures() {
    macro_rules! keep {
        ($text:literal) => {
            $text
        };
    }
    stage! { Poet { state Writing { sequence {
        let word: u32 = 1;
        let width: usize = 3;
        { let word: u32 = 2; wait 1; self.note(word); }
        self.note(keep!("{word}"));
        self.note(format!("{word:0width$}"));
    } } } }
    let mut poet = Poet::new();
    poet.tick(1);
    assert_eq!(poet.told(), "2, {word}, 001");
}

macro_rules! double {
    ($name:ident) => {
        let $name: u32 = $name * 2;
    };
}

macro_rules! bump {
    ($name:ident) => {
        $name += 1;
    };
}

#[test]
fn a_macro_may_declare_or_change_a_local() {
    stateful! {
        struct Tally { seen: Vec<u32> = Vec::new() }
        state Counting { sequence {
            let mut count: u32 = 1;
            for _ in 0..2 { bump!(count); wait 1.0; count += 10; }
            for _ in 0..2 { double!(count); self.seen.push(count); wait 1.0; }
            double!(count);
            wait 1.0;
            self.seen.push(count + 1);
        } }
    }
    let mut tally = Tally::new();
    tally.tick(9.0);
    assert_eq!(tally.seen, [46, 46, 47]);
}

#[test]
fn a_macros_let_ends_with_its_block_however_the_name_comes_to_it() {
    macro_rules! double_all {
        ([$($name:ident),*]) => { $(double!($name);)* };
    }
    stage! { Nested { state Counting { sequence {
        let listed: u32 = 1;
        let late: u32;
        wait 1;
        late = 3;
        for _ in 0..2 { double_all!([listed]); double!(late); self.note(listed * 10 + late); wait 1; }
    } } } }
    let mut nested = Nested::new();
    nested.tick(3);
    assert_eq!(nested.told(), "26, 26");
}

#[test]
fn a_local_that_a_macro_only_reads_keeps_its_place_among_the_others() {
    macro_rules! look {
        ($value:expr) => {
            let _ = &$value;
        };
    }
    stage! { Reader { state Reading { sequence {
        let early: u32 = 1;
        let late: u32 = 2;
        look!(early);
        wait 1;
        self.note(early + late);
    } } } }
    // Binary saves and drops follow this order too.
    let shown = format!("{:?}", Reader::new());
    assert!(shown.contains("{ early: 1, late: 2 }"), "{shown}");
}

#[test]
fn a_guard_that_a_macro_only_uses_is_still_held() {
    macro_rules! length {
        ($machine:expr, $name:ident) => {
            $machine = $name.len() as u32;
        };
    }
    stage! { Holder { state Holding { sequence {
        let _key: String = "key".to_owned();
        length!(self.x, _key);
        wait 1;
    } } } }
    let holder = Holder::new();
    assert_eq!(holder.x, 3);
    assert!(format!("{holder:?}").contains("\"key\""), "{holder:?}");
}

#[test]
fn what_a_cfg_switches_off_assigns_and_declares_nothing() {
    stage! { Switched { state Going { sequence {
        #[allow(unused_mut)]
        let mut kept: u32 = 1;
        let late: u32;
        wait 1;
        #[cfg(any())]
        { kept = 2; late = 2; }
        #[cfg(all())]
        { late = 3; }
        #[cfg(any())]
        let kept = 4;
        self.note(kept + late);
    } } } }
    let mut switched = Switched::new();
    switched.tick(1);
    assert_eq!(switched.told(), "4");
}

#[test]
fn a_mixins_locals_do_not_capture_its_arguments() {
    fn bonus() -> u32 {
        100
    }
    mixin! { Scorer(points) {
        sequence { for level in 0..2 { let bonus = level; self.scores.push(points + bonus); wait 1.0; } }
        on Hit(level) if points > level => { self.scores.push(points + level); }
        fn on_exit(&mut self, level: u32) { let level = level + 1; self.scores.push(points + level); }
    } }
    stateful! {
        struct Game { scores: Vec<u32> = Vec::new() }
        events { Hit(u32) }
        context level: u32;
        state Playing { mixin Scorer(level * 10 + bonus()); after 5.0 => Over; }
        state Over;
    }
    let mut game = Game::new();
    game.tick(1.0, 3);
    game.send(GameEvent::Hit(2), 4);
    game.tick(4.0, 5);
    assert_eq!(game.scores, [130, 131, 142, 156]);
}
