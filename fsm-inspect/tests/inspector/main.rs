//! The inspector as a game and a page use it. `scripts/inspector` tests the page itself, in a browser.

#[cfg(feature = "bevy")]
mod bevy;
#[cfg(feature = "serve")]
mod control;
mod identity;
mod layout;
mod notes;
mod reading;
#[cfg(feature = "serve")]
mod server;
mod values;
