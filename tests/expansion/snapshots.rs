//! The expansion of a small machine in each form. `INSTA_UPDATE=always` rewrites the snapshots.

use fsm_macros_core::text::text;
use fsm_macros_core::tokens::words;
use proc_macro2::{Group, TokenStream, TokenTree};

use crate::{expand, has_errors, lex};

fn pretty(source: &str) -> String {
    let expansion = expand(&lex(source));
    assert!(!has_errors(&expansion), "{expansion}");
    prettyplease::unparse(&syn::parse2(with_serde_on(expansion)).expect("an expansion that parses"))
}

/// Puts the items of `__fsm::with_serde! { { items } else { .. } }` in its place, since no macro's call is formatted.
fn with_serde_on(tokens: TokenStream) -> TokenStream {
    let mut result: Vec<TokenTree> = Vec::new();
    for token in tokens {
        let TokenTree::Group(group) = token else {
            result.push(token);
            continue;
        };
        match (&result[..], group.stream().into_iter().next()) {
            ([before @ .., _, _, _, TokenTree::Ident(name), _], Some(TokenTree::Group(items)))
                if name == "with_serde" =>
            {
                result.truncate(before.len());
                result.extend(items.stream());
            }
            _ => result.push(Group::new(group.delimiter(), with_serde_on(group.stream())).into()),
        }
    }
    result.into_iter().collect()
}

#[test]
fn class() {
    insta::assert_snapshot!(pretty(include_str!("machines/frog.txt")));
}

#[test]
fn struct_derive() {
    insta::assert_snapshot!(pretty(include_str!("machines/door.txt")));
}

#[test]
fn enum_derive() {
    insta::assert_snapshot!(pretty(include_str!("machines/light.txt")));
}

#[test]
fn saves() {
    let source = "#[derive(Serialize, Deserialize)] struct Mill; clock u32; \
        state Grinding { keep field sacks: u8 = 0; 'full: after 9 => Still; } \
        state Still { sequence { let naps: u8 = 1; wait 2; drop(naps); } }";
    let expansion = pretty(source);
    let (_, saves) = expansion.split_once("enum __Value").expect("a view, which the saves follow");
    insta::assert_snapshot!(format!("enum __Value{saves}"));
}

#[test]
fn sequence() {
    insta::assert_snapshot!(pretty(include_str!("machines/archer.txt")));
}

#[test]
fn stack() {
    insta::assert_snapshot!(pretty(include_str!("machines/menus.txt")));
}

#[test]
fn the_same_input_gives_the_same_expansion() {
    let source = include_str!("machines/everything.txt");
    let first = pretty(source);
    // Each hash map has seeds of its own, so code that followed the order of one would differ between runs.
    assert_eq!(first, std::thread::spawn(|| pretty(source)).join().unwrap());
}

#[test]
fn generated_code_has_no_unsafe() {
    for source in crate::mutations::MACHINES {
        assert!(!words(expand(&lex(source))).contains("unsafe"));
    }
}

#[test]
fn an_editors_marker_changes_no_text() {
    for (marked, plain) in [("self.raCompletionMarker && a", "self. && a"), ("self.hraCompletionMarker", "self.h")] {
        assert_eq!(text(lex(marked)), text(lex(plain)));
    }
}

#[test]
fn user_text_is_spaced_as_a_person_would() {
    let texts = [
        "self.hp <= 0 && !self.is(Dead)",
        "&'a mut Vec<Option<u8>>",
        "a.b::<u8>(-1, *c)? < LIMIT",
        "x[0] >> 2 > MAX - 1",
    ];
    assert_eq!(texts.map(|source| text(lex(source))), texts);
}

#[test]
fn a_macro_in_an_action_may_make_a_request_unseen() {
    for (action, may_request) in [("self.hp += 1;", false), ("if !(self.hp > 0) {}", false), ("{ die!(); }", true)] {
        let expansion =
            expand(&lex(&format!("struct Orc {{ hp: u8 }} events {{ Hit }} on Hit => {{ {action} }} state Up;")));
        assert_eq!(!expansion.to_string().contains("NoRoom"), may_request, "{action}");
    }
}
