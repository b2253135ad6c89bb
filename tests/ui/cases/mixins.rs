use fsm_runtime::{mixin, stateful};

mixin! {
    Mortal(Home, stun) {
        on Hti => Hurt;
        state Hurt { after stun => Home; }
    }
}
mixin! { Typed { fn worth(&self) -> u8 { "gold" } } }
mixin! { Ping { mixin Pong; } }
mixin! { Pong { mixin Ping; } }

stateful! { struct Bat; events { Hit } mixin Mortal(Rosting, 1.0); state Roosting; }
stateful! { struct Chest; state Shut { mixin Typed; } }
stateful! { struct Owl; mixin Mortal(Idle); state Idle { after 1.0 => Hurt; } }
stateful! { struct Elk; mixin Typed(1); state Idle; }
stateful! { struct Echo; mixin Ping; state Idle; }
stateful! { struct Fox; mixin 3; state Idle; }
stateful! { struct Hen; mixin Missing; state Idle; }

mixin! { struct Wrong {} }
mixin! { Twice(a, a) {} }
mixin! { Typed2(stun: f32) {} }
mixin! { Bare; }
mixin! { First {} Second {} }

fn main() {}
