//! What machines do, one module for each feature.

mod borrows;
mod buffers;
mod building;
mod changes;
mod components;
mod context;
mod copies_in_steps;
mod diagrams;
mod events;
mod fields;
mod frame_rates;
mod large;
mod methods;
mod mixins;
mod panics;
mod receivers;
mod regions;
mod rust_syntax;
mod saves;
mod sequences;
mod settling;
mod shortcuts;
mod stacks;
mod steps;
mod tables;
mod time;

/// The message of the panic that `code` must end in.
fn panic_message<T>(code: impl FnOnce() -> T) -> String {
    let payload = std::panic::catch_unwind(std::panic::AssertUnwindSafe(code)).err().expect("a panic");
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    owned.or(payload.downcast_ref::<&str>().copied()).expect("a message").to_owned()
}
