//! Plays the game without a window, through the keys.

mod menus;
mod moves;
mod pilot;
mod saves;
mod script;
mod states;
mod toad;
