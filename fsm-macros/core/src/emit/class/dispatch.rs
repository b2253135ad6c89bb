//! The public method that finds and runs the active states' definitions.

use proc_macro2::{Delimiter, Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::Class;
use super::context::lend;
use super::functions::{Forwarding, concerns_callers};
use crate::model::{Function, Method, ROOT, StateId};
use crate::text::text;
use crate::tokens::regroup;

struct Dispatch<'a> {
    class: &'a Class<'a>,
    method: &'a Method,
    forwarding: &'a Forwarding,
    this: Ident,
    arguments: Vec<TokenStream>,
    /// For each state, its own definition.
    definitions: Vec<Option<&'a Function>>,
}

impl Class<'_> {
    pub(super) fn methods(&self, items: &mut TokenStream) {
        for method in &self.model.methods {
            if !method.is_dispatched() {
                items.extend(self.plain_method(&method.definitions[0]));
                continue;
            }
            items.extend(self.dispatcher(method));
            items.extend(
                method.definitions.iter().map(|function| self.definition(function, method.is_step)).collect::<Vec<_>>(),
            );
            items.extend(method.mismatched.iter().map(|function| self.definition(function, false)).collect::<Vec<_>>());
        }
    }

    fn dispatcher(&self, method: &Method) -> TokenStream {
        let mut forwarding = Forwarding::of(method.sig());
        // The user's own `fn` and braces let the compiler warn of a method that is never called.
        forwarding.sig.fn_token = method.sig().fn_token;
        if method.is_step {
            forwarding.sig.output = self.without_capturing_self(method.sig());
        }
        let Forwarding { sig, this, arguments, types } = &forwarding;
        let mut definitions = vec![None; self.model.states.len()];
        for function in &method.definitions {
            definitions[function.state] = Some(function);
        }
        let reaches_several = self.reaches_several(method);
        let context = method.context.as_ref().filter(|_| method.is_step);
        let pass = |(position, (name, ty)): (usize, (&Ident, &syn::Type))| match context
            .and_then(|parts| parts.iter().position(|parameter| *parameter == position))
        {
            Some(part) => self.context_part(part),
            None if reaches_several => lend(&quote!(#name), ty),
            None => name.to_token_stream(),
        };
        let dispatch = Dispatch {
            class: self,
            method,
            forwarding: &forwarding,
            this: if method.is_step { format_ident!("__this") } else { this.clone() },
            arguments: arguments.iter().zip(types).enumerate().map(pass).collect::<Vec<_>>(),
            definitions,
        };
        let run = if method.cascades && method.result().is_none() {
            dispatch.cascade(ROOT)
        } else {
            dispatch.innermost(ROOT, None)
        };
        let body = match context {
            Some(parts) => {
                let context =
                    Self::context_from(&parts.iter().map(|position| arguments[*position].clone()).collect::<Vec<_>>());
                // Moved arguments can stay in registers. Those that are cloned live until the step has ended.
                let capture = (!reaches_several).then(|| quote!(move));
                // The engine has a second call of the closure, which must not cost the usual one its inlining.
                quote!(__fsm::step(#this, #context, #[inline(always)] #capture |__this, __cx| { #run }))
            }
            None if method.is_step => quote!(__fsm::step_without_context(#this, |__this| { #run })),
            None => run,
        };
        let described = method.definitions.iter().find(|function| function.attrs.iter().any(concerns_callers));
        let attrs = described.map_or(&[][..], |function| &function.attrs).iter().filter(|attr| concerns_callers(attr));
        let lints =
            method.definitions.iter().map(|function| crate::emit::lint_levels(&function.attrs)).collect::<Vec<_>>();
        let mut vis = &method.definitions[0].vis;
        for function in &method.definitions {
            vis = if reach(&function.vis) >= reach(vis) { &function.vis } else { vis };
        }
        let body = regroup(Delimiter::Brace, method.definitions[0].braces, body);
        quote!(#(#attrs)* #(#lints)* #[inline] #vis #sig #body)
    }

    fn reaches_several(&self, method: &Method) -> bool {
        let states = method.definitions.iter().map(|function| function.state).collect::<Vec<_>>();
        let run_together = |a: StateId, b: StateId| {
            self.model.in_sibling_regions(a, b)
                || (method.cascades && (self.model.contains(a, b) || self.model.contains(b, a)))
        };
        (method.cascades || self.model.width(ROOT) > 1)
            && states.iter().enumerate().any(|(at, a)| states[..at].iter().any(|b| run_together(*a, *b)))
    }
}

fn reach(vis: &syn::Visibility) -> u8 {
    match &*text(vis.clone()).replace("(in ", "(").replace(' ', "") {
        "pub" => 3,
        "pub(crate)" => 2,
        "pub(self)" | "" => 0,
        _ => 1,
    }
}

impl Dispatch<'_> {
    fn call(&self, function: Option<&Function>) -> TokenStream {
        match function {
            Some(function) => self.forwarding.call(&self.this, &self.class.definition_name(function), &self.arguments),
            None if self.method.result().is_some() => quote!(__fsm::not_active()),
            None => quote!({}),
        }
    }

    /// The children of `state` that have a definition in or inside them.
    fn defining_children(&self, state: StateId) -> Vec<StateId> {
        let model = self.class.model;
        let defines = |child: &StateId| self.definitions[model.subtree(*child)].iter().any(Option::is_some);
        model.states[state].children.iter().copied().filter(defines).collect::<Vec<_>>()
    }

    fn match_children(
        &self,
        children: &[StateId],
        body: impl Fn(StateId) -> TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let patterns = children.iter().map(|child| self.class.active_pattern(*child)).collect::<Vec<_>>();
        let machine = self.class.machine_of(&self.this);
        let bodies = children.iter().map(|child| body(*child)).collect::<Vec<_>>();
        quote!(match #machine.active { #(#patterns => #bodies,)* _ => #otherwise })
    }

    /// Runs the innermost active definition in `state`, one for each region, or else `outer`.
    fn innermost(&self, state: StateId, outer: Option<&Function>) -> TokenStream {
        let own = self.definitions[state].or(outer);
        let children = self.defining_children(state);
        match (&children[..], self.class.model.states[state].has_regions()) {
            ([], _) => self.call(own),
            (_, false) => self.match_children(&children, |child| self.innermost(child, own), &self.call(own)),
            ([region, others @ ..], true) if others.is_empty() || self.method.result().is_some() => {
                self.innermost(*region, own)
            }
            (regions, true) => {
                let each = regions.iter().map(|region| self.innermost(*region, None)).collect::<Vec<_>>();
                let inside = self.class.model.subtree(state).skip(1).filter(|inner| self.definitions[*inner].is_some());
                let machine = self.class.machine_of(&self.this);
                let patterns = inside.map(|inner| self.class.active_pattern(inner)).collect::<Vec<_>>();
                let fallback = own.map(|own| self.call(Some(own)));
                let fallback = fallback.map(|call| quote!(match #machine.active { #(#patterns)|* => {} _ => #call }));
                quote!({ #(#each;)* #fallback })
            }
        }
    }

    /// Runs every active definition in `state`, outermost first.
    fn cascade(&self, state: StateId) -> TokenStream {
        let children = self.defining_children(state);
        if children.is_empty() {
            return self.call(self.definitions[state]);
        }
        let inner = if self.class.model.states[state].has_regions() {
            let each = children.iter().map(|region| self.cascade(*region)).collect::<Vec<_>>();
            quote!({ #(#each;)* })
        } else {
            self.match_children(&children, |child| self.cascade(child), &quote!({}))
        };
        match self.definitions[state].map(|own| self.call(Some(own))) {
            Some(call) if self.method.is_step => quote!(if !__fsm::queues_goto(__this, |__this| #call) { #inner }),
            Some(call) => quote!({ #call; #inner }),
            None => inner,
        }
    }
}
