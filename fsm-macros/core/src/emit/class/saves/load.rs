//! `Deserialize` for the machine.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::bounds::serde_impl;
use super::build;
use super::draft::{self, member};
use crate::emit::spelling::number;
use crate::lower::class::Direction::Load;
use crate::lower::class::{Class, Value};
use crate::tokens::as_generated;

/// How many more timers than the whole machine has now a save may have running.
const SPARE_TIMERS: usize = 32;

pub fn impls(class: &Class) -> TokenStream {
    let Class { model, names, saves, values, .. } = class;
    let (draft, empty_draft) = draft::draft(class);
    let Moves { definition: moves, empty: no_moves, statements: put_moved } = Moves::new(class);
    let timers = saves.timers.len();
    let saved_timers = if timers == 0 { 0 } else { timers + SPARE_TIMERS };
    let notes = saves.kept.len() + saves.held.len() + values.locals.iter().map(Vec::len).sum::<usize>();
    let room = [model.states.len(), timers, saved_timers, notes].map(number);
    let deserialize = quote! {
        fn deserialize<__D: __saves::Deserializer<'__de>>(__from: __D) -> __fsm::Result<Self, __D::Error> {
            __saves::load_machine::<_, _, _, _, #(#room),*>(#empty_draft, #no_moves, __from, |__draft, __moves, __loaded| {
                #put_moved
                __draft.build(__loaded)
            })
        }
    };
    let deserialize = serde_impl(class, Load, &quote!(Deserialize<'__de>), &names.machine_type(), &deserialize);
    let build = build::methods(class);
    quote!(#draft #build #moves #deserialize)
}

/// `__Moves`, which has an `Option` for each kept field that may have come from another state.
struct Moves {
    definition: TokenStream,
    empty: TokenStream,
    /// These put each value that has moved among the fields of its new state.
    statements: TokenStream,
}

impl Moves {
    fn new(class: &Class) -> Self {
        let Class { model, names, saves, .. } = class;
        let movable = saves.kept.iter().enumerate().filter(|(_, kept)| kept.can_move);
        let mut types = Vec::new();
        let mut arms = Vec::new();
        let mut statements = TokenStream::new();
        for (own, (position, kept)) in (0..).map(number).zip(movable) {
            let field = &model.states[kept.state].fields[kept.position];
            let name = as_generated(&field.name);
            let [in_state, put_away] = [Value::Fields, Value::Kept].map(|value| member(class, value(kept.state)));
            types.push(names.without_self(&field.ty));
            arms.push(quote!(#position => __saves::put(&mut self.#own, __from)));
            statements.extend(quote! {
                match (__moves.#own.take().filter(|_| __loaded.has_moved(#position)), &mut __draft.#in_state, &mut __draft.#put_away) {
                    (__fsm::Some(__value), __fsm::Some(__fields), _) => __fields.#name = __value,
                    (__fsm::Some(__value), _, __fsm::Some(__fields)) => __fields.#name = __value,
                    _ => {}
                }
            });
        }
        let Some(read) = draft::reader(&quote!(read), &quote!(__fsm::usize), &arms) else {
            return Self { definition: TokenStream::new(), empty: quote!(()), statements };
        };
        let (definition, empty) = draft::options(class, "__Moves", &types);
        let implementation =
            serde_impl(class, Load, &quote!(Moves<'__de>), &names.applied(&format_ident!("__Moves")), &read);
        Self { definition: quote!(#definition #implementation), empty, statements }
    }
}
