//! Every machine in the repository, with its spacing scrambled and comments put between its tokens.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use fsm_macros_core::syntax::outline::Host;
use fsm_macros_core::tokens::{group_in, has_word, is_punct, is_word, trees};
use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use walkdir::WalkDir;

use crate::saves::keys;
use crate::{Project, assert_same};

/// The code in the repository's Rust files, its samples and its manual.
fn code_in_repository() -> Vec<String> {
    // The cases in `ui` are wrong on purpose.
    let is_skipped = |name: &str| name.starts_with('.') || ["target", "ui", "wip"].contains(&name);
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let walk = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
    let code = |path: &Path| match path.extension().and_then(|extension| extension.to_str()) {
        Some("md") => fs::read_to_string(path).unwrap().split("```").skip(1).step_by(2).map(str::to_owned).collect(),
        Some("rs") => vec![fs::read_to_string(path).unwrap()],
        Some("txt") if !path.starts_with(root.join("scripts")) => vec![fs::read_to_string(path).unwrap()],
        _ => Vec::new(),
    };
    let entries = walk.filter_entry(|entry| !is_skipped(&entry.file_name().to_string_lossy()));
    entries.flat_map(|entry| code(entry.unwrap().path())).collect()
}

/// The macros and attributes among `tokens` that hold items, apart from those that a macro fills in.
fn sites(tokens: TokenStream, found: &mut Vec<(Host, Group)>) {
    let tokens = trees(tokens);
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        let before = |distance| at.checked_sub(distance).map(|at| &tokens[at]);
        let is_macro = |name| is_punct(before(1), '!') && is_word(before(2), name);
        let content = trees(group.stream());
        let attribute = |name| {
            let is_named = is_punct(before(1), '#') && is_word(content.first(), name);
            group_in(content.get(1), Delimiter::Parenthesis).filter(|_| is_named).cloned()
        };
        if is_macro("stateful") || is_macro("mixin") {
            found.push((if is_macro("mixin") { Host::Mixin } else { Host::Stateful }, group.clone()));
        } else if let Some(list) = attribute("machine") {
            found.push((Host::Machine, list));
        } else if let Some(list) = attribute("on") {
            found.push((Host::On, list));
        } else if !is_word(before(3), "macro_rules") && !["quote", "seq"].into_iter().any(is_macro) {
            sites(group.stream(), found);
        }
    }
}

fn sites_in(code: &str) -> Vec<(Host, Group)> {
    let mut found = Vec::new();
    sites(code.parse().unwrap_or_default(), &mut found);
    found
}

/// Writes tokens with random gaps, of which one in `rarity` has a comment.
struct Scrambler {
    random: Rng,
    rarity: u32,
    comments: usize,
    text: String,
}

impl Scrambler {
    fn gap(&mut self) {
        self.text += self.random.choice([" ", " ", "   ", "\t", "\n", " \n   ", "\n\n\n\t"]).unwrap();
        if self.random.u32(..self.rarity) == 0 {
            self.comments += 1;
            let (start, end) = self.random.choice([("//", "\n"), ("/*", "*/"), ("/*\n", "\n */")]).unwrap();
            self.text += &format!("{start} comment_{} {end}", self.comments);
            self.gap();
        }
    }

    fn group(&mut self, group: &Group) {
        let brackets = Group::new(group.delimiter(), TokenStream::new()).to_string();
        self.text += &brackets[..1];
        let mut is_glued = false;
        for token in group.stream() {
            if !is_glued {
                self.gap();
            }
            is_glued =
                matches!(&token, TokenTree::Punct(sign) if sign.spacing() == Spacing::Joint || sign.as_char() == '$');
            match token {
                TokenTree::Group(inner) => self.group(&inner),
                _ => self.text += &token.to_string(),
            }
        }
        self.gap();
        self.text += &brackets[brackets.len() - 1..];
    }

    fn site(&mut self, host: Host, brackets: &Group) {
        let (before, after) = match host {
            Host::Stateful => ("fsm_runtime::stateful! ", ""),
            Host::Mixin => ("fsm_runtime::mixin! ", ""),
            Host::Machine => ("#[derive(StateMachine)] #[machine", "] struct Owner;"),
            Host::On => ("#[derive(StateMachine)] enum Owner { #[on", "] State }"),
        };
        // In an indented macro, rustfmt moves the second line of a string.
        let depth = if brackets.to_string().contains('\n') { 0 } else { self.random.usize(..3) };
        self.text += &("mod inner { ".repeat(depth) + before);
        self.group(brackets);
        self.text += if after.is_empty() && brackets.delimiter() != Delimiter::Brace { ";" } else { after };
        self.text += &("}".repeat(depth) + "\n");
    }
}

/// The tokens and comments of `code`, one on each line, without the punctuation that rustfmt adds and removes.
fn words_and_comments(code: &str) -> String {
    fn add(tokens: TokenStream, lines: &mut String) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => add(group.stream(), lines),
                TokenTree::Punct(sign) if ",;|".contains(sign.as_char()) => {}
                _ => *lines += &format!("{token}\n"),
            }
        }
    }
    let mut lines = String::new();
    add(code.replace("/*", " ").replace("*/", " ").replace("//", " ").parse().unwrap(), &mut lines);
    lines
}

/// What saves know the machines of `code` by.
fn all_keys(code: &str) -> String {
    let is_saved = |(host, items): &(Host, Group)| *host == Host::Stateful && has_word(items.stream(), &["Serialize"]);
    let keys: String = sites_in(code).into_iter().filter(is_saved).map(|(_, items)| keys(&items)).collect();
    assert!(!keys.is_empty());
    keys
}

/// Scrambles the samples, and one other machine in `step`. The variable `SEED` tries other gaps.
fn check(seed: u64, rarity: u32, step: usize, settings: &str) {
    let machines: Vec<_> = code_in_repository().iter().flat_map(|code| sites_in(code)).collect();
    assert!(machines.len() > 200, "only {} machines were found", machines.len());
    let samples = sites_in(concat!(include_str!("samples/tidy.txt"), include_str!("samples/saved.txt")));
    let seed = std::env::var("SEED").map_or(seed, |seed| seed.parse().unwrap());
    let mut scrambler = Scrambler { random: Rng::with_seed(seed), rarity, comments: 0, text: String::new() };
    for (host, brackets) in machines.iter().step_by(step).chain(&samples) {
        scrambler.site(*host, brackets);
    }
    let formatted = Project::new(settings).format(&scrambler.text);
    assert_same(&words_and_comments(&formatted), &words_and_comments(&scrambler.text));
    assert_same(&all_keys(&formatted), &all_keys(&scrambler.text));
}

#[test]
fn with_a_few_comments() {
    check(1, 20, 1, "");
}

#[test]
fn with_comments_everywhere() {
    check(2, 2, 7, "max_width = 120\nuse_small_heuristics = \"Max\"");
}

#[test]
fn with_tabs_and_short_lines() {
    check(3, 300, 3, "max_width = 60\nhard_tabs = true");
}
