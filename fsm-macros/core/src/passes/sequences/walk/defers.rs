//! `defer`, whose body is copied to each way out of its block, and into a piece for a sequence that is dropped.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Block, Error, Expr, ExprBlock, Stmt};

use super::{Enclosure, Walker};
use crate::passes::sequences::Role;
use crate::passes::sequences::flow::{DeferId, Event, NodeId, Scope, VariableId};
use crate::syntax::waits::markers::DEFER_LABEL;
use crate::tokens::name_of;

pub struct Defer {
    body: Block,
    scope: Scope,
    /// The one that was open before it, and runs after it.
    outer: Option<DeferId>,
    /// The piece that runs it if the sequence is dropped, once a wait has needed that.
    cleanup: Option<NodeId>,
}

pub fn as_defer(statement: &Stmt) -> Option<ExprBlock> {
    let Stmt::Expr(Expr::Block(block), _) = statement else { return None };
    block.label.as_ref().is_some_and(|label| label.name.ident == DEFER_LABEL).then(|| block.clone())
}

impl Walker<'_> {
    /// Opens a `defer`, and returns what stands in its place.
    pub(super) fn defer(&mut self, ExprBlock { attrs, label, block }: ExprBlock) -> TokenStream {
        if let Some(attr) = attrs.first() {
            self.error(Error::new_spanned(attr, "a `defer` can have no attribute: put it on a statement inside"));
        }
        if let (Some(Enclosure::Closure | Enclosure::Condition), Some(label)) = (self.enclosure, label) {
            self.error(Error::new(label.name.span(), "a closure or a condition cannot `defer`: move this out of it"));
        }
        // This walk only finds mistakes, which the copies then keep quiet about.
        let last = std::mem::take(&mut self.last);
        self.enclosed(Enclosure::Defer, |walker| walker.block(&mut block.clone(), None));
        self.last = last;
        if self.scopes_around.is_empty() {
            self.add_code(Role::Defer, block.to_token_stream());
        }
        let outer = self.open_defer.replace(self.defers.len());
        self.defers.push(Defer { body: block, scope: self.scope, outer, cleanup: None });
        // What a pattern binds has had no statement after it at which to be remembered.
        let flow = &self.result.flow;
        self.remember(flow.variables.in_scope(self.scope).filter(|variable| !flow.is_shadowed(*variable, self.scope)))
    }

    /// Statements that run the open `defer`s, latest first, until only `kept` and those before it are left.
    pub(super) fn unwind(&mut self, kept: Option<DeferId>) -> TokenStream {
        let open = self.open_defer;
        let mut guards: Vec<_> = self.result.flow.variables.in_scope(self.scope).collect();
        guards.retain(|variable| self.result.flow.variables[*variable].is_guard);
        let mut statements = TokenStream::new();
        while let Some(id) = self.open_defer.filter(|_| self.open_defer != kept && !self.last.is_empty()) {
            let scope = self.defers[id].scope;
            for guard in guards.extract_if(.., |guard| Some(*guard) > scope) {
                statements.extend(self.release(guard));
            }
            self.open_defer = self.defers[id].outer;
            statements.extend(self.copy_of(id));
        }
        self.open_defer = open;
        statements
    }

    /// Evaluates `value`, [unwinds](Self::unwind), and ends in what `finish` makes of the value.
    pub(super) fn then_unwind(
        &mut self,
        value: Expr,
        kept: Option<DeferId>,
        finish: impl FnOnce(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let defers = self.unwind(kept);
        if defers.is_empty() {
            return finish(value.into_token_stream());
        }
        let end = finish(quote!(__tail));
        quote!({ let __tail = #value; #defers #end })
    }

    /// Drops a guard ahead of a `defer` that was written before it.
    fn release(&mut self, guard: VariableId) -> Option<TokenStream> {
        if self.result.flow.is_shadowed(guard, self.scope) {
            self.result.flow.covered.insert(guard);
        }
        let node = self.node(Event::Move(guard));
        self.handover?.release(guard, node)
    }

    /// The body of a `defer` as a statement for this place, where its names still mean what they did.
    fn copy_of(&mut self, id: DeferId) -> TokenStream {
        let mut body = self.defers[id].body.clone();
        self.scopes_around.push(self.scope);
        self.enclosed(Enclosure::Defer, |walker| {
            walker.scope = walker.defers[id].scope;
            walker.block(&mut body, None);
        });
        self.scopes_around.pop();
        self.edits += 1;
        quote!(#[allow(unreachable_code)] let () = #body;)
    }

    /// Whether the copy of a `defer` at hand stands where another variable has taken the name of this one.
    pub(super) fn is_covered(&mut self, variable: VariableId) -> bool {
        let is_covered = self.scopes_around.iter().any(|scope| self.result.flow.is_shadowed(variable, *scope));
        self.result.flow.covered.extend(is_covered.then_some(variable));
        is_covered
    }

    /// Reports a name that is no local's where a `defer` is written, but would be one in the copy at hand.
    pub(super) fn refuse_capture(&mut self, name: &Ident) {
        let flow = &self.result.flow;
        if let Some(later) = self.scopes_around.iter().find_map(|scope| flow.resolve(&name_of(name), *scope)) {
            let message = format!("an earlier `defer` means something else by `{name}`: give this local another name");
            let error = Error::new(flow.variables[later].name.span(), message);
            if self.result.errors.iter().all(|other| other.to_string() != error.to_string()) {
                self.result.errors.push(error);
            }
        }
    }

    /// The piece that runs the `defer` `id` for a sequence that is dropped, and then goes on to the one before it.
    pub(super) fn cleanup(&mut self, id: DeferId) -> NodeId {
        let Defer { scope, outer, cleanup, .. } = self.defers[id];
        if let Some(start) = cleanup {
            return start;
        }
        let next = outer.map(|outer| self.cleanup(outer));
        let piece = self.piece;
        let open = std::mem::replace(&mut self.open_defer, outer);
        let start = self.aside(|walker| {
            walker.last.clear();
            walker.scope = scope;
            let start = walker.start_piece(true);
            let drops = walker.handover.map(|handover| handover.drops_since(id));
            let body = walker.copy_of(id);
            let end = walker.end_cleanup(next);
            walker.result.pieces.insert(start, quote!(#drops #body #[allow(unreachable_code)] #end));
            start
        });
        self.piece = piece;
        self.open_defer = open;
        self.result.flow.cleanups.insert(start);
        self.defers[id].cleanup = Some(start);
        start
    }

    fn end_cleanup(&mut self, next: Option<NodeId>) -> Option<TokenStream> {
        let Some(next) = next else {
            let returned = self.source.signature.returned();
            return Some(quote!({ return #returned }));
        };
        let target = self.target();
        self.result.flow.targets[target] = Some(next);
        let jump = self.jump(target);
        self.result.flow.nodes[next].predecessors.append(&mut self.targets[target].arrivals);
        jump
    }
}
