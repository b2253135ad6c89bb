use fsm_runtime::stateful;

stateful! {
    struct Frog { hops: u32 = 0; legs: u8 = 4 }
    events { Jump; Land Croak, Dive = 3, 7 }
    priority Jump, Land;

    state Idle {
        field calm: f32 = 0.0
        field mood: u8 = 0,
        on Jump -> Jumping;
        on Land => Idle
        on Croak => Jumping,
        on Dive => Jumping 3;
    },
    state Jumping {
        on Land { self.hops += 1; }
        on Croak Dive => Idle;
    }
}

fn still_usable(frog: &mut Frog) -> u32 {
    frog.send(FrogEvent::Croak);
    frog.hops + u32::from(frog.legs)
}

fn main() {}
