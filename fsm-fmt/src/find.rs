//! Finds the machines in a file. Those inside other macros are not seen, and those that rustfmt is told to skip are
//! left out.

use fsm_macros_core::syntax::outline::Host;
use fsm_macros_core::text::text;
use fsm_macros_core::tokens::{has_word, span_of, trees};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, MacroDelimiter, Meta, Path, Token};

use crate::origin::{Imports, Origin, has_items};
use crate::skip::Skip;
use crate::source::{Source, Tokens};

/// A macro call or an attribute that has the name of one that holds a machine's items.
pub struct Site {
    pub host: Host,
    pub origin: Origin,
    /// From the macro's path or the `#` to the last bracket.
    pub tokens: Tokens,
    pub brackets: Group,
    /// What the attributes of the surrounding code say.
    pub skips: Vec<Skip>,
    /// Whether its items may belong to a machine that is saved.
    pub is_saved: bool,
}

impl Site {
    /// Whether it looks like a machine. For an attribute, the derive beside it is enough.
    pub fn has_items(&self) -> bool {
        matches!(self.host, Host::Machine | Host::On) || has_items(self.brackets.stream())
    }
}

/// Whether `text` is worth parsing.
pub fn may_have_machines(text: &str) -> bool {
    ["stateful", "mixin", "StateMachine"].iter().any(|word| text.contains(word))
}

/// The sites in source order, in a crate whose root says `skips`.
pub fn sites(source: &Source, skips: &[Skip]) -> syn::Result<Vec<Site>> {
    let file = syn::parse2(source.stream.clone())?;
    let mut finder = Finder { source, imports: Imports::of(&file), sites: Vec::new(), skips: skips.to_vec() };
    finder.visit_file(&file);
    finder.sites.sort_by_key(|site| site.tokens.start);
    Ok(finder.sites)
}

/// Whether the token `at` follows the name of a macro or an attribute that may hold a machine.
pub fn opens_machine(source: &Source, at: usize) -> bool {
    matches!((source.before(at, 2), source.before(at, 1)), ("stateful" | "mixin", "!") | ("[", "machine" | "on"))
}

/// The first bracket of what looks like a machine, for a file that does not parse.
pub fn first_machine(source: &Source) -> Option<usize> {
    fn among(stream: TokenStream, source: &Source) -> Option<usize> {
        trees(stream).into_iter().find_map(|token| {
            let TokenTree::Group(group) = token else { return None };
            let at = source.between(group.span(), group.span()).start;
            if opens_machine(source, at) && has_items(group.stream()) {
                Some(at)
            } else {
                among(group.stream(), source)
            }
        })
    }
    among(source.stream.clone(), source)
}

/// Whether a machine derives one of serde's traits, or has a mixin, which might.
fn mentions_saves(tokens: &TokenStream) -> bool {
    has_word(tokens.clone(), &["Serialize", "Deserialize", "mixin"])
}

struct Finder<'a> {
    source: &'a Source<'a>,
    imports: Imports,
    sites: Vec<Site>,
    /// What the attributes of the surrounding code say.
    skips: Vec<Skip>,
}

impl Finder<'_> {
    fn add(&mut self, site: Site, name: &Skip) {
        if !self.skips.contains(&Skip::Everything) && !self.skips.contains(name) {
            self.sites.push(site);
        }
    }

    fn add_attributes(&mut self, attrs: &[Attribute], name: &str, host: Host, origin: Origin) {
        let lists = || attrs.iter().filter_map(|attr| Some((attr, attr.meta.require_list().ok()?)));
        let is_saved = lists().any(|(_, list)| mentions_saves(&list.tokens));
        for (attr, list) in lists().filter(|(_, list)| list.path.is_ident(name)) {
            let tokens = self.source.between(attr.pound_token.span, attr.bracket_token.span.close());
            let brackets = brackets(&list.delimiter, &list.tokens);
            let site = Site { host, origin, tokens, brackets, skips: self.skips.clone(), is_saved };
            self.add(site, &Skip::Attribute(name.to_owned()));
        }
    }

    /// That of `StateMachine`, if it is derived. Other libraries have attributes called `machine` and `on` too.
    fn origin_of_derive(&self, attrs: &[Attribute]) -> Option<Origin> {
        let origin = |attr: &Attribute| {
            let Meta::List(list) = &attr.meta else { return None };
            let paths = list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated).unwrap_or_default();
            let path = paths.iter().find(|path| path.segments.last().is_some_and(|it| it.ident == "StateMachine"));
            let origin = path.map_or(Origin::Unknown, |path| self.imports.origin(path));
            has_word(list.tokens.clone(), &["StateMachine"]).then_some(origin)
        };
        attrs.iter().find_map(origin)
    }
}

fn brackets(delimiter: &MacroDelimiter, content: &TokenStream) -> Group {
    let kind = match delimiter {
        MacroDelimiter::Paren(_) => Delimiter::Parenthesis,
        MacroDelimiter::Brace(_) => Delimiter::Brace,
        MacroDelimiter::Bracket(_) => Delimiter::Bracket,
    };
    let mut brackets = Group::new(kind, content.clone());
    brackets.set_span(delimiter.span().join());
    brackets
}

/// Visits kinds of code at whose end their attributes stop applying. syn visits the attributes first.
macro_rules! scopes {
    ($($visit:ident($node:ident)),*) => {$(
        fn $visit(&mut self, node: &syn::$node) {
            let outer = self.skips.len();
            visit::$visit(self, node);
            self.skips.truncate(outer);
        }
    )*};
}

impl Visit<'_> for Finder<'_> {
    scopes!(visit_item(Item), visit_impl_item(ImplItem), visit_trait_item(TraitItem), visit_foreign_item(ForeignItem));
    scopes!(visit_stmt(Stmt), visit_expr(Expr), visit_arm(Arm), visit_field_value(FieldValue), visit_fn_arg(FnArg));
    scopes!(visit_field(Field), visit_variant(Variant));

    fn visit_attribute(&mut self, attr: &Attribute) {
        self.skips.extend(Skip::read(&text(attr)));
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let name = call.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default();
        let host = match &*name {
            "stateful" => Host::Stateful,
            "mixin" => Host::Mixin,
            _ => return,
        };
        let site = Site {
            host,
            origin: self.imports.origin(&call.path),
            tokens: self.source.between(span_of(&call.path), call.delimiter.span().close()),
            brackets: brackets(&call.delimiter, &call.tokens),
            skips: self.skips.clone(),
            is_saved: host == Host::Mixin || mentions_saves(&call.tokens),
        };
        self.add(site, &Skip::Macro(name));
    }

    fn visit_item_struct(&mut self, item: &syn::ItemStruct) {
        visit::visit_item_struct(self, item);
        if let Some(origin) = self.origin_of_derive(&item.attrs) {
            self.add_attributes(&item.attrs, "machine", Host::Machine, origin);
        }
    }

    fn visit_item_enum(&mut self, item: &syn::ItemEnum) {
        visit::visit_item_enum(self, item);
        let Some(origin) = self.origin_of_derive(&item.attrs) else { return };
        self.add_attributes(&item.attrs, "machine", Host::Machine, origin);
        for variant in &item.variants {
            let outer = self.skips.len();
            variant.attrs.iter().for_each(|attr| self.visit_attribute(attr));
            self.add_attributes(&variant.attrs, "on", Host::On, origin);
            self.skips.truncate(outer);
        }
    }
}
