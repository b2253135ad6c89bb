//! The types that hold the states: `FrogState`, `FrogMachine`, each state's fields, and the slots.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::Class;
use super::layout::{SlotId, TOP};
use super::saves::is_serde;
use crate::codegen::{Generator, Output, docs_or, is_doc, is_lint_level, lint_levels, name_enum, number, ours};
use crate::lists::{Append, Convert, Gather};
use crate::model::{Field, ROOT, StateId};
use crate::rust::{Attribute, Kind, Meta};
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
        output
            .types
            .add(self.model.state_ids().filtered(|state| self.has_fields(*state)).mapped(|s| self.fields_struct(s)));
        for slot in self.slot_ids() {
            let derives = self.derives(&BY_HAND);
            let definition =
                self.slot_enum(slot, &self.slot_type(slot), self.unreflected(), |state| self.variant_parts(state));
            output.types.push(code!(#derives #definition));
        }
    }

    /// The derives that reach the types that hold the states, but for those that the type implements by hand.
    pub(super) fn derives(&self, except: &[&str]) -> TokenStream {
        let is_wanted = |path: &&Meta| !except.iter().any(|name| path.last == name);
        let paths = self.model.derives.iter().filtered(is_wanted).list();
        let serde = self.shared_serde_options(except);
        if paths.is_empty() { TokenStream::new() } else { code!(#[derive(#(#paths),*)] #serde) }
    }

    fn state_enum(&self, output: &mut Output) {
        let (model, ty) = (self.model, &self.state_type);
        let vis = &self.vis;
        let machine = name_of(&model.owner.name);
        let variants = model.states[1..].iter().mapped(|state| {
            let docs = docs_or(&state.attrs, || format!("The state `{}`.", name_of(&state.name)));
            let is_passed_on =
                |attr: &&Attribute| !is_doc(attr) && !is_lint_level(attr) && !attr.is("derive") && !is_serde(attr);
            let serde = self.serde_name_options(state);
            let attrs = state.attrs.iter().filtered(is_passed_on);
            let name = ours(&state.name);
            code!(#docs #(#attrs)* #serde #name)
        });
        let doc = format!("The states of [`{machine}`], by name.");
        let derives = name_enum::derives();
        let more = self.derives(&name_enum::DERIVES);
        output.types.push(code!(#[doc = #doc] #derives #more #vis enum #ty { #(#variants),* }));

        let names = model.states[1..].iter().mapped(|state| &state.name);
        let items = self.name_items(ty, &names, "state", &code!(self as __fsm::usize));
        let display = Generator::display_by_name(ty);
        let nodes = self.chart_states();
        output.impls.add(code! {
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
        let queue = number(self.model.queue);
        let remembered = number(self.layout.remembered.len());
        let parts = [
            ("active", Some(self.applied(&self.slot_type(TOP)))),
            ("clock", self.model.states[ROOT].has_clock.then(|| self.clock_type(ROOT))),
            ("history", self.has_history().then(|| code!([#private::Option<#state>; #remembered]))),
            ("kept", self.keeps_in(TOP).then(|| self.applied(&self.kept_type(ROOT)))),
            ("start_in", self.start_in_type()),
            ("held", self.held_type()),
            ("synced", self.synced_type()),
            ("queue", Some(code!(#private::QueueOf<#state, #arguments, #event, #time, #queue>))),
        ];
        let mut present = Vec::new();
        for (name, ty) in &parts {
            present.add(ty.clone().map(|ty| MachinePart { name: format_ident!("{name}"), ty }));
        }
        present
    }

    /// A new `FrogMachine`, in the states that `active` builds.
    pub(super) fn new_machine(&self, active: &TokenStream, start_in: &TokenStream) -> TokenStream {
        let name = self.type_name("Machine");
        let remembered = number(self.layout.remembered.len());
        let parts = self.machine_parts().into_iter().mapped(|MachinePart { name, .. }| {
            let value = match &*name.to_string() {
                "active" => active.clone(),
                "history" => code!([__fsm::None; #remembered]),
                "kept" => code!(__kept),
                "start_in" => self.convert_start_in(start_in),
                "queue" => code!(__fsm::Queue::new(false)),
                _ => code!(__fsm::Default::default()),
            };
            code!(#name: #value)
        });
        let kept = self.nothing_kept();
        code!({
            #kept
            #name { #(#parts),* }
        })
    }

    fn machine_struct(&self, output: &mut Output) {
        let vis = &self.vis;
        let name = self.type_name("Machine");
        let declaration = &self.declaration;
        let doc = format!("The active states of a [`{}`], with their fields.", name_of(&self.model.owner.name));
        let (stand_in, unsaved) = self.serde_stand_in().unzip();
        let parts = self.machine_parts().into_iter().mapped(|MachinePart { name, ty }| {
            // Bevy cannot clone an array by reflection.
            let clone = self.model.derive("Reflect").filter(|_| name == "history").map(|_| code!(#[reflect(clone)]));
            code!(#clone #unsaved #name: #ty)
        });
        let derives = self.derives(&BY_HAND);
        output.types.push(code!(#[doc = #doc] #derives #stand_in #vis struct #name #declaration { #(#parts),* }));
    }

    pub(super) fn has_history(&self) -> bool {
        !self.layout.remembered.is_empty()
    }

    pub(super) fn time_type(&self) -> TokenStream {
        let private = &self.private;
        self.model.time.clone().unwrap_or_else(|| code!(#private::Never))
    }

    pub(super) fn clock_type(&self, state: StateId) -> TokenStream {
        let private = &self.private;
        let time = self.time_type();
        let timers = number(self.model.timers_of(state).count());
        code!(#private::TimerOf<#time, #timers>)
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
        let used = words(fields.mapped(|field| field.ty.clone()).gather());
        let generics = &self.model.owner.generics;
        generics.parameters.iter().any(|p| p.kind != Kind::Const && !used.has(&name_of(&p.name))).then_some(phantom)
    }

    fn fields_struct(&self, id: StateId) -> TokenStream {
        let state = &self.model.states[id];
        let vis = &self.vis;
        let name = self.fields_type(id);
        let declaration = &self.declaration;
        let fields = state.fields.iter().mapped(|field| {
            let (attrs, Field { vis, name, .. }, ty) =
                (self.field_attributes(id, field), field, self.field_type(field));
            code!(#(#attrs)* #vis #name: #ty,)
        });
        let marker = self.marker_field(id, state.fields.iter());
        let doc = format!("The fields of the state `{}`.", name_of(&state.name));
        let own_derives = state.attrs.iter().filtered(|attr| attr.is("derive"));
        let derives = self.derives_in(id, &[]);
        let serde = self.serde_struct_options(id, true);
        let lints = self.lints_in(id);
        code! {
            #[doc = #doc] #lints #derives #(#own_derives)* #serde
            #vis struct #name #declaration { #(#fields)* #marker }
        }
    }

    /// A private struct of some of a state's fields, which are saved and reflected as they are in the state.
    pub(super) fn partial_struct(&self, id: StateId, name: &Ident, fields: &[&Field]) -> TokenStream {
        let members = fields.iter().mapped(|field| {
            let is_derived = |attr: &Attribute| {
                (is_serde(attr) && self.uses_serde_in(id))
                    || (attr.is("reflect") && self.model.derive("Reflect").is_some())
            };
            let attrs = self.field_attributes(id, field).into_iter().filtered(is_derived);
            let lints = lint_levels(&field.attrs);
            let name = ours(&field.name);
            let ty = self.field_type(field);
            code!(#lints #(#attrs)* #name: #ty,)
        });
        let marker = self.marker_field(id, fields.iter().copied());
        let declaration = &self.declaration;
        let derives = self.derives_in(id, &["Debug"]);
        let serde = self.serde_struct_options(id, false);
        code!(#derives #serde struct #name #declaration { #(#members)* #marker })
    }

    fn marker_field<'f>(&self, state: StateId, fields: impl Iterator<Item = &'f Field>) -> Option<TokenStream> {
        let phantom = self.marker_for(fields)?;
        let attrs = self.marker_attributes(state);
        Some(code!(#attrs __marker: #phantom))
    }

    /// Hides the marker in a struct of `state` from whatever lists its fields.
    pub(super) fn marker_attributes(&self, state: StateId) -> TokenStream {
        let serde = self.uses_serde_in(state).then(|| code!(#[serde(skip)]));
        let reflect = self.unreflected();
        code!(#serde #reflect)
    }

    /// The fields of `state`, each with the value that `value` gives it.
    pub(super) fn new_fields(&self, state: StateId, value: impl Fn(&Field) -> TokenStream) -> TokenStream {
        let name = self.fields_type(state);
        let fields = &self.model.states[state].fields;
        let names = fields.iter().mapped(|field| ours(&field.name));
        let values = fields.iter().mapped(value);
        let marker = self.marker_for(fields.iter()).map(|_| code!(__marker: __fsm::PhantomData));
        code!(#name { #(#names: #values,)* #marker })
    }

    /// The lint levels written on `state` and the states around it.
    pub(super) fn lints_in(&self, state: StateId) -> TokenStream {
        let around = self.model.outwards(state).list();
        around.iter().rev().mapped(|state| lint_levels(&self.model.states[*state].attrs)).gather()
    }

    /// The names and types of what the variant of `state` holds.
    pub(super) fn variant_parts(&self, state: StateId) -> Vec<(Ident, TokenStream)> {
        let fields = self.has_fields(state).then(|| (format_ident!("fields"), self.applied(&self.fields_type(state))));
        let clock = self.has_clock(state).then(|| (format_ident!("clock"), self.clock_type(state)));
        let inner = self.layout.inner[state]
            .iter()
            .mapped(|slot| (self.slot_field(*slot), self.applied(&self.slot_type(*slot))));
        fields.into_iter().chain(clock).chain(inner).list()
    }

    /// Whether the enum of `slot` has the variant `__Vacant`, which uses the generics and stands in during a move.
    pub(super) fn has_vacancy(&self, slot: SlotId) -> bool {
        self.keeps_in(slot) || self.phantom().is_some()
    }

    /// The arm that a `match` on every state of `slot` may need as well.
    pub(super) fn vacant_arm(&self, slot: SlotId) -> Option<TokenStream> {
        self.has_vacancy(slot).then(|| code!(_ => __fsm::not_active(),))
    }

    pub(super) fn slot_enum(
        &self,
        slot: SlotId,
        name: &Ident,
        marker_attributes: Option<TokenStream>,
        parts: impl Fn(StateId) -> Vec<(Ident, TokenStream)>,
    ) -> TokenStream {
        let variants = self.layout.slots[slot].states.iter().mapped(|state| {
            let name = ours(&self.model.states[*state].name);
            let parts = parts(*state);
            let names = parts.iter().mapped(|part| &part.0);
            let types = parts.iter().mapped(|part| &part.1);
            if parts.is_empty() { code!(#name,) } else { code!(#name { #(#names: #types),* },) }
        });
        let (private, declaration) = (&self.private, &self.declaration);
        let marker = self.phantom().unwrap_or_else(|| code!(#private::PhantomData<()>));
        let vacant = self.has_vacancy(slot).then(|| code!(__Vacant(#marker_attributes #marker)));
        code!(enum #name #declaration { #(#variants)* #vacant })
    }
}
