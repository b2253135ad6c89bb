//! `init`, `on_enter`, `on_exit`, `on_transition`, `on_suspend` and `on_resume`.

use proc_macro2::Ident;
use strsim::osa_distance;
use syn::{Error, PatType, Result, ReturnType, Signature};

use super::code::RequestMode;
use super::resolve::Resolver;
use super::{Function, Model, ROOT, StateId};
use crate::attributes::MetaExt;
use crate::mistakes::list;
use crate::signatures::{Passing, SignatureExt, parameter_name};
use crate::syntax;
use crate::text::text;
use crate::tokens::name_of;

pub struct Hook {
    pub kind: HookKind,
    pub function: Function,
    /// `None` if the signature is wrong, so that it cannot be called.
    pub parameters: Option<Vec<HookParameter>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum HookKind {
    Init,
    Enter,
    Exit,
    Transition,
    Suspend,
    Resume,
}

#[derive(Clone, Copy, PartialEq)]
pub enum HookParameter {
    From,
    To,
    /// This part of the context.
    Context(usize),
}

impl HookKind {
    const ALL: [Self; 6] = [Self::Init, Self::Enter, Self::Exit, Self::Transition, Self::Suspend, Self::Resume];

    fn name(self) -> &'static str {
        match self {
            Self::Init => "init",
            Self::Enter => "on_enter",
            Self::Exit => "on_exit",
            Self::Transition => "on_transition",
            Self::Suspend => "on_suspend",
            Self::Resume => "on_resume",
        }
    }

    fn own_parameters(self) -> &'static [(&'static str, HookParameter)] {
        match self {
            Self::Init | Self::Suspend | Self::Resume => &[],
            Self::Enter => &[("from", HookParameter::From)],
            Self::Exit => &[("to", HookParameter::To)],
            Self::Transition => &[("from", HookParameter::From), ("to", HookParameter::To)],
        }
    }
}

impl Model {
    fn hook_kinds(&self) -> impl Iterator<Item = HookKind> {
        HookKind::ALL.into_iter().filter(|kind| self.has_stack || !matches!(kind, HookKind::Suspend | HookKind::Resume))
    }

    pub fn hook_named(&self, name: &Ident) -> Option<HookKind> {
        let name = name_of(name);
        self.hook_kinds().find(|kind| kind.name() == name)
    }

    /// The hook that `name` is probably a misspelling of.
    pub(super) fn misspelled_hook(&self, name: &Ident) -> Option<&'static str> {
        /// One letter away from a hook, but words in their own right.
        const INNOCENT: [&str; 3] = ["on_edit", "on_emit", "on_center"];
        let name = name_of(name).to_lowercase();
        let is_near = |kind: &HookKind| match kind {
            HookKind::Init => {
                osa_distance(&name, "init") <= 1 && name.len() >= 4 && name.chars().all(|c| "init".contains(c))
            }
            HookKind::Enter => osa_distance(&name, kind.name()) <= 1 || name == "on_entry",
            HookKind::Exit | HookKind::Suspend | HookKind::Resume => osa_distance(&name, kind.name()) <= 1,
            HookKind::Transition => osa_distance(&name, kind.name()) <= 2,
        };
        self.hook_kinds().find(is_near).filter(|_| !INNOCENT.contains(&&*name)).map(HookKind::name)
    }
}

impl Resolver<'_> {
    pub(super) fn hook(&mut self, state: StateId, kind: HookKind, written: syntax::Function) {
        let name = &written.sig.ident;
        let objection = match (kind, state) {
            _ if self.model.states[state].hook(kind).is_some() => "is written twice here: merge the two",
            (HookKind::Enter, ROOT) => "belongs in a state: beside the struct, write `init` or `on_transition`",
            (HookKind::Exit, ROOT) => "belongs in a state: beside the struct, write `on_transition`",
            (HookKind::Init | HookKind::Transition, 1..) => "belongs beside the struct: in a state, write `on_enter`",
            (HookKind::Suspend | HookKind::Resume, _) if !self.model.can_be_suspended(state) => {
                "would never run: it belongs in a state beside `stack;`, or inside one"
            }
            _ => "",
        };
        if !objection.is_empty() {
            return self.mistakes.error(name.span(), format!("`{name}` {objection}"));
        }
        if let Some(cascade) = written.attrs.iter().find(|attr| attr.is("cascade")) {
            self.mistakes.error_on(cascade, "remove this: a hook runs in every state that is entered or left");
        }
        let parameters = self.hook_parameters(kind, &written.sig);
        let requests = match kind {
            HookKind::Exit | HookKind::Suspend => RequestMode::Leaving,
            _ => RequestMode::Queued((state != ROOT).then_some(state)),
        };
        let function = self.function(state, written, requests);
        self.model.states[state].hooks.push(Hook { kind, function, parameters });
    }

    fn hook_parameters(&mut self, kind: HookKind, sig: &Signature) -> Option<Vec<HookParameter>> {
        let name = &sig.ident;
        let is_plain = sig.asyncness.is_none() && sig.generics.type_params().next().is_none();
        if sig.passing() != Some(Passing::Exclusive) || !is_plain {
            self.mistakes.error(name.span(), format!("a hook is a plain method: write `fn {name}(&mut self)`"));
            return None;
        }
        if let ReturnType::Type(_, result) = &sig.output {
            self.mistakes.error_on(result, format!("`{name}` has no result: to change state, call `self.goto(..)`"));
            return None;
        }
        // Every parameter is checked before the first mistake decides the result.
        let parameters: Vec<_> =
            sig.typed_inputs().map(|input| self.mistakes.ok(self.model.hook_parameter(kind, input))).collect();
        parameters.into_iter().collect()
    }
}

impl Model {
    fn hook_parameter(&self, kind: HookKind, input: &PatType) -> Result<HookParameter> {
        let own = kind.own_parameters().iter().map(|&(name, parameter)| (name.to_owned(), parameter));
        let context =
            self.context.iter().enumerate().map(|(at, part)| (name_of(&part.name), HookParameter::Context(at)));
        let offered: Vec<_> = own.chain(context).collect();
        let written = parameter_name(input).map(name_of);
        let written = written.as_deref().map(|name| name.trim_start_matches('_'));
        let Some(&(_, parameter)) = offered.iter().find(|(name, _)| Some(name.trim_start_matches('_')) == written)
        else {
            let names = offered.iter().map(|(name, _)| name);
            let takes = if offered.is_empty() { "only `&mut self`".to_owned() } else { list(names, "and") };
            let message = format!("a hook's parameters go by name, and `{}` may take {takes}", kind.name());
            return Err(Error::new_spanned(&input.pat, message));
        };
        let state_type = format!("{}State", name_of(&self.owner.name));
        if kind == HookKind::Enter && parameter == HookParameter::From && text(&input.ty) == state_type {
            let message = format!("write `Option<{state_type}>`: at the start, no state is left");
            return Err(Error::new_spanned(&input.ty, message));
        }
        Ok(parameter)
    }
}
