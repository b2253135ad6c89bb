//! The derive on an enum.

mod crowds;
mod discriminants;
mod limits;
mod names;
mod outputs;
mod packed;
mod sizes;
mod steps;
