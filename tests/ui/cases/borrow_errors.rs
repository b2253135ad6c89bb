use fsm_runtime::stateful;

stateful! {
    struct Frog;

    state Eating {
        field flies: Vec<String> = Vec::new();
        field eaten: usize = 0;

        fn read_only(&self) { self.flies.clear(); }
        fn moves(&mut self) { drop(self.flies); }
        fn overlaps(&mut self) { for fly in &self.flies { self.flies.push(fly.clone()); } }
        fn calls(&mut self) { for _ in &self.flies { self.moves(); } }
        fn counts(&mut self) { for fly in self.flies.iter() { self.eaten += fly.len(); self.read_only(); } }
        fn hides(&mut self) -> std::slice::IterMut<String> { self.flies.iter_mut() }
    }
}

fn main() {}
