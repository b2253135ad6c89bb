//! The types that hold the states: `FrogState`, `FrogMachine`, each state's fields, and the slots.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Attribute;

use super::Class;
use super::layout::{SlotId, TOP};
use super::saves::is_serde;
use crate::attributes::{MetaExt, last_name};
use crate::emit::{Generator, Output, as_generated, docs_or, is_doc, is_lint_level, lint_levels, name_enum, number};
use crate::model::{Field, ROOT, StateId};
use crate::signatures::generic_name;
use crate::tokens::{generated, name_of, words};

/// The derives that the machine and its slots implement by hand, or not at all.
pub const BY_HAND: [&str; 3] = ["Debug", "Serialize", "Deserialize"];

/// A field of `FrogMachine`.
pub struct MachinePart {
    pub name: Ident,
    pub ty: TokenStream,
}

impl Class<'_> {
    pub(super) fn storage(&self, output: &mut Output) {
        self.state_enum(output);
        self.machine_struct(output);
        output.types.extend(
            self.model
                .state_ids()
                .filter(|state| self.has_fields(*state))
                .map(|s| self.fields_struct(s))
                .collect::<Vec<_>>(),
        );
        for slot in self.slot_ids() {
            let derives = self.derives(&BY_HAND);
            let definition =
                self.slot_enum(slot, &self.slot_type(slot), self.unreflected(), |state| self.variant_parts(state));
            output.types.push(quote!(#derives #definition));
        }
    }

    /// The derives that reach the types that hold the states, but for those that the type implements by hand.
    pub(super) fn derives(&self, except: &[&str]) -> TokenStream {
        let is_wanted = |path: &&syn::Path| !except.iter().any(|name| last_name(path) == name);
        let paths = self.model.derives.iter().filter(is_wanted).collect::<Vec<_>>();
        let serde = self.shared_serde_options(except);
        if paths.is_empty() { TokenStream::new() } else { quote!(#[derive(#(#paths),*)] #serde) }
    }

    fn state_enum(&self, output: &mut Output) {
        let (model, ty) = (self.model, &self.state_type);
        let vis = &self.vis;
        let machine = name_of(&model.owner.name);
        let variants = model.states[1..]
            .iter()
            .map(|state| {
                let docs = docs_or(&state.attrs, || format!("The state `{}`.", name_of(&state.name)));
                let is_passed_on =
                    |attr: &&Attribute| !is_doc(attr) && !is_lint_level(attr) && !attr.is("derive") && !is_serde(attr);
                let serde = self.serde_name_options(state);
                let attrs = state.attrs.iter().filter(is_passed_on);
                let name = as_generated(&state.name);
                quote!(#docs #(#attrs)* #serde #name)
            })
            .collect::<Vec<_>>();
        let doc = format!("The states of [`{machine}`], by name.");
        let derives = name_enum::derives();
        let more = self.derives(&name_enum::DERIVES);
        output.types.push(quote!(#[doc = #doc] #derives #more #vis enum #ty { #(#variants),* }));

        let names = model.states[1..].iter().map(|state| &state.name).collect::<Vec<_>>();
        let items = self.name_items(ty, &names, "state", &quote!(self as __fsm::usize));
        let display = Generator::display_by_name(ty);
        let nodes = self.chart_states();
        output.impls.extend(quote! {
            impl #ty { #items }
            #display
            impl __fsm::States for #ty {
                const MACHINE: &'static __fsm::str = #machine;
                const VALUES: &'static [Self] = &Self::ALL;
                const NODES: &'static [__fsm::Node] = #nodes;
                #[inline]
                fn position(self) -> __fsm::usize {
                    self.index()
                }
            }
        });
    }

    pub(super) fn machine_parts(&self) -> Vec<MachinePart> {
        let (private, state) = (&self.private, &self.state_type);
        let arguments = self.arguments_type();
        let event = self.event_type();
        let time = self.time_type();
        let queue = number(if let crate::model::Queue::Length(length) = self.model.queue { length } else { 4 });
        let remembered = number(self.layout.remembered.len());
        let parts = [
            ("active", Some(self.applied(&self.slot_type(TOP)))),
            ("clock", self.model.states[ROOT].has_clock.then(|| self.clock_type(ROOT))),
            ("history", self.has_history().then(|| quote!([#private::Option<#state>; #remembered]))),
            ("kept", self.keeps_in(TOP).then(|| self.applied(&self.kept_type(ROOT)))),
            ("start_in", self.start_in_type()),
            ("held", self.held_type()),
            ("synced", self.synced_type()),
            ("queue", Some(quote!(#private::QueueOf<#state, #arguments, #event, #time, #queue>))),
        ];
        let mut present = Vec::new();
        for (name, ty) in &parts {
            present.extend(ty.clone().map(|ty| MachinePart { name: format_ident!("{name}"), ty }));
        }
        present
    }

    /// A new `FrogMachine`, in the states that `active` builds.
    pub(super) fn new_machine(&self, active: &TokenStream, start_in: &TokenStream) -> TokenStream {
        let name = self.type_name("Machine");
        let remembered = number(self.layout.remembered.len());
        let parts = self
            .machine_parts()
            .into_iter()
            .map(|MachinePart { name, .. }| {
                let value = match &*name.to_string() {
                    "active" => active.clone(),
                    "history" => quote!([__fsm::None; #remembered]),
                    "kept" => quote!(__kept),
                    "start_in" => self.convert_start_in(start_in),
                    "queue" => quote!(__fsm::Queue::new(false)),
                    _ => quote!(__fsm::Default::default()),
                };
                quote!(#name: #value)
            })
            .collect::<Vec<_>>();
        let kept = self.nothing_kept();
        quote!({
            #kept
            #name { #(#parts),* }
        })
    }

    fn machine_struct(&self, output: &mut Output) {
        let vis = &self.vis;
        let name = self.type_name("Machine");
        let declaration = &self.declaration;
        let doc = format!("The active states of a [`{}`], with their fields.", name_of(&self.model.owner.name));
        let (placeholder, unsaved) = self.serde_placeholder().unzip();
        let parts = self
            .machine_parts()
            .into_iter()
            .map(|MachinePart { name, ty }| {
                // Bevy cannot clone an array by reflection.
                let clone =
                    self.model.derive("Reflect").filter(|_| name == "history").map(|_| quote!(#[reflect(clone)]));
                quote!(#clone #unsaved #name: #ty)
            })
            .collect::<Vec<_>>();
        let derives = self.derives(&BY_HAND);
        output.types.push(quote!(#[doc = #doc] #derives #placeholder #vis struct #name #declaration { #(#parts),* }));
    }

    pub(super) fn has_history(&self) -> bool {
        !self.layout.remembered.is_empty()
    }

    pub(super) fn time_type(&self) -> TokenStream {
        let private = &self.private;
        self.model.time.as_ref().map(|time| quote!(#time)).unwrap_or_else(|| quote!(#private::Never))
    }

    pub(super) fn clock_type(&self, state: StateId) -> TokenStream {
        let private = &self.private;
        let time = self.time_type();
        let timers = number(self.model.timers_of(state).count());
        quote!(#private::TimerOf<#time, #timers>)
    }

    pub(super) fn fields_type(&self, state: StateId) -> Ident {
        let mut name = self.type_name(&format!("{}Fields", name_of(&self.model.states[state].name)));
        name.set_span(generated(self.model.states[state].name.span()));
        name
    }

    pub(super) fn field_type(&self, field: &Field) -> TokenStream {
        self.without_self(field.ty.clone())
    }

    /// The marker that a struct of these fields needs, if they do not use all of the machine's generics.
    pub(super) fn marker_for<'f>(&self, fields: impl Iterator<Item = &'f Field>) -> Option<TokenStream> {
        let phantom = self.phantom()?;
        let used = words(fields.map(|field| quote::ToTokens::to_token_stream(&field.ty)).collect::<TokenStream>());
        let generics = &self.model.owner.generics;
        generics
            .params
            .iter()
            .any(|p| !matches!(p, syn::GenericParam::Const(_)) && !used.contains(&name_of(generic_name(p))))
            .then_some(phantom)
    }

    fn fields_struct(&self, id: StateId) -> TokenStream {
        let state = &self.model.states[id];
        let vis = &self.vis;
        let name = self.fields_type(id);
        let declaration = &self.declaration;
        let fields = state
            .fields
            .iter()
            .map(|field| {
                let (attrs, Field { vis, name, .. }, ty) =
                    (self.field_attributes(id, field), field, self.field_type(field));
                quote!(#(#attrs)* #vis #name: #ty,)
            })
            .collect::<Vec<_>>();
        let marker = self.marker_field(id, state.fields.iter());
        let doc = format!("The fields of the state `{}`.", name_of(&state.name));
        let own_derives = state.attrs.iter().filter(|attr| attr.is("derive"));
        let derives = self.derives_in(id, &[]);
        let serde = self.serde_struct_options(id, true);
        let lints = self.lints_in(id);
        quote! {
            #[doc = #doc] #lints #derives #(#own_derives)* #serde
            #vis struct #name #declaration { #(#fields)* #marker }
        }
    }

    /// A private struct of some of a state's fields, which are saved and reflected as they are in the state.
    pub(super) fn partial_struct(&self, id: StateId, name: &Ident, fields: &[&Field]) -> TokenStream {
        let members = fields
            .iter()
            .map(|field| {
                let is_derived = |attr: &Attribute| {
                    (is_serde(attr) && self.uses_serde_in(id))
                        || (attr.is("reflect") && self.model.derive("Reflect").is_some())
                };
                let attrs = self.field_attributes(id, field).into_iter().filter(is_derived);
                let lints = lint_levels(&field.attrs);
                let name = as_generated(&field.name);
                let ty = self.field_type(field);
                quote!(#lints #(#attrs)* #name: #ty,)
            })
            .collect::<Vec<_>>();
        let marker = self.marker_field(id, fields.iter().copied());
        let declaration = &self.declaration;
        let derives = self.derives_in(id, &["Debug"]);
        let serde = self.serde_struct_options(id, false);
        quote!(#derives #serde struct #name #declaration { #(#members)* #marker })
    }

    fn marker_field<'f>(&self, state: StateId, fields: impl Iterator<Item = &'f Field>) -> Option<TokenStream> {
        let phantom = self.marker_for(fields)?;
        let attrs = self.marker_attributes(state);
        Some(quote!(#attrs __marker: #phantom))
    }

    /// Hides the marker in a struct of `state` from whatever lists its fields.
    pub(super) fn marker_attributes(&self, state: StateId) -> TokenStream {
        let serde = self.uses_serde_in(state).then(|| quote!(#[serde(skip)]));
        let reflect = self.unreflected();
        quote!(#serde #reflect)
    }

    /// The fields of `state`, each with the value that `value` gives it.
    pub(super) fn new_fields(&self, state: StateId, value: impl Fn(&Field) -> TokenStream) -> TokenStream {
        let name = self.fields_type(state);
        let fields = &self.model.states[state].fields;
        let names = fields.iter().map(|field| as_generated(&field.name)).collect::<Vec<_>>();
        let values = fields.iter().map(value).collect::<Vec<_>>();
        let marker = self.marker_for(fields.iter()).map(|_| quote!(__marker: __fsm::PhantomData));
        quote!(#name { #(#names: #values,)* #marker })
    }

    /// The lint levels written on `state` and the states around it.
    pub(super) fn lints_in(&self, state: StateId) -> TokenStream {
        let around = self.model.outwards(state).collect::<Vec<_>>();
        around.iter().rev().map(|state| lint_levels(&self.model.states[*state].attrs)).collect()
    }

    /// The names and types of what the variant of `state` holds.
    pub(super) fn variant_parts(&self, state: StateId) -> Vec<(Ident, TokenStream)> {
        let fields = self.has_fields(state).then(|| (format_ident!("fields"), self.applied(&self.fields_type(state))));
        let clock = self.has_clock(state).then(|| (format_ident!("clock"), self.clock_type(state)));
        let inner = self.layout.inner[state]
            .iter()
            .map(|slot| (self.slot_field(*slot), self.applied(&self.slot_type(*slot))))
            .collect::<Vec<_>>();
        fields.into_iter().chain(clock).chain(inner).collect::<Vec<_>>()
    }

    /// Whether the enum of `slot` has the variant `__Vacant`, which uses the generics and stands in during a move.
    pub(super) fn has_vacancy(&self, slot: SlotId) -> bool {
        self.keeps_in(slot) || self.phantom().is_some()
    }

    /// The arm that a `match` on every state of `slot` may need as well.
    pub(super) fn vacant_arm(&self, slot: SlotId) -> Option<TokenStream> {
        self.has_vacancy(slot).then(|| quote!(_ => __fsm::not_active(),))
    }

    pub(super) fn slot_enum(
        &self,
        slot: SlotId,
        name: &Ident,
        marker_attributes: Option<TokenStream>,
        parts: impl Fn(StateId) -> Vec<(Ident, TokenStream)>,
    ) -> TokenStream {
        let variants = self.layout.slots[slot]
            .states
            .iter()
            .map(|state| {
                let name = as_generated(&self.model.states[*state].name);
                let parts = parts(*state);
                let names = parts.iter().map(|part| &part.0).collect::<Vec<_>>();
                let types = parts.iter().map(|part| &part.1).collect::<Vec<_>>();
                if parts.is_empty() { quote!(#name,) } else { quote!(#name { #(#names: #types),* },) }
            })
            .collect::<Vec<_>>();
        let (private, declaration) = (&self.private, &self.declaration);
        let marker = self.phantom().unwrap_or_else(|| quote!(#private::PhantomData<()>));
        let vacant = self.has_vacancy(slot).then(|| quote!(__Vacant(#marker_attributes #marker)));
        quote!(enum #name #declaration { #(#variants)* #vacant })
    }
}
