//! Writes each term of the user's code.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::borrows::{FieldUse, Template};
use super::moves::field_variable;
use super::places::{bound, indexed, written_type};
use super::support::view;
use crate::emit::class::build::local;
use crate::emit::class::context::lend;
use crate::emit::class::{targets, tracing};
use crate::lower::class::Class;
use crate::model::{Code, Member, Place, ROOT, Term};
use crate::signatures::{Passing, References};
use crate::tokens::{generated, name_of, regroup};

/// How code reaches the fields of states.
pub enum Mode<'a> {
    /// Through a binding made earlier.
    Bound,
    Indexed,
    /// Not decided yet: they become holes in this template, as does each use of the whole `self`.
    Marked(&'a mut Template),
    /// As variables, of which these hold the value and the others a reference.
    Moved(BTreeSet<Place>),
    /// As an initialiser's variables, of which these are references.
    Variables(&'a dyn Fn(Place) -> bool),
}

pub fn render(class: &Class, code: &Code, terms: &[Term], mode: &mut Mode) -> TokenStream {
    let mut tokens = TokenStream::new();
    for term in terms {
        match term {
            Term::Token(token) => token.to_tokens(&mut tokens),
            _ => tokens.extend(rewrite(class, code, term, mode)),
        }
    }
    tokens
}

fn rewrite(class: &Class, code: &Code, term: &Term, mode: &mut Mode) -> TokenStream {
    let receiver = |span: &Span| Ident::new("self", *span);
    let mut inner = |terms: &[Term]| render(class, code, terms, mode);
    match term {
        Term::Token(token) => token.to_token_stream(),
        Term::Group(delimiter, span, terms) => regroup(*delimiter, *span, inner(terms)).into(),
        Term::SelfValue(this) => whole(receiver(this).into_token_stream(), mode),
        Term::PrintsSelf(format) => whole(format.to_token_stream(), mode),
        Term::SelfMember(this) => receiver(this).into_token_stream(),
        Term::Field { this, dot, name, place } => {
            let (this, dot, name, ty) = (receiver(this), dot.clone(), name.clone(), written_type(class, *place));
            let is_reborrowed = ty.is_some_and(|ty| Passing::of(ty) == Passing::Exclusive);
            let holds_references = ty.and_then(References::of).is_some();
            field(class, FieldUse { this, dot, name, place: *place, is_reborrowed, holds_references }, mode)
        }
        Term::Unfinished(this) => view(class, &receiver(this), code.site.state),
        Term::Goto { this, owner, target, is_push } => {
            let target = match &target[..] {
                [Term::Target { state, name, arguments }] => {
                    targets::target(class, *state, name, arguments.iter().map(|a| inner(a)).collect())
                }
                _ => {
                    let ty = class.names.applied(&class.names.public_type("Goto"));
                    let target = inner(target);
                    quote_spanned!(generated(*this)=> __fsm::into::<#ty>(#target).0)
                }
            };
            let target = tracing::target(class, code, target);
            let (owner, machine) = (class.names.body(owner.unwrap_or(ROOT)), class.names.machine_of(&receiver(this)));
            let queue = Ident::new(if *is_push { "queue_push" } else { "queue_goto" }, generated(*this));
            quote_spanned!(generated(*this)=> __fsm::#queue(#target, #owner, &mut #machine.queue))
        }
        Term::Pop { this, owner } => {
            let (owner, machine) = (class.names.body(owner.unwrap_or(ROOT)), class.names.machine_of(&receiver(this)));
            let (body, origin) = (class.names.body(code.site.state), tracing::origin(class, code));
            quote_spanned!(generated(*this)=> __fsm::queue_pop(__fsm::PopFrom::Body(#body), #owner, #origin, &mut #machine.queue))
        }
        Term::Send { this, event } => {
            let ty = &class.names.event_type;
            let event = inner(event);
            let machine = class.names.machine_of(&receiver(this));
            quote_spanned!(generated(*this)=> __fsm::queue_event::<_, _, #ty, _>(#event, &mut #machine.queue))
        }
        Term::WithoutContext(name) if name == "tick" && class.model.time.is_none() => name.to_token_stream(),
        Term::WithoutContext(name) => format_ident!("__queue_{}", name).into_token_stream(),
        Term::Context(variables) => {
            let parts = variables
                .iter()
                .zip(&class.model.context)
                .map(|(name, part)| lend(&quote!(#name), &part.ty))
                .collect::<Vec<_>>();
            quote!(#(#parts),*)
        }
        Term::Target { state, name, arguments } => {
            let ty = class.names.turbofish(&class.names.public_type("Goto"));
            let target =
                targets::target(class, *state, name, arguments.iter().map(|argument| inner(argument)).collect());
            let target = tracing::target(class, code, target);
            quote!(#ty(#target))
        }
        Term::State(name) => class.names.state_as_written(name),
        Term::Event(name) => class.names.event(name),
        Term::Super { this, name, state } => {
            let is_dispatched = class.model.method_named(&name_of(name)).is_some_and(|method| method.is_dispatched());
            let method = if is_dispatched { class.names.definition(*state, name) } else { name.clone() };
            let this = receiver(this);
            let (span, this) = (this.span(), whole(this.into_token_stream(), mode));
            quote_spanned!(span=> #this.#method)
        }
    }
}

fn field(class: &Class, field: FieldUse, mode: &mut Mode) -> TokenStream {
    let FieldUse { this, dot, name, place, .. } = &field;
    let variable = |variable: Ident, is_reference: bool| {
        if is_reference { quote_spanned!(generated(name.span())=> (*#variable)) } else { quote!(#variable) }
    };
    let holder = match mode {
        Mode::Variables(is_reference) => return variable(local(name), is_reference(*place)),
        Mode::Marked(template) if place.state != ROOT => return template.field(field),
        Mode::Moved(moved) if place.state != ROOT && place.member != Member::Clock => {
            return variable(field_variable(class, this, *place), !moved.contains(place));
        }
        Mode::Indexed => indexed(class, this, *place),
        Mode::Bound | Mode::Marked(_) | Mode::Moved(_) => bound(class, this, *place),
    };
    quote!(#holder #dot #name)
}

/// `tokens`, which use the whole `self`.
fn whole(tokens: TokenStream, mode: &mut Mode) -> TokenStream {
    if let Mode::Marked(template) = mode { template.whole(tokens) } else { tokens }
}
