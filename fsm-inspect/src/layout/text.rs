//! The words on a chart, and the room that they need. The page's `chart.css` sets the same sizes.

use fsm_runtime::chart::Trigger;

use super::{Label, Rect, Role};
use crate::kind::{Kind, manner};

const LABEL_SIZE: f64 = 13.0;
const LABEL_HEIGHT: f64 = 16.0;
const TITLE_SIZE: f64 = 14.0;
/// Beside a timer's label, for its time left.
const COUNTDOWN_WIDTH: f64 = 26.0;
const WAIT_WIDTH: f64 = 148.0;

/// What sets off `rows`, which differ only in their event, in about `room` letters.
pub fn trigger(kind: &Kind, rows: &[usize], room: usize) -> String {
    let transition = &kind.chart.transitions[rows[0]];
    let mut text = rows.iter().map(|row| kind.trigger(*row)).collect::<Vec<_>>().join(" | ");
    if let Some(guard) = transition.guard {
        text += if transition.trigger == Trigger::When { " " } else { " if " };
        text += guard;
    }
    let text = shortened(&text.replace("self.", ""), room);
    match manner(transition) {
        manner if transition.buffer.is_some() => format!("buffer {text} {manner}").trim_end().to_owned(),
        manner if manner.is_empty() || transition.reenter => text,
        manner => format!("{text} · {manner}"),
    }
}

/// Leaves out the fields on the way to a name, as `body.` in `body.is_on_ground()`, before it cuts the end.
fn shortened(text: &str, room: usize) -> String {
    let mut text = text.to_owned();
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    while text.chars().count() > room {
        let field = text.match_indices('.').find_map(|(dot, _)| {
            let start = text[..dot].trim_end_matches(is_in_name).len();
            let next = text[dot + 1..].chars().take_while(|letter| is_in_name(*letter)).count();
            (text[start..].starts_with(char::is_alphabetic) && next > 3).then_some(start..dot + 1)
        });
        match field {
            Some(field) => text.replace_range(field, ""),
            // A few more letters say more than an ellipsis.
            None if text.chars().count() <= room + 2 => break,
            None => return text.chars().take(room - 1).collect::<String>().trim_end().to_owned() + "…",
        }
    }
    text
}

pub fn label(kind: &Kind, text: String, rows: Vec<usize>, role: Role) -> Label {
    let is_timer = matches!(kind.chart.transitions[rows[0]].trigger, Trigger::After(_) | Trigger::Every(_));
    let width = width(&text, LABEL_SIZE) + 8.0 + if is_timer { COUNTDOWN_WIDTH } else { 0.0 };
    Label { text, rows, role, rect: Rect { width, height: LABEL_HEIGHT, ..Rect::default() } }
}

pub fn wait(state: Option<usize>) -> Label {
    let rect = Rect { width: WAIT_WIDTH, height: LABEL_HEIGHT, ..Rect::default() };
    Label { text: "sequence".to_owned(), rows: Vec::new(), role: Role::Wait { state }, rect }
}

/// With room for the mark of an initial state.
pub fn title_width(name: &str) -> f64 {
    width(name, TITLE_SIZE * 1.06) + 12.0
}

/// A guess for a sans-serif font. The page squeezes a text that turns out wider.
fn width(text: &str, size: f64) -> f64 {
    let ems = text.chars().map(|letter| match letter {
        ' ' | '.' | ',' | ':' | '!' | '|' | '\'' | 'i' | 'l' | 'j' | 'I' => 0.28,
        '(' | ')' | 'f' | 'r' | 't' => 0.36,
        'm' | 'w' | 'M' | 'W' => 0.86,
        'A'..='Z' => 0.68,
        _ if letter.is_ascii() => 0.57,
        _ => 1.0,
    });
    (ems.sum::<f64>() * size).ceil()
}
