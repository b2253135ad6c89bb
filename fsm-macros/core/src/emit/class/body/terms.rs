//! Writes each term of the user's code.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::moves::field_variable;
use super::places::{bound, indexed};
use super::support::stand_in;
use crate::emit::class::context::lend;
use crate::emit::class::{targets, tracing, types};
use crate::lower::class::Class;
use crate::model::{Code, Member, Place, ROOT, Term};
use crate::tokens::{generated, name_of, regroup};

/// How code reaches the fields of states.
#[derive(Clone, Copy)]
pub enum Fields<'a> {
    /// Through a binding made earlier.
    Bound,
    Indexed,
    /// As variables, of which these hold the value and the others a reference.
    Moved(&'a BTreeSet<Place>),
    /// As an initialiser's variables, of which these are references.
    Variables(&'a dyn Fn(Place) -> bool),
}

pub fn render(class: &Class, code: &Code, terms: &[Term], fields: Fields) -> TokenStream {
    let mut tokens = TokenStream::new();
    for term in terms {
        if let Term::Token(token) = term {
            token.to_tokens(&mut tokens);
        } else {
            let operands = term.operands().iter().map(|operand| render(class, code, operand, fields));
            tokens.extend(render_term(class, code, term, operands.collect(), fields));
        }
    }
    tokens
}

/// One term, around its `operands` as they have been written.
pub fn render_term(class: &Class, code: &Code, term: &Term, operands: Vec<TokenStream>, fields: Fields) -> TokenStream {
    let receiver = |span: &Span| Ident::new("self", *span);
    let machine = |this: &Span| class.names.machine_of(&receiver(this));
    match term {
        Term::Token(token) | Term::PrintsSelf(token) => token.to_token_stream(),
        Term::Group(delimiter, span, _) => regroup(*delimiter, *span, operands.into_iter().collect()).into(),
        Term::SelfValue(this) | Term::SelfMember(this) => receiver(this).into_token_stream(),
        Term::Field { this, dot, name, place } => {
            let this = receiver(this);
            let holder = match fields {
                Fields::Variables(is_reference) => {
                    return variable(&types::initialiser_variable(name), name, is_reference(*place));
                }
                Fields::Moved(moved) if place.state != ROOT && place.member != Member::Clock => {
                    return variable(&field_variable(class, &this, *place), name, !moved.contains(place));
                }
                Fields::Indexed => indexed(class, &this, *place),
                Fields::Bound | Fields::Moved(_) => bound(class, &this, *place),
            };
            quote!(#holder #dot #name)
        }
        Term::Unfinished(this) => stand_in(class, &receiver(this), code.site.state),
        Term::Goto { this, owner, target, is_push } => {
            let target = if let [Term::Target { state, name, .. }] = &target[..] {
                targets::target(class, *state, name, operands)
            } else {
                let ty = class.names.applied(&class.names.public_type("Goto"));
                quote_spanned!(generated(*this)=> __fsm::into::<#ty>(#(#operands)*).0)
            };
            let target = tracing::target(class, code, target);
            let owner = class.names.body(owner.unwrap_or(ROOT));
            let machine = machine(this);
            let queue = Ident::new(if *is_push { "queue_push" } else { "queue_goto" }, generated(*this));
            quote_spanned!(generated(*this)=> __fsm::#queue(#target, #owner, &mut #machine.queue))
        }
        Term::Pop { this, owner } => {
            let body = class.names.body(code.site.state);
            let owner = class.names.body(owner.unwrap_or(ROOT));
            let origin = tracing::origin(class, code);
            let machine = machine(this);
            quote_spanned! {generated(*this)=>
                __fsm::queue_pop(__fsm::PopFrom::Body(#body), #owner, #origin, &mut #machine.queue)
            }
        }
        Term::Send { this, .. } => {
            let ty = &class.names.event_type;
            let machine = machine(this);
            quote_spanned!(generated(*this)=> __fsm::queue_event::<_, _, #ty, _>(#(#operands)*, &mut #machine.queue))
        }
        Term::WithoutContext(name) if name == "tick" && class.model.time.is_none() => name.to_token_stream(),
        Term::WithoutContext(name) => format_ident!("__queue_{}", name).into_token_stream(),
        Term::Context(variables) => {
            let parts = variables.iter().zip(&class.model.context).map(|(name, part)| lend(&quote!(#name), &part.ty));
            quote!(#(#parts),*)
        }
        Term::Target { state, name, .. } => {
            let ty = class.names.turbofish(&class.names.public_type("Goto"));
            let target = tracing::target(class, code, targets::target(class, *state, name, operands));
            quote!(#ty(#target))
        }
        Term::State(name) => class.names.state_as_written(name),
        Term::Event(name) => class.names.event(name),
        Term::Super { this, name, state } => {
            let is_dispatched = class.model.method_named(&name_of(name)).is_some_and(|method| method.is_dispatched());
            let method = if is_dispatched { class.names.definition(*state, name) } else { name.clone() };
            let this = receiver(this);
            quote_spanned!(this.span()=> #this.#method)
        }
    }
}

/// The field `name`, where a variable holds it or refers to it.
fn variable(variable: &Ident, name: &Ident, is_reference: bool) -> TokenStream {
    if is_reference { quote_spanned!(generated(name.span())=> (*#variable)) } else { quote!(#variable) }
}
