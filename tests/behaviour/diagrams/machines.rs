//! Machines that are drawn and never played.
#![allow(dead_code, non_camel_case_types, non_upper_case_globals, non_snake_case)]

use fsm_runtime::{StateMachine, stateful};

stateful! {
    /// Has every kind of node and arrow.
    pub struct Robot { charge: u8 = 9 }
    events { Go, Halt, Bump(u8), Reset, Ping }
    on Reset => Off;
    on Ping => {}

    state Off {
        on Go => deep history On;
        on Bump => history Wheels;
        on Halt => {}
    }
    state On {
        when self.charge == 0 => Off;
        on Halt => Parked;
        on Ping => On;
        region Wheels {
            state Rolling {
                on Bump(force) if force > 3 => reenter Parked;
                fn steer(&mut self) { self.goto(Rolling) }
            }
            initial state Parked { on Go | Bump => Rolling; after 60.0 => On; }
        }
        region Lamp { after 0.5 => { self.charge -= 1; } }
    }
}

stateful! {
    /// Has names and guards that mean something to Mermaid, Graphviz, Markdown or HTML.
    pub struct graph { text: String = String::new(), direction: u8 = 0, _a_: u8 = 0 }
    events { edge, click, style, A, B, C }

    state state {
        on edge if self.text == "a\"b\\n; c: {d} <b>e</b> &amp; #35;" => end;
        on click if self._a_ < 1 || self._a_ * 2 * 3 > 4 && self.direction | 1 == 1 => note;
        on style if self.text == "%% $$x$$ `y` **z** [l](u) fa:fa-car ~~w~~ --> \\N é 猫" => {}
    }
    state end { on A if self.text == "direction LR" => node; on B if matches!(self.direction, 1 | 2) => r#as; }
    state note { on C if { let x = [1, 2]; x[0] == self._a_ } => subgraph; after 1.0 if self.text == "two
lines" => state; }
    state node { state subgraph; }
    state r#as;
}

#[derive(Clone, Copy, StateMachine)]
#[machine(events { Coin, Push } output i32 = 0;)]
pub enum Turnstile {
    #[on(Coin => Open / 25)]
    Locked,
    #[on(Push => Locked, Coin => Open / -25)]
    Open,
}

stateful! {
    /// Has regions at the top.
    pub struct Pair;
    region Left { state Up { after 1.0 => Down; } state Down { after 1.0 => Lit; } }
    region Right { state Dark; state Lit; }
}
