//! What is in brackets: the items of a state, the entries of a list, and actions.

use fsm_macros_core::syntax::outline::Part;

use super::{Gap, Layout};
use crate::fragments::Place;
use crate::outline::Node;

impl Layout<'_, '_> {
    /// The `brackets` of `item`, after the text `before`.
    pub(super) fn members(
        &mut self,
        item: &Node,
        brackets: &Node,
        level: usize,
        before: &str,
        reserve: usize,
    ) -> String {
        let comma = usize::from(brackets.part == Part::List);
        let members: Vec<_> = brackets.children.iter().map(|member| self.item(member, level + 1, comma)).collect();
        if self.may_share_line(item, brackets) && (members.is_empty() || !before.contains('\n')) {
            let is_padded = self.source.token(brackets.tokens.start) == "{" && !members.is_empty();
            let one_line = self.join(brackets, &members, level, if is_padded { Gap::Space } else { Gap::Tight });
            if self.style.fits(level, before, &one_line, reserve) {
                return one_line;
            }
        }
        self.join(brackets, &members, level, Gap::Line)
    }

    /// Whether the members are few and plain enough for the line of their item.
    fn may_share_line(&self, item: &Node, brackets: &Node) -> bool {
        let nests =
            |member: &Node| [Part::Items, Part::Function, Part::Sequence].iter().any(|it| member.has_child(*it));
        let follows_blank_line = |member: &Node| self.source.gap(member.tokens.start).matches('\n').count() > 1;
        match (brackets.part, &brackets.children[..]) {
            (Part::Body, members) => members.is_empty(),
            (_, []) => true,
            (_, [only]) => !nests(only),
            (Part::List, [_, rest @ ..]) => !item.has_child(Part::Header) && !rest.iter().any(follows_blank_line),
            _ => false,
        }
    }

    /// The brackets around `members`, with `padding` inside them. If that is a line, so is what parts the members.
    fn join(&self, brackets: &Node, members: &[String], level: usize, padding: Gap) -> String {
        let close = brackets.tokens.end - 1;
        let mut text = self.source.token(brackets.tokens.start).to_owned();
        let mut gap = padding;
        for (node, member) in brackets.children.iter().zip(members) {
            text += &self.gap(node.tokens.start, gap, level + 1);
            text += member;
            gap = if padding == Gap::Line { Gap::Line } else { Gap::Space };
            if brackets.part != Part::List {
                continue;
            }
            let comma = Some(node.tokens.end).filter(|&comma| comma < close);
            let before_comma = comma.map(|comma| self.gap(comma, Gap::Tight, level + 1)).unwrap_or_default();
            let is_last = node.tokens.end + 1 >= close;
            if !is_last || padding == Gap::Line || !before_comma.is_empty() {
                text += &(before_comma + ",");
            }
        }
        let padding = if padding == Gap::Tight && self.source.token(close) == "}" { Gap::Padding } else { padding };
        text + &self.gap(close, padding, level + 1) + self.source.token(close)
    }

    /// An action after the text `head`. It stays on that line if it is one statement that fits.
    pub(super) fn action(&mut self, action: &Node, level: usize, head: &str, is_broken: bool) -> String {
        // The head may still be an estimate. Should it turn out to break, this saves a second run of rustfmt.
        if !self.fragments.are_all_formatted() && self.style.width(head) > self.style.max_width / 2 {
            for level in [level, level + 1] {
                self.fragments.get(action, Place { level, offset: 0 });
            }
        }
        let block = self.fragments.get(action, Place { level: level + usize::from(is_broken), offset: 0 });
        if let ["{", statement, "}"] = block.lines().map(str::trim).collect::<Vec<_>>()[..]
            && !self.source.has_comment_among(&action.tokens)
            && self.style.fits(level, head, statement, "{  }".len())
        {
            return format!("{{ {statement} }}");
        }
        block
    }
}
