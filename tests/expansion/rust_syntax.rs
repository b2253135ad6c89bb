//! The macro reads signatures, patterns and expressions without syn's feature `full`. It must agree with that feature,
//! on awkward cases and on all of its own source.

use std::path::Path;

use proc_macro2::{Delimiter, Group, TokenStream};
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::{Expr, FnArg, Pat};

use crate::lex;
use crate::rust::{Attribute, Signature, check_patterns, expression_length, is_complete, needs_parentheses};
use crate::tokens::{is_word, trees};

#[derive(Default)]
struct Comparer {
    signatures: usize,
}

/// The text, less spaces and the commas that end lists.
fn squeezed(tokens: impl ToTokens) -> String {
    tokens.to_token_stream().to_string().replace(' ', "").replace(",)", ")").trim_end_matches(',').to_owned()
}

fn is_pattern(tokens: TokenStream) -> bool {
    check_patterns(&Group::new(Delimiter::Parenthesis, tokens)).is_ok()
}

impl<'ast> Visit<'ast> for Comparer {
    fn visit_signature(&mut self, theirs: &'ast syn::Signature) {
        let (tokens, text) = (trees(theirs.to_token_stream()), squeezed(theirs));
        let keyword = tokens.iter().position(|token| is_word(Some(token), "fn")).unwrap();
        let ours = Signature::parse(&tokens, keyword).ok().expect(&text);
        let names = theirs.inputs.iter().filter_map(|input| match input {
            FnArg::Typed(typed) => Some(if let Pat::Ident(name) = &*typed.pat { Some(&name.ident) } else { None }),
            FnArg::Receiver(_) => None,
        });
        assert!(ours.inputs.iter().map(|input| input.name.as_ref()).eq(names), "{text}");
        assert_eq!(squeezed(ours.generics.arguments()), squeezed(theirs.generics.split_for_impl().1));
        assert_eq!(squeezed(&ours), text);
        self.signatures += 1;
        visit::visit_signature(self, theirs);
    }

    fn visit_expr(&mut self, expression: &'ast Expr) {
        use Expr::{Assign, Binary, Break, Cast, Closure, Range, RawAddr, Reference, Return, Unary};
        let tokens = trees(expression.to_token_stream());
        let listed = trees(quote!(#expression, a > b | c, d));
        assert!(is_complete(&tokens) && expression_length(&listed) == tokens.len(), "{}", quote!(#expression));
        // No fragment is a chain of `let`s, and after `return` parentheses change nothing.
        if !matches!(expression, Return(_) | Break(_)) && !tokens.iter().any(|token| is_word(Some(token), "let")) {
            let is_loose = matches!(
                expression,
                Assign(_) | Binary(_) | Cast(_) | Closure(_) | Range(_) | RawAddr(_) | Reference(_) | Unary(_)
            );
            assert_eq!(needs_parentheses(quote!(#expression)), is_loose, "{}", quote!(#expression));
        }
        visit::visit_expr(self, expression);
    }

    fn visit_pat(&mut self, pattern: &'ast Pat) {
        if !matches!(pattern, Pat::Type(_) | Pat::Guard(_)) {
            assert!(is_pattern(quote!(#pattern)), "{}", quote!(#pattern));
        }
        visit::visit_pat(self, pattern);
    }

    fn visit_item(&mut self, item: &'ast syn::Item) {
        assert!(!needs_parentheses(quote!(#item)), "{}", quote!(#item));
        visit::visit_item(self, item);
    }

    fn visit_attribute(&mut self, attr: &'ast syn::Attribute) {
        let ours = Attribute::around(attr.meta.to_token_stream()).ok().map(|ours| squeezed(ours.meta));
        assert_eq!(ours, Some(squeezed(&attr.meta)));
    }
}

impl Comparer {
    fn visit_folder(&mut self, folder: &Path) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                self.visit_folder(&path);
            } else {
                self.visit_file(&syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap());
            }
        }
    }
}

#[test]
fn awkward_rust_is_read_as_syn_reads_it() {
    let mut comparer = Comparer::default();
    comparer.visit_file(&syn::parse_file(include_str!("awkward_rust.txt")).unwrap());
    assert_eq!(comparer.signatures, 4);
}

#[test]
fn the_macros_own_source_is_read_as_syn_reads_it() {
    let mut comparer = Comparer::default();
    comparer.visit_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fsm-macros/src"));
    assert!(comparer.signatures > 400);
}

#[test]
fn an_expression_that_lacks_a_part_is_seen() {
    for text in
        ["a +", "a &&", "a.", "a as", "a as &", "if a", "if a {} else", "match a", "a ..=", "|a|", "?", "a b", "< {}"]
    {
        assert!(!is_complete(&trees(lex(text))), "{text}");
    }
}

#[test]
fn slips_in_a_pattern_are_seen() {
    for text in ["a b", "a: i32", ", a", "a,, b", "a > 5", "a = 5", "a |", "(a 1)", "ref", "1..=", "S { .. a }"] {
        assert!(!is_pattern(lex(text)), "{text}");
    }
}

#[test]
fn a_type_or_a_let_gets_no_parentheses() {
    let fragments: [TokenStream; 4] = ["Vec<u8>", "Map<A, B>", "List<T>::Item", "let a = b + c"].map(lex);
    assert_eq!(fragments.map(needs_parentheses), [false; 4]);
}
