//! Arguments, `field` and `keep field`.

use std::cell::Cell;
use std::rc::Rc;

use fsm_runtime::stateful;

stateful! {
    struct Miner { builds: Cell<u32> = Cell::new(0), size: u32 = 1, tool: Rc<()> = Rc::new(()) }

    state Surface { fn dive(&mut self) { self.goto(Mine(2)) } }
    state Mine(depth: u32, lamps: u32 = self.depth * 10) {
        field size: u32 = self.size + 1;
        keep field ore: Vec<u32> = vec![self.builds.replace(self.builds.get() + 1) + self.depth];
        field carried: usize = self.ore.len();
        field _tool: Rc<()> = self.tool.clone();

        fn dig(&mut self) { self.ore.push(self.size); self.goto(Shaft) }

        state Tunnel { field width: usize = self.ore.len() + self.size as usize; }
        state Shaft { keep field visits: u32 = 0; fn on_enter(&mut self) { self.visits += 1; } }
    }
}

#[test]
fn trailing_defaults_may_be_left_out_inside_the_macro() {
    let mut miner = Miner::new();
    miner.dive();
    assert_eq!(miner.as_mine().map(|mine| (mine.depth, mine.lamps)), Some((2, 20)));
    miner.goto(Miner::Mine(3, 1));
    assert_eq!(miner.as_mine().map(|mine| (mine.depth, mine.lamps)), Some((3, 1)));
}

#[test]
fn the_nearest_field_of_a_name_wins() {
    let mut miner = Miner::new();
    miner.dive();
    assert_eq!((miner.size, miner.as_mine().unwrap().size, miner.as_tunnel().unwrap().width), (1, 2, 3));
}

#[test]
fn a_kept_field_is_built_once_and_survives_leaving_and_re_entering() {
    let mut miner = Miner::new();
    miner.dive();
    miner.dig();
    miner.goto(Miner::Mine(9, 0));
    assert_eq!(miner.as_mine().map(|mine| (&mine.ore[..], mine.carried)), Some((&[2, 2][..], 2)));
    miner.goto(Miner::Surface);
    miner.dive();
    miner.dig();
    miner.dig();
    assert_eq!((miner.as_mine().unwrap().ore.len(), miner.as_shaft().unwrap().visits, miner.builds.get()), (4, 3, 1));
}

#[test]
fn other_fields_are_dropped_at_each_exit() {
    let mut miner = Miner::new();
    let counts = [Miner::Mine(1, 1), Miner::Mine(1, 1), Miner::Surface].map(|target| {
        miner.goto(target);
        Rc::strong_count(&miner.tool)
    });
    assert_eq!(counts, [2, 2, 1]);
}

#[test]
fn a_child_of_a_state_that_needs_arguments_is_entered_by_name_only_from_inside() {
    let mut miner = Miner::new();
    let error = miner.try_goto(MinerState::Shaft).unwrap_err().to_string();
    assert_eq!(error, "`Shaft` cannot be entered by name alone: it lies in `Mine`, which needs arguments");
    miner.dive();
    assert_eq!((miner.try_goto(MinerState::Shaft), miner.state()), (Ok(()), MinerState::Shaft));
}

trait Cargo {
    type Unit;
    fn unit(&self) -> Self::Unit;
}

impl Cargo for &str {
    type Unit = usize;
    fn unit(&self) -> usize {
        self.len()
    }
}

stateful! {
    struct Cart<'a, T: Cargo, const WHEELS: usize = 4> where T: Clone;
    events { Load(T), Label(&'a str), Tip }

    state Empty { on Load(cargo) => Full(cargo); }
    state Full(cargo: T) {
        keep field first: T::Unit = self.cargo.unit();
        field wheels: [Option<&'a str>; WHEELS] = [None; WHEELS];
        field trailer: Option<Box<Self>> = None;
        on Label(label) => { self.wheels[0] = Some(label); self.trailer = Some(Box::new(Self::new())); }
        on Tip => Empty;
    }
}

#[test]
fn generics_that_only_states_and_events_use() {
    let mut cart = Cart::<&str, 2>::new();
    for event in [CartEvent::Load("coal"), CartEvent::Tip, CartEvent::Load("diamonds"), CartEvent::Label("left")] {
        cart.send(event);
    }
    let full = cart.as_full().unwrap();
    assert_eq!((full.cargo, full.first, full.wheels), ("diamonds", 4, [Some("left"), None]));
    assert_eq!(full.trailer.as_ref().unwrap().state(), CartState::Empty);
}

#[test]
fn a_field_behind_the_structs_deref_is_found() {
    struct Body {
        mass: u32,
    }
    stateful! {
        struct Rock { body: Body = Body { mass: 3 } }
        state Rolling { field speed: u32 = 2; fn momentum(&self) -> u32 { self.mass * self.speed } }
    }
    impl std::ops::Deref for Rock {
        type Target = Body;
        fn deref(&self) -> &Body {
            &self.body
        }
    }
    assert_eq!(Rock::new().momentum(), 6);
}
