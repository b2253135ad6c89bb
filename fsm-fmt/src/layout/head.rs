//! An item up to its brackets: on one line if it fits, and else broken before `if`, `for` and `=>` and within its
//! lists.

use fsm_macros_core::syntax::outline::Part;

use super::{Gap, Layout};
use crate::fragments::Place;
use crate::outline::Node;
use crate::source::Tokens;

/// Text that starts where a line may be broken.
struct Segment {
    first: usize,
    /// Whether it starts a line in any broken head, not only where it would not fit.
    is_clause: bool,
    text: String,
}

impl Layout<'_, '_> {
    pub(super) fn head(&mut self, tokens: Tokens, parts: &[Node], level: usize, reserve: usize) -> String {
        let mut segments = self.segments(tokens, parts, level).into_iter();
        let mut text = segments.next().map(|first| first.text).unwrap_or_default();
        let joined = |segment: &Segment| self.gap(segment.first, Gap::Space, level + 1) + &segment.text;
        let one_line = text.clone() + &segments.as_slice().iter().map(joined).collect::<String>();
        if self.style.fits(level, "", &one_line, reserve) {
            return one_line;
        }
        for segment in segments {
            let addition = joined(&segment);
            if segment.is_clause || !self.style.fits(level, &text, &addition, 0) {
                text += &self.gap(segment.first, Gap::Continuation, level + 1);
                text += &segment.text;
            } else {
                text += &addition;
            }
        }
        text
    }

    fn segments(&mut self, tokens: Tokens, parts: &[Node], level: usize) -> Vec<Segment> {
        let mut segments = Vec::new();
        let mut segment = Segment { first: tokens.start, is_clause: false, text: String::new() };
        let mut parts = parts.iter().peekable();
        let mut at = tokens.start;
        while at < tokens.end {
            let part = parts.next_if(|part| part.tokens.start == at);
            let starts_guard = parts.peek().is_some_and(|next| next.part == Part::Guard && next.tokens.start == at + 1);
            let is_arrow = part.is_some_and(|part| matches!(part.part, Part::Arrow { .. }));
            let starts_time = part.is_none() && self.source.token(at) == "for";
            let is_clause = starts_guard || starts_time || is_arrow;
            if at > tokens.start && (is_clause || (part.is_none() && self.continues_list(at))) {
                let next = Segment { first: at, is_clause, text: String::new() };
                segments.push(std::mem::replace(&mut segment, next));
            }
            let gap = if part.is_none() && self.is_tight(at) { Gap::Tight } else { Gap::Space };
            let gap = if at == segment.first { String::new() } else { self.gap(at, gap, level + 1) };
            let Some(part) = part.filter(|_| !is_arrow) else {
                let end = part.map_or(at + 1, |arrow| arrow.tokens.end);
                segment.text += &(gap + self.source.slice(&(at..end)));
                at = end;
                continue;
            };
            let before = segment.text.clone() + &gap;
            let offset = self.style.width(before.rsplit('\n').next().unwrap_or_default().trim_start());
            let level = level + usize::from(!segments.is_empty() || before.contains('\n'));
            let fragment = self.fragments.get(part, Place { level, offset });
            // rustfmt chooses between a space and a new line before a value.
            if part.part == Part::Value && !self.source.has_comment_before(at) {
                segment.text += &fragment;
            } else {
                segment.text = before + fragment.trim_start();
            }
            at = part.tokens.end;
        }
        segments.push(segment);
        segments
    }

    /// Whether a token starts another event of a pattern or of `priority`, or another part of `context` or `with`.
    fn continues_list(&self, at: usize) -> bool {
        let token = self.source.token(at);
        matches!(token, "|" | ">") || (self.source.token(at - 1) == "," && !matches!(token, ";" | ")"))
    }

    /// Whether one of the machine's own tokens has no space before it.
    fn is_tight(&self, at: usize) -> bool {
        let before = |distance| self.source.before(at, distance);
        matches!(self.source.token(at), "," | ";" | ":" | "!" | "(" | ")" | "[" | "]")
            || matches!((before(2), before(1)), (_, "(" | "[" | "'") | (":", ":"))
    }
}
