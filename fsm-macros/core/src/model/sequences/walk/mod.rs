//! Walks a sequence in the order of evaluation, noting its `Flow` and cutting it into pieces.
//!
//! A piece starts after each wait, and wherever code from after a wait meets other code: behind an `if`, or at the
//! head of a loop. All else stays in place, so a variable changes pieces only if it can outlast a wait.
//!
//! What a jump must hand over is known only once all is seen. So the code is walked twice, and only the second
//! result is kept.

mod control;
mod macros;
mod statements;
mod variables;

use std::collections::{BTreeMap, HashSet};

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Error, Expr, Item, Lifetime, Macro};

use super::flow::{Event, Flow, Kind, Node, NodeId, Scope, TargetId, VariableId};
use super::handover::{Handover, holder};
use super::waits::ParsedWait;
use crate::syntax::Parameter;
use crate::syntax::waits::marked_position;
use variables::Declaration;
pub use variables::concerns_storage;

/// The target that is the end of the sequence.
const END: TargetId = 0;

/// A sequence, parsed.
pub struct Source<'a> {
    /// The enum of its waits.
    pub frame: &'a Ident,
    pub time: &'a syn::Type,
    pub parameters: &'a [Parameter],
    /// With a marker for each wait.
    pub body: &'a Block,
    pub waits: &'a [ParsedWait],
}

#[derive(Default)]
pub struct Walked {
    pub flow: Flow,
    /// The statements of each piece, by its first node.
    pub pieces: BTreeMap<NodeId, TokenStream>,
    /// By the wait's position.
    pub waits: BTreeMap<usize, WalkedWait>,
    /// Declares the `Option`s that pass the value of an expression with waits to its `let`.
    pub values: Vec<TokenStream>,
    pub items: Vec<Item>,
    pub errors: Vec<Error>,
}

pub struct WalkedWait {
    /// The piece that follows it.
    pub piece: NodeId,
    /// Statements that end in whether its condition or guard holds.
    pub test: Option<TokenStream>,
    /// The variables of its pattern.
    pub bound: Vec<VariableId>,
    /// The first node after its guard.
    pub resumed: NodeId,
}

/// Where an expression with waits leads once it is complete.
#[derive(Clone, Copy)]
struct Ending {
    target: TargetId,
    /// The `Option` that takes its value, if that is wanted.
    value: Option<usize>,
}

/// A loop or a labelled block around the code at hand.
struct Breakable {
    label: Option<Lifetime>,
    /// Where `continue` leads. `None` for a block.
    head: Option<TargetId>,
    ending: Ending,
    holds_waits: bool,
}

/// Code within which there can be no wait, and of which it is unknown when it runs.
#[derive(Clone, Copy, PartialEq)]
enum Enclosure {
    Closure,
    Function,
    Macro,
}

struct Walker<'a> {
    source: &'a Source<'a>,
    /// `None` in the first walk.
    handover: Option<&'a Handover>,
    result: Walked,
    /// The nodes that the next one follows. None in code that cannot be reached.
    last: Vec<NodeId>,
    piece: NodeId,
    scope: Scope,
    /// For each target, the nodes that jump to it.
    arrivals: Vec<Vec<NodeId>>,
    breakables: Vec<Breakable>,
    enclosure: Option<Enclosure>,
    /// Within a wait's condition: the first variable that is not stored, and the stored ones that it has used.
    condition: Option<(VariableId, HashSet<VariableId>)>,
    /// How often the code has been changed.
    edits: usize,
}

pub fn walk(source: &Source, handover: Option<&Handover>) -> Walked {
    let mut body = source.body.clone();
    let mut walker = Walker {
        source,
        handover,
        result: Walked::default(),
        last: Vec::new(),
        piece: 0,
        scope: None,
        arrivals: Vec::new(),
        breakables: Vec::new(),
        enclosure: None,
        condition: None,
        edits: 0,
    };
    let end = walker.target();
    debug_assert_eq!(end, END);
    let start = walker.start_piece(true);
    let parameters: TokenStream = source.parameters.iter().map(|parameter| walker.parameter(parameter)).collect();
    let items = body.stmts.extract_if(.., |statement| matches!(statement, syn::Stmt::Item(_)));
    let mut items: Vec<_> =
        items.filter_map(|item| if let syn::Stmt::Item(item) = item { Some(item) } else { None }).collect();
    items.iter_mut().for_each(|item| walker.visit_item_mut(item));
    walker.block(&mut body, Some(Ending { target: END, value: None }));
    let (statements, end) = (&body.stmts, walker.fall_through(END));
    walker.result.pieces.insert(start, quote!(#parameters #(#statements)* #end));
    Walked { items, ..walker.result }
}

fn value_holder(value: usize) -> Ident {
    format_ident!("__value_{value}")
}

/// The position of the wait that `expr` stands for.
fn as_wait(expr: &Expr) -> Option<usize> {
    match expr {
        Expr::Path(path) => marked_position(path.path.get_ident()?),
        Expr::Group(group) => as_wait(&group.expr),
        _ => None,
    }
}

/// Whether the code that `visit` goes through holds a wait.
fn holds_wait(visit: impl FnOnce(&mut WaitSearch)) -> bool {
    let mut search = WaitSearch(false);
    visit(&mut search);
    search.0
}

struct WaitSearch(bool);

impl Visit<'_> for WaitSearch {
    fn visit_expr(&mut self, expr: &Expr) {
        self.0 |= as_wait(expr).is_some();
        if !self.0 {
            syn::visit::visit_expr(self, expr);
        }
    }
}

impl Walker<'_> {
    fn node(&mut self, event: Event) -> NodeId {
        let (id, is_reachable) = (self.result.flow.nodes.len(), !self.last.is_empty());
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

    fn target(&mut self) -> TargetId {
        self.arrivals.push(Vec::new());
        self.result.flow.targets.push(None);
        self.arrivals.len() - 1
    }

    /// Jumps to `target`, and returns the expression for that unless plain control flow will do.
    fn jump(&mut self, target: TargetId) -> Option<TokenStream> {
        let from = self.node(Event::Nothing);
        self.arrivals[target].append(&mut self.last);
        self.result.flow.jumps.push((from, target));
        self.handover?.jump(from, target)
    }

    /// The statement that ends a piece, if its end can be reached.
    fn fall_through(&mut self, target: TargetId) -> Option<TokenStream> {
        let jump = (!self.last.is_empty()).then(|| self.jump(target))??;
        // Only the compiler knows which functions never return.
        Some(quote!(#[allow(unreachable_code)] #jump))
    }

    /// Whether code from another piece jumps to `target`.
    fn is_meeting(&self, target: TargetId) -> bool {
        self.arrivals[target].iter().any(|from| self.result.flow.nodes[*from].piece != self.piece)
    }

    /// Goes on at `target`, within this piece.
    fn arrive(&mut self, target: TargetId) {
        self.last.append(&mut self.arrivals[target]);
        self.result.flow.targets[target] = Some(self.node(Event::Nothing));
    }

    fn scoped<R>(&mut self, walk: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.scope;
        let result = walk(self);
        self.scope = outer;
        result
    }

    /// Walks code that may not run, or not now.
    fn enclosed(&mut self, enclosure: Enclosure, walk: impl FnOnce(&mut Self)) {
        let (last, outer) = (self.last.clone(), self.enclosure.replace(enclosure));
        let breakables = (enclosure != Enclosure::Macro).then(|| std::mem::take(&mut self.breakables));
        self.scoped(walk);
        (self.last, self.enclosure) = (last, outer);
        self.breakables.extend(breakables.into_iter().flatten());
    }

    fn parameter(&mut self, parameter: &Parameter) -> TokenStream {
        let Parameter { attrs, mutability, name, ty } = parameter;
        let declaration = Declaration { attrs, ..Declaration::of(Kind::Typed(Box::new(ty.clone()))) };
        let (id, name) = self.declare(name, *mutability, &declaration);
        let lints = attrs.iter().filter(|attr| !concerns_storage(attr));
        let allowances = self.handover.and_then(|handover| handover.allowances(id..id + 1));
        let (mutability, value) = (mutability.map(syn::token::Mut), holder(id));
        quote!(#(#lints)* #allowances let #mutability #name: #ty = __fsm::take(&mut #value);)
    }

    fn misplaced_wait(&mut self, position: usize) {
        let message = match self.enclosure {
            Some(Enclosure::Closure) => "a closure or an `async` block cannot `wait`: use a `for` or `while` loop",
            Some(Enclosure::Function) => "a function cannot `wait`: make it a named `sequence`",
            _ => "a `wait` cannot be part of an operand: make it a statement of its own, or the value of a `let`",
        };
        self.result.errors.push(Error::new(self.source.waits[position].keyword, message));
    }
}

/// Walks code that cannot hold a wait.
impl VisitMut for Walker<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Some(position) = as_wait(expr) {
            return self.misplaced_wait(position);
        }
        self.note_changes(expr);
        match expr {
            Expr::Path(_) => self.path(expr),
            Expr::Assign(assignment) => {
                self.visit_expr_mut(&mut assignment.right);
                self.assignee(&mut assignment.left);
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.visit_expr_mut(&mut binary.left);
                let cut_short = self.last.clone();
                self.visit_expr_mut(&mut binary.right);
                self.last.extend(cut_short);
            }
            Expr::Let(test) => {
                self.visit_expr_mut(&mut test.expr);
                self.pattern(&mut test.pat, &Declaration::of(Kind::Matched));
            }
            Expr::Closure(closure) => self.enclosed(Enclosure::Closure, |walker| {
                closure.inputs.iter_mut().for_each(|input| walker.pattern(input, &Declaration::of(Kind::Matched)));
                walker.visit_expr_mut(&mut closure.body);
            }),
            Expr::Async(syn::ExprAsync { block, .. }) | Expr::Const(syn::ExprConst { block, .. }) => {
                self.enclosed(Enclosure::Closure, |walker| walker.block(block, None));
            }
            Expr::Return(_) => {
                visit_mut::visit_expr_mut(self, expr);
                self.last.clear();
            }
            _ => self.control(expr, None),
        }
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.block(block, None);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        let edits = self.edits;
        self.visit_expr_mut(&mut field.expr);
        if self.edits != edits {
            field.colon_token.get_or_insert_default();
        }
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        if holds_wait(|search| search.visit_item(item)) {
            self.enclosed(Enclosure::Function, |walker| {
                walker.scope = None;
                visit_mut::visit_item_mut(walker, item);
            });
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        self.macro_call(call);
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}
