//! `Inspect`, with the machine's source, for the feature `inspect`.

use proc_macro2::TokenStream;
use quote::quote;

use super::spelling::{number, trait_impl};
use crate::lower::Names;
use crate::lower::clock_uses::ClockUse;
use crate::lower::source::{Sequence, Site, Source, Wait, Written};
use crate::model::Form;

pub fn inspect(names: &Names, source: &Source) -> TokenStream {
    let machine = names.machine();
    let is_table = names.model.owner.form == Form::Table;
    let entries = if is_table {
        quote!(visit(__fsm::view::Entry { state: __fsm::Some(self.index()), item: __fsm::view::Item::Active }))
    } else {
        quote!(__fsm::view::Viewed::view(self, visit))
    };
    let tag = if is_table { quote!(__fsm::None) } else { quote!(__fsm::Some(&mut #machine.queue.tag)) };
    let chart = if is_table { quote!(__fsm::table::chart::<__Table>) } else { quote!(__chart::<true>) };
    let methods = quote! {
        fn fsm_source(&self) -> &'static __fsm::probe::Source {
            &__SOURCE
        }
        fn fsm_entries(&self, visit: &mut dyn __fsm::FnMut(__fsm::view::Entry<'_>)) {
            #entries;
        }
        fn fsm_tag(&mut self) -> __fsm::Option<&mut __fsm::probe::Tag> {
            #tag
        }
    };
    let implementation = trait_impl(names, &quote!(__fsm::probe::Inspect), &names.owner_type(), &methods);
    let value = value(source, &chart);
    quote! {
        #[allow(long_running_const_eval)]
        static __SOURCE: __fsm::probe::Source = #value;
        #implementation
    }
}

fn value(source: &Source, chart: &TokenStream) -> TokenStream {
    let excerpts = source.excerpts.iter().map(|(first, text)| {
        let site = site(first);
        quote!(__fsm::probe::Excerpt { site: #site, text: #text })
    });
    let own = site(&source.site);
    let states = source.states.iter().map(site);
    let transitions = source.transitions.iter().map(written);
    let sequences = source.sequences.iter().map(sequence);
    let clocks = source.clocks.iter().map(|(state, usage)| {
        let state = number(*state);
        let usage = if *usage == ClockUse::Set { quote!(Set) } else { quote!(Read) };
        quote!((#state, __fsm::probe::ClockUse::#usage))
    });
    quote!(__fsm::probe::Source {
        chart: #chart,
        excerpts: &[#(#excerpts),*],
        site: #own,
        states: &[#(#states),*],
        transitions: &[#(#transitions),*],
        sequences: &[#(#sequences),*],
        clocks: &[#(#clocks),*],
    })
}

fn site(Site { file, line }: &Site) -> TokenStream {
    let line = number(*line);
    quote!(__fsm::probe::Site::new(#file, #line))
}

fn written(Written { site: Site { file, line }, pattern, guard }: &Written) -> TokenStream {
    let line = number(*line);
    let pattern = pattern.as_ref().map(|pattern| quote!(.matching(#pattern)));
    let guard = guard.as_ref().map(|(id, operands)| {
        let id = number(*id);
        quote!(.guarded(#id, &[#(#operands),*]))
    });
    quote!(__fsm::probe::Written::at(#file, #line) #pattern #guard)
}

fn sequence(sequence: &Sequence) -> TokenStream {
    let site = site(&sequence.site);
    let name = option(sequence.name.as_ref());
    let state = option(sequence.state.checked_sub(1).map(number));
    let waits = sequence.waits.iter().map(wait);
    quote!(__fsm::probe::Sequence { site: #site, name: #name, state: #state, waits: &[#(#waits),*] })
}

fn wait(wait: &Wait) -> TokenStream {
    let site = site(&wait.site);
    let events = wait.events.iter().map(|(event, _)| option(event.map(number)));
    let arms = wait.events.iter().map(|(_, arm)| written(arm));
    quote!(__fsm::probe::Wait { site: #site, events: &[#((#events, #arms)),*] })
}

fn option(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or(quote!(__fsm::None), |value| quote!(__fsm::Some(#value)))
}
