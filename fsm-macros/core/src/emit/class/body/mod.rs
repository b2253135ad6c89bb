//! Writes the user's code back out, with `self.field`, `goto`, `send` and `super` rewritten.

mod borrows;
mod moves;
mod places;
mod support;
mod terms;

use proc_macro2::{Delimiter, Ident, TokenStream};
use quote::quote;

use crate::lower::class::Class;
use crate::model::{Access, Code, CodeId, Method, Place, ROOT};
use crate::signatures::SignatureExt;
use crate::tokens::{generated, is_word, regroup, span_of};
pub use places::{binding, bound};
pub use support::emit_support;
use terms::{Mode, render};

/// The `self` that `code` is compiled against.
fn receiver_of(class: &Class, code: &Code) -> Ident {
    Ident::new("self", code.site.receiver.unwrap_or(class.model.receiver))
}

fn uses_states(code: &Code) -> bool {
    code.places.iter().any(|place| place.state != ROOT)
}

/// Whether one binding cannot serve all of `code`, since that needs `self` too.
fn shares_self(code: &Code) -> bool {
    let is_shared = match code.site.access {
        Access::Shared | Access::Initialiser(_) => false,
        Access::Exclusive | Access::Owned { .. } => code.uses_whole_self,
        Access::Pointer => true,
    };
    is_shared && uses_states(code)
}

/// The content of a block that runs `code`.
pub fn statements(class: &Class, code: CodeId) -> TokenStream {
    let code = &class.model.code[code];
    let (context, body) = (use_context(class, code), reaching_fields(class, code));
    quote!(#context #body)
}

fn reaching_fields(class: &Class, code: &Code) -> TokenStream {
    let this = receiver_of(class, code);
    let is_mutable = matches!(code.site.access, Access::Exclusive | Access::Owned { is_mutable: true });
    let written = |mut mode| render(class, code, &code.terms, &mut mode);
    if shares_self(code) {
        // Code that is being typed does not parse, and an editor does not check its borrows.
        let rewritten = if is_mutable { between_uses_of_self(class, code) } else { None };
        return rewritten.unwrap_or_else(|| written(Mode::Indexed));
    }
    let moved = matches!(code.site.access, Access::Owned { .. }).then(|| moves::moved(&code.terms));
    let (binding, body) = match moved.filter(|moved| !moved.is_empty()) {
        Some(moved) => (Some(moves::binding(class, &this, code, &moved, is_mutable)), written(Mode::Moved(moved))),
        None if may_run_suspended(class, code) => {
            (Some(places::search(class, &this, &code.places)), written(Mode::Bound))
        }
        None => (binding(class, &this, &code.places, is_mutable), written(Mode::Bound)),
    };
    quote!(#binding #body)
}

/// Any `&self` method of such a state counts, since one that is marked can call it through `super`.
fn may_run_suspended(class: &Class, code: &Code) -> bool {
    let mut definitions = class.model.methods.iter().flat_map(|method| &method.definitions);
    code.site.access == Access::Shared
        && code.site.receiver.is_some()
        && class.model.can_be_suspended(code.site.state)
        && definitions.any(|marked| marked.runs_while_suspended && class.model.contains(code.site.state, marked.state))
}

fn between_uses_of_self(class: &Class, code: &Code) -> Option<TokenStream> {
    let result = |method: &Method| Some((method.name.clone(), method.sig().references_in_result()?));
    let mut template = borrows::Template::new(class.model.methods.iter().filter_map(result).collect());
    let body = render(class, code, &code.terms, &mut Mode::Marked(&mut template));
    borrows::rewrite(body, template, &places::States { class, this: receiver_of(class, code) })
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
    if uses_states(&class.model.code[code]) { quote!({ #statements }) } else { statements }
}

/// A guard after its binding, as one operand of `&&`. A `let` cannot be in parentheses, and needs none.
pub fn guard(class: &Class, guard: CodeId) -> TokenStream {
    let code = &class.model.code[guard];
    let guard = render(class, code, &code.terms, &mut Mode::Bound);
    let has_let = code.terms.iter().any(|term| is_word(term.token(), "let"));
    if has_let { guard } else { regroup(Delimiter::Parenthesis, generated(span_of(&code.written)), guard).into() }
}

/// An initialiser, which sees fields as variables. `is_reference` says which of those are references.
pub fn initialiser(class: &Class, code: CodeId, is_reference: &dyn Fn(Place) -> bool) -> TokenStream {
    let code = &class.model.code[code];
    render(class, code, &code.terms, &mut Mode::Variables(is_reference))
}
