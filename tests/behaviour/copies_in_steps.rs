//! A copy made within a step goes on rightly, or says why it cannot.

use fsm_runtime::stateful;

use crate::panic_message;

stateful! {
    #[derive(Clone)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize))]
    struct Tale { moment: String }
    events { Next, Save, Pause }
    context copies: &mut Vec<Copied>;
    clock u32;
    stack;

    fn at(&self, moment: &str, copies: &mut Vec<Copied>) {
        if self.moment == moment {
            copies.push(Copied {
                clone: self.clone(),
                #[cfg(feature = "serde")]
                save: serde_json::to_string(self).map_err(|error| error.to_string()),
            });
        }
    }
    fn init(&mut self, copies: &mut Vec<Copied>) { self.at("init", copies) }
    on Save => { self.at("on Save", copies); }

    state Prologue {
        fn on_enter(&mut self, copies: &mut Vec<Copied>) { self.at("only entry", copies) }
        fn on_exit(&mut self, copies: &mut Vec<Copied>) { self.at("timer's exit", copies) }
        after 1 => { self.at("targetless timer", copies); }
        after 2 => Battle { self.at("timer's action", copies); }
    }
    state Battle {
        on Pause => push Paused { self.at("event's action", copies); }
        on Next => { self.goto(Epilogue); self.at("waiting goto", copies); }
        fn on_enter(&mut self, copies: &mut Vec<Copied>) { self.at("outer entry", copies) }
        fn on_resume(&mut self, copies: &mut Vec<Copied>) { self.at("outer resumption", copies) }
        fn on_exit(&mut self, copies: &mut Vec<Copied>) { self.at("queued goto's exit", copies) }
        region Hero { fn on_enter(&mut self, copies: &mut Vec<Copied>) { self.at("first region", copies) } }
        region Foe {
            fn on_enter(&mut self, copies: &mut Vec<Copied>) { self.at("last entry", copies) }
            fn on_resume(&mut self, copies: &mut Vec<Copied>) { self.at("last resumption", copies) }
            state Waiting { sequence { self.at("stretch", copies); self.send(Save); wait 99; } }
            #[allow(unreachable_state)]
            state Fleeing { fn on_enter(&mut self) {} }
        }
    }
    state Paused { after 1 => pop; }
    state Epilogue;
}

struct Copied {
    clone: Tale,
    #[cfg(feature = "serde")]
    save: Result<String, String>,
}

fn play(tale: &mut Tale) -> Vec<Copied> {
    let mut copies = Vec::new();
    tale.tick(2, &mut copies);
    tale.send(TaleEvent::Pause, &mut copies);
    tale.tick(1, &mut copies);
    tale.send(TaleEvent::Next, &mut copies);
    assert_eq!(tale.state(), TaleState::Epilogue);
    copies
}

fn copied_at(moment: &str) -> Copied {
    play(&mut Tale::new(moment.to_owned())).pop().expect(moment)
}

#[test]
fn a_copy_that_would_lack_work_names_the_cause_and_the_remedy() {
    let moments = [
        "init",
        "timer's exit",
        "timer's action",
        "outer entry",
        "first region",
        "stretch",
        "outer resumption",
        "waiting goto",
        "queued goto's exit",
    ];
    for moment in moments {
        let mut copied = copied_at(moment);
        assert_eq!(copied.clone.moment, moment);
        let mut second_hand = copied.clone.clone();
        for message in [panic_message(|| play(&mut copied.clone)), panic_message(|| play(&mut second_hand))] {
            assert!(message.contains("within a step") && message.contains("on Save"), "{moment}: {message}");
        }
        #[cfg(feature = "serde")]
        assert!(copied.save.is_err_and(|message| message.contains("on Save")), "{moment}");
    }
}

#[test]
fn any_other_copy_goes_on() {
    for moment in ["only entry", "targetless timer", "last entry", "on Save", "event's action", "last resumption"] {
        let mut copied = copied_at(moment);
        play(&mut copied.clone);
        #[cfg(feature = "serde")]
        assert!(copied.save.is_ok(), "{moment}");
    }
}
