//! The names that the features `tracing` and `inspect` report. Without those, nothing here is emitted.

use proc_macro2::TokenStream;
use quote::quote;

use crate::lower::class::Class;
use crate::model::Code;
use crate::tokens::{as_generated, name_of};

/// The engine's `fsm_event_name`.
pub fn event_name(class: &Class) -> Option<TokenStream> {
    let Class { model, names, .. } = class;
    let events = model.event_names().iter().map(|name| names.event(&as_generated(name)));
    let labels = model.event_names().iter().map(name_of);
    let ty = &names.event_type;
    model.options.reports().then(|| {
        quote! {
            fn fsm_event_name(event: &#ty) -> &'static __fsm::str {
                match *event { #(#events { .. } => #labels,)* _ => "(other)" }
            }
        }
    })
}

/// The runtime's `target`, marked as asked for by `code`.
pub fn target(class: &Class, code: &Code, target: TokenStream) -> TokenStream {
    let label = &code.site.label;
    if class.model.options.reports() { quote!(#target.by(&#label)) } else { target }
}

/// The statements `run` of the action `code`, with its helpers' `goto`s put down to it.
pub fn action(class: &Class, code: &Code, run: TokenStream) -> TokenStream {
    if !class.model.options.reports() || !code.uses_whole_self {
        return run;
    }
    let machine = class.names.machine_of(&class.names.receiver());
    let origin = origin(class, code);
    quote!(#machine.queue.replace_origin(#origin); #run #machine.queue.replace_origin(__fsm::Default::default());)
}

/// The runtime's `Origin` of a request in `code`.
pub fn origin(class: &Class, code: &Code) -> TokenStream {
    let label = &code.site.label;
    let method = class.model.options.reports().then(|| quote!(method: __fsm::Some(&#label)));
    quote!(__fsm::Origin { #method })
}
