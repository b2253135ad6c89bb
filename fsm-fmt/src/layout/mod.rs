//! Lays out a machine's own words around the fragments that rustfmt formats.
//!
//! Each part is first made as it would stand on lines of its own. Parts that come out as one line are then joined if
//! they fit. A text that is returned has no indentation on its first line.

mod brackets;
mod gaps;
mod head;

use fsm_macros_core::syntax::outline::Part;

use crate::find::Skip;
use crate::fragments::{Fragments, Place};
use crate::outline::Node;
use crate::source::Source;
use crate::style::Style;
use gaps::Gap;

pub struct Layout<'a, 'source> {
    pub source: &'source Source<'source>,
    pub style: &'a Style,
    pub fragments: &'a mut Fragments<'source>,
}

impl Layout<'_, '_> {
    /// An item, which leaves `reserve` columns free at its end.
    pub fn item(&mut self, item: &Node, level: usize, reserve: usize) -> String {
        let (attributes, parts) =
            item.children.split_at(item.children.partition_point(|it| it.part == Part::Attribute));
        if attributes.iter().any(|it| Skip::read(self.source.slice(&it.tokens)).contains(&Skip::Everything)) {
            return self.source.slice(&item.tokens).to_owned();
        }
        let mut preamble = String::new();
        for attribute in attributes {
            preamble += &self.fragments.get(attribute, Place { level, offset: 0 }, false);
            preamble += &self.gap(attribute.tokens.end, Gap::Line, level);
        }
        let start = attributes.last().map_or(item.tokens.start, |attribute| attribute.tokens.end);
        preamble + &self.without_attributes(item, start, parts, level, reserve)
    }

    fn without_attributes(
        &mut self,
        item: &Node,
        start: usize,
        parts: &[Node],
        level: usize,
        reserve: usize,
    ) -> String {
        let (inline, brackets) = parts.split_at(parts.partition_point(|part| !is_brackets(part)));
        let is_timer = item.has_child(Part::Arrow { is_timer: true });
        let mut at = brackets.first().map_or(item.tokens.end, |first| first.tokens.start);
        let head_reserve = if brackets.is_empty() { reserve } else { " {".len() };
        let mut text = self.head(start..at, inline, level, head_reserve, is_timer);
        let has_where =
            inline.iter().any(|it| it.part == Part::Header && self.source.slice(&it.tokens).contains("where"));
        for part in brackets {
            let gap = match self.source.token(at) {
                "{" if has_where && text.contains('\n') => self.gap(at, Gap::Line, level),
                "{" => self.gap(at, Gap::Space, level + 1),
                _ => self.gap(at, Gap::Tight, level + 1),
            };
            at = part.tokens.end;
            let reserve = if at == item.tokens.end { reserve } else { 1 + usize::from(self.source.token(at) == "{") };
            let has_broken_head = text.contains('\n');
            text += &gap;
            text += &match part.part {
                Part::Action => self.action(part, level, &text, has_broken_head, is_timer),
                Part::Sequence => self.fragments.get(part, Place { level, offset: 0 }, false),
                _ => self.members(item, part, level, &text, reserve),
            };
        }
        for at in at..item.tokens.end {
            text += &self.gap(at, Gap::Tight, level + 1);
            text += self.source.token(at);
        }
        text
    }
}

fn is_brackets(node: &Node) -> bool {
    matches!(node.part, Part::Body | Part::Items | Part::List | Part::Action | Part::Sequence)
}
