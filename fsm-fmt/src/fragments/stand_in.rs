//! Ordinary Rust that takes as much room as a fragment and the machine's words before it.

use std::borrow::Cow;

use fsm_macros_core::syntax::outline::Part;

use crate::freedom::Freedom;
use crate::outline::Node;
use crate::source::{Source, Tokens, is_comment, trim_line_ends};

/// A token or a comment, as rustfmt gets it.
pub struct Piece<'a> {
    pub space: &'a str,
    pub text: Cow<'a, str>,
    pub role: Role<'a>,
    pub freedom: Freedom,
}

pub enum Role<'a> {
    /// The user wrote it.
    Own,
    /// It only completes the code or takes up room.
    Filler,
    /// It stands for this text, which Rust's grammar lacks.
    Replacing(Cow<'a, str>),
    /// The same for a keyword, which wants a space after it.
    Keyword(Cow<'a, str>),
    /// A closing bracket that wants a comma before it if it starts a line.
    EndOfList,
}

pub struct StandIn<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// The fragment as it is in the file.
    pub written: String,
    /// The keyword of the item that it belongs in.
    pub wrapper: &'static str,
    /// Whether the whitespace before it is part of the result.
    pub is_value: bool,
    pub freedom: Freedom,
    /// Its first token.
    start: usize,
    /// Whether it has a comment other than a line comment between statements or entries.
    pub has_unusual_comment: bool,
}

impl<'a> StandIn<'a> {
    /// `None` if rustfmt can do nothing for the fragment.
    pub fn new(source: &Source<'a>, node: &Node, offset: usize, written: &str) -> Option<Self> {
        // A mixin's argument need not be an expression.
        let is_inclusion = node.part == Part::Inclusion;
        let is_expression = || syn::parse_str::<syn::Expr>(&written.replace("$crate", "crate")).is_ok();
        if node.tokens.len() == 1 || (is_inclusion && !is_expression()) {
            return None;
        }
        let mut stand_in = Self {
            pieces: Vec::new(),
            written: written.to_owned(),
            wrapper: if node.part == Part::Variant { "enum" } else { "fn" },
            is_value: node.part == Part::Value,
            freedom: node.freedom,
            start: node.tokens.start,
            has_unusual_comment: has_unusual_comment(source, &node.tokens),
        };
        let (before, after) = surroundings(source, node, offset);
        stand_in.fill(&before);
        let first = stand_in.pieces.len();
        stand_in.add_node(source, node);
        stand_in.pieces[first].space = " ";
        stand_in.fill(after);
        Some(stand_in)
    }

    pub fn code(&self) -> String {
        self.pieces.iter().map(|piece| trim_line_ends(piece.space) + &piece.text).collect()
    }

    pub(super) fn push(&mut self, space: &'a str, text: impl Into<Cow<'a, str>>, role: Role<'a>) {
        self.pieces.push(Piece { space, text: text.into(), role, freedom: self.freedom });
    }

    /// Adds tokens that are written with spaces between them.
    pub(super) fn fill(&mut self, tokens: &str) {
        for token in tokens.split_whitespace() {
            self.push(if token.starts_with(char::is_alphabetic) { " " } else { "" }, token.to_owned(), Role::Filler);
        }
    }

    pub(super) fn add_node(&mut self, source: &Source<'a>, node: &Node) {
        let mut at = node.tokens.start;
        let mut children = node.children.iter().peekable();
        while let Some(child) = children.next() {
            let Tokens { start, mut end } = child.tokens;
            // A label's `'` and a guard's `if` go with their parts.
            let has_label = matches!(child.part, Part::Wait | Part::Race) && source.token(start - 1) == "'";
            let start = start - usize::from(has_label || child.part == Part::Guard);
            (at..start).for_each(|at| self.add_token(source, at, node.freedom));
            let is_binding = |next: &&Node| source.token(end - 1) == "until" && binds(source, &next.tokens);
            match child.part {
                Part::Wait if let Some(condition) = children.next_if(is_binding) => {
                    self.add_binding_wait(source, start..end, condition);
                    end = condition.tokens.end;
                }
                Part::Wait => self.add_wait(source, start..end),
                Part::Awaited => self.add_awaited(source, &child.tokens),
                Part::Guard => self.add_guard(source, child),
                Part::Race => self.add_race(source, start..end),
                Part::Arm => end = self.add_arm(source, child),
                Part::Defer => {
                    let space = self.add_comments(source, start);
                    self.push(space, "loop", Role::Keyword("defer".into()));
                }
                _ => self.add_node(source, child),
            }
            at = end;
        }
        (at..node.tokens.end).for_each(|at| self.add_token(source, at, node.freedom));
    }

    pub(super) fn add_token(&mut self, source: &Source<'a>, at: usize, freedom: Freedom) {
        let space = self.add_comments(source, at);
        match source.token(at) {
            "$crate" => self.push(space, "_crate", Role::Replacing("$crate".into())),
            token => self.pieces.push(Piece { space, text: token.into(), role: Role::Own, freedom }),
        }
    }

    /// Adds the comments before a token, and returns the whitespace that is left.
    pub(super) fn add_comments(&mut self, source: &Source<'a>, at: usize) -> &'a str {
        if at == self.start {
            return "";
        }
        for atom in source.atoms_up_to(at) {
            if !is_comment(atom.text) {
                return atom.space;
            }
            self.push(atom.space, trim_line_ends(atom.text), Role::Own);
        }
        ""
    }
}

/// The tokens before and after a fragment that make it a statement, an item or a variant.
fn surroundings(source: &Source, node: &Node, offset: usize) -> (String, &'static str) {
    let before_name = |others: &str| name(offset.saturating_sub(others.len()));
    match node.part {
        Part::Attribute => (String::new(), "struct S ;"),
        Part::Header if source.token(node.tokens.end) == "{" => (String::new(), "{ }"),
        Part::Header => (String::new(), ";"),
        Part::Function => (String::new(), ""),
        Part::Variant => (String::new(), ","),
        Part::Action | Part::Sequence => ("loop".to_owned(), ""),
        Part::Type => (format!("let {} :", before_name("let : ")), ";"),
        Part::Value => (format!("{} =", before_name(" = ")), ";"),
        Part::Pattern => ("let".to_owned(), ";"),
        _ if binds(source, &node.tokens) => ("if".to_owned(), "{ }"),
        _ => ("! ".repeat(offset), ";"),
    }
}

/// Whether a condition has a `let`, which only `if` takes.
pub(super) fn binds(source: &Source, condition: &Tokens) -> bool {
    condition.clone().any(|at| source.token(at) == "let" && (at == condition.start || source.token(at - 1) == "&"))
}

fn has_unusual_comment(source: &Source, tokens: &Tokens) -> bool {
    tokens.clone().skip(1).filter(|&at| source.has_comment_before(at)).any(|at| {
        let is_between = matches!(source.token(at - 1), ";" | "," | "{" | "}") && source.token(at) != ",";
        !is_between || source.atoms_up_to(at).any(|atom| atom.text.starts_with("/*"))
    })
}

pub(super) fn name(width: usize) -> String {
    "x".repeat(width.max(1))
}
