//! What can stand for `#name`. In a repetition, method lookup tells iterators, lists and single values apart.

use std::ops::Deref;

use proc_macro2::TokenStream;
use quote::ToTokens;

use crate::lists::Gather;

pub trait Hole {
    /// How often it lets a repetition run.
    fn rounds(&self) -> usize;

    fn write(&self, round: usize, tokens: &mut TokenStream);
}

impl<T: ToTokens> Hole for T {
    fn rounds(&self) -> usize {
        usize::MAX
    }

    fn write(&self, _: usize, tokens: &mut TokenStream) {
        self.to_tokens(tokens);
    }
}

/// An item for each round.
pub struct Items<List>(List);

impl<T: ToTokens, List: Deref<Target = [T]>> Hole for Items<List> {
    fn rounds(&self) -> usize {
        self.0.len()
    }

    fn write(&self, round: usize, tokens: &mut TokenStream) {
        self.0[round].to_tokens(tokens);
    }
}

pub trait Iterated: Iterator + Sized {
    fn in_repetition(self) -> Items<Vec<Self::Item>> {
        Items(self.list())
    }
}

impl<I: Iterator> Iterated for I {}

pub trait Listed<T> {
    fn in_repetition(&self) -> Items<&[T]>;
}

impl<T> Listed<T> for [T] {
    fn in_repetition(&self) -> Items<&[T]> {
        Items(self)
    }
}

pub trait Repeated: ToTokens {
    fn in_repetition(&self) -> &Self {
        self
    }
}

impl<T: ToTokens> Repeated for T {}
