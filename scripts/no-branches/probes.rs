//! Functions whose release assembly `check.py` reads. Each module is one kind of table.
#![no_std]

macro_rules! probes {
    ($($module:ident: $repr:ident = [$a:literal, $b:literal, $c:literal];)*) => {$(
        pub mod $module {
            #[derive(Clone, Copy, fsm_runtime::StateMachine)]
            #[machine(
                events { Wait, Walk, Run, Jump, Land, Stop }
                priority Jump > Run > Walk > Stop > Land;
                output i32 = 0;
            )]
            #[repr($repr)]
            pub enum Motion {
                #[on(Walk => Walking / 1, Run => Running / 3, Jump => Jumping / 10)]
                Idle = $a,
                #[on(Run => Running / 3, Jump => Jumping / 10, Stop => Idle)]
                Walking = $b,
                #[on(Walk => Walking / 1, Jump => Jumping / 10, Stop => Idle)]
                Running = $c,
                #[on(Land => Idle, Stop => Falling)]
                Jumping,
                #[on(Land => Idle)]
                Falling,
            }
            steps!();
        }
    )*};
}

macro_rules! steps {
    () => {
        #[inline(never)]
        pub fn step(machine: &mut Motion, event: MotionEvent) -> i32 {
            machine.step(event)
        }

        #[inline(never)]
        pub fn step_index(machine: &mut Motion, event: usize) -> i32 {
            machine.step_index(event)
        }
    };
}

probes! {
    five_states: u8 = [0, 1, 2];
    small_discriminants: i8 = [-7, 40, 3];
    scattered_discriminants: i32 = [-256, 65536, 512];
}

macro_rules! rings {
    ($($module:ident: $($state:ident => $next:ident),*;)*) => {$(
        pub mod $module {
            #[derive(Clone, Copy, fsm_runtime::StateMachine)]
            #[machine(events { Wait, Turn } output i32 = 0;)]
            pub enum Motion {
                $(#[on(Turn => $next / 1)] $state,)*
            }
            steps!();
        }
    )*};
}

rings! {
    seven_states: A => B, B => C, C => D, D => E, E => F, F => G, G => A;
    eight_states: A => B, B => C, C => D, D => E, E => F, F => G, G => H, H => A;
}

pub mod plain {
    #[derive(Clone, Copy, fsm_runtime::StateMachine)]
    #[machine(events { Wait, Walk, Run, Jump, Land } priority Jump > Run > Walk > Land; output i32 = 0;)]
    pub enum Motion {
        #[on(Walk => Walking / 1, Run => Walking / 3, Jump => Jumping / 10)]
        Idle,
        #[on(Jump => Jumping / 10, Wait => Idle)]
        Walking,
        #[on(Land => Idle)]
        Jumping,
    }
    steps!();

    /// With a fixed number of events the loop is unrolled, which leaves its body and nothing else.
    #[inline(never)]
    pub fn highest_of_four(events: [MotionEvent; 4]) -> Option<MotionEvent> {
        Motion::highest(events)
    }

    #[inline(never)]
    pub fn highest_of_any(events: &[MotionEvent]) -> Option<MotionEvent> {
        Motion::highest(events.iter().copied())
    }
}
