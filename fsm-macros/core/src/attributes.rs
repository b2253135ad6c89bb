//! Questions about syn's attributes, and about the paths in them.

use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, ExprPath, Ident, Lit, LitStr, Meta, Path, Token};

/// An attribute, or an entry in the list of one.
pub trait MetaExt {
    fn as_meta(&self) -> &Meta;

    /// Whether its path is just `name`.
    fn is(&self, name: &str) -> bool {
        self.as_meta().path().is_ident(name)
    }

    fn is_among(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.is(name))
    }

    /// The entries of a list such as `serde(skip, rename = "a")`. `None` if it is no such list.
    fn entries(&self) -> Option<Vec<Meta>> {
        let entries = self.as_meta().require_list().ok()?.parse_args_with(Punctuated::<_, Token![,]>::parse_terminated);
        Some(entries.ok()?.into_iter().collect())
    }

    /// The bare paths in a list such as `derive(A, B)` or `allow(a, b)`, if it is called `name`.
    fn paths_in(&self, name: &str) -> Option<Vec<Path>> {
        let entries = self.is(name).then(|| self.entries())??;
        Some(entries.iter().filter_map(|entry| entry.require_path_only().ok().cloned()).collect())
    }
}

impl MetaExt for Meta {
    fn as_meta(&self) -> &Meta {
        self
    }
}

impl MetaExt for Attribute {
    fn as_meta(&self) -> &Meta {
        &self.meta
    }
}

/// The `Serialize` of `serde::Serialize`.
pub fn last_name(path: &Path) -> &Ident {
    &path.segments.last().expect("a parsed path has a segment").ident
}

fn literal_in(option: &Meta) -> Option<&LitStr> {
    let mut value = &option.require_name_value().ok()?.value;
    while let Expr::Group(group) = value {
        value = &group.expr;
    }
    if let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = value { Some(text) } else { None }
}

/// The `text` of `option = "text"`.
pub fn string_in(option: &Meta) -> Option<String> {
    literal_in(option).map(LitStr::value)
}

/// The `path` of `option = "path"`.
pub fn path_in(option: &Meta) -> Option<ExprPath> {
    literal_in(option)?.parse().ok()
}
