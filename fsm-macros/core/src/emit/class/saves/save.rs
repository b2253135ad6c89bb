//! `Serialize` for the machine, which the runtime writes from its view, and for the values in that view.

use proc_macro2::TokenStream;
use quote::quote;

use super::bounds::{bounds, covered, serde_impl};
use crate::emit::class::view::values::{enum_type, implement, variant};
use crate::lower::class::Direction::Save;
use crate::lower::class::{Class, Part};

pub fn impls(class: &Class) -> TokenStream {
    let arms = covered(class, Save).map(|(_, value, options)| {
        let variant = variant(value);
        let writer =
            options.and_then(|options| options.with).map_or(quote!(__saves::Serialize), |module| quote!(#module));
        quote!(Self::#variant(__it) => #writer::serialize(__it, __to),)
    });
    let of_value = serialize(&quote!(match *self { #(#arms)* _ => __fsm::not_active() }));
    let ty = enum_type(class);
    let bounds = bounds(class, Save);
    let of_machine = serialize(&quote!(__saves::save_machine(self, self.queue.is_torn(), __to)));
    TokenStream::from_iter([
        implement(class, &quote!(__saves::Serialize for #ty), &bounds, &of_value),
        implement(class, &quote!(__saves::Save for #ty), &bounds, &holds(class).unwrap_or_default()),
        serde_impl(class, Save, &quote!(Serialize), &class.names.machine_type(), &of_machine),
    ])
}

fn serialize(body: &TokenStream) -> TokenStream {
    quote!(fn serialize<__W: __saves::Serializer>(&self, __to: __W) -> __fsm::Result<__W::Ok, __W::Error> { #body })
}

fn holds(class: &Class) -> Option<TokenStream> {
    let fields = class.components.held.iter().map(|(_, field)| field);
    class.parts.machine_has(Part::Held).then(|| {
        quote!(
            fn holds(&self, __component: __fsm::usize) -> __fsm::bool {
                ::core::matches!(self, Self::Held(__it) if [#(__it.#fields.is_some()),*][__component])
            }
        )
    })
}
