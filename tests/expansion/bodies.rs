//! What becomes of bodies that write fields and also use the whole `self`. `INSTA_UPDATE=always` rewrites the snapshot.

use syn::visit::Visit;

use crate::{expand, has_errors, lex};

/// The functions that call `burp`, which only the user's code does.
struct Definitions(Vec<syn::Item>);

impl Visit<'_> for Definitions {
    fn visit_impl_item_fn(&mut self, function: &syn::ImplItemFn) {
        let syn::ImplItemFn { sig, block, .. } = function;
        if fsm_macros_core::tokens::has_word(quote::quote!(#block), &["burp"]) {
            self.0.push(syn::parse_quote!(#sig #block));
        }
    }
}

#[test]
fn rewritten() {
    let expansion = expand(&lex(include_str!("machines/borrows.txt")));
    assert!(!has_errors(&expansion), "{expansion}");
    let mut definitions = Definitions(Vec::new());
    definitions.visit_file(&syn::parse2(expansion).expect("an expansion that parses"));
    let functions = definitions.0;
    insta::assert_snapshot!(prettyplease::unparse(&syn::parse_quote!(#(#functions)*)));
}
