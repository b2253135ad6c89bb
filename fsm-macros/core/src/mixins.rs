//! `mixin!`, which stores items in a `macro_rules!`, and what those items become where they are included.

pub mod outer_names;

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Result, Token, Type, Visibility, parenthesized, parse_quote, token};

use crate::attributes::MetaExt;
use crate::syntax::needs_parentheses;
use crate::text::text;
use crate::tokens::{generated, group_in, is_punct, is_word, name_of, regroup, trees};

/// Items with parameters.
pub struct Mixin {
    pub parameters: Vec<Ident>,
    items: TokenStream,
    /// A mistake in the parameters that leaves the mixin usable, so that each inclusion need not be an error too.
    slip: Option<Error>,
}

/// The input of `mixin!`.
pub struct Definition {
    attrs: Vec<Attribute>,
    vis: Visibility,
    name: Ident,
    mixin: Mixin,
}

impl Parse for Mixin {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut slip = None;
        let parameters = if input.peek(token::Paren) { parameters(input, &mut slip)? } else { Vec::new() };
        let braces = input.parse::<Group>().ok().filter(|group| group.delimiter() == Delimiter::Brace);
        let items = braces.ok_or_else(|| input.error("expected the mixin's items in braces"))?.stream();
        Ok(Self { parameters, items, slip })
    }
}

/// A parameter's name, and the type that it must not have.
fn parameter(input: ParseStream) -> Result<(Ident, Option<Type>)> {
    let name = input.parse()?;
    let ty = input.parse::<Option<Token![:]>>()?.map(|_| input.parse()).transpose()?;
    Ok((name, ty))
}

fn parameters(input: ParseStream, slip: &mut Option<Error>) -> Result<Vec<Ident>> {
    let list;
    parenthesized!(list in input);
    let names = Punctuated::<_, Token![,]>::parse_terminated_with(&list, parameter)
        .map_err(|error| Error::new(error.span(), "a parameter is just a name, as in `Mortal(Home, stun)`"))?;
    let mut parameters = Vec::new();
    for (name, ty) in names {
        if let Some(ty) = ty {
            let message = format!("a mixin's parameters have no types: write just `{name}`");
            slip.get_or_insert(Error::new_spanned(ty, message));
        }
        if parameters.contains(&name) {
            return Err(Error::new(name.span(), format!("there already is a parameter `{name}`: rename one")));
        }
        parameters.push(name);
    }
    Ok(parameters)
}

impl Parse for Definition {
    fn parse(input: ParseStream) -> Result<Self> {
        let attrs = input.call(Attribute::parse_outer)?;
        let vis = input.parse()?;
        if !input.peek(syn::Ident) || input.peek2(syn::Ident) {
            return Err(input.error("`mixin!` starts with a name, as in `pub(crate) Mortal(Home) { .. }`"));
        }
        let definition = Self { attrs, vis, name: input.parse()?, mixin: input.parse()? };
        if input.is_empty() { Ok(definition) } else { Err(input.error("write each mixin in a `mixin!` of its own")) }
    }
}

impl Definition {
    /// A macro that answers [`Questions::ask`](crate::questions::Questions::ask), and a `use` that gives it a path.
    pub fn into_macro(self) -> TokenStream {
        let Self { attrs, vis, name, mixin: Mixin { parameters, items, slip } } = self;
        let (export, attrs): (Vec<_>, Vec<_>) = attrs.into_iter().partition(|attr| attr.is("macro_export"));
        let conditions = attrs.iter().filter(|attr| attr.is("cfg"));
        // The compiler lets a `use` of a macro be `pub` only if the macro is exported.
        let vis = match vis {
            _ if !export.is_empty() => parse_quote!(pub),
            Visibility::Public(_) => parse_quote!(pub(crate)),
            restricted => restricted,
        };
        // A `macro_rules!` is seen outside its module, where another mixin may have the same name.
        let mut hasher = DefaultHasher::new();
        text(quote!(#(#attrs)* #(#parameters)* #items)).hash(&mut hasher);
        let hidden = format_ident!("__mixin_{}_{:08x}", name_of(&name), hasher.finish() as u32);
        let items = escape_dollars(items);
        let slip = slip.map(Error::into_compile_error);
        quote! {
            #slip
            #(#conditions)*
            #(#export)*
            #[doc(hidden)]
            macro_rules! #hidden {
                ($dollar:tt $path:tt [$($callee:tt)*] $($input:tt)*) => {
                    $($callee)*! { $($input)* mixin($path (#(#parameters),*) { #items }) }
                };
            }
            #(#attrs)*
            #[doc(inline)]
            #vis use #hidden as #name;
        }
    }
}

/// Keeps the `$`s of a `macro_rules!` among the items from being read as the mixin's own. `$crate` is the mixin's.
fn escape_dollars(items: TokenStream) -> TokenStream {
    let tokens = trees(items);
    let escape = |(at, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) => regroup(group.delimiter(), group.span(), escape_dollars(group.stream())).into(),
        _ if is_punct(Some(token), '$') && !is_word(tokens.get(at + 1), "crate") => quote!($dollar),
        _ => TokenStream::from(token.clone()),
    };
    tokens.iter().enumerate().map(escape).collect()
}

impl Mixin {
    /// Reads the `(path) (parameters) { items }` that a mixin's macro has appended to its input.
    pub fn from_answer(answer: TokenStream) -> Option<(String, Self)> {
        let mut tokens = answer.into_iter();
        let path = text(group_in(tokens.next().as_ref(), Delimiter::Parenthesis)?.stream());
        Some((path, syn::parse2(tokens.collect()).ok()?))
    }

    /// The items with an argument for each parameter. They still point at the mixin, but their names resolve as if they
    /// were written at `site`.
    pub fn included(&self, arguments: &[TokenStream], site: Span) -> TokenStream {
        let mut locals = outer_names::declared_in(self.items.clone());
        locals.retain(|local| self.parameters.iter().all(|parameter| name_of(parameter) != *local));
        let mut mark = |name: &Ident, _| locals.contains(&name_of(name)).then(|| outer_names::marked(name));
        let operands = arguments.iter().map(as_operand);
        let operands: Vec<_> = operands.map(|it| [outer_names::replace_names(it.clone(), &mut mark), it]).collect();
        self.substitute(self.items.clone(), &operands, site)
    }

    /// Each argument comes as an expression, and as a name for anything else.
    fn substitute(&self, tokens: TokenStream, arguments: &[[TokenStream; 2]], site: Span) -> TokenStream {
        let tokens = trees(tokens);
        let replace = |(at, token): (usize, &TokenTree)| {
            let mut token = token.clone();
            let is_lifetime = is_punct(tokens[..at].last(), '\'');
            let span = token.span().resolved_at(site);
            match &token {
                TokenTree::Group(group) => {
                    token = regroup(group.delimiter(), span, self.substitute(group.stream(), arguments, site));
                }
                // Its span is all that says which crate it means.
                TokenTree::Ident(word) if word == "$crate" => {}
                TokenTree::Ident(word) if !is_lifetime => match self.parameters.iter().position(|name| name == word) {
                    Some(position) => {
                        let [expression, name] = &arguments[position];
                        let is_expression = outer_names::is_name(&tokens[..at], &tokens[at + 1..]);
                        return if is_expression { expression.clone() } else { name.clone() };
                    }
                    None => token.set_span(span),
                },
                _ => token.set_span(span),
            }
            token.into()
        };
        tokens.iter().enumerate().map(replace).collect()
    }
}

/// `argument`, in parentheses if its neighbours could take it apart. Without them it can also be a target.
fn as_operand(argument: &TokenStream) -> TokenStream {
    let tokens = trees(argument.clone());
    if needs_parentheses(argument.clone()) || group_in(tokens.last(), Delimiter::Brace).is_some() {
        regroup(Delimiter::Parenthesis, generated(tokens[0].span()), argument.clone()).into()
    } else {
        argument.clone()
    }
}
