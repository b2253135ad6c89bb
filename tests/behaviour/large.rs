//! With many states side by side, plain hooks share one function. They must behave as in a small machine.

macro_rules! corridor {
    ($module:ident, $rooms:literal) => {
        mod $module {
            seq_macro::seq!(N in 0..$rooms {
                fsm_runtime::stateful! {
                    pub struct Corridor { pub log: Vec<(&'static str, u32)> = Vec::new() }
                    events { Next }
                    clock u32;

                    state House {
                        field doors: u32 = 10;

                        state Porch {
                            field mat: u32 = 1;
                            /// Documented, with a field of its own and one from further out.
                            fn on_enter(&mut self) { self.mat += 1; self.doors += self.mat; self.state_time = 1; }
                            fn on_exit(&mut self) { self.log.push(("porch", self.doors + self.state_time)) }
                            after self.mat + 2 => Hall;
                        }
                        state Hall {
                            fn on_enter(&mut self) {
                                if self.doors > 0 { return; }
                                self.log.push(("unreached", 0));
                            }
                            fn on_exit(&mut self, to: CorridorState) { self.log.push((to.name(), 0)); }
                            after 2 => Stairs;
                        }
                        state Stairs {
                            fn on_exit(&mut self) { self.log.push(("stairs", 0)); }
                            on Next => Porch;
                            state Landing {
                                fn on_enter(&mut self) { self.send(Next); }
                                fn on_exit(&mut self) { self.log.push(("landing", self.doors)); }
                            }
                        }
                        #( #[allow(unreachable_state)] state Room~N; )*
                    }
                }
            });
        }
    };
}

corridor!(small, 1);
corridor!(large, 40);

#[test]
fn hooks_run_alike_in_a_small_and_a_large_machine() {
    let (mut small, mut large) = (small::Corridor::new(), large::Corridor::new());
    small.tick(8);
    large.tick(8);
    let expected = [("porch", 16), ("Stairs", 0), ("landing", 12), ("stairs", 0), ("porch", 18)];
    assert_eq!((&small.log[..], &large.log[..]), (&expected[..], &expected[..]));
}
