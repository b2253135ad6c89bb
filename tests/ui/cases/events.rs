use fsm_runtime::stateful;

stateful! {
    struct Door;
    events { Open, Close, Knock(u8), Open, Slam(u8 u8) }
    priority Open > Clsoe > Open;

    state Closed {
        on Opne => Opened;
        on open => Opened;
        on Explode => Opened;
        on Open(3) => Opened;
        on Knock(a, b) => Opened { println!("{a}{b}"); }
        on Knock { times } => Opened;
        on Knock(+) => Opened;
        on => Opened;
        fn kick(&mut self) { self.send(Opn); }
    }
    state Opened;
}

stateful! { struct Gate; state Closed { on Open => Opened; } state Opened { on Close => Closed; } }
stateful! { struct Hatch; state Closed { on _ => Closed; } }

enum Input { Push, Pull }

stateful! { struct Lever; events Input; state Up { on Push => { self.send(Pull); } } }

fn main() {}
