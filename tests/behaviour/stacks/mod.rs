//! `stack`, `push` and `pop`. The random charts check the order of hooks in many more shapes.

mod drawing;
mod memory;
mod moves;
mod saves;
