//! In place of `collect`, `map` and `filter`.

use proc_macro2::{TokenStream, TokenTree};

use super::{Append, Set};

#[allow(clippy::while_let_on_iterator, reason = "`for` compiles one more function for each iterator")]
pub trait Gather: Iterator + Sized {
    /// `collect`, into a `Vec`.
    fn list(mut self) -> Vec<Self::Item> {
        let mut list = Vec::new();
        while let Some(item) = self.next() {
            list.push(item);
        }
        list
    }

    /// `filter`.
    fn filtered<Test: FnMut(&Self::Item) -> bool>(self, test: Test) -> Filtered<Self, Test> {
        Filtered(self, test)
    }

    /// `map`, into a `Vec`.
    fn mapped<T>(mut self, mut change: impl FnMut(Self::Item) -> T) -> Vec<T> {
        let mut list = Vec::new();
        while let Some(item) = self.next() {
            list.push(change(item));
        }
        list
    }
}

impl<I: Iterator> Gather for I {}

pub struct Filtered<I, Test>(I, Test);

impl<I: Iterator, Test: FnMut(&I::Item) -> bool> Iterator for Filtered<I, Test> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        loop {
            match self.0.next() {
                Some(item) if !(self.1)(&item) => {}
                found => return found,
            }
        }
    }
}

pub trait Convert<T> {
    /// `collect`, from a `Vec`.
    fn gather<C: FromList<T>>(self) -> C;
}

impl<T> Convert<T> for Vec<T> {
    fn gather<C: FromList<T>>(self) -> C {
        C::from_list(self)
    }
}

pub trait FromList<T> {
    fn from_list(list: Vec<T>) -> Self;
}

impl FromList<TokenStream> for TokenStream {
    fn from_list(list: Vec<Self>) -> Self {
        let mut tokens = Self::new();
        tokens.add(list);
        tokens
    }
}

impl FromList<TokenTree> for TokenStream {
    fn from_list(list: Vec<TokenTree>) -> Self {
        Self::from_iter(list)
    }
}

/// All of the items, if none is missing. Unlike `collect`, this has looked at every one.
impl<T> FromList<Option<T>> for Option<Vec<T>> {
    fn from_list(list: Vec<Option<T>>) -> Self {
        let mut items = Vec::new();
        for item in list {
            items.push(item?);
        }
        Some(items)
    }
}

impl<T: Ord> FromList<T> for Set<T> {
    fn from_list(list: Vec<T>) -> Self {
        let mut set = Self::default();
        for item in list {
            set.insert(item);
        }
        set
    }
}
