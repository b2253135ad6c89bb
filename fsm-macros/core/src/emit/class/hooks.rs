//! Runs what happens as states come and go, and the machine's own hooks.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::{clocks, context, functions, patterns, sequences, start_in};
use crate::lower::class::{Class, Part, Passage, Slot, Task};
use crate::model::{HookKind, HookParameter, ROOT, StateId};
use crate::signatures::SignatureExt;
use crate::tokens::{generated, respan, span_of};

/// The engine's methods that call hooks. The hooks themselves, and a method for each slot, go into `items`.
pub fn engine_methods(class: &Class, items: &mut TokenStream) -> TokenStream {
    let hooks = class.model.states.iter().flat_map(|state| &state.hooks);
    items.extend(hooks.map(|hook| functions::definition(class, &hook.function, true)));
    let passages = Passage::ALL.map(|passage| passage_method(class, passage, items));
    let init = init(class);
    let on_transition = on_transition(class);
    let reads_from = class.passages.reads_from.then(|| {
        quote!(
            const READS_FROM: __fsm::bool = true;
        )
    });
    let watched =
        [(quote!(ENTRY_HOOKS), Passage::Enter), (quote!(RESUME_HOOKS), Passage::Resume)].map(|(name, passage)| {
            let states: Vec<_> =
                class.passages.watched(passage).iter().map(|state| class.names.state(*state)).collect();
            (!states.is_empty()).then(|| quote!(const #name: &'static [Self::State] = &[#(#states),*];))
        });
    quote!(#reads_from #(#watched)* #init #on_transition #(#passages)*)
}

fn call(class: &Class, state: StateId, kind: HookKind) -> Option<TokenStream> {
    let hook = class.model.states[state].hook(kind)?;
    let parameters = hook.parameters.as_ref()?.iter().zip(hook.function.sig.typed_inputs());
    // Each argument points at its parameter, which is where a wrong type must be mended.
    let arguments = parameters.map(|(parameter, input)| match (parameter, generated(span_of(&input.pat))) {
        (HookParameter::From, span) => quote_spanned!(span=> __from),
        (HookParameter::To, span) => quote_spanned!(span=> __to),
        (HookParameter::Context(part), span) => respan(context::part(class, *part), span),
    });
    let name = class.names.definition(state, &hook.function.sig.ident);
    Some(quote!(self.#name(#(#arguments),*);))
}

/// How a passage is spelled.
struct Spelling {
    verb: &'static str,
    /// The state at the other end of the transition, as an argument and as a parameter, if its hook can know that.
    other_end: (TokenStream, TokenStream),
    /// Its variant of `Change`.
    note: TokenStream,
}

impl Spelling {
    fn of(class: &Class, passage: Passage) -> Self {
        let state = &class.names.state_type;
        match passage {
            Passage::Exit => {
                Self { verb: "exit", other_end: (quote!(__to,), quote!(__to: #state,)), note: quote!(Exited) }
            }
            Passage::Enter => Self {
                verb: "enter",
                other_end: (quote!(__from,), quote!(__from: __fsm::Option<#state>,)),
                note: quote!(Entered),
            },
            Passage::Suspend => Self { verb: "suspend", other_end: Default::default(), note: quote!(Suspended) },
            Passage::Resume => Self { verb: "resume", other_end: Default::default(), note: quote!(Resumed) },
        }
    }

    fn call_slot(&self, slot: &Slot) -> TokenStream {
        let method = slot.method(self.verb);
        let other_end = &self.other_end.0;
        quote!(self.#method(#other_end __cx);)
    }
}

/// The engine's method for a passage, if any state has a task in it.
fn passage_method(class: &Class, passage: Passage, items: &mut TokenStream) -> Option<TokenStream> {
    let spelling = Spelling::of(class, passage);
    let context = context::wrapper_type(class);
    let (_, other_end) = &spelling.other_end;
    let mut bodies = Vec::new();
    for (id, slot) in class.layout.slots.iter().enumerate() {
        let Some(body) = slot_tasks(class, passage, &spelling, slot) else { continue };
        let method = slot.method(spelling.verb);
        items.extend(quote!(#[inline] fn #method(&mut self, #other_end __cx: &mut #context) { #body }));
        bodies.push((id, spelling.call_slot(slot)));
    }
    let body = (!bodies.is_empty()).then(|| patterns::match_slot(class, bodies))?;
    let name = quote::format_ident!("fsm_{}", spelling.verb);
    Some(quote!(#[inline(always)] fn #name(&mut self, __slot: __fsm::Slot, #other_end __cx: &mut #context) { #body }))
}

/// Runs the tasks of whichever state is active in `slot`.
fn slot_tasks(class: &Class, passage: Passage, spelling: &Spelling, slot: &Slot) -> Option<TokenStream> {
    let machine = class.names.machine();
    let note = &spelling.note;
    let with_tasks = slot.states.iter().filter(|state| !class.passages.tasks(passage, **state).is_empty());
    let arms = with_tasks.map(|&state| {
        let name = class.names.state(state);
        let tasks = class.passages.tasks(passage, state).iter().map(|task| match *task {
            Task::Note => Some(quote!(#machine.journal.note(__fsm::Change::#note(#name));)),
            Task::Trail => Some(quote!(#machine.synced.trail.leave(#name.index());)),
            Task::Hook => {
                let is_watched = !class.passages.watched(passage).is_empty();
                let begin = is_watched.then(|| quote!(#machine.queue.begin_hook(#name);));
                call(class, state, passage.hook()).map(|call| quote!(#begin #call))
            }
            Task::SetTimer(rule) => Some(clocks::set_timer(rule)),
            Task::LeaveTick(part) => {
                let has_lanes = part == Part::Sequence && sequences::has_lanes(class, state);
                let method = if has_lanes { quote!(leave_tick_in_lanes) } else { quote!(leave_tick) };
                let part = part.name(&class.layout);
                let pattern = patterns::part(class, state, &quote!(#part));
                Some(quote!(if let #pattern = &mut #machine.active { #part.#method(); }))
            }
            Task::Inner(slot) => Some(spelling.call_slot(&class.layout.slots[slot])),
            Task::CancelSequence => sequences::cancel(class, state),
            Task::ExitSuspended => {
                Some(quote!(__fsm::exit_suspended(self, __fsm::Slot::inside(#name), 0, __to, __cx);))
            }
        });
        (state, quote!({ #(#tasks)* }))
    });
    patterns::on_active(class, &machine, &arms.collect::<Vec<_>>())
}

fn init(class: &Class) -> Option<TokenStream> {
    let machine = class.names.machine();
    let context = context::wrapper_type(class);
    let start_in = class.parts.machine_has(Part::StartIn).then(|| {
        let target = start_in::convert(class, &quote!(#machine.start_in.take()));
        quote!(__fsm::start_in(#target, self, __cx);)
    });
    let hook = call(class, ROOT, HookKind::Init);
    let timers = class.rules.set_on_entry(ROOT).map(clocks::set_timer);
    let body = quote!(#start_in #hook #(#timers)*);
    (!body.is_empty()).then(|| quote!(fn fsm_init(&mut self, __cx: &mut #context) { #body }))
}

fn on_transition(class: &Class) -> Option<TokenStream> {
    let call = call(class, ROOT, HookKind::Transition)?;
    let state = &class.names.state_type;
    let context = context::wrapper_type(class);
    Some(quote!(#[inline] fn fsm_on_transition(&mut self, __from: #state, __to: #state, __cx: &mut #context) { #call }))
}
