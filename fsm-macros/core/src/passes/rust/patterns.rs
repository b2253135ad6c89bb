//! The variables that a pattern declares.

use syn::visit::{self, Visit};
use syn::{Expr, Pat, PatIdent};

use crate::tokens::name_of;

/// Each variable of `pattern` once, from the left. A name with a capital is taken for a variant or a constant.
pub fn declared_by(pattern: &Pat) -> Vec<&PatIdent> {
    let mut declared = Declared(Vec::new());
    declared.visit_pat(pattern);
    declared.0
}

struct Declared<'a>(Vec<&'a PatIdent>);

impl<'a> Visit<'a> for Declared<'a> {
    fn visit_pat_ident(&mut self, pattern: &'a PatIdent) {
        let is_new = self.0.iter().all(|other| other.ident != pattern.ident);
        if is_new && !name_of(&pattern.ident).starts_with(char::is_uppercase) {
            self.0.push(pattern);
        }
        visit::visit_pat_ident(self, pattern);
    }

    /// What a guard declares is not the pattern's.
    fn visit_expr(&mut self, _: &'a Expr) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_repeats_and_a_guards_variables_are_left_out() {
        let arm: syn::Arm = syn::parse_quote! {
            (None, all @ [first, ..]) | (Some(_), all @ [.., first]) if all.iter().any(|x| x > first) => {}
        };
        let names = declared_by(&arm.pat).into_iter().map(|variable| variable.ident.to_string());
        assert_eq!(Vec::from_iter(names), ["all", "first"]);
    }
}
