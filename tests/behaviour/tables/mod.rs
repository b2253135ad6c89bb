//! The derive on an enum.

mod crowds;
mod discriminants;
mod limits;
mod names;
mod outputs;
mod sizes;
mod steps;
