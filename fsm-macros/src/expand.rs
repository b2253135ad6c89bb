//! The pipeline from a macro's input to its output.

use proc_macro2::{TokenStream, TokenTree};

use crate::lists::{Convert, Gather};
use crate::mistakes::Mistakes;
use crate::syntax::{self, Conditions, Parser};
use crate::{checks, codegen, model};

/// Expands `[runtime's path] [cfg answers] struct ..; items`.
pub fn stateful(input: TokenStream) -> TokenStream {
    let (runtime, conditions, input) = split_header(input);
    let mut parser = Parser::new(conditions);
    let machine = parser.class(input.clone());
    finish(parser, machine, runtime, &code!(stateful), &input)
}

/// Expands `#[derive(StateMachine)]`.
pub fn derive(input: TokenStream) -> TokenStream {
    derive_with(Conditions::default(), &input)
}

/// Expands `[runtime's path] [cfg answers] item`.
pub fn resume_derive(input: TokenStream) -> TokenStream {
    let (_, conditions, input) = split_header(input);
    derive_with(conditions, &input)
}

fn derive_with(conditions: Conditions, input: &TokenStream) -> TokenStream {
    let mut parser = Parser::new(conditions);
    let machine = parser.derived(input.clone());
    finish(parser, machine, code!(::fsm_runtime), &code!(resume_derive), input)
}

fn split_header(input: TokenStream) -> (TokenStream, Conditions, TokenStream) {
    let mut tokens = input.into_iter();
    let mut bracketed = || match tokens.next() {
        Some(TokenTree::Group(group)) => group.stream(),
        _ => TokenStream::new(),
    };
    let runtime = bracketed();
    let answers = bracketed();
    (runtime, Conditions::with_answers(answers), tokens.list().gather())
}

fn finish(
    parser: Parser,
    machine: Option<syntax::Machine>,
    default_runtime: TokenStream,
    entry_point: &TokenStream,
    input: &TokenStream,
) -> TokenStream {
    let Parser { mut mistakes, conditions, .. } = parser;
    let Some(machine) = machine else { return mistakes.into_tokens() };
    let runtime = machine.settings.runtime.clone().unwrap_or(default_runtime);
    if let Some(fork) =
        conditions.ask(|answers| code!(#runtime::__private::#entry_point! { [#runtime] [#answers] #input }))
    {
        return fork;
    }
    let code = generate(machine, runtime, &mut mistakes);
    let mistakes = mistakes.into_tokens();
    // Messages quote the input, so if they came first, an editor's marker would shift all code after them.
    code!(#code #mistakes)
}

fn generate(machine: syntax::Machine, runtime: TokenStream, mistakes: &mut Mistakes) -> TokenStream {
    let Some(model) = model::resolve(machine, runtime, mistakes) else { return TokenStream::new() };
    checks::run(&model, mistakes);
    if mistakes.has_given_up { TokenStream::new() } else { codegen::generate(&model, mistakes.has_errors()) }
}
