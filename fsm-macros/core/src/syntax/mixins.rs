//! `mixin path(arguments);`, which is parsed as the items that it stands for.

use proc_macro2::{Delimiter, Ident, TokenStream};
use syn::{Error, Path, Result};

use super::cursor::{Cursor, parse_all, visible_tokens};
use super::items::{Head, Scope};
use super::outline::Part;
use super::{Parser, split_expressions};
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
        self.open_mixins.push(name);
        self.items(&mut Cursor::new(&items, site), scope);
        self.open_mixins.pop();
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
