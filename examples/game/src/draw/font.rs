//! Capitals that are five pixels high.

use super::WIDTH;
use super::canvas::Canvas;
use super::palette::{Colour, NIGHT};

/// Each strip has its characters, then five rows that show them side by side.
#[rustfmt::skip]
const STRIPS: [(&str, [&str; 5]); 2] = [
    ("ABCDEFGHIJKLMNOPQRSTUVW", [
        ".#. ##. .## ##. ### ### .##. #.# ### ..# #..# #.. #...# #..# .##. ##. .##. ##. .## ### #..# #.# #...#",
        "#.# #.# #.. #.# #.. #.. #... #.# .#. ..# #.#. #.. ##.## ##.# #..# #.# #..# #.# #.. .#. #..# #.# #...#",
        "### ##. #.. #.# ##. ##. #.## ### .#. ..# ##.. #.. #.#.# #.## #..# ##. #..# ##. .#. .#. #..# #.# #.#.#",
        "#.# #.# #.. #.# #.. #.. #..# #.# .#. #.# #.#. #.. #...# #..# #..# #.. #.#. #.# ..# .#. #..# #.# ##.##",
        "#.# ##. .## ##. ### #.. .##. #.# ### .#. #..# ### #...# #..# .##. #.. .#.# #.# ##. .#. .##. .#. #...#",
    ]),
    ("XYZ0123456789 .,:!>-/()'?#[]", [
        "#.# #.# ### ### .#. ##. ##. #.# ### .## ### ### ### .. . .. . # #.. ... ..# .# #. # ##. .#.#. ## ##",
        "#.# #.# ..# #.# ##. ..# ..# #.# #.. #.. ..# #.# #.# .. . .. # # .#. ... ..# #. .# # ..# ##### #. .#",
        ".#. .#. .#. #.# .#. .#. .#. ### ##. ### .#. ### ### .. . .. . # ..# ### .#. #. .# . .#. .#.#. #. .#",
        "#.# .#. #.. #.# .#. #.. ..# ..# ..# #.# .#. #.# ..# .. . .# # . .#. ... #.. #. .# . ... ##### #. .#",
        "#.# .#. ### ### ### ### ##. ..# ##. ### .#. ### ##. .. # #. . # #.. ... #.. .# #. . .#. .#.#. ## ##",
    ]),
];

fn glyph(character: char) -> [&'static str; 5] {
    let found = STRIPS.iter().find_map(|(characters, rows)| {
        let place = characters.find(character.to_ascii_uppercase())?;
        Some(rows.map(|row| row.split(' ').nth(place).unwrap_or_default()))
    });
    found.unwrap_or_else(|| glyph('?'))
}

pub fn width(text: &str) -> i32 {
    text.chars().map(|character| glyph(character)[0].len() as i32 + 1).sum::<i32>() - 1
}

/// Calls `plot` with the column and row of each pixel of the text.
pub fn trace(text: &str, mut plot: impl FnMut(i32, i32)) {
    let mut left = 0;
    for rows in text.chars().map(glyph) {
        for (y, row) in (0..).zip(rows) {
            (left..).zip(row.bytes()).filter(|&(_, mark)| mark == b'#').for_each(|(x, _)| plot(x, y));
        }
        left += rows[0].len() as i32 + 1;
    }
}

/// Returns the x at which more text could follow.
pub fn write(canvas: &mut Canvas, left: i32, top: i32, text: &str, colour: Colour) -> i32 {
    trace(text, |x, y| canvas.set(left + x, top + y + 1, NIGHT));
    trace(text, |x, y| canvas.set(left + x, top + y, colour));
    left + width(text) + 4
}

pub fn write_centred(canvas: &mut Canvas, top: i32, text: &str, colour: Colour) {
    write(canvas, ((WIDTH - width(text)) / 2).max(2), top, text, colour);
}
