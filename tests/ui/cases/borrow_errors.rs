use fsm_runtime::stateful;

stateful! {
    struct Frog;

    state Eating {
        field flies: Vec<String> = Vec::new();

        fn read_only(&self) { self.flies.clear(); }
        fn moves(&mut self) { drop(self.flies); }
        fn overlaps(&mut self) { for fly in &self.flies { self.flies.push(fly.clone()); } }
        fn calls(&mut self) { for _ in &self.flies { self.moves(); } }
    }
}

fn main() {}
