//! `__Draft`, which has an `Option` for each of the user's values, for each sequence's frame, and for a buffer.

use std::collections::BTreeMap;

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::bounds::{covered, serde_impl};
use crate::emit::class::attributes::{initial_value, standalone_initialiser};
use crate::emit::class::types;
use crate::emit::class::view::values::type_of;
use crate::emit::spelling::number;
use crate::lower::class::Direction::Load;
use crate::lower::class::saves::LocalOptions;
use crate::lower::class::{Class, Part, Value};
use crate::model::{ROOT, SequenceId, StateId, Stop, called_field};

pub fn draft_type(class: &Class) -> TokenStream {
    class.names.applied(&format_ident!("__Draft"))
}

/// The draft's member for `value`.
pub fn member(class: &Class, value: Value) -> Literal {
    number(class.values.position(value))
}

/// The draft's member for a sequence's frame.
pub fn frame_member(class: &Class, sequence: SequenceId) -> Literal {
    number(class.values.all.len() + sequence)
}

/// The draft's member for the buffered events.
pub fn buffer_member(class: &Class) -> Literal {
    number(class.values.all.len() + class.model.sequences.len())
}

/// The draft's members for what an arm waits for, and for its frame.
fn arm_members(class: &Class, arm: usize) -> (Literal, Literal) {
    let first = class.values.all.len() + class.model.sequences.len() + usize::from(class.model.has_buffer()) + 2 * arm;
    (number(first), number(first + 1))
}

fn arm_types<'c>(class: &'c Class) -> impl Iterator<Item = TokenStream> + 'c {
    let time = &class.names.time_type;
    class.values.arms.iter().flat_map(move |arm| {
        let frame = arm.callee.map(|callee| class.names.applied(&class.model.sequences[callee].frame));
        [quote!(__fsm::Awaited<#time>), frame.unwrap_or_else(|| quote!(()))]
    })
}

fn arms(class: &Class) -> Option<TokenStream> {
    let arms = class.values.arms.iter().enumerate();
    let numbers = 0..class.values.arms.len();
    let awaited = numbers.clone().map(|arm| arm_members(class, arm).0);
    let holds = arms.filter_map(|(number, arm)| {
        let called = frame_member(class, arm.callee?);
        let (_, frame) = arm_members(class, number);
        Some(quote!(#number => self.#frame = self.#called.take(),))
    });
    let time = &class.names.time_type;
    (!numbers.is_empty()).then(|| {
        quote! {
            fn arm(&mut self, __key: __fsm::usize) -> &mut __fsm::Option<__fsm::Awaited<#time>> {
                match __key { #(#numbers => &mut self.#awaited,)* _ => __fsm::not_active() }
            }
            fn hold_arm(&mut self, __key: __fsm::usize) { match __key { #(#holds)* _ => {} } }
        }
    })
}

/// A struct of options, and an expression for an empty one.
pub fn options(class: &Class, name: &str, types: &[TokenStream]) -> (TokenStream, TokenStream) {
    let names = class.names;
    let name = format_ident!("{name}");
    let generics = &class.model.owner.generics;
    let parameters = names.without_self(generics);
    let clause = names.without_self(&generics.where_clause);
    let machine = names.machine_type();
    let path = names.turbofish(&name);
    let nothing = types.iter().map(|_| quote!(__fsm::None));
    let definition = quote!(struct #name #parameters(#(__fsm::Option<#types>,)* __fsm::PhantomData<#machine>) #clause;);
    (definition, quote!(#path(#(#nothing,)* __fsm::PhantomData)))
}

/// The draft's definition with its `impl`, and an expression for an empty one.
pub fn draft(class: &Class) -> (TokenStream, TokenStream) {
    let Class { model, names, values, .. } = class;
    let frames = model.sequences.iter().map(|sequence| names.applied(&sequence.frame));
    let buffer = model.has_buffer().then(|| types::part_type(class, ROOT, Part::Buffered));
    let types: Vec<_> = values
        .all
        .iter()
        .map(|value| type_of(class, *value))
        .chain(frames)
        .chain(buffer)
        .chain(arm_types(class))
        .collect();
    let (definition, empty) = options(class, "__Draft", &types);
    let state = &names.state_type;
    let methods = [
        read(class),
        keep_event(class),
        initialise(class),
        read_local(class),
        default_local(class),
        make_frame(class),
        arms(class),
    ];
    let items = quote!(type State = #state; #(#methods)*);
    let implementation = serde_impl(class, Load, &quote!(Draft<'__de>), &draft_type(class), &items);
    (quote!(#definition #implementation), empty)
}

/// A method that reads from `__from` by one of the `arms` of a `match` on its `key`, if there are any.
pub fn reader(name: &TokenStream, key: &TokenStream, arms: &[TokenStream]) -> Option<TokenStream> {
    (!arms.is_empty()).then(|| {
        quote! {
            fn #name<__D: __saves::Deserializer<'__de>>(&mut self, __key: #key, __from: __D) -> __fsm::Result<(), __D::Error> {
                match __key { #(#arms,)* _ => __fsm::not_active() }
            }
        }
    })
}

/// A method that fills a member by one of the `arms`, and says whether it had one.
fn filler(name: &TokenStream, arms: impl Iterator<Item = TokenStream>) -> Option<TokenStream> {
    let arms: Vec<_> = arms.collect();
    (!arms.is_empty()).then(|| {
        quote!(fn #name(&mut self, __key: __fsm::usize) -> __fsm::bool {
            match __key { #(#arms,)* _ => return false }
            true
        })
    })
}

fn read(class: &Class) -> Option<TokenStream> {
    let mut places = Vec::new();
    let mut arms = BTreeMap::<_, Vec<_>>::new();
    for (position, value, _) in covered(class, Load) {
        let (method, place) = match value {
            Value::Fields(state) => ("read", quote!(Fields(#state))),
            Value::Kept(state) => ("read", quote!(Kept(#state))),
            Value::Held => ("read_held", quote!(Held)),
            Value::Arguments(state) => ("read_payload", quote!(Arguments(#state))),
            Value::Event => ("read_payload", quote!(Event)),
            Value::Local(..) => continue,
        };
        let member = number(position);
        arms.entry(method).or_default().push(quote!(__saves::Place::#place => __saves::put(&mut self.#member, __from)));
        places.push(place);
    }
    let readers = arms.iter().map(|(method, arms)| {
        let name = format_ident!("{method}");
        reader(&quote!(#name), &quote!(__saves::Place), arms)
    });
    (!places.is_empty()).then(|| {
        quote! {
            #[allow(clippy::unnested_or_patterns)]
            fn has(__place: __saves::Place) -> __fsm::bool { ::core::matches!(__place, #(__saves::Place::#places)|*) }
            #(#readers)*
        }
    })
}

fn keep_event(class: &Class) -> Option<TokenStream> {
    let buffer = buffer_member(class);
    let event = member(class, Value::Event);
    let time = quote!(__saves::Exact<<Self::State as __saves::Saved>::Time>);
    class.model.has_buffer().then(|| {
        quote!(fn keep_event(&mut self, __left: __fsm::Option<#time>) -> __fsm::Result<(), __fsm::usize> {
            __saves::Events::keep(self.#buffer.get_or_insert_default(), __fsm::take(&mut self.#event), __left)
        })
    })
}

fn initialise(class: &Class) -> Option<TokenStream> {
    let Class { model, names, .. } = class;
    let can_start = |state: &StateId| {
        let fields = &model.states[*state].fields;
        model.is_entered_by_default(*state)
            && !fields.is_empty()
            && fields.iter().all(|field| standalone_initialiser(class, field).is_some())
    };
    let owner = names.owner_path();
    let arms = model.state_ids().filter(can_start).map(|state| {
        let fields = types::new_fields(class, state, |field| {
            let function = initial_value(class, state, field);
            quote!(#owner::#function())
        });
        let member = member(class, Value::Fields(state));
        quote!(#state => self.#member = __fsm::Some(#fields))
    });
    filler(&quote!(initialise), arms)
}

/// The locals that are loaded, each with its number in the runtime and its member.
fn locals<'c>(class: &'c Class) -> impl Iterator<Item = (usize, Literal, LocalOptions)> + 'c {
    covered(class, Load).filter_map(|(position, value, options)| {
        let Value::Local(sequence, local) = value else { return None };
        Some((class.values.local_number(sequence, local), number(position), options?))
    })
}

fn read_local(class: &Class) -> Option<TokenStream> {
    let arms = locals(class).map(|(local, member, options)| match options.with {
        Some(module) => quote!(#local => #module::deserialize(__from).map(|__it| self.#member = __fsm::Some(__it))),
        None => quote!(#local => __saves::put(&mut self.#member, __from)),
    });
    reader(&quote!(read_local), &quote!(__fsm::usize), &arms.collect::<Vec<_>>())
}

fn default_of(options: &LocalOptions) -> Option<TokenStream> {
    let function = options.default.as_ref()?;
    Some(function.as_ref().map_or(quote!(__fsm::Default::default()), |function| quote!(#function())))
}

fn default_local(class: &Class) -> Option<TokenStream> {
    let arms = locals(class).filter_map(|(local, member, options)| {
        default_of(&options).map(|default| quote!(#local => self.#member = __fsm::Some(#default)))
    });
    filler(&quote!(default_local), arms)
}

fn make_frame(class: &Class) -> Option<TokenStream> {
    let sequences = &class.saves.loaded.sequences;
    let arms = sequences.iter().map(|&id| {
        let member = frame_member(class, id);
        let frames = class.model.sequences[id].stops().map(|stop| frame(class, id, &stop));
        let positions = (0..).map(number);
        quote!(#id => self.#member = __fsm::Some(match __stop {
            #(#positions => #frames,)*
            _ => return self.#member = __fsm::None,
        }),)
    });
    (!sequences.is_empty()).then(|| {
        quote!(fn make_frame(&mut self, __sequence: __fsm::usize, __stop: __fsm::usize) {
            match __sequence { #(#arms)* _ => {} }
        })
    })
}

/// The frame at `stop`, of what the draft has for it.
fn frame(class: &Class, id: SequenceId, stop: &Stop) -> TokenStream {
    let fields = stop.stored.iter().map(|local| &local.field);
    let values = stop.stored.iter().map(|local| {
        let options = LocalOptions::of(local);
        let member = member(class, Value::Local(id, class.values.position_of(id, local)));
        default_of(&options).filter(|_| options.is_skipped).unwrap_or_else(|| quote!(__fsm::take(&mut self.#member)))
    });
    let called = stop.called.map(|callee| {
        let field = called_field();
        let member = frame_member(class, callee);
        quote!(#field: self.#member.take())
    });
    let arms =
        class.model.held_arms(&class.model.sequences[id], stop).into_iter().enumerate().map(|(position, arm)| {
            let (awaited, frame) = arm_members(class, class.values.arm_number(id, stop, position));
            let awaited = quote!(__fsm::take(&mut self.#awaited));
            let field = arm.field;
            match arm.wait.callee {
                Some(_) => quote!(#field: __fsm::Sequence { frame: self.#frame.take(), awaited: #awaited },),
                None => quote!(#field: #awaited,),
            }
        });
    let ty = &class.model.sequences[id].frame;
    let variant = &stop.variant;
    quote!(#ty::#variant { #(#fields: #values,)* #(#arms)* #called })
}
