//! Writes a method call whose receiver is borrowed after its arguments are computed.
//!
//! Plain Rust reads a receiver that is passed by value before the arguments. So one that is `Copy` is copied first, and
//! the method gets that copy if the arguments may change the field and the method does not. Any other call is made on
//! the field itself. Who changes what is learnt from *rehearsals*: copies of the call that have types but never run.

use proc_macro2::{Delimiter, Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::holes::{Filler, Purpose, local};
use crate::passes::borrows::{Call, Changes, HoleId};
use crate::tokens::regroup;

/// The variables of one call.
struct Variables {
    /// What is kept of the receiver from before the arguments.
    early: Ident,
    /// Markers for the type of each argument. The method decides those, so that arguments are coerced.
    types: Vec<Ident>,
    /// A marker for the type of the result.
    result: Ident,
    /// Its type says whether the arguments may change the field.
    by_arguments: Ident,
    /// Its type says whether the method may.
    by_method: Ident,
}

impl Filler<'_> {
    pub fn arguments_first(&mut self, id: HoleId, call: &Call) -> TokenStream {
        let variables = self.variables(id, call);
        let Variables { early, types, result, by_arguments, by_method } = &variables;
        let indices = self.compute(&call.indices);
        let peeked = self.copy(&call.receiver, Purpose::Peek);
        let rehearsals = self.rehearsals(call, &variables);
        let arguments: Vec<_> = call.arguments.iter().map(|argument| self.fill(argument)).collect();
        let gap = self.gap(call.gap);
        let receiver = self.fill(&call.receiver);
        let values: Vec<_> = (0..types.len()).map(|at| local(&format!("value{id}_"), at)).collect();
        let method = method(call, quote!(#(#values),*));
        // The error for a receiver that cannot be read in time points at the method's name.
        let is_needed = quote_spanned!(by_method.span()=> .is_needed(#by_arguments, #by_method));
        quote! {
            (match (
                (#indices #early = __fsm::peek(&#peeked).fsm_receiver(), #(#types = __fsm::PhantomData,)*),
                { #[allow(unreachable_code)] if false { __fsm::not_active(); #rehearsals } },
                #(__fsm::typed(#types, #arguments),)*
            ) {
                (_, _, #(#values),*) => {
                    #gap
                    #result = __fsm::PhantomData;
                    if #early #is_needed {
                        __fsm::typed(#result, (*#early.place()) #method)
                    } else {
                        #receiver #method
                    }
                }
            })
        }
    }

    fn variables(&mut self, id: HoleId, call: &Call) -> Variables {
        let mut verdict = |name, is_changed| {
            let mut variable = local(name, id);
            variable.set_span(variable.span().located_at(call.name));
            self.declare(&variable, if is_changed { quote!(: __fsm::Changed = 0) } else { quote!(= 0) });
            variable
        };
        let by_arguments = verdict("by_arguments", matches!(call.changes, Changes::Assumed));
        let by_method = verdict("by_method", false);
        let types = (0..call.arguments.len()).map(|at| local(&format!("type{id}_"), at));
        Variables {
            types: types.map(|variable| self.declare_inferred(variable)).collect(),
            early: self.declare_inferred(local("receiver", id)),
            result: self.declare_inferred(local("result", id)),
            by_arguments,
            by_method,
        }
    }

    /// One rehearsal watches the method, and another the arguments.
    fn rehearsals(&mut self, call: &Call, variables: &Variables) -> TokenStream {
        let Variables { types, result, .. } = variables;
        let watching = |verdict: &Ident| Purpose::Watch { place: call.place, verdict: verdict.clone() };
        let watched = self.copy(&call.receiver, watching(&variables.by_method));
        let without_arguments = method(call, quote!(#(__fsm::absent(#types)),*));
        let first = quote!(let _ = __fsm::typed(#result, #watched #without_arguments););
        let Changes::Asked { arguments, has_same_result } = &call.changes else { return first };

        let receiver = self.copy(&call.receiver, Purpose::Type);
        let arguments = arguments.iter().zip(types).map(|(argument, ty)| match argument {
            Some(argument) => self.copy(argument, watching(&variables.by_arguments)),
            None => quote!(__fsm::absent(#ty)),
        });
        let method = method(call, quote!(#(#arguments),*));
        let result = if *has_same_result { quote!(#result) } else { quote!(__fsm::PhantomData) };
        quote!(#first let _ = __fsm::typed(#result, #receiver #method);)
    }
}

/// All of `call` after its receiver, with other arguments.
fn method(call: &Call, arguments: TokenStream) -> TokenStream {
    let method = &call.method;
    let arguments = regroup(Delimiter::Parenthesis, call.parentheses, arguments);
    quote!(#method #arguments)
}
