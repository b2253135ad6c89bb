//! Finds the waits in code. This goes by tokens, since a wait is not Rust and the code may be half-typed.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::{Cursor, Parser, Pattern, visible_tokens};
use crate::mistakes::Mistakes;
use crate::tokens::{as_name, group_in, has_word, is_punct, is_word, regroup, starts_with_pair, stream, trees};

/// `'label: wait operand`.
pub struct WrittenWait {
    pub attrs: Vec<syn::Attribute>,
    pub label: Option<Ident>,
    pub keyword: Span,
    pub operand: Vec<TokenTree>,
    pub is_in_macro: bool,
}

/// What a wait's first word makes of it.
pub enum Form<'a> {
    Tick,
    Until(&'a [TokenTree]),
    On(&'a [TokenTree]),
    /// A delay, or a named sequence.
    Expression,
}

impl WrittenWait {
    pub fn form(&self) -> Form<'_> {
        match &self.operand[..] {
            [only] if is_word(Some(only), "tick") => Form::Tick,
            [first, rest @ ..] if is_word(Some(first), "until") => Form::Until(rest),
            [first, rest @ ..] if is_word(Some(first), "on") => Form::On(rest),
            _ => Form::Expression,
        }
    }

    /// Plain Rust that has the same operand and declares the same variables, for an editor.
    pub fn blanked(&self) -> TokenStream {
        match self.form() {
            Form::Tick => quote!(__dt),
            Form::Until(condition) => quote!(if (#(#condition)*) {}),
            Form::On(rest) => {
                let (pattern, guard) = split_guard(rest);
                let guard = guard.map(stream).into_iter();
                quote!(let (#(#pattern)*) = __event else { return } #(; if (#guard) {})*)
            }
            Form::Expression => {
                let operand = &self.operand;
                quote!(_ = (#(#operand)*))
            }
        }
    }
}

/// The pattern of a `wait on` and its guard.
pub fn split_guard(tokens: &[TokenTree]) -> (&[TokenTree], Option<&[TokenTree]>) {
    match tokens.iter().position(|token| is_word(Some(token), "if")) {
        Some(at) => (&tokens[..at], Some(&tokens[at + 1..])),
        None => (tokens, None),
    }
}

/// Reads the pattern of a `wait on` as that of an `on`.
pub fn event_pattern(tokens: &[TokenTree], keyword: Span, mistakes: &mut Mistakes) -> Option<Pattern> {
    let mut parser = Parser { mistakes: std::mem::take(mistakes), ..Parser::default() };
    let pattern = parser.pattern(&visible_tokens(stream(tokens)), keyword);
    *mistakes = parser.mistakes;
    pattern
}

const MARKER: &str = "__fsm_wait_";

/// The name that stands for a wait, so that the code around it is plain Rust.
pub fn marker(position: usize, keyword: Span) -> Ident {
    format_ident!("{MARKER}{position}", span = keyword)
}

pub fn marked_position(name: &Ident) -> Option<usize> {
    name.to_string().strip_prefix(MARKER)?.parse().ok()
}

/// Where waits are looked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    /// A statement that starts with `wait` is one, even if it could be read as a call.
    Sequence,
    /// Only what cannot be Rust is one, and macros may have a `wait` of their own.
    OtherCode,
}

impl Search {
    /// The statements `code`, with what `replace` gives in the place of each wait.
    pub fn replace(self, code: TokenStream, replace: &mut dyn FnMut(WrittenWait) -> TokenStream) -> TokenStream {
        self.replace_in(code, true, false, replace)
    }

    fn replace_in(
        self,
        code: TokenStream,
        is_block: bool,
        is_in_macro: bool,
        replace: &mut dyn FnMut(WrittenWait) -> TokenStream,
    ) -> TokenStream {
        if (is_in_macro && self == Self::OtherCode) || !has_word(code.clone(), &["wait"]) {
            return code;
        }
        let (tokens, mut done, mut at) = (trees(code), Vec::new(), 0);
        while let Some(token) = tokens.get(at) {
            let (before, after) = (&tokens[..at], &tokens[at + 1..]);
            let may_be_rust = self == Self::Sequence && is_block && !is_in_macro && starts_statement(before);
            at += 1;
            if let TokenTree::Group(group) = token {
                let (is_block, is_in_macro) = (
                    matches!(group.delimiter(), Delimiter::Brace | Delimiter::None),
                    is_in_macro || opens_macro(before),
                );
                let inner = self.replace_in(group.stream(), is_block, is_in_macro, replace);
                let has_waits = has_word(group.stream(), &["wait"]);
                done.push(if has_waits { regroup(group.delimiter(), group.span(), inner) } else { token.clone() });
            } else if is_word(Some(token), "wait")
                && !is_punct(before.last(), '\'')
                && let Some(operand) = operand(after, may_be_rust)
            {
                at += operand.len();
                let label = label(before);
                done.truncate(done.len().saturating_sub(if label.is_some() { 3 } else { 0 }));
                let attrs = take_serde_attributes(&mut done);
                let operand = trees(self.replace_in(stream(operand), false, is_in_macro, replace));
                done.extend(replace(WrittenWait { attrs, label, keyword: token.span(), operand, is_in_macro }));
            } else {
                done.push(token.clone());
            }
        }
        stream(&done)
    }
}

/// Takes the `#[serde(..)]`s off the end of `before`.
fn take_serde_attributes(before: &mut Vec<TokenTree>) -> Vec<syn::Attribute> {
    let mut attrs = Vec::new();
    while let [.., hash, TokenTree::Group(content)] = &before[..]
        && is_word(trees(content.stream()).first(), "serde")
        && let Ok(attr) = syn::parse::Parser::parse2(syn::Attribute::parse_outer, quote!(#hash #content))
    {
        attrs.splice(..0, attr);
        before.truncate(before.len() - 2);
    }
    attrs
}

fn label(before: &[TokenTree]) -> Option<Ident> {
    let [.., quote, TokenTree::Ident(name), colon] = before else { return None };
    (is_punct(Some(quote), '\'') && is_punct(Some(colon), ':')).then(|| name.clone())
}

fn starts_statement(before: &[TokenTree]) -> bool {
    before.is_empty()
        || is_punct(before.last(), ';')
        || group_in(before.last(), Delimiter::Brace).is_some()
        || starts_with_pair(&before[before.len().saturating_sub(2)..], '=', '>')
        || label(before).is_some()
}

/// Whether a group after these tokens belongs to a macro or an attribute.
fn opens_macro(before: &[TokenTree]) -> bool {
    match before {
        [.., hash] if is_punct(Some(hash), '#') => true,
        [.., name, bang] if is_punct(Some(bang), '!') => as_name(Some(name)).is_some(),
        [.., name, _, _] => is_word(Some(name), "macro_rules"),
        _ => false,
    }
}

/// The start of `after`, if it makes the word `wait` before it a wait. `may_be_rust` admits what a name could precede.
fn operand(after: &[TokenTree], may_be_rust: bool) -> Option<&[TokenTree]> {
    let end = after.iter().position(|token| is_punct(Some(token), ';'));
    let operand = Cursor::new(&after[..end.unwrap_or(after.len())], Span::call_site()).listed_expression();
    let is_wait = match operand.first()? {
        TokenTree::Literal(_) => true,
        TokenTree::Ident(word) if word == "if" => {
            may_be_rust && !(0..operand.len()).any(|at| starts_with_pair(&operand[at..], '=', '>'))
        }
        TokenTree::Ident(word) => {
            as_name(operand.first()).is_some()
                || ["self", "Self", "crate", "$crate", "super", "match"].iter().any(|start| word == start)
        }
        TokenTree::Group(group) => group.delimiter() == Delimiter::None || may_be_rust,
        TokenTree::Punct(sign) => {
            may_be_rust && end.is_some() && "-*".contains(sign.as_char()) && !is_punct(operand.get(1), '=')
        }
    };
    is_wait.then_some(operand)
}
