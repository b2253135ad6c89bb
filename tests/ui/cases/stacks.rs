use fsm_runtime::stateful;

stateful! {
    struct Game;
    events { Escape, Menu }
    on Menu => pop;
    fn on_suspend(&mut self) {}

    state Running {
        stack;
        on Escape => push Over;
        #[while_suspended]
        fn title(&self) {}

        state Playing {
            stack;
            on Escape => push Page;
            fn on_suspend(&mut self) { self.pop() }
            fn on_resum(&mut self) {}
            #[while_suspended]
            fn update(&mut self) { self.push(Over); self.pop(1); }
        }
        state Paused { state Page; }
    }
    state Over {
        stack;
        region Music;
        region Scores;
    }
}

fn main() {}
