use fsm_runtime::stateful;

stateful! {
    struct Game;
    events { A, B, C, D, E, F, G, H, I, J, K, L, M, N }

    state Title {
        on A => Levle(1);
        on B => Self::Title;
        on C => GameState::Title;
        on D => Level;
        on E => Level(1, 2);
        on F => Boss;
        on G => history Title;
        on H => deep Options;
        on I => history reenter Options;
        on J => histroy Options;
        on K => ;
        on L if => Title;
        on M => Title / 3;
        on N => Level(,);
        when true => { }
        when => Title;
        after => Title;
    }
    state Level(number: u32) {
        on A => reenter Boss;
        state Cave;
        state Boss;
    }
    state Options { state Sound; }
}

fn main() {}
