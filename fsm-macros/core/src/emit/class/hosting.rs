//! A class's share of the traits through which Bevy's plugin runs it. The runtime has them in `ecs/hosting.rs`.

use proc_macro2::TokenStream;
use quote::quote;

use super::{context, stacks, types};
use crate::emit::{Output, hosting};
use crate::lower::class::{Class, Part};
use crate::model::ROOT;

pub fn emit(class: &Class, output: &mut Output) {
    let Class { model, names, .. } = class;
    if model.options.bevy {
        let context = context::tuple_type(class);
        let send = quote!(__fsm::send_and_tell(event.open(), self, &mut __Context(context)).1);
        let send = model.events.is_some().then_some(send);
        output.impls.extend(hosting::impls(names, send, &context, hosted(class), drive(class, &context)));
    }
}

fn hosted(class: &Class) -> TokenStream {
    let Class { model, names, parts, .. } = class;
    let state = &names.state_type;
    let machine = names.machine();
    let set = types::trail_set(class);
    let mut items = quote! {
        type States = #set;
        #[inline]
        fn fsm_trail(&self) -> __fsm::Option<&__fsm::Trail<#set>> {
            __fsm::Some(&#machine.synced.trail)
        }
        #[inline]
        fn fsm_trail_mut(&mut self) -> __fsm::Option<&mut __fsm::Trail<#set>> {
            __fsm::Some(&mut #machine.synced.trail)
        }
    };
    if model.starts_late() {
        items.extend(quote!(#[inline] fn fsm_has_started(&self) -> __fsm::bool { #machine.queue.started() }));
    }
    if class.regions.width(ROOT) > 1 {
        items.extend(quote! {
            #[inline]
            fn fsm_innermost(&self, mut visit: impl __fsm::FnMut(#state)) {
                #machine.active.leaves(&mut visit);
            }
        });
    }
    if parts.machine_has(Part::Journal) {
        items.extend(quote! {
            #[inline]
            fn fsm_journal(&mut self) -> __fsm::Option<&mut __fsm::Journal<#state>> {
                __fsm::Some(&mut #machine.journal)
            }
        });
    }
    if model.has_stack {
        let is_suspended = stacks::is_suspended(class);
        items.extend(quote!(const HAS_STACK: __fsm::bool = true; fn fsm_is_suspended #is_suspended));
    }
    if model.time.is_some() {
        let time = &names.time_type;
        items.extend(quote!(const COUNTS_SECONDS: __fsm::bool = <#time as __fsm::DeltaTime>::IS_SECONDS;));
    }
    items
}

fn drive(class: &Class, context: &TokenStream) -> TokenStream {
    let time = &class.names.time_type;
    let tick = class.model.time.is_some().then(|| {
        quote! {
            #[inline]
            fn fsm_tick(&mut self, delta: __fsm::Delta, context: #context) -> __fsm::bool {
                __fsm::tick(<#time as __fsm::DeltaTime>::of(delta), self, &mut __Context(context))
            }
        }
    });
    let start = class
        .model
        .starts_late()
        .then(|| quote!(fn fsm_start(&mut self, context: #context) { __fsm::start(self, &mut __Context(context)); }));
    quote!(#tick #start)
}
