//! The one collector of errors and warnings, and the wording that many of them share.

use std::fmt::Display;

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Error, Result, Type, parse_quote};

use crate::model::Lint;
use crate::tokens::{name_of, regroup};

#[derive(Default)]
pub struct Mistakes {
    /// The name of the machine, once it is known.
    pub machine: String,
    pub has_given_up: bool,
    has_placeholders: bool,
    errors: Vec<Error>,
    warnings: Vec<(Span, Lint, String)>,
}

impl Mistakes {
    pub fn error(&mut self, span: Span, message: impl Display) {
        self.errors.push(Error::new(span, message));
    }

    /// An error after which too much is missing for other errors, or generated code, to make sense.
    pub fn give_up(&mut self, span: Span, message: impl Display) {
        if !std::mem::replace(&mut self.has_given_up, true) {
            self.error(span, message);
        }
    }

    /// An error that underlines all of `tokens`.
    pub fn error_on(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.errors.push(Error::new_spanned(tokens, message));
    }

    /// Records the error of a failed parse.
    pub fn ok<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }

    /// Records an error in a type, and returns what to write in its place.
    ///
    /// That is an alias whose own definition fails, and the compiler accepts any use of such a type.
    pub fn placeholder_type(&mut self, error: Error) -> Type {
        self.errors.push(error);
        self.has_placeholders = true;
        let alias = self.alias();
        parse_quote!(#alias)
    }

    /// The same for an expression, as a single token.
    pub fn placeholder(&mut self, error: Error) -> TokenTree {
        let alias = self.placeholder_type(error);
        regroup(Delimiter::Parenthesis, Span::call_site(), quote!(#alias::UNKNOWN))
    }

    pub fn is_placeholder(&self, ty: &Type) -> bool {
        matches!(ty, Type::Path(ty) if ty.path.is_ident(&self.alias()))
    }

    fn alias(&self) -> Ident {
        format_ident!("__{}Mistake", self.machine)
    }

    pub fn placeholder_at(&mut self, span: Span, message: impl Display) -> TokenStream {
        self.placeholder(Error::new(span, message)).into()
    }

    pub fn warning(&mut self, span: Span, lint: Lint, message: impl Display) {
        self.warnings.push((span, lint, message.to_string()));
    }

    pub fn report(&mut self, error: Error) {
        self.errors.push(error);
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn error_count(&self) -> usize {
        self.errors.len()
    }

    pub fn into_first_error(self) -> Option<Error> {
        self.errors.into_iter().next()
    }

    pub fn into_tokens(self) -> TokenStream {
        if self.has_errors() {
            let mut errors = self.errors.iter().map(Error::to_compile_error);
            let alias = self.has_placeholders.then(|| {
                let alias = self.alias();
                let first = errors.next();
                quote!(type #alias = <[(); #first] as ::core::iter::IntoIterator>::Item;)
            });
            return quote!(#alias #(#errors)*);
        }
        // Stable Rust lets a macro warn only by using something deprecated.
        let warning = |&(span, lint, ref message): &(Span, Lint, String)| {
            let declared = Ident::new(lint.name(), Span::call_site());
            let used = Ident::new(lint.name(), span);
            quote! {
                const _: () = {
                    #[deprecated(note = #message)]
                    const #declared: () = ();
                    #used
                };
            }
        };
        self.warnings.iter().map(warning).collect()
    }
}

/// The error that `name` is no known `kind`, which suggests the nearest of `known`.
pub fn unknown(kind: &str, name: &Ident, known: impl IntoIterator<Item = impl Display>) -> Error {
    let known: Vec<_> = known.into_iter().map(|name| name.to_string().replace("r#", "")).collect();
    let written = name_of(name);
    let advice = match nearest(&written, &known) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.is_empty() => "declare it first".to_owned(),
        None => format!("expected {}", list(&known, "or")),
    };
    Error::new(name.span(), format!("there is no {kind} `{written}`: {advice}"))
}

pub fn not_in_a_table(what: &str) -> String {
    format!("a table has no {what}: use `stateful!`, or the derive on a struct")
}

/// The candidate that `written` is most likely a misspelling of.
pub fn nearest<T: AsRef<str>>(written: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let written = written.to_lowercase();
    let tolerance = (written.len() / 3).max(1);
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref().len().abs_diff(written.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&written, &candidate.as_ref().to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= tolerance && *distance < written.len())
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// Whether `written` may be a misspelling of one of `names`.
pub fn resembles(written: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
    nearest(written, names).is_some()
}

/// Names in backticks, as in "`A`, `B` or `C`". A long list is cut short.
pub fn list(names: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    const SHOWN: usize = 8;
    let mut names = names.into_iter();
    let mut parts: Vec<_> = names.by_ref().take(SHOWN).map(|name| format!("`{name}`")).collect();
    if let more @ 1.. = names.count() {
        parts.push(format!("{more} more"));
    }
    match parts.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}
