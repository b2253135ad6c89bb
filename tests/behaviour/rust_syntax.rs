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
