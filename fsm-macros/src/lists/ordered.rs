//! In place of `sort`, `BTreeSet` and `BTreeMap`.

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
