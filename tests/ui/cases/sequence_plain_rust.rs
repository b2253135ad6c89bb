#![deny(unused)]
use fsm_runtime::stateful;

stateful! {
    pub struct Mistyped { x: u32 = 0 }
    state Playing {
        sequence {
            let name: String = String::new();
            wait "soon";
            wait until self.x;
            self.x = name;
            for _ in 0.0..1.0 { wait 1.0; }
        }
    }
}

stateful! {
    pub struct Moved;
    state Playing {
        sequence {
            let name: String = String::new();
            let count: u32 = 0;
            drop(name);
            wait 1.0;
            count += 1;
            println!("{} {count}", name);
        }
    }
}

stateful! {
    pub struct Careless { x: u32 = 0 }
    events { Hit(u32) }
    state Playing {
        sequence {
            let mut fixed: u32 = 1;
            let forgotten = 2;
            wait on Hit(power);
            self.x = fixed;
        }
    }
}

fn main() {}
