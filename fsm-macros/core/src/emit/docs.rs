//! The tables of states and transitions in a machine's rustdoc.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Attribute;

use super::spelling::is_doc;
use crate::model::{History, Model, ROOT, StateId, Transition, Trigger};
use crate::text::text;
use crate::tokens::name_of;

/// Nobody reads a longer table, and everybody would wait for it to compile.
const MAX_ROWS: usize = 128;

/// A doc attribute, to follow the item's other docs.
pub fn tables(model: &Model) -> TokenStream {
    let tables = markdown(model);
    quote!(#[doc = #tables])
}

/// Each line starts with a space as in a `///` comment, or rustdoc would no longer take that space off the user's.
fn markdown(model: &Model) -> String {
    let states = model.state_ids().take(MAX_ROWS + 1).map(|state| state_row(model, state)).collect::<Vec<_>>();
    let mut transitions =
        model.transitions.iter().take(MAX_ROWS + 1).map(|written| transition_row(model, written)).collect::<Vec<_>>();
    for &(from, method, goto) in &model.gotos() {
        let trigger = format!("{} in {}", code(goto.word()), code(method));
        let to = goto.target.map_or_else(|| "the state beneath".to_owned(), |target| name(model, target));
        transitions.push([source(model, from), trigger, to, String::new()]);
    }
    table("States", ["State", "In", "Kind", "Description"], &states)
        + &table("Transitions", ["From", "Trigger", "To", "Description"], &transitions)
}

/// A section with a table, less the columns that are empty.
fn table(title: &str, heads: [&str; 4], rows: &[[String; 4]]) -> String {
    let shown = &rows[..rows.len().min(MAX_ROWS)];
    if shown.is_empty() {
        return String::new();
    }
    let columns =
        (0..heads.len()).filter(|column| shown.iter().any(|row| !row[*column].is_empty())).collect::<Vec<_>>();
    let line =
        |cells: [&str; 4]| columns.iter().fold(" |".to_owned(), |line, at| line + " " + cells[*at] + " |") + "\n";
    let body = shown.iter().map(|[a, b, c, d]| line([a, b, c, d])).collect::<Vec<_>>().join("");
    let rest = (rows.len() > MAX_ROWS).then(|| format!("\n These are the first {MAX_ROWS}. `CHART` has them all.\n"));
    format!("\n\n # {title}\n\n{}{}{body}{}", line(heads), line(["---"; 4]), rest.unwrap_or_default())
}

fn state_row(model: &Model, id: StateId) -> [String; 4] {
    let state = &model.states[id];
    let parent = if state.parent == ROOT { String::new() } else { name(model, state.parent) };
    let is_initial = model.states[state.parent].initial == Some(id);
    let kinds = [(state.is_region, "region"), (is_initial, "initial"), (state.final_word.is_some(), "final")];
    let kinds: Vec<_> = kinds.into_iter().filter_map(|(holds, kind)| holds.then_some(kind)).collect();
    [name(model, id), parent, kinds.join(", "), summary(&state.attrs)]
}

fn transition_row(model: &Model, transition: &Transition) -> [String; 4] {
    let written = |id| model.text_of(id);
    let (trigger, before_guard) = match &transition.trigger {
        Trigger::On(alternatives) | Trigger::Buffer(alternatives, _) => {
            let word = if let Trigger::On(_) = transition.trigger { "on" } else { "buffer" };
            let events = alternatives.iter().map(|(_, written)| written.event.as_ref().map_or("_".to_owned(), name_of));
            (format!("{word} {}", events.collect::<Vec<_>>().join(" | ")), " if ")
        }
        Trigger::Every(period) => (format!("every {}", written(*period)), " if "),
        Trigger::Done(_) => ("done".to_owned(), " if "),
        Trigger::When => ("when".to_owned(), " "),
        Trigger::After(delay) => (format!("after {}", written(*delay)), " if "),
    };
    let guard = transition.guard.map(|guard| format!("{before_guard}{}", written(guard)));
    let target = transition.target.as_ref().map(|target| {
        let verb = transition.stack.map_or(if target.reenter { "reenter " } else { "" }, |_| "push ");
        let history =
            target.history.map_or("", |depth| if depth == History::Deep { "deep history " } else { "history " });
        code(&format!("{verb}{history}{}", name_of(&model.states[target.state].name)))
    });
    let without_target = match transition.trigger {
        Trigger::Buffer(_, Some(time)) => format!("kept for {}", code(&written(time))),
        Trigger::Buffer(_, None) => "kept".to_owned(),
        _ if transition.pops() => code("pop"),
        _ => "stays".to_owned(),
    };
    let output = transition.output.clone().map(|output| format!(", giving {}", code(&text(output))));
    [
        source(model, transition.source),
        code(&(trigger + &guard.unwrap_or_default())),
        target.unwrap_or(without_target) + &output.unwrap_or_default(),
        summary(&transition.attrs),
    ]
}

fn name(model: &Model, state: StateId) -> String {
    code(&name_of(&model.states[state].name))
}

fn source(model: &Model, state: StateId) -> String {
    if state == ROOT { "any state".to_owned() } else { name(model, state) }
}

/// The first paragraph of a doc comment. Only its code spans and emphasis keep their meaning: a link could break here,
/// where `Self` is another type.
fn summary(attrs: &[Attribute]) -> String {
    let literal = |attr: &Attribute| {
        syn::parse2::<syn::LitStr>(attr.meta.require_name_value().ok()?.value.to_token_stream()).ok()
    };
    let docs = attrs.iter().filter(|attr| is_doc(attr)).filter_map(literal).map(|doc| doc.value()).collect::<Vec<_>>();
    let docs = docs.join("\n");
    let lines = docs.trim_start().split('\n').map(str::trim);
    let is_prose = |line: &&str| !line.is_empty() && !["```", "~~~", "# "].iter().any(|start| line.starts_with(start));
    let paragraph = lines.take_while(is_prose).collect::<Vec<_>>().join(" ").replace("[`", "`").replace("`]", "`");
    let spans = paragraph.split('`').zip([false, true].into_iter().cycle());
    spans.map(|(span, is_code)| if is_code { code(span) } else { escape(span, "*_'\"-") }).collect::<Vec<_>>().join("")
}

fn code(text: &str) -> String {
    format!("<code>{}</code>", escape(text, ""))
}

/// `text` with all that Markdown or HTML could take for its own spelled as a character code, but for `allowed`.
fn escape(text: &str, allowed: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect::<Vec<_>>() {
        if letter.is_ascii_punctuation() && !"(),.;=+/?!%".contains(letter) && !allowed.contains(letter) {
            escaped += &format!("&#{};", u32::from(letter));
        } else {
            escaped.push(letter);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use quote::{format_ident, quote};

    use super::{MAX_ROWS, TokenStream};

    /// The docs in an expansion that have the tables.
    fn tables_in(expansion: TokenStream) -> Vec<String> {
        let find = |token| match token {
            proc_macro2::TokenTree::Group(group) => tables_in(group.stream()),
            other => syn::parse2::<syn::LitStr>(other.into()).iter().map(syn::LitStr::value).collect(),
        };
        expansion.into_iter().flat_map(find).filter(|doc| doc.contains("# States")).collect()
    }

    fn rows_of(machine: &TokenStream) -> Vec<String> {
        let [tables] = &tables_in(crate::expand::stateful(quote!([fsm] [] #machine), Default::default()))[..] else {
            panic!("not one")
        };
        let plain = tables.replace("<code>", "`").replace("</code>", "`");
        plain.lines().map(str::trim).filter(|line| !line.is_empty() && !line.contains("---")).map(Into::into).collect()
    }

    #[test]
    fn states_transitions_and_gotos_are_listed_with_their_docs() {
        let rows = rows_of(&quote! {
            struct Frog;
            events { Poke }
            on Poke => {}
            /// Awake, and
            /// on [`Land`].
            ///
            /// Not this.
            state Up {
                /// Gets bored.
                after 2.0 if true => reenter history Up;
                state Sitting { fn scare(&mut self) { self.goto(Up) } }
            }
        });
        let expected = [
            "# States",
            "| State | In | Kind | Description |",
            "| `Up` |  | initial | Awake, and on `Land`. |",
            "| `Sitting` | `Up` | initial |  |",
            "# Transitions",
            "| From | Trigger | To | Description |",
            "| any state | `on Poke` | stays |  |",
            "| `Up` | `after 2.0 if true` | `reenter history Up` | Gets bored. |",
            "| `Sitting` | `goto` in `scare` | `Up` |  |",
        ];
        assert_eq!(rows, expected);
    }

    #[test]
    fn users_text_cannot_become_a_test_a_link_a_tag_or_a_cell() {
        let rows = rows_of(&quote! {
            struct Frog;
            /// a | [b] <c> http://d
            /// ```
            /// panic!()
            /// ```
            state Up;
        });
        assert_eq!(rows[2..], ["| `Up` | initial | a &#124; &#91;b&#93; &#60;c&#62; http&#58;//d |"]);
    }

    #[test]
    fn a_huge_machine_gets_a_short_table() {
        let states = (0..300).map(|number| format_ident!("S{number}"));
        let rows = rows_of(&quote!(struct Maze; #(state #states;)*));
        assert_eq!(rows.len(), MAX_ROWS + 3);
        assert!(rows[MAX_ROWS + 2].contains("the first 128"));
    }

    #[test]
    fn both_derives_have_the_tables() {
        let table = quote!(
            #[machine(events { Coin } output u8 = 0;)]
            enum Gate {
                #[on(Coin => Shut / 5)]
                Shut,
            }
        );
        assert!(tables_in(crate::expand::derive(table, Default::default()))[0].contains(", giving <code>5</code>"));
        let class = quote!(
            #[machine(state Shut;)]
            struct Gate {
                #[state]
                state: GateMachine,
            }
        );
        assert_eq!(tables_in(crate::expand::derive(class, Default::default())).len(), 1);
    }
}
