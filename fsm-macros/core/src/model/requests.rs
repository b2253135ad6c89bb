//! `self.goto(..)`, `self.send(..)` and the other generated methods that take bare names inside the macro.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::code::RequestMode;
use super::scan::Scanner;
use super::{Mention, Move, StackMove, Term};
use crate::syntax::{split_expressions, visible_tokens};
use crate::tokens::{generated, is_camel_case, is_punct, name_of, starts_with_pair, stream, trees};

#[derive(Clone, Copy, PartialEq)]
enum Call {
    Goto,
    TryGoto,
    Push,
    Send,
    Tick,
    Can,
    Is,
}

/// The parts of `A | B`, if each is a name or a path that could be a state's.
fn alternatives(argument: &TokenStream) -> Option<Vec<TokenStream>> {
    let tokens = visible_tokens(argument.clone());
    let parts: Vec<_> = tokens.split(|token| is_punct(Some(token), '|')).map(stream).collect();
    let is_state = |part: &TokenStream| {
        syn::parse2::<syn::Path>(part.clone())
            .is_ok_and(|path| path.segments.last().is_some_and(|last| is_camel_case(&last.ident)))
    };
    (parts.len() > 1 && parts.iter().all(is_state)).then_some(parts)
}

impl Scanner<'_> {
    /// Scans `self.name(arguments)` if that calls a generated method.
    pub(super) fn request(
        &mut self,
        this: Span,
        dot: &TokenTree,
        name: &Ident,
        arguments: &Group,
        terms: &mut Vec<Term>,
    ) -> bool {
        let written = name_of(name);
        let call = match &*written {
            "goto" => Call::Goto,
            "try_goto" => Call::TryGoto,
            "send" if self.model.events.is_some() => Call::Send,
            "can" if self.model.events.is_some() => Call::Can,
            "tick" => Call::Tick,
            "is" => Call::Is,
            "is_suspended" if self.model.has_stack => Call::Is,
            "push" if self.model.has_stack => Call::Push,
            "pop" if self.model.has_stack && self.model.method_named("pop").is_none() => {
                return self.pop(this, dot, name, arguments, terms);
            }
            _ => return false,
        };
        let given = split_expressions(arguments);
        if self.model.method_named(&written).is_some() || given.is_empty() {
            return false;
        }
        if let Some(objection) = self.objection(call, &given) {
            terms.push(self.mistake_at(name.span(), objection));
            return true;
        }
        if call == Call::Is
            && let [argument] = &given[..]
            && let Some(states) = alternatives(argument)
        {
            terms.push(self.any_of(this, dot, name, states));
            return true;
        }
        let mut inner = match call {
            Call::Push => self.pushed(given[0].clone()),
            _ => self.first_argument(call, given[0].clone()),
        };
        let is_queued = self.site.requests != RequestMode::Direct;
        let owner = if let RequestMode::Queued(owner) = self.site.requests { owner } else { None };
        match call {
            Call::Goto | Call::Push if is_queued => {
                terms.push(Term::Goto { this, owner, target: inner, is_push: call == Call::Push });
            }
            Call::Send if is_queued => terms.push(Term::Send { this, event: inner }),
            _ => {
                let lacks_context = given.len() == 1 && call != Call::Is && !self.model.context.is_empty();
                let mut method = Term::Token(name.clone().into());
                match &self.site.context {
                    _ if !lacks_context => {}
                    _ if is_queued && call != Call::Can => method = Term::WithoutContext(name.clone()),
                    Ok(variables) => {
                        inner.extend(quote!(,).into_iter().map(Term::Token).chain([Term::Context(variables.clone())]));
                    }
                    Err(_) => {}
                }
                for argument in &given[1..] {
                    inner.extend(self.scan(quote!(, #argument)));
                }
                let arguments = Term::Group(Delimiter::Parenthesis, arguments.span(), inner);
                terms.extend(vec![Term::SelfValue(this), Term::Token(dot.clone()), method, arguments]);
            }
        }
        true
    }

    /// The target of `self.push(..)`, which is read like that of a `goto`.
    fn pushed(&mut self, argument: TokenStream) -> Vec<Term> {
        let earlier = self.gotos.len();
        let target = self.first_argument(Call::Goto, argument);
        self.gotos[earlier..].iter_mut().for_each(|goto| goto.stack = Some(StackMove::Push));
        if let [Term::Target { state, name, .. }] = &target[..]
            && let Err(error) = self.model.check_push(*state, name)
        {
            return vec![self.mistake(error)];
        }
        target
    }

    fn pop(&mut self, this: Span, dot: &TokenTree, name: &Ident, arguments: &Group, terms: &mut Vec<Term>) -> bool {
        let objection = match arguments.stream().is_empty() {
            true => self.objection(Call::Goto, &[]),
            false => Some("inside the machine this takes no arguments: write `self.pop()`".to_owned()),
        };
        if let Some(objection) = objection {
            terms.push(self.mistake_at(name.span(), objection));
        } else if let RequestMode::Queued(owner) = self.site.requests {
            self.gotos.push(Move::POP);
            let checked = self.model.check_pop(self.site.state, name.span());
            terms.push(checked.map_or_else(|error| self.mistake(error), |()| Term::Pop { this, owner }));
        } else {
            let context = self.site.context.iter().cloned().map(Term::Context).collect();
            let arguments = Term::Group(Delimiter::Parenthesis, arguments.span(), context);
            terms.extend([
                Term::SelfValue(this),
                Term::Token(dot.clone()),
                Term::Token(name.clone().into()),
                arguments,
            ]);
        }
        true
    }

    /// `self.name(A | B)` as `(self.name(A) || self.name(B))`.
    fn any_of(&mut self, this: Span, dot: &TokenTree, name: &Ident, states: Vec<TokenStream>) -> Term {
        let span = generated(name.span());
        let mut calls = Vec::new();
        for state in states {
            if !calls.is_empty() {
                calls.extend(quote_spanned!(span=> ||).into_iter().map(Term::Token));
            }
            let argument = Term::Group(Delimiter::Parenthesis, span, self.first_argument(Call::Is, state));
            calls.extend([Term::SelfValue(this), Term::Token(dot.clone()), Term::Token(name.clone().into()), argument]);
        }
        Term::Group(Delimiter::Parenthesis, span, calls)
    }

    fn objection(&self, call: Call, given: &[TokenStream]) -> Option<String> {
        // Without a clock, `tick` is a method of the user's in some `impl` block.
        if matches!(call, Call::Can | Call::Is | Call::Tick) {
            return None;
        }
        match (&self.site.requests, &self.site.context) {
            (RequestMode::Refused(reason), _) => Some(reason.clone()),
            (RequestMode::Leaving, _) if call != Call::Send && self.site.label == "defer" => {
                Some("a `defer` cannot change the state, since that may just be left: `send` an event".to_owned())
            }
            (RequestMode::Leaving, _) if call != Call::Send => {
                let hook = &self.site.label;
                Some(format!("`{hook}` cannot `goto`: the target is already chosen. Use the target's `on_enter`"))
            }
            _ if call == Call::TryGoto && given.len() > 1 => None,
            (_, Err(missing)) if self.site.must_list_context => {
                let parameter =
                    |part: &super::ContextPart| format!("{}: {}", part.name, crate::text::text(part.ty.clone()));
                let parameters = self.model.context.iter().map(parameter).collect::<Vec<_>>();
                let method = &self.site.label;
                let parameters = parameters.join(", ");
                Some(format!(
                    "`{method}` lacks `{missing}`: to change state it must list the whole context, `{parameters}`"
                ))
            }
            _ if given.len() > 1 && self.model.context.is_empty() => Some(
                "this takes one argument: write a state's or event's own in its parentheses, as in `Level(3)`"
                    .to_owned(),
            ),
            _ if given.len() > 1 => {
                Some("inside the machine this takes one argument: leave out the context".to_owned())
            }
            _ => None,
        }
    }

    fn first_argument(&mut self, call: Call, argument: TokenStream) -> Vec<Term> {
        let tokens = visible_tokens(argument.clone());
        let by_reference = usize::from(call == Call::Can && is_punct(tokens.first(), '&'));
        let (name, payload) = match &tokens[by_reference..] {
            [TokenTree::Ident(name)] => (name, None),
            [TokenTree::Ident(name), TokenTree::Group(payload)] if payload.delimiter() != Delimiter::Bracket => {
                (name, Some(payload))
            }
            _ => return self.other_expression(call, argument),
        };
        let resolved = match (call, &self.model.events) {
            (Call::Send | Call::Can, Some(events)) => events.named(name),
            (Call::Goto | Call::TryGoto | Call::Is, _) => self.model.known_state(name),
            _ => return self.scan(argument),
        };
        let term = match (resolved, call, payload) {
            (Err(_), ..) if !is_camel_case(name) => return self.scan(argument),
            (Err(error), ..) => {
                let mention = if matches!(call, Call::Send | Call::Can) { Mention::Event } else { Mention::State };
                self.mentions.push(mention(name.clone()));
                self.mistake(error)
            }
            (Ok(_), Call::Send | Call::Can, _) => {
                let payload = self.scan(quote!(#payload));
                return std::iter::once(Term::Event(name.clone())).chain(payload).collect::<Vec<_>>();
            }
            (Ok(state), Call::Goto, _) => self.target(state, name, payload),
            (Ok(_), _, Some(payload)) => {
                self.mistake_at(payload.span(), format!("this takes no arguments: write just `{name}`"))
            }
            (Ok(state), _, None) => {
                self.gotos.extend((call == Call::TryGoto).then_some(Move::goto(state)));
                Term::State(name.clone())
            }
        };
        vec![term]
    }

    fn target(&mut self, state: super::StateId, name: &Ident, arguments: Option<&Group>) -> Term {
        self.gotos.push(Move::goto(state));
        if let Some(braces) = arguments.filter(|group| group.delimiter() == Delimiter::Brace) {
            return self.mistake_at(braces.span(), format!("a state's arguments go by position: write `{name}(..)`"));
        }
        let arguments = arguments.map(split_expressions).unwrap_or_default();
        if let Err(error) = self.model.check_target(self.site.state, (state, name), &arguments, false) {
            return self.mistake(error);
        }
        Term::Target {
            state,
            name: name.clone(),
            arguments: arguments.into_iter().map(|given| self.scan(given)).collect::<Vec<_>>(),
        }
    }

    /// An argument that is passed on as it is. The states that it names by path still count as led to.
    fn other_expression(&mut self, call: Call, argument: TokenStream) -> Vec<Term> {
        if matches!(call, Call::Goto | Call::TryGoto) {
            self.note_paths(argument.clone());
        }
        self.scan(argument)
    }

    fn note_paths(&mut self, tokens: TokenStream) {
        let tokens = trees(tokens);
        let machine = name_of(&self.model.owner.name);
        for (at, token) in tokens.iter().enumerate() {
            match (token, tokens.get(at + 3)) {
                (TokenTree::Group(group), _) => self.note_paths(group.stream()),
                (TokenTree::Ident(ty), Some(TokenTree::Ident(name)))
                    if starts_with_pair(&tokens[at + 1..], ':', ':') =>
                {
                    let ty = name_of(ty);
                    if ty == "Self" || ty == machine || ty.strip_suffix("State") == Some(&machine) {
                        self.gotos.extend(self.model.state_named(name).map(Move::goto));
                    }
                }
                _ => {}
            }
        }
    }
}
