//! Waits. Each ends its piece by storing the variables, and each way to go on from it starts a new one.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::visit_mut::VisitMut;
use syn::{Arm, Error, Expr, Local, Type, parse_quote};

use super::blocks::Parts;
use super::{Ending, Walker, as_wait};
use crate::mistakes::nearest;
use crate::passes::sequences::flow::{Event, Kind, NodeId};
use crate::passes::sequences::names::{arm_field, called_field, value_holder, wait_variant};
use crate::passes::sequences::{Pause, Resumption, operands};
use crate::syntax::waits::{Wait, WaitKind};
use crate::tokens::{generated, name_of, words};

/// A wait whose variables have been stored.
#[derive(Clone, Copy)]
pub struct Stopped {
    pub position: usize,
    pub node: NodeId,
}

impl<'a> Walker<'a> {
    /// Walks any wait but a `wait first`. The code after it sees what it binds.
    pub(super) fn wait(&mut self, marker: &Expr, value: Option<usize>, parts: &mut Parts) {
        let Some(position) = as_wait(marker) else { return };
        if let Expr::Path(syn::ExprPath { attrs, .. }) | Expr::Match(syn::ExprMatch { attrs, .. }) = marker {
            self.refuse_attributes(attrs);
        }
        let wait = &self.source.waits[position];
        let (suspension, stopped) = self.suspend(position);
        parts.add(suspension);
        let piece = self.resume(stopped);
        parts.start(piece);
        if wait.kind == WaitKind::All {
            self.keep_from_joining(stopped);
            for (arm, written) in wait.arms.iter().enumerate() {
                self.resumption(stopped, arm).piece = piece;
                parts.add(self.bind_result(stopped, arm, written));
            }
        } else {
            self.go_on_from(stopped, 0, parts);
        }
        let Some(value) = value else { return };
        let result = self.result_of(stopped, 0, wait);
        let nothing = || (quote_spanned!(generated(wait.keyword)=> ()), parse_quote!(()));
        let (result, ty) = result.unwrap_or_else(nothing);
        self.note_evident(value, Some(ty));
        let holder = value_holder(value);
        parts.add(quote_spanned!(generated(wait.keyword)=> #holder = __fsm::Some(#result);));
    }

    /// Walks a `wait first`, of which the `bodies` are those of a `match`. Returns what stands in its place.
    pub(super) fn race(&mut self, position: usize, bodies: &mut [Arm], ending: Ending) -> TokenStream {
        let home = self.piece;
        let (suspension, stopped) = self.suspend(position);
        for (arm, (written, body)) in self.source.waits[position].arms.iter().zip(bodies).enumerate() {
            self.scoped(|walker| {
                let mut parts = Parts(Vec::new());
                parts.start(walker.resume(stopped));
                walker.go_on_from(stopped, arm, &mut parts);
                parts.add(walker.bind_result(stopped, arm, written));
                walker.tail(&mut body.body, Some(ending));
                let body = &body.body;
                parts.add(quote!(#body;));
                parts.add(walker.fall_through(ending.target));
                walker.result.pieces.extend(parts.0);
            });
        }
        self.last.clear();
        self.piece = home;
        suspension
    }

    pub(super) fn require_value(&mut self, wait: &Wait) {
        if self.result_type(wait).is_some() {
            return;
        }
        let message = match wait.kind {
            WaitKind::Call => "this sequence has no result: give it one with `-> Type`, or bind nothing",
            WaitKind::All => "`wait all` has no value: bind the result of an arm with `name = ask()`",
            _ => {
                "only `wait tick`, `wait first` and a sequence with a result have a value: \
                bind nothing, or bind an event's payload in its pattern"
            }
        };
        self.error(Error::new(wait.keyword, message));
    }

    pub(super) fn resumption(&mut self, stopped: Stopped, arm: usize) -> &mut Resumption {
        let pause = self.result.pauses.get_mut(&stopped.position).expect("a wait is noted when it is suspended");
        &mut pause.arms[arm]
    }

    /// Evaluates what each arm starts with. Returns the expression that does so and ends the stretch.
    fn suspend(&mut self, position: usize) -> (TokenStream, Stopped) {
        let wait = &self.source.waits[position];
        let starts = wait.arms().iter().enumerate().map(|(arm, written)| {
            let (awaited, called) = self.start_of(written);
            let field = arm_field(arm);
            let called_field = called_field();
            match called {
                Some(frame) if wait.has_arms() => quote!(let #field = __fsm::Sequence::starting(#frame);),
                None if wait.has_arms() => quote!(let #field = #awaited;),
                Some(frame) => quote!(let #called_field = __fsm::Some(#frame); let __awaited = #awaited;),
                None => quote!(let __awaited = #awaited;),
            }
        });
        let starts: TokenStream = starts.collect();

        let from = self.node(Event::Nothing);
        let cleanup = self.open_defer.map(|defer| self.cleanup(defer));
        let stopped = Stopped { position, node: self.start_piece(true) };
        if let Some(cleanup) = cleanup {
            self.result.flow.nodes[cleanup].predecessors.push(stopped.node);
        }
        let flow = &self.result.flow;
        let loops = flow.in_scope_at(from).filter(|id| matches!(flow.variables[*id].kind, Kind::Loop(_))).count();
        let stored = self.handover.map(|handover| handover.stored(stopped.node)).unwrap_or_default();
        let arms = wait.arms().iter().map(|_| Resumption::default()).collect();
        self.result.pauses.insert(position, Pause { stored, loops, cleanup, arms });
        for (arm, written) in wait.arms().iter().enumerate() {
            self.resumption(stopped, arm).test = self.test(written, wait.kind == WaitKind::All);
        }
        let store = self.store(from, stopped);
        (quote_spanned!(generated(wait.keyword)=> { #starts #store }), stopped)
    }

    /// Statements that end the stretch at a wait, with the variables as they are at `from`.
    ///
    /// They expect a variable for each arm, or else `__awaited` and the sequence that it calls.
    pub(super) fn store(&mut self, from: NodeId, stopped: Stopped) -> Option<TokenStream> {
        let target = self.target();
        self.result.flow.targets[target] = Some(stopped.node);
        self.result.flow.jumps.push((from, target));
        let handover = self.handover?;
        if !self.result.flow.nodes[from].is_reachable {
            return Some(quote!(__fsm::not_active()));
        }
        let wait = &self.source.waits[stopped.position];
        let frame = &self.source.signature.frame;
        let variant = wait_variant(stopped.position);
        let fields = handover.field_values(from, stopped.node);
        let awaited = if wait.has_arms() { quote!(__fsm::Awaited::Arms) } else { quote!(__awaited) };
        let inner = (0..wait.arms.len()).map(arm_field).chain(wait.callee.map(|_| called_field()));
        let returned = self.source.signature.returned();
        Some(quote!(__next.wait(#awaited, #frame::#variant { #fields #(#inner,)* }); return #returned;))
    }

    /// Walks the operand of a wait without arms. Returns its `Awaited`, and the frame of a sequence that it calls.
    fn start_of(&mut self, wait: &Wait) -> (TokenStream, Option<TokenStream>) {
        if let (WaitKind::Tick, Some(word), Some(_)) = (wait.kind, wait.kind_word, self.variable_named("tick")) {
            let message = "this waits for the next tick, and not for the local `tick`: rename that local";
            self.error(Error::new(word, message));
        }
        let awaited = match (wait.kind, wait.callee, operands::expression(wait)) {
            (WaitKind::Delay, _, Ok(mut delay)) => {
                let hint = self.misspelling_hint(&delay);
                self.visit_expr_mut(&mut delay);
                let time = self.source.time;
                quote!(delay({ #hint let __delay: #time = #delay; __delay }))
            }
            (_, Some(callee), Ok(Expr::Call(mut call))) => {
                let moved: Vec<_> = call.args.iter().filter_map(|argument| self.guard_named(argument)).collect();
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
                self.note_moves(moved);
                let callee = &self.source.signatures[callee];
                let frame = &callee.frame;
                let parameters = callee.parameters.iter().map(|parameter| crate::tokens::as_generated(&parameter.name));
                let arguments = call.args.iter();
                return (quote!(__fsm::Awaited::Turn), Some(quote!(#frame::Start { #(#parameters: #arguments),* })));
            }
            (WaitKind::Tick, ..) => quote!(tick()),
            (WaitKind::On, ..) => quote!(Event),
            _ => quote!(Condition),
        };
        (quote!(__fsm::Awaited::#awaited), None)
    }

    /// A function with the name of a sequence that the `delay` nearly calls.
    ///
    /// Only the compiler knows whether the name is a function's. If it is not, the compiler now suggests the sequence.
    fn misspelling_hint(&self, delay: &Expr) -> Option<TokenStream> {
        let near =
            nearest(&name_of(operands::called_name(delay)?), self.source.callable.iter().map(|name| name_of(name)))?;
        let name = self.source.callable.iter().find(|name| name_of(name) == near && !words(delay).contains(&near))?;
        Some(quote_spanned!(generated(name.span())=> #[allow(dead_code)] fn #name() {}))
    }

    /// Starts a piece that the engine enters from a wait.
    fn resume(&mut self, stopped: Stopped) -> NodeId {
        self.last = vec![stopped.node];
        let piece = self.start_piece(true);
        self.result.flow.resumptions.push((piece, stopped.node));
        piece
    }

    fn result_type(&self, wait: &Wait) -> Option<&'a Type> {
        match wait.kind {
            WaitKind::Tick => Some(self.source.time),
            _ => self.source.signatures[wait.callee?].result.as_ref(),
        }
    }

    /// The value of an arm that is over, with its type.
    fn result_of(&mut self, stopped: Stopped, arm: usize, written: &Wait) -> Option<(TokenStream, Type)> {
        let ty = self.result_type(written)?;
        if written.kind == WaitKind::Tick {
            return Some((quote_spanned!(generated(written.keyword)=> __dt), ty.clone()));
        }
        let holder: Ident = value_holder(self.new_value(Some(ty)));
        let result = quote_spanned!(generated(written.keyword)=> __fsm::take(&mut #holder));
        self.resumption(stopped, arm).result = Some(holder);
        Some((result, ty.clone()))
    }

    /// The `let` for the `name =` of an arm.
    fn bind_result(&mut self, stopped: Stopped, arm: usize, written: &Wait) -> Option<TokenStream> {
        let pattern = operands::binding(written).ok()??;
        if self.source.waits[stopped.position].kind == WaitKind::All && written.kind == WaitKind::Tick {
            let message = "`wait all` cannot keep a tick's time: move this arm into a named `sequence` with a result";
            self.error(Error::new(written.keyword, message));
        }
        self.require_value(written);
        let (result, ty) = self.result_of(stopped, arm, written)?;
        let init =
            syn::LocalInit { eq_token: Default::default(), expr: Box::new(Expr::Verbatim(result)), diverge: None };
        let syn::Stmt::Local(template) = parse_quote!(let _ = ();) else { return None };
        let mut local = Local { pat: pattern, init: Some(init), ..template };
        let remember = self.bind(&mut local, Some(Kind::Typed(Box::new(ty))), None);
        let local = local.into_token_stream();
        Some(quote!(#local #remember))
    }
}
