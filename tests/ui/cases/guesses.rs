//! What newcomers guess for stacks, mixins, buffers and changes of state.
#![allow(unused)]

use fsm_runtime::{mixin, stateful};

stateful! {
    struct Statements;
    events { Go }
    stack;
    state A {
        on Go => { if true { goto B; } }
        fn update(&mut self) { push B; }
        sequence { wait 1.0; goto C(3); }
    }
    state B { goto A; }
    state C(level: u8);
}

stateful! {
    struct Targets;
    events { Go, Stop, Back, Skip }
    stack;
    state A { on Go => push(B); on Stop => goto B; on Skip => self.goto(B); }
    state B { on Back => pop(); }
}

stateful! { struct Deep; stack 8; state A; state B; }

mixin! { Mortal(Home) { state Dead { after 1.0 => Home; } fn die(&mut self) {} } }
mixin! { Stunned(time: f32) { after time => {} } }

stateful! { struct Used; state A; use Mortal(A); }
stateful! { struct Typed; state A { mixin Stunned(1.0); mixin Stunned(2.0); } }
stateful! { struct Twice; state A; mixin Mortal(A); mixin Mortal(A); }

stateful! {
    struct Buffers;
    events { Jump, Dash }
    state A {
        buffer Jump => B;
        buffer Jmup;
        buffer Dash for;
        on Dash => B;
    }
    state B { buffer Jump for 1.0 for 2.0; }
}

stateful! {
    struct Looping;
    eager when;
    state Intro { sequence { wait 1.0; } done => Title; state Logo; state Title; }
    'start: state Playing;
}

fn main() {}
