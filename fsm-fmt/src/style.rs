//! The settings of rustfmt that also shape a machine's items.

use anyhow::{Context, Result};
use unicode_width::UnicodeWidthStr;

pub struct Style {
    pub max_width: usize,
    pub tab_spaces: usize,
    pub hard_tabs: bool,
    /// Whether lines end in `\r\n`. `None` keeps what the file has.
    pub crlf: Option<bool>,
    pub is_disabled: bool,
}

impl Style {
    /// Reads what `rustfmt --print-config` prints.
    pub fn parse(config: &str) -> Result<Self> {
        let config: toml::Table = config.parse().context("cannot read rustfmt's settings")?;
        let number = |key| {
            let value = config.get(key).and_then(|value| usize::try_from(value.as_integer()?).ok());
            value.filter(|value| *value > 0).with_context(|| format!("rustfmt's `{key}` must be 1 or more"))
        };
        let is_set = |key| config.get(key).and_then(toml::Value::as_bool) == Some(true);
        Ok(Self {
            max_width: number("max_width")?,
            tab_spaces: number("tab_spaces")?,
            hard_tabs: is_set("hard_tabs"),
            crlf: match config.get("newline_style").and_then(toml::Value::as_str) {
                Some("Windows") => Some(true),
                Some("Unix") => Some(false),
                Some("Native") => Some(cfg!(windows)),
                _ => None,
            },
            is_disabled: is_set("disable_all_formatting"),
        })
    }

    /// The whitespace that reaches `column`.
    pub fn margin(&self, column: usize) -> String {
        if self.hard_tabs {
            "\t".repeat(column / self.tab_spaces) + &" ".repeat(column % self.tab_spaces)
        } else {
            " ".repeat(column)
        }
    }

    pub fn indent(&self, level: usize) -> String {
        self.margin(level * self.tab_spaces)
    }

    pub fn width(&self, line: &str) -> usize {
        line.split('\t').map(|part| part.width() + self.tab_spaces).sum::<usize>() - self.tab_spaces
    }

    /// The width of the whitespace that `line` starts with.
    pub fn margin_width(&self, line: &str) -> usize {
        self.width(&line[..line.len() - line.trim_start().len()])
    }

    /// Whether `addition` is one line and fits after `text`, which starts at `level`, with `reserve` columns to spare.
    pub fn fits(&self, level: usize, text: &str, addition: &str, reserve: usize) -> bool {
        let column = match text.rsplit_once('\n') {
            Some((_, last)) => self.width(last),
            None => level * self.tab_spaces + self.width(text),
        };
        !addition.contains('\n') && column + self.width(addition) + reserve <= self.max_width
    }
}
