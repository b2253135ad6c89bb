//! Ordinary Rust that takes as much room as a fragment and the machine's words before it.

use std::borrow::Cow;

use fsm_macros_core::syntax::outline::Part;
use unicode_width::UnicodeWidthStr;

use super::spaced;
use crate::outline::Node;
use crate::source::{Source, Tokens, is_comment, trim_line_ends};

/// A token or a comment, as rustfmt gets it.
pub struct Piece<'a> {
    pub space: &'a str,
    pub text: Cow<'a, str>,
    pub role: Role<'a>,
    /// Whether it must stay, and nothing may come between it and another such piece.
    pub is_fixed: bool,
}

pub enum Role<'a> {
    /// The user wrote it.
    Own,
    /// It only completes the code or takes up room.
    Filler,
    /// It stands for this text, which Rust's grammar lacks.
    Replacing(Cow<'a, str>),
    /// The same for a keyword, which wants a space after it.
    Keyword(&'a str),
}

pub struct StandIn<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// The fragment as it is in the file.
    pub written: String,
    /// The keyword of the item that it belongs in.
    pub wrapper: &'static str,
    /// Whether the whitespace before it is part of the result.
    pub is_value: bool,
    pub keeps_tokens: bool,
    /// Whether it has a comment other than a line comment between statements or entries.
    pub has_unusual_comment: bool,
}

impl<'a> StandIn<'a> {
    /// `None` if rustfmt can do nothing for the fragment.
    pub fn new(source: &Source<'a>, node: &Node, offset: usize, keeps_tokens: bool, written: &str) -> Option<Self> {
        // A mixin's argument need not be an expression, and may end up in a timer.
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
            keeps_tokens: keeps_tokens || is_inclusion || node.part == Part::Type,
            has_unusual_comment: has_unusual_comment(source, &node.tokens),
        };
        let (before, after) = surroundings(source, node, offset);
        stand_in.fill(&before);
        let first = stand_in.pieces.len();
        stand_in.add_fragment(source, node);
        stand_in.pieces[first].space = " ";
        stand_in.fill(after);
        Some(stand_in)
    }

    pub fn code(&self) -> String {
        self.pieces.iter().map(|piece| trim_line_ends(piece.space) + &piece.text).collect()
    }

    fn push(&mut self, space: &'a str, text: impl Into<Cow<'a, str>>, role: Role<'a>) {
        self.pieces.push(Piece { space, text: text.into(), role, is_fixed: self.keeps_tokens });
    }

    /// Adds tokens that are written with spaces between them.
    fn fill(&mut self, tokens: &str) {
        for token in tokens.split_whitespace() {
            self.push(if token.starts_with(char::is_alphabetic) { " " } else { "" }, token.to_owned(), Role::Filler);
        }
    }

    fn add_fragment(&mut self, source: &Source<'a>, node: &Node) {
        let mut at = node.tokens.start;
        // The alternatives inside a pattern's parentheses need no care of their own.
        let mut children = node.children.iter().filter(|child| child.part != Part::Pattern).peekable();
        while at < node.tokens.end {
            while children.next_if(|child| child.tokens.end <= at).is_some() {}
            let space = if at == node.tokens.start { "" } else { self.add_comments(source, at) };
            let token = source.token(at);
            let inner = children.peek().map(|child| (child.part, &child.tokens));
            at += 1;
            match inner {
                // A wait becomes `!!!!!delay`, or `!!!!!!!!pattern || guard`, which break where a wait should.
                Some((Part::Wait, tokens)) if tokens.start < at || (token == "'" && tokens.start == at) => {
                    let is_label = token == "'" || source.token(at) == ":";
                    self.push(space, "!", if is_label { Role::Replacing(token.into()) } else { Role::Keyword(token) });
                    self.fill(&"! ".repeat(token.width() - usize::from(is_label)));
                }
                Some((Part::Awaited, tokens)) if tokens.start < at => at = self.add_name_for(source, space, tokens),
                Some((Part::Guard, tokens)) if tokens.start == at => {
                    self.push(if space.is_empty() { " " } else { space }, "|", Role::Keyword(token));
                    self.fill("|");
                }
                Some((Part::Guard, tokens)) if tokens.start + 1 == at && binds(source, tokens) => {
                    self.push(space, "x", Role::Replacing(source.with_gaps(tokens, trim_line_ends).into()));
                    at = tokens.end;
                }
                _ if token == "$crate" => self.push(space, "_crate", Role::Replacing(token.into())),
                _ => {
                    // The parts that are left are types and the conditions of waits, which go by their text.
                    let is_fixed = self.keeps_tokens || inner.is_some_and(|(_, tokens)| tokens.start < at);
                    self.pieces.push(Piece { space, text: token.into(), role: Role::Own, is_fixed });
                }
            }
        }
    }

    /// Adds the comments before a token, and returns the whitespace that is left.
    fn add_comments(&mut self, source: &Source<'a>, at: usize) -> &'a str {
        for atom in source.atoms_up_to(at) {
            if !is_comment(atom.text) {
                return atom.space;
            }
            self.push(atom.space, trim_line_ends(atom.text), Role::Own);
        }
        ""
    }

    /// Adds a name as wide as a pattern, and returns the position after that.
    fn add_name_for(&mut self, source: &Source<'a>, space: &'a str, tokens: &Tokens) -> usize {
        let written = source.with_gaps(tokens, trim_line_ends);
        let pattern = spaced(&written).filter(|_| !source.has_comment_among(tokens)).unwrap_or(written);
        self.push(space, name(pattern.lines().next().map_or(0, str::width)), Role::Replacing(pattern.into()));
        tokens.end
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
fn binds(source: &Source, condition: &Tokens) -> bool {
    condition.clone().any(|at| source.token(at) == "let" && (at == condition.start || source.token(at - 1) == "&"))
}

fn has_unusual_comment(source: &Source, tokens: &Tokens) -> bool {
    tokens.clone().skip(1).filter(|&at| source.has_comment_before(at)).any(|at| {
        let is_between = matches!(source.token(at - 1), ";" | "," | "{" | "}") && source.token(at) != ",";
        !is_between || source.atoms_up_to(at).any(|atom| atom.text.starts_with("/*"))
    })
}

fn name(width: usize) -> String {
    "x".repeat(width.max(1))
}
