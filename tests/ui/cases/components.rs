use fsm_runtime::stateful;

struct Speed;
struct Shield;

stateful! {
    struct Brain;

    component walk: Speed = Speed;
    component walk: Speed = Speed;
    component run: Speed = Speed;
    component blank: u8;
    component marker;
    keep component shield: Shield = Shield;

    #[on_remove]
    fn unnamed(&mut self, _old: Speed) {}
    #[on_remove(walk)]
    fn valueless(&mut self) {}
    #[on_remove(shield)]
    fn too_late(&mut self, _old: Shield) {}
    #[on_remove(run)]
    fn first(&mut self, _old: Speed) {}
    #[on_remove(run)]
    fn second(&mut self, _old: Speed) {}

    state Patrol { with wlak, sprint; with ; }
    state Hurry { with walk, run; }
    state Flee { component sprint: Speed = Speed; }
    state Fight {
        region Legs { with walk; }
        region Arms { with run; }
    }
}

fn main() {}
