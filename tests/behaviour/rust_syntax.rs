//! Rust's less common syntax, inside a machine and under the derives.

use fsm_runtime::{StateMachine, stateful};

struct Grid<const N: usize>;

struct Pair<A, B>(A, B);

const fn size<A, B>() -> isize {
    size_of::<(A, B)>() as isize
}

#[test]
fn types_may_hold_any_constant_and_name_their_captures() {
    stateful! {
        struct Odd<'a, T: Copy + 'a = u8, const N: usize = { if true { 2 } else { 3 } }> where [T; N]: Sized, {
            text: &'a str,
            cells: [u8; if true { 1 } else { 2 }] = [7],
            pick: fn(u8, u8) -> Pair<u8, u8> = |a, b| Pair::<u8, u8>(b, a),
        }
        events { Fill([u8; match 0 { 0 => 1, _ => 2 }]), Shape { grid: Grid<{ [1, 2][0] }> } }
        on Fill([cell @ 1..=9]) => { self.cells = [cell]; }
        on Shape { grid: Grid } => {}
        state Only {
            field _items: Option<[T; N]> = None;
            fn bytes(&self, Pair(skip, _): Pair<usize, u8>) -> impl Iterator<Item = u8> + use<'a, T, N> {
                self.text.bytes().skip(skip)
            }
        }
    }
    let mut odd: Odd = Odd::new("abc");
    odd.send(OddEvent::Fill([9]));
    assert!(odd.can(OddEvent::Shape { grid: Grid }));
    assert_eq!((odd.cells, (odd.pick)(1, 2).0, odd.bytes(Pair(2, 0)).next()), ([9], 2, Some(b'c')));
}

#[test]
fn every_part_may_come_from_a_macro() {
    macro_rules! machine {
        (
            $vis:vis, $life:lifetime, $item:ident: $bound:path, $about:meta, $derive:path, $events:ty,
            $pat:pat, $to:pat, $ty:ty, $sum:expr
        ) => {
            stateful! {
                #[$about]
                #[derive($derive)]
                $vis struct Made<$life, $item: $bound> { $vis items: &$life [$item] }
                events $events;
                state Only {
                    on Go => {}
                    #[allow(clippy::toplevel_ref_arg, reason = "a pattern of two tokens that names a variable")]
                    fn on_exit(&mut self, $to: MadeState) {}
                    #[$about]
                    $vis fn total(&$life self, $pat: $ty, more: $ty) -> usize where $item: $bound {
                        self.items.len() + more.0 + 2 * $sum
                    }
                }
            }
        };
    }
    enum Input<T> {
        Go(T),
    }
    machine!(pub(crate), 'a, T: Into<u64>, doc = "Made.", core::clone::Clone, Input<u8>, (_, _), ref _to, (usize, u8), 1 + 2);
    let made = Made::new(&[1_u8, 2]).clone();
    assert_eq!(made.total((0, 0), (10, 0)), 18);
    let input @ Input::Go(payload) = Input::Go(1);
    assert!(made.can(input) && payload == 1);
}

#[test]
fn the_derives_read_tuple_structs_and_any_discriminant() {
    #[derive(StateMachine)]
    #[machine(state Shut { fn open(&mut self) { self.1.0 += 1; self.goto(Open) } } state Open;)]
    struct Gate<F>(pub (u8, u8), pub(crate) Pair<u8, F>, #[state] GateMachine<F>)
    where
        F: Fn(u8, u8) -> u8;

    #[derive(Clone, Copy, StateMachine)]
    #[machine(events { Next } on Next => Last;)]
    enum Level {
        First = 1 << 4,
        #[allow(dead_code)]
        Middle = size::<u8, u8>(),
        Last = if 1 < 2 { 40 } else { 50 },
    }

    let mut gate = Gate((1, 2), Pair(0, |a, b| a + b), GateMachine::default());
    gate.open();
    assert_eq!((gate.state(), gate.1.0, gate.1.1(gate.0.0, gate.0.1)), (GateState::Open, 1, 3));
    assert_eq!((Level::ALL.map(|level| level as u8), Level::First.next(LevelEvent::Next).index()), ([16, 2, 40], 2));
}

#[test]
fn braces_in_a_head_are_not_its_body() {
    struct Cube<const A: usize, const B: usize, const C: usize>;
    macro_rules! byte {
        () => {
            u8
        };
    }
    stateful! {
        struct Board<const A: usize = { 1 + 1 }, const B: usize = 2> where Cube<{ 3 - 2 }, A, B>: Sized;
        state Flat {
            fn cube(&self) -> Cube<{ 1 + 1 }, 2, { 1 + 2 }> where Cube<{ 3 - 2 }, 2, 3>: Sized { Cube }
            fn byte(&self) -> byte! {} { 7 }
        }
    }
    let board: Board = Board::new();
    let Cube::<2, 2, 3> = board.cube();
    assert_eq!(board.byte(), 7);
}

#[test]
fn a_delay_may_hold_an_if_and_still_have_a_guard() {
    stateful! {
        struct Lamp { is_dim: bool = true, fired: Vec<u32> = Vec::new() }
        clock u32;
        state On {
            after 2 * if self.is_dim { 1 } else { 9 } => { self.fired.push(self.state_time); }
            after if !self.is_dim { 9 } else if true { 3 } else { 9 } if self.is_dim => { self.fired.push(self.state_time); }
            after 3 + if self.is_dim { 1 } else { 9 } if !self.is_dim => { self.fired.push(0); }
        }
    }
    let mut lamp = Lamp::new();
    lamp.tick(20);
    assert_eq!(lamp.fired, [2, 3]);
}

#[test]
#[allow(non_camel_case_types, non_upper_case_globals)]
fn the_words_of_rarer_items_are_ordinary_names_elsewhere() {
    type stack = u32;
    const every: u32 = 2;
    const done: u32 = 1;
    stateful! {
        struct Words { sequence: &'static stack = &done, mixin: u32 = 0 }
        events { buffer, journal }
        priority buffer > journal;
        clock stack;
        state push {
            field unbounded: u32 = every;
            on buffer if *self.sequence >= done => pop;
            after every => reenter journal { self.mixin = self.unbounded; }
        }
        state pop { on journal => push; }
        state journal { fn stack(&mut self) { self.mixin += every; } }
    }
    let mut words = Words::new();
    words.send(WordsEvent::buffer);
    assert_eq!(words.state(), WordsState::pop);
    words.send(WordsEvent::journal);
    words.tick(2);
    words.stack();
    assert_eq!((words.state(), words.mixin), (WordsState::journal, 4));
}

#[test]
fn a_condition_inside_an_item_that_is_off_is_never_read() {
    stateful! {
        struct Nested;
        #[cfg(not(test))]
        state Off { #[cfg(no such syntax)] state Inner; }
        #[cfg(test)]
        state On { #[cfg(any())] state First; #[cfg_attr(all(), cfg(not(any())))] state Second; }
    }
    assert_eq!(NestedState::ALL, [NestedState::On, NestedState::Second]);
}
