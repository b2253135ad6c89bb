//! Writes the user's code back out, with `self.field`, `goto`, `send` and `super` rewritten.

mod calls;
mod holes;
mod moves;
mod places;
mod support;
mod terms;

use proc_macro2::{Delimiter, Ident, TokenStream};
use quote::quote;

use crate::lower::class::Class;
use crate::model::{Code, CodeId, Place, ROOT};
use crate::passes::borrows::Plan;
use crate::tokens::{generated, is_word, regroup, span_of};
pub use places::{binding, bound};
pub use support::emit_support;
use terms::{Fields, render};

/// The content of a block that runs `code`.
pub fn statements(class: &Class, code: CodeId) -> TokenStream {
    let context = use_context(class, &class.model.code[code]);
    let body = as_planned(class, &class.model.code[code], &class.plans[code]);
    quote!(#context #body)
}

fn as_planned(class: &Class, code: &Code, plan: &Plan) -> TokenStream {
    let this = Ident::new("self", code.site.receiver.unwrap_or(class.model.receiver));
    let (binding, fields) = match plan {
        Plan::Bound { is_mutable } => (binding(class, &this, &code.places, *is_mutable), Fields::Bound),
        Plan::BoundOrSuspended => (Some(places::binding_or_suspended(class, &this, &code.places)), Fields::Bound),
        Plan::Moved { moved, is_mutable } => {
            (Some(moves::binding(class, &this, code, moved, *is_mutable)), Fields::Moved(moved))
        }
        Plan::Indexed => (None, Fields::Indexed),
        Plan::Rewritten(rewrite) => return holes::fill(class, code, &this, rewrite),
    };
    let body = render(class, code, &code.terms, fields);
    quote!(#binding #body)
}

/// A method must list the context to make requests, so that counts as a use of it.
fn use_context(class: &Class, code: &Code) -> Option<TokenStream> {
    let label = syn::parse_str(&code.site.label).ok();
    let is_method = code.site.receiver.is_some() && label.is_none_or(|label| class.model.hook_named(&label).is_none());
    let variables = code.site.context.as_ref().ok()?;
    (is_method && code.site.requests.is_queued() && !variables.is_empty() && code.may_request())
        .then(|| quote!(#(let _ = &#variables;)*))
}

/// An expression that runs `code`.
pub fn expression(class: &Class, code: CodeId) -> TokenStream {
    let statements = statements(class, code);
    let uses_states = class.model.code[code].places.iter().any(|place| place.state != ROOT);
    if uses_states { quote!({ #statements }) } else { statements }
}

/// A guard after its binding, as one operand of `&&`. A `let` cannot be in parentheses, and needs none.
pub fn guard(class: &Class, guard: CodeId) -> TokenStream {
    let code = &class.model.code[guard];
    let guard = render(class, code, &code.terms, Fields::Bound);
    let has_let = code.terms.iter().any(|term| is_word(term.token(), "let"));
    if has_let { guard } else { regroup(Delimiter::Parenthesis, generated(span_of(&code.written)), guard).into() }
}

/// An initialiser, which sees fields as variables. `is_reference` says which of those are references.
pub fn initialiser(class: &Class, code: CodeId, is_reference: &dyn Fn(Place) -> bool) -> TokenStream {
    let code = &class.model.code[code];
    render(class, code, &code.terms, Fields::Variables(is_reference))
}
