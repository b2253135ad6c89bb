//! The one walk over what a machine stores. `Debug`, saves and tools all follow it, in the runtime's `view`.

mod show;
pub mod values;
mod walk;

use quote::quote;

use crate::emit::Output;
use crate::lower::class::Class;

pub fn emit(class: &Class, output: &mut Output) {
    let model = class.model;
    let is_saved = model.options.serde && model.derive("Serialize").is_some();
    if !is_saved && !model.options.inspect && model.derive("Debug").is_none() {
        return;
    }
    output.impls.extend(quote! { use __fsm::view::{self as __view, Part as __Part}; });
    output.impls.extend([values::definition(class), walk::impls(class), show::impls(class)]);
}
