//! Finds the machines in a file. Those inside other macros are not seen, and those that rustfmt is told to skip are
//! left out.

use fsm_macros_core::syntax::outline::Host;
use fsm_macros_core::text::text;
use fsm_macros_core::tokens::{has_word, span_of};
use proc_macro2::{Delimiter, Group, TokenStream};
use syn::visit::{self, Visit};
use syn::{Attribute, MacroDelimiter, Meta};

use crate::source::{Source, Tokens};

/// A macro call or an attribute that holds a machine's items.
pub struct Site {
    pub host: Host,
    /// From the macro's path or the `#` to the last bracket.
    pub tokens: Tokens,
    pub brackets: Group,
}

/// Whether `text` is worth parsing.
pub fn may_have_machines(text: &str) -> bool {
    ["stateful", "mixin", "StateMachine"].iter().any(|word| text.contains(word))
}

/// The sites in source order.
pub fn sites(source: &Source) -> syn::Result<Vec<Site>> {
    let mut finder = Finder { source, sites: Vec::new(), skips: Vec::new() };
    finder.visit_file(&syn::parse2(source.stream.clone())?);
    finder.sites.sort_by_key(|site| site.tokens.start);
    Ok(finder.sites)
}

/// What an attribute tells rustfmt to leave alone.
#[derive(PartialEq)]
pub enum Skip {
    Everything,
    Macro(String),
    Attribute(String),
}

impl Skip {
    /// Reads the text of an attribute. Like rustfmt, it takes the condition of a `cfg_attr` to hold.
    pub fn read(attribute: &str) -> Vec<Self> {
        let attribute: String = attribute.split_whitespace().collect();
        let content = attribute.trim_start_matches(['#', '!', '[']).trim_end_matches([']', ')']);
        let content = content.strip_prefix("cfg_attr(").and_then(|list| list.rsplit(',').next()).unwrap_or(content);
        let names = |list: &str, skip: fn(String) -> Self| list.split(',').map(str::to_owned).map(skip).collect();
        match content.split_once('(').unwrap_or((content, "")) {
            ("rustfmt::skip" | "rustfmt_skip", _) => vec![Self::Everything],
            ("rustfmt::skip::macros", list) => names(list, Self::Macro),
            ("rustfmt::skip::attributes", list) => names(list, Self::Attribute),
            _ => Vec::new(),
        }
    }
}

struct Finder<'a> {
    source: &'a Source<'a>,
    sites: Vec<Site>,
    /// What the attributes of the surrounding code say.
    skips: Vec<Skip>,
}

impl Finder<'_> {
    fn add(&mut self, host: Host, name: Skip, tokens: Tokens, delimiter: &MacroDelimiter, content: &TokenStream) {
        if self.skips.contains(&Skip::Everything) || self.skips.contains(&name) {
            return;
        }
        let kind = match delimiter {
            MacroDelimiter::Paren(_) => Delimiter::Parenthesis,
            MacroDelimiter::Brace(_) => Delimiter::Brace,
            MacroDelimiter::Bracket(_) => Delimiter::Bracket,
        };
        let mut brackets = Group::new(kind, content.clone());
        brackets.set_span(delimiter.span().join());
        self.sites.push(Site { host, tokens, brackets });
    }

    fn add_attributes(&mut self, attrs: &[Attribute], name: &str, host: Host) {
        for attr in attrs {
            if let Meta::List(list) = &attr.meta
                && list.path.is_ident(name)
            {
                let tokens = self.source.between(attr.pound_token.span, attr.bracket_token.span.close());
                self.add(host, Skip::Attribute(name.to_owned()), tokens, &list.delimiter, &list.tokens);
            }
        }
    }
}

/// Other libraries have attributes called `machine` and `on` too.
fn derives_machine(attrs: &[Attribute]) -> bool {
    attrs.iter().any(|attr| matches!(&attr.meta, Meta::List(list) if has_word(list.tokens.clone(), &["StateMachine"])))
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
        let tokens = self.source.between(span_of(&call.path), call.delimiter.span().close());
        self.add(host, Skip::Macro(name), tokens, &call.delimiter, &call.tokens);
    }

    fn visit_item_struct(&mut self, item: &syn::ItemStruct) {
        visit::visit_item_struct(self, item);
        if derives_machine(&item.attrs) {
            self.add_attributes(&item.attrs, "machine", Host::Machine);
        }
    }

    fn visit_item_enum(&mut self, item: &syn::ItemEnum) {
        visit::visit_item_enum(self, item);
        if !derives_machine(&item.attrs) {
            return;
        }
        self.add_attributes(&item.attrs, "machine", Host::Machine);
        for variant in &item.variants {
            let outer = self.skips.len();
            variant.attrs.iter().for_each(|attr| self.visit_attribute(attr));
            self.add_attributes(&variant.attrs, "on", Host::On);
            self.skips.truncate(outer);
        }
    }
}
