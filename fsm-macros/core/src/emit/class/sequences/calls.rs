//! The names and signatures of the methods that run a sequence, and the calls of them.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::class::context;
use crate::lower::class::Class;
use crate::model::{Sequence, SequenceId};
use crate::passes::sequences::names;

pub fn stretch_method(id: SequenceId) -> Ident {
    format_ident!("__run_sequence_{id}")
}

pub fn cancel_method(id: SequenceId) -> Ident {
    format_ident!("__cancel_sequence_{id}")
}

/// The statement that runs the next stretch of the sequence `id`, with `__dt`, `__cx` and `__cue`.
pub fn call(class: &Class, id: SequenceId, this: &Ident, arguments: &TokenStream) -> TokenStream {
    let method = stretch_method(id);
    let cue = class.sequences.takes_cue[id].then(|| quote!(, __cue));
    quote!(#this.#method(#arguments, __cx #cue);)
}

/// Whether the named sequence `id` has more to do, given an `Option` of its `frame`.
pub fn is_running(class: &Class, id: SequenceId, frame: &TokenStream) -> TokenStream {
    let Sequence { frame: ty, result, .. } = &class.model.sequences[id];
    match result {
        Some(_) => quote!(!::core::matches!(#frame, __fsm::None | __fsm::Some(#ty::End { .. }))),
        None => quote!(::core::matches!(#frame, __fsm::Some(_))),
    }
}

/// The statement that moves the result of the named sequence `id` from an `Option` of its `frame` to `holder`.
pub fn take_result(class: &Class, id: SequenceId, frame: &TokenStream, holder: &Ident) -> TokenStream {
    let ty = &class.model.sequences[id].frame;
    quote!(if let __fsm::Some(#ty::End { result }) = #frame { #holder = __fsm::Some(result); })
}

/// The statement that drops an `Option` of a frame of the sequence `id`, after its open `defer`s.
pub fn drop_frame(class: &Class, id: SequenceId, this: &Ident, frame: &TokenStream) -> TokenStream {
    let method = cancel_method(id);
    if class.model.sequences[id].has_defers {
        quote!(#this.#method(#frame, __cx);)
    } else {
        quote!(__fsm::release(#frame);)
    }
}

/// Those of the method that runs a stretch, after `self`.
pub fn parameters(class: &Class, id: SequenceId) -> TokenStream {
    let names = class.names;
    let frame = names.applied(&class.model.sequences[id].frame);
    let time = &names.time_type;
    let event = &names.event_type;
    let context = context::wrapper_type(class);
    let cue = class.sequences.takes_cue[id].then(|| quote!(__cue: &mut __fsm::Cue,));
    quote! {
        mut __next: __fsm::Progress<'_, #frame, #time>,
        __dt: #time,
        __event: &mut __fsm::Option<#event>,
        __cx: &mut #context,
        #cue
    }
}

/// The type that it returns, which is also its value.
pub fn returned(sequence: &Sequence) -> Option<TokenStream> {
    names::returned(sequence.has_defers, sequence.result.is_some())
}
