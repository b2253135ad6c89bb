//! The one collector of errors and warnings, and the wording that many of them share.

use std::fmt::Display;

use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};

use crate::lists::{Convert, Gather};
use crate::tokens::{name_of, regroup, trees};

/// An error, and the first and the last token that it underlines.
pub struct Mistake {
    first: Span,
    last: Span,
    message: String,
}

pub type Result<T> = std::result::Result<T, Mistake>;

impl Mistake {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { first: span, last: span, message: message.into() }
    }

    /// One that underlines all of `tokens`.
    pub fn on(tokens: &dyn ToTokens, message: impl Into<String>) -> Self {
        let tokens = trees(tokens.to_token_stream());
        let span = |token: Option<&TokenTree>| token.map_or_else(Span::call_site, TokenTree::span);
        Self { first: span(tokens.first()), last: span(tokens.last()), message: message.into() }
    }

    fn to_code(&self) -> TokenStream {
        let mut message = Literal::string(&self.message);
        message.set_span(self.last);
        let message = code_at!(self.last=> { #message });
        code_at!(self.first=> ::core::compile_error! #message)
    }
}

#[derive(Default)]
pub struct Mistakes {
    /// The name of the machine, once it is known.
    pub machine: String,
    pub has_given_up: bool,
    has_stand_ins: bool,
    errors: Vec<Mistake>,
    warnings: Vec<(Span, &'static str, String)>,
}

impl Mistakes {
    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.errors.push(Mistake::new(span, message));
    }

    /// An error after which too much is missing for other errors, or generated code, to make sense.
    pub fn give_up(&mut self, span: Span, message: impl Into<String>) {
        if !std::mem::replace(&mut self.has_given_up, true) {
            self.error(span, message);
        }
    }

    /// An error that underlines all of `tokens`.
    pub fn error_on(&mut self, tokens: &dyn ToTokens, message: impl Into<String>) {
        self.errors.push(Mistake::on(tokens, message));
    }

    /// Records the error of a failed parse.
    pub fn ok<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }

    /// Records an error in a type, and returns what to write in its place.
    ///
    /// That is an alias whose own definition fails, and the compiler accepts any use of such a type.
    pub fn stand_in_type(&mut self, error: Mistake) -> TokenStream {
        self.errors.push(error);
        self.has_stand_ins = true;
        self.alias().into_token_stream()
    }

    /// The same for an expression, as a single token.
    pub fn stand_in(&mut self, error: Mistake) -> TokenTree {
        let alias = self.stand_in_type(error);
        regroup(Delimiter::Parenthesis, Span::call_site(), code!(#alias::UNKNOWN))
    }

    pub fn is_stand_in(&self, ty: &TokenStream) -> bool {
        self.alias() == ty.to_string()
    }

    fn alias(&self) -> Ident {
        format_ident!("__{}Mistake", self.machine)
    }

    pub fn stand_in_at(&mut self, span: Span, message: impl Into<String>) -> TokenStream {
        self.stand_in(Mistake::new(span, message)).into()
    }

    /// `lint` is the name that the compiler shows for the warning.
    pub fn warning(&mut self, span: Span, lint: &'static str, message: String) {
        self.warnings.push((span, lint, message));
    }

    pub fn add(&mut self, error: Mistake) {
        self.errors.push(error);
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn into_tokens(self) -> TokenStream {
        if self.has_errors() {
            let alias = self.has_stand_ins.then(|| self.alias());
            let mut errors = self.errors.iter().map(Mistake::to_code);
            let alias = alias
                .map(|alias| (alias, errors.next()))
                .map(|(alias, first)| code!(type #alias = <[(); #first] as ::core::iter::IntoIterator>::Item;));
            return code!(#alias #(#errors)*);
        }
        // Stable Rust lets a macro warn only by using something deprecated.
        let warning = |&(span, lint, ref message): &(Span, &str, String)| {
            let declared = Ident::new(lint, Span::call_site());
            let used = Ident::new(lint, span);
            code! {
                const _: () = {
                    #[deprecated(note = #message)]
                    const #declared: () = ();
                    #used
                };
            }
        };
        self.warnings.iter().mapped(warning).gather()
    }
}

/// The error that `name` is no known `kind`, which suggests the nearest of `known`.
pub fn unknown(kind: &str, name: &Ident, known: &[&Ident]) -> Mistake {
    let known = known.iter().mapped(|name| name_of(name));
    let written = name_of(name);
    let advice = match nearest(&written, &known.iter().mapped(String::as_str)) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.is_empty() => "declare it first".to_owned(),
        None => format!("expected {}", list(&known, "or")),
    };
    Mistake::new(name.span(), format!("there is no {kind} `{written}`: {advice}"))
}

pub fn not_in_a_table(what: &str) -> String {
    format!("a table has no {what}: use `stateful!`, or the derive on a struct")
}

/// The candidate that `written` is most likely a misspelling of.
pub fn nearest<'a>(written: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let written = written.to_lowercase();
    let tolerance = (written.len() / 3).max(1);
    let mut best = None;
    let mut limit = written.len().min(tolerance + 1);
    for candidate in candidates {
        if candidate.len().abs_diff(written.len()) <= tolerance {
            let distance = distance(&written, &candidate.to_lowercase());
            if distance < limit {
                (best, limit) = (Some(*candidate), distance);
            }
        }
    }
    best
}

/// Whether `written` may be a misspelling of one of `names`.
pub fn resembles(written: &str, names: &[String]) -> bool {
    nearest(written, &names.iter().mapped(String::as_str)).is_some()
}

/// Edit distance, in which swapping two neighbours is one edit.
pub fn distance(a: &str, b: &str) -> usize {
    let (a, b): (Vec<char>, Vec<char>) = (a.chars().list(), b.chars().list());
    let mut rows = vec![(0..=b.len()).list()];
    for i in 1..=a.len() {
        let mut row = vec![i];
        for j in 1..=b.len() {
            let replace = rows[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            let mut best = replace.min(rows[i - 1][j] + 1).min(row[j - 1] + 1);
            if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
                best = best.min(rows[i - 2][j - 2] + 1);
            }
            row.push(best);
        }
        rows.push(row);
    }
    rows[a.len()][b.len()]
}

/// Names in backticks, as in "`A`, `B` or `C`". A long list is cut short.
pub fn list(names: &[impl Display], conjunction: &str) -> String {
    const SHOWN: usize = 8;
    let mut parts = names.iter().take(SHOWN).mapped(|name| format!("`{name}`"));
    if names.len() > SHOWN {
        parts.push(format!("{} more", names.len() - SHOWN));
    }
    match parts.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}
