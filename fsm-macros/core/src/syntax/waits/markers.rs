//! The plain Rust that stands for waits and `defer`s, so that the code around them can be parsed.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Lifetime;

use super::{Wait, WaitKind};
use crate::tokens::{is_word, stream};

const MARKER: &str = "__fsm_wait_";

/// The label of a block that is a `defer`.
pub const DEFER_LABEL: &str = "__defer";

pub fn label(name: &str, span: Span) -> Lifetime {
    Lifetime::new(&format!("'{name}"), span)
}

/// A numbered name. A wait with arms is a `match` on that, which has the bodies and needs no `;` either.
pub fn marked(position: usize, wait: &Wait) -> TokenStream {
    let marker = format_ident!("{MARKER}{position}", span = wait.keyword);
    let bodies = wait.arms.iter().filter(|_| wait.kind == WaitKind::First).map(body_of);
    if wait.has_arms() { quote_spanned!(wait.keyword=> match #marker { #(_ => #bodies,)* }) } else { quote!(#marker) }
}

/// The position of the wait that `name` stands for.
pub fn marked_position(name: &Ident) -> Option<usize> {
    name.to_string().strip_prefix(MARKER)?.parse().ok()
}

fn body_of(arm: &Wait) -> TokenStream {
    arm.body.clone().filter(|body| !body.is_empty()).unwrap_or_else(|| quote_spanned!(arm.keyword=> {}))
}

/// Code that has the same operands and declares the same variables, for an editor.
pub fn blanked(wait: &Wait) -> TokenStream {
    let operand = stream(&wait.operand);
    let arms = wait.arms.iter().map(|arm| {
        let binding = arm.binding.as_deref().map(stream).into_iter();
        let head = blanked(arm);
        quote!(#(let #binding =)* #head;)
    });
    match wait.kind {
        WaitKind::Tick => quote!(__dt),
        WaitKind::Until if is_word(wait.operand.first(), "let") => quote!(#operand else { loop {} }),
        WaitKind::Until => quote!(if (#operand) {}),
        WaitKind::On => {
            let guard = wait.guard.as_deref().map(stream).into_iter();
            quote!(let (#operand) = __event else { loop {} } #(; if (#guard) {})*)
        }
        WaitKind::Delay | WaitKind::Call => quote!((#operand)),
        WaitKind::First => {
            let bodies = wait.arms.iter().map(body_of);
            quote!(match () { #(_ => { #arms #bodies })* })
        }
        WaitKind::All => quote!(#(#arms)* {}),
    }
}
