//! The parts that the macro's parser finds in a machine, as a tree over the file's tokens.

use std::cmp::Reverse;
use std::iter::Peekable;

use fsm_macros_core::syntax::outline::{Host, Part, outline};
use fsm_macros_core::tokens::{is_punct, is_word, regroup, trees};
use proc_macro2::{Group, TokenStream, TokenTree};

use crate::find::Site;
use crate::freedom::Freedom;
use crate::source::{Source, Tokens};

pub struct Node {
    pub part: Part,
    pub tokens: Tokens,
    pub freedom: Freedom,
    pub children: Vec<Node>,
}

impl Node {
    /// The macro or attribute, as one item whose only child is its brackets.
    pub fn parse(source: &Source, site: &Site) -> syn::Result<Self> {
        let Site { host, ref brackets, .. } = *site;
        let content = if host == Host::Mixin { without_crate_dollars(brackets.stream()) } else { brackets.stream() };
        let mut readable = Group::new(brackets.delimiter(), content);
        readable.set_span(brackets.span());
        let extents = outline(host, &readable)?.into_iter().rev();
        let mut parts: Vec<_> =
            extents.map(|extent| (extent.part, source.between(extent.first, extent.last))).collect();
        // A doc comment is an attribute to the parser, and no token here.
        parts.retain(|(_, tokens)| !tokens.is_empty());
        parts.sort_by_key(|(_, tokens)| (tokens.start, Reverse(tokens.end)));
        let mut root = Self::nest(Part::Item, site.tokens.clone(), &mut parts.into_iter().peekable());
        restrict(&mut root, site.is_saved);
        Ok(root)
    }

    fn nest(part: Part, tokens: Tokens, rest: &mut Peekable<impl Iterator<Item = (Part, Tokens)>>) -> Self {
        let mut children = Vec::new();
        while let Some((part, inner)) = rest.next_if(|(_, inner)| inner.start < tokens.end) {
            children.push(Self::nest(part, inner, rest));
        }
        Self { part, tokens, freedom: Freedom::Anything, children }
    }

    pub fn has_child(&self, part: Part) -> bool {
        self.children.iter().any(|child| child.part == part)
    }
}

/// Narrows the freedom of each part inside `node`.
fn restrict(node: &mut Node, is_saved: bool) {
    let timers_arrow = node.children.iter().position(|child| child.part == Part::Arrow { is_timer: true });
    for (at, child) in node.children.iter_mut().enumerate() {
        let own = match (child.part, timers_arrow) {
            // The macro compares types as they are written, and a mixin's argument may end up in a timer.
            (Part::Type | Part::Inclusion, _) => Freedom::Whitespace,
            _ if !is_saved => Freedom::Anything,
            (Part::Attribute, _) => Freedom::Anything,
            (_, Some(arrow)) if at < arrow => Freedom::Whitespace,
            (_, Some(_)) => Freedom::Trailing,
            (Part::Sequence, _) => Freedom::Punctuation,
            // The parts of a sequence are its waits.
            _ if node.part == Part::Sequence => Freedom::Trailing,
            _ => Freedom::Anything,
        };
        child.freedom = own.min(node.freedom);
        restrict(child, is_saved);
    }
}

/// The macro gets `$crate` as one word, which it takes wherever it takes `crate`.
fn without_crate_dollars(stream: TokenStream) -> TokenStream {
    let tokens = trees(stream);
    let kept = |(at, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) => {
            Some(regroup(group.delimiter(), group.span(), without_crate_dollars(group.stream())))
        }
        _ if is_punct(Some(token), '$') && is_word(tokens.get(at + 1), "crate") => None,
        _ if is_word(Some(token), "crate") && is_punct(tokens[..at].last(), '$') => {
            let mut word = token.clone();
            word.set_span(tokens[at - 1].span().join(token.span())?);
            Some(word)
        }
        _ => Some(token.clone()),
    };
    tokens.iter().enumerate().filter_map(kept).collect()
}
