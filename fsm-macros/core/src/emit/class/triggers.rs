//! What sets transitions off: patterns and guards, `when`, and the delays of timers.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use super::Class;
use super::body::Mode;
use super::rules::has_code;
use crate::emit::number;
use crate::model::{Alternative, CodeId, ROOT, StateId, Transition, Trigger};
use crate::syntax::MAX_DEPTH;
use crate::tokens::{generated, is_keyword, is_punct, is_word, name_of, regroup, span_of, trees, words};

/// A transition with its position.
type Numbered<'m> = (usize, &'m Transition);

fn alternatives(transition: &Transition) -> &[(Option<usize>, Alternative)] {
    if let Trigger::On(alternatives) = &transition.trigger { alternatives } else { &[] }
}

/// Whether only the event's name decides.
fn is_unconditional(transition: &Transition) -> bool {
    let is_bare = |written: &Alternative| written.payload.is_none() && written.binding.is_none();
    transition.guard.is_none() && alternatives(transition).iter().all(|(_, written)| is_bare(written))
}

/// A pattern is written twice: for the guard and for the action. A variable that only the other copy uses must not be
/// called unused, so this makes each one for which `is_elsewhere` holds the macro's own. `variables` gets all names.
fn adapt(
    pattern: TokenStream,
    keeps_mut: bool,
    is_elsewhere: &dyn Fn(&str) -> bool,
    variables: &mut BTreeSet<String>,
) -> TokenStream {
    let tokens = trees(pattern);
    let mut adapted = TokenStream::new();
    for (at, token) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map(|before| &tokens[before]);
        let after = tokens.get(at + 1);
        let mut token = token.clone();
        match &token {
            TokenTree::Group(group) => {
                token =
                    regroup(group.delimiter(), group.span(), adapt(group.stream(), keeps_mut, is_elsewhere, variables));
            }
            TokenTree::Ident(ident) if ident == "mut" && !keeps_mut && !is_punct(before, '&') => continue,
            TokenTree::Ident(ident) => {
                let name = name_of(ident);
                let leads_on =
                    is_punct(after, ':') || is_punct(after, '!') || matches!(after, Some(TokenTree::Group(_)));
                if !name.starts_with(char::is_uppercase) && !is_keyword(&ident.to_string()) && !leads_on {
                    if is_elsewhere(&name) {
                        token.set_span(generated(token.span()));
                    }
                    variables.insert(name);
                }
            }
            _ => {}
        }
        token.to_tokens(&mut adapted);
    }
    adapted
}

impl Class<'_> {
    /// A transition's pattern, and whether it binds anything.
    fn event_pattern(
        &self,
        transition: &Transition,
        keeps_mut: bool,
        is_elsewhere: &dyn Fn(&str) -> bool,
    ) -> (TokenStream, bool) {
        let mut variables = BTreeSet::new();
        let mut one = |Alternative { binding, event, payload, .. }: &Alternative| {
            let binding = binding.clone().map(|binding| adapt(binding, keeps_mut, is_elsewhere, &mut variables));
            let payload = payload
                .as_ref()
                .map(|payload| adapt(payload.to_token_stream(), keeps_mut, is_elsewhere, &mut variables));
            let payload = payload.unwrap_or_else(|| quote!({ .. }));
            let event = event.as_ref().map(|event| self.event(event));
            match (binding, event) {
                (Some(binding), Some(event)) => quote!(#binding @ #event #payload),
                (Some(binding), None) => binding,
                (None, Some(event)) => quote!(#event #payload),
                (None, None) => quote!(_),
            }
        };
        let patterns = alternatives(transition).iter().map(|(_, alternative)| one(alternative)).collect::<Vec<_>>();
        (quote!(#(#patterns)|*), !variables.is_empty())
    }

    fn words_of(&self, code: Option<CodeId>) -> BTreeSet<String> {
        code.map(|code| words(self.model.code[code].written.clone())).unwrap_or_default()
    }

    fn takes_payload(&self, transition: &Transition) -> bool {
        has_code(self.model, transition) && self.event_pattern(transition, true, &|_| false).1
    }

    /// Whether another region can want the payload of the same event at the same time.
    fn shares_payload(&self, transition: &Transition) -> bool {
        let model = self.model;
        let run_together = |outer: StateId, inner: StateId| {
            let mut between = model.outwards(inner).skip(1).take_while(|state| model.contains(outer, *state));
            model.contains(outer, inner)
                && between.any(|state| model.states[state].has_regions() && model.states[state].children.len() > 1)
        };
        let overlap = |other: &Transition| {
            alternatives(transition)
                .iter()
                .any(|(a, _)| alternatives(other).iter().any(|(b, _)| a.is_none() || b.is_none() || a == b))
        };
        model.width(ROOT) > 1
            && model.transitions.iter().any(|other| {
                let (a, b) = (transition.source, other.source);
                overlap(other)
                    && (model.in_sibling_regions(a, b) || run_together(a, b) || run_together(b, a))
                    && self.takes_payload(other)
            })
    }

    /// `run`, with the variables of the transition's pattern in scope.
    pub(super) fn with_payload(&self, transition: &Transition, run: &TokenStream) -> TokenStream {
        if !self.takes_payload(transition) {
            return run.clone();
        }
        let in_guard = self.words_of(transition.guard);
        let in_action = words(run.clone());
        let (pattern, _) =
            self.event_pattern(transition, true, &|name| in_guard.contains(name) && !in_action.contains(name));
        let span = generated(alternatives(transition)[0].1.span);
        let event = if self.shares_payload(transition) {
            quote_spanned!(span=> __event.as_ref().map(|event| __fsm::copy_of(event)))
        } else {
            quote!(__event.take())
        };
        quote!(match #event { __fsm::Some(#pattern) => { #run } _ => __fsm::not_active() })
    }

    /// Tries the transitions of `__leaf`, and then of each state further out, with one `match` for each level.
    fn by_level(
        &self,
        wanted: fn(&Transition) -> bool,
        body: &dyn Fn(&[Numbered]) -> TokenStream,
    ) -> Option<TokenStream> {
        let mut levels = vec![TokenStream::new(); MAX_DEPTH + 1];
        for state in 0..self.model.states.len() {
            let transitions = self.model.transitions_of(state).filter(|(_, t)| wanted(t)).collect::<Vec<_>>();
            if transitions.is_empty() {
                continue;
            }
            let mut places = BTreeSet::new();
            for guard in transitions.iter().filter_map(|(_, transition)| transition.guard) {
                places.extend(&self.model.code[guard].places);
            }
            let binding = self.binding(&self.receiver(), &places, false);
            let body = body(&transitions);
            let context = self.context_bindings(&body);
            let lints = self.lints_in(state);
            let leaves = self.model.leaves(state).map(|leaf| self.state(leaf)).collect::<Vec<_>>();
            let block = quote!({ #context #binding #body });
            let depth = self.model.outwards(state).count() - 1;
            levels[depth].extend(if state == ROOT { block } else { quote!(#lints #(#leaves)|* => #block) });
        }
        let mut code = TokenStream::new();
        for arms in levels[1..].iter().rev().filter(|arms| !arms.is_empty()) {
            code.extend(quote!(match __leaf { #arms _ => {} }));
        }
        code.extend(levels.swap_remove(0));
        (!code.is_empty()).then_some(code)
    }

    /// A guard after its binding, as one operand of `&&`. A `let` cannot be in parentheses, and needs none.
    fn guard(&self, guard: CodeId) -> TokenStream {
        let code = &self.model.code[guard];
        let guard = self.render(code, &code.pieces, Mode::Bound);
        let has_let = code.pieces.iter().any(|piece| is_word(piece.token(), "let"));
        if has_let { guard } else { regroup(Delimiter::Parenthesis, generated(span_of(&code.written)), guard).into() }
    }

    pub(super) fn pick(&self) -> Option<TokenStream> {
        let arm = |&(position, transition): &Numbered| {
            let rule = number(self.rules.of_transition[position]);
            let in_guard = self.words_of(transition.guard);
            let has_action = has_code(self.model, transition);
            let (pattern, binds) =
                self.event_pattern(transition, false, &|name| has_action && !in_guard.contains(name));
            let guard = transition.guard.map(|guard| self.guard(guard));
            let found = quote!(return __fsm::Some(#rule));
            match guard {
                // Returning from inside the guard means that the payload is never moved.
                _ if binds => {
                    let guard = guard.unwrap_or_else(|| quote!(true));
                    quote!(#pattern if #guard && (#found) => {})
                }
                Some(guard) => quote!(#pattern if #guard => #found,),
                None => quote!(#pattern => #found,),
            }
        };
        // One `Some` around all arms takes the compiler much less time than one in each.
        let plain_arm = |&(position, transition): &Numbered| {
            let rule = number(self.rules.of_transition[position]);
            let pattern = self.event_pattern(transition, false, &|_| true).0;
            quote!(#pattern => #rule,)
        };
        let body = self.by_level(|transition| matches!(transition.trigger, Trigger::On(_)), &|transitions| {
            if transitions.iter().all(|(_, transition)| is_unconditional(transition)) {
                let arms = transitions.iter().map(plain_arm).collect::<Vec<_>>();
                return quote!('next: { return __fsm::Some(match *__event { #(#arms)* _ => break 'next }); });
            }
            let arms = transitions.iter().map(arm).collect::<Vec<_>>();
            quote!(match *__event { #(#arms)* _ => {} })
        })?;
        let this = self.receiver();
        let state = &self.state_type;
        let event = self.event_type();
        let context = self.context_type();
        Some(quote! {
            #[inline]
            fn fsm_pick(&#this, __leaf: #state, __event: &#event, __cx: &mut #context) -> __fsm::Option<__fsm::usize> {
                #body
                __fsm::None
            }
        })
    }

    pub(super) fn pick_when(&self) -> Option<TokenStream> {
        let this = self.receiver();
        let state = &self.state_type;
        let context = self.context_type();
        let branch = |&(position, transition): &Numbered| {
            let rule = number(self.rules.of_transition[position]);
            let condition = transition.guard.map(|guard| self.guard(guard));
            let found = quote!(return __fsm::Some(#rule););
            match transition.target.as_ref().filter(|target| !target.reenter).map(|target| self.state(target.state)) {
                Some(target) => quote!(if #condition { if !__fsm::is(#this, #target) { #found } }),
                None => quote!(if #condition { #found }),
            }
        };
        let body = self.by_level(|transition| matches!(transition.trigger, Trigger::When), &|transitions| {
            let branches = transitions.iter().map(branch).collect::<Vec<_>>();
            quote!(#(#branches)else*)
        })?;
        Some(quote! {
            const HAS_WHEN: __fsm::bool = true;
            #[inline]
            fn fsm_pick_when(&#this, __leaf: #state, __cx: &mut #context) -> __fsm::Option<__fsm::usize> {
                #body
                __fsm::None
            }
        })
    }

    /// The engine's `fsm_delay` and `fsm_allows`, where the machine needs them.
    pub(super) fn timer_code(&self) -> TokenStream {
        let mut delays = TokenStream::new();
        let mut guards = TokenStream::new();
        for (position, transition) in self.model.transitions.iter().enumerate() {
            let Trigger::After(delay) = transition.trigger else { continue };
            let rule = number(self.rules.of_transition[position]);
            let lints = self.lints_in(transition.source);
            let delay = self.with_context(self.expression(delay));
            delays.extend(quote!(#lints #rule => #delay,));
            guards.extend(transition.guard.map(|guard| {
                let binding = self.binding(&self.receiver(), &self.model.code[guard].places, false);
                let guard = self.guard(guard);
                let context = self.context_bindings(&guard);
                quote!(#lints #rule => { #context #binding if #guard { true } else { false } })
            }));
        }
        let this = self.receiver();
        let time = self.time_type();
        let context = self.context_type();
        let delays = (!delays.is_empty()).then(|| {
            quote!(#[inline] fn fsm_delay(&mut #this, __rule: __fsm::usize, __cx: &mut #context) -> #time {
                match __rule { #delays _ => __fsm::not_active() }
            })
        });
        let guards = (!guards.is_empty()).then(|| {
            quote!(#[inline] fn fsm_allows(&#this, __rule: __fsm::usize, __cx: &mut #context) -> __fsm::bool {
                match __rule { #guards _ => true }
            })
        });
        quote!(#delays #guards)
    }
}
