//! `code!` and `code_at!`, which take the syntax of `quote!` and `quote_spanned!`.
//!
//! Those expand to a call for each token, and every user's first build has to compile them all. Here a template stays a
//! string, and only its holes become code.

mod fill;
mod holes;

pub use fill::fill;
pub use holes::{Hole, Iterated, Listed, Repeated};

/// Tokens, with `#name` for a variable's tokens and `#(..),*` to repeat for each item of the variables inside.
macro_rules! code {
    ($($template:tt)*) => {
        $crate::template::fill(stringify!($($template)*), None, holes!([] $($template)*))
    };
}

/// `code!` with a span for the template's own tokens.
macro_rules! code_at {
    ($span:expr=> $($template:tt)*) => {
        $crate::template::fill(stringify!($($template)*), Some($span), holes!([] $($template)*))
    };
}

/// The variables of a template, in the order written.
macro_rules! holes {
    ([$($found:tt)*]) => { &[$($found)*] };
    ([$($found:tt)*] # $name:ident $($rest:tt)*) => { holes!([$($found)* &$name,] $($rest)*) };
    ($found:tt # ($($inner:tt)*) $($rest:tt)*) => { repeated_holes!($found [$($rest)*] $($inner)*) };
    ($found:tt ($($inner:tt)*) $($rest:tt)*) => { holes!($found $($inner)* $($rest)*) };
    ($found:tt [$($inner:tt)*] $($rest:tt)*) => { holes!($found $($inner)* $($rest)*) };
    ($found:tt {$($inner:tt)*} $($rest:tt)*) => { holes!($found $($inner)* $($rest)*) };
    ($found:tt $other:tt $($rest:tt)*) => { holes!($found $($rest)*) };
}

/// `holes!` inside a repetition, which cannot hold another. `$after` is what follows it.
macro_rules! repeated_holes {
    ($found:tt [$($after:tt)*]) => { holes!($found $($after)*) };
    ($found:tt $after:tt # ($($inner:tt)*) $($rest:tt)*) => { compile_error!("repetitions cannot nest") };
    ([$($found:tt)*] $after:tt # $name:ident $($rest:tt)*) => {
        repeated_holes!([$($found)* &{
            #[allow(unused_imports)]
            use $crate::template::{Iterated as _, Listed as _, Repeated as _};
            $name.in_repetition()
        },] $after $($rest)*)
    };
    ($found:tt $after:tt ($($inner:tt)*) $($rest:tt)*) => { repeated_holes!($found $after $($inner)* $($rest)*) };
    ($found:tt $after:tt [$($inner:tt)*] $($rest:tt)*) => { repeated_holes!($found $after $($inner)* $($rest)*) };
    ($found:tt $after:tt {$($inner:tt)*} $($rest:tt)*) => { repeated_holes!($found $after $($inner)* $($rest)*) };
    ($found:tt $after:tt $other:tt $($rest:tt)*) => { repeated_holes!($found $after $($rest)*) };
}
