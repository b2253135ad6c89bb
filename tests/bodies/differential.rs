//! Runs each body that `build.rs` makes in a plain struct and in a state, and compares all that it did.
#![allow(unused, clippy::all, reason = "the bodies are made by chance")]

use std::cell::RefCell;
use std::fmt::{Debug, Write};
use std::rc::Rc;

type Log = Rc<RefCell<Vec<String>>>;

#[derive(Debug, Clone, Copy)]
struct Spot(i32);

impl Spot {
    fn gap(&self, other: &Self) -> i32 {
        (other.0 - self.0) % 9
    }

    /// Tells a field from a copy of it.
    fn lies_at(&self, _: i32, address: *const Self) -> bool {
        std::ptr::eq(self, address)
    }

    fn mix(self, other: Self) -> Self {
        Self((self.0 * 2 + other.0) % 9)
    }

    fn push(&mut self, by: i32, adjust: impl Fn(i32) -> i32) {
        self.0 += adjust(by);
    }
}

impl std::ops::AddAssign for Spot {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[derive(Debug)]
struct Dice(i32);

impl Dice {
    fn roll(&mut self, luck: i32) -> i32 {
        self.0 = (self.0 * 5 + luck).rem_euclid(11);
        self.0
    }

    fn pick(&mut self, from: &[i32]) -> i32 {
        from[self.roll(1) as usize % from.len()]
    }
}

/// Logs its drop.
struct Loud(i32, Log);

impl Debug for Loud {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl Drop for Loud {
    fn drop(&mut self) {
        self.1.borrow_mut().push(format!("dropped {}", self.0));
    }
}

/// Declares both types with the same fields and methods.
macro_rules! declare {
    ({ $($outer:ident: $outer_ty:ty = $outer_value:expr,)* } { $($inner:ident: $inner_ty:ty = $inner_value:expr,)* } $($method:tt)*) => {
        struct Plain { hp: i32, log: Log, $($outer: $outer_ty,)* $($inner: $inner_ty,)* }

        impl Plain {
            fn new() -> Self {
                Self { hp: 3, log: Log::default(), $($outer: $outer_value,)* $($inner: $inner_value,)* }
            }

            $($method)*
        }

        fsm_runtime::stateful! {
            struct Machine { hp: i32 = 3, log: Log = Log::default() }
            state Outer {
                $(field $outer: $outer_ty = $outer_value;)*
                state Inner {
                    $(field $inner: $inner_ty = $inner_value;)*
                    $($method)*
                }
                // Matching an enum of one variant reads nothing, and would hide conflicts with that read.
                state InnerSibling { field other: u8 = 0; }
            }
            state OuterSibling { field other: u8 = 0; }

            fn note(&self, _: i32) -> i32 { unreachable!() }
            fn weigh(&self, _: &[i32]) -> i32 { unreachable!() }
            fn loud(&self, _: i32) -> Loud { unreachable!() }
            fn shake(&mut self) -> i32 { unreachable!() }
            fn slide(&mut self) -> Spot { unreachable!() }
            fn outcome(&self) -> String { unreachable!() }
        }
    };
}

macro_rules! both_ways {
    ($this:ident $($name:ident $body:tt)*) => {
        declare! {
            {
                a: i32 = 4,
                list: Vec<i32> = vec![1, 5, 2],
                marks: Vec<i32> = vec![6, 0],
                text: String = String::from("ab"),
                maybe: Option<i32> = Some(2),
                cell: RefCell<Vec<i32>> = RefCell::default(),
            }
            {
                b: i32 = 1,
                at: usize = 0,
                row: [i32; 3] = [3, 1, 2],
                spot: Spot = Spot(2),
                spots: [Spot; 2] = [Spot(0), Spot(1)],
                dice: Dice = Dice(1),
                boxed: Box<i32> = Box::new(5),
                guard: Option<Loud> = None,
                shapes: Vec<Box<dyn Debug>> = Vec::new(),
            }

            fn note(&self, number: i32) -> i32 {
                self.log.borrow_mut().push(format!("{number} at {} {} {}", self.a, self.b, self.dice.0));
                number % 9
            }
            fn weigh(&self, list: &[i32]) -> i32 { self.note(list.len() as i32) }
            fn loud(&self, number: i32) -> Loud { Loud(self.note(number), self.log.clone()) }
            fn touch(&mut self) { self.hp += 1; self.maybe = self.maybe.xor(Some(self.a)); }
            fn shake(&mut self) -> i32 { self.a -= 3; self.b += 1; self.at += 1; self.row.rotate_left(1); self.touch(); self.note(2) }
            fn slide(&mut self) -> Spot { self.spot.0 += 3; self.spot }
            fn outcome(&self) -> String {
                let outer = (self.hp, &self.log, self.a, &self.list, &self.marks, &self.text, self.maybe, &self.cell);
                format!("{outer:?} {:?}", (self.b, self.at, self.row, self.spot, self.spots, &self.dice, &self.guard, &self.shapes, &self.boxed))
            }
            $(fn $name(&mut $this) $body)*
        }

        #[test]
        fn a_body_does_in_a_state_what_it_does_in_a_plain_struct() {
            $(
                let (mut plain, mut machine) = (Plain::new(), Machine::new());
                // The second run starts from other values, and so takes other branches.
                for _ in 0..2 {
                    plain.$name();
                    machine.$name();
                    assert_eq!(machine.outcome(), plain.outcome(), "{}", stringify!($body));
                }
            )*
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/bodies.rs"));
