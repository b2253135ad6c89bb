//! Code that would compile if a state's fields were the struct's compiles in a state too.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use fsm_runtime::stateful;

#[derive(Debug, Clone, Copy, PartialEq)]
struct Spot(i32);

impl AddAssign for Spot {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Spot {
    fn gap(&self, other: Spot) -> i32 {
        other.0 - self.0
    }

    fn creep_to(&mut self, other: &Spot) {
        self.0 += (other.0 - self.0).signum();
    }

    fn side(&self) -> &'static str {
        if self.0 < 0 { "left" } else { "right" }
    }

    fn expect_left_of(&self, other: &Spot) {
        assert!(self.0 < other.0);
    }

    fn jump_to(&mut self, other: &Spot) -> i32 {
        std::mem::replace(self, *other).0
    }
}

struct Report {
    gap: i32,
    calls: u32,
}

stateful! {
    #[derive(Debug)]
    struct Hive { calls: u32 = 0 }
    events { Sting(i32) }
    queue 4;

    state Outside {
        field home: Spot = Spot(10);
        field seen: BTreeMap<i32, String> = BTreeMap::new();

        state Flying {
            field at: Spot = Spot(0);
            field wind: Spot = Spot(1);
            field path: Vec<i32> = vec![1, 2];
            field name: String = "bee".into();

            on Sting(times) if self.at.gap(self.home) > times => {
                self.path.push(self.path.len() as i32);
                self.count();
            }

            fn borrows_across_statements(&mut self) -> i32 {
                self.count();
                let at = &mut self.at;
                let home = &mut self.home;
                std::mem::swap(at, home);
                self.count();
                self.at.0
            }

            fn writes_inside_blocks_and_arms(&mut self) -> i32 {
                if self.count() > 0 { self.at += self.wind } else { self.at.creep_to(&self.home) }
                match self.count() {
                    0 => self.calls = self.count(),
                    _ => self.at += self.wind,
                }
                for _ in 0..self.count() {
                    self.at.creep_to(&self.home);
                }
                self.at.0
            }

            fn values_that_need_the_whole(&mut self) -> Vec<i32> {
                self.at += Spot(self.count() as i32);
                self.path.push(self.weigh(&self.name));
                self.path[0] += self.count() as i32;
                let end = 3;
                self.path.insert(end, self.wind.0 + self.weigh(""));
                self.path.extend([self.weigh("a")]);
                self.path.retain(|step| *step > 0);
                self.path.clone()
            }

            fn reads_while_a_borrow_is_out(&mut self) -> i32 {
                let name = self.name.as_str();
                let mut total = self.weigh(name);
                total += self.at.gap(self.home);
                for step in &self.path {
                    let gap = self.at.gap(self.wind);
                    total += self.weigh(name) * gap * step;
                }
                total
            }

            fn two_states_in_one_closure(&mut self) -> usize {
                self.count();
                self.path.iter().for_each(|step| drop(self.seen.insert(*step, self.name.clone())));
                self.seen.entry(self.at.0).or_default().push_str(&self.name);
                self.seen.len()
            }

            fn literals_and_format_strings(&mut self) -> (i32, u32, bool) {
                self.at += self.wind;
                let report = Report { gap: self.at.gap(self.home), calls: self.count() };
                let text = format!("{self:?}");
                self.at += self.wind;
                (report.gap, report.calls, text.contains("Spot(1)"))
            }

            fn requests_borrow_no_field(&mut self) {
                for step in &mut self.path {
                    *step += 1;
                    self.send(Sting(*step));
                }
            }
        }
    }
}

impl Hive {
    fn count(&mut self) -> u32 {
        self.calls += 1;
        self.calls
    }

    fn weigh(&self, name: &str) -> i32 {
        name.len() as i32 + self.calls as i32
    }
}

#[test]
fn each_pattern_compiles_and_does_what_it_says() {
    assert_eq!(Hive::new().borrows_across_statements(), 10);
    assert_eq!(Hive::new().writes_inside_blocks_and_arms(), 5);
    assert_eq!(Hive::new().values_that_need_the_whole(), [3, 2, 4, 3, 3]);
    assert_eq!(Hive::new().reads_while_a_borrow_is_out(), 22);
    assert_eq!(Hive::new().two_states_in_one_closure(), 3);
    assert_eq!(Hive::new().literals_and_format_strings(), (9, 1, true));
    let mut hive = Hive::new();
    hive.requests_borrow_no_field();
    assert_eq!(hive.as_flying().unwrap().path, [2, 3, 2, 3]);
}

#[test]
fn a_receiver_passed_by_value_is_read_before_the_arguments() {
    stateful! {
        struct Leech;
        state Feeding {
            field hp: i32 = 10;
            fn drain(&mut self) -> i32 { self.hp -= 3; self.hp }
            fn lost(&mut self) -> u32 { self.hp.abs_diff(self.drain()) }
        }
    }
    assert_eq!(Leech::new().lost(), 3);
}

#[test]
fn a_values_type_tells_whether_it_keeps_other_fields_from_changing() {
    stateful! {
        struct Picker { picked: Vec<usize> = Vec::new() }
        fn length(&self, word: &str) -> usize { word.len() }
        fn pick(&mut self, length: usize) { self.picked.push(length) }
        state Picking {
            field words: Vec<String> = vec!["a".into(), "bcd".into()];
            field spare: Vec<String> = vec!["ef".into()];
            field least: usize = 2;
            fn run(&mut self) {
                let word = self.words.iter().find(|word| word.len() > self.least).unwrap();
                let length = self.length(word);
                let count = self.words.len();
                self.words.extend(self.spare.drain(..1));
                self.pick(length + count);
                self.pick(self.words.len());
            }
        }
    }
    let mut picker = Picker::new();
    picker.run();
    assert_eq!(picker.picked, [5, 3]);
}

#[test]
fn a_variable_that_is_hidden_keeps_no_borrow_alive() {
    stateful! {
        struct Tally;
        fn double(&self, count: u32) -> u32 { count * 2 }
        state Counting {
            field counts: Vec<u32> = vec![1, 2];
            field step: u32 = 3;
            fn run(&mut self) -> String {
                let count = self.counts.first_mut().unwrap();
                *count += self.step.min(*count);
                let sum: u32 = self.counts.iter().map(|count| self.double(*count)).sum();
                format!("{sum} {:?}", Some(self.step).map(|count| self.double(count)))
            }
        }
    }
    assert_eq!(Tally::new().run(), "8 Some(6)");
}

#[test]
fn clocks_generics_and_mutable_references_share_self_too() {
    fn add(total: &mut u32, more: u32) {
        *total += more;
    }
    stateful! {
        struct Meter<'a, T: Copy + Into<u32>> where T: Default;
        clock u32;
        fn one(&self) -> u32 { 1 }
        state Off;
        state On(total: &'a mut u32, step: T) {
            field times: Vec<u32> = Vec::new();
            fn count(&mut self) {
                let last = self.times.len();
                add(self.total, self.step.into());
                self.times.push(self.state_time);
                self.state_time += self.one();
                self.times.insert(last, self.state_time.max(self.one()));
                *self.total += self.times.iter().sum::<u32>();
                assert_eq!(stringify!(self.times), "self.times");
            }
        }
    }
    let mut total = 0;
    let mut meter = Meter::new();
    meter.goto(Meter::On(&mut total, 10_u8));
    meter.tick(3);
    meter.count();
    drop(meter);
    assert_eq!(total, 17);
}

#[test]
fn a_reference_to_the_outside_held_across_self_leaves_the_fields_writable() {
    stateful! {
        struct Crier { breaths: u32 = 0 }
        fn breathe(&mut self) { self.breaths += 1; }
        fn title(&self) -> &'static str { "crier" }
        fn breaths(&self) -> &u32 { &self.breaths }
        fn choose<'a>(&self, spots: &'a [Spot]) -> &'a Spot { &spots[self.breaths as usize] }

        state Calling {
            field lines: Vec<&'static str> = vec!["hear", "ye"];
            field heard: Vec<i32> = Vec::new();
            field news: Vec<i32> = vec![1, 2];
            field at: Spot = Spot(-3);
            field goal: Spot = Spot(4);

            fn beside_a_standard_write(&mut self) -> (Option<&'static str>, Vec<i32>) {
                let line = self.lines.first().copied();
                self.breathe();
                self.heard.extend(&self.news);
                for news in &self.news { self.heard.push(-news); }
                (line, self.heard.clone())
            }
            fn beside_a_call_for_its_effect(&mut self) -> (&'static str, i32) {
                let side = self.at.side();
                self.breathe();
                self.at.creep_to(&self.goal);
                (side, self.at.0)
            }
            fn out_of_a_field(&mut self) -> (i32, Option<&'static str>) {
                let line = self.lines.pop();
                self.breathe();
                (self.at.jump_to(&self.goal), line)
            }
            fn out_of_a_helper(&mut self) -> (i32, &'static str) {
                let title = self.title();
                (self.at.jump_to(&self.goal), title)
            }
            fn out_of_an_argument(&mut self, spots: &[Spot]) -> (i32, i32) {
                let chosen = self.choose(spots);
                (self.at.jump_to(&self.goal), chosen.0)
            }
            fn but_a_helper_may_lend(&mut self) -> u32 {
                let breaths = self.breaths();
                self.at.expect_left_of(&self.goal);
                *breaths
            }
            fn with_its_type_written(&mut self) -> (i32, &'static str) {
                let side: &'static str = self.at.side();
                self.breathe();
                (self.at.jump_to(&self.goal), side)
            }
        }
    }
    assert_eq!(Crier::new().beside_a_standard_write(), (Some("hear"), vec![1, 2, -1, -2]));
    assert_eq!(Crier::new().beside_a_call_for_its_effect(), ("left", -2));
    assert_eq!(Crier::new().out_of_a_field(), (-3, Some("ye")));
    assert_eq!(Crier::new().out_of_a_helper(), (-3, "crier"));
    assert_eq!(Crier::new().out_of_an_argument(&[Spot(7)]), (-3, 7));
    assert_eq!(Crier::new().but_a_helper_may_lend(), 0);
    assert_eq!(Crier::new().with_its_type_written(), (-3, "left"));
}

#[test]
fn owned_values_held_across_self_do_not_disturb_other_borrows() {
    stateful! {
        struct Scout { rests: u32 = 0 }
        fn rest(&mut self) { self.rests += 1; }

        state Roaming {
            field trail: Vec<i32> = vec![1, 2];
            field mark: Option<i32> = None;
            field at: Spot = Spot(0);
            field goal: Spot = Spot(4);

            fn with_a_result_from_one_arm(&mut self) -> (Vec<i32>, i32, Spot) {
                let trail = self.trail.clone();
                self.rest();
                let gap = match self.mark { Some(mark) => mark, None => self.at.gap(Spot(9)) };
                self.at.creep_to(&self.goal);
                (trail, gap, self.at)
            }
            fn with_a_loop_after_that(&mut self) -> (usize, i32, Vec<i32>) {
                let length = self.trail.len();
                self.rest();
                let gap = match self.mark { Some(mark) => mark, None => self.at.gap(Spot(9)) };
                for step in self.trail.iter_mut() { *step += self.goal.0; }
                (length, gap, self.trail.clone())
            }
            fn made_beside_a_borrow(&mut self) -> (Option<i32>, i32) {
                let first = self.trail.first();
                self.mark = Some(3);
                let before = self.at.jump_to(&self.goal);
                let first = Option::<&i32>::copied(first);
                self.rest();
                (first, before)
            }
            fn taken_beside_a_borrow(&mut self) -> (Vec<i32>, Option<i32>) {
                let mark = self.mark.insert(5);
                let trail = std::mem::take(&mut self.trail);
                double(mark);
                self.rest();
                (trail, self.mark)
            }
        }
    }
    fn double(number: &mut i32) {
        *number *= 2;
    }
    assert_eq!(Scout::new().with_a_result_from_one_arm(), (vec![1, 2], 9, Spot(1)));
    assert_eq!(Scout::new().with_a_loop_after_that(), (2, 9, vec![5, 6]));
    assert_eq!(Scout::new().made_beside_a_borrow(), (Some(1), 0));
    assert_eq!(Scout::new().taken_beside_a_borrow(), (vec![1, 2], Some(10)));
}

#[test]
fn an_inner_impl_keeps_its_own_self_whatever_its_signatures_hold() {
    struct Grid<const N: usize>(usize);

    macro_rules! number {
        () => {
            usize
        };
    }

    stateful! {
        struct Map;
        state Drawing {
            field size: usize = 1;
            fn run(&mut self) -> Grid<{ 1 + 1 }> {
                struct Inner { size: usize }
                impl Inner {
                    fn grid(&self) -> Grid<{ 1 + 1 }> { Grid(self.size) }
                    fn nested(&self) -> Option<(fn() -> u8, Grid<{ 4 >> 1 }>)> { Some((|| 0, Grid(self.size))) }
                    fn bounded<F>(&self, _: F) -> usize where F: Fn() -> Grid<{ 3 - 1 }> { self.size }
                    fn by_macro(&self) -> number! {} { self.size }
                }
                let inner = Inner { size: 10 };
                self.size += inner.grid().0 + inner.nested().unwrap().1.0;
                self.size += inner.bounded(|| Grid(0)) + inner.by_macro();
                Grid(self.size)
            }
        }
    }
    assert_eq!(Map::new().run().0, 41);
}
