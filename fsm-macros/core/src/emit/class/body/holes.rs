//! Fills the holes of a rewritten body, and makes its bindings.
//!
//! Nothing here may put the user's expression into a new block, arm or statement, since that would drop its temporaries
//! early. So what has to happen in a gap is an argument of `after` or `before`, and variables are declared ahead.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::places::{self, binding_pattern, holder_type, indexed};
use super::terms::{Fields, render_term};
use crate::lower::class::Class;
use crate::model::{Code, Place};
use crate::passes::borrows::{Binding, FieldUse, GapId, Hole, HoleId, Question, Rewrite, marked_by};
use crate::tokens::{generated, name_of, regroup};

pub fn fill(class: &Class, code: &Code, this: &Ident, rewrite: &Rewrite) -> TokenStream {
    let mut filler = Filler {
        class,
        code,
        this,
        rewrite,
        undeclared: BTreeMap::new(),
        computed: BTreeSet::new(),
        purpose: Purpose::Run,
    };
    filler.with_declarations(&rewrite.body)
}

pub struct Filler<'a> {
    class: &'a Class<'a>,
    code: &'a Code,
    this: &'a Ident,
    rewrite: &'a Rewrite,
    /// The variables that the code so far needs in the current closure, with their declarations.
    undeclared: BTreeMap<String, TokenStream>,
    /// The indices that are in variables.
    computed: BTreeSet<HoleId>,
    purpose: Purpose,
}

/// Why the user's code is being written.
#[derive(Clone)]
pub enum Purpose {
    Run,
    /// To read a receiver early. That indexes, and leaves the indices for the call itself.
    Peek,
    /// For its type alone. Even so the borrows in a closure are checked, so fields come from nowhere.
    Type,
    /// The same, and to give `verdict` a type that says whether it borrows `place` or the whole `self` mutably.
    Watch {
        place: Place,
        verdict: Ident,
    },
}

/// A variable of the macro's own.
pub fn local(name: &str, number: usize) -> Ident {
    format_ident!("__{name}{number}", span = Span::mixed_site())
}

/// The compiler names a variable in its messages only if the whole pattern looks like the user's.
fn declaration(variable: &Ident, rest: TokenStream) -> TokenStream {
    let pattern = quote_spanned!(variable.span()=> mut #variable);
    quote!(#[allow(unused)] let #pattern #rest;)
}

impl Filler<'_> {
    fn with_declarations(&mut self, body: &TokenStream) -> TokenStream {
        let outer = std::mem::take(&mut self.undeclared);
        let body = self.fill(body);
        let declarations = std::mem::replace(&mut self.undeclared, outer).into_values();
        quote!(#(#declarations)* #body)
    }

    /// Declares a variable at the start of the body or the closure. `rest` follows its name.
    pub fn declare(&mut self, variable: &Ident, rest: TokenStream) {
        self.undeclared.insert(variable.to_string(), declaration(variable, rest));
    }

    /// Declares one whose type is inferred. It has one even if `cfg` or a macro drops the code that assigns it.
    pub fn declare_inferred(&mut self, variable: Ident) -> Ident {
        let declaration = declaration(&variable, TokenStream::new());
        let declaration = quote! {
            #declaration
            #[allow(unreachable_code, clippy::diverging_sub_expression)]
            if false { #variable = __fsm::not_active(); }
        };
        self.undeclared.insert(variable.to_string(), declaration);
        variable
    }

    pub fn fill(&mut self, code: &TokenStream) -> TokenStream {
        let mut filled = TokenStream::new();
        let mut tokens = code.clone().into_iter();
        while let Some(token) = tokens.next() {
            match &token {
                TokenTree::Group(group) => {
                    filled.extend([regroup(group.delimiter(), group.span(), self.fill(&group.stream()))]);
                }
                TokenTree::Ident(ident) if let Some(id) = marked_by(ident) => filled.extend(self.hole(id, &mut tokens)),
                _ => filled.extend([token]),
            }
        }
        filled
    }

    pub fn copy(&mut self, code: &TokenStream, purpose: Purpose) -> TokenStream {
        let outer = std::mem::replace(&mut self.purpose, purpose);
        let copy = self.fill(code);
        self.purpose = outer;
        copy
    }

    /// `rest` is what follows the hole's marker.
    fn hole(&mut self, id: HoleId, rest: &mut impl Iterator<Item = TokenTree>) -> TokenStream {
        match &self.rewrite.holes[id] {
            Hole::Field(field @ FieldUse { dot, name, .. }) => {
                let holder = self.holder(id, field);
                quote!(#holder #dot #name)
            }
            Hole::Whole(whole) => match (&self.purpose, whole) {
                (Purpose::Watch { verdict, .. }, TokenTree::Ident(this)) => {
                    quote_spanned!(this.span()=> __fsm::watch(&#this)[#verdict])
                }
                _ => whole.to_token_stream(),
            },
            Hole::Term(term) => {
                let list = if term.operands().is_empty() { None } else { rest.next().and_then(content) };
                let operands = list.into_iter().flatten().filter_map(content);
                let operands = operands.map(|operand| self.fill(&operand)).collect();
                render_term(self.class, self.code, term, operands, Fields::Bound)
            }
            Hole::Definition(state, name) => self.class.names.definition(*state, name).into_token_stream(),
            Hole::Between(gap) => self.gap(Some(*gap)),
            Hole::Before(gap, value) => self.around(*gap, value, |gap, value| quote!(__fsm::after({ #gap }, #value))),
            Hole::After(gap, value) => self.around(*gap, value, |gap, value| quote!(__fsm::before(#value, { #gap }))),
            // Only a block leaves the closure's signature to be inferred from where it stands.
            Hole::BeforeClosure(gap, closure) => self.around(*gap, closure, |gap, closure| quote!({ #gap #closure })),
            Hole::ClosureBody(body) => self.with_declarations(body),
            Hole::Index(index) => match local("index", id) {
                _ if !self.computed.contains(&id) => self.fill(index),
                variable if matches!(self.purpose, Purpose::Peek) => quote!(__fsm::copy_of(&#variable)),
                variable => variable.into_token_stream(),
            },
            Hole::IndicesFirst(indices, value) => {
                let indices = self.compute(indices);
                let value = self.fill(value);
                quote!(__fsm::after((#indices), #value))
            }
            Hole::ValueFirst { target, value, gap } => {
                let value = self.fill(value);
                let gap = self.gap(*gap);
                let target = self.fill(target);
                let variable = local("value", id);
                quote!((match (#value,) { (#variable,) => { #gap #target #variable } }))
            }
            Hole::ArgumentsFirst(call) => self.arguments_first(id, call),
            Hole::AsWritten(call) => self.fill(call),
        }
    }

    /// What holds a field, at its use `id`.
    fn holder(&self, id: HoleId, field: &FieldUse) -> TokenStream {
        let ty = || holder_type(self.class, field.place);
        match (&self.purpose, self.rewrite.binding_of(id)) {
            (Purpose::Run, Some(binding)) => self.variable(binding, field).into_token_stream(),
            (Purpose::Run | Purpose::Peek, _) => indexed(self.class, &field.this, field.place),
            (Purpose::Watch { place, verdict }, _) if *place == field.place => {
                let ty = ty();
                quote_spanned!(field.this.span()=> __fsm::watch::<#ty>(__fsm::absent(__fsm::PhantomData))[#verdict])
            }
            (Purpose::Type | Purpose::Watch { .. }, _) => {
                let ty = ty();
                quote!(__fsm::absent::<&mut #ty>(__fsm::PhantomData))
            }
        }
    }

    fn around(
        &mut self,
        gap: GapId,
        value: &TokenStream,
        join: fn(TokenStream, TokenStream) -> TokenStream,
    ) -> TokenStream {
        let gap = self.gap(Some(gap));
        let value = self.fill(value);
        if gap.is_empty() { value } else { join(gap, value) }
    }

    /// Assignments of `indices` to variables, each followed by a comma.
    pub fn compute(&mut self, indices: &[HoleId]) -> TokenStream {
        let one = |&id: &HoleId| {
            let variable = self.declare_inferred(local("index", id));
            let index = self.hole(id, &mut std::iter::empty());
            self.computed.insert(id);
            quote!(#variable = #index,)
        };
        indices.iter().map(one).collect()
    }

    /// The variable through which a binding reaches `field`. Its name shows in the compiler's messages.
    fn variable(&self, binding: usize, field: &FieldUse) -> Ident {
        let holder = places::variable(self.class, self.this, field.place);
        format_ident!("{holder}_{}", binding + 1, span = field.this.span())
    }

    /// The variable whose name is the message for a borrow that no rewriting can allow.
    ///
    /// The binding borrows it, and it is assigned where no such borrow may last.
    fn tripwire(&mut self, binding: usize) -> Option<Ident> {
        let (_, field) = self.rewrite.bindings[binding].tripwire?;
        let FieldUse { this, name, .. } = self.rewrite.field(field);
        let span = this.span().located_at(name.span());
        let suffix = "_".repeat(binding);
        let variable =
            format_ident!("{}_is_borrowed_across_a_write_and_a_use_of_self{suffix}", name_of(name), span = span);
        self.declare(&variable, quote!(= ()));
        Some(variable)
    }

    /// The statements to run in a gap.
    pub fn gap(&mut self, gap: Option<GapId>) -> TokenStream {
        let mut statements = TokenStream::new();
        let Some(gap) = gap else { return statements };
        for (id, binding) in self.rewrite.bindings.iter().enumerate() {
            if binding.tripwire.is_some_and(|(at, _)| at == gap)
                && let Some(tripwire) = self.tripwire(id)
            {
                statements.extend(quote_spanned!(generated(tripwire.span())=> #tripwire = ();));
            }
        }
        for (id, binding) in self.rewrite.bindings.iter().enumerate() {
            if binding.gaps.contains(&gap) {
                statements.extend(self.bind(id, binding, gap));
            }
        }
        statements
    }

    fn bind(&mut self, id: usize, binding: &Binding, gap: GapId) -> TokenStream {
        let fields: Vec<_> = binding.fields.iter().map(|field| self.rewrite.field(*field)).collect();
        let mut assignments = BTreeMap::new();
        for field in &fields {
            let variable = self.variable(id, field);
            if binding.is_shared.is_some() {
                self.declare_inferred(variable.clone());
            } else {
                let ty = holder_type(self.class, field.place);
                self.declare(&variable, quote!(: &mut #ty));
            }
            let bound = places::variable(self.class, self.this, field.place);
            assignments.insert(variable.to_string(), quote!(#variable = #bound;));
        }
        // A borrow error points at the field that the binding was made for.
        let borrow = self.borrow(id, binding, gap, &fields[0].this);
        let pattern = binding_pattern(self.class, self.this, &fields.iter().map(|field| field.place).collect());
        let assignments = assignments.values();
        quote!(match #borrow { #pattern => { #(#assignments)* } _ => __fsm::not_active() };)
    }

    /// The reference to the active states that a binding takes apart.
    fn borrow(&mut self, id: usize, binding: &Binding, gap: GapId, this: &Ident) -> TokenStream {
        let machine = self.class.names.machine_of(this);
        let active = quote_spanned!(this.span()=> #machine.active);
        let Some(question) = &binding.is_shared else {
            return match self.tripwire(id) {
                Some(tripwire) => quote_spanned!(this.span()=> __fsm::while_borrowed(&#tripwire, &mut #active)),
                None => quote_spanned!(this.span()=> &mut #active),
            };
        };
        let access = self.declare_inferred(local("access", id));
        // Code that cannot be reached has types, but borrows and moves nothing.
        let question = (binding.gaps.first() == Some(&gap)).then(|| {
            let answer = self.ask(question);
            quote!(#[allow(unreachable_code)] if false { __fsm::not_active(); #access = #answer; })
        });
        quote_spanned! {generated(this.span())=> {
            use __fsm::Reach as _;
            #question
            #access = __fsm::Access::INFERRED;
            #active[#access].fsm_reach()
        }}
    }

    /// An expression whose type is the answer.
    fn ask(&mut self, question: &Question) -> TokenStream {
        let (left, method, right) = match question {
            Question::ByType { witness, counts_iterators } => {
                let witness = self.copy(witness, Purpose::Type);
                let test = if *counts_iterators { quote!(beside_adapter) } else { quote!(beside) };
                return quote!(__fsm::#test(&(#witness)).fsm_access());
            }
            Question::Both(left, right) => (left, quote!(and), right),
            Question::Either(left, right) => (left, quote!(or), right),
        };
        let left = self.ask(left);
        let right = self.ask(right);
        quote!(#left.#method(#right))
    }
}

/// What is inside `token`, if that is a group.
fn content(token: TokenTree) -> Option<TokenStream> {
    if let TokenTree::Group(group) = token { Some(group.stream()) } else { None }
}
