//! Formatting changes nothing that a save knows a machine by.

use fsm_macros_core::Options;
use fsm_macros_core::expand;
use fsm_macros_core::tokens::{is_word, trees};
use proc_macro2::{Group, TokenStream, TokenTree};

use crate::{Project, assert_same};

const UNRULY: &str = include_str!("samples/saved.txt");

/// The tables of timers and sequences in the expansion of a `stateful!`, which have the hashes of every format.
pub fn keys(machine: &Group) -> String {
    fn add(code: TokenStream, keys: &mut String) {
        let tokens = trees(code);
        for (at, token) in tokens.iter().enumerate() {
            if is_word(Some(token), "SavedTimer") || is_word(Some(token), "SavedSequence") {
                let group = tokens[at..].iter().find(|token| matches!(token, TokenTree::Group(_)));
                // A timer's text is hashed without its whitespace.
                keys.extend(group.map(|group| group.to_string().replace(' ', "") + "\n"));
            } else if let TokenTree::Group(group) = token {
                add(group.stream(), keys);
            }
        }
    }
    let input = format!("[::fsm_runtime] [] {}", machine.stream()).parse().unwrap();
    let mut keys = String::new();
    add(expand::stateful(input, Options { alloc: true, serde: true, ..Options::default() }), &mut keys);
    keys
}

fn keys_of_sample(file: &str) -> String {
    let Some(TokenTree::Group(machine)) = trees(file.parse().unwrap()).pop() else { panic!("no machine") };
    let keys = keys(&machine);
    assert!(keys.contains("wait.first") && keys.contains("=>Leaping"), "the sample has a mistake: {keys}");
    keys
}

#[test]
fn the_keys_are_the_same_in_any_style() {
    let expected = keys_of_sample(UNRULY);
    for settings in [
        "",
        "max_width = 44",
        "max_width = 60\nmatch_block_trailing_comma = true\nmatch_arm_leading_pipes = \"Always\"",
        "max_width = 160\nuse_small_heuristics = \"Max\"\nuse_field_init_shorthand = true",
    ] {
        assert_same(&keys_of_sample(&Project::new(settings).format(UNRULY)), &expected);
    }
}

/// Shows that the sample has code whose keys rustfmt would change.
#[test]
fn a_machine_that_is_never_saved_is_formatted_freely() {
    let derive = "#[derive(Serialize, Deserialize)]";
    let formatted = Project::new("").format(&UNRULY.replace(derive, "#[derive(Clone)]"));
    assert_ne!(keys_of_sample(&formatted.replace("#[derive(Clone)]", derive)), keys_of_sample(UNRULY));
}

#[test]
fn a_mixin_and_a_derive_may_be_saved_too() {
    let timer = "after ((1)) => { f(|| { 1 }); }";
    for code in [
        format!("mixin! {{ Waits {{ {timer} }} }}"),
        format!("stateful! {{ struct A; mixin Saved; {timer} }}"),
        format!("#[derive(StateMachine)] #[machine(derive(Serialize);)] #[machine({timer})] struct A;"),
    ] {
        let formatted = Project::new("").format(&code);
        assert!(formatted.contains(timer), "{formatted}");
    }
}
