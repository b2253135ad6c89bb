//! The attributes that tell rustfmt to leave something alone.

use std::fmt::{self, Display, Formatter};

use fsm_macros_core::tokens::{is_punct, trees};

use crate::source::without_shebang;

#[derive(Clone, PartialEq)]
pub enum Skip {
    Everything,
    Macro(String),
    Attribute(String),
}

impl Skip {
    /// Reads the text of an attribute. Like rustfmt, it takes the condition of a `cfg_attr` to hold.
    pub fn read(attribute: &str) -> Vec<Self> {
        let attribute: String = attribute.split_whitespace().collect();
        let content = attribute.trim_start_matches(['#', '!', '[']).trim_end_matches([']', ')']);
        let content = content.strip_prefix("cfg_attr(").and_then(|list| list.rsplit(',').next()).unwrap_or(content);
        let names = |list: &str, skip: fn(String) -> Self| list.split(',').map(str::to_owned).map(skip).collect();
        match content.split_once('(').unwrap_or((content, "")) {
            ("rustfmt::skip" | "rustfmt_skip", _) => vec![Self::Everything],
            ("rustfmt::skip::macros", list) => names(list, Self::Macro),
            ("rustfmt::skip::attributes", list) => names(list, Self::Attribute),
            _ => Vec::new(),
        }
    }

    /// What the inner attributes of a crate's root say for its modules too.
    pub fn in_root(text: &str) -> Vec<Self> {
        let tokens = trees(without_shebang(text).parse().unwrap_or_default());
        let attributes = tokens.chunks_exact(3).take_while(|it| is_punct(it.first(), '#') && is_punct(it.get(1), '!'));
        attributes.flat_map(|it| Self::read(&it[2].to_string())).filter(|skip| *skip != Self::Everything).collect()
    }
}

/// The content of its attribute.
impl Display for Skip {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::Everything => write!(formatter, "rustfmt::skip"),
            Self::Macro(name) => write!(formatter, "rustfmt::skip::macros({name})"),
            Self::Attribute(name) => write!(formatter, "rustfmt::skip::attributes({name})"),
        }
    }
}
