//! Names of the user's that hide the machine's time, or that it hides.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

use crate::mistakes::Mistakes;
use crate::model::{Access, Code, Function, Lint, Model, ROOT, Trigger, WaitKind};
use crate::tokens::{group_in, has_word, is_punct, is_word, name_of, trees};

/// A method of the user's replaces the generated `tick`, which is all that lets time pass.
pub fn no_method_stops_time(model: &Model, mistakes: &mut Mistakes) {
    let Some(method) = model.method_named("tick") else { return };
    let mentions = |function: &Function, words| has_word(model.code[function.body].written.clone(), words);
    let has_timers =
        model.transitions.iter().any(|transition| matches!(transition.trigger, Trigger::After(_) | Trigger::Every(_)))
            || (ROOT..model.states.len())
                .flat_map(|state| model.arms_of(state))
                .any(|arm| matches!(arm.wait.kind, WaitKind::Delay | WaitKind::Tick));
    let has_idle_clocks = model.states.iter().any(|state| state.has_clock)
        && !method.definitions.iter().any(|function| mentions(function, &["state_time"]));
    let uses_trait = |code: &Code| has_word(code.written.clone(), &["Tick", "tick_with"]);
    let is_allowed = |function: &Function| model.allows_in_code(Lint::HiddenTick, function.body);
    if (has_timers || has_idle_clocks)
        && !model.code.iter().any(uses_trait)
        && !method.definitions.iter().any(is_allowed)
    {
        let message = "this replaces the generated `tick`, so calling it lets no time pass for `after` and \
            `state_time`: rename it, or call `fsm_runtime::Tick::tick_with` too";
        mistakes.warning(method.sig().ident.span(), Lint::HiddenTick, message);
    }
}

/// In a state, `self.state_time` is the state's clock even if the struct has a field of that name.
pub fn no_clock_hides_a_field(model: &Model, mistakes: &mut Mistakes) {
    if !model.states[ROOT].fields.iter().any(|field| name_of(&field.name) == "state_time") {
        return;
    }
    for (id, Code { site, written, .. }) in model.code.iter().enumerate() {
        // An initialiser has no clock, and so does read the field.
        let has_clock = site.state != ROOT && !matches!(site.access, Access::Initialiser(_));
        if has_clock
            && !model.allows_in_code(Lint::HiddenStateTime, id)
            && let Some(span) = first_use_of_clock(written.clone())
        {
            let state = &model.states[site.state].name;
            let message = format!("this is the clock of `{state}`, not the struct's `state_time`: rename that field");
            mistakes.warning(span, Lint::HiddenStateTime, message);
        }
    }
}

fn first_use_of_clock(code: TokenStream) -> Option<Span> {
    let tokens = trees(code);
    tokens.iter().enumerate().find_map(|(at, token)| match (&tokens[..at], token) {
        (_, TokenTree::Group(group)) => first_use_of_clock(group.stream()),
        ([.., this, dot], TokenTree::Ident(name)) if name == "state_time" => {
            let is_call = group_in(tokens.get(at + 1), Delimiter::Parenthesis).is_some();
            (is_word(Some(this), "self") && is_punct(Some(dot), '.') && !is_call).then(|| name.span())
        }
        _ => None,
    })
}
