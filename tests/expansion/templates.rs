//! `code!` gives the tokens that `quote!` does.

use quote::{format_ident, quote};

use crate::text::text;

macro_rules! assert_alike {
    ($($template:tt)*) => {
        assert_eq!(text(code!($($template)*)), text(quote!($($template)*)))
    };
}

#[test]
fn plain_tokens_are_kept() {
    assert_alike!(
        #[inline]
        fn f<'a>(r: &'a mut [u8; 16], _: Vec<Vec<&'static str>>) -> bool {
            r.0 >= 1 && !a::b(..=2, "#(x)") || c
        }
    );
}

#[test]
fn holes_take_values_options_and_lists() {
    let (name, nothing, empty) = (format_ident!("r#fn"), None::<u8>, Vec::<u8>::new());
    let (left, right) = (vec![quote!(a), quote!(b + c)], [1_u8, 2, 3]);
    assert_alike!(&#name::<#nothing> #(#left: #name(#right, ")")),* #(#left)else* #(#[#empty] { #name })|* #name);
}

#[test]
fn an_iterator_gives_a_round_for_each_item() {
    let numbers = (1..4).map(proc_macro2::Literal::u8_unsuffixed);
    assert_eq!(text(code!([#(#numbers),*])), "[1, 2, 3]");
}

#[test]
fn a_doc_comment_keeps_its_text() {
    let item: syn::ItemStruct = syn::parse2(code! {
        /// Has "quotes", a \ and #holes.
        struct Unit;
    })
    .unwrap();
    let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(doc), .. }) =
        &item.attrs[0].meta.require_name_value().unwrap().value
    else {
        panic!("no string")
    };
    assert_eq!(doc.value(), r#" Has "quotes", a \ and #holes."#);
}
