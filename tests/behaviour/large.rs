//! In a large machine plain hooks share one function, and the chart is packed. Neither may show.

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

seq_macro::seq!(N in 0..300 {
    fsm_runtime::stateful! {
        struct Maze { lit: bool = true }
        events { Back, On }
        on Back if self.lit => Hall0;
        on Back => {}
        #( #[allow(unreachable_state)] state Hall~N { on On => Hall299; } )*
        state Exit { on _ => Exit; fn leave(&mut self) { self.goto(Hall1) } }
        on On => Exit;
    }
});

#[test]
fn a_packed_chart_keeps_its_rows_in_order() {
    use fsm_runtime::chart::Trigger::{AnyEvent, Event, Goto};
    let rows = Maze::CHART.transitions.iter().map(|row| (row.source, row.trigger, row.target, row.guard));
    let mut expected = vec![
        (None, Event(0), Some(0), Some("self.lit")),
        (None, Event(0), None, None),
        (None, Event(1), Some(300), None),
    ];
    expected.extend((0..300).map(|hall| (Some(hall), Event(1), Some(299), None)));
    expected.extend([(Some(300), AnyEvent, Some(300), None), (Some(300), Goto("leave"), Some(1), None)]);
    assert_eq!(rows.collect::<Vec<_>>(), expected);

    let mut maze = Maze::builder().start_in(Maze::Exit).build();
    maze.leave();
    assert_eq!(Maze::TABLE[maze.state().index()], [MazeState::Hall0, MazeState::Hall299]);
}
