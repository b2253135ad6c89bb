//! The traits through which Bevy's plugin runs a machine of any form. The runtime has them in `ecs/hosting.rs`.

use proc_macro2::TokenStream;
use quote::quote;

use super::spelling::{number, trait_impl};
use crate::lower::Names;
use crate::lower::table::Table;
use crate::model::EventSource;
use crate::signatures::GenericsExt;

/// The runtime's `Set` for this many members.
pub fn set_type(members: usize) -> TokenStream {
    let bytes = number(members.div_ceil(8));
    quote!([::core::primitive::u8; #bytes])
}

/// A table has no context, clock, journal or trail.
pub fn table(table: &Table) -> Option<TokenStream> {
    let names = table.names;
    let event = &names.event_type;
    let set = set_type(names.model.state_ids().len());
    let send = quote! {
        let before = self.index();
        __fsm::Receive::<#event, _>::send_with(self, event.open(), context);
        self.index() != before
    };
    let send = table.has_events.then_some(send);
    names.model.options.bevy.then(|| impls(names, send, &quote!(()), quote!(type States = #set;), TokenStream::new()))
}

/// `hosted` and `drive` are the items of those two traits that depend on the form, and `send` is the body of one.
pub fn impls(
    names: &Names,
    send: Option<TokenStream>,
    context: &TokenStream,
    mut hosted: TokenStream,
    mut drive: TokenStream,
) -> TokenStream {
    let model = names.model;
    let owner = names.owner_type();
    let state = &names.state_type;
    let event = &names.event_type;
    let mut impls = TokenStream::new();
    hosted.extend(quote!(#[inline] fn fsm_position(state: #state) -> __fsm::usize { state.index() }));
    if model.context.is_empty() {
        hosted.extend(quote! {
            const HAS_CONTEXT: __fsm::bool = false;
            #[inline]
            fn fsm_run_alone(step: __fsm::Step<'_, Self>) where Self: 'static {
                step.run(());
            }
        });
    }
    if let Some(send) = send.filter(|_| !has_generic_events(names)) {
        drive.extend(quote! {
            fn fsm_send(&mut self, event: __fsm::Letter<'_>, context: #context) -> __fsm::bool
            where Self: 'static {
                #send
            }
        });
        impls.extend(trait_impl(names, &quote!(__fsm::EventOf<#owner>), event, &TokenStream::new()));
    }
    let name = quote!(#[inline] fn fsm_state(self) -> #state { self });
    impls.extend([
        trait_impl(names, &quote!(__fsm::Hosted), &owner, &hosted),
        trait_impl(names, &quote!(__fsm::Drive<#context>), &owner, &drive),
        trait_impl(names, &quote!(__fsm::StateOf<#owner>), &quote!(#state), &name),
    ]);
    impls.extend(model.providers.is_empty().then(|| provide_nothing(names)));
    impls
}

/// Whether the events' type comes from a parameter of the machine. The orphan rule forbids an `impl` for that.
fn has_generic_events(names: &Names) -> bool {
    names.model.events.as_ref().is_some_and(|events| match &events.source {
        EventSource::Existing(path) => {
            let first = &path.segments[0].ident;
            first == "Self" || names.model.owner.generics.type_params().any(|parameter| parameter.ident == *first)
        }
        EventSource::Generated { .. } => false,
    })
}

fn provide_nothing(names: &Names) -> TokenStream {
    let generics = &names.model.owner.generics;
    let owner = names.owner_type();
    let parameters = generics.listed_for_impl();
    let bounds = generics.predicates();
    let providers = trait_impl(
        names,
        &quote!(__fsm::Providers),
        &owner,
        &quote!(
            type Set = __fsm::NoProviders;
        ),
    );
    quote! {
        #providers
        #[automatically_derived]
        impl<#parameters __Entity: ?__fsm::Sized> __fsm::Provide<__Entity> for #owner where #(#bounds,)* {
            fn fsm_types(_: &mut impl __fsm::Pass<Self, __Entity>) {}
        }
    }
}
