//! Makes an error of a jump that a macro hides, where it would pass a `defer` by.
//!
//! The body of a loop with a `defer` goes in a labelled block, its *fence*, which only a jump with a label may cross.
//! Each jump that is written out gets its loop's label, so the compiler refuses just the hidden ones.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Block, Error, Expr, ExprBlock, ExprForLoop, ExprLoop, ExprWhile, Label, Lifetime, Stmt};

use super::{Breakable, Walker};
use crate::syntax::waits::markers::DEFER_LABEL;
use crate::tokens::{calls_macro, has_word, is_punct, name_of, trees};

const FENCE: &str = "__fence";

fn label_named(name: &str, number: usize) -> Label {
    Label { name: Lifetime::new(&format!("'{name}_{number}"), Span::call_site()), colon_token: Default::default() }
}

impl Breakable {
    fn is_fence(&self) -> bool {
        self.label.as_ref().is_some_and(|label| name_of(&label.ident).starts_with(FENCE))
    }
}

impl Walker<'_> {
    /// Gives `expr` a fence and a label, if it is a loop that has both a `defer` and a macro.
    pub(super) fn fence(&self, expr: &mut Expr) {
        let (Expr::Loop(ExprLoop { label, body, .. })
        | Expr::While(ExprWhile { label, body, .. })
        | Expr::ForLoop(ExprForLoop { label, body, .. })) = expr
        else {
            return;
        };
        let has_defer = self.source.signature.has_defers && has_word(body.to_token_stream(), &[DEFER_LABEL]);
        if !has_defer || !calls_macro(body.to_token_stream()) {
            return;
        }
        let number = self.targets.len();
        label.get_or_insert_with(|| label_named("__loop", number));
        let block = Block { brace_token: body.brace_token, stmts: std::mem::take(&mut body.stmts) };
        let fenced = ExprBlock { attrs: Vec::new(), label: Some(label_named(FENCE, number)), block };
        body.stmts.push(Stmt::Expr(Expr::Block(fenced), None));
    }

    /// Gives a `break` or a `continue` the label of its loop, if it has to cross a fence.
    pub(super) fn pass_fence(&mut self, jump: &mut Expr) {
        let (Expr::Break(syn::ExprBreak { label, .. }) | Expr::Continue(syn::ExprContinue { label, .. })) = jump else {
            return;
        };
        let Some(innermost) = self.breakables.iter().rposition(|around| around.head.is_some()) else { return };
        if label.is_none() && self.breakables[innermost..].iter().any(Breakable::is_fence) {
            label.clone_from(&self.breakables[innermost].label);
            self.edits += 1;
        }
    }

    /// Reports the labels in `tokens`, which are a macro's and cannot be read. With one, a jump crosses any fence.
    pub(super) fn refuse_labels(&mut self, tokens: TokenStream) {
        if !self.source.signature.has_defers {
            return;
        }
        let tokens = trees(tokens);
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => self.refuse_labels(group.stream()),
                TokenTree::Ident(word) if is_punct(tokens[..at].last(), '\'') && self.is_label_around(word) => {
                    let message = format!(
                        "a jump to `'{word}` that a macro hides would skip a `defer`: \
                         write the `break` or `continue` in the sequence itself"
                    );
                    self.error(Error::new(word.span(), message));
                }
                _ => {}
            }
        }
    }

    fn is_label_around(&self, word: &Ident) -> bool {
        self.breakables.iter().flat_map(|around| &around.label).any(|label| label.ident == *word)
    }
}
