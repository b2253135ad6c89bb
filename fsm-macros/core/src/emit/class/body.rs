//! Writes the user's code back out, with `self.field`, `goto`, `send` and `super` rewritten.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::Class;
use super::build::local;
use super::context::lend;
use crate::model::{Access, Code, CodeId, Piece, Place};
use crate::tokens::{generated, name_of, regroup};

/// How code reaches the fields of states.
#[derive(Clone, Copy)]
pub enum Mode<'a> {
    /// Through a binding made earlier.
    Bound,
    /// The same, in a generated method that has a `self` of its own.
    Merged,
    Indexed,
    /// As variables, of which these are references.
    Variables(&'a dyn Fn(Place) -> bool),
}

impl Class<'_> {
    /// The `self` that `code` is compiled against.
    pub(super) fn receiver_of(&self, code: &Code) -> Ident {
        Ident::new("self", code.site.receiver.unwrap_or(self.model.receiver))
    }

    /// The content of a block that runs `code`.
    pub(super) fn statements(&self, code: CodeId) -> TokenStream {
        let code = &self.model.code[code];
        let is_mutable = code.site.access == Access::Exclusive;
        if code.site.access == Access::Owned {
            return self.render(code, &code.pieces, Mode::Indexed);
        }
        // One binding serves the whole body, unless it is exclusive and the body needs `self` too.
        let binding = self.binding(&self.receiver_of(code), &code.places, is_mutable);
        if binding.is_some() && is_mutable && code.uses_whole_self {
            return self.share_self(code, &code.pieces, false);
        }
        let body = self.render(code, &code.pieces, Mode::Bound);
        quote!(#binding #body)
    }

    /// An expression that runs `code`.
    pub(super) fn expression(&self, code: CodeId) -> TokenStream {
        let statements = self.statements(code);
        let needs_block = self.model.code[code].places.iter().any(|place| place.state != crate::model::ROOT);
        if needs_block { quote!({ #statements }) } else { statements }
    }

    pub(super) fn render(&self, code: &Code, pieces: &[Piece], mode: Mode) -> TokenStream {
        let mut tokens = TokenStream::new();
        for piece in pieces {
            match piece {
                Piece::Token(token) => token.to_tokens(&mut tokens),
                _ => tokens.extend(self.piece(code, piece, mode)),
            }
        }
        tokens
    }

    fn piece(&self, code: &Code, piece: &Piece, mode: Mode) -> TokenStream {
        let receiver =
            |span: &Span| Ident::new("self", if matches!(mode, Mode::Merged) { generated(*span) } else { *span });
        let render = |pieces: &[Piece]| self.render(code, pieces, mode);
        match piece {
            Piece::Token(token) => token.to_token_stream(),
            Piece::Group(delimiter, span, inner) => regroup(*delimiter, *span, render(inner)).into(),
            Piece::SelfValue(this) | Piece::SelfMember(this) => receiver(this).into_token_stream(),
            Piece::Field { this, dot, name, place } => {
                let holder = match mode {
                    Mode::Bound | Mode::Merged => self.bound(&receiver(this), *place),
                    Mode::Indexed => self.indexed(&receiver(this), *place),
                    Mode::Variables(is_reference) => {
                        let variable = local(name);
                        return if is_reference(*place) {
                            quote_spanned!(variable.span()=> (*#variable))
                        } else {
                            quote!(#variable)
                        };
                    }
                };
                quote!(#holder #dot #name)
            }
            Piece::Unfinished(this) => self.view(&receiver(this), code.site.state),
            Piece::Goto { this, owner, target } => {
                let target = match &target[..] {
                    [Piece::Target { state, name, arguments }] => {
                        self.target(*state, name, arguments.iter().map(|a| render(a)))
                    }
                    _ => {
                        let ty = self.applied(&self.type_name("Goto"));
                        let target = render(target);
                        quote_spanned!(generated(*this)=> __fsm::into::<#ty>(#target).0)
                    }
                };
                let target = self.traced_target(code, target);
                let owner = owner.map(|owner| self.state(owner));
                let owner = owner.map_or_else(|| quote!(__fsm::None), |owner| quote!(__fsm::Some(#owner)));
                let machine = self.machine_of(&receiver(this));
                quote_spanned!(generated(*this)=> __fsm::queue_goto(#target, #owner, &mut #machine.queue))
            }
            Piece::Send { this, event } => {
                let ty = self.event_type();
                let event = render(event);
                let machine = self.machine_of(&receiver(this));
                quote_spanned!(generated(*this)=> __fsm::queue_event::<_, _, #ty, _>(#event, &mut #machine.queue))
            }
            Piece::WithoutContext(name) if name == "tick" && self.model.time.is_none() => name.to_token_stream(),
            Piece::WithoutContext(name) => format_ident!("__queue_{}", name).into_token_stream(),
            Piece::Context(variables) => {
                let parts = variables
                    .iter()
                    .zip(&self.model.context)
                    .map(|(name, part)| lend(&quote!(#name), &part.ty))
                    .collect::<Vec<_>>();
                quote!(#(, #parts)*)
            }
            Piece::Target { state, name, arguments } => {
                let ty = self.turbofish(&self.type_name("Goto"));
                let target = self.target(*state, name, arguments.iter().map(|argument| render(argument)));
                let target = self.traced_target(code, target);
                quote!(#ty(#target))
            }
            Piece::State(name) => self.state_as_written(name),
            Piece::Event(name) => self.event(name),
            Piece::Super { this, name, state } => {
                let is_dispatched =
                    self.model.method_named(&name_of(name)).is_some_and(|method| method.is_dispatched());
                let method =
                    if is_dispatched { self.hidden_method(*state, &name_of(name), name.span()) } else { name.clone() };
                let this = receiver(this);
                quote_spanned!(this.span()=> #this.#method)
            }
        }
    }

    /// A state's path with the user's own token in it, so that an editor can follow that to the declaration.
    pub(super) fn state_as_written(&self, name: &Ident) -> TokenStream {
        let ty = &self.state_type;
        quote!(#ty::#name)
    }
}
