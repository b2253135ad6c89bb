//! Fills a template's holes as the plan says.
//!
//! Nothing here may put the user's expression into a new block, arm or statement, since that would drop its temporaries
//! early. So what has to happen in a gap is an argument of `after` or `before`, and variables are declared ahead.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::Storage;
use super::flow::NodeId;
use super::loans::Borrows;
use super::plan::{Binding, Plan};
use super::template::{Call, FieldUse, Hole, HoleId, Order, Template, marked_by};
use crate::tokens::{generated, name_of, regroup};

pub fn fill(body: TokenStream, template: &Template, plan: &Plan, storage: &dyn Storage) -> TokenStream {
    let mut filler = Filler {
        template,
        plan,
        storage,
        undeclared: BTreeMap::new(),
        computed: BTreeSet::new(),
        purpose: Purpose::Run,
    };
    filler.with_declarations(body)
}

struct Filler<'a> {
    template: &'a Template,
    plan: &'a Plan,
    storage: &'a dyn Storage,
    /// The variables that the code so far needs in the current closure, with their declarations.
    undeclared: BTreeMap<String, TokenStream>,
    /// The indices that are in variables.
    computed: BTreeSet<HoleId>,
    purpose: Purpose,
}

/// Why the user's code is being written.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Run,
    /// To read a receiver early. That indexes, and leaves the indices for the call itself.
    Peek,
    /// For its type alone. Even so the borrows in a closure are checked, so fields come from nowhere.
    Type,
}

fn local(name: &str, number: usize) -> Ident {
    format_ident!("__{name}{number}", span = Span::mixed_site())
}

/// The compiler names a variable in its messages only if the whole pattern looks like the user's.
fn declaration(variable: &Ident, rest: TokenStream) -> TokenStream {
    let pattern = quote_spanned!(variable.span()=> mut #variable);
    quote!(#[allow(unused)] let #pattern #rest;)
}

impl<'a> Filler<'a> {
    fn with_declarations(&mut self, body: TokenStream) -> TokenStream {
        let outer = std::mem::take(&mut self.undeclared);
        let body = self.fill(body);
        let declarations = std::mem::replace(&mut self.undeclared, outer).into_values();
        quote!(#(#declarations)* #body)
    }

    /// Declares a variable whose type is inferred. It has one even if `cfg` or a macro drops the code that assigns it.
    fn declare(&mut self, variable: Ident) -> Ident {
        let declaration = declaration(&variable, TokenStream::new());
        let declaration = quote! {
            #declaration
            #[allow(unreachable_code, clippy::diverging_sub_expression)]
            if false { #variable = __fsm::not_active(); }
        };
        self.undeclared.entry(variable.to_string()).or_insert(declaration);
        variable
    }

    fn fill(&mut self, tokens: TokenStream) -> TokenStream {
        let one = |token: TokenTree| match &token {
            TokenTree::Group(group) => regroup(group.delimiter(), group.span(), self.fill(group.stream())).into(),
            TokenTree::Ident(ident) if let Some(id) = marked_by(ident) => self.hole(id),
            _ => TokenStream::from(token),
        };
        tokens.into_iter().map(one).collect()
    }

    fn copy(&mut self, tokens: &TokenStream, purpose: Purpose) -> TokenStream {
        let outer = std::mem::replace(&mut self.purpose, purpose);
        let copy = self.fill(tokens.clone());
        self.purpose = outer;
        copy
    }

    fn hole(&mut self, id: HoleId) -> TokenStream {
        match &self.template.holes[id] {
            Hole::Field(field) => {
                let holder = match (self.purpose, self.binding_of(id)) {
                    (Purpose::Run, Some(binding)) => self.variable(binding, field).into_token_stream(),
                    (Purpose::Run | Purpose::Peek, _) => self.storage.indexed(field),
                    (Purpose::Type, _) => {
                        let ty = self.storage.holder_type(field.place);
                        quote!(__fsm::absent::<&mut #ty>(__fsm::PhantomData))
                    }
                };
                let FieldUse { dot, name, .. } = field;
                quote!(#holder #dot #name)
            }
            Hole::Whole(tokens) => tokens.clone(),
            Hole::Between(gap) => self.gap(Some(*gap)),
            Hole::Before(gap, value) => self.around(*gap, value, |gap, value| quote!(__fsm::after({ #gap }, #value))),
            Hole::After(gap, value) => self.around(*gap, value, |gap, value| quote!(__fsm::before(#value, { #gap }))),
            // Only a block leaves the closure's signature to be inferred from where it stands.
            Hole::BeforeClosure(gap, closure) => self.around(*gap, closure, |gap, closure| quote!({ #gap #closure })),
            Hole::ClosureBody(body) => self.with_declarations(body.clone()),
            Hole::Index(index) => match local("index", id) {
                _ if !self.computed.contains(&id) => self.fill(index.clone()),
                variable if self.purpose == Purpose::Peek => quote!(__fsm::copy_of(&#variable)),
                variable => variable.into_token_stream(),
            },
            Hole::IndicesFirst(indices, value) => {
                let indices = self.compute(indices);
                let value = self.fill(value.clone());
                quote!(__fsm::after((#indices), #value))
            }
            Hole::ValueFirst { target, value, gap } => {
                let (value, gap, target) = (self.fill(value.clone()), self.gap(*gap), self.fill(target.clone()));
                let variable = local("value", id);
                quote!((match (#value,) { (#variable,) => { #gap #target #variable } }))
            }
            Hole::Call(call) => self.call(id, call),
        }
    }

    fn around(
        &mut self,
        gap: NodeId,
        value: &TokenStream,
        join: fn(TokenStream, TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (gap, value) = (self.gap(Some(gap)), self.fill(value.clone()));
        if gap.is_empty() { value } else { join(gap, value) }
    }

    /// Assignments of `indices` to variables, each followed by a comma.
    fn compute(&mut self, indices: &[HoleId]) -> TokenStream {
        let one = |&id: &HoleId| {
            let (variable, index) = (self.declare(local("index", id)), self.hole(id));
            self.computed.insert(id);
            quote!(#variable = #index,)
        };
        indices.iter().map(one).collect()
    }

    fn binding_of(&self, field: HoleId) -> Option<usize> {
        self.plan.bindings.iter().position(|binding| binding.fields.contains(&field))
    }

    fn field(&self, id: HoleId) -> &'a FieldUse {
        let Hole::Field(field) = &self.template.holes[id] else { unreachable!("a plan names only fields") };
        field
    }

    /// The variable through which a binding reaches `field`. Its name shows in the compiler's messages.
    fn variable(&self, binding: usize, field: &FieldUse) -> Ident {
        format_ident!("{}_{}", self.storage.variable(field.place), binding + 1, span = field.this.span())
    }

    /// The variable whose name is the message for a borrow that no rewriting can allow.
    fn tripwire(&mut self, binding: &Binding) -> Option<Ident> {
        let field = self.field(binding.tripwire?.1);
        let span = field.this.span().located_at(field.name.span());
        let name = name_of(&field.name);
        let number = "_".repeat(self.plan.bindings.iter().take_while(|other| !std::ptr::eq(*other, binding)).count());
        let variable = format_ident!("{name}_is_borrowed_across_a_write_and_a_use_of_self{number}", span = span);
        self.undeclared.insert(variable.to_string(), declaration(&variable, quote!(= ())));
        Some(variable)
    }

    /// The statements to run in a gap.
    fn gap(&mut self, gap: Option<NodeId>) -> TokenStream {
        let Some(gap) = gap else { return TokenStream::new() };
        let mut statements = TokenStream::new();
        for binding in self.plan.bindings.iter().filter(|binding| binding.tripwire.is_some_and(|(at, _)| at == gap)) {
            let tripwire = self.tripwire(binding);
            statements.extend(tripwire.map(|variable| quote_spanned!(generated(variable.span())=> #variable = ();)));
        }
        for (id, _) in self.plan.bindings.iter().enumerate().filter(|(_, binding)| binding.gaps.contains(&gap)) {
            statements.extend(self.bind(id, gap));
        }
        statements
    }

    fn bind(&mut self, id: usize, gap: NodeId) -> TokenStream {
        let binding = &self.plan.bindings[id];
        let fields: Vec<_> = binding.fields.iter().map(|field| self.field(*field)).collect();
        let mut assignments = BTreeMap::new();
        for field in &fields {
            let (variable, bound) = (self.variable(id, field), self.storage.variable(field.place));
            if binding.is_shared.is_some() {
                self.declare(variable.clone());
            } else {
                let ty = self.storage.holder_type(field.place);
                self.undeclared.insert(variable.to_string(), declaration(&variable, quote!(: &mut #ty)));
            }
            assignments.insert(variable.to_string(), quote!(#variable = #bound;));
        }
        // A borrow error points at the field that the binding was made for.
        let (active, span) = (self.storage.active(fields[0]), fields[0].this.span());
        let mut borrow = match &binding.is_shared {
            None => quote_spanned!(span=> &mut #active),
            Some(question) => {
                let access = self.declare(local("access", id));
                let question = (binding.gaps.first() == Some(&gap)).then(|| self.ask(question));
                // Code that cannot be reached has types, but borrows and moves nothing.
                let question = question.map(|question| {
                    quote!(#[allow(unreachable_code)] if false { __fsm::not_active(); #access = #question; })
                });
                quote_spanned! {generated(span)=> {
                    use __fsm::Reach as _;
                    #question
                    #access = __fsm::Access::INFERRED;
                    #active[#access].fsm_reach()
                }}
            }
        };
        if let Some(tripwire) = self.tripwire(binding).filter(|_| binding.is_shared.is_none()) {
            borrow = quote_spanned!(span=> __fsm::while_borrowed(&#tripwire, #borrow));
        }
        let pattern = self.storage.pattern(&fields.iter().map(|field| field.place).collect());
        let assignments = assignments.values();
        quote!(match #borrow { #pattern => { #(#assignments)* } _ => __fsm::not_active() };)
    }

    /// An expression whose type is the answer.
    fn ask(&mut self, question: &Borrows) -> TokenStream {
        let (left, method, right) = match question {
            Borrows::Known(_) => unreachable!("a plan asks only what it does not know"),
            Borrows::ByType { witness, counts_iterators } => {
                let witness = self.copy(witness, Purpose::Type);
                let test = if *counts_iterators { quote!(beside_adapter) } else { quote!(beside) };
                return quote!(__fsm::#test(&(#witness)).fsm_access());
            }
            Borrows::Both(left, right) => (left, quote!(and), right),
            Borrows::Either(left, right) => (left, quote!(or), right),
        };
        let (left, right) = (self.ask(left), self.ask(right));
        quote!(#left.#method(#right))
    }

    fn call(&mut self, id: HoleId, call: &Call) -> TokenStream {
        let is_lent = self.plan.lent.contains(&call.field) && self.binding_of(call.field).is_none();
        match call.order {
            Order::ArgumentsFirst(gap) => self.arguments_first(id, call, gap),
            Order::AsNeeded if is_lent => self.arguments_first(id, call, None),
            Order::AsNeeded | Order::AsWritten => self.fill(call.call.to_token_stream()),
        }
    }

    /// A call whose receiver is borrowed after its arguments are computed.
    ///
    /// A receiver that is passed by value must still be read before them, so one that is `Copy` is copied first. A
    /// rehearsal on that copy, which breaks off before the call, shows whether the method wants the field itself. It
    /// also gives each argument the type that the method expects, for coercions and closures.
    fn arguments_first(&mut self, id: HoleId, call: &Call, gap: Option<NodeId>) -> TokenStream {
        let syn::ExprMethodCall { dot_token, method, turbofish, paren_token, args, .. } = &call.call;
        let method = |arguments| {
            let arguments = regroup(proc_macro2::Delimiter::Parenthesis, paren_token.span.join(), arguments);
            quote!(#dot_token #method #turbofish #arguments)
        };
        let (early, result) = (self.declare(local("receiver", id)), self.declare(local("result", id)));
        let numbered = |name| (0..args.len()).map(move |at| local(&format!("{name}{id}_"), at));
        let values: Vec<_> = numbered("value").collect();
        let types: Vec<_> = numbered("type").map(|variable| self.declare(variable)).collect();
        let indices = self.compute(&call.indices);
        let peeked = self.copy(&call.receiver, Purpose::Peek);
        let arguments: Vec<_> = args.iter().map(|argument| self.fill(argument.to_token_stream())).collect();
        let (gap, receiver) = (self.gap(gap), self.fill(call.receiver.clone()));
        let label = syn::Lifetime::new("'rehearsal", Span::mixed_site());
        let rehearsal = method(quote!(#(if true { break #label } else { __fsm::absent(#types) }),*));
        let call = method(quote!(#(#values),*));
        let slots = types.iter().chain([&result]);
        let slots = quote!(#(#slots = __fsm::PhantomData,)*);
        quote! {
            (match (
                (#indices #early = __fsm::peek(&#peeked).fsm_receiver(), #slots),
                #label: { if #early.is_copy() { let _ = __fsm::typed(#result, (**#early.place()) #rehearsal); } },
                #(__fsm::typed(#types, #arguments),)*
            ) {
                (_, _, #(#values),*) => {
                    #gap
                    #result = __fsm::PhantomData;
                    if #early.is_enough() { __fsm::typed(#result, (**#early.place()) #call) } else { #receiver #call }
                }
            })
        }
    }
}
