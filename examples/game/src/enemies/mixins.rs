//! The states that all enemies share.

use fsm_runtime::mixin;

mixin! {
    /// Dies of a blow that is as strong as its field `health`.
    pub(super) Mortal {
        on Struck(power) if power >= self.health => Dead;

        state Dead {
            component end: super::components::Slain = super::components::Slain;
            on _ => {}
        }
    }
}

mixin! {
    /// Gives the player some frames of warning before `Attack`.
    pub(super) Fair(frames, Attack) {
        initial state Warning {
            component warning: super::components::Alarmed = super::components::Alarmed;
            after frames => Attack;
        }
    }
}
