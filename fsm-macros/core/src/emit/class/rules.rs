//! The engine's table of rules, and their actions. Transitions that only differ in their trigger share a rule.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use super::Class;
use super::layout::{Layout, SlotId, TOP};
use crate::emit::{chart, number};
use crate::model::{History, Model, ROOT, StateId, Target, Transition, Trigger};
use crate::tokens::{generated, is_punct, is_word, regroup, span_of, trees};

#[derive(Clone, Copy, PartialEq)]
struct Rule {
    source: Option<StateId>,
    target: Option<StateId>,
    slot: Option<SlotId>,
    history: Option<History>,
}

pub struct Rules {
    rules: Vec<Rule>,
    /// For each transition, its rule.
    pub of_transition: Vec<usize>,
}

impl Rules {
    pub fn new(model: &Model, layout: &Layout) -> Self {
        let is_timer = |transition: &Transition| matches!(transition.trigger, Trigger::After(_));
        let has_regions = model.width(ROOT) > 1;
        let mut result = Self { rules: Vec::new(), of_transition: vec![0; model.transitions.len()] };
        // The rules without code, by target.
        let mut shared = vec![Vec::<usize>::new(); model.states.len()];
        // The timers come first, so that those of one state are next to each other.
        let mut positions =
            (0..model.transitions.len()).filter(|at| is_timer(&model.transitions[*at])).collect::<Vec<_>>();
        positions
            .extend((0..model.transitions.len()).filter(|at| !is_timer(&model.transitions[*at])).collect::<Vec<_>>());
        for position in positions {
            let transition = &model.transitions[position];
            let target = transition.target.as_ref();
            let rule = Rule {
                source: Some(transition.source)
                    .filter(|source| *source != ROOT && (has_regions || is_timer(transition))),
                target: target.map(|target| target.state),
                slot: target.and_then(|target| known_slot(model, layout, transition.source, target)),
                history: target.and_then(|target| target.history),
            };
            let next = result.rules.len();
            let shared = &mut shared[rule.target.unwrap_or(ROOT)];
            let can_share = !is_timer(transition) && !has_code(model, transition);
            let id = shared.iter().find(|id| can_share && result.rules[**id] == rule).map_or(next, |id| *id);
            if id == next {
                result.rules.push(rule);
                shared.extend(can_share.then_some(id));
            }
            result.of_transition[position] = id;
        }
        result
    }
}

/// The slot that a transition replaces, if that is the same whichever states are active.
fn known_slot(model: &Model, layout: &Layout, source: StateId, target: &Target) -> Option<SlotId> {
    if target.reenter {
        let domain = model.reenter_domain(source, target.state);
        return Some(if domain == ROOT { TOP } else { layout.inner[domain][0] });
    }
    let around = model.common_ancestor(source, target.state);
    let way = model.outwards(target.state).take_while(|state| *state != around).collect::<Vec<_>>();
    let is_inactive = around != source && !model.states[around].has_regions();
    match way.iter().rev().find(|state| !model.states[**state].is_region) {
        Some(outermost) if is_inactive || *outermost == target.state => Some(layout.home[*outermost]),
        Some(_) => None,
        None => Some(layout.home[target.state]),
    }
}

pub fn has_code(model: &Model, transition: &Transition) -> bool {
    transition.action.is_some_and(|action| !model.code[action].pieces.is_empty())
        || transition.target.as_ref().is_some_and(|target| !target.arguments.is_empty())
}

/// Whether an action could return early, by itself or through a macro.
pub fn may_return(action: TokenStream) -> bool {
    let tokens = trees(action);
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => (at > 0 && is_punct(tokens.get(at - 1), '!')) || may_return(group.stream()),
        _ => is_word(Some(token), "return") || is_punct(Some(token), '?'),
    })
}

impl Class<'_> {
    pub(super) fn rule_table(&self) -> Option<TokenStream> {
        let rules = self
            .rules
            .rules
            .iter()
            .map(|rule| {
                let target = rule.target.map(|target| self.state(target));
                let start = target.map_or_else(|| quote!(__fsm::Rule::STAY), |target| quote!(__fsm::Rule::to(#target)));
                let source = rule.source.map(|source| self.state(source)).into_iter();
                let slot =
                    rule.slot.filter(|_| self.layout.slots.len() > 1).map(|slot| self.slot_bounds(slot)).into_iter();
                let history = rule.history.map(chart::history).into_iter();
                quote!(#start #(.written_in(#source))* #(.replacing(#slot))* #(.restoring(#history))*)
            })
            .collect::<Vec<_>>();
        let state = &self.state_type;
        (!self.rules.rules.is_empty()).then(|| quote!(const RULES: &'static [__fsm::Rule<#state>] = &[#(#rules),*];))
    }

    pub(super) fn actions(&self) -> Option<TokenStream> {
        let with_code =
            self.model.transitions.iter().enumerate().filter(|(_, transition)| has_code(self.model, transition));
        let arms = with_code.map(|(position, transition)| {
            let rule = number(self.rules.of_transition[position]);
            let lints = self.lints_in(transition.source);
            let run = self.action(transition);
            let context = self.context_bindings(&run);
            let run = self.with_payload(transition, &run);
            quote!(#lints #rule => { #context #run })
        });
        let arms: TokenStream = arms.collect();
        let this = self.receiver();
        let event = self.event_type();
        let arguments = self.arguments_type();
        let context = self.context_type();
        (!arms.is_empty()).then(|| {
            quote! {
                #[inline]
                fn fsm_act(
                    &mut #this,
                    __rule: __fsm::usize,
                    __event: &mut __fsm::Option<#event>,
                    __cx: &mut #context,
                ) -> __fsm::Option<#arguments> {
                    match __rule { #arms _ => __fsm::None }
                }
            }
        })
    }

    /// Statements that run the action and end in the target's arguments.
    fn action(&self, transition: &Transition) -> TokenStream {
        let action = transition.action.map(|action| {
            let code = &self.model.code[action];
            let block = regroup(Delimiter::Brace, generated(span_of(&code.written)), self.statements(action));
            let run = if may_return(code.written.clone()) { quote!((|| #block)();) } else { quote!(#block;) };
            let run = self.traced_action(code, run);
            if !code.uses_whole_self || transition.target.is_some() || transition.source == ROOT {
                return run;
            }
            let machine = self.machine_of(&self.receiver());
            let source = self.state(transition.source);
            quote!(#machine.queue.running = __fsm::Some(#source); #run #machine.queue.running = __fsm::None;)
        });
        match transition.target.as_ref().filter(|target| !target.arguments.is_empty()) {
            Some(target) => {
                let arguments =
                    self.given(target.state, target.arguments.iter().map(|argument| self.expression(*argument)));
                quote!(#action __fsm::Some(#arguments))
            }
            None => quote!(#action __fsm::None),
        }
    }
}
