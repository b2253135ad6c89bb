//! What the parser makes of sequences, endings and stacks.

use fsm_macros_core::syntax::{Body, Parser, Trigger};
use fsm_macros_core::text::text;

use crate::lex;

fn body(items: &str) -> Body {
    let mut parser = Parser::default();
    let machine = parser.class(lex(&format!("struct Boss; {items}"))).expect("a machine");
    assert_eq!(parser.mistakes.into_tokens().to_string(), "");
    machine.body
}

#[test]
fn a_sequence_has_attributes_and_may_have_a_name_and_parameters() {
    let body = body("#[serde(default)] sequence { wait 1; } sequence walk(mut x: Map<A, B>, y: u8) { wait tick; }");
    let [own, named] = &body.sequences[..] else { panic!("not two") };
    assert_eq!((own.attrs.len(), own.name.is_none(), text(own.body.stream())), (1, true, "wait 1;".to_owned()));
    let parameters: Vec<_> = named.parameters.iter().map(|p| (p.mutability.is_some(), text(&p.ty))).collect();
    assert_eq!(parameters, [(true, "Map<A, B>".to_owned()), (false, "u8".to_owned())]);
}

#[test]
fn initial_and_final_go_in_either_order() {
    let body = body("final state A; initial final state B; final initial state C; initial state D;");
    let marks: Vec<_> = body.states.iter().map(|state| (state.initial.is_some(), state.final_word.is_some())).collect();
    assert_eq!(marks, [(false, true), (true, true), (true, true), (true, false)]);
}

#[test]
fn done_and_every_take_guards_and_targets_may_be_pushed() {
    let body =
        body("stack; done if won => push history Menu(1) { cheer(); } every 2 * rate if awake => pop; done => push;");
    let [pushing, popping, plain] = &body.transitions[..] else { panic!("not three") };
    assert!(body.stack.is_some() && matches!(pushing.trigger, Trigger::Done(_)));
    assert!(matches!(&popping.trigger, Trigger::Every(_, period) if text(period) == "2 * rate"));
    let parts = [pushing, popping, plain].map(|transition| {
        let target = transition.target.as_ref().expect("a target");
        format!("{} {} {}", text(&transition.guard), target.push.is_some(), target.name)
    });
    assert_eq!(parts, ["won true Menu", "awake false pop", " false push"]);
}
