//! The flat machine, with code that lends all of `self` to a helper. That could `goto`, so each `send` is a full step.

use fsm_runtime::stateful;

use crate::fighter::{Body, Fighter, Input};

stateful! {
    pub struct Ours {
        body: Body = Body::default(),
    }
    events Input;

    fn limbs(&mut self) -> &mut Body { &mut self.body }

    on Hit(damage) if damage > 5 => Stunned { self.limbs().hurt(damage); }
    on Hit(damage) => { self.limbs().hurt(damage); }

    state Idle {
        on Walk => Walking;
        on Jump if self.body().can_jump() => Jumping { self.limbs().jump(); }
        on Rest => { self.limbs().rest(); }
    }
    state Walking {
        fn on_enter(&mut self) { self.limbs().play(0); }
        fn on_exit(&mut self) { self.limbs().distance += 1; }
        on Stop => Idle;
        on Jump if self.body().can_jump() => Jumping { self.limbs().jump(); }
    }
    state Jumping {
        fn on_enter(&mut self) { self.limbs().play(1); }
        fn on_exit(&mut self) { self.limbs().play(2); }
        on Land => Idle;
    }
    state Stunned {
        fn on_enter(&mut self) { self.limbs().play(3); }
        on Rest => Idle { self.limbs().rest(); }
        on Hit => {}
    }
}

fighter!(Ours, Self::new(), |this, input| this.send(input));
