//! Finds what each `self` and `super` in the user's code stands for.
//!
//! This goes by tokens: the code may be half-typed, and an editor still needs every token of it.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use syn::{Error, Result};

use super::code::Access;
use super::context_names::{ContextNames, declares};
use super::resolve::Resolver;
use super::{Form, Member, Mention, Model, Place, ROOT, Site, StateId, Term};
use crate::mistakes::{Mistakes, resembles, unknown};
use crate::syntax::needs_parentheses;
use crate::tokens::{
    COMPLETION_MARKER, format_arguments, generated, group_in, is_keyword, is_punct, is_word, name_of, starts_with_pair,
    trees,
};

pub(super) struct Scanner<'a> {
    pub model: &'a Model,
    pub mistakes: &'a mut Mistakes,
    pub site: &'a Site,
    written: &'a TokenStream,
    context: ContextNames,
    pub gotos: Vec<super::Move>,
    pub mentions: Vec<Mention>,
    /// The first `self` outside any `fn`.
    shared_receiver: &'a mut Option<Span>,
}

impl Resolver<'_> {
    pub(super) fn scan_code(&mut self) {
        let mut receiver = None;
        for id in 0..self.model.code.len() {
            let model = &self.model;
            let code = &model.code[id];
            let mut scanner = Scanner {
                model,
                mistakes: self.mistakes,
                site: &code.site,
                written: &code.written,
                context: ContextNames::of(model, id),
                gotos: Vec::new(),
                mentions: Vec::new(),
                shared_receiver: &mut receiver,
            };
            let terms = scanner.scan(code.written.clone());
            let Scanner { gotos, mentions, .. } = scanner;
            self.model.mentions.extend(mentions);
            let code = &mut self.model.code[id];
            code.places = Term::places(&terms);
            code.uses_whole_self = Term::use_whole_self(&terms);
            code.terms = terms;
            code.gotos = gotos;
        }
        self.model.receiver = receiver.unwrap_or(self.model.receiver);
    }
}

impl Scanner<'_> {
    pub fn scan(&mut self, tokens: TokenStream) -> Vec<Term> {
        let tokens = tokens.into_iter().map(without_invisible_group).collect::<Vec<_>>();
        let mut terms = Vec::with_capacity(tokens.len());
        let mut at = 0;
        while at < tokens.len() {
            let rest = &tokens[at..];
            let is_path = starts_with_pair(&rest[1..], ':', ':');
            at += match &rest[0] {
                TokenTree::Ident(ident) => match &*ident.to_string() {
                    "self" if !is_path => self.receiver(ident.span(), rest, &mut terms),
                    "super" if is_punct(rest.get(1), '.') => self.super_call(ident.span(), rest, &mut terms),
                    "fn" | "use" => {
                        let item = &rest[..inner_item_length(rest)];
                        terms.extend(item.iter().cloned().map(Term::Token));
                        item.len()
                    }
                    "stringify" if is_punct(rest.get(1), '!') && rest.len() > 2 => {
                        terms.extend(rest[..3].iter().cloned().map(Term::Token));
                        3
                    }
                    _ => {
                        terms.push(self.word(ident, &tokens[..at], &rest[1..]));
                        1
                    }
                },
                TokenTree::Group(group) => {
                    terms.push(self.group(group, &tokens[..at]));
                    1
                }
                TokenTree::Literal(literal)
                    if format_arguments(&literal.to_string()).iter().any(|name| name == "self") =>
                {
                    self.this(literal.span());
                    terms.push(Term::PrintsSelf(rest[0].clone()));
                    1
                }
                TokenTree::Literal(literal) => {
                    terms.push(Term::Token(self.context.literal(literal).into()));
                    1
                }
                other => {
                    terms.push(Term::Token(other.clone()));
                    1
                }
            };
        }
        terms
    }

    /// Reports a mistake, and returns an expression that causes no further errors.
    pub fn mistake(&mut self, error: Error) -> Term {
        Term::Token(self.mistakes.placeholder(error))
    }

    pub fn mistake_at(&mut self, span: Span, message: impl std::fmt::Display) -> Term {
        self.mistake(Error::new(span, message))
    }

    /// The span for a `self` written at `span`. Code from several `macro_rules!` may share one generated `fn`.
    fn this(&mut self, span: Span) -> Span {
        span.resolved_at(self.site.receiver.unwrap_or_else(|| *self.shared_receiver.get_or_insert(span)))
    }

    fn group(&mut self, group: &Group, before: &[TokenTree]) -> Term {
        let mut inner = self.scan(group.stream());
        if let [.., TokenTree::Ident(name), bang] = before
            && is_punct(Some(bang), '!')
        {
            inner.extend(self.context.named_arguments(name, &trees(group.stream())));
        }
        if group.delimiter() == Delimiter::None && needs_parentheses(group.stream()) {
            return Term::Group(Delimiter::Parenthesis, generated(group.span()), inner);
        }
        let is_untouched = inner.iter().all(|term| term.token().is_some())
            && !self.mistakes.has_errors()
            && !self.context.is_in(group);
        if is_untouched {
            Term::Token(group.clone().into())
        } else {
            Term::Group(group.delimiter(), group.span(), inner)
        }
    }

    fn word(&mut self, word: &Ident, before: &[TokenTree], after: &[TokenTree]) -> Term {
        let is_variable = || {
            let is_member =
                is_punct(before.last(), '.') || starts_with_pair(&before[before.len().saturating_sub(2)..], ':', ':');
            !is_member && !is_punct(after.first(), ':') && !is_punct(after.first(), '!')
        };
        if matches!(self.site.access, Access::Initialiser(_))
            && self.model.context.iter().any(|part| part.name == *word)
            && self.model.is_first(self.site.state)
            && is_variable()
            && !declares(self.written, word)
        {
            let message = format!("`{word}` is not there yet when a new machine builds this: set the field in a hook");
            return self.mistake_at(word.span(), message);
        }
        Term::Token(self.context.word(word).into())
    }

    /// Scans what starts with `self`, and returns how many tokens that took.
    fn receiver(&mut self, span: Span, tokens: &[TokenTree], terms: &mut Vec<Term>) -> usize {
        let has_dot = is_punct(tokens.get(1), '.') && !starts_with_pair(&tokens[1..], '.', '.');
        let name = match tokens.get(2) {
            // A keyword after the dot starts the next line of half-typed code.
            Some(TokenTree::Ident(name)) if has_dot && !is_keyword(&name.to_string()) => Some(name),
            _ => None,
        };
        let arguments = group_in(tokens.get(3), Delimiter::Parenthesis);
        let is_call = arguments.is_some() || starts_with_pair(tokens.get(3..).unwrap_or_default(), ':', ':');
        if let Access::Initialiser(position) = self.site.access {
            let Some(name) = name.filter(|_| !is_call) else {
                let message =
                    "an initialiser can read fields, as `self.name`, but not call methods: use `on_enter` or `init`";
                terms.push(self.mistake_at(name.map_or(span, Ident::span), message));
                return if arguments.is_some() && name.is_some() { 4 } else { 1 };
            };
            terms.push(match self.initialiser_place(name, position) {
                Ok(place) => Term::Field { this: span, dot: tokens[1].clone(), name: name.clone(), place },
                Err(error) => self.mistake(error),
            });
            return 3;
        }
        let this = self.this(span);
        // An editor expands the code with and without its marker, and needs the same shape from both.
        let runs_into_call = group_in(tokens.get(4), Delimiter::Parenthesis).is_some()
            && matches!(tokens.get(3), Some(TokenTree::Ident(next)) if !is_keyword(&next.to_string()));
        match (name, arguments) {
            (Some(name), _) if runs_into_call && name == COMPLETION_MARKER => terms.push(Term::SelfValue(this)),
            (Some(name), Some(arguments)) if self.request(this, &tokens[1], name, arguments, terms) => return 4,
            (Some(name), _) if !is_call => return self.field(this, tokens, name, terms),
            (None, _) if has_dot && matches!(tokens.get(2), Some(TokenTree::Literal(_))) => {
                terms.push(Term::SelfMember(this))
            }
            (None, _) if has_dot => terms.push(self.unknown_member(this, "")),
            _ => terms.push(Term::SelfValue(this)),
        }
        1
    }

    fn field(&mut self, this: Span, tokens: &[TokenTree], name: &Ident, terms: &mut Vec<Term>) -> usize {
        let model = self.model;
        // An editor's marker in a field's whole name must not change the shape of the expansion.
        let written = name_of(name).replace(COMPLETION_MARKER, "");
        let clock = (written == "state_time").then_some(Place { state: self.site.state, member: Member::Clock });
        let declared = self.visible_as(&written).first().copied();
        // The struct may have a `state_time` of its own, which a state's clock hides.
        let place = if self.site.state == ROOT { declared.or(clock) } else { clock.or(declared) };
        let is_assigned =
            matches!(tokens.get(3), Some(TokenTree::Punct(p)) if p.as_char() == '=' && p.spacing() == Spacing::Alone);
        let is_states =
            matches!(&model.owner.state_field, Some(syn::Member::Named(field)) if name_of(field) == written);
        let home =
            || model.states[1..].iter().find(|state| state.fields.iter().any(|field| name_of(&field.name) == written));
        if let Some(place) = place {
            terms.push(Term::Field { this, dot: tokens[1].clone(), name: name.clone(), place });
        } else if is_states && is_assigned {
            terms.push(self.mistake_at(name.span(), "the state cannot be assigned: write `self.goto(State)`"));
            return tokens
                .iter()
                .position(|token| is_punct(Some(token), ';') || is_punct(Some(token), ','))
                .unwrap_or(tokens.len());
        } else if let Some(home) = home().filter(|_| !is_states) {
            let state = &home.name;
            let accessor = crate::tokens::snake_case(&home.name);
            let message = format!(
                "`{name}` is a field of `{state}`, which may not be active here: \
                 move the field further out, or go through `self.as_{accessor}()`"
            );
            terms.push(self.mistake_at(name.span(), message));
        } else {
            terms.push(if is_states { Term::SelfValue(this) } else { self.unknown_member(this, &written) });
            return 1;
        }
        3
    }

    /// The fields that code in `state` sees, nearest first.
    fn visible(&self, state: StateId) -> Vec<(Place, &Ident)> {
        let mut visible = Vec::new();
        for state in self.model.outwards(state) {
            for (at, field) in self.model.states[state].fields.iter().enumerate() {
                visible.push((Place { state, member: Member::Field(at) }, &field.name));
            }
        }
        visible
    }

    /// Those of them with this name.
    fn visible_as(&self, written: &str) -> Vec<Place> {
        let visible = self.visible(self.site.state);
        visible.iter().filter(|(_, field)| name_of(field) == written).map(|(place, _)| *place).collect::<Vec<_>>()
    }

    /// `self` before a name that no field has. It may be misspelled or half-typed, or be found through `Deref`.
    fn unknown_member(&self, this: Span, written: &str) -> Term {
        let visible = self.visible(self.site.state);
        let in_states = visible.iter().filter(|(place, _)| place.state != ROOT);
        let mut names = in_states.map(|(_, name)| name_of(name)).collect::<Vec<_>>();
        names.extend((self.site.state != ROOT).then(|| "state_time".to_owned()));
        let is_near = names.iter().any(|name| name.starts_with(written)) || resembles(written, &names);
        if is_near { Term::Unfinished(this) } else { Term::SelfValue(this) }
    }

    fn initialiser_place(&self, name: &Ident, position: usize) -> Result<Place> {
        let state = self.site.state;
        let written = name_of(name);
        let is_built = |place: &Place| place.state != state || place.member < Member::Field(position);
        let named = self.visible_as(&written);
        let objection = match named.iter().find(|place| is_built(place)).copied() {
            Some(Place { state: ROOT, .. }) if self.model.owner.form == Form::Derived && self.model.is_first(state) => {
                "is out of reach: the first state is built before the struct, so set the field in `on_enter`"
            }
            Some(place) => return Ok(place),
            None if !named.is_empty() => "is not built yet: declare it before this field",
            None if written == "state_time" => "cannot be read by an initialiser: it starts at zero",
            None => return Err(unknown("field", name, self.visible(state).iter().map(|(_, field)| *field))),
        };
        Err(Error::new(name.span(), format!("`{name}` {objection}")))
    }

    fn super_call(&mut self, span: Span, tokens: &[TokenTree], terms: &mut Vec<Term>) -> usize {
        let Some(TokenTree::Ident(name)) = tokens.get(2) else {
            terms.push(self.mistake_at(span, "expected a method after `super.`, as in `super.update(dt)`"));
            return if matches!(tokens.get(2), Some(TokenTree::Literal(_))) { 3 } else { 2 };
        };
        let method = self.model.method_named(&name_of(name));
        let mut outer = self.model.outwards(self.site.state).skip(1);
        let is_call = group_in(tokens.get(3), Delimiter::Parenthesis).is_some() || is_punct(tokens.get(3), ':');
        let objection = match outer.find(|state| method.is_some_and(|method| method.defined_in(*state).is_some())) {
            _ if !is_call => format!("`super` only calls methods: for a field, write `self.{name}`"),
            _ if matches!(self.site.access, Access::Initialiser(_)) => "an initialiser cannot call methods".to_owned(),
            Some(state) => {
                terms.push(Term::Super { this: self.this(span), name: name.clone(), state });
                return 3;
            }
            None if self.model.hook_named(name).is_some() => {
                "remove this call: outer states' hooks run by themselves".to_owned()
            }
            None => format!("nothing further out defines `{name}`: define it in an outer state or beside the struct"),
        };
        terms.push(self.mistake_at(name.span(), objection));
        3
    }
}

/// The length of a `fn` or `use` item in a body, whose `self` is not the machine. 1 for any other use of the words.
fn inner_item_length(tokens: &[TokenTree]) -> usize {
    let last = match tokens {
        [word, TokenTree::Ident(_), ..] if is_word(Some(word), "fn") => end_of_function(tokens),
        [word, next, ..] if is_word(Some(word), "use") && !is_punct(Some(next), '<') => {
            tokens.iter().position(|token| is_punct(Some(token), ';'))
        }
        _ => None,
    };
    last.map_or(1, |last| last + 1)
}

/// The position of a function's body or `;`. Braces in its signature hold a constant argument, or belong to a macro.
fn end_of_function(tokens: &[TokenTree]) -> Option<usize> {
    let mut open_angles = 0;
    for (at, token) in tokens.iter().enumerate() {
        let before = &tokens[..at];
        let follows_macro = matches!(before, [.., TokenTree::Ident(_), bang] if is_punct(Some(bang), '!'));
        match token {
            TokenTree::Punct(punct) => match punct.as_char() {
                ';' => return Some(at),
                '<' => open_angles += 1,
                '>' if !is_punct(before.last(), '-') => open_angles -= 1,
                _ => {}
            },
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace && open_angles <= 0 && !follows_macro => {
                return Some(at);
            }
            _ => {}
        }
    }
    None
}

/// A `macro_rules!` fragment of one token, such as `self` as an `$this:expr`, as that token.
fn without_invisible_group(token: TokenTree) -> TokenTree {
    match &group_in(Some(&token), Delimiter::None).map(|group| trees(group.stream())).unwrap_or_default()[..] {
        [only] => without_invisible_group(only.clone()),
        _ => token,
    }
}
