//! A class's share of the traits through which Bevy's plugin runs it. The runtime has them in `ecs/hosting.rs`.

use proc_macro2::TokenStream;
use quote::quote;

use super::{context, stacks};
use crate::emit::{Output, hosting};
use crate::lower::class::{Class, Part};

pub fn emit(class: &Class, output: &mut Output) {
    let Class { model, names, parts, .. } = class;
    if !model.options.bevy {
        return;
    }
    let (state, time, machine, context) =
        (&names.state_type, &names.time_type, names.machine(), context::tuple_type(class));
    let (mut hosted, mut drive) = (TokenStream::new(), TokenStream::new());
    if parts.machine_has(Part::Journal) {
        hosted.extend(quote! {
            const HAS_JOURNAL: __fsm::bool = true;
            #[inline]
            fn fsm_notes(&self) -> &[__fsm::Change<#state>] {
                #machine.journal.notes()
            }
            #[inline]
            fn fsm_journal(&mut self) -> __fsm::Option<&mut __fsm::Journal<#state>> {
                __fsm::Some(&mut #machine.journal)
            }
        });
    }
    if model.has_stack {
        let is_suspended = stacks::is_suspended(class);
        hosted.extend(quote!(fn fsm_is_suspended #is_suspended));
    }
    if model.time.is_some() {
        hosted.extend(quote!(const COUNTS_SECONDS: __fsm::bool = <#time as __fsm::DeltaTime>::IS_SECONDS;));
        drive.extend(quote! {
            #[inline]
            fn fsm_tick(&mut self, delta: __fsm::Delta, context: #context) -> __fsm::bool {
                __fsm::tick(<#time as __fsm::DeltaTime>::of(delta), self, &mut __Context(context))
            }
        });
    }
    output.impls.extend(hosting::impls(names, model.events.is_some(), &context, hosted, drive));
}
