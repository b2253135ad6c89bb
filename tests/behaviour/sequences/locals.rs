//! Locals mean what they do in plain Rust. `tests/random_sequences` tries the control flow.

use std::cell::RefCell;
use std::rc::Rc;

use fsm_runtime::stateful;

type Log = Rc<RefCell<Vec<&'static str>>>;

struct Noisy(&'static str, Log);

impl Drop for Noisy {
    fn drop(&mut self) {
        self.1.borrow_mut().push(self.0);
    }
}

#[test]
fn a_local_is_dropped_once_by_a_wait_its_scope_or_the_exit() {
    stateful! {
        struct Dropper { log: Log }
        events { Leave }
        fn noisy(&self, name: &'static str) -> Noisy { Noisy(name, self.log.clone()) }
        state Holding {
            on Leave => Left;
            sequence {
                let held: Noisy = self.noisy("held");
                let passing = self.noisy("passing");
                assert_eq!(passing.0, "passing");
                {
                    let (first, second): (Noisy, Noisy) = (self.noisy("first"), self.noisy("second"));
                    wait tick;
                    assert_ne!(first.0, second.0);
                }
                wait tick;
                drop(held);
            }
        }
        state Left;
    }
    let log = Log::default();
    let mut dropper = Dropper::new(log.clone());
    assert_eq!(log.take(), ["passing"]);
    dropper.tick(1.0);
    assert_eq!(log.take(), ["second", "first"]);
    dropper.send(DropperEvent::Leave);
    assert_eq!(log.take(), ["held"]);
}

#[test]
fn a_hidden_local_comes_back() {
    #[derive(Debug)]
    struct Spot {
        x: u32,
    }
    stateful! {
        struct Shadows { log: Vec<String> = Vec::new() }
        state Playing {
            sequence {
                let x: u32 = 1;
                if let Some(x) = x.checked_add(1) {
                    let x: String = format!("{x}");
                    wait until x == "2";
                    self.log.push(x);
                }
                wait until Spot { x }.x == 1;
                self.log.push(format!("{x:>1} {{x}} {:?} {y}", Spot { x }, y = vec![x; 2].len()));
            }
        }
    }
    assert_eq!(Shadows::new().log, ["2", "1 {x} Spot { x: 1 } 2"]);
}

#[test]
fn a_local_may_be_moved_or_unset_over_a_wait() {
    stateful! {
        struct Mover { log: Vec<String> = Vec::new() }
        state Moving {
            sequence {
                let mut word: String = "one".to_owned();
                let count: usize;
                self.log.push(word);
                if self.log.len() == 1 { wait 1.0; count = 2; } else { count = 3; }
                word = "two".repeat(count);
                wait 1.0;
                self.log.push(word);
            }
        }
    }
    let mut mover = Mover::new();
    mover.tick(2.0);
    assert_eq!(mover.log, ["one", "twotwo"]);
}

#[test]
fn a_local_that_no_wait_comes_back_to_needs_no_type() {
    stateful! {
        struct Seeker { items: Vec<u32>, found: Option<u32> = None }
        state Seeking {
            sequence {
                let (wanted, count) = (7, self.items.len());
                for index in 0..count {
                    if self.items[index] == wanted { wait 1.0; self.found = Some(index.pow(2) as u32); return; }
                }
                let Some(last) = self.items.last() else { wait 1.0; panic!("empty") };
                self.found = Some(last + wanted);
            }
        }
    }
    let mut seeker = Seeker::new(vec![1, 2, 7]);
    seeker.tick(1.0);
    assert_eq!((seeker.found, Seeker::new(vec![1]).found), (Some(4), Some(8)));
}

#[test]
fn a_range_is_evaluated_once_and_keeps_its_type_to_the_ends() {
    stateful! {
        struct Counter { limit: u8 = 255, log: Vec<i128> = Vec::new() }
        state Counting {
            sequence {
                for mut small in 254..=self.limit {
                    self.limit = 0;
                    small = small.wrapping_add(1);
                    wait until small.count_zeros() <= 8;
                    self.log.push(small.into());
                }
                for large in u64::MAX - 1..=u64::MAX { wait 0.0; self.log.push(large.into()); }
                for negative in -2i8..0 { wait 0.0; self.log.push(negative.into()); }
                for never in 3..self.limit { wait 0.0; self.log.push(never.into()); }
            }
        }
    }
    let mut counter = Counter::new();
    counter.tick(0.0);
    assert_eq!(counter.log, [255, 0, (u64::MAX - 1).into(), u64::MAX.into(), -2, -1]);
}

#[test]
fn a_loop_with_waits_has_a_value_and_items_serve_the_whole_sequence() {
    stateful! {
        struct Charger { charge: f32 = 0.0 }
        state Charging {
            sequence {
                const FULL: f32 = 2.0;
                let mut held: f32 = 0.0;
                let excess = 'charge: loop {
                    let dt = wait tick;
                    held += dt;
                    while held > FULL { if held > 0.0 { break 'charge held - FULL; } held = 0.0; }
                    wait until held <= FULL;
                };
                self.charge = excess;
            }
        }
    }
    let mut charger = Charger::new();
    (0..3).for_each(|_| charger.tick(1.25));
    assert_eq!(charger.charge, 0.5);
}

#[test]
fn a_sequence_takes_the_room_of_its_largest_wait() {
    stateful! {
        struct Roomy { sum: u8 = 0 }
        state Busy {
            sequence {
                let first: [u8; 200] = [1; 200];
                wait 1.0;
                self.sum += first[0];
                let second: [u8; 200] = [2; 200];
                wait 1.0;
                self.sum += second[0];
            }
        }
    }
    stateful! {
        struct Plain { sum: u8 = 0 }
        state Busy { sequence { wait 1.0; self.sum += 1; } }
    }
    assert_eq!(size_of::<Roomy>() - size_of::<Plain>(), 200);
}

#[test]
fn code_goes_on_behind_a_jump_that_is_switched_off_or_hidden() {
    macro_rules! leave_if {
        ($condition:expr) => {
            if $condition {
                break;
            }
        };
    }
    stateful! {
        struct Hider { count: u32 = 0 }
        state Hiding {
            sequence {
                #[cfg(any())]
                return;
                loop { self.count += 1; leave_if!(self.count == 3); }
                wait 1.0;
                self.count *= 2;
            }
        }
    }
    let mut hider = Hider::new();
    hider.tick(1.0);
    assert_eq!(hider.count, 6);
}

#[test]
fn a_borrow_that_is_named_in_an_arrays_length_is_not_stored() {
    stateful! {
        struct Packer { sum: usize = 0 }
        state Packing {
            sequence {
                let bytes: [u8; size_of::<&u8>()] = [1; size_of::<&u8>()];
                wait 1.0;
                self.sum = bytes.len();
            }
        }
    }
    let mut packer = Packer::new();
    packer.tick(1.0);
    assert_eq!(packer.sum, size_of::<usize>());
}
