//! What only the compiler knows: whether a `cfg` holds, and what a mixin's path leads to.
//!
//! The parser notes the questions that it meets and skips those items. The macro then expands to code that has the
//! compiler append the answers to the input and call the macro again. One round settles every question of a kind that
//! is not nested in another, and the later stages see neither.

use std::collections::{BTreeMap, HashMap};

use proc_macro2::{Delimiter, Group, Punct, Spacing, TokenStream};
use quote::quote;
use syn::Path;

use crate::mixins::Mixin;
use crate::text::text;
use crate::tokens::{group_in, is_word, trees};

/// The answers so far and the open questions, each by its text.
#[derive(Default)]
pub struct Questions {
    conditions: HashMap<String, bool>,
    mixins: HashMap<String, Mixin>,
    open_conditions: BTreeMap<String, TokenStream>,
    open_mixins: BTreeMap<String, Path>,
}

impl Questions {
    /// Reads a list of `fails(condition)`, `holds(condition)` and `mixin((path) (parameters) { items })`. A later
    /// answer replaces an earlier one.
    pub fn with_answers(answers: TokenStream) -> Self {
        let mut questions = Self::default();
        for answer in trees(answers).chunks(2) {
            let content = group_in(answer.get(1), Delimiter::Parenthesis).map(Group::stream).unwrap_or_default();
            if is_word(answer.first(), "mixin") {
                questions.mixins.extend(Mixin::from_answer(content));
            } else {
                questions.conditions.insert(text(content), is_word(answer.first(), "holds"));
            }
        }
        questions
    }

    /// Whether `condition` is known to hold. What it guards is skipped until then, since that may not even be valid.
    pub(crate) fn holds(&mut self, condition: &TokenStream) -> bool {
        let key = text(condition);
        self.conditions.get(&key).copied().unwrap_or_else(|| {
            self.open_conditions.entry(key).or_insert_with(|| condition.clone());
            false
        })
    }

    /// The mixin at `path`, if it is known.
    pub(crate) fn mixin(&mut self, path: &Path) -> Option<&Mixin> {
        let key = text(path);
        let mixin = self.mixins.get(&key);
        if mixin.is_none() {
            self.open_mixins.entry(key).or_insert_with(|| path.clone());
        }
        mixin
    }

    /// The code that calls `resume!` with `input` and more answers, if any question is open.
    pub(crate) fn ask(&self, private: &TokenStream, input: &TokenStream) -> Option<TokenStream> {
        if !self.open_conditions.is_empty() {
            // The compiler resolves an item's `cfg_attr`s before it runs an attribute macro on it.
            let conditions: Vec<_> = self.open_conditions.values().collect();
            return Some(quote! {
                #[#private::resume_with_conditions]
                #(#[cfg_attr(#conditions, holds(#conditions))])*
                const _: () = resume! { #input #(fails(#conditions))* };
            });
        }
        // Each mixin's macro appends its answer and calls the next.
        let paths: Vec<_> = self.open_mixins.values().collect();
        let (first, others) = paths.split_first()?;
        let callees = others.iter().map(|path| quote!(#path)).chain([quote!(#private::resume)]);
        let dollar = Punct::new('$', Spacing::Alone);
        Some(quote!(#first! { #(#dollar (#paths) [#callees])* #input }))
    }
}

/// The input for `resume!`, from the item that [`Questions::ask`] puts under `#[resume_with_conditions]`.
pub(crate) fn with_held_conditions(item: TokenStream) -> TokenStream {
    let tokens = trees(item);
    let groups = |delimiter| tokens.iter().filter_map(move |token| group_in(Some(token), delimiter));
    groups(Delimiter::Brace).chain(groups(Delimiter::Bracket)).map(Group::stream).collect()
}
