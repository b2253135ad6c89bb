//! Walks a sequence in the order of evaluation, noting its `Flow` and cutting it into pieces.
//!
//! A piece starts after each wait, and wherever code from after a wait meets other code: behind an `if`, or at the
//! head of a loop. All else stays in place, so a variable changes pieces only if it can outlast a wait.

mod blocks;
mod conditions;
mod control;
mod defers;
mod evident;
mod expressions;
mod fences;
mod iterables;
mod jumps;
mod loops;
mod macros;
mod twins;
mod variables;
mod waits;

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::quote;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Error, Expr, Item, Lifetime, Stmt, Type};

use super::flow::{DeferId, Event, Flow, Node, NodeId, Scope, TargetId, VariableId};
use super::handover::Handover;
use super::names::value_holder;
use super::{Cut, Pause, Piece, Role, Source};
use crate::passes::rust::expressions::as_variable;
use crate::syntax::waits::markers::marked_position;
use defers::Defer;

/// The target that is the end of the sequence.
const END: TargetId = 0;

/// The value that is the sequence's result, if it has one.
const RESULT: usize = 0;

#[derive(Default)]
pub struct Walked {
    pub flow: Flow,
    pub errors: Vec<Error>,
    /// The statements of each piece, by its first node.
    pieces: BTreeMap<NodeId, TokenStream>,
    /// For some of them, [`Piece::event`].
    events: BTreeMap<NodeId, (usize, usize)>,
    /// The same for [`Piece::winner`].
    winners: BTreeMap<NodeId, (usize, usize)>,
    /// By the wait's position.
    pauses: BTreeMap<usize, Pause>,
    /// What passes from an expression with waits to its `let`.
    values: Vec<Value>,
    /// What is complete as soon as it has been walked.
    cut: Cut,
}

#[derive(Default)]
struct Value {
    written: Option<Type>,
    evident: Option<Type>,
}

/// Where an expression with waits leads once it is complete.
#[derive(Clone, Copy)]
struct Ending {
    target: TargetId,
    /// The value that it gives, if that is wanted.
    value: Option<usize>,
}

/// A place that code can jump to.
#[derive(Default)]
struct Target {
    arrivals: Vec<NodeId>,
    /// The latest `defer` that is still open there.
    open_defer: Option<DeferId>,
}

/// A loop or a labelled block around the code at hand.
struct Breakable {
    label: Option<Lifetime>,
    /// Where `continue` leads. `None` for a block.
    head: Option<TargetId>,
    ending: Ending,
    holds_waits: bool,
}

/// Code within which there can be no wait, and out of which there is no jump.
#[derive(Clone, Copy, PartialEq)]
enum Enclosure {
    Closure,
    Function,
    Condition,
    Defer,
}

struct Walker<'a> {
    source: &'a Source<'a>,
    /// The twins that are taken for their originals.
    merged: &'a BTreeSet<VariableId>,
    /// `None` in all walks but the last.
    handover: Option<Handover<'a>>,
    result: Walked,
    /// The nodes that the next one follows. None in code that cannot be reached.
    last: Vec<NodeId>,
    piece: NodeId,
    scope: Scope,
    targets: Vec<Target>,
    breakables: Vec<Breakable>,
    defers: Vec<Defer>,
    open_defer: Option<DeferId>,
    /// Within copies of `defer`s, the scope in which each stands.
    scopes_around: Vec<Scope>,
    enclosure: Option<Enclosure>,
    is_in_macro: bool,
    /// Within a wait's condition: the first variable that is not stored, and the stored ones that it has used.
    condition: Option<(VariableId, BTreeSet<VariableId>)>,
    /// How often the code has been changed.
    edits: usize,
}

pub fn walk(source: &Source, merged: &BTreeSet<VariableId>, handover: Option<Handover>) -> Walked {
    let mut walker = Walker {
        source,
        merged,
        handover,
        result: Walked::default(),
        last: Vec::new(),
        piece: 0,
        scope: None,
        targets: Vec::new(),
        breakables: Vec::new(),
        defers: Vec::new(),
        open_defer: None,
        scopes_around: Vec::new(),
        enclosure: None,
        is_in_macro: false,
        condition: None,
        edits: 0,
    };
    let target = walker.target();
    let value = source.signature.result.as_ref().map(|ty| walker.new_value(Some(ty)));
    let start = walker.start_piece(true);
    let parameters = source.signature.parameters.iter();
    let parameters: TokenStream = parameters.map(|parameter| walker.parameter(parameter)).collect();

    let mut body = source.body.clone();
    for mut item in body.stmts.extract_if(.., |statement| matches!(statement, Stmt::Item(_))) {
        walker.visit_stmt_mut(&mut item);
        walker.result.cut.items.extend(quote!(#item));
    }
    walker.block(&mut body, Some(Ending { target, value }));
    let statements = &body.stmts;
    let end = walker.fall_through(END);
    walker.result.pieces.insert(start, quote!(#parameters #(#statements)* #end));
    walker.result
}

impl Walked {
    /// The result of the last walk.
    pub fn into_cut(self, source: &Source, handover: Handover) -> Cut {
        let mut cut = self.cut;
        for (number, statements) in self.pieces {
            let prologue = handover.prologue(number);
            let code = source.first_code + cut.code.len();
            cut.code.push((Role::Piece, quote!(#prologue #statements)));
            let event = self.events.get(&number).copied();
            cut.pieces.push(Piece { number, code, event, winner: self.winners.get(&number).copied() });
        }
        cut.pauses = self.pauses.into_values().collect();

        let holders = handover.holders(source.signature.parameters.len()).into_iter().map(|(_, holder)| holder);
        let values = self.values.iter().enumerate().map(|(id, Value { written, .. })| {
            let holder = value_holder(id);
            let ty = written.iter();
            quote!(#holder #(: __fsm::Option<#ty>)*)
        });
        cut.holders.extend(quote!(#(let mut #holders = __fsm::None;)* #(let mut #values = __fsm::None;)*));
        cut.type_markers = handover.type_markers();
        cut.inserts = handover.inserts();
        cut
    }
}

/// The position of the wait that `expr` stands for. The arms of a `wait first` make it more than that.
fn as_wait(expr: &Expr) -> Option<usize> {
    match expr {
        Expr::Group(group) => as_wait(&group.expr),
        Expr::Match(join) if join.arms.is_empty() => marked_position(as_variable(&join.expr)?),
        _ => marked_position(as_variable(expr)?),
    }
}

/// Whether the code that `visit` goes through holds a wait.
fn holds_wait(visit: impl FnOnce(&mut AnyWait)) -> bool {
    let mut any = AnyWait(false);
    visit(&mut any);
    any.0
}

struct AnyWait(bool);

impl Visit<'_> for AnyWait {
    fn visit_expr(&mut self, expr: &Expr) {
        self.0 |= as_wait(expr).is_some();
        if !self.0 {
            syn::visit::visit_expr(self, expr);
        }
    }
}

fn item_holds_wait(item: &Item) -> bool {
    holds_wait(|any| any.visit_item(item))
}

impl Walker<'_> {
    fn error(&mut self, error: Error) {
        // A `defer` is walked once for each way out of its block.
        if self.scopes_around.is_empty() {
            self.result.errors.push(error);
        }
    }

    fn node(&mut self, event: Event) -> NodeId {
        let id = self.result.flow.nodes.len();
        let is_reachable = !self.last.is_empty();
        let predecessors = std::mem::replace(&mut self.last, Vec::from_iter(is_reachable.then_some(id)));
        self.result.flow.nodes.push(Node { event, predecessors, piece: self.piece, scope: self.scope, is_reachable });
        id
    }

    /// Goes on in a new piece. One that the engine `enters` counts as reachable in any case.
    fn start_piece(&mut self, enters: bool) -> NodeId {
        self.piece = self.result.flow.nodes.len();
        let start = self.node(Event::Nothing);
        if enters {
            self.result.flow.nodes[start].is_reachable = true;
            self.last = vec![start];
        }
        start
    }

    fn add_code(&mut self, role: Role, code: TokenStream) -> usize {
        self.result.cut.code.push((role, code));
        self.source.first_code + self.result.cut.code.len() - 1
    }

    fn new_value(&mut self, written: Option<&Type>) -> usize {
        self.result.values.push(Value { written: written.cloned(), evident: None });
        self.result.values.len() - 1
    }

    fn target(&mut self) -> TargetId {
        self.targets.push(Target { arrivals: Vec::new(), open_defer: self.open_defer });
        self.result.flow.targets.push(None);
        self.targets.len() - 1
    }

    /// Jumps to `target`, and returns the expression for that unless plain control flow will do.
    fn jump(&mut self, target: TargetId) -> Option<TokenStream> {
        let from = self.node(Event::Nothing);
        self.result.cut.can_end |= target == END && !self.last.is_empty();
        self.targets[target].arrivals.append(&mut self.last);
        self.result.flow.jumps.push((from, target));
        let handover = self.handover?;
        match handover.flow.targets[target] {
            Some(start) => handover.jump(from, start),
            None => Some(self.end()),
        }
    }

    /// The expression that ends the sequence. A result stays in its frame until the caller takes it.
    fn end(&self) -> TokenStream {
        let frame = &self.source.signature.frame;
        let result = value_holder(RESULT);
        let keep = self
            .source
            .signature
            .result
            .as_ref()
            .map(|_| quote!(__next.wait(__fsm::Awaited::Turn, #frame::End { result: __fsm::take(&mut #result) });));
        let returned = self.source.signature.returned();
        quote!({ #keep return #returned })
    }

    /// The statements that end a piece, if its end can be reached.
    fn fall_through(&mut self, target: TargetId) -> Option<TokenStream> {
        let defers = self.unwind(self.targets[target].open_defer);
        let jump = (!self.last.is_empty()).then(|| self.jump(target)).flatten();
        // Only the compiler knows which functions never return.
        let jump = jump.map(|jump| quote!(#[allow(unreachable_code)] #jump));
        Some(quote!(#defers #jump))
    }

    /// Whether code from another piece jumps to `target`.
    fn is_meeting(&self, target: TargetId) -> bool {
        self.targets[target].arrivals.iter().any(|from| self.result.flow.nodes[*from].piece != self.piece)
    }

    /// Goes on at `target`, within this piece.
    fn arrive(&mut self, target: TargetId) {
        self.last.append(&mut self.targets[target].arrivals);
        self.result.flow.targets[target] = Some(self.node(Event::Nothing));
    }

    /// Goes on at `target`, in a new piece.
    fn arrive_in_new_piece(&mut self, target: TargetId) -> NodeId {
        self.last = std::mem::take(&mut self.targets[target].arrivals);
        let start = self.start_piece(false);
        self.result.flow.targets[target] = Some(start);
        start
    }

    fn scoped<R>(&mut self, walk: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.scope;
        let result = walk(self);
        self.scope = outer;
        result
    }

    /// Walks code that may not run, or not now.
    fn aside<R>(&mut self, walk: impl FnOnce(&mut Self) -> R) -> R {
        let last = self.last.clone();
        let result = self.scoped(walk);
        self.last = last;
        result
    }

    fn enclosed<R>(&mut self, enclosure: Enclosure, walk: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.enclosure.replace(enclosure);
        let breakables = std::mem::take(&mut self.breakables);
        let result = self.scoped(walk);
        self.breakables = breakables;
        self.enclosure = outer;
        result
    }
}
