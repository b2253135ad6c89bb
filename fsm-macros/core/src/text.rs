//! Prints tokens as a person would space them. `to_string` does that differently in each compiler.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::ToTokens;

use crate::mixins::outer_names::MARK;
use crate::tokens::{COMPLETION_MARKER, is_operand, is_word};

/// Longest first, so that the first match is the right one.
const OPERATORS: &str = "<<= >>= ..= :: -> => == != <= >= && || << >> += -= *= /= %= ^= &= |= ..";

#[derive(Default)]
struct Printer {
    text: String,
    /// Whether the last token ended an operand.
    after_operand: bool,
    /// Whether the next token is set apart from the last.
    wants_space: bool,
    /// Whether a `<` here would open generic arguments.
    after_type: bool,
    open_angles: usize,
}

/// The text of `tokens`. Saves hold some of it, so it must not change.
pub fn text(tokens: impl ToTokens) -> String {
    print(tokens.into_token_stream())
}

fn print(tokens: TokenStream) -> String {
    let mut printer = Printer::default();
    let mut punctuation = String::new();
    // An editor needs all code at the same offsets with and without its marker, so the text leaves that out.
    for token in tokens.into_iter().filter(|token| !is_word(Some(token), COMPLETION_MARKER)) {
        if let TokenTree::Punct(punct) = &token {
            punctuation.push(punct.as_char());
            if punct.spacing() == Spacing::Joint {
                continue;
            }
        }
        printer.punctuation(&std::mem::take(&mut punctuation));
        match token {
            TokenTree::Group(group) => {
                let inner = print(group.stream());
                let is_call = printer.after_operand;
                match group.delimiter() {
                    Delimiter::Parenthesis => printer.push(&format!("({inner})"), !is_call, true, true),
                    Delimiter::Bracket => printer.push(&format!("[{inner}]"), !is_call, true, true),
                    Delimiter::Brace => printer.push(&format!("{{ {inner} }}"), true, true, true),
                    Delimiter::None => printer.push(&inner, true, true, true),
                }
            }
            TokenTree::Ident(ident) => {
                let word = ident.to_string().replace(COMPLETION_MARKER, "").replace(MARK, "");
                let is_function = printer.text.ends_with("fn");
                printer.push(&word, true, true, is_operand(&word) && !printer.text.ends_with('\''));
                printer.after_type = is_function || (word.starts_with(char::is_uppercase) && !is_constant(&word));
            }
            TokenTree::Literal(literal) => printer.push(&literal.to_string(), true, true, true),
            TokenTree::Punct(_) => {}
        }
    }
    printer.punctuation(&punctuation);
    printer.text
}

fn is_constant(word: &str) -> bool {
    !word.contains(char::is_lowercase)
}

impl Printer {
    fn push(&mut self, part: &str, space_before: bool, space_after: bool, ends_operand: bool) {
        if self.wants_space && space_before {
            self.text.push(' ');
        }
        self.text += part;
        (self.wants_space, self.after_operand, self.after_type) = (space_after, ends_operand, false);
    }

    fn punctuation(&mut self, mut run: &str) {
        while let Some(first) = run.get(..1) {
            let is_angle = (first == "<" && self.after_type) || (first == ">" && self.open_angles > 0);
            let longer = OPERATORS.split(' ').find(|operator| !is_angle && run.starts_with(operator));
            let operator = longer.unwrap_or(first);
            let is_prefix = !self.after_operand;
            match operator {
                "<" if is_angle => {
                    self.open_angles += 1;
                    self.push(operator, false, false, false);
                }
                ">" if is_angle => {
                    self.open_angles -= 1;
                    self.push(operator, false, true, true);
                }
                "." | "::" | ".." | "..=" | "!" | "'" => self.push(operator, is_prefix, false, false),
                "," | ";" | ":" | "?" => self.push(operator, false, true, operator == "?"),
                "-" | "*" | "&" | "&&" => self.push(operator, true, !is_prefix, false),
                _ => self.push(operator, true, true, false),
            }
            self.after_type = operator == "::";
            run = &run[operator.len()..];
        }
    }
}
