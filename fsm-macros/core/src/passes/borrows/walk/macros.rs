//! Calls of macros. Those of the standard library take their arguments in order, and any other may do anything.

use quote::{quote, quote_spanned};
use syn::{Expr, Macro};

use super::super::flow::{Event, Kind, Usage, ValueId};
use super::super::rewrite::Hole;
use super::Walker;
use crate::passes::rust::macros::{Argument, Standard, arguments, expressions};
use crate::tokens::name_of;

impl Walker<'_, '_> {
    pub(super) fn macro_expression(&mut self, expr: &mut Expr) -> Option<ValueId> {
        let Expr::Macro(syn::ExprMacro { mac: call, .. }) = expr else { return None };
        let name = name_of(&call.path.segments.last()?.ident);
        let rules = self.local_macros.get(&name).cloned();
        let kind = Standard::named(&name).filter(|_| rules.is_none());
        let mut arguments = arguments(call);
        if kind == Some(Standard::Writes)
            && let Some(method) = self.as_write_fmt(call, &name, &mut arguments)
        {
            *expr = method;
            return self.value(expr);
        }
        let written = &call.tokens;
        let written = quote!(#written #rules);
        let has_whole = self.template.has_whole(&written);
        let fields = self.template.fields_in(&written);
        let gap = if has_whole || fields.is_empty() { None } else { self.gap_before() };
        // A standard macro's expressions are walked, which tells their own variables from those around them.
        let mut sources = match kind {
            Some(_) => {
                arguments.iter().filter(|text| text.is_text()).flat_map(|text| self.variables_in(text)).collect()
            }
            None => self.variables_in(&written),
        };
        match kind {
            Some(kind) => sources.extend(self.in_order(kind, expressions(&mut arguments))),
            None if has_whole => {
                for argument in expressions(&mut arguments) {
                    self.node(Event::Whole);
                    self.value_or_place(argument);
                }
                self.node(Event::Whole);
            }
            None => {
                sources.extend(fields.iter().map(|field| self.borrow_field(*field, Usage::Unknown, Kind::Untyped)));
                self.flow.opaque.push(fields);
            }
        }
        if kind.is_some() || has_whole {
            call.tokens = quote!(#(#arguments)*);
        }
        self.cut_at(gap, expr, Hole::Before);
        let result = self.made_from(Kind::Untyped, sources);
        if kind == Some(Standard::Panics) {
            self.last.clear();
        }
        result.filter(|_| matches!(kind, None | Some(Standard::Collects)))
    }

    fn in_order(&mut self, kind: Standard, arguments: Vec<&mut Expr>) -> Vec<ValueId> {
        let walk = |(position, argument)| match kind {
            Standard::Collects => self.value(argument),
            Standard::Writes if position == 0 => self.place(argument, Usage::Unknown),
            _ => self.operand(argument),
        };
        arguments.into_iter().enumerate().filter_map(walk).collect()
    }

    /// An argument that the macro may assign to must stay a place.
    fn value_or_place(&mut self, argument: &mut Expr) {
        self.dropping(|walker| walker.place(argument, Usage::Unknown));
    }

    /// `write!` to a field as the method call that it stands for, if its arguments have to go first.
    fn as_write_fmt(&self, call: &Macro, name: &str, arguments: &mut [Argument]) -> Option<Expr> {
        let [Argument::Expression(target), _, rest @ ..] = arguments else { return None };
        let rest = quote!(#(#rest)*);
        self.field_of(target).filter(|_| self.template.has_whole(&rest))?;
        let span = call.bang_token.span;
        let mut text = quote_spanned!(span=> ::core::format_args!(#rest));
        if name == "writeln" {
            text = quote_spanned!(span=> ::core::format_args!("{}\n", #text));
        }
        syn::parse2(quote_spanned!(span=> #target.write_fmt(#text))).ok()
    }
}
