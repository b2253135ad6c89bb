//! Finds the waits and `defer`s in code. This goes by tokens, since they are not Rust and the code may be half-typed.

mod arms;
pub mod markers;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::{Attribute, Error};

use super::expressions::expression_length;
use super::{Parser, Pattern, visible_tokens};
use crate::mistakes::Mistakes;
use crate::text::text;
use crate::tokens::{as_name, group_in, has_word, is_punct, is_word, regroup, starts_with_pair, stream, trees};
use arms::WrittenArm;
use markers::{DEFER_LABEL, label};

/// What a wait waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaitKind {
    Delay,
    Until,
    On,
    Tick,
    /// A named sequence. It looks like a delay until the model has resolved its name.
    Call,
    /// One of its arms.
    First,
    /// Each of its arms.
    All,
}

/// `'label: wait operand`, or one arm of a `wait first` or a `wait all`.
pub struct Wait {
    /// The `#[serde(..)]`s before its label.
    pub attrs: Vec<Attribute>,
    pub label: Option<Ident>,
    /// The word `wait`, or the first token of an arm.
    pub keyword: Span,
    pub kind: WaitKind,
    /// The word that tells its kind, if it has one.
    pub kind_word: Option<Span>,
    /// The delay, the condition, the event's pattern or the call.
    pub operand: Vec<TokenTree>,
    /// What follows the `if` of a `wait on`.
    pub guard: Option<Vec<TokenTree>>,
    /// The position of the sequence that it calls, among all of the machine's.
    pub callee: Option<usize>,
    pub arms: Vec<Wait>,
    /// What stands before the `=` of an arm.
    pub binding: Option<Vec<TokenTree>>,
    /// What follows the `=>` of an arm, with its own waits replaced.
    pub body: Option<TokenStream>,
    /// As written, without its label and the bodies of its arms.
    pub text: String,
    /// What is wrong with its form or its place.
    pub mistake: Option<Error>,
}

impl Wait {
    /// One without arms, of the `tokens` that follow `wait`.
    fn single(keyword: Span, tokens: &[TokenTree]) -> Self {
        let (kind, operand) = match tokens {
            [only] if is_word(Some(only), "tick") => (WaitKind::Tick, &[][..]),
            [first, rest @ ..] if is_word(Some(first), "until") => (WaitKind::Until, rest),
            [first, rest @ ..] if is_word(Some(first), "on") => (WaitKind::On, rest),
            _ => (WaitKind::Delay, tokens),
        };
        let guard = operand.iter().position(|token| kind == WaitKind::On && is_word(Some(token), "if"));
        Self {
            attrs: Vec::new(),
            label: None,
            keyword,
            kind,
            kind_word: tokens.first().filter(|_| kind != WaitKind::Delay).map(TokenTree::span),
            operand: operand[..guard.unwrap_or(operand.len())].to_vec(),
            guard: guard.map(|at| operand[at + 1..].to_vec()),
            callee: None,
            arms: Vec::new(),
            binding: None,
            body: None,
            text: format!("wait {}", text(stream(tokens))),
            mistake: guessed_syntax(tokens),
        }
    }

    /// Whether it is a `wait first` or a `wait all`.
    pub fn has_arms(&self) -> bool {
        matches!(self.kind, WaitKind::First | WaitKind::All)
    }

    /// Its arms. Any other wait is its own only arm.
    pub fn arms(&self) -> &[Wait] {
        if self.has_arms() { &self.arms } else { std::slice::from_ref(self) }
    }

    pub fn arms_mut(&mut self) -> &mut [Wait] {
        if self.has_arms() { &mut self.arms } else { std::slice::from_mut(self) }
    }

    /// Reads the pattern of a `wait on` as that of an `on`.
    pub fn event_pattern(&self, mistakes: &mut Mistakes) -> Option<Pattern> {
        let mut parser = Parser { mistakes: std::mem::take(mistakes), ..Parser::default() };
        let pattern = parser.pattern(&visible_tokens(stream(&self.operand)), self.keyword);
        *mistakes = parser.mistakes;
        pattern
    }
}

/// The error for what other languages would allow after `wait`.
fn guessed_syntax(tokens: &[TokenTree]) -> Option<Error> {
    let objection = |at: usize| {
        let joins_two = at > 0 && at + 1 < tokens.len() && !matches!(tokens[at - 1], TokenTree::Punct(_));
        let is_between_operands = |word| {
            joins_two
                && is_word(tokens.get(at), word)
                && matches!(tokens[at + 1], TokenTree::Ident(_) | TokenTree::Literal(_))
        };
        let message = if at == 0 && is_word(tokens.first(), "while") {
            "there is no `wait while`: write `wait until` with the opposite condition"
        } else if at == 0 && is_word(tokens.first(), "for") {
            "remove this word: write `wait 1.0;`, `wait on Event;` or `wait until condition;`"
        } else if starts_with_pair(&tokens[at..], '=', '>') {
            "a `wait` has no target: end it with `;`, and then write `self.goto(State);`"
        } else if is_between_operands("or") {
            "to wait for one of several things, write `wait first { on Event => .., 5.0 => .. }`"
        } else if is_between_operands("and") {
            "to wait for several things, write `wait all { on Event, 5.0 }`"
        } else {
            return None;
        };
        Some(Error::new(tokens[at].span(), message))
    };
    (0..tokens.len()).find_map(objection)
}

/// Where waits are looked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Within {
    /// A statement that starts with `wait` is one, even if it could be read as a call.
    Sequence,
    /// Only what cannot be Rust is one, and macros may have a `wait` of their own.
    OtherCode,
}

/// Code with its waits taken out.
pub struct Found {
    /// Each `defer` is a block with a label.
    pub code: TokenStream,
    /// In source order.
    pub waits: Vec<Wait>,
    /// The word of each `defer`.
    pub defers: Vec<Span>,
}

/// What to write in the place of the wait at a position.
pub type Spelling<'a> = &'a mut dyn FnMut(usize, &Wait) -> TokenStream;

/// Goes through the statements `code`.
pub fn find(code: TokenStream, within: Within, spell: Spelling) -> Found {
    let mut finder = Finder { within, spell, waits: Vec::new(), defers: Vec::new(), count: 0 };
    let code = finder.replace(code, true, false);
    finder.waits.sort_by_key(|(position, _)| *position);
    Found { code, waits: finder.waits.into_iter().map(|(_, wait)| wait).collect(), defers: finder.defers }
}

const WORDS: &[&str] = &["wait", "defer"];

struct Finder<'a> {
    within: Within,
    spell: Spelling<'a>,
    waits: Vec<(usize, Wait)>,
    defers: Vec<Span>,
    /// How many waits have begun. One with arms ends only after those in their bodies.
    count: usize,
}

impl Finder<'_> {
    fn replace(&mut self, code: TokenStream, is_block: bool, is_in_macro: bool) -> TokenStream {
        if (is_in_macro && self.within == Within::OtherCode) || !has_word(code.clone(), WORDS) {
            return code;
        }
        let tokens = trees(code);
        let mut done = Vec::new();
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let before = &tokens[..at];
            let after = &tokens[at + 1..];
            let is_statement = is_block && !is_in_macro && starts_statement(before);
            at += 1;
            if let TokenTree::Group(group) = token {
                done.push(self.group(group, is_in_macro || opens_macro(before)));
            } else if is_word(Some(token), "defer")
                && is_statement
                && !is_punct(before.last(), '>')
                && let Some(body) = group_in(after.first(), Delimiter::Brace)
            {
                self.defers.push(token.span());
                let label = label(DEFER_LABEL, token.span());
                let body = self.group(body, false);
                done.extend(quote!(#label: #body;));
                at += 1 + usize::from(is_punct(after.get(1), ';'));
            } else if is_word(Some(token), "wait")
                && !is_punct(before.last(), '\'')
                && let Some(operand) = operand(after, is_statement && self.within == Within::Sequence)
            {
                at += operand.len();
                self.wait(token.span(), operand, is_in_macro, &mut done);
            } else {
                done.push(token.clone());
            }
        }
        stream(&done)
    }

    fn group(&mut self, group: &Group, is_in_macro: bool) -> TokenTree {
        if !has_word(group.stream(), WORDS) {
            return group.clone().into();
        }
        let is_block = matches!(group.delimiter(), Delimiter::Brace | Delimiter::None);
        regroup(group.delimiter(), group.span(), self.replace(group.stream(), is_block, is_in_macro))
    }

    /// Takes the wait's label and attributes off `done`, and adds what stands for it.
    fn wait(&mut self, keyword: Span, operand: &[TokenTree], is_in_macro: bool, done: &mut Vec<TokenTree>) {
        let position = self.count;
        self.count += 1;
        let mut wait = match with_arms(operand) {
            Some((kind, arms)) => self.wait_with_arms(keyword, kind, &operand[0], arms),
            None => Wait::single(keyword, &trees(self.replace(stream(operand), false, is_in_macro))),
        };
        wait.label = written_label(done);
        done.truncate(done.len() - if wait.label.is_some() { 3 } else { 0 });
        wait.attrs = take_serde_attributes(done);
        if is_in_macro {
            let message = "a `wait` cannot be in a macro's arguments: make it a statement of its own";
            wait.mistake = Some(Error::new(keyword, message));
        }
        done.extend((self.spell)(position, &wait));
        self.waits.push((position, wait));
    }

    fn wait_with_arms(&mut self, keyword: Span, kind: WaitKind, word: &TokenTree, braces: &Group) -> Wait {
        let tokens = trees(braces.stream());
        let arms: Vec<_> = arms::split(&tokens).into_iter().map(|arm| self.arm(kind, &arm)).collect();
        let heads: Vec<_> = arms.iter().map(|arm| arm.text.trim_start_matches("wait ")).collect();
        let message = "a wait needs an arm, as in `wait first { on Event => .., 5.0 => .. }`";
        Wait {
            kind,
            kind_word: Some(word.span()),
            text: format!("wait {word} {{ {} }}", heads.join(", ")),
            mistake: arms.is_empty().then(|| Error::new(braces.span(), message)),
            arms,
            ..Wait::single(keyword, &[])
        }
    }

    fn arm(&mut self, of: WaitKind, arm: &WrittenArm) -> Wait {
        let objection = match (arm.head, arm.body) {
            ([], _) => Some("expected what this arm waits for: a delay, `until`, `on`, `tick` or a named sequence"),
            ([first, _, ..], _) if is_word(Some(first), "wait") => Some("remove this word: an arm needs no `wait`"),
            ([first, _, ..], _) if is_word(Some(first), "after") => Some("remove this word: a delay needs none"),
            (head, _) if with_arms(head).is_some() => {
                Some("an arm cannot have arms: move this into a named `sequence`, and call that here")
            }
            (_, Some(_)) if of == WaitKind::All => {
                Some("an arm of `wait all` has no `=>`: move its code into a named `sequence`, or after the wait")
            }
            (_, Some([])) => Some("expected an expression after this arm's `=>`"),
            _ => None,
        };
        let head = if objection.is_some() { stream(arm.head) } else { self.replace(stream(arm.head), false, false) };
        let mut wait = Wait::single(arm.span, &trees(head));
        wait.binding = arm.binding.map(<[_]>::to_vec);
        wait.body = arm.body.map(|body| self.replace(stream(body), true, false));
        wait.mistake = objection.map(|message| Error::new(arm.span, message)).or(wait.mistake);
        wait
    }
}

/// The kind and the braces of the `first { .. }` or `all { .. }` that `tokens` start with.
fn with_arms(tokens: &[TokenTree]) -> Option<(WaitKind, &Group)> {
    let braces = group_in(tokens.get(1), Delimiter::Brace)?;
    let kinds = [("first", WaitKind::First), ("all", WaitKind::All)];
    kinds.into_iter().find(|(word, _)| is_word(tokens.first(), word)).map(|(_, kind)| (kind, braces))
}

/// Takes the `#[serde(..)]`s off the end of `before`.
fn take_serde_attributes(before: &mut Vec<TokenTree>) -> Vec<Attribute> {
    let mut attrs = Vec::new();
    while let [.., hash, TokenTree::Group(content)] = &before[..]
        && is_word(trees(content.stream()).first(), "serde")
        && let Ok(attr) = syn::parse::Parser::parse2(Attribute::parse_outer, quote!(#hash #content))
    {
        attrs.splice(..0, attr);
        before.truncate(before.len() - 2);
    }
    attrs
}

fn written_label(before: &[TokenTree]) -> Option<Ident> {
    let [.., quote, TokenTree::Ident(name), colon] = before else { return None };
    (is_punct(Some(quote), '\'') && is_punct(Some(colon), ':')).then(|| name.clone())
}

fn starts_statement(before: &[TokenTree]) -> bool {
    let last_two = &before[before.len().saturating_sub(2)..];
    let follows_attribute = is_punct(last_two.first(), '#') && group_in(before.last(), Delimiter::Bracket).is_some();
    before.is_empty()
        || is_punct(before.last(), ';')
        || group_in(before.last(), Delimiter::Brace).is_some()
        || starts_with_pair(last_two, '=', '>')
        || written_label(before).is_some()
        || follows_attribute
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
    if with_arms(after).is_some() {
        return Some(&after[..2]);
    }
    let end = after.iter().position(|token| is_punct(Some(token), ';'));
    let statement = &after[..end.unwrap_or(after.len())];
    let operand = &statement[..expression_length(statement)];
    let is_wait = match operand.first()? {
        TokenTree::Literal(_) => true,
        TokenTree::Ident(word) if word == "if" => {
            may_be_rust && !(0..operand.len()).any(|at| starts_with_pair(&operand[at..], '=', '>'))
        }
        TokenTree::Ident(word) if word == "while" || word == "for" => may_be_rust,
        TokenTree::Ident(word) => {
            as_name(operand.first()).is_some()
                || ["self", "Self", "crate", "$crate", "super", "match"].iter().any(|start| word == start)
        }
        TokenTree::Group(group) => group.delimiter() == Delimiter::None || may_be_rust,
        TokenTree::Punct(sign) if sign.as_char() == '!' => {
            may_be_rust && matches!(operand.get(1), Some(TokenTree::Ident(_)))
        }
        TokenTree::Punct(sign) => {
            may_be_rust && end.is_some() && "-*".contains(sign.as_char()) && !is_punct(operand.get(1), '=')
        }
    };
    is_wait.then_some(operand)
}
