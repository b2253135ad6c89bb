//! Lays out a machine's own words around the fragments that rustfmt formats.
//!
//! Each part is first made as it would stand on lines of its own. Parts that come out as one line are then joined if
//! they fit. A text that is returned has no indentation on its first line.

mod brackets;
mod gaps;
mod head;
mod sequences;

use fsm_macros_core::syntax::outline::Part;

use crate::fragments::{Fragments, Place};
use crate::outline::Node;
use crate::skip::Skip;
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
        let skips: Vec<_> = attributes.iter().flat_map(|it| Skip::read(self.source.slice(&it.tokens))).collect();
        if skips.contains(&Skip::Everything) {
            return self.source.slice(&item.tokens).to_owned();
        }
        let outer = self.fragments.skips.len();
        self.fragments.skips.extend(skips);
        let mut preamble = String::new();
        for attribute in attributes {
            preamble += &self.fragments.get(attribute, Place { level, offset: 0 });
            preamble += &self.gap(attribute.tokens.end, Gap::Line, level);
        }
        let start = attributes.last().map_or(item.tokens.start, |attribute| attribute.tokens.end);
        let text = preamble + &self.without_attributes(item, start, parts, level, reserve);
        self.fragments.skips.truncate(outer);
        text
    }

    fn without_attributes(
        &mut self,
        item: &Node,
        start: usize,
        parts: &[Node],
        level: usize,
        reserve: usize,
    ) -> String {
        let (inline, brackets) = parts.split_at(parts.iter().position(is_brackets).unwrap_or(parts.len()));
        let mut at = brackets.first().map_or(item.tokens.end, |first| first.tokens.start);
        let head_reserve = if brackets.is_empty() { reserve } else { " {".len() };
        let mut text = self.head(start..at, inline, level, head_reserve);
        let has_where =
            inline.iter().any(|it| it.part == Part::Header && self.source.slice(&it.tokens).contains("where"));
        let result = brackets.iter().find(|part| part.part == Part::Type);
        for part in brackets {
            if part.part == Part::Type {
                text += &self.result(at, part, level);
                at = part.tokens.end;
                continue;
            }
            let gap = match self.source.token(at) {
                "{" if has_where && text.contains('\n') => self.gap(at, Gap::Line, level),
                "{" => self.gap(at, Gap::Space, level + 1),
                _ => self.gap(at, Gap::Tight, level + 1),
            };
            at = part.tokens.end;
            let reserve = if at == item.tokens.end { reserve } else { 1 + usize::from(self.source.token(at) == "{") };
            let result = result.filter(|result| result.tokens.start > at);
            let reserve = result.map_or(reserve, |it| " ->  {".len() + self.style.width(&self.result_type(it, level)));
            let has_broken_head = text.contains('\n');
            text += &gap;
            text += &match part.part {
                Part::Action => self.action(part, level, &text, has_broken_head),
                Part::Sequence => self.sequence(part, level),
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
