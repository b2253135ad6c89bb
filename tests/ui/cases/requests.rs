use fsm_runtime::stateful;

stateful! {
    struct Game { lives: u8 = 3 }
    events { Start }

    component score: u8 = { self.goto(Title); 0 };

    #[on_remove(score)]
    fn lose(&mut self, _old: u8) { self.goto(Title); }

    state Title {
        on Start if { self.goto(Title); true } => Level(1);
        after { self.send(Start); 1.0 } => Title;
        fn on_exit(&mut self) { self.goto(Title); }
        fn peek(&self) { self.goto(Title); }
        fn lend(&mut self) -> &u8 { self.goto(Title); &self.lives }
        async fn wait(&mut self) { self.goto(Title); }
        fn press(&mut self) {
            self.goto(Titel);
            self.goto(Level);
            self.goto(Level, 3);
            self.goto(Level { number: 3 });
            self.state = GameState::Title;
            if self.is(Level(3)) {}
        }
    }
    state Level(number: u32) { fn lend(&mut self) -> &u8 { &self.lives } }
}

fn main() {}
