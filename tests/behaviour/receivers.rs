//! A method on a state's field gets the receiver that it would in a plain struct, whatever its arguments do to `self`.

use std::ops::{Deref, DerefMut};
use std::ptr;
use std::rc::Rc;

use fsm_runtime::stateful;

#[derive(Clone, Copy)]
struct Tile(u32);

impl Tile {
    fn is(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }

    fn address(&self, _: usize) -> *const Self {
        self
    }

    fn plus(self, more: u32) -> u32 {
        self.0 + more
    }

    fn raise(&mut self, more: u32) {
        self.0 += more;
    }
}

stateful! {
    struct Board;
    fn two(&self) -> usize { 2 }

    state Playing {
        field row: [Tile; 3] = [Tile(1), Tile(2), Tile(3)];
        field turns: usize = 0;
        field name: &'static str = "first";

        fn corner(&self) -> &Tile { &self.row[0] }
        fn grow(&mut self) -> u32 { self.row[0].0 += 10; 5 }
        fn rename(&mut self) -> char { self.name = "second"; 'f' }

        fn borrows_the_field(&mut self) -> [bool; 6] {
            let last = &raw const self.row[2];
            [
                ptr::eq(self.row.get(self.two()).unwrap(), last),
                ptr::eq(self.row.get(self.outside() + 1).unwrap(), last),
                ptr::eq(self.row.get(self.row.len() - self.outside()).unwrap(), last),
                self.row[2].address(look_at(self)) == last,
                self.row[2].address({ self.turns += 1; self.outside() }) == last,
                self.row[0].is(self.corner()),
            ]
        }

        fn copies_it_first(&mut self) -> [u32; 6] {
            macro_rules! grow { () => { self.grow() }; }
            macro_rules! call { ($this:ident, $method:ident) => { $this.$method() }; }
            [
                self.row[0].plus(self.grow()),
                self.row[0].plus(meddle(self)),
                self.row[0].plus({ self.row[0].raise(10); self.outside() as u32 }),
                self.row[0].plus((0..1).map(|_| self.grow()).sum()),
                self.row[0].plus(grow!() + self.outside() as u32),
                self.row[0].plus(call!(self, grow)),
            ]
        }

        fn follows_the_earlier_reference(&mut self) -> Option<&'static str> { self.name.strip_prefix(self.rename()) }
        fn writes_the_field(&mut self) -> u32 { self.row[0].raise(self.grow()); self.row[0].0 }
    }
}

impl Board {
    /// The macro does not see this signature.
    fn outside(&self) -> usize {
        1
    }
}

fn look_at(board: &Board) -> usize {
    board.two()
}

fn meddle(board: &mut Board) -> u32 {
    board.grow()
}

#[test]
fn a_method_that_borrows_a_copy_field_gets_the_field_itself() {
    assert_eq!(Board::new().borrows_the_field(), [true; 6]);
}

#[test]
fn a_value_is_read_before_arguments_that_change_it() {
    assert_eq!(Board::new().copies_it_first(), [6, 16, 22, 36, 47, 56]);
    assert_eq!(Board::new().follows_the_earlier_reference(), Some("irst"));
}

#[test]
fn a_method_that_writes_never_gets_a_copy() {
    assert_eq!(Board::new().writes_the_field(), 16);
}

#[test]
fn a_receiver_behind_a_pointer_is_refused_only_if_it_could_be_out_of_date() {
    struct Health(Tile);

    impl Deref for Health {
        type Target = Tile;

        fn deref(&self) -> &Tile {
            &self.0
        }
    }

    impl DerefMut for Health {
        fn deref_mut(&mut self) -> &mut Tile {
            &mut self.0
        }
    }

    stateful! {
        struct Hero;
        fn two(&self) -> u32 { 2 }
        state Alive {
            field boxed: Box<u32> = Box::new(3);
            field shared: Rc<u32> = Rc::new(4);
            field health: Health = Health(Tile(1));
            field turns: u32 = 0;

            fn change(&mut self) -> u32 { *self.boxed += 1; 2 }
            fn run(&mut self) -> [u32; 4] {
                let results = [
                    self.boxed.pow(self.two()),
                    self.shared.pow({ self.turns += 1; self.two() }),
                    (*self.boxed).pow(self.change()),
                ];
                self.health.raise(self.change());
                [results[0], results[1], results[2], self.health.plus(self.two())]
            }
        }
    }
    assert_eq!(Hero::new().run(), [9, 16, 9, 5]);
}

#[test]
fn arguments_and_results_are_inferred_as_in_a_plain_struct() {
    stateful! {
        struct Shop { names: Vec<String> = vec!["axe".into(), "bow".into()] }
        fn price(&self) -> u8 { 7 }
        fn name(&self, at: usize) -> &str { &self.names[at] }
        state Open {
            field totals: Vec<u64> = Vec::new();
            field lists: Vec<Vec<usize>> = Vec::new();
            field offer: Option<u8> = None;

            fn run(&mut self) -> (Vec<u64>, Vec<Vec<usize>>) {
                self.totals.push(self.price().into());
                self.totals.extend((self.price()..9).map(|price| u64::from(price) * 2));
                self.lists.push((0..2).map(|at| self.name(at)).map(str::len).collect());
                let offer: u64 = self.offer.map_or(self.price().into(), |offer: u8| offer.into());
                self.totals.push(offer);
                (self.totals.clone(), self.lists.clone())
            }
        }
    }
    assert_eq!(Shop::new().run(), (vec![7, 14, 16, 7], vec![vec![3, 3]]));
}
