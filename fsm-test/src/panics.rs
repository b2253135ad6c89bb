//! Catches the panics of the user's code without printing them. Shortening a failure repeats one many times.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Display};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

#[derive(Clone)]
pub struct Panic {
    pub message: String,
    /// `None` if the test has replaced the panic hook since.
    pub location: Option<String>,
}

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static LOCATION: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Puts a hook before the one that is there. Other threads, and other panics of this one, print as they did.
pub fn install_hook() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if IS_CATCHING.get() { LOCATION.set(info.location().map(ToString::to_string)) } else { earlier(info) }
        }));
    });
}

pub fn catch<R>(code: impl FnOnce() -> R) -> Result<R, Panic> {
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    IS_CATCHING.set(was_catching);
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Panic { message: text.unwrap_or("a value that is no text").to_owned(), location: LOCATION.take() }
    })
}

impl Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(location) => write!(f, "a panic at {location}: {}", self.message),
            None => write!(f, "a panic: {}", self.message),
        }
    }
}
