//! Why a sequence cannot go on from a save, and what would make it fit.

use core::fmt::{self, Display, Formatter};

use crate::serde::excerpt::Excerpt;

#[derive(Clone, Copy)]
pub enum Misfit {
    /// It has no wait that is known to be the saved one, which had this label or key.
    Wait(Option<Excerpt>),
    /// The wait is in another number of `for`s.
    Loops,
    /// The save lacks a member, and may have one that has no place.
    Lacks { member: &'static str, left_over: Option<Excerpt> },
    /// The save lacks an arm, and may have one that has no place.
    Arm { name: &'static str, left_over: Option<Excerpt> },
    /// Of several locals or arms with one name, the save has more than the wait.
    Namesakes(Excerpt),
}

impl Display for Misfit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wait(None) => f.write_str(
                "its waits have changed, and the saved one has no label that it still has. Labels, as in \
                 `'bow: wait 2`, let later saves outlive this. Restore the waits",
            ),
            Self::Wait(Some(key)) if key.as_str().starts_with('#') => write!(
                f,
                "its waits have changed, and the saved one had no label. If it is still there, give it one with its \
                 old key, as in `#[serde(alias = \"{key}\")] 'bow: wait 2`"
            ),
            Self::Wait(Some(label)) => write!(
                f,
                "its waits have changed, and none has the label `'{label}`. \
                 Put `#[serde(alias = \"{label}\")]` on the label of the one that had it"
            ),
            Self::Loops => f.write_str("the saved wait is in another number of `for`s now. Restore the loops"),
            Self::Lacks { member, left_over: Some(old) } => write!(
                f,
                "the save lacks `{member}`, and holds `{old}`, which is gone. Put `#[serde(alias = \"{}\")]` on \
                 `{member}` if they are the same, or else `#[serde(default)]`",
                old.as_str().trim_end_matches("()")
            ),
            Self::Lacks { member, .. } if member.ends_with(')') => {
                write!(f, "the save lacks `{member}`, since the wait was of another kind. Restore the wait")
            }
            Self::Lacks { member, .. } => write!(f, "the save lacks `{member}`. Put `#[serde(default)]` on it"),
            Self::Arm { name, left_over: Some(old) } if name.ends_with("()") && old.as_str().ends_with("()") => write!(
                f,
                "the save lacks the arm `{name}`, and holds `{old}`, which is gone. \
                 Put `#[serde(alias = \"{}\")]` on `{name}` if they are the same",
                old.as_str().trim_end_matches("()")
            ),
            Self::Arm { name, .. } => write!(f, "the save lacks the arm `{name}` of its wait. Restore the arms"),
            Self::Namesakes(old) => {
                write!(f, "the save holds `{old}`, and cannot tell it from its namesakes. Restore them")
            }
        }?;
        f.write_str(", or put `#[serde(default)]` on the sequence to start it over")
    }
}
