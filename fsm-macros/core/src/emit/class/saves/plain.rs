//! What stands in for serde's derives on the types that need nothing of them.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::save::serialize;
use crate::emit::class::types;
use crate::lower::class::Direction::Load;
use crate::lower::class::{Class, Part};
use crate::model::StateId;
use crate::tokens::{as_generated, generated, name_of, span_of};

pub fn impls(class: &Class) -> TokenStream {
    let Class { model, parts, saves, .. } = class;
    let with_fields = model.state_ids().filter(|it| saves.plain.fields[*it] && parts.state_has(*it, Part::Fields));
    let state_enum = saves.plain.state_enum.then(|| state_enum(class));
    with_fields.map(|state| fields_struct(class, state)).chain(state_enum).collect()
}

fn deserialize(ty: &Ident, body: &TokenStream) -> TokenStream {
    quote! {
        #[automatically_derived]
        impl<'__de> __saves::Deserialize<'__de> for #ty {
            fn deserialize<__D: __saves::Deserializer<'__de>>(__from: __D) -> __fsm::Result<Self, __D::Error> { #body }
        }
    }
}

fn state_enum(class: &Class) -> TokenStream {
    let ty = &class.names.state_type;
    let name = name_of(ty);
    let names = class.model.states[1..].iter().map(|state| name_of(&state.name));
    let deserialize = deserialize(ty, &quote!(__saves::load_state(#name, &[#(#names),*], __from)));
    let serialize =
        serialize(&quote!(__to.serialize_unit_variant(#name, *self as ::core::primitive::u32, self.name())));
    quote!(#deserialize #[automatically_derived] impl __saves::Serialize for #ty { #serialize })
}

fn fields_struct(class: &Class, state: StateId) -> TokenStream {
    let fields = &class.model.states[state].fields;
    let ty = class.names.fields_type(state);
    let name = name_of(&ty);
    let keys = fields.iter().map(|field| name_of(&field.name));
    // The error for a field that cannot be loaded points at its type and at the derive.
    let span = generated(span_of(&class.model.derive(Load.derive())));
    let places = fields.iter().rfold(quote_spanned!(span=> ()), |rest, field| {
        let ty = class.names.without_self(&field.ty);
        quote_spanned!(span=> __saves::unread::<#ty, _>(#rest))
    });
    let members = fields.iter().enumerate().map(|(position, field)| {
        let name = as_generated(&field.name);
        let rests = std::iter::repeat_n(quote!(.1), position);
        quote!(#name: __values #(#rests)* .0)
    });
    let body = quote_spanned! {span=>
        let __values = __saves::load_fields(#name, &[#(#keys),*], #places, __from)?;
        __saves::Ok(Self { #(#members),* })
    };
    let lints = types::lints_in(class, state);
    let implementation = deserialize(&ty, &body);
    quote!(#lints #implementation)
}
