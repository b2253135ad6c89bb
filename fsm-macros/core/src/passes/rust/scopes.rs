//! Which variable a name means, at each point of a body.

use std::ops::{Deref, DerefMut};

/// Variables are numbered in the order of their declarations.
pub type VariableId = usize;

/// The innermost variable in scope. Each leads on to the one that was in scope before it.
pub type Scope = Option<VariableId>;

/// All variables of a body, as a slice of what a pass knows of each.
///
/// Leaving a block forgets nothing, so a `Scope` that was noted during a walk can be asked afterwards.
pub struct Variables<V> {
    facts: Vec<V>,
    declarations: Vec<Declaration>,
}

struct Declaration {
    name: String,
    outer: Scope,
}

impl<V> Variables<V> {
    /// Adds a variable to `scope`. The name has no `r#`.
    pub fn declare(&mut self, scope: &mut Scope, name: String, facts: V) -> VariableId {
        let id = self.facts.len();
        self.facts.push(facts);
        self.declarations.push(Declaration { name, outer: scope.replace(id) });
        id
    }

    /// The variables in `scope`, innermost first, those that are shadowed included.
    pub fn in_scope(&self, scope: Scope) -> impl Iterator<Item = VariableId> {
        std::iter::successors(scope, |inner| self.declarations[*inner].outer)
    }

    /// The variable that `name` means in `scope`.
    pub fn resolve(&self, name: &str, scope: Scope) -> Option<VariableId> {
        self.in_scope(scope).find(|id| self.declarations[*id].name == name)
    }
}

impl<V> Default for Variables<V> {
    fn default() -> Self {
        Self { facts: Vec::new(), declarations: Vec::new() }
    }
}

impl<V> Deref for Variables<V> {
    type Target = [V];

    fn deref(&self) -> &[V] {
        &self.facts
    }
}

impl<V> DerefMut for Variables<V> {
    fn deref_mut(&mut self) -> &mut [V] {
        &mut self.facts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_means_its_latest_declaration_in_each_scope() {
        let mut variables = Variables::default();
        let mut outside = None;
        let first = variables.declare(&mut outside, "x".into(), ());
        let mut inside = outside;
        let second = variables.declare(&mut inside, "x".into(), ());
        let later = variables.declare(&mut outside, "y".into(), ());

        assert_eq!(variables.resolve("x", inside), Some(second));
        assert_eq!(variables.resolve("x", outside), Some(first));
        assert_eq!(variables.resolve("y", inside), None);
        assert_eq!(Vec::from_iter(variables.in_scope(outside)), [later, first]);
    }
}
