//! What the formatted text looks like, and what never changes.

use crate::{Project, assert_same};

const MESSY: &str = include_str!("samples/messy.txt");
const TIDY: &str = include_str!("samples/tidy.txt");

/// A machine around items that are indented by one level.
fn machine(items: &str) -> String {
    format!("stateful! {{\n    struct Frog;\n{items}\n}}\n")
}

#[track_caller]
fn assert_formats(settings: &str, items: &str, expected: &str) {
    assert_same(&Project::new(settings).format(&machine(items)), &machine(expected));
}

#[test]
fn every_kind_of_item() {
    assert_same(&Project::new("").format(MESSY), TIDY);
}

#[test]
fn a_transition_breaks_only_when_it_is_too_long() {
    let one_line = "    on Hit(n) if n > 1 => Hurt(n);";
    assert_formats("max_width = 34", one_line, one_line);
    assert_formats("max_width = 33", one_line, "    on Hit(n)\n        if n > 1\n        => Hurt(n);");
    let action = "    on Hit => Hurt { a(); }";
    assert_formats("max_width = 27", action, action);
    assert_formats("max_width = 26", action, "    on Hit => Hurt {\n        a();\n    }");
}

#[test]
fn wide_letters_take_two_columns() {
    let line = "    on 攻撃 if 体力 > 1 => 負傷;";
    assert_formats("max_width = 32", line, line);
    assert_formats("max_width = 31", line, "    on 攻撃\n        if 体力 > 1\n        => 負傷;");
}

/// The line that makes a machine one that is saved.
const SAVED: &str = "    derive(Serialize);\n";

#[test]
fn a_timers_action_is_laid_out_as_any_other() {
    let action = "{ launch(first_argument, second_argument); if done { f(a,); return } }";
    let expected = "{
        launch(
            first_argument,
            second_argument,
        );
        if done {
            f(a);
            return;
        }
    }";
    for head in ["on Go", "after 1"] {
        assert_formats(
            "max_width = 40",
            &format!("{SAVED}{head}=>{action}"),
            &format!("{SAVED}    {head} => {expected}"),
        );
    }
}

#[test]
fn a_timer_keeps_its_other_tokens_only_if_it_is_saved() {
    let timer = "    after ((delay)) if g(a,) => { f(|| { 1 }); }";
    assert_formats("", &format!("{SAVED}{timer}"), &format!("{SAVED}{timer}"));
    assert_formats("", timer, "    after (delay) if g(a) => { f(|| 1); }");
}

#[test]
fn a_saved_sequence_keeps_the_tokens_of_its_waits_and_types() {
    let items = "sequence { let mut a: Map<u8, u8,> = f(1,); wait until at(P { x: x },); wait on Go if ((at)); }";
    let expected = "    sequence {
        let mut a: Map<u8, u8,> = f(1);
        wait until at(P { x: x });
        wait on Go if ((at));
    }";
    assert_formats("use_field_init_shorthand = true", &format!("{SAVED}{items}"), &format!("{SAVED}{expected}"));
}

#[test]
fn an_item_can_have_a_macro_skipped() {
    let function = "    #[rustfmt::skip::macros(grid)]\n    fn f(&self) {\n        grid!(1,   2);\n    }";
    assert_formats(
        "",
        &format!("{function}\non Go => {{ grid!(1,   2); }}"),
        &format!("{function}\n    on Go => {{ grid!(1, 2); }}"),
    );
}

#[test]
fn a_type_keeps_its_tokens_since_signatures_are_compared_as_written() {
    let expected = "    fn f(
        &self,
        pair: (
            TheFirstOfThePair,
            TheSecondOfThePair
        ),
    ) {
    }";
    assert_formats("max_width = 40", "fn f(&self, pair: (TheFirstOfThePair, TheSecondOfThePair)) {}", expected);
}

#[test]
fn code_in_which_rustfmt_would_lose_a_comment_stays_as_written() {
    let function = "    fn f(&self) /* why */ -> /* what */ u8  { loop /* here */ { let /* x */ x = |/* y */| 1; } }";
    let formatted = Project::new("").format(&machine(function));
    let comments: Vec<_> = formatted.split("/* ").skip(1).filter_map(|rest| rest.split(' ').next()).collect();
    assert_eq!(comments, ["why", "what", "here", "x", "y"]);
}

#[test]
fn what_rustfmt_is_told_to_skip_is_left_alone() {
    let call = "stateful! { struct  A; state  B; }";
    let derive = "#[derive(StateMachine)]\n#[machine(state  B;)]\nstruct A;";
    for text in [
        format!("#![rustfmt::skip]\n{call}\n"),
        format!("#[rustfmt::skip]\n{call}\n"),
        format!("#[cfg_attr(rustfmt, rustfmt::skip)]\nmod a {{\n    {call}\n}}\n"),
        format!("#[rustfmt::skip::macros(html, stateful)]\nfn f() {{\n    {call}\n}}\n"),
        format!("#[rustfmt::skip]\n{derive}\n"),
        format!("#![rustfmt::skip::attributes(machine)]\n{derive}\n"),
        machine("    #[rustfmt::skip]\n    state  A { on  Go=>B; }\n    #[rustfmt::skip]\n    on Go   => A;"),
    ] {
        assert_same(&Project::new("").format(&text), &text);
    }
    let after = Project::new("").format(&format!("#[rustfmt::skip]\nfn f() {{}}\n{call}\n"));
    assert!(after.contains("\n    state B;\n"), "{after}");
    assert_same(&Project::new("disable_all_formatting = true").format(MESSY), MESSY);
}

#[test]
fn machines_in_other_macros_and_attributes_of_other_libraries_are_left_alone() {
    let text = "macro_rules! enemy {
    ($name:ident, $($items:tt)*) => {
        stateful! { struct  $name; $($items)* }
    };
}
wrapper! { stateful! { struct  A; state  B; } }
#[machine(not  ours =>)]
struct Other;
";
    assert_same(&Project::new("").format(text), text);
}

#[test]
fn tabs_and_narrow_indents() {
    let text = "mod a { stateful! { struct A; state B { fn f(&self) { g() } } } }";
    let lines = "mod a {\n>stateful! {\n>>struct A;\n>>state B {\n>>>fn f(&self) {\n>>>>g()\n>>>}\n>>}\n>}\n}\n";
    assert_same(&Project::new("hard_tabs = true").format(text), &lines.replace('>', "\t"));
    assert_same(&Project::new("tab_spaces = 2").format(text), &lines.replace('>', "  "));
}

#[test]
fn line_ends_follow_the_settings_or_the_file() {
    let windows = |text: &str| text.replace('\n', "\r\n");
    assert_same(&Project::new("").format(&windows(MESSY)), &windows(TIDY));
    assert_same(&Project::new("newline_style = \"Unix\"").format(&windows(MESSY)), TIDY);
    assert_same(&Project::new("newline_style = \"Windows\"").format(MESSY), &windows(TIDY));
}

#[test]
fn a_byte_order_mark_goes_only_with_another_change() {
    assert_same(&Project::new("").format(&format!("\u{feff}{MESSY}")), TIDY);
    assert_same(&Project::new("").format(&format!("\u{feff}{TIDY}")), &format!("\u{feff}{TIDY}"));
}

#[test]
fn spaces_at_the_ends_of_an_attributes_lines_are_no_error() {
    let formatted = Project::new("").format("#[derive(StateMachine)]\n#[machine(  \nstate B;  \n)]\nstruct A;\n");
    assert_same(&formatted, "#[derive(StateMachine)]\n#[machine(state B;)]\nstruct A;\n");
}

#[test]
fn a_script_keeps_its_first_line() {
    let script = |code| format!("#!/usr/bin/env -S cargo -Zscript\n{code}");
    assert_same(&Project::new("").format(&script(MESSY)), &script(TIDY));
}

#[test]
fn a_macro_may_have_any_brackets() {
    for (open, close) in [("(", ");"), ("[", "];"), (" {", "}")] {
        let expected = format!("mod a {{\n    stateful!{open}\n        struct A;\n        state B;\n    {close}\n}}\n");
        assert_same(
            &Project::new("").format(&format!("mod a {{ stateful!{open}struct A;state B;{close} }}")),
            &expected,
        );
    }
}
