//! A hero whose legs and arms act at once, and who can be paused.

fsm_runtime::stateful! {
    #[derive(Debug, Clone)]
    pub struct Hero {
        pub hp: i32 = 3,
        /// Seconds between two shots.
        pub cooldown: f32 = 0.4,
        pub shots: u32 = 0,
    }

    events { Run, Stop, Jump, Fire, Hit(i32), Pause }
    stack;

    /// Playing.
    state Alive {
        when self.hp <= 0 => Dead;
        on Hit(damage) => { self.hp -= damage; }
        on Pause => push Paused;

        region Legs {
            state Grounded {
                on Jump => Airborne;
                state Standing { on Run => Running; }
                state Running { on Stop => Standing; }
            }
            /// Lands doing what the legs did before.
            state Airborne {
                /// A jump that is pressed just before the landing still counts.
                buffer Jump for 0.15;
                after 0.5 => history Grounded;
            }
        }

        region Arms {
            state Ready { on Fire => Cooling { self.shots += 1; } }
            /// Ignores the trigger until the weapon has cooled down.
            state Cooling { after self.cooldown => Ready; }
        }
    }

    /// Resumes both regions where they were. With `deep history` their timers would start anew.
    state Paused { on Pause => pop; }

    state Dead;
}
