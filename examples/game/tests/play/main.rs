//! Plays the game without a window, through the keys.

mod explore;
mod menus;
mod moves;
mod old_saves;
mod pilot;
mod saves;
mod script;
mod states;
mod toad;
