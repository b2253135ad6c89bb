//! The values that `keep component`s hold.
//!
//! The user's derives handle a struct with an option for each, so serde's attributes work there. Its keys cannot say
//! whose a value is, nor can `null` say whether there is one. So a save puts the state's name before the key of
//! each value that is there, and the code here changes the keys on their way out and in.

mod keys;
mod load;
mod save;

pub(super) use load::{HeldDeserializer, Tally};
pub(super) use save::HeldSerializer;

/// A component that can hold a value.
pub struct Component {
    /// Its name in the machine.
    pub name: &'static str,
    /// The key that the derive writes.
    pub saved_key: &'static str,
    /// The key that the derive reads.
    pub loaded_key: &'static str,
    /// Its key while it holds nothing.
    pub empty_key: &'static str,
    /// Its key while it holds a value: the name of its state, a dot, and the key above.
    pub full_key: &'static str,
    /// The keys that it could have had, with or without namesakes, and under each name of its state.
    pub former_keys: &'static [&'static str],
    /// The names of its state.
    pub owners: &'static [&'static str],
    /// Whether a function of the user's reads the option, and so decides what `null` means.
    pub has_own_reader: bool,
    /// Whether it is a `keep component`. The others hold only what a `push` took off.
    pub is_kept: bool,
    /// Whether `#[serde(default)]` says that it is new.
    pub is_new: bool,
}
