//! Writes the user's code back out, with `self.field`, `goto`, `send` and `super` rewritten.

mod borrows;
mod places;
mod shapes;

use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::build::local;
use super::context::lend;
use super::{targets, tracing};
use crate::lower::class::Class;
use crate::model::{Access, Code, CodeId, Piece, Place};
use crate::tokens::{generated, is_word, name_of, regroup, span_of};
use borrows::share_self;
pub use places::{binding, bound, emit_support};
use places::{indexed, view};

/// How code reaches the fields of states.
#[derive(Clone, Copy)]
pub enum Mode<'a> {
    /// Through a binding made earlier.
    Bound,
    Indexed,
    /// As variables, of which these are references.
    Variables(&'a dyn Fn(Place) -> bool),
}

/// The `self` that `code` is compiled against.
pub fn receiver_of(class: &Class, code: &Code) -> Ident {
    Ident::new("self", code.site.receiver.unwrap_or(class.model.receiver))
}

/// The content of a block that runs `code`.
pub fn statements(class: &Class, code: CodeId) -> TokenStream {
    let code = &class.model.code[code];
    let is_mutable = code.site.access == Access::Exclusive;
    if code.site.access == Access::Owned {
        return render(class, code, &code.pieces, Mode::Indexed);
    }
    // One binding serves the whole body, unless it is exclusive and the body needs `self` too.
    let binding = binding(class, &receiver_of(class, code), &code.places, is_mutable);
    if binding.is_some() && is_mutable && code.uses_whole_self {
        return share_self(class, code, &code.pieces, false);
    }
    let body = render(class, code, &code.pieces, Mode::Bound);
    quote!(#binding #body)
}

/// An expression that runs `code`.
pub fn expression(class: &Class, code: CodeId) -> TokenStream {
    let statements = statements(class, code);
    let needs_block = class.model.code[code].places.iter().any(|place| place.state != crate::model::ROOT);
    if needs_block { quote!({ #statements }) } else { statements }
}

pub fn render(class: &Class, code: &Code, pieces: &[Piece], mode: Mode) -> TokenStream {
    let mut tokens = TokenStream::new();
    for piece in pieces {
        match piece {
            Piece::Token(token) => token.to_tokens(&mut tokens),
            _ => tokens.extend(rewrite(class, code, piece, mode)),
        }
    }
    tokens
}

fn rewrite(class: &Class, code: &Code, piece: &Piece, mode: Mode) -> TokenStream {
    let receiver = |span: &Span| Ident::new("self", *span);
    let inner = |pieces: &[Piece]| render(class, code, pieces, mode);
    match piece {
        Piece::Token(token) => token.to_token_stream(),
        Piece::Group(delimiter, span, pieces) => regroup(*delimiter, *span, inner(pieces)).into(),
        Piece::SelfValue(this) | Piece::SelfMember(this) => receiver(this).into_token_stream(),
        Piece::Field { this, dot, name, place } => {
            let holder = match mode {
                Mode::Bound => bound(class, &receiver(this), *place),
                Mode::Indexed => indexed(class, &receiver(this), *place),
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
        Piece::Unfinished(this) => view(class, &receiver(this), code.site.state),
        Piece::Goto { this, owner, target } => {
            let target = match &target[..] {
                [Piece::Target { state, name, arguments }] => {
                    targets::target(class, *state, name, arguments.iter().map(|a| inner(a)).collect())
                }
                _ => {
                    let ty = class.names.applied(&class.names.public_type("Goto"));
                    let target = inner(target);
                    quote_spanned!(generated(*this)=> __fsm::into::<#ty>(#target).0)
                }
            };
            let target = tracing::target(class, code, target);
            let owner = owner.map(|owner| class.names.state(owner));
            let owner = owner.map_or_else(|| quote!(__fsm::None), |owner| quote!(__fsm::Some(#owner)));
            let machine = class.names.machine_of(&receiver(this));
            quote_spanned!(generated(*this)=> __fsm::queue_goto(#target, #owner, &mut #machine.queue))
        }
        Piece::Send { this, event } => {
            let ty = &class.names.event_type;
            let event = inner(event);
            let machine = class.names.machine_of(&receiver(this));
            quote_spanned!(generated(*this)=> __fsm::queue_event::<_, _, #ty, _>(#event, &mut #machine.queue))
        }
        Piece::WithoutContext(name) if name == "tick" && class.model.time.is_none() => name.to_token_stream(),
        Piece::WithoutContext(name) => format_ident!("__queue_{}", name).into_token_stream(),
        Piece::Context(variables) => {
            let parts = variables
                .iter()
                .zip(&class.model.context)
                .map(|(name, part)| lend(&quote!(#name), &part.ty))
                .collect::<Vec<_>>();
            quote!(#(, #parts)*)
        }
        Piece::Target { state, name, arguments } => {
            let ty = class.names.turbofish(&class.names.public_type("Goto"));
            let target =
                targets::target(class, *state, name, arguments.iter().map(|argument| inner(argument)).collect());
            let target = tracing::target(class, code, target);
            quote!(#ty(#target))
        }
        Piece::State(name) => class.names.state_as_written(name),
        Piece::Event(name) => class.names.event(name),
        Piece::Super { this, name, state } => {
            let is_dispatched = class.model.method_named(&name_of(name)).is_some_and(|method| method.is_dispatched());
            let method = if is_dispatched { class.names.definition(*state, name) } else { name.clone() };
            let this = receiver(this);
            quote_spanned!(this.span()=> #this.#method)
        }
    }
}

/// A guard after its binding, as one operand of `&&`. A `let` cannot be in parentheses, and needs none.
pub fn guard(class: &Class, guard: CodeId) -> TokenStream {
    let code = &class.model.code[guard];
    let guard = render(class, code, &code.pieces, Mode::Bound);
    let has_let = code.pieces.iter().any(|piece| is_word(piece.token(), "let"));
    if has_let { guard } else { regroup(Delimiter::Parenthesis, generated(span_of(&code.written)), guard).into() }
}

/// An initialiser, which sees fields as variables. `is_reference` says which of those are references.
pub fn initialiser(class: &Class, code: CodeId, is_reference: &dyn Fn(Place) -> bool) -> TokenStream {
    let code = &class.model.code[code];
    render(class, code, &code.pieces, Mode::Variables(is_reference))
}
