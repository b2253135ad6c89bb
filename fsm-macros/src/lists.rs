//! Gathering and ordering, in forms that are quick to compile.
//!
//! Every user's first build compiles this crate, with a copy of each generic function for each type that it is used
//! with. A copy of `collect`, `extend`, `sort` or `BTreeMap` is many times the size of its stand-in here.

use proc_macro2::{TokenStream, TokenTree};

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

/// `extend`, for all but iterators.
pub trait Append<More> {
    fn add(&mut self, more: More);
}

impl Append<Self> for TokenStream {
    fn add(&mut self, more: Self) {
        self.extend(std::iter::once(more));
    }
}

impl Append<Option<Self>> for TokenStream {
    fn add(&mut self, more: Option<Self>) {
        if let Some(more) = more {
            self.add(more);
        }
    }
}

impl Append<Vec<Self>> for TokenStream {
    fn add(&mut self, list: Vec<Self>) {
        for more in list {
            self.add(more);
        }
    }
}

impl<T> Append<Option<T>> for Vec<T> {
    fn add(&mut self, more: Option<T>) {
        if let Some(more) = more {
            self.push(more);
        }
    }
}

impl<T> Append<Self> for Vec<T> {
    fn add(&mut self, mut more: Self) {
        self.append(&mut more);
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

/// `items` by rising key. Equal ones keep their order.
pub fn sorted<T>(items: Vec<T>, key: fn(&T) -> usize) -> Vec<T> {
    let mut sorted = Vec::new();
    for item in items {
        // They are nearly in order, so the search starts at the end.
        let mut position = sorted.len();
        while position > 0 && key(&sorted[position - 1]) > key(&item) {
            position -= 1;
        }
        sorted.insert(position, item);
    }
    sorted
}

/// Different values, in rising order.
#[derive(Clone)]
pub struct Set<T>(Vec<T>);

impl<T> Default for Set<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> std::ops::Deref for Set<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Ord> Set<T> {
    /// Whether the value is new.
    pub fn insert(&mut self, value: T) -> bool {
        let Err(position) = self.binary_search(&value) else { return false };
        self.0.insert(position, value);
        true
    }

    pub fn add(&mut self, values: &[T])
    where
        T: Clone,
    {
        for value in values {
            self.insert(value.clone());
        }
    }
}

impl Set<String> {
    pub fn has(&self, word: &str) -> bool {
        self.binary_search_by(|other| other.as_str().cmp(word)).is_ok()
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.iter().any(|word| other.has(word))
    }
}

/// A number for each of some names.
#[derive(Default)]
pub struct Numbers(Vec<(String, usize)>);

impl Numbers {
    pub fn get(&self, name: &str) -> Option<usize> {
        self.find(name).ok().map(|position| self.0[position].1)
    }

    /// Gives `name` this number unless it has one, and returns the one that it has now.
    pub fn get_or_insert(&mut self, name: String, number: usize) -> usize {
        match self.find(&name) {
            Ok(position) => self.0[position].1,
            Err(position) => {
                self.0.insert(position, (name, number));
                number
            }
        }
    }

    fn find(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(other, _)| other.as_str().cmp(name))
    }
}
