//! Tells our macros from their namesakes in other crates, as far as one file can.

use std::collections::HashMap;

use fsm_macros_core::tokens::{is_punct, is_word, trees};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{ItemMacro, ItemUse, UseName, UseRename, UseTree};

/// Where the name of a macro comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Ours,
    /// A `macro_rules!`, or another crate, which may only pass ours on.
    Other,
    Unknown,
}

/// The origins of the names that a file imports or defines, in any of its scopes.
pub struct Imports {
    names: HashMap<String, Origin>,
    /// That of the `use` that is being visited.
    current: Origin,
}

impl Imports {
    pub fn of(file: &syn::File) -> Self {
        let mut imports = Self { names: HashMap::new(), current: Origin::Unknown };
        imports.visit_file(file);
        imports
    }

    pub fn origin(&self, path: &syn::Path) -> Origin {
        match path.get_ident() {
            Some(name) => self.names.get(&name.to_string()).copied().unwrap_or(Origin::Unknown),
            None => origin_of_crate(&path.segments[0].ident),
        }
    }

    fn add(&mut self, name: &Ident, origin: Origin) {
        let known = self.names.entry(name.to_string()).or_insert(origin);
        if *known != origin {
            *known = Origin::Unknown;
        }
    }
}

fn origin_of_crate(name: &Ident) -> Origin {
    match &*name.to_string() {
        "fsm_runtime" => Origin::Ours,
        "crate" | "self" | "super" => Origin::Unknown,
        _ => Origin::Other,
    }
}

impl Visit<'_> for Imports {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.current =
            if let UseTree::Path(path) = &item.tree { origin_of_crate(&path.ident) } else { Origin::Unknown };
        visit::visit_item_use(self, item);
    }

    fn visit_use_name(&mut self, name: &UseName) {
        self.add(&name.ident, self.current);
    }

    fn visit_use_rename(&mut self, name: &UseRename) {
        self.add(&name.rename, Origin::Other);
    }

    fn visit_item_macro(&mut self, item: &ItemMacro) {
        item.ident.iter().for_each(|name| self.add(name, Origin::Other));
    }
}

const ITEM_WORDS: &str = "state region initial final events on when after every done buffer sequence field keep \
                          component with mixin context";

/// Whether `content`, or the braces at its end, has an item that starts with one of the machines' own words.
pub fn has_items(content: TokenStream) -> bool {
    let tokens = trees(content);
    let is_item = |at: usize| {
        let is_first = at == 0 || is_punct(tokens.get(at - 1), ';') || !matches!(tokens[at - 1], TokenTree::Punct(_));
        let has_operand = match &tokens[at + 1] {
            TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
            other => !matches!(other, TokenTree::Punct(_)),
        };
        is_first && has_operand && ITEM_WORDS.split(' ').any(|word| is_word(tokens.get(at), word))
    };
    (0..tokens.len().saturating_sub(1)).any(is_item)
        || matches!(tokens.last(), Some(TokenTree::Group(group)) if has_items(group.stream()))
}
