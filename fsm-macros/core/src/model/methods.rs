//! Gathers the definitions of each method.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Receiver, Safety, Signature, Type};

use super::code::{Access, RequestMode};
use super::lints::LintScope;
use super::resolve::Resolver;
use super::{ContextPart, Function, Model, ROOT, Site, StateId};
use crate::attributes::MetaExt;
use crate::signatures::{GenericsExt, Passing, SignatureExt, parameter_name};
use crate::syntax;
use crate::text::text;
use crate::tokens::{is_punct, is_word, name_of, trees, words};

pub struct Method {
    /// The name without `r#`.
    pub name: String,
    /// In source order. The first gives the signature.
    pub definitions: Vec<Function>,
    /// Definitions whose signature differs, which are compiled but never called.
    pub mismatched: Vec<Function>,
    /// Whether a call runs as a step.
    pub is_step: bool,
    pub cascades: bool,
    /// For each part of the context, the position of the parameter after `self` that holds it.
    pub context: Option<Vec<usize>>,
    /// The position in `definitions` for each state that has one.
    positions: HashMap<StateId, usize>,
}

impl Method {
    pub fn sig(&self) -> &Signature {
        &self.definitions[0].sig
    }

    pub fn defined_in(&self, state: StateId) -> Option<&Function> {
        self.positions.get(&state).map(|&position| &self.definitions[position])
    }

    /// Whether some state defines it. Any other method is written out as it is.
    pub fn is_dispatched(&self) -> bool {
        self.definitions.iter().chain(&self.mismatched).any(|definition| definition.state != ROOT)
    }

    pub fn result(&self) -> Option<&Type> {
        self.sig().result()
    }
}

/// Whether a type has `&` or a lifetime in it, other than `'static`.
fn shows_borrow(ty: TokenStream) -> bool {
    let tokens = trees(ty);
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => shows_borrow(group.stream()),
        _ if is_punct(Some(token), '&') => !is_punct(tokens.get(at + 1), '\''),
        _ => is_punct(Some(token), '\'') && !is_word(tokens.get(at + 1), "static"),
    })
}

/// All that the definitions of a method must agree on.
fn shape(sig: &Signature) -> String {
    let Signature { asyncness, generics, .. } = sig;
    let parameters = generics.params.iter();
    let bounds = generics.predicates();
    let receiver = sig.receiver().map(|receiver| Receiver { attrs: Vec::new(), mutability: None, ..receiver.clone() });
    let result = sig.result();
    let types = sig.typed_inputs().map(|input| &input.ty);
    let squeezed = quote!(#asyncness <#(#parameters),*> (#receiver #(, #types)*) #result #(#bounds),*);
    text(squeezed).replace(' ', "")
}

/// Why a method that states define cannot be a step.
fn why_no_step(sig: &Signature) -> Option<&'static str> {
    match sig.passing() {
        Some(Passing::Exclusive) if sig.asyncness.is_some() => Some("is `async`"),
        Some(Passing::Exclusive) if sig.result().is_some_and(|ty| shows_borrow(ty.to_token_stream())) => {
            Some("returns a borrow, which a change of state could leave dangling")
        }
        Some(Passing::Exclusive) => None,
        _ => Some("does not take `&mut self`"),
    }
}

/// What `goto` and `send` do in one definition of a method.
fn request_mode(state: StateId, function: &syntax::Function, is_dispatched: bool) -> RequestMode {
    let sig = &function.sig;
    if function.attrs.iter().any(|attr| attr.is("on_remove")) {
        return RequestMode::Refused("`#[on_remove]` cannot change the state".to_owned());
    }
    match why_no_step(sig) {
        Some(reason) if is_dispatched || sig.passing() == Some(Passing::Shared) => {
            RequestMode::Refused(format!("`{}` cannot change the state: it {reason}", sig.ident))
        }
        _ if is_dispatched => RequestMode::Queued((state != ROOT).then_some(state)),
        _ => RequestMode::Direct,
    }
}

impl Model {
    /// The parameters that hold the context, or else the first part that has none.
    fn context_variables(&self, sig: &Signature) -> Result<Vec<Ident>, Ident> {
        let variable = |(position, part): (usize, &ContextPart)| {
            let input = self.context_parameter(sig, position).and_then(|at| sig.typed_inputs().nth(at));
            input.and_then(parameter_name).cloned().ok_or_else(|| part.name.clone())
        };
        self.context.iter().enumerate().map(variable).collect()
    }

    /// The position after `self` of the parameter that is named for this part of the context.
    fn context_parameter(&self, sig: &Signature, part: usize) -> Option<usize> {
        let plain = |name: &Ident| name_of(name).trim_start_matches('_').to_owned();
        let wanted = plain(&self.context[part].name);
        sig.typed_inputs().position(|input| parameter_name(input).is_some_and(|name| plain(name) == wanted))
    }
}

impl Resolver<'_> {
    pub(super) fn functions(&mut self, functions: Vec<(StateId, syntax::Function)>) {
        let mut groups: Vec<(String, Vec<(StateId, syntax::Function)>)> = Vec::new();
        let mut defined = HashSet::new();
        for (written_in, mut function) in functions {
            if let Some(kind) = self.model.hook_named(&function.sig.ident) {
                self.hook(written_in, kind, function);
                continue;
            }
            let mut state = written_in;
            for attr in function.attrs.iter().filter(|attr| attr.is("on_remove")) {
                self.on_remove(written_in, attr, &function.sig);
                // By the time that a component is removed, the state that had it is no longer active.
                state = ROOT;
            }
            if !self.may_be_a_method(state, &mut function.sig) {
                continue;
            }
            let name = name_of(&function.sig.ident);
            if !defined.insert((state, name.clone())) {
                self.mistakes.error(function.sig.ident.span(), format!("`{name}` is defined twice here: keep one"));
                continue;
            }
            let position = *self.model.method_names.entry(name.clone()).or_insert(groups.len());
            match groups.get_mut(position) {
                Some((_, group)) => group.push((state, function)),
                None => groups.push((name, vec![(state, function)])),
            }
        }
        for (name, definitions) in groups {
            let method = self.method(name, definitions);
            self.model.methods.push(method);
        }
    }

    fn may_be_a_method(&mut self, state: StateId, sig: &mut Signature) -> bool {
        let name = &sig.ident.clone();
        if let Some(hook) = self.model.misspelled_hook(name) {
            let message = format!("`{name}` is no hook: did you mean `{hook}`? A method needs a name less like it");
            self.mistakes.error(name.span(), message);
        }
        if state != ROOT
            && let Safety::Unsafe(keyword) = std::mem::replace(&mut sig.safety, Safety::Default)
        {
            self.mistakes.error(keyword.span, "a state's method cannot be `unsafe`: move it to an `impl` block");
        }
        let objection = if name_of(name) == "goto" {
            "is how the machine changes state: give this method another name"
        } else if state != ROOT && sig.receiver().is_none() {
            "needs `self` to know the state: add `&self`, or move it beside the struct"
        } else {
            return true;
        };
        self.mistakes.error(name.span(), format!("`{name}` {objection}"));
        false
    }

    fn method(&mut self, name: String, written: Vec<(StateId, syntax::Function)>) -> Method {
        let first_state = written[0].0;
        let first = written[0].1.sig.clone();
        let is_dispatched = written.iter().any(|(state, _)| *state != ROOT);
        let is_step = is_dispatched && why_no_step(&first).is_none();
        let mut definitions = Vec::new();
        let mut mismatched = Vec::new();
        let mut cascades = false;
        for (state, function) in written {
            cascades |= function.attrs.iter().any(|attr| attr.is("cascade"));
            let fits = definitions.is_empty() || self.fits(&function.sig, &first, first_state);
            let requests = request_mode(state, &function, is_dispatched);
            let function = self.function(state, function, requests);
            if fits { &mut definitions } else { &mut mismatched }.push(function);
        }
        let parameter =
            |part| definitions.iter().find_map(|function| self.model.context_parameter(&function.sig, part));
        let context: Option<_> = (0..self.model.context.len()).map(parameter).collect();
        for function in &definitions {
            self.model.code[function.body].site.must_list_context = context.is_none();
        }
        let positions = definitions.iter().map(|function| function.state).zip(0..).collect();
        Method { name, definitions, mismatched, is_step, cascades, context, positions }
    }

    /// Whether `sig` can be another definition of the method that `home` first defines as `first`.
    fn fits(&mut self, sig: &Signature, first: &Signature, home: StateId) -> bool {
        let name = &sig.ident;
        let home = &self.model.states[home].name;
        let objection = if shape(sig) != shape(first) {
            format!("must have the same signature everywhere: `{home}` has `{}`", text(first))
        } else if words(sig.result()).contains("impl") {
            "returns `impl Trait`, so it can have one definition: return a named type or a `Box`".to_owned()
        } else {
            return true;
        };
        self.mistakes.error(name.span(), format!("`{name}` {objection}"));
        false
    }

    pub(super) fn function(&mut self, state: StateId, written: syntax::Function, requests: RequestMode) -> Function {
        let runs_while_suspended = self.runs_while_suspended(state, &written);
        let syntax::Function { mut attrs, vis, sig, body, .. } = written;
        let site = Site {
            state,
            label: name_of(&sig.ident),
            access: match sig.passing() {
                Some(Passing::Shared) => Access::Shared,
                Some(Passing::Exclusive) => Access::Exclusive,
                _ => sig.receiver().map_or(Access::Pointer, Access::by_value),
            },
            must_list_context: false,
            requests,
            receiver: Some(sig.receiver().map_or(sig.ident.span(), |receiver| receiver.self_token.span)),
            context: self.model.context_variables(&sig),
        };
        attrs.retain(|attr| !attr.is_among(&["cascade", "on_remove", "while_suspended"]));
        let code = self.add_code(site, body.stream());
        self.model.allow(LintScope::Function(code), &mut attrs);
        Function { state, attrs, vis, sig, braces: body.span(), body: code, runs_while_suspended }
    }
}
