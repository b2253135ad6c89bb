//! Plays the game without a window, through the keys alone.

mod moves;
mod pilot;
mod saves;
mod script;
mod states;
