//! `new`, `Default`, `builder`, the derive's `start`, and the generated names.

use fsm_runtime::{Control, Receive, StateMachine, Tick, stateful};

stateful! {
    #[derive(Debug, Clone, PartialEq)]
    struct Archer {
        name: String,
        arrows: u32 = Self::QUIVER,
        spare: u32 = self.arrows * 2,
        log: Vec<String> = Vec::new(),
    }

    fn init(&mut self) { self.log.push(format!("init in {}", self.state())); }

    state Resting {
        fn on_enter(&mut self, from: Option<ArcherState>) { self.log.push(format!("rest after {from:?}")); }
    }
    initial state Hunting(range: u32 = self.arrows + 1) {
        fn on_enter(&mut self) { self.log.push(format!("hunt at {}", self.range)); }
        state Tracking;
        initial state Aiming { field steady: bool = self.range < 10; }
    }
}

impl Archer {
    const QUIVER: u32 = 6;
}

#[test]
fn defaults_read_earlier_fields_and_the_marked_states_come_first() {
    let archer = Archer::new("Robin".into());
    assert_eq!((archer.arrows, archer.spare, archer.as_aiming().unwrap().steady), (6, 12, true));
    assert_eq!(archer.log, ["init in Aiming", "hunt at 7"]);
}

#[test]
fn the_builder_overrides_before_anything_reads_the_fields() {
    let archer = Archer::builder("Robin".into()).arrows(20).build();
    assert_eq!((archer.spare, archer.as_aiming().unwrap().steady), (40, false));
}

#[test]
fn start_in_never_enters_the_initial_state() {
    let archer = Archer::builder("Robin".into()).start_in(ArcherState::Resting).build();
    assert_eq!(archer.log, ["init in Resting", "rest after None"]);
    let archer = Archer::builder("Robin".into()).start_in(Archer::Tracking).build();
    assert_eq!(archer.active().collect::<Vec<_>>(), [ArcherState::Hunting, ArcherState::Tracking]);
}

#[test]
fn the_state_enum_lists_names_in_source_order() {
    assert_eq!(ArcherState::ALL.map(ArcherState::name), ["Resting", "Hunting", "Tracking", "Aiming"]);
    assert_eq!((ArcherState::COUNT, ArcherState::Tracking.index()), (4, 2));
    assert_eq!((ArcherState::from_name("Aiming"), ArcherState::from_name("aiming")), (Some(ArcherState::Aiming), None));
    assert_eq!(format!("[{:>8}]", ArcherState::Aiming), "[  Aiming]");
    assert!(ArcherState::Resting < ArcherState::Aiming);
}

#[test]
fn debug_shows_the_active_states_and_nothing_else() {
    let archer = Archer::new("Robin".into());
    assert_eq!(format!("{:?}", archer.state), "Hunting { range: 7 } > Aiming { steady: true }");
}

#[test]
fn a_derived_default_fills_in_required_fields() {
    stateful! {
        #[derive(Default)]
        struct Crate { coins: u32, weight: u32 = 5 }
        state Shut { fn on_enter(&mut self) { self.coins += 1; } }
    }
    let chest = Crate::default();
    assert_eq!((chest.coins, chest.weight), (1, 5));
}

#[derive(Default, Clone, PartialEq, Debug, StateMachine)]
#[machine(
    derive(Clone, PartialEq, Debug);
    events { Flip }
    fn init(&mut self) { self.0.push("init"); }
    state Off { on Flip => On; fn on_enter(&mut self) { self.0.push("off"); } }
    state On { after 1.0 => Off; }
)]
struct Switch(Vec<&'static str>, #[state] SwitchMachine);

#[test]
fn a_derived_machine_starts_at_its_first_step_of_any_kind() {
    let steps: [fn(&mut Switch); 4] = [
        Switch::start,
        |switch| switch.tick(0.0),
        |switch| switch.goto(Switch::On),
        |switch| _ = switch.send(SwitchEvent::Flip),
    ];
    for step in steps {
        let mut switch = Switch::default();
        assert!(switch.can(SwitchEvent::Flip) && switch.0.is_empty());
        step(&mut switch);
        switch.start();
        assert_eq!(switch.0, ["init", "off"]);
    }
}

#[test]
fn a_clone_of_a_machine_that_has_not_started_has_not_either() {
    let mut clone = Switch::default().clone();
    clone.start();
    assert_eq!(clone.0.len(), 2);
    assert_ne!(clone.1, SwitchMachine::default());
}

#[test]
fn generic_code_drives_a_machine_through_the_traits() {
    fn flip_and_wait<M: Receive<SwitchEvent> + Tick + Control>(machine: &mut M) -> [M::State; 2] {
        machine.start();
        machine.send(SwitchEvent::Flip);
        let flipped = machine.state();
        machine.tick(1.0);
        [flipped, machine.state()]
    }
    assert_eq!(flip_and_wait(&mut Switch::default()), [SwitchState::On, SwitchState::Off]);
}

#[test]
fn a_method_of_the_users_replaces_a_generated_one_which_stays_on_its_trait() {
    stateful! {
        struct Radio { sent: Vec<u8> }
        events { Tune }
        fn new() -> Self { Self::builder(vec![0]).build() }
        fn state(&self) -> &'static str { "mine" }
        fn send(&mut self, byte: u8) { self.sent.push(byte); }
        state Static { on Tune => Music { self.send(7); } }
        state Music;
    }
    let mut radio = Radio::new();
    Receive::send(&mut radio, RadioEvent::Tune);
    assert_eq!((radio.state(), StateMachine::state(&radio), radio.sent), ("mine", RadioState::Music, vec![0, 7]));
}
