//! Reads, borrows and assignments of places.

use quote::{ToTokens, quote};
use syn::{Expr, parse_quote};

use super::super::flow::{Event, Kind, NodeId, Usage, ValueId};
use super::super::rewrite::{Hole, HoleId};
use super::Walker;
use crate::passes::rust::expressions::{only_reads, root_of, split_place};
use crate::tokens::words;

impl Walker<'_, '_> {
    /// The field that `place` starts at.
    pub(super) fn field_of(&self, place: &Expr) -> Option<HoleId> {
        self.template.as_field(root_of(place))
    }

    /// Whether `place` starts at a field, and has an index that uses the whole `self`.
    fn has_whole_index(&self, place: &mut Expr) -> bool {
        self.field_of(place).is_some() && split_place(place).1.iter().any(|index| self.template.has_whole(index))
    }

    pub(super) fn borrow_field(&mut self, field: HoleId, usage: Usage, kind: Kind) -> ValueId {
        self.use_field(field, usage);
        let id = self.new_value(kind, Vec::new());
        self.flow.values[id].fields.push(field);
        id
    }

    /// Walks a place, and returns the borrow of it. Anything else is walked as a value.
    pub(super) fn place(&mut self, place: &mut Expr, usage: Usage) -> Option<ValueId> {
        let is_bare = matches!(place, Expr::Path(_));
        let (root, indices) = split_place(place);
        let borrow = if let Some(field) = self.template.as_field(root) {
            Some(self.borrow_field(field, usage, Kind::Borrow))
        } else if self.template.is_whole(root) {
            self.node(Event::Whole);
            let id = self.new_value(Kind::Borrow, Vec::new());
            self.flow.values[id].borrows_self = true;
            Some(id)
        } else if matches!(root, Expr::Path(_)) {
            self.as_variable(root).and_then(|variable| variable.value)
        } else {
            self.value(root)
        };
        if let Some(borrow) = borrow {
            self.flow.values[borrow].is_inspected |= !is_bare || usage > Usage::Read;
        }
        let indices = self.values(indices);
        self.use_values(indices.into_iter().chain(borrow));
        borrow
    }

    /// Walks the indices of a place, and cuts them out so that they can be computed apart from it.
    pub(super) fn cut_indices(&mut self, place: &mut Expr) -> Vec<HoleId> {
        let cut = |index: &mut Expr| {
            self.consume([&mut *index]);
            self.template.cut(index, Hole::Index)
        };
        split_place(place).1.into_iter().map(cut).collect()
    }

    /// Walks `expr`, which starts with the place that `place_of` gives. Plain Rust computes an array's index before it
    /// borrows the array, so an index that needs the whole `self` goes first.
    pub(super) fn starting_with_place(
        &mut self,
        expr: &mut Expr,
        place_of: fn(&mut Expr) -> &mut Expr,
        walk: impl FnOnce(&mut Self, &mut Expr) -> Option<ValueId>,
    ) -> Option<ValueId> {
        let indices = self.has_whole_index(place_of(expr)).then(|| self.cut_indices(place_of(expr)));
        let starts_at_self = self.field_of(place_of(expr)).is_some() || self.template.is_whole(place_of(expr));
        let gap = match indices {
            Some(_) => self.gap(),
            None if starts_at_self => self.gap_before(),
            None => None,
        };
        let result = walk(self, expr);
        self.cut_at(gap, expr, Hole::Before);
        if let Some(indices) = indices {
            self.template.cut(expr, |tokens| Hole::IndicesFirst(indices, tokens));
        }
        result
    }

    /// A place as a value: a copy, which borrows nothing.
    pub(super) fn read(&mut self, expr: &mut Expr) -> Option<ValueId> {
        if self.template.as_field(expr).is_some_and(|field| self.template.is_reborrowed(field)) {
            return self.place(expr, Usage::Unknown);
        }
        if split_place(expr).1.is_empty() {
            self.place(expr, Usage::Read);
        } else {
            self.starting_with_place(expr, |place| place, |walker, place| walker.place(place, Usage::Read));
        }
        None
    }

    pub(super) fn reference(&mut self, expr: &mut Expr) -> Option<ValueId> {
        fn referent(expr: &mut Expr) -> &mut Expr {
            match expr {
                Expr::Reference(syn::ExprReference { expr, .. }) | Expr::RawAddr(syn::ExprRawAddr { expr, .. }) => expr,
                other => other,
            }
        }
        let is_mutable = matches!(
            expr,
            Expr::Reference(syn::ExprReference { mutability: Some(_), .. })
                | Expr::RawAddr(syn::ExprRawAddr { mutability: syn::PointerMutability::Mut(_), .. })
        );
        let usage = if is_mutable { Usage::Write } else { Usage::Read };
        self.starting_with_place(expr, referent, |walker, expr| walker.place(referent(expr), usage))
    }

    /// An operand that is borrowed, unless it is a number.
    pub(super) fn operand(&mut self, operand: &mut Expr) -> Option<ValueId> {
        let is_field = self.field_of(operand).is_some();
        let borrow = self.look_at(operand);
        if is_field { self.made_from(Kind::Result(None), borrow) } else { borrow }
    }

    /// A place that is read where it is. It stays a place even if its indices go first.
    pub(super) fn look_at(&mut self, place: &mut Expr) -> Option<ValueId> {
        if !self.has_whole_index(place) {
            return self.place(place, Usage::Read);
        }
        let mut reference = parse_quote!(&#place);
        let borrow = self.reference(&mut reference);
        *place = Expr::Verbatim(quote!((*#reference)));
        borrow
    }

    pub(super) fn comparison(&mut self, comparison: &mut syn::ExprBinary) -> Option<ValueId> {
        let operands = [self.operand(&mut comparison.left), self.operand(&mut comparison.right)];
        self.use_values(operands.into_iter().flatten());
        None
    }

    /// A value with a gap after it.
    fn value_and_gap(&mut self, expr: &mut Expr) -> Option<ValueId> {
        let uses_self = self.template.uses_self(expr);
        let value = self.value(expr);
        let gap = if uses_self { self.gap() } else { None };
        self.cut_at(gap, expr, Hole::After);
        value
    }

    pub(super) fn assignment(&mut self, assignment: &mut syn::ExprAssign) -> Option<ValueId> {
        let sets_field = !self.template.fields_in(&assignment.left).is_empty();
        let value =
            if sets_field { self.value_and_gap(&mut assignment.right) } else { self.value(&mut assignment.right) };
        self.use_values(value);
        self.assign(&mut assignment.left, value);
        None
    }

    fn assign(&mut self, target: &mut Expr, value: Option<ValueId>) {
        match target {
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Call(syn::ExprCall { args: elems, .. }) => {
                elems.iter_mut().for_each(|part| self.assign(part, value))
            }
            Expr::Struct(parts) => parts.fields.iter_mut().for_each(|part| self.assign(&mut part.expr, value)),
            _ if let Some(variable) = self.as_variable(target).and_then(|variable| variable.value) => {
                let node = self.store(variable, Vec::from_iter(value));
                self.flow.values[variable].overwritten.push(node);
            }
            _ => {
                self.write(target);
                if let Some(variable) = self.mutable_variable_of(target) {
                    self.store(variable, Vec::from_iter(value));
                }
            }
        }
    }

    /// The `mut` variable that a place starts at, which can take in borrows.
    pub(super) fn mutable_variable_of(&self, place: &Expr) -> Option<ValueId> {
        self.as_variable(root_of(place)).filter(|variable| variable.is_mutable)?.value
    }

    /// Puts `values` into a variable, and returns the node at which that happens.
    pub(super) fn store(&mut self, variable: ValueId, values: Vec<ValueId>) -> NodeId {
        let node = self.use_values(values.iter().copied());
        let variable = &mut self.flow.values[variable];
        variable.filled.extend((!values.is_empty()).then_some(node));
        variable.sources.extend(values);
        node
    }

    fn write(&mut self, target: &mut Expr) -> Option<ValueId> {
        let Some(field) = self.field_of(target).filter(|_| self.has_whole_index(target)) else {
            return self.place(target, Usage::Write);
        };
        // Plain Rust allows this only for arrays, which it reaches after each index. So does a binding.
        self.flow.bound.push(field);
        for index in split_place(target).1 {
            self.value_and_gap(index);
            self.use_field(field, Usage::Write);
        }
        None
    }

    /// Whether computing `value` may change what an index of `target` reads.
    fn may_change_index(&self, target: &mut Expr, value: &Expr) -> bool {
        let indices = split_place(target).1;
        let indices = quote!(#(#indices)*);
        let in_value = words(value);
        let may_change = |word: &String| match self.variable_named(word) {
            Some(variable) => variable.is_mutable,
            // A parameter, or `self` before a field of the struct.
            None => word == "self" || in_value.contains("mut") || value.to_token_stream().to_string().contains('='),
        };
        words(&indices).intersection(&in_value).any(may_change)
            || !self.template.places_in(&indices).is_disjoint(&self.template.places_in(value))
    }

    /// For numbers the value is computed first, and for other types the target. The value may go first for both if
    /// nothing can tell.
    pub(super) fn compound_assignment(&mut self, expr: &mut Expr) -> Option<ValueId> {
        let Expr::Binary(syn::ExprBinary { left: target, op, right: value, .. }) = expr else { return None };
        let is_order_hidden = only_reads(target) && (only_reads(value) || !self.may_change_index(target, value));
        let is_field = self.field_of(target).is_some();
        if is_field && is_order_hidden && !matches!(**value, Expr::Lit(_)) {
            let computed = self.value(value);
            let gap = self.gap();
            self.write(target);
            self.use_values(computed);
            let hole = Hole::ValueFirst { target: quote!(#target #op), value: value.to_token_stream(), gap };
            self.template.cut(expr, |_| hole);
        } else if is_field && (self.template.has_whole(value) || self.template.has_whole(target)) {
            let computed = self.value_and_gap(value);
            self.write(target);
            self.use_values(computed);
        } else {
            let operands = [self.write(target), self.value(value)];
            self.use_values(operands.into_iter().flatten());
        }
        None
    }
}
