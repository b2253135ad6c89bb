//! Whether a state can be entered from where it is named, and with the arguments given.

use proc_macro2::{Ident, TokenStream};
use syn::{Error, Result};

use super::{Model, StateId};
use crate::mistakes::unknown;
use crate::syntax;
use crate::text::text;

impl Model {
    pub(super) fn known_state(&self, name: &Ident) -> Result<StateId> {
        let known = self.state_ids().map(|state| &self.states[state].name);
        self.state_named(name).ok_or_else(|| unknown("state", name, known))
    }

    /// Whether `target` is the word `pop`, and not a state of that name.
    pub(super) fn is_pop(&self, target: &syntax::Target) -> bool {
        let syntax::Target { push: None, name, arguments: None, reenter: None, history: None } = target else {
            return false;
        };
        name == "pop" && self.state_named(name).is_none()
    }

    /// Checks a target that is named in `source`.
    pub(super) fn check_target(
        &self,
        source: StateId,
        (target, name): (StateId, &Ident),
        arguments: &[TokenStream],
        reenter: bool,
    ) -> Result<()> {
        let state = &self.states[target];
        let declared = state.arguments().count();
        if let Some(extra) = arguments.get(declared) {
            let takes = match declared {
                0 => "no arguments".to_owned(),
                1 => "1 argument".to_owned(),
                _ => format!("{declared} arguments"),
            };
            return Err(Error::new_spanned(extra, format!("`{name}` takes {takes}: remove this one")));
        }
        if arguments.iter().any(TokenStream::is_empty) {
            return Err(Error::new(name.span(), format!("an argument of `{name}` is missing before a comma")));
        }
        if let Some(missing) = state.arguments().skip(arguments.len()).find(|argument| argument.value.is_none()) {
            let argument = &missing.name;
            let ty = text(&missing.ty);
            let message =
                format!("`{name}` needs its argument `{argument}: {ty}`: write `{name}(..)`, or give it a default");
            return Err(Error::new(name.span(), message));
        }
        let stays = if reenter { self.reenter_domain(source, target) } else { self.common_ancestor(source, target) };
        let is_on_the_way = |outer: StateId| outer != target && !self.contains(outer, stays);
        let needs_arguments =
            |outer: &StateId| is_on_the_way(*outer) && self.states[*outer].required_argument().is_some();
        let Some(parent) = self.outwards(target).find(needs_arguments) else {
            return Ok(());
        };
        let parent = &self.states[parent].name;
        let message = format!(
            "the way to `{name}` enters `{parent}`, which needs arguments: go to `{parent}(..)`, or give them defaults"
        );
        Err(Error::new(name.span(), message))
    }
}
