//! The macro never panics: mutated machines give errors, or code that parses.
//!
//! `FSM_MUTATIONS=3000000` runs more cases, and `FSM_FIRST_SEED` other ones.

use fastrand::Rng;
use fsm_macros_core::questions::Questions;
use fsm_macros_core::{Options, model, syntax};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::{answers, expand, has_errors, is_derive, lex};

pub const MACHINES: [&str; 6] = [
    include_str!("machines/frog.txt"),
    include_str!("machines/door.txt"),
    include_str!("machines/light.txt"),
    include_str!("machines/everything.txt"),
    include_str!("machines/waiting.txt"),
    include_str!("machines/racing.txt"),
];

const STRANGERS: &str = "self super Self _ r#fn r#type state region keep initial history deep reenter on when after if \
    buffer journal unbounded sequence final done every stack push pop mixin wait until tick first all defer return break continue loop for in \
    fn pub mut ref let impl use crate 0 1.5 'a \"{self}\" () {} [] ; , . : :: = => -> | @ & < > # ! / ? $ é";

/// Drops, swaps, repeats or inserts a token, somewhere in `tokens`.
fn mutate(tokens: TokenStream, strangers: &[TokenTree], rng: &mut Rng) -> TokenStream {
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let weight = |token: &TokenTree| if let TokenTree::Group(group) = token { size(group.stream()) + 1 } else { 1 };
    let mut pick = rng.usize(..=size(tokens.iter().cloned().collect()));
    let at = tokens.iter().position(|token| pick.checked_sub(weight(token)).map(|rest| pick = rest).is_none());
    let stranger = strangers[rng.usize(..strangers.len())].clone();
    match at.map(|at| (at, tokens[at].clone())) {
        None => tokens.push(stranger),
        Some((at, TokenTree::Group(group))) if pick > 0 => {
            tokens[at] = Group::new(group.delimiter(), mutate(group.stream(), strangers, rng)).into();
        }
        Some((at, token)) => {
            let other = rng.usize(..tokens.len());
            match rng.u8(..6) {
                0 => drop(tokens.remove(at)),
                1 => tokens.swap(at, other),
                2 => tokens.insert(other, token),
                3 => tokens.insert(at, stranger),
                4 => tokens[at] = stranger,
                _ => tokens[at] = Group::new(Delimiter::None, token.into()).into(),
            }
        }
    }
    tokens.into_iter().collect()
}

fn size(tokens: TokenStream) -> usize {
    tokens.into_iter().map(|token| if let TokenTree::Group(group) = token { size(group.stream()) + 1 } else { 1 }).sum()
}

/// Whether all of the user's own code parses. The macro passes that on unread, for the compiler to report.
fn users_code_parses(input: &TokenStream) -> bool {
    let mut parser = syntax::Parser::new(Questions::with_answers(answers()));
    let machine = if is_derive(input) { parser.derived(input.clone()) } else { parser.class(input.clone()) };
    let model = machine
        .and_then(|machine| model::resolve(machine, TokenStream::new(), Options::default(), &mut Default::default()));
    model.is_none_or(|model| {
        let outputs = model.transitions.iter().filter_map(|transition| transition.output.clone());
        let mut expressions = outputs.chain(model.output.iter().map(|output| output.default.clone()));
        let bodies = model.methods.iter().flat_map(|method| &method.definitions);
        let bodies = bodies.chain(model.states.iter().flat_map(|state| &state.hooks).map(|hook| &hook.function));
        let actions = model.transitions.iter().filter_map(|transition| transition.action);
        let blocks: Vec<usize> = bodies.map(|function| function.body).chain(actions).collect();
        let parses = |(id, code): (usize, &model::Code)| {
            // The macro reads a sequence itself.
            let label =
                |sequence: &model::Sequence| sequence.name.as_ref().map_or("sequence".to_owned(), ToString::to_string);
            if model.sequences.iter().any(|sequence| label(sequence) == code.site.label) {
                return true;
            }
            let written = &code.written;
            let is_expression = || syn::parse2::<syn::Expr>(written.clone()).is_ok();
            syn::parse2::<syn::Block>(quote::quote!({ #written })).is_ok() && (blocks.contains(&id) || is_expression())
        };
        model.code.iter().enumerate().all(parses) && expressions.all(|output| syn::parse2::<syn::Expr>(output).is_ok())
    })
}

#[test]
fn a_misused_self_type_is_left_as_it_is() {
    for ty in ["Self<T>", "Self::<T>", "&'Self T"] {
        let output = expand(&lex(&format!("struct Holder<T>; state Only {{ field item: {ty} = make(); }}")));
        assert!(syn::parse2::<syn::File>(output).is_ok(), "{ty}");
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a number"))
}

#[test]
fn a_mutated_machine_gives_errors_or_code_that_parses() {
    let (machines, strangers) = (MACHINES.map(lex), lex(STRANGERS).into_iter().collect::<Vec<_>>());
    let (first, cases) = (setting("FSM_FIRST_SEED", 0), setting("FSM_MUTATIONS", 2000));
    let (mut accepted, mut failures) = (0, Vec::new());
    for seed in first..first + cases {
        let mut rng = Rng::with_seed(seed);
        // The last two machines take ten times as long as the others.
        let mut input = machines[if rng.u8(..6) == 0 { rng.usize(3..5) } else { rng.usize(..3) }].clone();
        for _ in 0..rng.usize(1..4) {
            input = mutate(input, &strangers, &mut rng);
        }
        let Ok(output) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| expand(&input))) else {
            failures.push(format!("seed {seed} makes the macro panic: {input}"));
            continue;
        };
        // The compiler gives a derive only items that parse.
        if has_errors(&output) || (is_derive(&input) && syn::parse2::<syn::DeriveInput>(input.clone()).is_err()) {
            continue;
        }
        accepted += 1;
        if let Some(error) = syn::parse2::<syn::File>(output).err().filter(|_| users_code_parses(&input)) {
            failures.push(format!("seed {seed} gives code that does not parse ({error}): {input}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!((cases / 20..cases / 2).contains(&accepted), "{accepted} of {cases} were accepted: the mutations are off");
}
