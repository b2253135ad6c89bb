//! Lowered data to code. Nothing here can fail or decides anything, and each file emits one thing.
//!
//! Types stand beside the user's. Every `impl` is inside one `const _`, where `__fsm` names the runtime's hidden
//! module. Variables that the user's code could see start with `__`.

mod chart;
mod class;
mod docs;
mod editor;
mod events;
mod hosting;
mod name_enum;
mod source;
mod spelling;
mod table;

use proc_macro2::TokenStream;
use quote::quote;

use crate::lower::Names;
use crate::lower::class::Class;
use crate::lower::source::Source;
use crate::lower::table::Table;
use spelling::lint_levels;

/// The parts of an expansion.
#[derive(Default)]
struct Output {
    types: Vec<TokenStream>,
    impls: TokenStream,
    /// Types that an editor's marker can change. They come last, so that they do not move the user's code.
    late_types: Vec<TokenStream>,
}

/// `stateful!`, or the derive on a struct.
pub fn class(class: &Class, source: Option<&Source>, has_errors: bool) -> TokenStream {
    assemble(class.names, source, has_errors, |output| class::emit(class, has_errors, output))
}

/// The derive on an enum.
pub fn table(table: &Table, source: Option<&Source>, has_errors: bool) -> TokenStream {
    assemble(table.names, source.filter(|_| table.gets_impls), has_errors, |output| table::emit(table, output))
}

fn assemble(
    names: &Names,
    source: Option<&Source>,
    has_errors: bool,
    emit_form: impl FnOnce(&mut Output),
) -> TokenStream {
    let mut output = Output::default();
    events::event_enum(names, &mut output);
    emit_form(&mut output);
    let Output { types, impls, late_types } = output;
    let private = &names.private;
    let mentions = editor::mentions(names);
    // This comes last because it changes with every edit, and an editor wants the rest to stay put.
    let inspect = source.map(|source| source::inspect(names, source));
    let lints = if has_errors { quote!(#[allow(warnings, unused)]) } else { lint_levels(&names.model.owner.attrs) };
    quote! {
        #(#lints #types)*
        #lints
        const _: () = {
            use #private as __fsm;
            #impls
            #mentions
            #inspect
        };
        #(#lints #late_types)*
    }
}
