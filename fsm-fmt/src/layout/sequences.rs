//! A sequence's result, and its code with its short `defer`s and its short lists of arms on one line each.

use std::ops::Range;

use super::{Gap, Layout};
use crate::fragments::Place;
use crate::outline::Node;
use crate::source::{Source, splice};

impl Layout<'_, '_> {
    /// ` -> Type`, from the token `arrow` on.
    pub(super) fn result(&mut self, arrow: usize, ty: &Node, level: usize) -> String {
        let gaps = [arrow, ty.tokens.start].map(|at| self.gap(at, Gap::Space, level + 1));
        format!("{}->{}{}", gaps[0], gaps[1], self.result_type(ty, level))
    }

    pub(super) fn result_type(&mut self, ty: &Node, level: usize) -> String {
        self.fragments.get(ty, Place { level, offset: ") -> ".len() })
    }

    pub(super) fn sequence(&mut self, sequence: &Node, level: usize) -> String {
        let code = self.fragments.get(sequence, Place { level, offset: 0 });
        let Ok(source) = Source::new(&code) else { return code };
        splice(&code, source.all().filter_map(|at| self.joined(&source, at)))
    }

    /// The braces that `open` starts and their text as one line, if they should be that.
    fn joined(&self, code: &Source, open: usize) -> Option<(Range<usize>, String)> {
        let before = |distance| code.before(open, distance);
        let is_defer = before(1) == "defer" && matches!(before(2), "{" | "}" | ";");
        let has_arms = before(2) == "wait" && matches!(before(1), "all" | "first") && before(4) != "skip";
        if code.token(open) != "{" || !(is_defer || has_arms) {
            return None;
        }
        let braces = open..code.closing(open) + 1;
        if code.has_comment_among(&braces) || braces.clone().any(|at| code.token(at).contains('\n')) {
            return None;
        }
        let lines: Vec<_> = code.slice(&braces).lines().map(str::trim).collect();
        let content = match lines[..] {
            ["{", statement, "}"] if is_defer => statement.to_owned(),
            ["{", ref arms @ .., "}"] if has_arms && arms.iter().all(|it| it.ends_with(',') && !it.contains("=>")) => {
                arms.join(" ").strip_suffix(',')?.to_owned()
            }
            _ => return None,
        };
        let bytes = code.bytes(&braces);
        let rest_of_line = code.text[bytes.end..].lines().next().unwrap_or_default();
        let one_line = format!("{{ {content} }}");
        let fits = self.style.fits(0, &code.text[..bytes.start], &one_line, self.style.width(rest_of_line));
        fits.then_some((bytes, one_line))
    }
}
