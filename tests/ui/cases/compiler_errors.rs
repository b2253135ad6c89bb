use fsm_runtime::stateful;

struct Sword;

stateful! {
    struct Frog { name: String = 3 }
    events { Hit(i32), Loot(Sword) }

    state Jumping(power: f32 = 1.0) {
        field height: f32 = "low";
        field items: Vec<String> = Vec::new();

        on Hit(damage) if damage => Jumping("hard");
        after "soon" => Jumping;

        fn wrong_type(&mut self) { self.height = "high"; }
        fn misspelled(&self) -> f32 { self.hieght }
        fn unknown(&self) -> f32 { self.nothing_like_it }
        fn wrong_event(&mut self) { self.send(3); self.send(Hit); }
    }
}

stateful! {
    struct Thief;
    events { Loot(Sword) }
    region Left { on Loot(sword) => { drop(sword); } fn show(&self, _prize: Sword) {} }
    region Right { on Loot(_) => {} fn show(&self, _prize: Sword) {} }
    region Mouth { on Loot(sword) => { drop(sword); } }
}

fn main() {}
