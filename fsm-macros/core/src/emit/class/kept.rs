//! `keep field`: where values wait between visits, and how they move in and out.
//!
//! A kept value lives among its state's fields while the state is active. Moving it must wait until no initialiser
//! can panic, so a slot with kept fields is first built as a draft, in which each is `None` unless it is new.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Class;
use super::layout::{SlotId, TOP};
use super::storage::BY_HAND;
use crate::emit::{Output, as_generated};
use crate::model::{Field, FieldKind, ROOT, StateId};
use crate::tokens::snake_case;

impl Class<'_> {
    pub(super) fn keeps(&self, state: StateId) -> bool {
        self.model.states[state].kept_fields().next().is_some()
    }

    pub(super) fn keeps_in(&self, slot: SlotId) -> bool {
        self.layout.slots[slot].keeps
    }

    pub(super) fn keepers(&self) -> impl Iterator<Item = StateId> {
        self.model.state_ids().filter(|state| self.keeps(*state))
    }

    /// The struct of a state's kept fields. For the root, the struct of all those.
    pub(super) fn kept_type(&self, state: StateId) -> Ident {
        self.hidden_type(state, "Kept")
    }

    pub(super) fn kept_field(&self, state: StateId) -> Ident {
        format_ident!("of_{}", snake_case(&self.model.states[state].name))
    }

    /// What building `slot` gives.
    pub(super) fn draft_type(&self, slot: SlotId) -> Ident {
        let ty = self.slot_type(slot);
        if self.keeps_in(slot) { format_ident!("{ty}Draft") } else { ty }
    }

    /// Declares `__kept`, for a new machine.
    pub(super) fn nothing_kept(&self) -> Option<TokenStream> {
        let ty = self.kept_type(ROOT);
        let fields = self.keepers().map(|state| self.kept_field(state)).collect::<Vec<_>>();
        self.keeps_in(TOP).then(|| quote!(let mut __kept = #ty { #(#fields: __fsm::None),* };))
    }

    pub(super) fn kept(&self, output: &mut Output) {
        if !self.keeps_in(TOP) {
            return;
        }
        let private = &self.private;
        let declaration = &self.declaration;
        let derives = self.derives(&BY_HAND);
        let mut all = Vec::new();
        for state in self.keepers() {
            let name = self.kept_type(state);
            let kept = self.model.states[state].kept_fields();
            output.types.push(self.partial_struct(state, &name, &kept.collect::<Vec<_>>()));
            let field = self.kept_field(state);
            let ty = self.applied(&name);
            all.push(quote!(#field: #private::Option<#ty>));
        }
        let name = self.kept_type(ROOT);
        output.types.push(quote!(#derives struct #name #declaration { #(#all),* }));
        for slot in self.slot_ids().filter(|slot| self.keeps_in(*slot)) {
            output.impls.extend(self.slot_enum(slot, &self.draft_type(slot), None, |state| self.draft_parts(state)));
            output.impls.extend(self.conversions(slot));
        }
    }

    fn draft_parts(&self, state: StateId) -> Vec<(Ident, TokenStream)> {
        let mut parts = self.variant_parts(state);
        let inner = &self.layout.inner[state];
        let first_inner = parts.len() - inner.len();
        for (part, slot) in parts[first_inner..].iter_mut().zip(inner) {
            part.1 = self.applied(&self.draft_type(*slot));
        }
        if self.keeps(state) {
            let types = self.model.states[state]
                .fields
                .iter()
                .map(|field| {
                    let ty = self.field_type(field);
                    if field.kind == FieldKind::Keep { quote!(__fsm::Option<#ty>) } else { ty }
                })
                .collect::<Vec<_>>();
            parts[0].1 = quote!((#(#types,)*));
        }
        parts
    }

    /// `stash` turns a slot into a draft by putting its kept values away, and `finish` does the reverse.
    fn conversions(&self, slot: SlotId) -> TokenStream {
        let real = self.slot_type(slot);
        let draft = self.draft_type(slot);
        let kept = self.applied(&self.kept_type(ROOT));
        let convert = |name: Ident, from: &Ident, to: &Ident, fields: &dyn Fn(StateId) -> TokenStream| {
            let arms = self.layout.slots[slot]
                .states
                .iter()
                .map(|&state| {
                    let variant = as_generated(&self.model.states[state].name);
                    let parts = self.variant_parts(state).into_iter().map(|(name, _)| name).collect::<Vec<_>>();
                    let fields = self.keeps(state).then(|| fields(state));
                    let inner = self.layout.inner[state].iter().filter(|inner| self.keeps_in(**inner));
                    let inner = inner.map(|inner| self.slot_field(*inner)).collect::<Vec<_>>();
                    quote!(#from::#variant { #(#parts),* } => {
                        #fields
                        #(let #inner = #inner.#name(kept);)*
                        #to::#variant { #(#parts),* }
                    })
                })
                .collect::<Vec<_>>();
            let result = self.applied(to);
            let method = quote! {
                fn #name(self, kept: &mut #kept) -> #result {
                    match self { #(#arms)* _ => __fsm::not_active() }
                }
            };
            self.implement(None, &self.applied(from), &method)
        };
        let stash = convert(format_ident!("stash"), &real, &draft, &|state| self.stash_fields(state));
        let finish = convert(format_ident!("finish"), &draft, &real, &|state| self.finish_fields(state));
        quote!(#stash #finish)
    }

    fn stash_fields(&self, id: StateId) -> TokenStream {
        let state = &self.model.states[id];
        let ty = self.kept_type(id);
        let field = self.kept_field(id);
        let names = state.kept_fields().map(|field| as_generated(&field.name)).collect::<Vec<_>>();
        let marker = self.marker_for(state.kept_fields()).map(|_| quote!(__marker: __fsm::PhantomData));
        let rest = state
            .fields
            .iter()
            .map(|Field { kind, name, .. }| {
                let name = as_generated(name);
                if *kind == FieldKind::Keep { quote!(__fsm::None) } else { quote!(fields.#name) }
            })
            .collect::<Vec<_>>();
        quote! {
            kept.#field = __fsm::Some(#ty { #(#names: fields.#names,)* #marker });
            let fields = (#(#rest,)*);
        }
    }

    fn finish_fields(&self, id: StateId) -> TokenStream {
        let state = &self.model.states[id];
        let local = |field: &Field| format_ident!("new_{}", field.name, span = proc_macro2::Span::call_site());
        let (all, fresh): (_, Vec<_>) =
            (state.fields.iter().map(local).collect::<Vec<_>>(), state.kept_fields().map(local).collect::<Vec<_>>());
        let names = state.kept_fields().map(|field| as_generated(&field.name)).collect::<Vec<_>>();
        let (field, fields) =
            (self.kept_field(id), self.new_fields(id, |field| quote::ToTokens::into_token_stream(local(field))));
        quote! {
            let (#(#all,)*) = fields;
            let (#(#fresh,)*) = match (kept.#field.take(), #(#fresh),*) {
                (__fsm::Some(old), ..) => (#(old.#names,)*),
                (_, #(__fsm::Some(#fresh)),*) => (#(#fresh,)*),
                _ => __fsm::not_active(),
            };
            let fields = #fields;
        }
    }
}
