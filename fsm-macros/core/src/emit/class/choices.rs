//! Lets the active states choose their rules: patterns, guards, `when`s and `done`s.
//!
//! Each branch of the machine (see `Regions::branch`) has a method that tries its active states, innermost first. A
//! branch that finds nothing falls back on the one around it, which is tried at most once.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{body, context, event_patterns, finishing, patterns, probe, sequences, types};
use crate::emit::spelling::{number, reads};
use crate::lower::class::{Cause, Class, Reads, RuleId};
use crate::model::{ROOT, StateId, Transition};

/// The engine's `fsm_choose`, `fsm_choose_when` and `fsm_choose_done`, where the machine needs them. What they call
/// goes into `items`.
pub fn engine_methods(class: &Class, items: &mut TokenStream) -> TokenStream {
    let event = &class.names.event_type;
    let context = context::wrapper_type(class);
    let events = Chooser {
        class,
        cause: Cause::Event,
        verb: "choose",
        parameters: quote!(__event: &#event, __cx: &mut #context),
        arguments: quote!(__event, __cx),
        try_all: try_events,
    };
    let whens = Chooser {
        class,
        cause: Cause::When,
        verb: "choose_when",
        parameters: quote!(__only_clocks: __fsm::bool, __cx: &mut #context),
        arguments: quote!(__only_clocks, __cx),
        try_all: try_whens,
    };
    let dones = Chooser {
        cause: Cause::Done,
        verb: "choose_done",
        parameters: whens.parameters.clone(),
        arguments: whens.arguments.clone(),
        try_all: try_dones,
        class,
    };
    let methods = [events, whens, dones].map(|chooser| chooser.engine_method(items));
    let when_reads = reads(&quote!(WHEN_READS), class.conditions.whens);
    let done_reads = reads(&quote!(DONE_READS), class.conditions.dones);
    quote!(#when_reads #done_reads #(#methods)*)
}

/// A transition with its rule.
type Candidate<'m> = (&'m Transition, RuleId);

/// Writes the choice among the transitions with one kind of cause.
struct Chooser<'c> {
    class: &'c Class<'c>,
    cause: Cause,
    verb: &'static str,
    parameters: TokenStream,
    arguments: TokenStream,
    /// Statements that return the rule of the first of a state's transitions that applies.
    try_all: fn(&Class, &[Candidate]) -> TokenStream,
}

impl Chooser<'_> {
    fn engine_method(&self, items: &mut TokenStream) -> Option<TokenStream> {
        let name = format_ident!("fsm_{}", self.verb);
        let parameters = &self.parameters;
        let body = self.choices(items)?;
        let body = if self.cause == Cause::Event { body } else { probe::polling(self.class, body) };
        Some(quote!(#[inline(always)] fn #name(&self, #parameters) -> Self::Choices { #body }))
    }

    /// Statements that end in the choices. `None` if there is nothing to choose from.
    fn choices(&self, items: &mut TokenStream) -> Option<TokenStream> {
        let Self { class, parameters, .. } = self;
        let this = class.names.receiver();
        let mut choosers = Vec::new();
        for branch in class.regions.branches() {
            let Some(body) = self.try_state(branch) else { continue };
            let name = class.names.hidden_method(self.verb, branch);
            items.extend(quote! {
                #[inline]
                fn #name(&#this, #parameters) -> __fsm::Option<__fsm::usize> { #body __fsm::None }
            });
            choosers.push(branch);
        }
        Some(match class.regions.width(ROOT) {
            _ if choosers.is_empty() => return None,
            1 => {
                let call = self.call(ROOT);
                quote!([#call])
            }
            width => {
                let shared = choosers.iter().filter(|branch| class.regions.width(**branch) > 1).copied().map(was_tried);
                let width = number(width);
                let walk = self.walk(ROOT, &choosers);
                quote!(let mut __choices = [__fsm::None; #width]; #(let mut #shared = false;)* #walk __choices)
            }
        })
    }

    /// A `buffer` is tried among the `on`s.
    fn tries(&self, cause: Cause) -> bool {
        cause == self.cause || (cause, self.cause) == (Cause::Buffer, Cause::Event)
    }

    fn call(&self, branch: StateId) -> TokenStream {
        let name = self.class.names.hidden_method(self.verb, branch);
        let arguments = &self.arguments;
        quote!(self.#name(#arguments))
    }

    /// Makes a choice for each innermost active state in `state`. `choosers` are the branches that have a method.
    fn walk(&self, state: StateId, choosers: &[StateId]) -> TokenStream {
        let Class { model, regions, names, .. } = self.class;
        let children = &model.states[state].children;
        if regions.width(state) == 1 {
            return self.choose_outwards(state, choosers);
        }
        if model.states[state].has_regions() {
            return children.iter().map(|region| self.walk(*region, choosers)).collect();
        }
        let wide = children.iter().filter(|child| regions.width(**child) > 1);
        let arms: Vec<_> = wide.map(|child| (*child, block(&self.walk(*child, choosers)))).collect();
        patterns::match_active(self.class, &names.machine(), &arms, &block(&self.choose_outwards(state, choosers)))
    }

    /// Makes the choice of the one innermost active state in `state`, from its own branch or one further out.
    fn choose_outwards(&self, state: StateId, choosers: &[StateId]) -> TokenStream {
        let Class { model, regions, .. } = self.class;
        let lane = number(regions.leaves.first[state]);
        let branches: Vec<_> = model.outwards(state).filter(|outer| choosers.contains(outer)).collect();
        branches.iter().rev().fold(TokenStream::new(), |further_out, &branch| {
            let call = self.call(branch);
            let fallback = (!further_out.is_empty()).then(|| quote!(if __choices[#lane].is_none() { #further_out }));
            let choose = quote!(__choices[#lane] = #call; #fallback);
            let was_tried = was_tried(branch);
            if regions.width(branch) == 1 { choose } else { quote!(if !#was_tried { #was_tried = true; #choose }) }
        })
    }

    /// Tries the active states in `state` that belong to its branch, and then `state` itself.
    fn try_state(&self, state: StateId) -> Option<TokenStream> {
        let Class { model, regions, names, .. } = self.class;
        let children = model.states[state].children.iter().filter(|child| regions.branch[**child] != **child);
        let arms: Vec<_> = children.filter_map(|child| Some((*child, block(&self.try_state(*child)?)))).collect();
        let machine = names.machine_of(&names.receiver());
        let inner = patterns::on_active(self.class, &machine, &arms);
        let awaited = (self.cause == Cause::Event).then(|| sequences::try_event(self.class, state)).flatten();
        let own = self.try_own(state);
        (inner.is_some() || awaited.is_some() || own.is_some()).then(|| quote!(#inner #awaited #own))
    }

    fn try_own(&self, state: StateId) -> Option<TokenStream> {
        let class @ Class { model, rules, .. } = self.class;
        let all = model.transitions_of(state).map(|(position, transition)| (transition, rules.of_transition[position]));
        let candidates: Vec<_> = all.filter(|(_, rule)| self.tries(rules.list[*rule].cause)).collect();
        if candidates.is_empty() {
            return None;
        }
        let guards = candidates.iter().filter_map(|(transition, _)| transition.guard);
        let places = guards.flat_map(|guard| model.code[guard].places.iter().copied()).collect();
        let binding = body::binding(class, &class.names.receiver(), &places, false);
        let lints = types::lints_in(class, state);
        let tries = (self.try_all)(class, &candidates);
        let context = context::bindings(class, &tries);
        let needs_scope = binding.is_some() || !context.is_empty() || !lints.is_empty();
        Some(if needs_scope { quote!(#lints { #context #binding #tries }) } else { tries })
    }
}

/// What must be true for a transition to be taken, as one operand of `&&`.
pub fn condition(class: &Class, transition: &Transition) -> Option<TokenStream> {
    let guard = transition.guard.map(|guard| probe::noting(class, transition, guard, body::guard(class, guard)));
    if !transition.pops() {
        return guard;
    }
    let this = class.names.receiver();
    let body = class.names.body(transition.source);
    let guard = guard.iter();
    Some(quote!(__fsm::can_pop(#this, #body) #(&& #guard)*))
}

fn was_tried(branch: StateId) -> Ident {
    format_ident!("__has_tried_{branch}")
}

fn block(statements: &TokenStream) -> TokenStream {
    quote!({ #statements })
}

fn try_events(class: &Class, candidates: &[Candidate]) -> TokenStream {
    let pattern = |(transition, rule): &Candidate| {
        event_patterns::for_guard(class, transition, class.rules.list[*rule].code.is_some())
    };
    let is_plain = |(transition, _): &Candidate| !transition.is_conditional() && !transition.binds_variables();
    if candidates.iter().all(is_plain) {
        // One `Some` around all arms takes the compiler much less time than one in each.
        let patterns = candidates.iter().map(pattern);
        let rules = candidates.iter().map(|(_, rule)| number(*rule));
        return quote!('next: { return __fsm::Some(match *__event { #(#patterns => #rules,)* _ => break 'next }); });
    }
    let arms = candidates.iter().map(|candidate @ (transition, rule)| {
        let pattern = pattern(candidate);
        let rule = number(*rule);
        let guard = condition(class, transition);
        let found = quote!(return __fsm::Some(#rule));
        match guard {
            // The compiler sees that this guard is never true, so the payload is never moved.
            _ if transition.binds_variables() => {
                let guard = guard.unwrap_or_else(|| quote!(true));
                quote!(#pattern if #guard && (#found) => {})
            }
            Some(guard) => quote!(#pattern if #guard => #found,),
            None => quote!(#pattern => #found,),
        }
    });
    let binds = candidates.iter().any(|(transition, _)| transition.binds_variables());
    let lint = binds.then(|| quote!(#[allow(clippy::diverging_sub_expression)]));
    quote!(#lint match *__event { #(#arms)* _ => {} })
}

fn try_dones(class: &Class, candidates: &[Candidate]) -> TokenStream {
    let machine = class.names.machine_of(&class.names.receiver());
    let has_finished = finishing::has_finished(class, &machine, candidates[0].0.source);
    let branches = candidates.iter().map(|(transition, rule)| {
        let gate = ignores_clocks(class, class.conditions.dones, transition).then(|| quote!(!__only_clocks &&));
        let guard = condition(class, transition).into_iter();
        let rule = number(*rule);
        quote!(if #gate #has_finished #(&& #guard)* { return __fsm::Some(#rule); })
    });
    branches.collect()
}

/// Whether `transition` reads no clock, though `others` of its kind may.
fn ignores_clocks(class: &Class, others: Reads, transition: &Transition) -> bool {
    others == Reads::Clocks && class.conditions.of_transition(class.model, transition) != Reads::Clocks
}

fn try_whens(class: &Class, candidates: &[Candidate]) -> TokenStream {
    let this = class.names.receiver();
    let is_passed_over = |transition| ignores_clocks(class, class.conditions.whens, transition);
    let last_clock_reader = candidates.iter().rposition(|(transition, _)| !is_passed_over(transition));
    let branches = candidates.iter().enumerate().map(|(position, (transition, rule))| {
        let target = transition.target.as_ref().filter(|target| !target.reenter);
        let is_there = target.map(|target| class.names.state(target.state)).map(|to| quote!(__fsm::is(#this, #to)));
        // While its target is active, it may hide a later one that reads a clock.
        let may_hide = is_there.as_ref().filter(|_| Some(position) < last_clock_reader);
        let gate = is_passed_over(transition).then(|| match may_hide {
            Some(is_there) => quote!((!__only_clocks || #is_there) &&),
            None => quote!(!__only_clocks &&),
        });
        let condition = condition(class, transition);
        let rule = number(*rule);
        let found = quote!(return __fsm::Some(#rule););
        match is_there {
            Some(is_there) => quote!(if #gate #condition { if !#is_there { #found } }),
            None => quote!(if #gate #condition { #found }),
        }
    });
    quote!(#(#branches)else*)
}
