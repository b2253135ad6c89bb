//! What the engine and the guards need to report to the probe. Without the feature `inspect`, nothing here is emitted.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::Parser;
use syn::{Block, Expr, Fields, Stmt};

use super::context;
use crate::emit::spelling::number;
use crate::lower::Names;
use crate::lower::class::Class;
use crate::model::{CodeId, EventSource, Transition, Variant};
use crate::passes::rust::expressions::conjuncts_in;
use crate::tokens::{as_generated, is_word, name_of, regroup, trees};

/// The engine's `fsm_inspected` and `fsm_show_event`. The view needs the latter too, so its code goes into `items`.
pub fn engine_methods(Class { model, names, .. }: &Class, items: &mut TokenStream) -> Option<TokenStream> {
    let event = &names.event_type;
    let shown = match model.events.as_ref().map(|events| &events.source) {
        _ if !model.options.inspect => return None,
        Some(EventSource::Generated { variants, .. }) => {
            let arms = variants.iter().map(|variant| show_variant(names, variant));
            quote!(match *__event { #(#arms)* })
        }
        _ => quote!(__fsm::fmt::Debug::fmt(__fsm::view::Lenient::new(__event).shown(), __f)),
    };
    let signature = quote!((__event: &#event, __f: &mut __fsm::fmt::Formatter<'_>) -> __fsm::fmt::Result);
    items.extend(quote!(#[allow(deprecated)] fn __show_event #signature { #shown }));
    Some(quote! {
        #[inline]
        fn fsm_inspected(&self) -> &dyn __fsm::probe::Inspect {
            self
        }
        fn fsm_show_event #signature {
            Self::__show_event(__event, __f)
        }
    })
}

/// For each rule, the call that names its first row in the chart.
pub fn rows(class: &Class) -> Vec<Option<TokenStream>> {
    let mut rows = vec![None; class.rules.list.len()];
    for (position, row) in class.chart.transitions.iter().enumerate().filter(|_| class.model.options.inspect) {
        if let Some(transition) = row.written {
            let position = number(position);
            rows[class.rules.of_transition[transition]].get_or_insert(quote!(.in_row(#position)));
        }
    }
    rows
}

/// The statements `choose`, which run the guards of `when`s or `done`s, followed by the report of those.
pub fn polling(class: &Class, choose: TokenStream) -> TokenStream {
    if !class.model.options.inspect {
        return choose;
    }
    let context = context::wrapper_type(class);
    quote!(let __chosen = { #choose }; __fsm::probe::polled::<Self, #context>(self); __chosen)
}

/// An arm that writes a variant as a derived `Debug` would, but asks nothing of its fields.
fn show_variant(names: &Names, Variant { ident, payload, .. }: &Variant) -> TokenStream {
    let path = names.event(&as_generated(ident));
    let name = name_of(ident);
    // A field under a `cfg` may not exist, and then those after it have other numbers.
    let certain = payload.iter().take_while(|field| !field.attrs.iter().any(|attr| attr.path().is_ident("cfg")));
    let variables: Vec<_> = (0..certain.count()).map(|position| format_ident!("__field{position}")).collect();
    let members = payload.members().map(|member| match member {
        syn::Member::Named(name) => as_generated(&name).into(),
        unnamed => unnamed,
    });
    let labels = payload.iter().map(|field| field.ident.as_ref().map(name_of).map(|label| quote!(#label,)));
    let start = if matches!(payload, Fields::Named(_)) { quote!(debug_struct) } else { quote!(debug_tuple) };
    quote! {
        #path { #(#members: ref #variables,)* .. } => {
            __f.#start(#name) #(.field(#labels __fsm::view::Lenient::new(#variables).shown()))* .finish()
        }
    }
}

/// `guard`, which is one operand of `&&`, with a note before each of its own operands and after the last.
pub fn noting(class: &Class, transition: &Transition, id: CodeId, guard: TokenStream) -> TokenStream {
    if !class.model.options.inspect {
        return guard;
    }
    let machine = class.names.machine_of(&class.names.receiver());
    let reaches = |operand: usize| {
        let id = number(id);
        let operand = number(operand);
        quote!(__fsm::probe::reaches(&#machine.queue.tag, #id, #operand))
    };
    let chain = |operands: &[TokenStream]| {
        let notes = (0..operands.len()).map(reaches);
        let last = reaches(operands.len());
        quote!(#(#notes && #operands &&)* #last)
    };
    let tokens = trees(guard.clone());
    match (&tokens[..], &conjuncts_in(&guard)[..]) {
        // Outside a `match`, only the 2024 edition can chain a `let`.
        (_, [_]) if is_word(tokens.first(), "let") && transition.alternatives().is_empty() => guard,
        ([TokenTree::Group(group)], [_, _, ..]) => {
            regroup(Delimiter::Parenthesis, group.span(), chain(&conjuncts_in(&guard))).into()
        }
        (_, operands) => chain(operands),
    }
}

/// The same for the guard of a `wait on`, which is the condition of the `if` that the statements `test` end in.
pub fn noting_in_test(class: &Class, transition: &Transition, id: CodeId, test: TokenStream) -> TokenStream {
    fn last_condition(statements: &mut [Stmt]) -> Option<&mut Expr> {
        match statements.last_mut()? {
            Stmt::Expr(Expr::Block(inner), None) => last_condition(&mut inner.block.stmts),
            Stmt::Expr(Expr::If(choice), None) => Some(&mut choice.cond),
            _ => None,
        }
    }
    if class.model.options.inspect
        && let Ok(mut statements) = Block::parse_within.parse2(test.clone())
        && let Some(guard) = last_condition(&mut statements).filter(|guard| !matches!(guard, Expr::Let(_)))
    {
        *guard = Expr::Verbatim(noting(class, transition, id, guard.to_token_stream()));
        return quote!(#(#statements)*);
    }
    test
}
