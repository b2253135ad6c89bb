//! `sync`, `resync` and `detach`.

use proc_macro2::TokenStream;

use super::Class;
use crate::codegen::Output;
use crate::model::StateId;

impl Class<'_> {
    /// The type of the machine's `held`: a struct with an `Option` for each `keep component`.
    pub(super) fn held_type(&self) -> Option<TokenStream> {
        None
    }

    /// The type of the machine's `synced`: the record of the last `sync`.
    pub(super) fn synced_type(&self) -> Option<TokenStream> {
        None
    }

    /// Notes that `state` has been entered, so that the providers declared in it count as new.
    pub(super) fn renew_providers(&self, _state: StateId) -> Option<TokenStream> {
        None
    }

    pub(super) fn components(&self, _output: &mut Output, _items: &mut TokenStream) {}
}
