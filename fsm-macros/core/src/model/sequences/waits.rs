//! Reads what each wait waits for.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser as _;
use syn::punctuated::Punctuated;
use syn::{Error, Expr, Pat, Result, Token};

use super::SequenceId;
use crate::mistakes::Mistakes;
use crate::model::resolve::Resolver;
use crate::model::{Alternative, StateId};
use crate::syntax::waits::{Form, Search, WrittenWait, event_pattern, split_guard};
use crate::syntax::{self, Pattern};
use crate::text::text;
use crate::tokens::{as_generated, name_of, regroup, stream};

pub struct ParsedWait {
    pub attrs: Vec<syn::Attribute>,
    pub keyword: Span,
    pub label: Option<Ident>,
    pub text: String,
    pub operand: Operand,
}

#[derive(Clone)]
pub enum Operand {
    Delay(Expr),
    Until(Expr),
    On { alternatives: Vec<(Option<usize>, Alternative)>, pattern: Box<Pat>, guard: Option<Expr> },
    Tick,
    Call { sequence: SequenceId, name: Ident, frame: Ident, parameters: Vec<Ident>, arguments: Vec<Expr> },
}

/// Parses `tokens`, which follow the word at `before`. An error at their end points at the last of them.
fn parse<T>(tokens: &[TokenTree], before: Span, parser: fn(syn::parse::ParseStream) -> Result<T>) -> Result<T> {
    let group = regroup(Delimiter::Parenthesis, tokens.last().map_or(before, TokenTree::span), stream(tokens));
    let in_group = |input: syn::parse::ParseStream| {
        let content;
        syn::parenthesized!(content in input);
        let parsed = parser(&content)?;
        if content.is_empty() { Ok(parsed) } else { Err(content.error("expected `;` here, to end the `wait`")) }
    };
    in_group.parse2(group.into())
}

fn expression(tokens: &[TokenTree], before: Span) -> Result<Expr> {
    parse(tokens, before, |input| input.parse())
}

/// The patterns that a sequence waits on, each with its place among the items. Mistakes in them are left for later.
pub fn awaited_patterns(sequence: &syntax::Sequence) -> Vec<(usize, Pattern)> {
    let (mut patterns, mut mistakes) = (Vec::new(), Mistakes::default());
    Search::Sequence.replace(sequence.body.stream(), &mut |wait| {
        if let Form::On(tokens) = wait.form() {
            patterns.extend(event_pattern(split_guard(tokens).0, wait.keyword, &mut mistakes));
        }
        TokenStream::new()
    });
    patterns.into_iter().map(|pattern| (sequence.order, pattern)).collect()
}

impl Resolver<'_> {
    /// `None` after a mistake. `state` is where the wait's sequence is written.
    pub(super) fn wait(&mut self, state: StateId, wait: &WrittenWait) -> Option<ParsedWait> {
        let keyword = wait.keyword;
        if wait.is_in_macro {
            self.mistakes.error(keyword, "a `wait` cannot be in a macro's arguments: make it a statement of its own");
            return None;
        }
        let operand = match wait.form() {
            Form::Tick => Operand::Tick,
            Form::Until(condition) => Operand::Until(self.mistakes.ok(expression(condition, keyword))?),
            Form::On(tokens) => {
                let (pattern, guard) = split_guard(tokens);
                let events = event_pattern(pattern, keyword, self.mistakes)?;
                let alternatives = self.alternatives(events)?;
                let pattern = self.mistakes.ok(parse(pattern, keyword, Pat::parse_multi_with_leading_vert))?;
                let guard = self.mistakes.ok(guard.map(|guard| expression(guard, keyword)).transpose())?;
                Operand::On { alternatives, pattern: Box::new(pattern), guard }
            }
            Form::Expression => {
                let operand = expression(&wait.operand, keyword).and_then(|expr| self.delay_or_call(state, expr));
                self.mistakes.ok(operand)?
            }
        };
        let text = format!("wait {}", text(stream(&wait.operand)));
        Some(ParsedWait { attrs: wait.attrs.clone(), keyword, label: wait.label.clone(), text, operand })
    }

    /// A call of any name but a sequence's gives a delay.
    fn delay_or_call(&self, state: StateId, expr: Expr) -> Result<Operand> {
        let (callee, arguments) = match &expr {
            Expr::Call(call) => (&*call.func, Some(&call.args)),
            other => (other, None),
        };
        let Some(name) = (if let Expr::Path(path) = callee { path.path.get_ident() } else { None }) else {
            return Ok(Operand::Delay(expr));
        };
        let sequences = &self.model.sequences;
        let named = || {
            sequences.iter().enumerate().filter(|(_, other)| other.name.as_ref().map(name_of) == Some(name_of(name)))
        };
        let nearest = self.model.outwards(state).find_map(|outer| named().find(|(_, other)| other.state == outer));
        match (nearest, arguments, named().next()) {
            (Some((sequence, _)), Some(arguments), _) => self.call(sequence, name, arguments),
            (None, Some(_), Some((_, elsewhere))) => {
                let home = &self.model.states[elsewhere.state].name;
                let message =
                    format!("the sequence `{name}` belongs to `{home}`: move it further out to wait for it here");
                Err(Error::new(name.span(), message))
            }
            _ => Ok(Operand::Delay(expr)),
        }
    }

    fn call(&self, id: SequenceId, name: &Ident, arguments: &Punctuated<Expr, Token![,]>) -> Result<Operand> {
        let sequence = &self.model.sequences[id];
        let parameters: Vec<_> = sequence.parameters.iter().map(|parameter| as_generated(&parameter.field)).collect();
        if parameters.len() != arguments.len() {
            let message =
                format!("write `wait {name}({})`, with a value for each parameter", text(quote!(#(#parameters),*)));
            return Err(Error::new_spanned(name.to_token_stream(), message));
        }
        let (frame, arguments) = (sequence.frame.clone(), arguments.iter().cloned().collect());
        Ok(Operand::Call { sequence: id, name: name.clone(), frame, parameters, arguments })
    }
}
