//! In place of `extend`.

use proc_macro2::TokenStream;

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
