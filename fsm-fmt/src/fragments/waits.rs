//! Stand-ins for the words of a sequence. Each is Rust of the same width, which breaks where those words should.
//!
//! | Written | rustfmt gets |
//! |---|---|
//! | `wait delay` | `!!!!!delay` |
//! | `wait on Pattern if guard` | `!!!!!!!!xxxxxxx \|\| guard` |
//! | `wait until let a = b` | `!'x: while let a = b {}` |
//! | `wait first { .. }` | `match xxxx { .. }` |
//! | the arm `until condition` | `xx if condition` |
//! | the arm `a = ask(b)` | `xxxxxx!(b)` |
//! | `defer { .. }` | `loop { .. }` |

use fsm_macros_core::syntax::outline::Part;
use unicode_width::UnicodeWidthStr;

use super::spaced;
use super::stand_in::{Role, StandIn, binds, name};
use crate::freedom::Freedom;
use crate::outline::Node;
use crate::source::{Source, Tokens, trim_line_ends};

impl<'a> StandIn<'a> {
    /// A wait's label and keywords.
    pub(super) fn add_wait(&mut self, source: &Source<'a>, words: Tokens) {
        for at in words {
            let space = self.add_comments(source, at);
            let token = source.token(at);
            let is_label = token == "'" || source.token(at + 1) == ":";
            self.push(space, "!", if is_label { Role::Replacing(token.into()) } else { Role::Keyword(token.into()) });
            self.fill(&"! ".repeat(token.width() - usize::from(is_label)));
        }
    }

    /// The same with the `condition` after them, which has a `let`.
    pub(super) fn add_binding_wait(&mut self, source: &Source<'a>, words: Tokens, condition: &Node) {
        let space = self.add_comments(source, words.start);
        let text = tidied(source, &words);
        let label = name(width(&text).saturating_sub("!': while".len()));
        self.push(space, "!", Role::Keyword(text.into()));
        self.fill("'");
        self.push("", label, Role::Filler);
        self.fill(": while");
        let first = self.pieces.len();
        self.add_node(source, condition);
        self.set_apart(first);
        self.fill("{ }");
    }

    /// The pattern of a `wait on`.
    pub(super) fn add_awaited(&mut self, source: &Source<'a>, pattern: &Tokens) {
        let space = self.add_comments(source, pattern.start);
        self.add_name(space, tidied(source, pattern), 0);
    }

    /// The guard of a `wait on`, with its `if`.
    pub(super) fn add_guard(&mut self, source: &Source<'a>, guard: &Node) {
        let space = self.add_comments(source, guard.tokens.start - 1);
        self.push(if space.is_empty() { " " } else { space }, "|", Role::Keyword("if".into()));
        self.fill("|");
        if binds(source, &guard.tokens) {
            let space = self.add_comments(source, guard.tokens.start);
            self.push(space, "x", Role::Replacing(source.with_gaps(&guard.tokens, trim_line_ends).into()));
        } else {
            self.add_node(source, guard);
        }
    }

    /// The label and keywords of a wait that has arms.
    pub(super) fn add_race(&mut self, source: &Source<'a>, words: Tokens) {
        let space = self.add_comments(source, words.start);
        let text = tidied(source, &words);
        let rest = name(width(&text).saturating_sub("match ".len()));
        self.push(space, "match", Role::Keyword(text.into()));
        self.fill(&rest);
    }

    /// An arm up to its `=>`, or with its comma if it has no body. Gives the position after that.
    pub(super) fn add_arm(&mut self, source: &Source<'a>, arm: &Node) -> usize {
        self.add_arm_head(source, arm);
        let end = arm.tokens.end;
        if source.token(end) == "=" {
            return end;
        }
        let has_comma = source.token(end) == ",";
        let space = if has_comma && source.has_comment_before(end) { self.add_comments(source, end) } else { "" };
        self.push(space, "=", Role::Filler);
        self.fill("> {");
        self.push("", "}", Role::Replacing(",".into()));
        end + usize::from(has_comma)
    }

    fn add_arm_head(&mut self, source: &Source<'a>, arm: &Node) {
        let Tokens { start, end } = arm.tokens;
        let space = self.add_comments(source, start);
        let Some(last) = arm.children.last() else { return self.add_name(space, tidied(source, &arm.tokens), 0) };
        let operand = &arm.children[0].tokens;
        // The keyword or the `=` before an operand is always set apart from it.
        let up_to = |end: usize| match start..operand.start {
            words if words.is_empty() => tidied(source, &(start..end)),
            words if source.has_comment_before(words.end) => tidied(source, &(start..end)),
            words => format!("{} {}", tidied(source, &words), tidied(source, &(words.end..end))),
        };
        let first = if last.part == Part::Guard {
            self.add_name(space, up_to(operand.end), 0);
            operand.end
        } else if operand.start > start && source.token(operand.start - 1) == "until" {
            self.add_name(space, tidied(source, &(start..operand.start)), " if".len());
            self.fill("if");
            operand.start
        } else if let Some(open) = arguments(source, operand).filter(|_| last.part == Part::Expression) {
            self.add_name(space, up_to(open), "!".len());
            self.fill("!");
            return self.add_arguments(source, open..end, arm.freedom);
        } else {
            return self.add_name(space, up_to(end), 0);
        };
        let condition = self.pieces.len();
        (first..end).for_each(|at| self.add_token(source, at, arm.freedom));
        self.set_apart(condition);
    }

    /// rustfmt neither adds nor removes the last comma of a macro's arguments, so that is done here.
    fn add_arguments(&mut self, source: &Source<'a>, tokens: Tokens, freedom: Freedom) {
        if source.has_comment_among(&tokens) || tokens.len() == 2 {
            return tokens.for_each(|at| self.add_token(source, at, freedom));
        }
        let close = tokens.end - 1;
        let end = close - usize::from(source.token(close - 1) == ",");
        (tokens.start..end).for_each(|at| self.add_token(source, at, freedom));
        self.push("", ")", Role::EndOfList);
    }

    /// Adds a name for `text`, which leaves room for `filler` columns after it.
    fn add_name(&mut self, space: &'a str, text: String, filler: usize) {
        self.push(space, name(width(&text).saturating_sub(filler)), Role::Replacing(text.into()));
    }

    /// Keeps a piece from running into the word before it.
    fn set_apart(&mut self, piece: usize) {
        if self.pieces[piece].space.is_empty() {
            self.pieces[piece].space = " ";
        }
    }
}

/// The position of the `(`, if `operand` ends in a call.
fn arguments(source: &Source, operand: &Tokens) -> Option<usize> {
    let open = operand.clone().skip(1).find(|&at| source.token(at) == "(" && source.closing(at) == operand.end - 1)?;
    source.token(open - 1).ends_with(|letter: char| letter.is_alphanumeric() || letter == '_').then_some(open)
}

/// Tokens that rustfmt does not get, on one line unless that would lose a comment or split a `$crate`.
fn tidied(source: &Source, tokens: &Tokens) -> String {
    let written = source.with_gaps(tokens, trim_line_ends);
    spaced(&written).filter(|_| !source.has_comment_among(tokens) && !written.contains("$crate")).unwrap_or(written)
}

fn width(text: &str) -> usize {
    text.lines().next().map_or(0, str::width)
}
