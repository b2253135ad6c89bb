//! The pipeline from a macro's input to its output.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use crate::mistakes::Mistakes;
use crate::syntax::{self, Conditions, Parser};
use crate::{Options, checks, emit, model};

/// Expands `[runtime's path] [cfg answers] struct ..; items`.
pub fn stateful(input: TokenStream, options: Options) -> TokenStream {
    let (runtime, conditions, input) = split_header(input);
    let mut parser = Parser::new(conditions);
    let machine = parser.class(input.clone());
    finish(parser, machine, runtime, &quote!(stateful), &input, options)
}

/// Expands `#[derive(StateMachine)]`.
pub fn derive(input: TokenStream, options: Options) -> TokenStream {
    derive_with(Conditions::default(), &input, options)
}

/// Expands `[runtime's path] [cfg answers] item`.
pub fn resume_derive(input: TokenStream, options: Options) -> TokenStream {
    let (_, conditions, input) = split_header(input);
    derive_with(conditions, &input, options)
}

fn derive_with(conditions: Conditions, input: &TokenStream, options: Options) -> TokenStream {
    let mut parser = Parser::new(conditions);
    let machine = parser.derived(input.clone());
    finish(parser, machine, quote!(::fsm_runtime), &quote!(resume_derive), input, options)
}

fn split_header(input: TokenStream) -> (TokenStream, Conditions, TokenStream) {
    let mut tokens = input.into_iter();
    let mut bracketed = || match tokens.next() {
        Some(TokenTree::Group(group)) => group.stream(),
        _ => TokenStream::new(),
    };
    let runtime = bracketed();
    let answers = bracketed();
    (runtime, Conditions::with_answers(answers), tokens.collect())
}

fn finish(
    parser: Parser,
    machine: Option<syntax::Machine>,
    default_runtime: TokenStream,
    entry_point: &TokenStream,
    input: &TokenStream,
    options: Options,
) -> TokenStream {
    let Parser { mut mistakes, conditions, .. } = parser;
    let Some(machine) = machine else { return mistakes.into_tokens() };
    let runtime = machine.settings.runtime.clone().unwrap_or(default_runtime);
    if let Some(fork) =
        conditions.fork(|answers| quote!(#runtime::__private::#entry_point! { [#runtime] [#answers] #input }))
    {
        return fork;
    }
    let code = generate(machine, runtime, options, &mut mistakes);
    let mistakes = mistakes.into_tokens();
    // Messages quote the input, so if they came first, an editor's marker would shift all code after them.
    quote!(#code #mistakes)
}

fn generate(machine: syntax::Machine, runtime: TokenStream, options: Options, mistakes: &mut Mistakes) -> TokenStream {
    let Some(model) = model::resolve(machine, runtime, options, mistakes) else { return TokenStream::new() };
    checks::run(&model, mistakes);
    if mistakes.has_given_up { TokenStream::new() } else { emit::generate(&model, mistakes.has_errors()) }
}
