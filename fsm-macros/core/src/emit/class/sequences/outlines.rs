//! What only an editor sees of sequences.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::emit::class::{body, context};
use crate::emit::spelling::inherent_impl;
use crate::lower::class::Class;
use crate::tokens::{as_generated, name_of, words};

/// Each sequence as one plain method, which only rust-analyzer sees. It has the same shape however the code is typed.
pub fn outlines(class: &Class) -> TokenStream {
    let Class { model, names, .. } = class;
    let this = names.receiver();
    let time = &names.time_type;
    let event = &names.event_type;
    let context = context::wrapper_type(class);
    let methods = model.sequences.iter().enumerate().filter_map(|(id, sequence)| {
        let name = format_ident!("__outline_{id}");
        let statements = body::statements(class, sequence.outline?);
        let mentioned = words(&statements);
        let variables = model.context.iter().map(|part| &part.name);
        let events = model.event_names().iter().filter(|event| mentioned.contains(&name_of(event)));
        let events = events.map(|event| names.event(&as_generated(event)));
        let parts = (0..model.context.len()).map(|part| context::part(class, part));
        Some(quote! {
            #[allow(warnings)]
            fn #name(&mut #this, __dt: #time, __event: #event, __cx: &mut #context) {
                #(let #variables = #parts;)*
                #statements
                ; #(use #events;)*
            }
        })
    });
    let methods: TokenStream = methods.collect();
    if methods.is_empty() {
        return methods;
    }
    let methods = inherent_impl(names, &names.owner_type(), &methods);
    // The compiler would parse the code even though it is switched off, and repeat the errors in it.
    quote! {
        #[allow(unexpected_cfgs)]
        const _: () = {
            #[cfg(rust_analyzer)]
            __fsm::unparsed! { #methods }
        };
    }
}
