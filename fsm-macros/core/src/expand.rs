//! The pipeline from a macro's input to its output.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use crate::lower::Names;
use crate::lower::chart::Chart;
use crate::lower::class::Class;
use crate::lower::source::Source;
use crate::lower::table::Table;
use crate::mistakes::Mistakes;
use crate::mixins::Definition;
use crate::model::Form;
use crate::questions::{Questions, with_held_conditions};
use crate::syntax::{self, Parser};
use crate::tokens::is_word;
use crate::{Options, checks, emit, model};

/// Expands `[runtime's path] [answers] struct ..; items`.
pub fn stateful(input: TokenStream, options: Options) -> TokenStream {
    let mut tokens = input.into_iter();
    let runtime = content(tokens.next());
    let answers = content(tokens.next());
    Call { is_derive: false, runtime, input: tokens.collect(), answers }.expand(options)
}

/// Expands `#[derive(StateMachine)]`.
pub fn derive(input: TokenStream, options: Options) -> TokenStream {
    Call { is_derive: true, runtime: quote!(::fsm_runtime), input, answers: TokenStream::new() }.expand(options)
}

/// Expands `mixin!`.
pub fn mixin(input: TokenStream) -> TokenStream {
    syn::parse2(input).map_or_else(syn::Error::into_compile_error, Definition::into_macro)
}

/// Expands `stateful [runtime's path] { input } answers`, or the same with `derive`. [`Questions`] has the answers'
/// form.
pub fn resume(input: TokenStream, options: Options) -> TokenStream {
    let mut tokens = input.into_iter();
    let is_derive = is_word(tokens.next().as_ref(), "derive");
    let runtime = content(tokens.next());
    let input = content(tokens.next());
    Call { is_derive, runtime, input, answers: tokens.collect() }.expand(options)
}

/// [`resume`], for an item whose attributes say which conditions hold.
pub fn resume_with_conditions(item: TokenStream, options: Options) -> TokenStream {
    resume(with_held_conditions(item), options)
}

fn content(group: Option<TokenTree>) -> TokenStream {
    if let Some(TokenTree::Group(group)) = group { group.stream() } else { TokenStream::new() }
}

/// One round of a machine's expansion.
struct Call {
    is_derive: bool,
    /// The path of `fsm-runtime`, unless the machine names another.
    runtime: TokenStream,
    input: TokenStream,
    answers: TokenStream,
}

impl Call {
    fn expand(self, options: Options) -> TokenStream {
        let Self { is_derive, runtime, input, answers } = self;
        let mut parser = Parser::new(Questions::with_answers(answers.clone()));
        let machine = if is_derive { parser.derived(input.clone()) } else { parser.class(input.clone()) };
        let Parser { mut mistakes, questions, skipped_runtime, .. } = parser;

        let named = machine.as_ref().and_then(|machine| machine.settings.runtime.clone());
        let reachable = named.clone().or(skipped_runtime.filter(|_| is_derive)).unwrap_or_else(|| runtime.clone());
        let form = if is_derive { quote!(derive) } else { quote!(stateful) };
        let again = quote!(#form [#runtime] { #input } #answers);
        if let Some(next_round) = questions.ask(&quote!(#reachable::__private), &again) {
            return next_round;
        }

        let code =
            machine.and_then(|machine| generate(machine, &input, named.unwrap_or(runtime), options, &mut mistakes));
        let mistakes = mistakes.into_tokens();
        // Messages quote the input, so if they came first, an editor's marker would shift all code after them.
        quote!(#code #mistakes)
    }
}

fn generate(
    machine: syntax::Machine,
    input: &TokenStream,
    runtime: TokenStream,
    options: Options,
    mistakes: &mut Mistakes,
) -> Option<TokenStream> {
    let model = model::resolve(machine, runtime, options, mistakes)?;
    checks::run(&model, mistakes);
    let names = (!mistakes.has_given_up).then(|| Names::new(&model))?;
    let source = |chart: &Chart| options.inspect.then(|| Source::new(&model, chart, input));
    Some(match model.owner.form {
        Form::Table => {
            let table = Table::new(&names);
            emit::table(&table, source(&table.chart).as_ref(), mistakes.has_errors())
        }
        Form::Class | Form::Derived => {
            let class = Class::new(&names);
            emit::class(&class, source(&class.chart).as_ref(), mistakes.has_errors())
        }
    })
}
