//! `mixin path(arguments);`, which is parsed as the items that it stands for.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Ident, TokenStream};
use syn::{Error, Path, Result};

use super::cursor::{Cursor, parse_all, visible_tokens};
use super::items::{Head, Scope};
use super::outline::Part;
use super::{Body, Parser, split_expressions};
use crate::mistakes::{list, not_in_a_table};
use crate::text::text;
use crate::tokens::group_in;

impl Parser {
    pub(super) fn mixin(&mut self, cursor: &mut Cursor, head: &Head, scope: &mut Scope) {
        self.refuse_attributes(&head.attrs, "mixin");
        let site = head.keyword.span();
        let start = cursor.position;
        let path = cursor.until(|rest| group_in(rest.first(), Delimiter::Parenthesis).is_some());
        let arguments = cursor.eat_group(Delimiter::Parenthesis).map(split_expressions).unwrap_or_default();
        self.note(Part::Inclusion, cursor.since(start));
        self.end_item(cursor);
        if self.is_table {
            return self.mistakes.error(site, not_in_a_table("mixins"));
        }
        let Ok(path) = parse_all(path, Path::parse_mod_style) else {
            let span = path.first().map_or(site, |token| token.span());
            return self.mistakes.give_up(span, "expected a mixin's path, as in `mixin parts::Mortal(Idle);`");
        };
        let name = text(&path);
        if self.open_mixins.contains(&name) {
            return self.mistakes.error_on(path, format!("`{name}` includes itself: remove this item"));
        }
        let Some(mixin) = self.questions.mixin(&path) else { return };
        if let Err(error) = check_arguments(&path, &mixin.parameters, &arguments) {
            // Without the mixin's items, every use of them would be an error too.
            self.mistakes.has_given_up = true;
            return self.mistakes.report(error);
        }
        let items = visible_tokens(mixin.included(&arguments, site));
        let before = Counts::of(scope.body);
        self.open_mixins.push(name.clone());
        self.items(&mut Cursor::new(&items, site), scope);
        self.open_mixins.pop();

        let brought = before.names_since(scope.body);
        let in_this_body = scope.body.included.entry(name.clone()).or_default();
        let in_the_machine = self.included_states.entry(name.clone()).or_default();
        let is_repeated = |item: &&String| {
            let seen = if item.starts_with("state ") { &mut *in_the_machine } else { &mut *in_this_body };
            !seen.insert((*item).clone())
        };
        if let Some(item) = brought.iter().find(is_repeated) {
            // Each of its items would be reported inside the mixin, where nothing is wrong.
            self.mistakes.has_given_up = true;
            let message = format!(
                "`{name}` is already included, and would bring its `{item}` a second time: \
                 remove one, or make that name a parameter of the mixin"
            );
            self.mistakes.error_on(path, message);
        }
    }
}

/// How many of each kind of named item a body has.
struct Counts {
    states: usize,
    fields: usize,
    components: usize,
    functions: usize,
    sequences: usize,
}

impl Counts {
    fn of(body: &Body) -> Self {
        Self {
            states: body.states.len(),
            fields: body.fields.len(),
            components: body.components.len(),
            functions: body.functions.len(),
            sequences: body.sequences.len(),
        }
    }

    /// The items that `body` has gained, each as its keyword and its name.
    fn names_since(&self, body: &Body) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        let mut states: Vec<_> = body.states[self.states..].iter().collect();
        while let Some(state) = states.pop() {
            names.insert(format!("state {}", state.name));
            states.extend(&state.body.states);
        }
        names.extend(body.fields[self.fields..].iter().map(|field| format!("field {}", field.name)));
        names.extend(body.components[self.components..].iter().map(|(_, field)| format!("component {}", field.name)));
        names.extend(body.functions[self.functions..].iter().map(|function| format!("fn {}", function.sig.ident)));
        let sequences = body.sequences[self.sequences..].iter().map(|sequence| sequence.name.as_ref());
        names.extend(sequences.map(|name| name.map_or("sequence".to_owned(), |name| format!("sequence {name}"))));
        names
    }
}

fn check_arguments(path: &Path, parameters: &[Ident], arguments: &[TokenStream]) -> Result<()> {
    let given = arguments.iter().filter(|argument| !argument.is_empty()).count();
    if given == parameters.len() && given == arguments.len() {
        return Ok(());
    }
    let takes = match parameters {
        [] => "no arguments".to_owned(),
        [only] => format!("1 argument, for `{only}`"),
        _ => format!("{} arguments, for {}", parameters.len(), list(parameters, "and")),
    };
    Err(Error::new_spanned(path, format!("`{}` takes {takes}", text(path))))
}
